#include "harness.h"

#include "format/fxprof/symbols.h"

// The input is a profile, a form feed, and an answer. Naming a profile keeps its samples, but for
// those of a comparison's difference, which cancel once they have one name.
void fuzz(struct span input)
{
    struct span profile = span_split(&input, '\f');
    struct output out = {0};
    struct fxprof_symbolicator symbolicator = {&out};
    uint64_t before, after;
    bool may_cancel =
        span_contains(profile, "comparison") || span_contains(profile, "Diff between");
    if (check_read(profile, fxprof_symbolicate, &symbolicator) &&
        check_read(input, fxprof_read_answer, &symbolicator)) {
        out.buf.size = 0;
        if (check_read(profile, fxprof_symbolicate, &symbolicator) && !may_cancel &&
            check_fxprof_total(profile, false, &before))
            CHECK(check_fxprof_total(buf_span(&out.buf), false, &after) && after == before);
    }
    json_decref(symbolicator.answer);
    buf_free(&out.buf);
}
