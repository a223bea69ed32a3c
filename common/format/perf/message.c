// Most of these come from tools/perf/util/session.c and symbol.c:
//
//     Warning:
//     Processed 598 events and lost 3 chunks!
//
//     Check IO/CPU overload!
//
//     Failed to open /opt/shop, continuing without symbols
//     0x2f8 [0x30]: failed to process type: 9 [Bad address]
#include "format/perf/message.h"

#include <inttypes.h>

#include "base/mem.h"
#include "format/perf/header.h"

#define OVERLOAD "record at a lower rate (perf record -F) or with a larger buffer (perf record -m)"

// One that has both a start and an end can be found after other text. Any other is a whole line.
struct perf_message_sign {
    const char *start, *middle, *end; // each may be empty
    enum perf_message_kind kind;
    unsigned more;
};

static const struct perf_message_sign by_end[] = {
    {"Processed ", " and lost ", " chunks!", PERF_MESSAGE_LOST_CHUNKS, 1},
    {"Processed ", " and lost ", "%!", PERF_MESSAGE_LOST_SHARE, 1},
    {"Check IO/CPU", "", " overload!", PERF_MESSAGE_CHATTER, 1},
    {"[ perf record: ", "", " ]", PERF_MESSAGE_CHATTER},

    {"AUX data had gaps ", "", "!", PERF_MESSAGE_DAMAGE, 3},
    {"AUX data ", "", "!", PERF_MESSAGE_DAMAGE, 1},
    {"Found ", "", " unknown events!", PERF_MESSAGE_DAMAGE, 5},
    {"Found ", "", " invalid callchains!", PERF_MESSAGE_DAMAGE, 5},
    {"", "", " samples with id not present in the header", PERF_MESSAGE_DAMAGE},
    {"", "", " unprocessable samples recorded.", PERF_MESSAGE_DAMAGE, 1},
    {"problem processing ", "", " skipping it.", PERF_MESSAGE_DAMAGE},
    {"unexpected end of ", "", " event stream", PERF_MESSAGE_DAMAGE},

    {"", "", " out of order events recorded.", PERF_MESSAGE_REMARK},
    {"", "", " map information files for pre-existing threads were", PERF_MESSAGE_REMARK, 6},
    {"Failed to open ", "", ", continuing without symbols", PERF_MESSAGE_REMARK},
    {"", "", " not found, continuing without symbols", PERF_MESSAGE_REMARK},
    {"no symbols found in ", "", " install a debug package?", PERF_MESSAGE_REMARK},
    {"cmd__addr2line ", "", ": could not read first record", PERF_MESSAGE_REMARK},
    {"addr2line ", "", ": could not read first record", PERF_MESSAGE_REMARK},
};

static const struct perf_message_sign by_start[] = {
    {"0x", "]: failed to process type", "", PERF_MESSAGE_DAMAGE},
    {"0x", " failed for event of type", "", PERF_MESSAGE_DAMAGE},
    {" instruction trace error ", "", "", PERF_MESSAGE_DAMAGE},
    {"PERF_RECORD_FINISHED_", "", "", PERF_MESSAGE_CHATTER},
    {"addr2line: ", "", "", PERF_MESSAGE_REMARK},
    {"BFD: ", "", "", PERF_MESSAGE_REMARK},
};

// Where the message begins in the line, or SPAN_NONE.
static size_t locate(const struct perf_message_sign *sign, struct span line)
{
    if (!span_ends(line, sign->end) || (*sign->middle && !span_contains(line, sign->middle)))
        return SPAN_NONE;
    if (*sign->start && *sign->end)
        return span_find(line, sign->start);
    if (!span_starts(line, sign->start) || line.data[0] == '\t')
        return SPAN_NONE;
    // A command may have any name.
    struct perf_header header = perf_header_parse(line, false);
    bool is_header =
        header.has_time || (header.tid.size && header.command.size <= PERF_COMMAND_SIZE);
    return is_header ? SPAN_NONE : 0;
}

static bool match(const struct perf_message_sign *sign, struct perf_message *message)
{
    size_t at = locate(sign, message->text);
    if (at != SPAN_NONE)
        *message = (struct perf_message){sign->kind, span_from(message->text, at), sign->more};
    return at != SPAN_NONE;
}

// Most lines but frames come here, so they are first told from a message by a byte or two.
struct perf_message perf_message_find(struct span line)
{
    span_chop_while(&line, is_blank);
    struct perf_message message = {PERF_MESSAGE_NONE, line};
    struct span before = line;
    if (span_chop(&before, "Warning:") || span_chop(&before, "Error:"))
        return (struct perf_message){PERF_MESSAGE_TITLE, span_from(line, before.size)};
    if (line.size < 2)
        return message;
    for (size_t i = 0; i < COUNT_OF(by_start); i++)
        if (memcmp(line.data, by_start[i].start, 2) == 0 && match(&by_start[i], &message))
            return message;
    char last = line.data[line.size - 1];
    if (last == ':' || last == ')' || is_digit(last))
        return message;
    for (size_t i = 0; i < COUNT_OF(by_end); i++)
        if (last == by_end[i].end[strlen(by_end[i].end) - 1] && match(&by_end[i], &message))
            break;
    return message;
}

// Each kind has a warning of its own, since those with the same format are only counted.
void perf_message_report(struct perf_message message, struct input *in)
{
    struct span text = span_trim(message.text);
    switch (message.kind) {
    case PERF_MESSAGE_REMARK:
        diag_note("%s:%" PRIu64 ": perf says '%.*s'", in->place.file, in->place.line,
                  SPAN_SHOW(text));
        return;
    case PERF_MESSAGE_LOST_CHUNKS:
        diag_warn(in->place, "perf could not keep up, and says '%.*s'; " OVERLOAD, SPAN_SHOW(text));
        break;
    case PERF_MESSAGE_LOST_SHARE:
        diag_warn(in->place, "the kernel dropped samples, and perf says '%.*s'; " OVERLOAD,
                  SPAN_SHOW(text));
        break;
    case PERF_MESSAGE_DAMAGE:
        diag_warn(in->place, "perf left out part of the recording, and says '%.*s'",
                  SPAN_SHOW(text));
        break;
    case PERF_MESSAGE_UNKNOWN:
        diag_warn(in->place, "samples may be missing, since perf warns '%.*s'", SPAN_SHOW(text));
        break;
    default:
        return;
    }
    in->damaged = true;
}

void perf_message_report_record(struct span record, struct input *in)
{
    uint64_t count;
    if (!span_skip(&record, "PERF_RECORD_LOST lost ") || !span_skip_number(&record, &count))
        return;
    in->damaged = true;
    diag_warn_loss(in->place, (struct loss){"lost # event(s); " OVERLOAD, count},
                   "perf could not keep up");
}
