// Some threads are only another view of the rest. The profiler's comparison saves two threads and
// their difference, and samply's --per-cpu-threads files each sample three times:
//
//     {"name": "main", "tid": "7 from profile 1"}, {"name": "main", "tid": "9 from profile 2"},
//     {"name": "Diff between 1 and 2", "processType": "comparison"}
//
//     {"name": "CPU", "processName": "CPU", "pid": "0"},
//     {"name": "CPU 0", "processName": "CPU", "pid": "0"}, {"name": "main"}
//
// Our own writer adds the sum of all threads.
#include "format/fxprof/threads.h"

#include <fnmatch.h>

#include "base/io/json_bytes.h"
#include "format/fxprof/layout.h"

// Each repeats the samples of some kind before it.
enum thread_kind { THREAD_TRUE, THREAD_SUM, THREAD_ONE_CPU, THREAD_ALL_CPUS, THREAD_DIFFERENCE };

static bool says(const json_t *thread, const char *key, const char *value)
{
    return span_is(json_span(json_object_get(thread, key)), value);
}

static enum thread_kind kind_of(const json_t *thread)
{
    if (says(thread, "processType", "comparison") || says(thread, "tid", "Diff between 1 and 2"))
        return THREAD_DIFFERENCE;
    if (says(thread, "processName", "CPU") && says(thread, "pid", "0"))
        return says(thread, "name", "CPU") ? THREAD_ALL_CPUS : THREAD_ONE_CPU;
    return says(thread, "tid", FXPROF_ALL_THREADS) ? THREAD_SUM : THREAD_TRUE;
}

static struct fxprof_thread describe(const json_t *process, const json_t *thread, uint32_t number)
{
    enum thread_kind kind = kind_of(thread);
    return (struct fxprof_thread){process, thread, number, kind == THREAD_DIFFERENCE,
                                  kind == THREAD_SUM || says(thread, "tid", FXPROF_NO_THREAD)};
}

static bool matches(struct cli_words patterns, struct buf *name)
{
    for (size_t i = 0; i < patterns.count; i++)
        if (span_is(buf_span(name), patterns.at[i]) ||
            fnmatch(patterns.at[i], buf_string(name), 0) == 0)
            return true;
    return false;
}

// The sides of a comparison mostly have one name, so each also answers to "main from profile 2".
static bool is_wanted(const json_t *thread, struct cli_words only, struct buf *name)
{
    if (only.count == 0 || matches(only, name))
        return true;
    struct span tid = json_span(json_object_get(thread, "tid"));
    size_t side = span_find(tid, " from profile ");
    if (side == SPAN_NONE)
        return false;
    buf_add(name, span_from(tid, side));
    return matches(only, name);
}

static void leave_out_repeats(struct fxprof_threads *threads, struct place place)
{
    enum thread_kind first = THREAD_DIFFERENCE, last = THREAD_TRUE;
    for (size_t i = 0; i < threads->picked.count; i++) {
        enum thread_kind kind = kind_of(threads->picked.at[i].json);
        first = MIN(first, kind);
        last = MAX(last, kind);
    }
    size_t kept = 0;
    for (size_t i = 0; i < threads->picked.count; i++)
        if (kind_of(threads->picked.at[i].json) == first)
            threads->picked.at[kept++] = threads->picked.at[i];
    if (kept < threads->picked.count && last != THREAD_SUM)
        diag_note("%s: left out %s", place.file,
                  last == THREAD_DIFFERENCE
                      ? "the comparison's difference track, and added up the two compared "
                        "profiles; to select one, use --only-threads '* from profile 2'"
                      : "the per-CPU tracks, which repeat the samples of the threads");
    threads->picked.count = kept;
}

// The list of processes grows as nested ones are found.
struct fxprof_threads fxprof_threads_pick(json_t *profile, struct cli_words only,
                                          struct intern *names, struct place place)
{
    struct fxprof_threads threads = {.processes = json_pack("[O]", profile)};
    struct buf text = {0};
    for (size_t i = 0; i < json_array_size(threads.processes); i++) {
        const json_t *process = json_array_get(threads.processes, i),
                     *list = json_object_get(process, "threads");
        json_array_extend(threads.processes, json_object_get(process, "processes"));
        for (size_t t = 0; t < json_array_size(list); t++) {
            const json_t *thread = json_array_get(list, t);
            // The oldest Gecko profiles hold another process as a string of JSON among the threads.
            json_t *embedded = json_is_string(thread)
                                   ? json_bytes_load(json_bytes_of(thread, &text), 0, NULL)
                                   : NULL;
            if (embedded) {
                json_array_append_new(threads.processes, embedded);
                continue;
            }
            threads.count++;
            intern_add(names, json_bytes_of(json_object_get(thread, "name"), &text));
            if (is_wanted(thread, only, &text))
                VEC_PUSH(threads.picked, describe(process, thread, threads.count));
        }
    }
    buf_free(&text);
    leave_out_repeats(&threads, place);
    return threads;
}

void fxprof_threads_free(struct fxprof_threads *threads)
{
    free(threads->picked.at);
    json_decref(threads->processes);
}
