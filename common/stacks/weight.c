#include "stacks/weight.h"

#include <assert.h>

static void rescale(struct stack_tree *tree, uint64_t multiplier, uint64_t divisor)
{
    struct scaler scaler = scaler_make(multiplier, divisor);
    tree->total = 0;
    for (size_t node = 1; node < tree->nodes.count; node++) {
        tree->nodes.at[node].self = scaler_next(&scaler, tree->nodes.at[node].self);
        tree->total += tree->nodes.at[node].self;
    }
}

static void drop_decimal(struct stack_tree *tree)
{
    rescale(tree, 1, 10);
    tree->decimals--;
}

// Changes to a time that is `factor` times as short.
static bool refine_unit(struct stack_tree *tree, uint64_t factor, struct place place)
{
    tree->unit = (struct unit){tree->unit.nanoseconds / factor};
    for (; tree->decimals > 0 && factor % 10 == 0; factor /= 10)
        tree->decimals--;
    while (tree->decimals > 0 && tree->total > UINT64_MAX / factor)
        drop_decimal(tree);
    if (tree->total > UINT64_MAX / factor)
        return diag_error(place, SUM_TOO_LARGE);
    rescale(tree, factor, 1);
    return true;
}

static bool refuse_unit(const struct stack_tree *tree, struct unit unit, struct place place)
{
    struct buf later = {0}, earlier = {0};
    unit_add(&later, unit);
    unit_add(&earlier, tree->unit);
    diag_print_error(
        place, "weights in %.*s do not add up with those in %.*s before them; convert them apart",
        SPAN_SHOW(buf_span(&later)), SPAN_SHOW(buf_span(&earlier)));
    buf_free(&later);
    buf_free(&earlier);
    return false;
}

bool stack_weight_use_unit(struct stack_tree *tree, struct unit unit, struct place place)
{
    assert(unit_is_known(unit));
    if (!unit_is_known(tree->unit)) {
        buf_set(&tree->unit_name, unit.name);
        tree->unit = (struct unit){unit.nanoseconds, buf_span(&tree->unit_name)};
    }
    uint64_t own = tree->unit.nanoseconds;
    if (!own || !unit.nanoseconds)
        return unit_equal(tree->unit, unit) || refuse_unit(tree, unit, place);
    uint64_t factor = own / greatest_common_divisor(own, unit.nanoseconds);
    return factor == 1 || refine_unit(tree, factor, place);
}

static bool can_add_decimal(const struct stack_tree *tree)
{
    return tree->decimals < DECIMAL_MOST_PLACES && tree->total <= UINT64_MAX / 10;
}

static void add_decimal(struct stack_tree *tree)
{
    rescale(tree, 10, 1);
    tree->decimals++;
}

static bool check_comparable(const struct stack_tree trees[2], const char *const names[2])
{
    struct buf units[2] = {{0}};
    for (int i = 0; i < 2; i++)
        unit_add(&units[i], trees[i].unit);
    bool ok = unit_equal(trees[0].unit, trees[1].unit) ||
              (trees[0].unit.nanoseconds && trees[1].unit.nanoseconds);
    if (!ok && units[0].size && units[1].size) {
        diag_print_error(NOWHERE, "%s is in %.*s and %s in %.*s, which cannot be compared",
                         names[0], SPAN_SHOW(buf_span(&units[0])), names[1],
                         SPAN_SHOW(buf_span(&units[1])));
    } else if (!ok) {
        int known = units[1].size > 0;
        diag_warn(NOWHERE,
                  "%s is in %.*s, and %s gives no unit; write both with --header, or give --unit",
                  names[known], SPAN_SHOW(buf_span(&units[known])), names[!known]);
        ok = true;
    }
    buf_free(&units[0]);
    buf_free(&units[1]);
    return ok;
}

bool stack_weight_match(struct stack_tree trees[2], const char *const names[2])
{
    if (!check_comparable(trees, names))
        return false;
    for (int i = 0; i < 2; i++)
        if (unit_is_known(trees[!i].unit) &&
            !stack_weight_use_unit(&trees[i], trees[!i].unit, (struct place){names[i]}))
            return false;
    while (trees[0].decimals != trees[1].decimals) {
        int finer = trees[1].decimals > trees[0].decimals;
        if (can_add_decimal(&trees[!finer]))
            add_decimal(&trees[!finer]);
        else
            drop_decimal(&trees[finer]);
    }
    return true;
}

bool stack_weight_add(struct stack_tree *tree, uint32_t node, struct decimal weight,
                      struct place place)
{
    while (weight.exponent + (int)tree->decimals < 0 && can_add_decimal(tree))
        add_decimal(tree);
    while (tree->decimals > 0 &&
           decimal_in_units(weight, tree->decimals) + tree->total > UINT64_MAX)
        drop_decimal(tree);
    wide_t units = decimal_in_units(weight, tree->decimals);
    if (units > UINT64_MAX)
        return diag_error(place, SUM_TOO_LARGE);
    return stack_tree_add(tree, node, (uint64_t)units, place);
}

bool stack_weight_is_exact(const struct stack_tree *tree, const struct scaler *scaler)
{
    for (size_t node = 1; node < tree->nodes.count; node++)
        if ((wide_t)tree->nodes.at[node].self * scaler->multiplier % scaler->divisor)
            return false;
    return true;
}

struct scaler stack_weight_fit(const struct stack_tree *tree, uint64_t nanoseconds,
                               struct time_field field, int *shift)
{
    // A weight is nanoseconds / 10^natural in the field's unit.
    unsigned natural = field.exponent + tree->decimals;
    for (; natural > 0 && nanoseconds % 10 == 0; natural--)
        nanoseconds /= 10;
    unsigned exponent = natural;
    struct scaler scaler = scaler_make(nanoseconds, power_of_ten(exponent));
    while (scaler_once(&scaler, tree->total) < field.least && !stack_weight_is_exact(tree, &scaler))
        scaler = scaler_make(nanoseconds, power_of_ten(--exponent));
    while (scaler_once(&scaler, tree->total) > field.most)
        scaler = scaler_make(nanoseconds, power_of_ten(++exponent));
    *shift = (int)natural - (int)exponent;
    return scaler;
}
