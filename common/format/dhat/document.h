// The JSON that DHAT writes. Each of its program points is a stack with what was counted there:
//
//     {"dhatFileVersion":2,"mode":"heap","cmd":"./shop","pid":4242
//     ,"pps":[{"tb":640,"tbk":10,"gb":128,"eb":64,"acc":[-64,1],"fs":[1,2,3]}]
//     ,"ftbl":["[root]"
//             ,"0x48417B4: malloc (vg_replace_malloc.c:381)"
//             ,"0x109186: buy (shop.c:9)"
//             ,"0x1091C2: main (shop.c:20)"]}
#ifndef FORMAT_DHAT_DOCUMENT_H
#define FORMAT_DHAT_DOCUMENT_H

#include "format/backtrace.h"

#define DHAT_FIRST_KEY "dhatFileVersion"

struct dhat_point {
    uint64_t values[HEAP_EVENT_COUNT]; // other modes than the heap's have just the first two
    unsigned given;                    // a bit for each of those
    uint32_t end;                      // of its stack in `indexes`, where the next point's begins
};

// It starts zeroed.
struct dhat_document {
    struct buf mode, command;
    VEC(struct dhat_point) points;
    VEC(uint32_t) indexes; // into `frames`, innermost first
    VEC(struct backtrace_frame) frames;
};

// Takes the next document off `in`, and adds its frames to the tree. The text is not kept, as most
// of it counts accesses. Fails on broken JSON, another version, a part that is missing or of the
// wrong type, and an index past the frames.
bool dhat_document_read(struct input *in, const struct reading *reading,
                        struct dhat_document *document);

void dhat_document_free(struct dhat_document *document);

#endif
