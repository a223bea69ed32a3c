#include "base/io/relay.h"

#include <pthread.h>
#include <stdint.h>

_Static_assert(RELAY_WORKERS == 2, "the caller and one helper");

struct relay_state {
    struct relay relay;

    pthread_mutex_t taking;
    uint64_t taken;
    bool has_helper;
    pthread_t helper;

    pthread_mutex_t giving;
    pthread_cond_t gave;
    uint64_t given;
    bool is_done[RELAY_PIECES];
};

static void *help(void *context);

static bool take(struct relay_state *state, size_t *piece)
{
    pthread_mutex_lock(&state->taking);
    pthread_mutex_lock(&state->giving);
    while (state->taken - state->given == RELAY_PIECES)
        pthread_cond_wait(&state->gave, &state->giving);
    pthread_mutex_unlock(&state->giving);

    *piece = state->taken % RELAY_PIECES;
    bool found = state->relay.take(state->relay.context, *piece);
    if (found && ++state->taken == 2)
        state->has_helper = pthread_create(&state->helper, NULL, help, state) == 0;
    pthread_mutex_unlock(&state->taking);
    return found;
}

// Whoever finishes the oldest piece also gives those that waited for it.
static void finish(struct relay_state *state, size_t piece)
{
    pthread_mutex_lock(&state->giving);
    state->is_done[piece] = true;
    for (size_t oldest; state->is_done[oldest = state->given % RELAY_PIECES]; state->given++) {
        state->relay.give(state->relay.context, oldest);
        state->is_done[oldest] = false;
    }
    pthread_cond_signal(&state->gave);
    pthread_mutex_unlock(&state->giving);
}

static void work(struct relay_state *state, size_t worker)
{
    for (size_t piece; take(state, &piece); finish(state, piece))
        state->relay.work(state->relay.context, piece, worker);
}

static void *help(void *context)
{
    work(context, 1);
    return NULL;
}

void relay_run(struct relay relay)
{
    struct relay_state state = {relay, .taking = PTHREAD_MUTEX_INITIALIZER,
                                .giving = PTHREAD_MUTEX_INITIALIZER,
                                .gave = PTHREAD_COND_INITIALIZER};
    work(&state, 0);
    if (state.has_helper)
        pthread_join(state.helper, NULL);
    pthread_cond_destroy(&state.gave);
    pthread_mutex_destroy(&state.giving);
    pthread_mutex_destroy(&state.taking);
}
