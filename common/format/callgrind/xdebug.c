// Xdebug writes a record for every return, so its files are huge, and are nearly all made of two
// groups of lines, whose names are long since known:
//
//     fl=(1)                    cfl=(1)
//     fn=(2)                    cfn=(3)
//     8 30 0                    calls=1 0 0
//                               9 120 0
//
// A group is taken whole, to the same effect as line by line, or is left to body.c. None can pass
// the end of its block, since no newline follows that.
#include "format/callgrind/xdebug.h"

#include "format/callgrind/numbers.h"
#include "format/callgrind/record.h"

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

// Flattened, so that the steps shared with body.c cost no calls here.
__attribute__((flatten)) const char *callgrind_read_xdebug(struct callgrind_run *run, const char *p)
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
