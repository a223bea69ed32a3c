// The words of a header, and what each could be. Only header.c includes this.
#ifndef FORMAT_PERF_FIELD_H
#define FORMAT_PERF_FIELD_H

#include "base/text/stride.h"

// The least widths to which perf pads its numbers. They tell one from another where it stands
// alone.
enum { CPU_WIDTH = 3, TID_WIDTH = 5, PERIOD_WIDTH = 10 };

// A word, and the columns that it fills with all but one of the blanks before it.
struct perf_field {
    struct span text;
    size_t width;
};

// `before` ends in no blank, and afterwards neither does what is left of it.
static inline struct perf_field chop_field(struct span *before)
{
    struct span text = span_chop_while(before, is_not_blank);
    size_t blanks = span_chop_while(before, is_blank).size;
    return (struct perf_field){text, text.size + blanks - (before->size > 0)};
}

static inline stride_mask are_blanks(stride_bytes bytes)
{
    return (bytes == ' ') | (bytes == '\t');
}

static inline stride_mask are_not_blanks(stride_bytes bytes)
{
    return ~are_blanks(bytes);
}

static inline struct perf_field skip_field(struct span *after)
{
    size_t blanks = stride_skip_while(after, are_blanks, is_blank).size;
    struct span text = stride_skip_while(after, are_not_blanks, is_not_blank);
    return (struct perf_field){text, text.size + blanks - (blanks > 0)};
}

static inline struct span last_word(struct span text)
{
    return span_chop_while(&text, is_not_blank);
}

// "4712" or "4711/4712". perf writes -1 for a thread that has just ended.
static inline bool is_ids(struct span word)
{
    do
        if (!span_skip(&word, "-1") && !span_skip_while(&word, is_digit).size)
            return false;
    while (span_skip(&word, "/"));
    return word.size == 0;
}

// "[001]". An unknown one is "[-01]".
static inline bool is_cpu(struct span word)
{
    if (!span_skip(&word, "[") || !span_chop(&word, "]") || word.size < CPU_WIDTH)
        return false;
    span_skip(&word, "-");
    return span_is_digits(word);
}

// "12.500000"
static inline bool is_time(struct span word)
{
    return span_skip_while(&word, is_digit).size && span_skip(&word, ".") && span_is_digits(word);
}

// -F +tod writes "2026-12-27 14:08:33.123456".
static inline bool is_time_of_day(struct span word)
{
    return span_skip_while(&word, is_digit).size && span_skip(&word, ":") &&
           span_skip_while(&word, is_digit).size && span_skip(&word, ":") && is_time(word);
}

#endif
