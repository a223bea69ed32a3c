#include "harness.h"

#include "base/output.h"
#include "demangle/lean/symbol.h"

// Any name that decodes is spelled one way, whichever way it came.
static void check_round_trip(struct span mangled)
{
    struct lean_name name = {0};
    struct buf first = {0}, second = {0};
    if (lean_name_decode(&name, mangled)) {
        lean_name_encode(&name, &first);
        if (lean_name_decode(&name, buf_span(&first))) {
            lean_name_encode(&name, &second);
            CHECK(span_equal(buf_span(&first), buf_span(&second)));
        }
    }
    buf_free(&first);
    buf_free(&second);
    lean_name_free(&name);
}

void fuzz(struct span input)
{
    struct lean_demangler lean = {.raw = input.size % 3 == 0, .keep_index = input.size % 2};
    check_filter(lean_language(&lean), input);
    lean_demangler_free(&lean);
    check_round_trip(input);
    struct output out = {0};
    check_read(input, lean_mangle_lines, &out);
    buf_free(&out.buf);
}
