#include "stacks/caveats.h"

#include <inttypes.h>

#include "base/mem.h"

const char *const caveat_names[CAVEAT_COUNT] = {"sampled", "estimated", "incomplete"};

void command_end_describe(struct buf *out, struct command_end end)
{
    if (end.kind == COMMAND_UNKNOWN)
        buf_add_string(out, "has no recorded exit status");
    else
        buf_printf(out, "%s %" PRIu64,
                   end.kind == COMMAND_EXITED ? "exited with status" : "was ended by signal",
                   end.number);
}

void caveats_merge(struct caveats *caveats, const struct caveats *more)
{
    for (int caveat = 0; caveat < CAVEAT_COUNT; caveat++)
        caveats->has[caveat] |= more->has[caveat];
    caveats->moves_self |= more->moves_self;
    caveats->grain = MAX(caveats->grain, more->grain);
    caveats->failed_children = MAX(caveats->failed_children, more->failed_children);
    if (more->end.kind != COMMAND_UNKNOWN && !command_end_is_failure(caveats->end))
        caveats->end = more->end;
}

void caveats_describe(struct buf *out, const struct caveats *caveats, const char *prefix)
{
    const char *costs = caveats->moves_self ? "costs" : "inclusive costs";
    if (caveats->has[CAVEAT_SAMPLED])
        buf_printf(
            out,
            "%ssampled: some stacks were dropped to reduce the size, so %s are approximate; %s\n",
            prefix, costs,
            caveats->grain ? "for exact costs, give the original profile to this tool"
                           : "the tool that dropped them printed how to keep more");
    if (caveats->has[CAVEAT_ESTIMATED])
        buf_printf(out,
                   "%sestimated: the stacks were reconstructed from a call graph, so %s are "
                   "approximate; for exact costs per function, run collapsed-report on the "
                   "original profile; for true stacks, record with cg-record\n",
                   prefix, costs);
    if (caveats->has[CAVEAT_INCOMPLETE])
        buf_printf(out,
                   "%sincomplete: the profile is cut off or damaged, or lacks part of the run, so "
                   "some cost is missing\n",
                   prefix);
    if (command_end_is_failure(caveats->end)) {
        buf_printf(out, "%sthe recorded command ", prefix);
        command_end_describe(out, caveats->end);
        buf_add_char(out, '\n');
    }
    if (caveats->failed_children)
        buf_printf(out, "%s%" PRIu64 " of the recorded command's child processes failed\n", prefix,
                   caveats->failed_children);
}

void caveats_print(const struct caveats *caveats)
{
    struct buf lines = {0};
    caveats_describe(&lines, caveats, "");
    for (struct span rest = buf_span(&lines); rest.size;) {
        struct span line = span_split(&rest, '\n');
        diag_note("%.*s", (int)line.size, line.data);
    }
    buf_free(&lines);
}
