// The body of a callgrind file:
//
//     ob=(1) /opt/shop          the object, file and name of the function; (1) abbreviates
//     fl=(1) shop.c
//     fn=(1) main
//     10 3 1                    positions, here a line number; then self cost for each event
//     +2 4                      relative to the line before; missing costs are 0
//     cfi=(2) tax.c             a call, 5 times, to line 8 of tax
//     cfn=(2) tax
//     calls=5 8
//     * 20 2                    where from, and the cost of the calls
//
// Nearly all the time of a conversion is spent here, so lines are parsed in place in one pass.
// Each parser takes the start of a line and returns the start of the next, or NULL, having changed
// nothing, if the line is not of its kind. A block ends in a newline, which stops every loop.
#include "format/callgrind/parser.h"

#include "format/callgrind/numbers.h"
#include "format/callgrind/record.h"

static struct span rest_of_line(const char *p, const char *end)
{
    struct span rest = span_between(p, end);
    return span_split(&rest, '\n');
}

static inline void add_named_call(struct run *run, uint64_t line, uint64_t cost)
{
    // cob= and cfi= usually come before cfn=, but may follow it.
    uint32_t object = run->next_object != NO_ID ? run->next_object : run->callee_object;
    uint32_t file = run->next_file != NO_ID ? run->next_file : run->callee_file;
    add_call(run, object != NO_ID ? object : run->object, file != NO_ID ? file : run->inlined_file,
             run->callee_name != NO_ID ? run->callee_name : callgrind_unknown_name(run), line,
             cost);
}

static inline const char *parse_cost_line(struct parser *parser, const char *start)
{
    struct run *run = &parser->run;
    uint64_t line = run->line, cost = 0;
    const char *p = run->usual_columns ? read_usual_costs(start, &line, &cost) : NULL;
    if (!p) {
        uint64_t any_line = run->line, any_cost = 0;
        if (!(p = read_any_costs(parser, start, &any_line, &any_cost)))
            return NULL;
        line = any_line;
        cost = any_cost;
    }
    if (run->node == NO_ID)
        run->node = node_here(run, callgrind_unknown_name(run));
    // The specification makes every position the base of the next. Valgrind's writer does so only
    // on lines of self cost.
    if (run->expected == EXPECT_COST || run->first.creator != CREATOR_VALGRIND)
        run->line = line;
    if (run->expected == EXPECT_CALL_COST)
        add_named_call(run, line, cost);
    else if (run->expected == EXPECT_COST || (run->expected == EXPECT_JUMP_SOURCE && cost))
        add_self_cost(parser, line, cost);
    run->expected = EXPECT_COST;
    return p;
}

// Leaves `*name` alone if it fails.
static inline const char *parse_name(struct parser *parser, const char *p, const char *end,
                                     struct aliases *aliases, uint32_t *name)
{
    const char *next = *p == '(' ? read_known_id(p + 1, aliases, name) : NULL;
    if (next)
        return next;
    struct span line = rest_of_line(p, end);
    return callgrind_read_name(parser, line, aliases, name) ? p + line.size + 1 : NULL;
}

static inline const char *parse_function(struct parser *parser, const char *p, const char *end)
{
    uint32_t name;
    if ((p = parse_name(parser, p, end, &parser->run.functions, &name)))
        begin_record(parser, name);
    return p;
}

static inline const char *parse_callee(struct parser *parser, const char *p, const char *end)
{
    struct run *run = &parser->run;
    if (!(p = parse_name(parser, p, end, &run->functions, &run->callee_name)))
        return NULL;
    // Valgrind names a callee and leaves calls= out when the cost is zero. Its object and file
    // must not pass to the next.
    run->callee_object = run->next_object;
    run->callee_file = run->next_file;
    run->next_object = run->next_file = NO_ID;
    return p;
}

static inline const char *parse_calls(struct parser *parser, const char *p)
{
    struct run *run = &parser->run;
    if ((p = read_number(parser, skip_blanks(p), &run->call_count)))
        p = skip_numbers(p);
    // The cost that follows a damaged line is still no self cost.
    run->expected = p ? EXPECT_CALL_COST : EXPECT_LOST_CALL;
    return p;
}

// Lines that only Valgrind's rarer modes write. Their names may define ids.
static const char *parse_rare_line(struct parser *parser, const char *p, const char *end)
{
    struct run *run = &parser->run;
    uint32_t unused;
    if (AT(p, "jump=") || AT(p, "jcnd=")) {
        run->expected = EXPECT_JUMP_SOURCE;
        return skip_numbers(p + 5);
    }
    if (AT(p, "jfi="))
        return parse_name(parser, p + 4, end, &run->files, &unused);
    if (AT(p, "jfn=") || AT(p, "frfn="))
        return parse_name(parser, p + 4 + (*p == 'f'), end, &run->functions, &unused);
    if (AT(p, "rec=") || AT(p, "ln=") || AT(p, "bb="))
        return skip_numbers(p + 3 + (*p == 'r'));
    return NULL;
}

static inline const char *parse_body_line(struct parser *parser, const char *p, const char *end)
{
    struct run *run = &parser->run;
    if (*p <= '9')
        return *p == '\n' ? p + 1 : parse_cost_line(parser, p);
    if (*p == 'c') {
        if (AT(p, "cfn="))
            return parse_callee(parser, p + 4, end);
        if (AT(p, "calls="))
            return parse_calls(parser, p + 6);
        if (AT(p, "cfl=") || AT(p, "cfi="))
            return parse_name(parser, p + 4, end, &run->files, &run->next_file);
        if (AT(p, "cob="))
            return parse_name(parser, p + 4, end, &run->objects, &run->next_object);
    } else if (AT(p, "fn=")) {
        return parse_function(parser, p + 3, end);
    } else if (AT(p, "fl=")) {
        p = parse_name(parser, p + 3, end, &run->files, &run->file);
        run->inlined_file = run->file;
        return p;
    } else if (AT(p, "fi=") || AT(p, "fe=")) {
        return parse_name(parser, p + 3, end, &run->files, &run->inlined_file);
    } else if (AT(p, "ob=")) {
        return parse_name(parser, p + 3, end, &run->objects, &run->object);
    }
    return parse_rare_line(parser, p, end);
}

static bool seems_body_line(struct span line)
{
    if (line.size == 0 || span_ends(line, CALLGRIND_MARKER))
        return false;
    if (is_digit(line.data[0]) || span_index(span_of("+-*"), line.data[0]) != SPAN_NONE)
        return true;
    return span_skip_while(&line, is_lower).size && span_starts(line, "=");
}

// Any line but a plain one of the body. Returns where to go on, which is the same line again if it
// proves to begin a body, or is only indented.
static const char *parse_other_line(struct parser *parser, const char *p, const char *end)
{
    struct span whole = rest_of_line(p, end), line = span_trim(input_strip_line(whole));
    if (seems_body_line(line) &&
        (parser->in_body ? line.data != p : callgrind_begin_body(parser, line))) {
        parser->line_number--;
        return line.data;
    }
    callgrind_other_line(parser, line);
    return p + whole.size + 1;
}

static void parse_block(struct parser *parser, struct span block)
{
    const char *p = block.data, *end = block.data + block.size;
    while (p < end) {
        if (parser->run.graph.exact && (p = callgrind_read_xdebug(parser, p)) == end)
            break;
        parser->line_number++;
        const char *next = parser->in_body ? parse_body_line(parser, p, end) : NULL;
        p = next ? next : parse_other_line(parser, p, end);
    }
}

bool callgrind_read(struct input *in, void *reader)
{
    // The refusal waits for the end: a program may print anything ahead of its profile.
    struct sniff sniff = sniff_input(in);
    struct parser parser = {.reader = reader, .in = in};
    for (struct span block; !parser.failed && input_block(in, &block);)
        if (!in->unterminated || callgrind_last_line_is_whole(
                                     &parser, rest_of_line(block.data, block.data + block.size)))
            parse_block(&parser, block);
    parser.failed |= in->failed;
    callgrind_end_input(&parser);
    if (parser.failed || parser.found)
        return !parser.failed;
    // With a file for each thread or dump, Valgrind leaves one empty, and some without records.
    if (in->one_of_several && (sniff.format == FORMAT_EMPTY || parser.saw_idle_part)) {
        if (sniff.format == FORMAT_EMPTY)
            diag_warn(in->place, "skipped an empty file, such as --separate-threads leaves");
        return true;
    }
    if (parser.saw_header || sniff.format == FORMAT_CALLGRIND)
        return diag_error(in->place, "a callgrind header, but no events: line with costs after "
                                     "it; was the profiler stopped, or did it collect nothing?");
    return sniff_refuse(&sniff, in, "a callgrind profile",
                        "if the program closes its stdout, run valgrind with "
                        "--callgrind-out-file=/dev/fd/3 ./prog 3>&1 >&2");
}

void callgrind_reader_free(struct callgrind_reader *reader)
{
    intern_free(&reader->events);
    buf_free(&reader->chosen);
}
