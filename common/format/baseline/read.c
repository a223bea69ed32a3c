#include "format/baseline/read.h"

#include "base/text/escape.h"
#include "format/baseline/layout.h"
#include "format/header.h"

#define SAVE_AGAIN "save it again with collapsed-diff --save-baseline"

struct baseline_parser {
    struct input *in;
    struct reading *reading;
    struct event event; // as the file states it
    bool has_total;
    uint64_t functions, self; // so far
    struct buf name, path;
};

// Takes all before the next tab off the front.
static struct span take_value(struct span *line)
{
    struct span value = span_head(*line, MIN(span_index(*line, '\t'), line->size));
    *line = span_from(*line, value.size);
    return value;
}

// These are false, in silence, on text that is damaged.

static bool parse_cost(struct span text, unsigned decimals, uint64_t most, uint64_t *cost)
{
    struct decimal number;
    if (!decimal_parse(text, &number))
        return false;
    wide_t units = decimal_in_units(number, decimals);
    *cost = (uint64_t)units;
    return units <= most;
}

static bool take_cost(const struct baseline_parser *p, struct span *line, const char *key,
                      uint64_t *cost)
{
    return span_skip(line, key) &&
           parse_cost(take_value(line), p->event.decimals, p->event.total, cost);
}

static bool read_total(struct baseline_parser *p, struct span line)
{
    struct span total = span_split(&line, ' ');
    uint64_t decimals = 0;
    if (line.size && !(span_skip(&line, BASELINE_DECIMALS) && span_to_number(line, &decimals) &&
                       decimals <= DECIMAL_MOST_PLACES))
        return false;
    p->event.decimals = (unsigned)decimals;
    return p->has_total = parse_cost(total, p->event.decimals, UINT64_MAX, &p->event.total);
}

static bool read_function(struct baseline_parser *p, struct span line)
{
    struct function function = {escape_undo(&p->name, take_value(&line))};
    if (span_skip(&line, BASELINE_FILE))
        function.file = escape_undo(&p->path, take_value(&line));
    else if (span_skip(&line, BASELINE_OBJECT))
        function.object = escape_undo(&p->path, take_value(&line));
    uint64_t self, inclusive, nested = 0;
    if (!take_cost(p, &line, BASELINE_SELF, &self) ||
        !take_cost(p, &line, BASELINE_INCLUSIVE, &inclusive) ||
        (line.size && !take_cost(p, &line, BASELINE_NESTED, &nested)) || line.size ||
        !add_checked(&p->self, self))
        return false;
    struct summary *summary = p->reading->summary;
    uint32_t id = summary_function(summary, function);
    struct summary_function *sum = &summary->functions.at[id];
    sum->self += self;
    sum->inclusive = add_saturating(sum->inclusive, inclusive);
    sum->nested = add_saturating(sum->nested, nested);
    p->functions++;
    return true;
}

static void read_comment(struct baseline_parser *p, struct span line)
{
    struct span value;
    if (header_parse(line, HEADER_UNIT, &value))
        event_set_unit(&p->event, unit_parse(value));
    else if (header_parse(line, HEADER_EVENT, &value))
        buf_set(&p->event.name, value);
    else
        header_take_caveat(line, &p->reading->tree->caveats);
}

static bool read_line(struct baseline_parser *p, struct span line)
{
    if (p->has_total && span_contains(line, BASELINE_SELF))
        return read_function(p, line);
    if (span_skip(&line, "#"))
        read_comment(p, span_trim(line));
    else if (line.size)
        return !p->has_total && span_skip(&line, BASELINE_TOTAL) && read_total(p, line);
    return true;
}

// Up to the last line.
static bool read_lines(struct baseline_parser *p)
{
    struct input *in = p->in;
    for (struct span line; input_line(in, &line);) {
        span_chop_while(&line, is_blank);
        struct span count = line;
        uint64_t functions;
        if (p->has_total && span_skip(&count, BASELINE_END) && span_to_number(count, &functions))
            return (functions == p->functions && p->self == p->event.total) ||
                   diag_error(in->place,
                              "the functions in this baseline do not match its stated count and "
                              "total, perhaps because of an edit or a merge; " SAVE_AGAIN);
        if (!in->unterminated && !read_line(p, line))
            return diag_error(in->place, "%s; " SAVE_AGAIN,
                              span_starts(line, "<<<<<<<") ? "the baseline has a merge conflict"
                              : span_contains(line, " self=")
                                  ? "the tabs in this baseline were replaced by spaces"
                                  : "this line of the baseline is damaged");
    }
    return !in->failed && diag_error(in->place, "the baseline is cut off; " SAVE_AGAIN);
}

static bool opens_baseline(struct span line, struct span rest)
{
    (void)rest;
    return header_is_version(line, BASELINE_MAGIC);
}

// The next line that is not blank, or nothing.
static struct span next_line(struct input *in)
{
    for (struct span line; input_line(in, &line);)
        if (span_trim(line).size)
            return span_trim(line);
    return span_of("");
}

static bool read_whole(struct baseline_parser *p)
{
    struct input *in = p->in;
    struct span first = next_line(in);
    if (!opens_baseline(first, first))
        return input_reject(in);
    if (!span_ends(first, BASELINE_MAGIC BASELINE_VERSION))
        return diag_error(in->place,
                          "this baseline is in a newer format; upgrade profpipe to read it");
    if (!read_lines(p))
        return false;
    if (next_line(in).size)
        return diag_error(in->place, "there is extra data after the baseline; " SAVE_AGAIN);
    // The loader holds --event against the tree's.
    struct event *named = p->reading->tree->events.at;
    buf_set(&named->name, buf_span(&p->event.name));
    event_set_unit(named, p->event.unit);
    return !in->failed;
}

static bool read_baseline(struct input *in, struct reading *reading)
{
    struct summary *summary = reading->summary;
    struct baseline_parser p = {in, reading};
    bool ok = read_whole(&p);
    if (unit_is_known(reading->options->unit))
        event_set_unit(&p.event, reading->options->unit);
    summary->lacks_calls = summary->is_baseline = true;
    ok = ok && summary_add_run(summary, &p.event, in->place);
    event_free(&p.event);
    buf_free(&p.name);
    buf_free(&p.path);
    return ok;
}

static bool list_events(struct input *in, struct intern *names)
{
    struct summary summary = {0};
    struct stack_tree tree = stack_tree_make();
    bool ok =
        read_baseline(in, &(struct reading){&(struct read_options){0}, &tree, NULL, &summary});
    event_list_title(&summary.event, names);
    stack_tree_free(&tree);
    summary_free(&summary);
    return ok;
}

const struct format baseline_format = {
    .name = "baseline",
    .description = "a baseline",
    .advice = "create one with collapsed-diff --save-baseline",
    .probe_line = opens_baseline,
    .begins_at_probe = true,
    .lacks_stacks = true,
    .has_one_event = true,
    .read = read_baseline,
    .list_events = list_events,
};
