#include "format/perf/text.h"

#include "base/mem.h"
#include "format/perf/header.h"
#include "format/perf/message.h"

// Enough of the next line to tell a header or a message.
enum { PEEK_SIZE = 512 };

// perf may make a remark for each object, or for each address. Only the first few are passed on.
enum { MOST_REMARKS = 3 };

// The start of the next line. This may move the lines that have been taken.
static struct span peek(struct input *in)
{
    struct span rest = in->block.size ? in->block : input_peek(in, PEEK_SIZE);
    rest = span_head(rest, MIN(rest.size, PEEK_SIZE));
    return input_strip_line(span_split(&rest, '\n'));
}

// Whether a message may go on with this line. An editor may have taken out some that it had.
static bool is_prose(struct span line)
{
    return !span_starts(line, "\t") && !perf_header_parse(line, false).is_certain;
}

static void take_message(struct perf_text *text, struct perf_message message)
{
    struct input *in = text->in;
    struct span line;
    if (message.kind == PERF_MESSAGE_TITLE && is_prose(peek(in)) && input_line(in, &line)) {
        message = perf_message_find(line);
        if (message.kind == PERF_MESSAGE_NONE && line.size)
            message.kind = PERF_MESSAGE_UNKNOWN;
    }
    if (message.kind != PERF_MESSAGE_REMARK || text->remarks++ < MOST_REMARKS)
        perf_message_report(message, in);
    while (message.more-- > 0 && is_prose(peek(in)) && !perf_message_find(peek(in)).kind)
        input_line(in, &line);
}

// Keeps what comes before a message on the line, and takes the message. False if it has none.
static bool part_line(struct perf_text *text, struct span *line)
{
    struct perf_message message = perf_message_find(*line);
    if (message.kind == PERF_MESSAGE_NONE)
        return false;
    size_t start = text->line.size, size = (size_t)(message.text.data - line->data);
    buf_add(&text->line, *line);
    // An event or a symbol may end as a title does.
    if (message.kind == PERF_MESSAGE_TITLE && size && !perf_message_find(peek(text->in)).kind) {
        *line = span_of("");
        return false;
    }
    text->line.size = start + size;
    take_message(text, message);
    return true;
}

// A source position has two blanks before it, and a command has none or is padded.
static bool may_be_command(struct span line)
{
    return line.size <= PERF_COMMAND_SIZE && !span_starts(line, "#") && !span_starts(line, "|") &&
           !span_starts(line, "\t") && span_skip_while(&line, is_blank).size != 2;
}

static bool lacks_command(struct span line)
{
    struct perf_header header = perf_header_parse(line, false);
    return header.tid.size && header.command.size == 0 &&
           (header.is_certain || span_ends(line, " "));
}

bool perf_text_mend(struct perf_text *text, struct span *line)
{
    text->line.size = 0;
    while (part_line(text, line)) {
        if (!input_line(text->in, line)) {
            *line = buf_span(&text->line);
            return line->size > 0 && !text->in->failed;
        }
    }
    if (text->line.size == 0 && !may_be_command(*line))
        return true;
    buf_add(&text->line, *line);
    if (may_be_command(buf_span(&text->line)) && lacks_command(peek(text->in)) &&
        input_line(text->in, line)) {
        buf_add_char(&text->line, ' ');
        buf_add(&text->line, *line);
    }
    *line = buf_span(&text->line);
    return !text->in->failed;
}

void perf_text_free(struct perf_text *text)
{
    buf_free(&text->line);
}
