// Knows what perf says on stderr, and passes on what that means for the profile.
#ifndef FORMAT_PERF_MESSAGE_H
#define FORMAT_PERF_MESSAGE_H

#include "base/io/input.h"

enum perf_message_kind {
    PERF_MESSAGE_NONE,
    PERF_MESSAGE_TITLE,   // "Warning:", which has the message on its next line
    PERF_MESSAGE_CHATTER, // of no concern
    PERF_MESSAGE_REMARK,  // no cost is lost, though names may be
    PERF_MESSAGE_LOST_CHUNKS,
    PERF_MESSAGE_LOST_SHARE,
    PERF_MESSAGE_DAMAGE, // perf could not use all of the recording
    PERF_MESSAGE_UNKNOWN,
};

struct perf_message {
    enum perf_message_kind kind;
    struct span text; // the end of the line, or all of it
    unsigned more;    // lines that it goes on for, blank ones included
};

// The message that `line` ends in. It is never PERF_MESSAGE_UNKNOWN.
struct perf_message perf_message_find(struct span line);

// Gives the note or the warning, and marks the input as damaged if cost may be lost.
void perf_message_report(struct perf_message message, struct input *in);

// The same for a record, such as "PERF_RECORD_LOST lost 3", which --show-lost-events prints.
void perf_message_report_record(struct span record, struct input *in);

#endif
