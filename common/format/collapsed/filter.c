#include "format/collapsed/filter.h"

#include "base/limit.h"
#include "format/collapsed/fields.h"
#include "format/collapsed/line.h"

struct filter_worker {
    const struct collapsed_filter *filter;
    void *context;
    struct collapsed_fields stacks, others;
};

struct filter_block {
    struct buf text, rewritten;
    bool unterminated;
};

struct filter_job {
    struct input *in;
    const struct collapsed_filter *filter;
    struct filter_worker workers[RELAY_WORKERS];
    struct filter_block blocks[RELAY_PIECES];
};

static bool rewrite_frame(void *context, struct span frame, struct buf *out)
{
    const struct filter_worker *worker = context;
    size_t start = out->size;
    bool changed = worker->filter->rewrite(worker->context, frame, out);
    buf_replace(out, start, ';', ':');
    return changed;
}

static void rewrite_line(struct filter_worker *worker, struct span text, struct buf *out)
{
    struct collapsed_line line = collapsed_line_parse(input_strip_line(text));
    if (line.kind == COLLAPSED_STACK) {
        struct span frames = span_between(text.data, line.stack.data + line.stack.size);
        collapsed_fields_rewrite(&worker->stacks, frames, out);
        buf_add(out, span_from(text, frames.size));
    } else if (collapsed_is_header(line.kind)) {
        buf_add(out, text);
    } else {
        collapsed_fields_rewrite(&worker->others, text, out);
    }
}

static void rewrite_lines(struct filter_worker *worker, struct span text, struct buf *out)
{
    collapsed_fields_restart(&worker->stacks);
    collapsed_fields_restart(&worker->others);
    for (size_t at; (at = span_index(text, worker->filter->sign)) != SPAN_NONE;) {
        size_t newline = span_last_index(span_head(text, at), '\n');
        struct span untouched = span_head(text, newline == SPAN_NONE ? 0 : newline + 1);
        buf_add(out, untouched);
        text = span_from(text, untouched.size);
        rewrite_line(worker, span_split(&text, '\n'), out);
        buf_add_char(out, '\n');
    }
    buf_add(out, text);
}

static bool take_block(void *context, size_t piece)
{
    struct filter_job *job = context;
    struct span text;
    if (!input_block(job->in, &text))
        return false;
    buf_set(&job->blocks[piece].text, text);
    job->blocks[piece].unterminated = job->in->unterminated;
    return true;
}

static void rewrite_block(void *context, size_t piece, size_t worker)
{
    struct filter_job *job = context;
    // A copy, since the workers would otherwise take a cache line from each other at every field.
    struct filter_block block = job->blocks[piece];
    rewrite_lines(&job->workers[worker], buf_span(&block.text), &block.rewritten);
    block.rewritten.size -= block.unterminated;
    job->blocks[piece] = block;
}

static void give_block(void *context, size_t piece)
{
    struct filter_job *job = context;
    struct filter_block *block = &job->blocks[piece];
    output_pass(job->filter->out, &block->rewritten);
    // Or each block would keep the room of the longest line.
    if (block->text.size > MIB) {
        buf_free(&block->text);
        buf_free(&block->rewritten);
    }
}

bool collapsed_filter_text(struct input *in, void *context)
{
    struct collapsed_filter *filter = context;
    // One byte, so as not to keep an interactive user waiting; a file gives many more.
    if (!input_check_encoding(in, input_wide_encoding(input_peek(in, 1))))
        return false;
    in->is_copied = true;
    // Colours from a tool before this one are meant for the terminal.
    filter->out->masks_controls = false;

    struct filter_job job = {in, filter};
    for (size_t i = 0; i < RELAY_WORKERS; i++)
        job.workers[i] = (struct filter_worker){
            filter, filter->contexts[i], .stacks.memo = {rewrite_frame, &job.workers[i]},
            .others.memo = {filter->rewrite, filter->contexts[i]}};
    relay_run((struct relay){take_block, rewrite_block, give_block, &job});
    for (size_t i = 0; i < RELAY_WORKERS; i++) {
        collapsed_fields_free(&job.workers[i].stacks);
        collapsed_fields_free(&job.workers[i].others);
    }
    for (size_t i = 0; i < RELAY_PIECES; i++) {
        buf_free(&job.blocks[i].text);
        buf_free(&job.blocks[i].rewritten);
    }
    return !in->failed;
}
