#include "format/nimprof/line.h"

// "7/30"
static bool skip_fraction(struct span *text, uint64_t *part, uint64_t *whole)
{
    return span_skip_number(text, part) && span_skip(text, "/") && span_skip_number(text, whole);
}

static enum nimprof_kind parse_entry(struct span text, struct nimprof_line *line)
{
    if (!skip_fraction(&text, &line->rank, &line->stacks) || !span_skip(&text, " Calls: "))
        return NIMPROF_OTHER;
    if (skip_fraction(&text, &line->cost, &line->samples))
        return span_starts(text, " = ") ? NIMPROF_ENTRY : NIMPROF_OTHER;
    return text.size > 0 && is_digit(text.data[0]) ? NIMPROF_HUGE_ENTRY : NIMPROF_OTHER;
}

// An operator's name may hold any sign, but only a path can hold a colon and a blank.
static bool parse_frame(struct span text, struct nimprof_line *line)
{
    if (!span_chop(&text, "%") || !span_chop_while(&text, is_not_blank).size ||
        !span_chop(&text, " = ") || !span_chop_while(&text, is_digit).size ||
        !span_chop(&text, "/") || !span_to_number(span_chop_while(&text, is_digit), &line->cost) ||
        !span_chop(&text, " "))
        return false;
    line->file = text;
    while (line->file.size > 0 && !span_ends(line->file, ": "))
        line->file.size--;
    line->name = span_from(text, line->file.size);
    span_chop(&line->file, ": ");
    line->module = span_basename(line->file);
    span_chop(&line->module, ".nim");
    return true;
}

struct nimprof_line nimprof_line_parse(struct span text)
{
    struct nimprof_line line = {NIMPROF_OTHER};
    text = span_trim(text);
    if (text.size == 0)
        line.kind = NIMPROF_BLANK;
    else if (span_is(text, NIMPROF_TITLE))
        line.kind = NIMPROF_START;
    else if (span_skip(&text, "Entry: "))
        line.kind = parse_entry(text, &line);
    else if (parse_frame(text, &line))
        line.kind = NIMPROF_FRAME;
    return line;
}
