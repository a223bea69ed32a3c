// Works on the pieces of a stream in two threads, and keeps their order.
#ifndef BASE_IO_RELAY_H
#define BASE_IO_RELAY_H

#include <stdbool.h>
#include <stddef.h>

enum {
    // The other tools of a pipe want cores too, and each worker has its own caches.
    RELAY_WORKERS = 2,
    // Pieces under way. With one for each worker, they would sleep at every other piece.
    RELAY_PIECES = 6,
};

// `piece` and `worker` are below those numbers, and index the caller's arrays.
struct relay {
    // One at a time. False once no piece is left, and ever after.
    bool (*take)(void *context, size_t piece);
    // On all workers at once.
    void (*work)(void *context, size_t piece, size_t worker);
    // One at a time, in the order of taking, and never held up by a `take` that waits for input.
    void (*give)(void *context, size_t piece);
    void *context;
};

// Returns when every piece has been given. A single piece starts no thread, and where none can be
// started the first worker does all.
void relay_run(struct relay relay);

#endif
