// Where the stacks of native code begin. A profiler that stops unwinding at a limit gives no sign
// of it, other than that such a frame is missing.
#ifndef FORMAT_ROOT_H
#define FORMAT_ROOT_H

#include "base/text/span.h"

// What a frame says of its stack.
enum root_sign {
    ROOT_NEVER,
    ROOT_IF_OUTERMOST, // the kernel's, or nameless code in the C library
    ROOT_ALWAYS,       // main, or where a thread starts
};

// Either is empty if it is not known.
enum root_sign root_sign_of(struct span symbol, struct span object);

#endif
