#include "stacks/transform/labels.h"

#include "names/syntax.h"
#include "stacks/rewrite.h"
#include "stacks/transform/shape.h"

struct labelling {
    struct label_options options;
    bool replaces_command;
    text_rewriter *escape;
    void *context;
    struct id_table frames; // by label
    struct buf text, escaped;
};

// The frame that shows a thread, or NO_ID.
static uint32_t show_thread(struct labelling *l, struct frames *frames, struct function thread)
{
    bool has_process = l->options.processes && thread.object.size;
    struct function shown = {has_process ? thread.object : thread.name, .number = thread.number,
                             .kind = FUNCTION_THREAD};
    if (!l->options.threads && !has_process)
        return NO_ID;
    if (!l->options.threads) {
        l->text.size = 0;
        buf_printf(&l->text, "[%.*s]", (int)thread.object.size, thread.object.data);
        shown.name = buf_span(&l->text);
        shown.number = FUNCTION_NO_TID;
    }
    return frames_add(frames, (struct frame){shown, .labelled = true});
}

static struct stack_image map_thread(const struct stack_rewrite *rewrite, uint32_t node,
                                     uint32_t base)
{
    struct labelling *l = rewrite->context;
    struct frames *frames = &rewrite->tree->frames;
    uint32_t frame = rewrite->old[node].frame;
    enum function_kind kind = frames_kind(frames, frame);
    if (kind == FUNCTION_THREAD && !frames->list.at[frame].labelled)
        frame = show_thread(l, frames, frames_get(frames, frame).function);
    else if (kind == FUNCTION_COMMAND && l->replaces_command && rewrite->old[node].depth == 2 &&
             base != STACK_ROOT &&
             frames_kind(frames, rewrite->tree->nodes.at[base].frame) == FUNCTION_THREAD)
        frame = NO_ID;
    return frame == NO_ID ? stack_image_at(base) : stack_rewrite_keep(rewrite, base, frame);
}

void stack_labels_show_threads(struct stack_tree *tree, struct label_options options,
                               bool replaces_command)
{
    // A rewrite keeps roots as they are, so they first become frames.
    bool has_threads = false;
    for (size_t id = 1; id < tree->nodes.count; id++) {
        struct stack_node *node = &tree->nodes.at[id];
        has_threads |= node->depth == 0;
        if (has_threads)
            node->depth = tree->nodes.at[node->parent].depth + 1;
    }
    struct labelling l = {options, replaces_command};
    if (has_threads)
        stack_rewrite(tree, map_thread, &l);
    buf_free(&l.text);
}

// It has a NUL after it, and holds until the next call.
static struct span make_label(struct labelling *l, const struct frames *frames, uint32_t id)
{
    struct frame frame = frames_get(frames, id);
    if (frame.labelled || !(l->options.lines || l->options.files))
        return frames_label(frames, id);
    if (!l->options.lines || !frame_has_position(frame)) {
        bool has_file = l->options.files && name_is_known_path(frame.function.file);
        frame.file = span_head(frame.function.file, has_file ? frame.function.file.size : 0);
        frame.line = has_file ? frame.function.line : 0;
    }
    l->text.size = 0;
    frame_add_label(&l->text, frame);
    return (struct span){buf_string(&l->text), l->text.size};
}

static uint32_t flatten(void *context, struct frames *frames, uint32_t id)
{
    struct labelling *l = context;
    struct span label = make_label(l, frames, id);
    uint32_t own = frames->list.at[id].label, string = own;
    l->escaped.size = 0;
    if (l->escape(l->context, label, &l->escaped) || label.data != frames_label(frames, id).data)
        string = functions_add_string(&frames->functions, buf_span(&l->escaped));
    if (id_table_get(&l->frames, string) == NO_ID) {
        struct function plain = {buf_span(&l->escaped), .kind = frames_kind(frames, id)};
        id_table_set(&l->frames, string,
                     string == own ? id : frames_add(frames, (struct frame){plain}));
    }
    return l->frames.at[string];
}

void stack_labels_flatten(struct stack_tree *tree, struct label_options options,
                          text_rewriter *escape, void *context)
{
    stack_labels_show_threads(tree, options, true);
    struct labelling l = {options, .escape = escape, context};
    stack_shape_replace(tree, flatten, &l);
    free(l.frames.at);
    buf_free(&l.text);
    buf_free(&l.escaped);
}
