#include "harness.h"

#include "base/io/output.h"
#include "demangle/lean/symbol.h"

// A name that decodes is encoded as something that decodes to the same name.
static void check_round_trip(struct span mangled)
{
    struct lean_name name = {0}, again = {0};
    struct buf encoded = {0};
    if (lean_name_decode(&name, mangled)) {
        lean_name_encode(&name, &encoded);
        CHECK(lean_name_decode(&again, buf_span(&encoded)));
        check_same_lean_name(&name, &again);
    }
    buf_free(&encoded);
    lean_name_free(&again);
    lean_name_free(&name);
}

void fuzz(struct span input)
{
    struct lean_demangler lean = {{.raw = input.size % 3 == 0, .keep_index = input.size % 2}};
    struct lean_demangler twin = lean;
    check_filter(lean_language(&lean), lean_language(&twin), input);
    lean_demangler_free(&twin);
    lean_demangler_free(&lean);
    for (struct span lines = input; lines.size;)
        check_round_trip(span_split(&lines, '\n'));
    struct output out = {0};
    check_read(input, lean_mangle_lines, &out);
    buf_free(&out.buf);
}
