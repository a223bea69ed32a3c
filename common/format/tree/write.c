#include "format/tree/write.h"

#include "base/text/escape.h"
#include "format/header.h"
#include "format/tree/layout.h"
#include "stacks/transform/budget.h"
#include "stacks/transform/labels.h"
#include "stacks/transform/shape.h"
#include "stacks/walk.h"

// Strings, functions and frames get their ids, from 1, when they are first needed.
struct tree_writer {
    const struct stack_tree *tree;
    struct buf *out;
    uint32_t *strings, *functions, *frames; // by the tree's id; 0 until then
    uint32_t string_count, function_count, frame_count;
};

static void end_with_text(struct buf *out, struct span text)
{
    escape_add(out, text);
    buf_add_string(out, ";\n");
}

static inline void add_field(struct buf *out, uint64_t number)
{
    buf_add_number(out, number);
    buf_add_char(out, ' ');
}

static void add_fields(struct buf *out, const char *key, const uint64_t *numbers, size_t count)
{
    buf_add_string(out, key);
    for (size_t i = 0; i < count; i++)
        add_field(out, numbers[i]);
}

static uint32_t define_string(struct tree_writer *w, uint32_t id)
{
    if (id && !w->strings[id]) {
        add_fields(w->out, "string ", &(uint64_t){w->strings[id] = ++w->string_count}, 1);
        end_with_text(w->out, intern_get(&w->tree->frames.functions.strings, id));
    }
    return w->strings[id];
}

static uint32_t define_function(struct tree_writer *w, uint32_t id)
{
    if (!w->functions[id]) {
        struct function_record function = w->tree->frames.functions.list.at[id];
        uint64_t fields[] = {
            w->functions[id] = ++w->function_count, 0, 0, 0, function.line, function.number};
        fields[1] = define_string(w, function.name);
        fields[2] = define_string(w, function.file);
        fields[3] = define_string(w, function.object);
        add_fields(w->out, "function ", fields, COUNT_OF(fields));
        end_with_text(w->out, (struct span){&TREE_KINDS[function.kind], 1});
    }
    return w->functions[id];
}

static uint32_t define_frame(struct tree_writer *w, uint32_t id)
{
    if (!w->frames[id]) {
        struct frame_record frame = w->tree->frames.list.at[id];
        uint64_t fields[] = {w->frames[id] = ++w->frame_count, define_function(w, frame.function),
                             0, frame.line};
        fields[2] = define_string(w, frame.file);
        add_fields(w->out, "frame ", fields, COUNT_OF(fields));
        end_with_text(w->out, (struct span){&TREE_FLAGS[2 * frame.inlined + frame.labelled], 1});
    }
    return w->frames[id];
}

static void add_head(const struct stack_tree *tree, struct buf *out)
{
    buf_add_string(out, TREE_MAGIC TREE_VERSION "\n");
    header_add_caveats(out, "# ", &tree->caveats);
    for (uint32_t i = 0; i < intern_count(&tree->headers); i++) {
        buf_add_string(out, "about ");
        end_with_text(out, intern_get(&tree->headers, i));
    }
    for (size_t i = 0; i < tree->events.count; i++) {
        const struct event *event = &tree->events.at[i];
        add_fields(out, "event ", &(uint64_t){event->decimals}, 1);
        end_with_text(out, buf_span(&event->name));
        add_fields(out, "unit ", &event->unit.nanoseconds, 1);
        end_with_text(out, event->unit.name);
    }
    if (stack_tree_has_calls(tree))
        buf_add_string(out, "calls;\n");
}

static void add_node(struct tree_writer *w, uint32_t node)
{
    const struct stack_tree *tree = w->tree;
    uint32_t frame = define_frame(w, tree->nodes.at[node].frame);
    add_field(w->out, tree->nodes.at[node].depth);
    add_field(w->out, frame);
    for (size_t i = 0; i < tree->events.count; i++)
        add_field(w->out, event_value(&tree->events.at[i], node));
    if (stack_tree_has_calls(tree))
        add_field(w->out, event_value(&tree->calls, node));
    w->out->data[w->out->size - 1] = ';';
    buf_add_char(w->out, '\n');
}

static void add_tree(const struct stack_tree *tree, struct output *out)
{
    const struct functions *functions = &tree->frames.functions;
    struct tree_writer w = {tree, &out->buf,
                            mem_alloc(intern_count(&functions->strings), sizeof(uint32_t)),
                            mem_alloc(functions_count(functions), sizeof(uint32_t)),
                            mem_alloc(frames_count(&tree->frames), sizeof(uint32_t))};
    add_head(tree, &out->buf);
    // The stacks of no thread come first, since a thread's root holds up to the next.
    struct stack_walk walk = stack_walk_begin(tree);
    for (int threads = 0; threads <= 1; threads++) {
        bool in_thread = false;
        for (size_t i = 0; i < walk.count; i++) {
            const struct stack_node *node = &tree->nodes.at[walk.order[i]];
            in_thread = node->parent == STACK_ROOT ? node->depth == 0 : in_thread;
            if (in_thread == threads)
                add_node(&w, walk.order[i]);
            output_step(out);
        }
    }
    buf_printf(&out->buf, TREE_END "%zu\n", walk.count);
    stack_walk_end(&walk);
    free(w.strings);
    free(w.functions);
    free(w.frames);
}

static uint64_t size_of(const struct stack_tree *tree)
{
    struct output text = {0};
    add_tree(tree, &text);
    uint64_t size = text.buf.size;
    buf_free(&text.buf);
    return size;
}

static uint32_t show_frame(void *unused, struct frames *frames, uint32_t id)
{
    (void)unused;
    return frames_add_shown(frames, id);
}

// A budget counts collapsed text. That is mostly the larger form, but not where stacks are short.
static void apply_budget(struct stack_tree *tree, uint64_t budget)
{
    for (uint64_t room = budget; room && size_of(tree) > budget; room /= 2) {
        stack_labels_show_threads(tree, (struct label_options){0}, false);
        stack_shape_replace(tree, show_frame, NULL);
        if (!stack_budget_fits(tree, room))
            stack_budget_apply(tree, budget, budget - room);
    }
}

bool tree_write(struct stack_tree *tree, uint64_t budget, struct output *out)
{
    if (!stack_tree_check_weight(tree))
        return false;
    apply_budget(tree, budget);
    add_tree(tree, out);
    return true;
}
