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
                ? "kept the complete records, with a cost of #, and left out the partial last line"
                : "kept the complete records, with a cost of #; the rest is missing";
        input_warn_cut_off(in, damage->line_number, (struct loss){text, kept});
    }
    in->damaged |= damage->bad_lines.count || damage->unknown_ids.count ||
                   damage->recordless.count ||
                   (damage->wrong_totals.count && callgrind_damage_shortfall(damage));
    struct callgrind_flaw flaw;
    if ((flaw = damage->bad_lines).count)
        diag_warn_loss(callgrind_flaw_place(flaw, in),
                       (struct loss){"left out # such line(s)", flaw.count},
                       "this line is not valid in a callgrind profile");
    if ((flaw = damage->negative_costs).count)
        diag_warn_loss(callgrind_flaw_place(flaw, in),
                       (struct loss){"treated # such cost(s) as 0, instead of a total of -#",
                                     flaw.count, flaw.sum},
                       "found a negative cost, -%" PRIu64, flaw.detail);
    if ((flaw = damage->unknown_ids).count)
        diag_warn_loss(callgrind_flaw_place(flaw, in),
                       (struct loss){"# such reference(s) became [unknown]", flaw.count},
                       "the name id (%" PRIu64 ") is used but never defined", flaw.detail);
    if ((flaw = damage->wrong_totals).count)
        diag_warn_loss(callgrind_flaw_place(flaw, in),
                       (struct loss){"used the costs, which differ from the stated totals by #",
                                     damage->discrepancy},
                       "the totals: line says %" PRIu64 ", but the costs add up to %" PRIu64,
                       flaw.detail, damage->wrong_totals_sum);
    if ((flaw = damage->disorder).count)
        diag_warn(callgrind_flaw_place(flaw, in),
                  "the calls are not listed in the order in which they returned, perhaps because "
                  "of coroutines, a fork or an edit; stacks and inclusive costs are estimated from "
                  "the call graph");
    if (damage->recordless.count)
        diag_warn((struct place){in->place.file, 0},
                  "left out calls made in fibers that the profile has no record of; was the file "
                  "edited?");
    if ((flaw = damage->extra_ends).count)
        diag_warn(callgrind_flaw_place(flaw, in),
                  "the profile ends a second time, perhaps because a parent and its forked child "
                  "both wrote to it; the work before the fork may be counted twice");
}
