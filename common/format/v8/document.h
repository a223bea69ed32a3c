// The JSON of V8's profiles. A .cpuprofile lists its nodes, and a .heapprofile nests them:
//
//     {"nodes":[{"id":1,"callFrame":{"functionName":"(root)","url":""},"children":[2]},
//               {"id":2,"callFrame":{"functionName":"tax","url":"file:///srv/shop.js",
//                                    "lineNumber":0,"columnNumber":12},
//                "hitCount":2,"positionTicks":[{"line":4,"ticks":2}]}],
//      "startTime":7000,"endTime":9500,"samples":[2,2],"timeDeltas":[310,1070]}
//
//     {"head":{"callFrame":{"functionName":"(root)"},"selfSize":0,"id":1,"children":[
//              {"callFrame":{"functionName":"tax"},"selfSize":524304,"id":2,"children":[]}]}}
//
// The older .cpuprofile nests its nodes too. It has the members of "callFrame" in the node itself,
// where lines count from 1, and "timestamps" in place of the deltas.
#ifndef FORMAT_V8_DOCUMENT_H
#define FORMAT_V8_DOCUMENT_H

#include "base/io/json_read.h"
#include "base/table/intern.h"

struct v8_function {
    uint32_t name, url;    // among the document's strings
    uint32_t line, column; // where it begins, from 1; 0 for native code
    uint32_t script;       // its id, or 0
};

struct v8_node {
    struct v8_function function;
    uint32_t id;                     // or NO_ID
    uint32_t parent;                 // an index, or NO_ID for the root
    uint32_t first_tick, tick_count; // in the document's `ticks`
    uint64_t hits, bytes;
};

// How many of a node's hits were on one line.
struct v8_tick {
    uint32_t line, count;
};

// It starts zeroed.
struct v8_document {
    bool is_heap;
    struct intern strings;
    VEC(struct v8_node) nodes;
    VEC(struct v8_tick) ticks;
    VEC(uint32_t) samples; // indexes of nodes, or NO_ID for one that is missing
    VEC(int64_t) times;    // in microseconds, from any start
    int64_t duration;      // 0 if it is not known
};

// Fails on broken JSON, on a node that has two parents or shares its id, and past the limit on a
// time. Returns input_reject if there are no nodes.
bool v8_document_read(struct json_reader *json, struct v8_document *document);

void v8_document_free(struct v8_document *document);

#endif
