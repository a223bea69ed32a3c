// The frames of stacks. Each has a label, which is how people see it in any viewer, and the parts
// that the label shows:
//
//     Shop.total            a name
//     tax (shop.R:2)        a name at a position
//     [packer tid=11]       a thread
//
// Frames with one label are one frame. A label is any bytes; a writer escapes what it must.
#ifndef STACKS_FRAME_H
#define STACKS_FRAME_H

#include "base/table/intern.h"
#include "base/text/buf.h"

#define FRAME_UNKNOWN "[unknown]"
// Stands for all the frames that there was no room for.
#define FRAME_OTHER "[other]"
// In a differential, the weight of this callee is what its caller's stack weighed before. No label
// in collapsed stacks can hold a semicolon.
#define FRAME_BEFORE ";"

enum frame_kind { FRAME_NAME, FRAME_POSITION, FRAME_THREAD };

// The spans live as long as the table. A part that the kind does not have is empty, or 0.
struct frame {
    enum frame_kind kind;
    struct span label, name, file;
    uint64_t line, tid;
    struct span tid_digits;
};

// The function that a frame stands for. Where a thread must pass for one, it keeps its tid.
static inline struct span frame_function(struct frame frame)
{
    return frame.kind == FRAME_THREAD ? frame.label : frame.name;
}

// Where a label has its parts.
struct frame_parts {
    uint64_t number; // the line or the tid
    uint32_t name_size, file_size;
    enum frame_kind kind;
};

// Gives each distinct frame an id: 0, 1, 2, in order of arrival. It starts zeroed.
struct frames {
    struct intern labels;
    VEC(struct frame_parts) parts;
    struct buf scratch;
};

// The frame with this label, which is taken apart if it is new.
uint32_t frames_add(struct frames *frames, struct span label);

// The same for the next label of a list, which is taken off as intern_split does.
uint32_t frames_add_next(struct frames *frames, struct span *labels, char separator,
                         uint32_t previous);

// For readers that know the parts, which then need not be found in the label.
uint32_t frames_add_position(struct frames *frames, struct span name, struct span file,
                             uint64_t line);
uint32_t frames_add_thread(struct frames *frames, struct span name, uint64_t tid);

struct frame frames_get(const struct frames *frames, uint32_t id);

static inline struct span frames_label(const struct frames *frames, uint32_t id)
{
    return intern_get(&frames->labels, id);
}

static inline uint32_t frames_count(const struct frames *frames)
{
    return intern_count(&frames->labels);
}

// For each frame, the one that stands for its function, which is a name in a file. A name that also
// comes without a position is one function in all files: such a frame could be any of them, and
// one function's lines are in several where it has inlined code. The caller frees the array.
uint32_t *frames_functions(const struct frames *frames);

void frames_free(struct frames *frames);

// A label less any positions at its end.
struct span frame_without_position(struct span label);

// Adds the label of a name at a position.
void frame_add_position_label(struct buf *out, struct span name, struct span file, uint64_t line);

#endif
