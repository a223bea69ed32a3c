#include "format/pprof/legacy.h"

#include "base/io/binary.h"

// The header is the words 0, 3, and 0 or for Java 1, in the size and order of the machine.
static enum pprof_legacy of_words(struct span head, unsigned size, bool is_big_endian)
{
    struct cursor cursor = {head};
    uint64_t words[3];
    for (size_t i = 0; i < 3; i++)
        words[i] = is_big_endian ? cursor_be(&cursor, size) : cursor_le(&cursor, size);
    if (cursor.overrun || words[0] != 0 || words[1] != 3 || words[2] > 1)
        return PPROF_LEGACY_NONE;
    return words[2] ? PPROF_LEGACY_JAVA : PPROF_LEGACY_NATIVE;
}

enum pprof_legacy pprof_legacy_of_head(struct span head)
{
    enum pprof_legacy found = PPROF_LEGACY_NONE;
    for (unsigned size = 4; size <= 8 && !found; size *= 2)
        if (!(found = of_words(head, size, false)))
            found = of_words(head, size, true);
    return found;
}

enum pprof_legacy pprof_legacy_of_line(struct span line, struct span after)
{
    if (span_starts(line, "--- heapz "))
        return PPROF_LEGACY_JAVA;
    if (span_starts(line, "--- contentionz "))
        return span_starts(after, "format") || span_starts(after, "resolution")
                   ? PPROF_LEGACY_JAVA
                   : PPROF_LEGACY_NATIVE;
    struct span rest = line;
    bool is_count = span_skip_while(&rest, is_not_blank).size &&
                    span_skip(&rest, " profile: total ") && span_is_digits(span_trim(rest));
    bool is_thread = span_starts(line, "--- Thread ") && span_contains(line, ") stack: ---");
    return is_count || is_thread || span_starts(line, "heap profile:") ||
                   span_starts(line, "--- threadz ") || span_starts(line, "--- mutex:") ||
                   span_starts(line, "--- contention:")
               ? PPROF_LEGACY_NATIVE
               : PPROF_LEGACY_NONE;
}
