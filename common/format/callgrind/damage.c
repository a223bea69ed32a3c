#include "format/callgrind/damage.h"

#include <inttypes.h>

void callgrind_damage_report(const struct callgrind_damage *damage, struct input *in, uint64_t kept)
{
    if (damage->cut_off) {
        struct buf loss = {0};
        buf_printf(&loss, "kept a cost of %" PRIu64 " in whole records, and left out %s", kept,
                   damage->half_line ? "half a line and the rest" : "the rest");
        input_warn_cut_off(in, damage->line_number, buf_string(&loss));
        buf_free(&loss);
    }
    if (damage->bad_lines.count)
        diag_warn(callgrind_flaw_place(damage->bad_lines, in),
                  "not a line of a callgrind profile; left out %" PRIu64 " such line%s",
                  damage->bad_lines.count, plural(damage->bad_lines.count));
    if (damage->negative_costs.count)
        diag_warn(callgrind_flaw_place(damage->negative_costs, in),
                  "a negative cost, -%" PRIu64 "; counted %" PRIu64 " such cost%s as 0",
                  damage->negative_costs.detail, damage->negative_costs.count,
                  plural(damage->negative_costs.count));
    if (damage->unknown_ids.count)
        diag_warn(callgrind_flaw_place(damage->unknown_ids, in),
                  "id (%" PRIu64 ") is never defined; %" PRIu64 " such use%s became [unknown]",
                  damage->unknown_ids.detail, damage->unknown_ids.count,
                  plural(damage->unknown_ids.count));
    if (damage->wrong_totals.count)
        diag_warn(callgrind_flaw_place(damage->wrong_totals, in),
                  "totals: says %" PRIu64 ", but the costs add up to %" PRIu64 "; using the costs",
                  damage->wrong_totals.detail, damage->wrong_totals_sum);
    if (damage->disorder.count)
        diag_warn(callgrind_flaw_place(damage->disorder, in),
                  "Xdebug's records are not in the order of returns here (fibers, or an edited "
                  "file?); stacks and inclusive costs are estimated from the call graph");
}
