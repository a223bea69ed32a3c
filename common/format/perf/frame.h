// A line of a sample's stack, and the line that `-F +srcline` puts after it.
//
//          401a2b pack<(kind)0>::add(std::function<void (int)>)+0x1b (/opt/my shop/shop (deleted))
//          401a2b mix+0x1b (inlined)
//          7f00aa [unknown] (/usr/lib/libz.so.1)
//       shop.cc:12 (discriminator 2)
//
// Older versions of simpleperf's report_sample.py put the tab after the address, and not before it.
#ifndef FORMAT_PERF_FRAME_H
#define FORMAT_PERF_FRAME_H

#include "base/text/buf.h"

// The columns that perf pads an address to.
enum { PERF_ADDRESS_WIDTH = 16 };

// How a frame's line is written.
struct perf_form {
    bool is_inlined;
    bool is_closed; // by an object or "(inlined)", so that the line is surely whole
    bool is_padded; // its address fills a column, as perf writes it
    bool is_named;  // something follows the address
    bool is_sure;   // no other text is likely to have such a line
    bool is_cookie; // and no frame; see deferred.h
};

// The spans point into the line. The symbol and the object are empty if they are not there, or
// not known.
struct perf_frame {
    struct span address, symbol, object;
    struct perf_form form;
};

// False if the line does not begin with an address.
bool perf_frame_parse(struct span line, struct perf_frame *frame);

// Adds the frame's name, which ends in _[k] or _[j] if it is the kernel's or a JIT's and `marked`.
void perf_frame_add_label(struct buf *out, const struct perf_frame *frame, bool marked);

bool perf_frame_is_jit(const struct perf_frame *frame);

bool perf_frame_is_kernel(const struct perf_frame *frame);

struct perf_position {
    struct span file; // points into the line
    uint64_t line;    // 0 if perf found none
    bool is_inlined;
};

// Any text will do: what is no position has the line 0.
struct perf_position perf_position_parse(struct span line);

#endif
