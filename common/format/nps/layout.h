// What the writer and the reader of .nps share. Numbers are big-endian; widths are in bytes.
//
//     file:   "nBpRoFiLeR", version 1.2 (2), type (4), packed size (4), size (4), zlib body,
//             size of settings (4), settings as Java properties, comment (string)
//     body:   version (4), begin and end in ms (8 each), two clocks (1), methods (4),
//             class, method and signature (strings) for each, threads (4), each thread
//     thread: id (4), name (string), two clocks (1), size of nodes (4), nodes, node size (4),
//             nine sums (8 each), a flag (1)
//     node:   method (2), invocations (4), total and self time in µs (5 each), the same for a
//             second clock, children (2), the offset of each child (3, or 4 in a large array)
//     string: size (2), Java's modified UTF-8
#ifndef FORMAT_NPS_LAYOUT_H
#define FORMAT_NPS_LAYOUT_H

#include "base/io/binary.h"

#define NPS_MAGIC "nBpRoFiLeR"

enum {
    NPS_FILE_VERSION = 0x0102,
    NPS_TYPE_CPU = 1,
    NPS_BODY_VERSION = 1,
    NPS_NODE_SIZE = 18, // with one clock and no children
    NPS_TIME_WIDTH = 5,
    NPS_MOST_METHODS = 0xffff, // besides method 0, the hidden root of a thread
};

// Where the fields of a node with one clock begin, after its method.
enum { NPS_AT_INVOCATIONS = 2, NPS_AT_TIME = 6, NPS_AT_SELF = 11, NPS_AT_CHILDREN = 16 };

// Stacks that name no thread go in this one, which the reader knows by its id.
#define NPS_SHARED_THREAD_ID INT32_MAX
#define NPS_SHARED_THREAD_NAME "profile"

static inline unsigned nps_offset_width(uint64_t nodes_size)
{
    return nodes_size > 0xffffff ? 4 : 3;
}

#endif
