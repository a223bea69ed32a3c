// One snapshot of a Massif file. Its tree runs from the allocator outward, so a node's children are
// its callers:
//
//     snapshot=13
//     time=1838519
//     mem_heap_B=5300
//     mem_heap_extra_B=40       the allocator's overhead, which no stack is charged with
//     mem_stacks_B=0
//     heap_tree=peak            or detailed; or empty, which has no tree
//     n2: 5300 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
//      n1: 5270 0x109186: buy (shop.c:9)
//       n0: 5270 0x1091C2: main (shop.c:20)
//      n0: 30 in 2 places, all below massif's threshold (1.00%)
#ifndef FORMAT_MASSIF_SNAPSHOT_H
#define FORMAT_MASSIF_SNAPSHOT_H

#include "base/mem.h"
#include "base/number.h"
#include "base/text/buf.h"

struct massif_node {
    uint64_t own;           // its bytes, less those of its children
    uint64_t children_left; // which is not 0 if the snapshot stops short
    size_t text_end;        // in the snapshot's `text`, where the next node's begins
    uint32_t parent, depth; // the first node has NO_ID and 0
};

// The lines that are due, in order.
enum massif_part {
    MASSIF_NUMBER,
    MASSIF_TIME,
    MASSIF_HEAP,
    MASSIF_EXTRA,
    MASSIF_STACKS,
    MASSIF_KIND,
    MASSIF_NODES,
    MASSIF_WHOLE
};

// It starts zeroed.
struct massif_snapshot {
    enum massif_part due;
    uint64_t figures[MASSIF_KIND]; // by part
    bool is_peak;
    VEC(struct massif_node) nodes; // as in the file
    uint32_t open;                 // the node whose child is due
    struct buf text;
};

// Takes the next line. False, in silence and changing nothing, if that is not what is due.
bool massif_snapshot_add(struct massif_snapshot *snapshot, struct span line);

// Whether a line ends as a whole one can, which matters for a last line that has no newline.
bool massif_line_seems_whole(struct span line);

// The bytes on the heap, with those on the threads' stacks if they were measured.
static inline uint64_t massif_snapshot_size(const struct massif_snapshot *snapshot)
{
    return add_saturating(snapshot->figures[MASSIF_HEAP], snapshot->figures[MASSIF_STACKS]);
}

// What follows a node's figures.
struct span massif_snapshot_text(const struct massif_snapshot *snapshot, size_t node);

// Readies it for the lines of another.
void massif_snapshot_clear(struct massif_snapshot *snapshot);

void massif_snapshot_free(struct massif_snapshot *snapshot);

#endif
