#include "format/perf/read.h"

#include "format/perf/parse.h"

// A frame, or a sample that was recorded without callers.
static bool is_of_perf(struct span line, struct span rest)
{
    (void)rest;
    struct perf_frame frame;
    if (is_blank(line.data[0]) && perf_frame_parse(line, &frame) && frame.form.is_sure)
        return true;
    struct perf_header header = perf_header_parse(line, false);
    return header.is_certain && header.event.size &&
           (header.is_sure || (perf_frame_parse(header.frame, &frame) && frame.form.is_sure));
}

static bool read_samples(struct input *in, struct reading *reading)
{
    struct perf_samples *samples = reading->state;
    perf_samples_use(samples, reading);
    if (!perf_parse(in, samples))
        return false;
    if (in->one_of_several && !samples->has_taken)
        diag_warn((struct place){in->place.file},
                  "left out this file, which has no samples of the selected event");
    return true;
}

static bool finish(struct reading *reading)
{
    return perf_samples_finish(reading->state);
}

static void free_state(void *samples)
{
    perf_samples_free(samples);
}

const struct format perf_format = {
    .name = "perf",
    .description = "the output of perf script",
    .advice = "record with perf record -g, and run perf script",
    .lines_advice = "build with -g, and run: perf script -F +srcline",
    .threads_advice = "run: perf script -F +tid",
    .converter = "perf2collapsed",
    .probe_line = is_of_perf,
    .state_size = sizeof(struct perf_samples),
    .read = read_samples,
    .finish = finish,
    .free = free_state,
};
