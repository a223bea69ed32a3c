// The words and figures on a flame graph, escaped for XML. script/text.js writes the same for what
// the script draws, and tests/interop/browser holds the two together.
#ifndef VIEW_FLAME_TEXT_H
#define VIEW_FLAME_TEXT_H

#include "view/flame/flame.h"

// Adds the name with this id, or else the first of its labels that fits `cells` of a monospaced
// font, or else the end of the last:
//
//     Shop.Cart.total (cart.R:12)   Shop.Cart.total:12   Shop.Cart.total…   …total
void flame_add_label(struct buf *out, const struct flame *flame, uint32_t id, size_t cells);

// Adds as much of the start of any text as fits.
void flame_add_start(struct buf *out, struct span text, size_t cells);

// Adds a cost with its unit, as in "12,340 Ir", "2.43 ms" or "35.84 MiB".
void flame_add_amount(struct buf *out, const struct flame *flame, uint64_t cost);

// Adds "(1,234 Ir, 5.67%)" for a frame, and in a differential a line such as "before: 1,000 Ir;
// +234 Ir, +23.40%".
void flame_add_figures(struct buf *out, const struct flame *flame, uint32_t index);

// Adds only the change, as in "+234 Ir, +23.40%", "+234 Ir, path added", "new" or "no change".
void flame_add_change(struct buf *out, const struct flame *flame, uint32_t index);

#endif
