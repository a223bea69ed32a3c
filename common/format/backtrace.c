#include "format/backtrace.h"

#include <inttypes.h>

#include "names/syntax.h"
#include "stacks/label.h"

#define NAMELESS "???"
#define IN_OBJECT " (in "

static bool skip_address(struct span *text, uint64_t *address)
{
    struct span rest = *text;
    if (!span_skip(&rest, "0x"))
        return false;
    struct span digits = span_skip_while(&rest, is_hex_digit);
    if (digits.size == 0 || digits.size > 2 * sizeof *address || !span_skip(&rest, ": "))
        return false;
    for (size_t i = 0; i < digits.size; i++)
        *address = *address << 4 | (uint64_t)hex_value(digits.data[i]);
    *text = rest;
    return true;
}

static struct span if_known(struct span path)
{
    return span_head(path, name_is_known_path(path) ? path.size : 0);
}

// The file of a line tells namesakes apart, as Valgrind gives inlined code frames of its own. But
// Nim's templates and iterators have none, so that one function has lines in several files.
static struct span file_of_function(struct span file)
{
    return span_head(file, span_ends(file, ".nim") ? 0 : file.size);
}

// Valgrind gives the object only where it has no line.
static struct frame parse_description(struct span text)
{
    struct frame found, frame = {{text, span_of(""), span_of("")}, span_of("")};
    if (!span_ends(text, ")"))
        return frame;
    size_t at = span_find(text, IN_OBJECT);
    if (label_parse_foreign(text, &found) || frame_has_position(found = label_parse(text))) {
        frame.file = if_known(found.file);
        frame.line = frame.file.size ? found.line : 0;
        frame.function.name = found.function.name;
        frame.function.file = file_of_function(frame.file);
    } else if (at != SPAN_NONE) {
        frame.function.name = span_head(text, at);
        frame.function.object =
            if_known(span_from(span_head(text, text.size - 1), at + strlen(IN_OBJECT)));
    }
    return frame;
}

static bool is_allocator(struct function function)
{
    static const char *const rust[] = {
        "dhat::", "<dhat::",      "alloc::alloc::", "<alloc::alloc::", "core::alloc::global::",
        "__rg_",  "__rust_alloc", "__rust_realloc"};
    span_skip(&function.name, "__rustc::");
    for (size_t i = 0; i < COUNT_OF(rust); i++)
        if (span_starts(function.name, rust[i]))
            return true;
    return span_starts(span_basename(function.object), "vgpreload_") ||
           span_starts(span_basename(function.file), "vg_replace_");
}

struct backtrace_frame backtrace_parse(const struct reading *reading, struct span text)
{
    uint64_t address = 0;
    bool has_address = skip_address(&text, &address);
    struct frame frame = parse_description(text);
    struct function *function = &frame.function;
    bool is_nameless = function->name.size == 0 || span_is(function->name, NAMELESS);
    struct backtrace_frame parsed = {
        address, frame.line,
        .root = root_sign_of(is_nameless ? span_of("") : function->name, function->object),
        .is_allocator = is_allocator(*function)};
    struct buf name = {0};
    if (is_nameless) {
        if (has_address)
            buf_printf(&name, "0x%" PRIx64, address);
        else
            buf_add_string(&name, FRAME_UNKNOWN);
        if (function->object.size) {
            buf_add_char(&name, ' ');
            name_add_object(&name, function->object);
        }
        function->name = buf_span(&name);
    }
    parsed.frame = frames_add(&reading->tree->frames,
                              reading->options->lines ? frame : (struct frame){*function});
    buf_free(&name);
    return parsed;
}

// A stack that is all allocator keeps its outermost frame.
static size_t skip_allocator(const struct backtrace_frame *frames, size_t count)
{
    size_t first = 0;
    while (first + 1 < count && frames[first].is_allocator)
        first++;
    return first;
}

// The index past the call that begins at `first`, which has a frame for each inlined function.
// Recursion repeats an address too, but then also the first of its frames.
static size_t end_of_call(const struct backtrace_frame *frames, size_t count, size_t first)
{
    const struct backtrace_frame *own = &frames[first];
    size_t end = first + 1;
    while (end < count && own->address && frames[end].address == own->address &&
           (frames[end].frame != own->frame || frames[end].line != own->line))
        end++;
    return end;
}

bool backtrace_is_cut(const struct backtrace_frame *frames, size_t count, size_t most_calls)
{
    for (size_t i = 0; i < count; i++)
        if (frames[i].root == ROOT_ALWAYS ||
            (frames[i].root == ROOT_IF_OUTERMOST && i + 1 == count))
            return false;
    size_t calls = 0;
    for (size_t i = skip_allocator(frames, count); i < count; i = end_of_call(frames, count, i))
        calls++;
    return calls >= most_calls;
}

static uint32_t inlined_frame(struct frames *frames, uint32_t id)
{
    struct frame_record record = frames->list.at[id];
    record.inlined = true;
    return frames_add_record(frames, record);
}

uint32_t backtrace_node(const struct reading *reading, const char *base,
                        const struct backtrace_frame *frames, size_t count)
{
    struct stack_tree *tree = reading->tree;
    uint32_t *path = mem_alloc(count + 1, sizeof *path);
    size_t depth = 0;
    for (size_t i = skip_allocator(frames, count); i < count;)
        for (size_t end = end_of_call(frames, count, i); i < end; i++)
            path[depth++] = reading->options->lines && i + 1 < end
                                ? inlined_frame(&tree->frames, frames[i].frame)
                                : frames[i].frame;
    if (base)
        path[depth++] = frames_add_name(&tree->frames, span_of(base));
    uint32_t node = stack_tree_descend(tree, STACK_ROOT, path, depth);
    free(path);
    return node;
}

void backtrace_note_cut(uint64_t cost, uint64_t total, const char *cure)
{
    if (whole_percent(cost, total))
        diag_note("%u%% of the cost is in stacks that seem cut off at the profiler's depth limit, "
                  "and is shown under " FRAME_TRUNCATED "; for complete stacks, %s",
                  whole_percent(cost, total), cure);
}
