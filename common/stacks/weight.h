// The scale of a tree's weights. They are kept as whole numbers, in a unit and with decimals that
// are as fine as the input so far has needed.
#ifndef STACKS_WEIGHT_H
#define STACKS_WEIGHT_H

#include "base/text/decimal.h"
#include "stacks/tree.h"

// Readies the tree for weights in `unit`, which is known. A tree without a unit gets that one, for
// the weights that it has too. Two times give way to one that divides both. Fails, blaming `place`,
// on units that cannot be added, and past the limit on the total.
bool stack_weight_use_unit(struct stack_tree *tree, struct unit unit, struct place place);

// What a weight in `unit`, which the tree has been readied for, is to be multiplied by.
static inline uint64_t stack_weight_factor(const struct stack_tree *tree, struct unit unit)
{
    return unit.nanoseconds ? unit.nanoseconds / tree->unit.nanoseconds : 1;
}

// As stack_tree_add, for a weight in the tree's unit that may have decimals. Those give way when
// the total needs their room.
bool stack_weight_add(struct stack_tree *tree, uint32_t node, struct decimal weight,
                      struct place place);

// Brings two trees to one unit and one number of decimals, so that their weights can be compared.
// A tree without a unit gets the other's, with a warning. Messages call the two by `names`. Fails
// on units that cannot be compared, and past the limit on a total.
bool stack_weight_match(struct stack_tree trees[2], const char *const names[2]);

// A format's field for times.
struct time_field {
    unsigned exponent;    // it counts 10^exponent nanoseconds
    uint64_t least, most; // for the total; one that is exact may be less
};

// Turns weights, of which one whole is `nanoseconds`, into values for the field. That may take
// multiplying the true times by 10 to the power `*shift`.
struct scaler stack_weight_fit(const struct stack_tree *tree, uint64_t nanoseconds,
                               struct time_field field, int *shift);

// Whether the scaler has no weight to round.
bool stack_weight_is_exact(const struct stack_tree *tree, const struct scaler *scaler);

#endif
