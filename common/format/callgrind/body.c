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
#include "format/callgrind/body.h"

#include "format/callgrind/numbers.h"
#include "format/callgrind/record.h"

static struct span rest_of_line(const char *p, const char *end)
{
    struct span rest = span_between(p, end);
    return span_split(&rest, '\n');
}

static inline void add_named_call(struct callgrind_run *run, uint64_t line, uint64_t cost)
{
    // cob= and cfi= usually come before cfn=, but may follow it.
    uint32_t object =
        run->context.next_object != NO_ID ? run->context.next_object : run->context.callee_object;
    uint32_t file =
        run->context.next_file != NO_ID ? run->context.next_file : run->context.callee_file;
    uint32_t callee =
        add_call(run, object != NO_ID ? object : run->context.object,
                 file != NO_ID ? file : run->context.inlined_file,
                 run->context.callee_name != NO_ID ? run->context.callee_name
                                                   : callgrind_unknown_name(&run->graph.names),
                 line, cost);
    run->graph.nodes.at[callee].file_stated |= file != NO_ID;
}

// Its calls only link the frames of a stack, and repeat the cost of that.
static void add_xtree_line(struct callgrind_run *run, uint64_t line, uint64_t cost)
{
    struct xtree_frame frame = {run->context.file, run->record.name, graph_line(line)};
    if (run->context.expected != EXPECT_COST)
        run->xtree.goes_on = true;
    else if (!xtree_add_frame(&run->xtree, &run->graph, frame, cost))
        callgrind_damage_note(&run->damage, &run->damage.overflows, 0);
    run->context.expected = EXPECT_COST;
}

static inline const char *parse_cost_line(struct callgrind_run *run, const char *start)
{
    uint64_t line = run->context.line, cost = 0;
    const char *p = run->part.usual_columns ? read_usual_costs(start, &line, &cost) : NULL;
    if (!p) {
        uint64_t any_line = run->context.line, any_cost = 0;
        if (!(p = read_any_costs(run, start, &any_line, &any_cost)))
            return NULL;
        line = any_line;
        cost = any_cost;
    }
    run->context.file_is_fresh = false;
    if (run->origin.creator == CREATOR_XTREE) {
        add_xtree_line(run, line, cost);
        return p;
    }
    if (run->record.node == NO_ID && !open_any_record(run, span_between(start, p - 1))) {
        run->context.expected = EXPECT_COST;
        return p;
    }
    // The specification makes every position the base of the next. Valgrind's writer does so only
    // on lines of self cost.
    if (run->context.expected == EXPECT_COST || run->origin.creator != CREATOR_VALGRIND)
        run->context.line = line;
    if (run->context.expected == EXPECT_CALL_COST)
        add_named_call(run, line, cost);
    else if (run->context.expected == EXPECT_COST ||
             (run->context.expected == EXPECT_JUMP_SOURCE && cost))
        add_self_cost(run, line, cost);
    run->context.expected = EXPECT_COST;
    return p;
}

// Leaves `*name` alone if it fails.
static inline const char *parse_name(struct callgrind_run *run, const char *p, const char *end,
                                     struct callgrind_aliases *aliases, uint32_t *name)
{
    const char *next = *p == '(' ? read_known_id(p + 1, aliases, name) : NULL;
    if (next)
        return next;
    struct span line = rest_of_line(p, end);
    return callgrind_read_name(line, aliases, &run->graph.names, &run->damage, name)
               ? p + line.size + 1
               : NULL;
}

static inline const char *parse_function(struct callgrind_run *run, const char *p, const char *end)
{
    uint32_t name;
    if ((p = parse_name(run, p, end, &run->functions, &name)))
        begin_record(run, name);
    return p;
}

static inline const char *parse_callee(struct callgrind_run *run, const char *p, const char *end)
{
    if (!(p = parse_name(run, p, end, &run->functions, &run->context.callee_name)))
        return NULL;
    // Valgrind names a callee and leaves calls= out when the cost is zero. Its object and file must
    // not pass to the next.
    run->context.callee_object = run->context.next_object;
    run->context.callee_file = run->context.next_file;
    run->context.next_object = run->context.next_file = NO_ID;
    return p;
}

static inline const char *parse_calls(struct callgrind_run *run, const char *p)
{
    if ((p = read_number(run, skip_blanks(p), &run->context.call_count)))
        p = skip_numbers(p);
    // The cost that follows a damaged line is still no self cost.
    run->context.expected = p ? EXPECT_CALL_COST : EXPECT_LOST_CALL;
    return p;
}

// Lines that only Valgrind's rarer modes write. Their names may define ids.
static const char *parse_rare_line(struct callgrind_run *run, const char *p, const char *end)
{
    uint32_t unused;
    if (AT(p, "jump=") || AT(p, "jcnd=")) {
        run->context.expected = EXPECT_JUMP_SOURCE;
        return skip_numbers(p + 5);
    }
    if (AT(p, "jfi="))
        return parse_name(run, p + 4, end, &run->files, &unused);
    if (AT(p, "jfn=") || AT(p, "frfn="))
        return parse_name(run, p + 4 + (*p == 'f'), end, &run->functions, &unused);
    if (AT(p, "rec=") || AT(p, "ln=") || AT(p, "bb="))
        return skip_numbers(p + 3 + (*p == 'r'));
    return NULL;
}

static inline const char *parse_body_line(struct callgrind_run *run, const char *p, const char *end)
{
    if (*p <= '9')
        return *p == '\n' ? p + 1 : parse_cost_line(run, p);
    if (*p == 'c') {
        if (AT(p, "cfn="))
            return parse_callee(run, p + 4, end);
        if (AT(p, "calls="))
            return parse_calls(run, p + 6);
        if (AT(p, "cfl=") || AT(p, "cfi="))
            return parse_name(run, p + 4, end, &run->files, &run->context.next_file);
        if (AT(p, "cob="))
            return parse_name(run, p + 4, end, &run->objects, &run->context.next_object);
    } else if (AT(p, "fn=")) {
        return parse_function(run, p + 3, end);
    } else if (AT(p, "fl=")) {
        p = parse_name(run, p + 3, end, &run->files, &run->context.file);
        run->context.inlined_file = run->context.file;
        return p;
    } else if (AT(p, "fi=") || AT(p, "fe=")) {
        run->context.file_is_fresh = run->origin.creator != CREATOR_VALGRIND;
        return parse_name(run, p + 3, end, &run->files, &run->context.inlined_file);
    } else if (AT(p, "ob=")) {
        return parse_name(run, p + 3, end, &run->objects, &run->context.object);
    }
    return parse_rare_line(run, p, end);
}

// Xdebug writes a record for every return, so its files are huge, and are nearly all made of two
// groups of lines, whose names are long since known:
//
//     fl=(1)                    cfl=(1)
//     fn=(2)                    cfn=(3)
//     8 30 0                    calls=1 0 0
//                               9 120 0
//
// A group is taken whole, to the same effect as line by line, or is left alone. None can pass
// the end of its block, since no newline follows that.
struct xdebug_group {
    uint32_t file, name;
    uint64_t line, cost;
};

static inline const char *read_head(const struct callgrind_run *run, const char *p,
                                    struct xdebug_group *group)
{
    if (!AT(p, "fl=(") || !(p = read_known_id(p + 4, &run->files, &group->file)) ||
        !AT(p, "fn=(") || !(p = read_known_id(p + 4, &run->functions, &group->name)))
        return NULL;
    return read_usual_costs(p, &group->line, &group->cost);
}

static inline const char *read_call(const struct callgrind_run *run, const char *p,
                                    struct xdebug_group *group)
{
    if (!AT(p, "cfl=(") || !(p = read_known_id(p + 5, &run->files, &group->file)) ||
        !AT(p, "cfn=(") || !(p = read_known_id(p + 5, &run->functions, &group->name)) ||
        !AT(p, "calls=1 0 0\n"))
        return NULL;
    return read_usual_costs(p + strlen("calls=1 0 0\n"), &group->line, &group->cost);
}

// Flattened, so that the steps shared with other lines cost no calls here.
__attribute__((flatten, noinline)) static const char *read_xdebug(struct callgrind_run *run,
                                                                  const char *p)
{
    if (!run->part.usual_columns || run->record.node == NO_ID ||
        run->context.next_object != NO_ID || run->context.expected != EXPECT_COST)
        return p;
    for (const char *next;; p = next) {
        struct xdebug_group head = {.line = run->context.line}, call = head;
        if (*p == '\n') {
            next = p + 1;
            run->damage.line_number++;
        } else if ((next = read_head(run, p, &head)) && head.name != PHP_FORK) {
            run->damage.line_number += 2;
            run->context.file = run->context.inlined_file = head.file;
            begin_record(run, head.name);
            open_record(run);
            run->damage.line_number++;
            add_self_cost(run, run->context.line = head.line, head.cost);
        } else if ((next = read_call(run, p, &call))) {
            run->damage.line_number += 4;
            run->context.call_count = 1;
            run->context.callee_name = call.name;
            add_call(run, run->context.object, call.file, call.name, run->context.line = call.line,
                     call.cost);
        } else {
            return p;
        }
    }
}

const char *callgrind_read_body(struct callgrind_run *run, const char *p, const char *end)
{
    while (p < end) {
        if (run->graph.exact && (p = read_xdebug(run, p)) == end)
            break;
        run->damage.line_number++;
        const char *next = parse_body_line(run, p, end);
        if (!next) {
            run->damage.line_number--;
            break;
        }
        p = next;
    }
    return p;
}
