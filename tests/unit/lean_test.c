// Random names, made of the pieces that the mangling has to tell apart, survive the round trip.
#include "check.h"

#include "demangle/lean/symbol.h"

static const char *const pieces[] = {"a",     "Shop",      "_", "__", "0", "00", "7", "x27",
                                     "u03bb", "U0001d55c", "x", "α",  "λ", "𝕜",  "₁", "'",
                                     "?",     ".",         " ", ";",  "«", "(",  ")", "_at_"};

static void add_random_name(uint64_t *seed, struct buf *text)
{
    for (uint64_t parts = 1 + check_random(seed, 5); parts; parts--) {
        if (check_random(seed, 5) == 0) {
            buf_add_number(text, check_random(seed, 120));
        } else {
            buf_add_string(text, "«");
            for (uint64_t count = check_random(seed, 4); count; count--)
                buf_add_string(text, pieces[check_random(seed, COUNT_OF(pieces))]);
            buf_add_string(text, "»");
        }
        buf_add_string(text, parts > 1 ? "." : "");
    }
}

static void check_same_name(struct span a, struct span b)
{
    struct lean_name first = {0}, second = {0};
    lean_name_parse(&first, a);
    lean_name_parse(&second, b);
    check_same_lean_name(&first, &second);
    lean_name_free(&first);
    lean_name_free(&second);
}

int main(void)
{
    struct lean_demangler lean = {{.raw = true}};
    struct scanner scanner = {{lean_language(&lean)}};
    struct buf text = {0}, symbol = {0}, shown = {0}, again = {0};
    uint64_t seed = 1;
    for (int round = 0; round < 50000; round++) {
        text.size = symbol.size = shown.size = again.size = 0;
        add_random_name(&seed, &text);
        lean_mangle(buf_span(&text), &symbol);
        CHECK(scanner_rewrite(&scanner, buf_span(&symbol), &shown));
        check_same_name(buf_span(&text), buf_span(&shown));
        lean_mangle(buf_span(&shown), &again);
        CHECK(span_equal(buf_span(&symbol), buf_span(&again)));
    }
    buf_free(&text);
    buf_free(&symbol);
    buf_free(&shown);
    buf_free(&again);
    lean_demangler_free(&lean);
    return 0;
}
