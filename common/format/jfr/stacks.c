// A frame has a method, which has a class and a descriptor. async-profiler gives other code a
// descriptor that no method can have, and its library in place of a class:
//
//     class          method                 descriptor   function
//     shop/Cart      <init>                 (I)V         shop.Cart.<init>
//     libjvm.so      CompileBroker::invoke  ()L;         CompileBroker::invoke, in libjvm.so
//                    do_syscall_64          (Lk;)L;      do_syscall_64, in the kernel
#include "format/jfr/stacks.h"

#include "base/limit.h"

// What a new node takes of the allowance.
enum { NODE_BYTES = 24 };

// In the tables, for what has been looked for in vain.
#define MISSING (NO_ID - 1)
// For a method that the JVM hides, such as the one that it generates to call a lambda. Java's own
// stack traces and `jfr print` leave those out too, and their names differ from run to run.
#define HIDDEN (NO_ID - 2)

// Replaces the contents of `text`. False if the pools lack it.
static bool get_text(struct jfr_stacks *stacks, struct jfr_value value, struct buf *text)
{
    text->size = 0;
    return jfr_add_text(&stacks->chunk->values, value, text);
}

static uint32_t read_method(struct jfr_stacks *stacks, struct jfr_value value)
{
    struct jfr_values *values = &stacks->chunk->values;
    struct jfr_record method, class;
    jfr_read_constant(values, value, &method);
    if (jfr_number(method.of[JFR_HIDDEN]))
        return HIDDEN;
    if (!get_text(stacks, method.of[JFR_NAME], &stacks->name))
        return MISSING;
    bool is_whole = jfr_read_constant(values, method.of[JFR_TYPE], &class);
    is_whole &= get_text(stacks, class.of[JFR_NAME], &stacks->class);
    is_whole &= get_text(stacks, method.of[JFR_DESCRIPTOR], &stacks->descriptor);
    if (!is_whole && stacks->chunk->is_cut)
        return MISSING;

    struct function function = {buf_span(&stacks->name)};
    if (span_is(buf_span(&stacks->descriptor), "(Lk;)L;")) {
        function.object = span_of("[kernel.kallsyms]");
    } else if (span_is(buf_span(&stacks->descriptor), "()L;")) {
        function.object = buf_span(&stacks->class);
    } else if (stacks->class.size) {
        buf_replace(&stacks->class, 0, '/', '.');
        if (function.name.size)
            buf_add_char(&stacks->class, '.');
        buf_add(&stacks->class, function.name);
        function.name = buf_span(&stacks->class);
    }
    if (function.name.size == 0)
        function.name = span_of(FRAME_UNKNOWN);
    return functions_add(&stacks->reading->tree->frames.functions, function);
}

static uint32_t read_frame_type(struct jfr_stacks *stacks, struct jfr_value value)
{
    return get_text(stacks, value, &stacks->name) && span_is(buf_span(&stacks->name), "Inlined");
}

// A program may have millions of virtual threads, so those without a name count as one. They have
// no id in the system.
static uint32_t read_thread(struct jfr_stacks *stacks, struct jfr_value value)
{
    struct jfr_record thread;
    jfr_read_constant(&stacks->chunk->values, value, &thread);
    get_text(stacks, thread.of[JFR_JAVA_NAME], &stacks->name);
    bool is_virtual = jfr_number(thread.of[JFR_VIRTUAL]);
    if (!stacks->name.size && is_virtual)
        return stack_tree_thread(stacks->reading->tree, span_of("[virtual threads]"),
                                 FUNCTION_NO_TID, span_of(""));
    if (!stacks->name.size)
        get_text(stacks, thread.of[JFR_OS_NAME], &stacks->name);
    // This is async-profiler's way to say that it does not know the name.
    struct span name = buf_span(&stacks->name);
    if (name.size == 0 || span_starts(name, "[tid="))
        name = span_of("thread");
    return stack_tree_thread(stacks->reading->tree, name,
                             jfr_number(thread.of[is_virtual ? JFR_JAVA_ID : JFR_OS_ID]),
                             span_of(""));
}

// What `read` makes of a constant, for which it is called once; or MISSING.
static uint32_t recall(struct jfr_stacks *stacks, struct id_table *table, struct jfr_value value,
                       uint32_t (*read)(struct jfr_stacks *, struct jfr_value))
{
    uint32_t constant = jfr_find_constant(&stacks->chunk->values, value);
    if (constant == NO_ID)
        return MISSING;
    if (id_table_get(table, constant) == NO_ID)
        id_table_set(table, constant, read(stacks, value));
    return table->at[constant];
}

// HIDDEN, or MISSING if the chunk is cut before its method, or else a frame.
static uint32_t frame_of(struct jfr_stacks *stacks, const struct jfr_record *frame)
{
    struct frames *frames = &stacks->reading->tree->frames;
    struct frame_record record = {
        .function = recall(stacks, &stacks->functions, frame->of[JFR_METHOD], read_method)};
    if (record.function == MISSING && !stacks->chunk->is_cut)
        return frames_add_name(frames, span_of(FRAME_UNKNOWN));
    if (record.function == MISSING || record.function == HIDDEN)
        return record.function;
    if (stacks->reading->options->lines) {
        // A line that is not known is -1, in 32 bits or in 64.
        uint64_t line = jfr_number(frame->of[JFR_LINE]);
        record.line = line <= INT32_MAX ? line : 0;
        record.inlined =
            recall(stacks, &stacks->inlined, frame->of[JFR_TYPE], read_frame_type) == true;
    }
    return frames_add_record(frames, record);
}

// async-profiler never sets the flag. It stops at its depth, or ends in a frame of this name.
static void mark_truncated(struct jfr_stacks *stacks, bool has_flag)
{
    struct frames *frames = &stacks->reading->tree->frames;
    size_t count = stacks->path.count;
    bool has_frame = stacks->most_frames && count &&
                     span_is(frames_label(frames, VEC_LAST(stacks->path)), "truncated");
    stacks->path.count -= has_frame;
    if (has_flag || has_frame || (stacks->most_frames && count >= stacks->most_frames))
        VEC_PUSH(stacks->path, frames_add_name(frames, span_of(FRAME_TRUNCATED)));
}

// Moves `node` from a root to the end of the stack, or makes it MISSING.
static bool descend(struct jfr_stacks *stacks, struct jfr_value value, struct place place,
                    uint32_t *node)
{
    struct jfr_values *values = &stacks->chunk->values;
    struct stack_tree *tree = stacks->reading->tree;
    struct jfr_record trace, record;
    struct cursor items;
    jfr_read_constant(values, value, &trace);
    uint64_t count = jfr_open_array(values, trace.of[JFR_FRAMES], &items), label_bytes = 0;
    stacks->path.count = 0;
    for (uint64_t i = 0; i < count; i++) {
        jfr_read_record(values, &items, trace.of[JFR_FRAMES].field->type, &record);
        uint32_t frame = frame_of(stacks, &record);
        if (frame == HIDDEN)
            continue;
        if (frame == MISSING) {
            *node = MISSING;
            return true;
        }
        VEC_PUSH(stacks->path, frame);
        label_bytes += frames_label(&tree->frames, frame).size;
    }
    mark_truncated(stacks, jfr_number(trace.of[JFR_TRUNCATED]));
    if (!stack_tree_check_depth(stacks->path.count, place))
        return false;
    if (label_bytes > LIMIT_LINE)
        return diag_error(place, "a stack exceeds the limit of %zu MiB for a line",
                          LIMIT_LINE / MIB);
    size_t before = tree->nodes.count;
    *node = stack_tree_descend(tree, *node, stacks->path.at, stacks->path.count);
    jfr_spend(values, (uint64_t)(tree->nodes.count - before) * NODE_BYTES);
    return true;
}

bool jfr_stacks_find(struct jfr_stacks *stacks, struct jfr_value thread, struct jfr_value trace,
                     struct place place, uint32_t *node)
{
    uint32_t root = stacks->reading->options->threads
                        ? recall(stacks, &stacks->roots, thread, read_thread)
                        : STACK_ROOT;
    root = root == MISSING ? STACK_ROOT : root;
    uint32_t constant = jfr_find_constant(&stacks->chunk->values, trace);
    // The key 0 is that of a sample without a stack.
    if (constant == NO_ID && trace.number != 0 && stacks->chunk->is_cut) {
        *node = NO_ID;
        return true;
    }
    struct idmap_key key = {constant == NO_ID ? 0 : constant + 1, root};
    uint32_t found = idmap_find(&stacks->nodes, key);
    if (found == NO_ID) {
        found = root;
        if (!descend(stacks, trace, place, &found))
            return false;
        idmap_set(&stacks->nodes, key, found);
    }
    *node = found == MISSING ? NO_ID : found;
    return true;
}

void jfr_stacks_free(struct jfr_stacks *stacks)
{
    free(stacks->functions.at);
    free(stacks->roots.at);
    free(stacks->inlined.at);
    idmap_free(&stacks->nodes);
    free(stacks->path.at);
    buf_free(&stacks->name);
    buf_free(&stacks->class);
    buf_free(&stacks->descriptor);
}
