#include "format/perf/deferred.h"

// Each system call has a cookie of its own, so the table is made anew when most of its keys, and at
// least this many, are of no more use.
enum { LEAST_JOINED = 4096 };

void perf_deferred_hold(struct perf_deferred *deferred, struct span key, struct perf_sample *sample)
{
    uint32_t id = intern_add(&deferred->keys, key);
    if (id == deferred->waiting.count)
        VEC_PUSH(deferred->waiting, (struct perf_waiting){{0}});
    else if (deferred->waiting.at[id].samples.count == 0)
        deferred->joined--;
    VEC_PUSH(deferred->waiting.at[id].samples, *sample);
    *sample = (struct perf_sample){0};
}

static void free_waiting(struct perf_waiting *waiting)
{
    for (size_t i = 0; i < waiting->samples.count; i++)
        free(waiting->samples.at[i].frames.at);
    free(waiting->samples.at);
    *waiting = (struct perf_waiting){{0}};
}

static void forget_joined(struct perf_deferred *deferred)
{
    struct intern keys = {0};
    for (uint32_t id = 0; id < deferred->waiting.count; id++) {
        struct perf_waiting waiting = deferred->waiting.at[id];
        if (waiting.samples.count)
            deferred->waiting.at[intern_add(&keys, intern_get(&deferred->keys, id))] = waiting;
    }
    intern_free(&deferred->keys);
    deferred->keys = keys;
    deferred->waiting.count = intern_count(&keys);
    deferred->joined = 0;
}

bool perf_deferred_join(struct perf_deferred *deferred, struct span key, struct perf_sample *chain)
{
    uint32_t id = intern_find(&deferred->keys, key);
    if (id == NO_ID || deferred->waiting.at[id].samples.count == 0 || chain->frames.count == 0)
        return true;
    struct perf_waiting *waiting = &deferred->waiting.at[id];
    uint32_t caller = NO_ID;
    for (size_t i = 0; i < waiting->samples.count; i++) {
        struct perf_sample *sample = &waiting->samples.at[i];
        // A sample keeps its own command, which an exec may have changed since.
        if (caller == NO_ID || sample->base != chain->base) {
            chain->base = sample->base;
            caller = perf_samples_descend(deferred->samples, chain);
        }
        sample->base = caller;
        sample->stack.calls += chain->stack.calls;
        sample->stack.has_root = chain->stack.has_root;
        if (!perf_samples_add(deferred->samples, sample))
            return false;
    }
    free_waiting(waiting);
    if (++deferred->joined >= LEAST_JOINED && deferred->joined > deferred->waiting.count / 2)
        forget_joined(deferred);
    return true;
}

bool perf_deferred_finish(struct perf_deferred *deferred, const char *file)
{
    size_t count = 0;
    for (size_t id = 0; id < deferred->waiting.count; id++) {
        struct perf_waiting *waiting = &deferred->waiting.at[id];
        for (size_t i = 0; i < waiting->samples.count; i++, count++)
            if (!perf_samples_add(deferred->samples, &waiting->samples.at[i]))
                return false;
    }
    if (count)
        diag_note("%s: kept %zu sample%s with only kernel frames, because the deferred call chain "
                  "is missing",
                  file, count, plural(count));
    return true;
}

void perf_deferred_free(struct perf_deferred *deferred)
{
    for (size_t id = 0; id < deferred->waiting.count; id++)
        free_waiting(&deferred->waiting.at[id]);
    free(deferred->waiting.at);
    intern_free(&deferred->keys);
}
