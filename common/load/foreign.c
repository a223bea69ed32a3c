#include "load/foreign.h"

#include "base/io/json_scan.h"
#include "base/mem.h"

#define FOLD_WITH "fold it with FlameGraph's "
#define ARCHIVE                                                                                    \
    {                                                                                              \
        "an archive, or packed in another way than one gzip", "unpack it first"                    \
    }
#define NPSS                                                                                       \
    {                                                                                              \
        "VisualVM's .npss samples", "open them there and export a .nps snapshot"                   \
    }
#define OLD_PPROF                                                                                  \
    {                                                                                              \
        "one of pprof's older formats",                                                            \
            "run: go tool pprof -proto PROGRAM PROFILE | pprof2collapsed"                          \
    }
#define CHROME_TRACE                                                                               \
    {                                                                                              \
        "a Chrome trace", "record with node --cpu-prof, or open the trace in speedscope and "      \
                          "export it from there"                                                   \
    }
#define JFR_ADVICE "convert the recording with async-profiler's jfrconv -o collapsed"

struct foreign_sign {
    struct span text;
    struct foreign_format format;
};

static const struct foreign_sign magics[] = {
    {SPAN_INIT("NPSS\1"), NPSS},
    {SPAN_INIT("NPSS\2"), NPSS},
    {SPAN_INIT("\xdc\xdfJSLB"), {"a binary .jslb profile", "save it as JSON instead"}},
    {SPAN_INIT("PERFILE2"), {"a perf.data file", "run: perf script -i FILE | perf2collapsed"}},
    {SPAN_INIT("FLR\0"), {"a JDK Flight Recorder file", JFR_ADVICE}},
    {SPAN_INIT("\177ELF"), {"a program, and not its profile", "record one with cg-record"}},
    {SPAN_INIT("PK\3\4"), ARCHIVE},
    {SPAN_INIT("\x28\xb5\x2f\xfd"), ARCHIVE},
    {SPAN_INIT("\3757zXZ"), ARCHIVE},
    {SPAN_INIT("BZh91AY"), ARCHIVE},
    {SPAN_INIT("\x1f\x8b"), ARCHIVE},
    // gperftools begins with the words 0, 3, 0, of 64 bits or of 32.
    {SPAN_INIT("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0"), OLD_PPROF},
    {SPAN_INIT("\0\0\0\0\3\0\0\0\0"), OLD_PPROF},
};

// How some line begins.
static const struct foreign_sign openings[] = {
    {SPAN_INIT("goroutine profile: total "), OLD_PPROF},
    {SPAN_INIT("heap profile: "), OLD_PPROF},
    {SPAN_INIT("--- mutex:"), OLD_PPROF},
    {SPAN_INIT("--- contention:"), OLD_PPROF},
    {SPAN_INIT("--- threadz "), OLD_PPROF},
    {SPAN_INIT("  startTime = "), {"the text of jfr print", JFR_ADVICE}},
    {SPAN_INIT("Flat profile:"), {"gprof's report", "record the program with cg-record"}},
    {SPAN_INIT("Analysis of sampling "),
     {"the report of macOS's sample", FOLD_WITH "stackcollapse-sample.awk"}},
    {SPAN_INIT("Full thread dump "), {"a JVM's thread dump", FOLD_WITH "stackcollapse-jstack.pl"}},
    {SPAN_INIT("JAVA PROFILE "), {"hprof's output"}},
    {SPAN_INIT("# Overhead "), {"the output of perf report", "give that of perf script"}},
    {SPAN_INIT("# Children "), {"the output of perf report", "give that of perf script"}},
};

// Of the outermost object.
static const char *const keys[] = {"traceEvents", "snapshot", "recording", "functions"};
static const struct foreign_format by_key[COUNT_OF(keys)] = {
    CHROME_TRACE,
    {"V8's heap snapshot, which has objects and not stacks", "record with node --heap-prof"},
    {"the JSON of jfr print"},
    {"the JSON of a report"}};

static struct foreign_format match(struct span text, const struct foreign_sign *signs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_shared_prefix(text, signs[i].text) == signs[i].text.size)
            return signs[i].format;
    return (struct foreign_format){0};
}

// Tracers give each frame an indented line, and some of their other lines pass for stacks.
//
//     DTrace                 bpftrace
//         libc.so`read+0x15  @[
//         shop`main+0x2f         read+21
//           12               ]: 12
static struct foreign_format match_tracer(struct span line, struct span next)
{
    if (!span_skip_while(&line, is_blank).size || line.size == 0)
        return (struct foreign_format){0};
    if ((span_starts(next, "]") || span_starts(next, ", ")) && span_contains(next, "]: "))
        return (struct foreign_format){"bpftrace's raw output",
                                       FOLD_WITH "stackcollapse-bpftrace.pl"};
    bool has_module = span_contains(line, "`");
    bool has_count = span_skip_while(&next, is_blank).size && span_is_digits(span_trim(next));
    if (has_module ? has_count || span_contains(line, "+0x") : has_count && span_starts(line, "0x"))
        return (struct foreign_format){"DTrace's raw output", FOLD_WITH "stackcollapse.pl"};
    return (struct foreign_format){0};
}

struct foreign_format foreign_identify(struct span head)
{
    struct foreign_format found = match(head, magics, COUNT_OF(magics));
    size_t key = json_scan_find_key(head, keys, COUNT_OF(keys));
    if (key != SPAN_NONE)
        return by_key[key];
    // A trace may also be just the array of its events, each of which has a phase.
    struct span events = input_strip_head(head);
    if (span_skip(&events, "[") && json_scan_find_value(events, "ph").size)
        return (struct foreign_format)CHROME_TRACE;
    if (!found.description && !span_contains(head, "\n") &&
        span_contains(input_strip_line(head), "\r") && span_index(head, '\0') == SPAN_NONE)
        return (struct foreign_format){INPUT_CR_LINES};
    for (struct span previous = span_of(""), line; head.size && !found.description;
         previous = line) {
        line = input_strip_line(span_split(&head, '\n'));
        found = match(line, openings, COUNT_OF(openings));
        if (!found.description)
            found = match_tracer(previous, line);
    }
    return found;
}
