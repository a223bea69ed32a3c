#include "format/callgrind/damage.h"

#include <inttypes.h>

#include "base/mem.h"

void callgrind_damage_make_up(struct callgrind_damage *damage, uint64_t cost)
{
    if (damage->wrong_totals.count != 1)
        return;
    uint64_t stated = damage->wrong_totals.detail, sum = damage->wrong_totals_sum += cost;
    damage->discrepancy = MAX(sum, stated) - MIN(sum, stated);
    damage->wrong_totals.count = sum != stated;
}

void callgrind_damage_report(const struct callgrind_damage *damage, struct input *in, uint64_t kept)
{
    if (damage->cut_off) {
        const char *text =
            damage->half_line
                ? "kept a cost of # in whole records, and left out half a line and the rest"
                : "kept a cost of # in whole records, and left out the rest";
        input_warn_cut_off(in, damage->line_number, (struct loss){text, kept});
    }
    in->damaged |= damage->bad_lines.count || damage->unknown_ids.count ||
                   damage->recordless.count ||
                   (damage->wrong_totals.count && callgrind_damage_shortfall(damage));
    struct callgrind_flaw flaw;
    if ((flaw = damage->bad_lines).count)
        diag_warn_loss(callgrind_flaw_place(flaw, in),
                       (struct loss){"left out # such line(s)", flaw.count},
                       "not a line of a callgrind profile");
    if ((flaw = damage->negative_costs).count)
        diag_warn_loss(
            callgrind_flaw_place(flaw, in),
            (struct loss){"counted # such cost(s) as 0, which leaves out -#", flaw.count, flaw.sum},
            "a negative cost, -%" PRIu64, flaw.detail);
    if ((flaw = damage->unknown_ids).count)
        diag_warn_loss(callgrind_flaw_place(flaw, in),
                       (struct loss){"# such use(s) became [unknown]", flaw.count},
                       "id (%" PRIu64 ") is never defined", flaw.detail);
    if ((flaw = damage->wrong_totals).count)
        diag_warn_loss(callgrind_flaw_place(flaw, in),
                       (struct loss){"using the costs, which are off by # over all parts",
                                     damage->discrepancy},
                       "totals: says %" PRIu64 ", but the costs add up to %" PRIu64, flaw.detail,
                       damage->wrong_totals_sum);
    if ((flaw = damage->disorder).count)
        diag_warn(callgrind_flaw_place(flaw, in),
                  "the records are not in the order of returns here (coroutines, a fork, or an "
                  "edited file?); stacks and inclusive costs are estimated from the call graph");
    if (damage->recordless.count)
        diag_warn((struct place){in->place.file, 0},
                  "left out calls in fibers that have no record; was the file edited?");
    if ((flaw = damage->extra_ends).count)
        diag_warn(callgrind_flaw_place(flaw, in),
                  "the profile ends a second time, as when both sides of a fork write to it; the "
                  "work before the fork may count twice");
}
