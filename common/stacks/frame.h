// The frames of stacks: a function, perhaps at a line. People see a frame by its label, which is
// the function's name unless the frame is `labelled`:
//
//     Shop.total            a name
//     tax (shop.R:2)        a labelled frame that has a position
//     [packer tid=11]       a labelled thread
//
// Names and labels are any bytes; a writer escapes what it must.
#ifndef STACKS_FRAME_H
#define STACKS_FRAME_H

#include "base/text/buf.h"
#include "stacks/function.h"

#define FRAME_UNKNOWN "[unknown]"
// Stands for all the frames that there was no room for.
#define FRAME_OTHER "[other]"
// Stands for the callees of one frame that there was no room for.
#define FRAME_LEFT_OUT "[left out]"
// Stands for the outer frames that the profiler did not record.
#define FRAME_TRUNCATED "[truncated]"

struct frame {
    struct function function;
    // The position that it is at. For inlined code, the file is not the function's.
    struct span file;
    uint64_t line;
    bool inlined;  // into its caller
    bool labelled; // the user has asked to see its position or its thread id
};

static inline bool frame_has_position(struct frame frame)
{
    return frame.file.size || frame.line;
}

// The strings are ids in the table of functions.
struct frame_record {
    uint64_t line;
    uint32_t function, file, label;
    bool inlined, labelled;
};

// Gives each distinct frame an id: 0, 1, 2, in order of arrival. It starts zeroed.
struct frames {
    struct functions functions;
    VEC(struct frame_record) list;
    struct idmap ids, positions;
    struct buf scratch;
};

// The id of a frame, which is copied if it is new.
uint32_t frames_add(struct frames *frames, struct frame frame);

// The same for one whose function and file are in the table. Its label is made here.
uint32_t frames_add_record(struct frames *frames, struct frame_record record);

// The frame of a function of which only the name is known.
static inline uint32_t frames_add_name(struct frames *frames, struct span name)
{
    return frames_add(frames, (struct frame){{name}});
}

// The frame as it is shown: less its position, unless it is labelled.
uint32_t frames_add_shown(struct frames *frames, uint32_t id);

// The spans have a NUL after them, and live as long as the table. So does a label.
struct frame frames_get(const struct frames *frames, uint32_t id);

static inline struct span frames_label(const struct frames *frames, uint32_t id)
{
    return intern_get(&frames->functions.strings, frames->list.at[id].label);
}

// The label less its position.
struct span frames_name(const struct frames *frames, uint32_t id);

static inline enum function_kind frames_kind(const struct frames *frames, uint32_t id)
{
    return frames->functions.list.at[frames->list.at[id].function].kind;
}

static inline uint32_t frames_count(const struct frames *frames)
{
    return (uint32_t)frames->list.count;
}

void frames_free(struct frames *frames);

// Adds the label that a frame has if it is labelled.
void frame_add_label(struct buf *out, struct frame frame);

#endif
