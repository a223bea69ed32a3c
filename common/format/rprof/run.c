#include "format/rprof/run.h"

#include <inttypes.h>

#include "base/limit.h"

// Room for thousands of lines. A full cache starts anew, which costs time and changes no result.
#define CACHE_BYTES (2 * MIB)

void rprof_run_name_file(struct rprof_run *run, uint64_t number, struct span name)
{
    // Code typed at the prompt has no file name; R's parser calls it this.
    idmap_set(&run->files, idmap_wide_key(0, number),
              intern_add(&run->names, name.size ? name : span_of("<text>")));
}

uint32_t rprof_run_remember(struct rprof_run *run, struct span frames, size_t size)
{
    if (size >= RPROF_OLD_LINE)
        return NO_ID;
    if (intern_bytes(&run->seen) > CACHE_BYTES) {
        intern_free(&run->seen);
        run->stacks.count = 0;
    }
    return intern_add(&run->seen, frames);
}

static struct span file_name(const struct rprof_run *run, uint64_t number, struct place place)
{
    uint32_t name = idmap_find(&run->files, idmap_wide_key(0, number));
    if (name != NO_ID)
        return intern_get(&run->names, name);
    diag_warn(place, "file %" PRIu64 " is not defined by any #File line, so its name is shown as ?",
              number);
    return span_of("?");
}

// A stack in the making.
struct rprof_path {
    struct rprof_run *run;
    const struct reading *reading;
    struct place place;
};

static void push_frame(struct rprof_path *path, struct span name, enum function_kind kind,
                       struct rprof_position position)
{
    const struct read_options *options = path->reading->options;
    struct rprof_run *run = path->run;
    buf_set(&run->text, options->plain_names && span_is(name, "<GC>") ? span_of("gc") : name);
    if (options->plain_names)
        buf_replace(&run->text, 0, '.', '_');
    struct frame frame = {{buf_span(&run->text), .kind = kind}};
    if (options->lines && position.file) {
        frame.file = file_name(run, position.file, path->place);
        frame.line = position.line;
    }
    VEC_PUSH(run->frames, frames_add(&path->reading->tree->frames, frame));
}

struct rprof_stack rprof_run_stack(struct rprof_run *run, const struct reading *reading,
                                   const struct rprof_sample *sample, struct place place)
{
    struct rprof_path path = {run, reading, place};
    run->frames.count = 0;
    for (size_t i = 0; i < sample->frames.count; i++) {
        struct rprof_frame frame = sample->frames.at[i];
        push_frame(&path, span_head(span_from(buf_span(&sample->names), frame.start), frame.size),
                   FUNCTION_CODE, frame.position);
    }
    if (sample->frames.count == 0 || (reading->options->lines && sample->top_level.file))
        push_frame(&path, span_of("[top level]"), FUNCTION_SCRIPT, sample->top_level);
    return (struct rprof_stack){run->frames.at, run->frames.count};
}

// As summaryRprof counts it: the growth of two heaps of 8-byte cells, and of the nodes' bytes.
wide_t rprof_run_heap_growth(struct rprof_run *run, const uint64_t heap[4])
{
    wide_t growth = 0;
    for (int i = 0; i < 3; i++) {
        if (run->has_heap && heap[i] > run->heap[i])
            growth += (wide_t)(heap[i] - run->heap[i]) * (i < 2 ? 8 : 1);
        run->heap[i] = heap[i];
    }
    run->has_heap = true;
    return growth;
}

struct unit rprof_run_unit(const struct rprof_run *run, enum rprof_event event, bool microseconds)
{
    if (event == RPROF_SAMPLES)
        return unit_named(run->has_header ? UNIT_SAMPLES : "allocations");
    if (event == RPROF_MEMORY)
        return run->has_memory || !run->has_header ? unit_named(UNIT_BYTES) : (struct unit){0};
    return (struct unit){microseconds && run->has_header ? 1000 : run->interval * 1000};
}

void rprof_run_clear(struct rprof_run *run)
{
    idmap_free(&run->files);
    intern_free(&run->names);
    intern_free(&run->seen);
    free(run->stacks.at);
    buf_free(&run->text);
    free(run->frames.at);
    *run = (struct rprof_run){0};
}
