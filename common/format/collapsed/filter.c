#include "format/collapsed/filter.h"

#include "base/memo.h"
#include "format/collapsed/line.h"

struct filter_memos {
    struct memo frames, other;
};

static bool rewrite_frame(void *context, struct span frame, struct buf *out)
{
    const struct collapsed_filter *filter = context;
    size_t start = out->size;
    bool changed = filter->rewrite(filter->context, frame, out);
    buf_replace(out, start, ';', ':');
    return changed;
}

static void rewrite_line(struct filter_memos *memos, struct span text, struct buf *out)
{
    struct collapsed_line line = collapsed_line_parse(input_strip_line(text));
    if (line.kind == COLLAPSED_STACK) {
        struct span frames = span_between(text.data, line.stack.data + line.stack.size);
        memo_rewrite_pieces(&memos->frames, frames, ';', out);
        buf_add(out, span_from(text, frames.size));
    } else if (line.kind == COLLAPSED_UNIT) {
        buf_add(out, text);
    } else {
        memo_rewrite_pieces(&memos->other, text, ';', out);
    }
}

static bool is_in_line(char c)
{
    return c != '\n';
}

static void rewrite_block(struct filter_memos *memos, struct span block, char sign, struct buf *out)
{
    for (size_t at; (at = span_index(block, sign)) != SPAN_NONE;) {
        struct span untouched = span_head(block, at);
        span_chop_while(&untouched, is_in_line);
        buf_add(out, untouched);
        block = span_from(block, untouched.size);
        rewrite_line(memos, span_split(&block, '\n'), out);
        buf_add_char(out, '\n');
    }
    buf_add(out, block);
}

bool collapsed_filter_text(struct input *in, void *context)
{
    struct collapsed_filter *filter = context;
    // One byte, so as not to keep an interactive user waiting; a file gives many more.
    if (!input_check_encoding(in, input_peek(in, 1)))
        return false;
    in->is_copied = true;
    // Colours from a tool before this one are meant for the terminal.
    filter->out->masks_controls = false;
    struct filter_memos memos = {{rewrite_frame, filter}, {filter->rewrite, filter->context}};
    for (struct span block; input_block(in, &block);) {
        rewrite_block(&memos, block, filter->sign, &filter->out->buf);
        filter->out->buf.size -= in->unterminated;
        output_flush(filter->out);
    }
    memo_free(&memos.frames);
    memo_free(&memos.other);
    return !in->failed;
}
