#include "format/v8/costs.h"

struct v8_sample {
    int64_t time;
    uint32_t node, index;
};

static int compare_samples(const void *left, const void *right)
{
    const struct v8_sample *a = left, *b = right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : compare_numbers(a->index, b->index);
}

static void sort_any(int64_t *times, uint32_t *nodes, size_t count)
{
    struct v8_sample *samples = mem_alloc(count, sizeof *samples);
    for (uint32_t i = 0; i < count; i++)
        samples[i] = (struct v8_sample){times[i], nodes[i], i};
    mem_sort(samples, count, sizeof *samples, compare_samples);
    for (size_t i = 0; i < count; i++) {
        times[i] = samples[i].time;
        nodes[i] = samples[i].node;
    }
    free(samples);
}

// In a real profile a few samples are a step out of place, which insertion mends at little cost.
static void sort_samples(int64_t *times, uint32_t *nodes, size_t count)
{
    size_t moves = 0;
    for (size_t i = 1; i < count && moves <= count; i++) {
        int64_t time = times[i];
        uint32_t node = nodes[i];
        size_t at = i;
        for (; at > 0 && times[at - 1] > time; at--, moves++) {
            times[at] = times[at - 1];
            nodes[at] = nodes[at - 1];
        }
        times[at] = time;
        nodes[at] = node;
    }
    if (moves > count)
        sort_any(times, nodes, count);
}

// The older form may have one more time, at which the last sample ends.
static int64_t last_duration(const struct v8_document *document)
{
    const int64_t *times = document->times.at;
    size_t last = document->samples.count - 1;
    if (document->times.count > document->samples.count)
        return MAX(times[last + 1] - times[last], 0);
    return last ? (times[last] - times[0] + (int64_t)last / 2) / (int64_t)last : document->duration;
}

static void add_samples(struct v8_document *document, struct v8_cost *costs)
{
    size_t count = document->samples.count;
    int64_t *times = document->times.at;
    if (v8_has_times(document))
        sort_samples(times, document->samples.at, count);
    for (size_t i = 0; i < count; i++) {
        struct v8_cost *cost = &costs[MIN(document->samples.at[i], document->nodes.count)];
        cost->samples++;
        if (v8_has_times(document))
            cost->amount +=
                (uint64_t)(i + 1 < count ? times[i + 1] - times[i] : last_duration(document));
    }
}

struct v8_cost *v8_costs_make(struct v8_document *document, struct place place)
{
    size_t samples = document->is_heap ? 0 : document->samples.count, times = document->times.count;
    if (v8_has_times(document) && times != samples && times != samples + 1) {
        diag_print_error(place, "damaged profile: it has %zu sample%s and %zu time%s", samples,
                         plural(samples), times, plural(times));
        return NULL;
    }
    struct v8_cost *costs = mem_alloc(document->nodes.count + 1, sizeof *costs);
    if (samples) {
        add_samples(document, costs);
        return costs;
    }
    for (size_t i = 0; i < document->nodes.count; i++) {
        const struct v8_node *node = &document->nodes.at[i];
        costs[i] = (struct v8_cost){node->bytes, document->is_heap ? 0 : node->hits};
    }
    return costs;
}
