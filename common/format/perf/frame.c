#include "format/perf/frame.h"

#include "base/mem.h"
#include "names/syntax.h"
#include "stacks/frame.h"

#define INLINED " (inlined)"

// The index of the blank before the object, or SPAN_NONE. Both a symbol and a path may hold
// parentheses and blanks, but those of a path need not pair up.
static size_t find_object(struct span text)
{
    if (!span_ends(text, ")"))
        return SPAN_NONE;
    size_t paired = SPAN_NONE, open = 0;
    for (size_t at = text.size; at-- > 1;) {
        open += text.data[at] == ')';
        if (text.data[at] != '(')
            continue;
        bool follows_blank = text.data[at - 1] == ' ';
        if (follows_blank && (text.data[at + 1] == '/' || text.data[at + 1] == '['))
            return at - 1;
        if (open-- == 1 && follows_blank && paired == SPAN_NONE)
            paired = at - 1;
        // Only the last parenthesis can close an object.
        if (open == 0)
            open = text.size;
    }
    return paired;
}

static struct span without_offset(struct span name)
{
    struct span stem = name;
    return span_chop_while(&stem, is_hex_digit).size && span_chop(&stem, "+0x") ? stem : name;
}

static struct span if_known(struct span name)
{
    return span_head(name, span_is(name, FRAME_UNKNOWN) ? 0 : name.size);
}

// Whether the text has an object as most are: a path, or a name in brackets.
static bool has_usual_object(struct span text)
{
    return span_ends(text, ")") && (span_contains(text, " (/") || span_contains(text, " (["));
}

bool perf_frame_parse(struct span line, struct perf_frame *frame)
{
    span_chop_while(&line, is_blank);
    bool has_tab = span_starts(line, "\t");
    size_t blanks = span_skip_while(&line, is_blank).size;
    *frame = (struct perf_frame){span_skip_while(&line, is_hex_digit), .object = span_of("")};
    if (frame->address.size == 0 || (line.size && !is_blank(line.data[0])))
        return false;
    bool fills_column = has_tab && blanks + frame->address.size == 1 + PERF_ADDRESS_WIDTH;
    bool has_object = has_usual_object(line);
    // -F +brstackinsn writes a tab, all digits of an address, a tab and an instruction.
    if (span_starts(line, "\t") && fills_column && blanks == 1 && !has_object)
        return false;
    frame->form.is_sure = has_object || (fills_column && line.size);
    frame->form.is_cookie = span_starts(span_trim(line), "(cookie)");
    frame->form.is_padded = blanks + frame->address.size >= PERF_ADDRESS_WIDTH;
    frame->form.is_named = line.size > 0;
    frame->form.is_closed = frame->form.is_inlined = span_chop(&line, INLINED);
    size_t at = frame->form.is_inlined ? SPAN_NONE : find_object(line);
    if (at != SPAN_NONE) {
        // -F +dsoff gives the object an offset.
        struct span object =
            without_offset(span_between(line.data + at + 2, line.data + line.size - 1));
        span_chop(&object, " (deleted)");
        frame->object = if_known(object);
        frame->form.is_closed = true;
        line.size = at;
    }
    frame->symbol = if_known(without_offset(span_trim(line)));
    return true;
}

bool perf_frame_is_kernel(const struct perf_frame *frame)
{
    // Any other name in brackets is the kernel, or one of its modules.
    static const char *const in_process[] = {"[vdso",    "[vsyscall", "[vectors",
                                             "[sigpage", "[uprobes",  "[heap",
                                             "[stack",   "[anon",     "[JIT"};
    for (size_t i = 0; i < COUNT_OF(in_process); i++)
        if (span_starts(frame->object, in_process[i]))
            return false;
    if (frame->object.size == 0)
        return frame->symbol.size && frame->address.size == PERF_ADDRESS_WIDTH &&
               span_starts(frame->address, "ff");
    struct span file = span_basename(frame->object);
    return span_starts(frame->object, "[") || span_starts(file, "vmlinux") ||
           span_ends(file, ".ko") || span_contains(file, ".ko.");
}

// perf names such code by the runtime's map, or by the files of `perf inject --jit`.
bool perf_frame_is_jit(const struct perf_frame *frame)
{
    struct span object = frame->object;
    struct span file = span_basename(object);
    return (span_starts(file, "perf-") && span_ends(file, ".map")) ||
           span_starts(file, "jitted-") || span_starts(object, "[JIT]");
}

void perf_frame_add_label(struct buf *out, const struct perf_frame *frame, bool marked)
{
    if (frame->symbol.size)
        buf_add(out, frame->symbol);
    else if (frame->object.size)
        name_add_object(out, frame->object);
    else
        buf_add_string(out, FRAME_UNKNOWN);
    if (marked && perf_frame_is_kernel(frame))
        buf_add_string(out, "_[k]");
    else if (marked && perf_frame_is_jit(frame))
        buf_add_string(out, "_[j]");
}

struct perf_position perf_position_parse(struct span line)
{
    line = span_trim(line);
    struct perf_position position = {.is_inlined = span_chop(&line, INLINED)};
    size_t at = span_find(line, " (discriminator ");
    position.file = span_head(line, MIN(at, line.size));
    struct span digits = span_chop_while(&position.file, is_digit);
    if (span_chop(&position.file, ":") && position.file.size && !span_is(position.file, "??"))
        span_to_number(digits, &position.line);
    return position;
}
