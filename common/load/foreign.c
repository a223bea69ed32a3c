#include "load/foreign.h"

#include "base/io/json_scan.h"
#include "base/mem.h"
#include "format/pprof/legacy.h"

#define FOLD_WITH "convert it with FlameGraph's "
#define ARCHIVE                                                                                    \
    {                                                                                              \
        "an archive, or compressed with something other than a single gzip", "unpack it first"     \
    }
#define NPSS                                                                                       \
    {                                                                                              \
        "a VisualVM .npss file", "open it in VisualVM and export an .nps snapshot"                 \
    }
#define CHROME_TRACE                                                                               \
    {                                                                                              \
        "a Chrome trace", "record with node --cpu-prof, or open the trace in speedscope and "      \
                          "export it from there"                                                   \
    }
#define PPROF_REPORT "a pprof report", "pass the profile that it was made from"
#define JFR_ADVICE "pass the .jfr file itself"

struct foreign_sign {
    struct span text;
    struct foreign_format format;
};

static const struct foreign_sign magics[] = {
    {SPAN_INIT("NPSS\1"), NPSS},
    {SPAN_INIT("NPSS\2"), NPSS},
    {SPAN_INIT("\xdc\xdfJSLB"), {"a binary .jslb profile", "save it as JSON instead"}},
    {SPAN_INIT("PERFILE2"), {"a perf.data file", "run: perf script -i FILE | perf2collapsed"}},
    {SPAN_INIT("\177ELF"), {"an executable", "record a profile of it with cg-record"}},
    {SPAN_INIT("PK\3\4"), ARCHIVE},
    {SPAN_INIT("\x28\xb5\x2f\xfd"), ARCHIVE},
    {SPAN_INIT("\3757zXZ"), ARCHIVE},
    {SPAN_INIT("BZh91AY"), ARCHIVE},
    {SPAN_INIT("\x1f\x8b"), ARCHIVE},
    {SPAN_INIT("gmon\1\0\0\0"), {"gprof's gmon.out", "record the program with cg-record"}},
    {SPAN_INIT("heap_v2/"), {"a jemalloc heap profile", "run: jeprof --collapsed PROGRAM PROFILE"}},
};

// How some line begins.
static const struct foreign_sign openings[] = {
    {SPAN_INIT("  startTime = "), {"the text of jfr print", JFR_ADVICE}},
    {SPAN_INIT("Flat profile:"), {"a gprof report", "record the program with cg-record"}},
    {SPAN_INIT("index % time "), {"a gprof report", "record the program with cg-record"}},
    {SPAN_INIT("Analysis of sampling "),
     {"a report from macOS's sample", FOLD_WITH "stackcollapse-sample.awk"}},
    {SPAN_INIT("Full thread dump "), {"a JVM thread dump", FOLD_WITH "stackcollapse-jstack.pl"}},
    {SPAN_INIT("JAVA PROFILE "), {"hprof's output"}},
    {SPAN_INIT("# Overhead "), {"the output of perf report", "use perf script instead"}},
    {SPAN_INIT("# Children "), {"the output of perf report", "use perf script instead"}},
    {SPAN_INIT(" Performance counter stats for "),
     {"the output of perf stat, which has no stacks",
      "record with perf record -g, and run perf script"}},
    {SPAN_INIT("# tracer: "), {"an ftrace trace", "record the events with perf record -g"}},
    {SPAN_INIT("  vaddr_in_file: "),
     {"the output of simpleperf report-sample", "use simpleperf's report_sample.py instead"}},
    {SPAN_INIT("Showing nodes accounting for "), {PPROF_REPORT}},
    {SPAN_INIT("-----------+------------"), {PPROF_REPORT}},
    {SPAN_INIT("PeriodType: "), {PPROF_REPORT}},
};

static const struct foreign_format by_legacy[] = {
    [PPROF_LEGACY_NATIVE] = {"one of pprof's older formats",
                             "run: go tool pprof -proto PROGRAM PROFILE | pprof2collapsed"},
    [PPROF_LEGACY_JAVA] = {"one of pprof's older formats for Java",
                           "run: go tool pprof -proto PROFILE | pprof2collapsed"},
};

// Of the outermost object.
static const char *const keys[] = {"traceEvents", "snapshot", "recording", "functions"};
static const struct foreign_format by_key[COUNT_OF(keys)] = {
    CHROME_TRACE,
    {"a V8 heap snapshot, which has objects but no stacks", "record with node --heap-prof"},
    {"the JSON of jfr print", JFR_ADVICE},
    {"a report in JSON"}};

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

// "go 1.22 trace" opens a binary file, and "goroutine 7 [running]:" a stack that pprof cannot read.
static struct foreign_format match_go(struct span line)
{
    if (span_skip(&line, "go 1.") && span_skip_while(&line, is_digit).size &&
        span_starts(line, " trace"))
        return (struct foreign_format){"a Go execution trace",
                                       "run: go tool trace -pprof=sched TRACE | pprof2collapsed"};
    if (span_skip(&line, "goroutine ") && span_skip_while(&line, is_digit).size &&
        span_ends(line, "]:"))
        return (struct foreign_format){"a dump of Go goroutines",
                                       "fetch the goroutine profile without debug=2"};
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
    if (!found.description)
        found = by_legacy[pprof_legacy_of_head(head)];
    if (!found.description && !span_contains(head, "\n") &&
        span_contains(input_strip_line(head), "\r") && span_index(head, '\0') == SPAN_NONE)
        return (struct foreign_format){INPUT_CR_LINES};
    for (struct span previous = span_of(""), line; head.size && !found.description;
         previous = line) {
        line = input_strip_line(span_split(&head, '\n'));
        found = match(line, openings, COUNT_OF(openings));
        if (!found.description)
            found = match_tracer(previous, line);
        if (!found.description)
            found = by_legacy[pprof_legacy_of_line(line, head)];
        if (!found.description)
            found = match_go(line);
    }
    return found;
}
