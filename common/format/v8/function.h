// The frames of V8's functions. One without a name is named after its place:
//
//     "tax"  file:///srv/my%20shop/cart.js       tax                        in /srv/my shop/cart.js
//     ""     https://shop.example/app.js?v=3     (anonymous app.js:12:7)
//     ""     node:internal/timers                (anonymous node:internal/timers:1:1)
//
// Two of one name in one file, such as methods of two classes, stay apart by their places.
#ifndef FORMAT_V8_FUNCTION_H
#define FORMAT_V8_FUNCTION_H

#include "format/v8/document.h"
#include "stacks/frame.h"

// The frame of each of the document's nodes, without a position. The caller frees the array.
uint32_t *v8_function_frames(const struct v8_document *document, struct frames *frames);

#endif
