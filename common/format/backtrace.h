// The stacks of Valgrind's heap profiles, innermost frame first:
//
//     0x48417B4: malloc (in /usr/libexec/valgrind/vgpreload_dhat-amd64-linux.so)
//     0x10930B: grow (shop.cc:9)                  inlined, as the next has the same address
//     0x10930B: Cart::add(int) (shop.cc:13)
//     0x49027B9: ??? (in /usr/lib/libshop.so)
//     0x55d1c3: shop::main (src/main.rs:7:21)     from Rust's dhat crate, with a column
#ifndef FORMAT_BACKTRACE_H
#define FORMAT_BACKTRACE_H

#include "format/format.h"
#include "format/root.h"

// Valgrind keeps 12 frames by default. The allocator takes one of them, or two if it calls another.
enum { BACKTRACE_USUAL_CALLS = 10 };
#define BACKTRACE_CURE "run valgrind with --num-callers=100"

struct backtrace_frame {
    uint64_t address, line;
    uint32_t frame; // in the tree
    enum root_sign root;
    bool is_allocator; // the profiler's stand-in for malloc and the like
};

// Any text is a frame. What does not have one of those forms is just a name.
struct backtrace_frame backtrace_parse(const struct reading *reading, struct span text);

// Whether a stack lacks a root, and is as deep as the profiler's limit of `most_calls`.
bool backtrace_is_cut(const struct backtrace_frame *frames, size_t count, size_t most_calls);

// The node of a stack, which ends in the caller of the allocator. Unless `base` is NULL, a frame of
// that name stands for outer frames that are not known.
uint32_t backtrace_node(const struct reading *reading, const char *base,
                        const struct backtrace_frame *frames, size_t count);

// Says how to record whole stacks, unless those that are cut have little of the cost.
void backtrace_note_cut(uint64_t cost, uint64_t total, const char *cure);

#endif
