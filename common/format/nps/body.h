// The body of a snapshot, made piece by piece from a tree that fits the format.
#ifndef FORMAT_NPS_BODY_H
#define FORMAT_NPS_BODY_H

#include "format/nps/fit.h"
#include "stacks/walk.h"

struct nps_thread {
    uint32_t node; // the root for the shared thread
    uint32_t id;
    size_t first, end; // the nodes below it are among these in the walk's order
};

struct nps_body {
    uint64_t weight_per_invocation;
    uint64_t vanished; // the weight of the stacks so far whose time is rounded to nothing

    const struct stack_tree *tree;
    const struct nps_options *options;
    struct scaler scaler;
    struct stack_walk walk;
    // By node, with all below it. The root's are those of the shared thread.
    uint64_t *totals;
    uint32_t *sizes;
    struct id_table method_of;      // by frame
    VEC(uint32_t) methods;          // their frames, from method 1 on
    VEC(struct nps_thread) threads; // the shared one is last

    // What has been added.
    size_t methods_done, threads_done;
    uint64_t weight_done, time_done; // of self costs, the second in microseconds
    // The same for the thread that is under way, if `in_thread`.
    bool in_thread;
    size_t next;     // in the walk's order
    uint32_t offset; // of that node
    unsigned width;  // of an offset
    uint64_t time, invocations;
};

// `scaler` turns weights into microseconds. For nps_body_free to free.
struct nps_body nps_body_make(const struct stack_tree *tree, const struct nps_options *options,
                              struct scaler scaler);

// The `fill` of a deflate_source, for a struct nps_body.
bool nps_body_fill(void *context, struct buf *piece, size_t size);

void nps_body_free(struct nps_body *body);

#endif
