#include "format/tree/read.h"

#include "base/limit.h"
#include "base/text/choice.h"
#include "base/text/escape.h"
#include "format/header.h"
#include "format/tree/layout.h"

// One tree of the input. Its ids count from 1.
struct tree_parser {
    struct input *in;
    const struct read_options *options;
    struct span earlier; // the event that the trees before it gave first
    struct stack_tree tree;

    VEC(struct event) events; // in the file's order
    VEC(size_t) columns;      // by those, the index in the tree or SPAN_NONE; set at the first node
    bool has_calls;
    VEC(uint32_t) strings, functions, frames; // the tree's ids
    VEC(uint32_t) path;                       // by depth, the last node
    uint64_t nodes;
    struct buf text;
};

static bool refuse(const struct tree_parser *p)
{
    return diag_error(p->in->place, "this line of the tree is damaged, or an earlier line is "
                                    "missing; edit trees only with collapsed-filter");
}

// Takes numbers off the front, each with the space after it.
static bool take_fields(struct span *line, uint64_t *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!span_skip_number(line, &fields[i]) || !span_skip(line, " "))
            return false;
    return true;
}

// The index of a line's one letter among `letters`, or SPAN_NONE.
static size_t letter_index(struct span text, const char *letters)
{
    return text.size == 1 ? span_index(span_of(letters), text.data[0]) : SPAN_NONE;
}

// These read the rest of a line, and are false, in silence, if it is damaged.

static bool read_string(struct tree_parser *p, struct span line)
{
    uint64_t id;
    if (!take_fields(&line, &id, 1) || id != p->strings.count)
        return false;
    VEC_PUSH(p->strings,
             functions_add_string(&p->tree.frames.functions, escape_undo(&p->text, line)));
    return true;
}

static bool read_function(struct tree_parser *p, struct span line)
{
    enum { ID, NAME, FILE_NAME, OBJECT, LINE, NUMBER, FIELDS };
    uint64_t f[FIELDS];
    if (!take_fields(&line, f, FIELDS) || f[ID] != p->functions.count || f[LINE] > UINT32_MAX ||
        MAX(MAX(f[NAME], f[FILE_NAME]), f[OBJECT]) >= p->strings.count ||
        letter_index(line, TREE_KINDS) == SPAN_NONE)
        return false;
    const uint32_t *strings = p->strings.at;
    struct function_record function = {
        f[NUMBER],          strings[f[NAME]],  strings[f[FILE_NAME]],
        strings[f[OBJECT]], (uint32_t)f[LINE], (enum function_kind)letter_index(line, TREE_KINDS)};
    struct functions *functions = &p->tree.frames.functions;
    uint32_t count = functions_count(functions), id = functions_add_record(functions, function);
    // A demangler on the way may have given two functions one name.
    if (id < count && function.kind == FUNCTION_CODE) {
        function.number = f[ID];
        id = functions_add_record(functions, function);
    }
    VEC_PUSH(p->functions, id);
    return true;
}

static bool read_frame(struct tree_parser *p, struct span line)
{
    enum { ID, FUNCTION, FILE_NAME, LINE, FIELDS };
    uint64_t f[FIELDS];
    if (!take_fields(&line, f, FIELDS) || f[ID] != p->frames.count || f[FUNCTION] == 0 ||
        f[FUNCTION] >= p->functions.count || f[FILE_NAME] >= p->strings.count ||
        letter_index(line, TREE_FLAGS) == SPAN_NONE)
        return false;
    size_t flags = letter_index(line, TREE_FLAGS);
    struct frame_record frame = {f[LINE], p->functions.at[f[FUNCTION]], p->strings.at[f[FILE_NAME]],
                                 .inlined = flags / 2, flags % 2};
    uint32_t id = frames_add_record(&p->tree.frames, frame);
    VEC_PUSH(p->frames, p->options->lines ? id : frames_add_shown(&p->tree.frames, id));
    return true;
}

static bool read_event(struct tree_parser *p, struct span line)
{
    uint64_t decimals;
    if (!take_fields(&line, &decimals, 1) || decimals > DECIMAL_MOST_PLACES ||
        p->events.count == LIMIT_COLUMNS)
        return false;
    VEC_PUSH(p->events, (struct event){.decimals = (unsigned)decimals, .inputs = 1});
    buf_set(&VEC_LAST(p->events).name, escape_undo(&p->text, line));
    return true;
}

static bool read_unit(struct tree_parser *p, struct span line)
{
    uint64_t nanoseconds;
    if (!take_fields(&line, &nanoseconds, 1) || p->events.count == 0)
        return false;
    event_set_unit(&VEC_LAST(p->events), (struct unit){nanoseconds, escape_undo(&p->text, line)});
    return true;
}

static bool read_definition(struct tree_parser *p, struct span line)
{
    if (span_skip(&line, "string "))
        return read_string(p, line);
    if (span_skip(&line, "function "))
        return read_function(p, line);
    if (span_skip(&line, "frame "))
        return read_frame(p, line);
    if (p->nodes > 0)
        return false;
    if (span_skip(&line, "event "))
        return read_event(p, line);
    if (span_skip(&line, "unit "))
        return read_unit(p, line);
    if (span_skip(&line, "about ")) {
        intern_add(&p->tree.headers, escape_undo(&p->text, line));
        return true;
    }
    return p->has_calls = span_is(line, "calls");
}

// The index of the event that is wanted, or SPAN_NONE after an error.
static size_t choose_event(const struct tree_parser *p)
{
    struct choice choice = choice_begin_option(p->options->event);
    struct buf names = {0};
    size_t same = SPAN_NONE;
    for (size_t i = 0; i < p->events.count; i++) {
        buf_add_string(&names, i ? ", " : "");
        size_t start = names.size;
        event_add_title(&names, &p->events.at[i]);
        choice_offer(&choice, span_from(buf_span(&names), start), i);
        if (same == SPAN_NONE && p->earlier.size &&
            span_equal(buf_span(&p->events.at[i].name), p->earlier))
            same = i;
    }
    if (choice.index == SPAN_NONE)
        choice_refuse(&choice, (struct place){p->in->place.file}, buf_string(&names));
    buf_free(&names);
    return !p->options->event && same != SPAN_NONE ? same : choice.index;
}

static bool begin_nodes(struct tree_parser *p)
{
    if (p->events.count == 0)
        return refuse(p);
    size_t chosen = choose_event(p);
    if (chosen == SPAN_NONE)
        return false;
    p->tree.events.at[0] = event_copy_empty(&p->events.at[chosen]);
    for (size_t i = 0; i < p->events.count; i++) {
        bool follows = i != chosen && p->options->all_events;
        VEC_PUSH(p->columns, follows ? p->tree.events.count : i == chosen ? 0 : SPAN_NONE);
        if (follows)
            VEC_PUSH(p->tree.events, event_copy_empty(&p->events.at[i]));
    }
    p->tree.calls.inputs = p->has_calls && p->options->calls;
    return true;
}

// The node of a line, or NO_ID if it cannot stand there.
static uint32_t place_node(struct tree_parser *p, uint64_t depth, uint64_t id)
{
    if (depth > p->path.count || id == 0 || id >= p->frames.count)
        return NO_ID;
    struct stack_tree *tree = &p->tree;
    uint32_t frame = p->frames.at[id], node = STACK_ROOT;
    if ((depth == 0) != (frames_kind(&tree->frames, frame) == FUNCTION_THREAD &&
                         !tree->frames.list.at[frame].labelled))
        return NO_ID;
    if (depth > 0)
        node = stack_tree_child(tree, p->path.at[depth - 1], frame);
    else if (p->options->threads)
        node = stack_tree_root(tree, frame);
    p->path.count = depth;
    VEC_PUSH(p->path, node);
    return node;
}

static bool read_node(struct tree_parser *p, struct span line)
{
    if (p->nodes++ == 0 && !begin_nodes(p))
        return false;
    uint64_t depth, frame, value;
    uint32_t node = take_fields(&line, &depth, 1) && span_skip_number(&line, &frame)
                        ? place_node(p, depth, frame)
                        : NO_ID;
    for (size_t i = 0; i < p->events.count + p->has_calls; i++) {
        if (node == NO_ID || !span_skip(&line, " ") || !span_skip_number(&line, &value) ||
            (depth == 0 && value))
            return refuse(p);
        if (i == p->events.count && p->tree.calls.inputs)
            stack_tree_add_calls(&p->tree, node, value);
        else if (i < p->events.count && p->columns.at[i] != SPAN_NONE &&
                 !stack_tree_add(&p->tree, p->columns.at[i], node, value, p->in->place))
            return false;
    }
    return line.size == 0 || refuse(p);
}

static bool read_line(struct tree_parser *p, struct span line)
{
    if (span_skip(&line, "#")) {
        header_take_caveat(span_trim(line), &p->tree.caveats);
        return true;
    }
    if (!span_chop(&line, ";"))
        return refuse(p);
    if (line.size && is_digit(line.data[0]))
        return read_node(p, line);
    return read_definition(p, line) || refuse(p);
}

// Up to the last line, or the end of the input.
static bool read_lines(struct tree_parser *p)
{
    struct input *in = p->in;
    for (struct span line; input_line(in, &line);) {
        span_chop_while(&line, is_blank);
        struct span count = line;
        uint64_t nodes;
        bool is_last = span_skip(&count, TREE_END) && span_to_number(count, &nodes);
        if (is_last && nodes == p->nodes)
            return true;
        if (in->unterminated)
            break;
        if (line.size && !read_line(p, line))
            return false;
    }
    if (!in->failed && p->nodes == 0)
        return diag_error(in->place, "the tree is cut off before its first node");
    input_warn_cut_off(in, in->place.line,
                       (struct loss){"kept # node(s), and the rest is missing", p->nodes});
    return !in->failed;
}

static bool read_tree(struct input *in, struct reading *reading)
{
    struct tree_parser p = {in, reading->options, buf_span(&reading->tree->events.at->name),
                            stack_tree_make()};
    VEC_PUSH(p.strings, functions_add_string(&p.tree.frames.functions, span_of("")));
    VEC_PUSH(p.functions, NO_ID);
    VEC_PUSH(p.frames, NO_ID);
    VEC_PUSH(p.path, STACK_ROOT);
    bool ok =
        read_lines(&p) && stack_tree_merge(reading->tree, &p.tree,
                                           (const char *[]){"the earlier input", in->place.file});
    for (size_t i = 0; i < p.events.count; i++)
        event_free(&p.events.at[i]);
    free(p.events.at);
    free(p.columns.at);
    free(p.strings.at);
    free(p.functions.at);
    free(p.frames.at);
    free(p.path.at);
    buf_free(&p.text);
    stack_tree_free(&p.tree);
    return ok;
}

static bool opens_tree(struct span line, struct span rest)
{
    (void)rest;
    return header_is_version(line, TREE_MAGIC);
}

// Trees that are joined add up.
static bool read_trees(struct input *in, struct reading *reading)
{
    bool found = false;
    for (struct span line; input_line(in, &line);) {
        if ((line = span_trim(line)).size == 0)
            continue;
        if (!opens_tree(line, line))
            return found ? diag_error(in->place, "there is extra data after the tree; pass each "
                                                 "profile as a separate file")
                         : input_reject(in);
        if (!span_ends(line, TREE_MAGIC TREE_VERSION))
            return diag_error(in->place,
                              "this tree is in a newer format; upgrade profpipe to read it");
        if (!(found = read_tree(in, reading)))
            return false;
    }
    return found || input_reject(in);
}

const struct format tree_format = {
    .name = "tree",
    .description = "a profile in profpipe's tree format",
    .advice = "create one with collapsed-filter",
    .probe_line = opens_tree,
    .begins_at_probe = true,
    .read = read_trees,
};
