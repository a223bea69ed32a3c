// The words and figures on a flame graph, escaped for XML. script/text.js writes the same for what
// the script draws, and tests/interop/browser holds the two together.
#ifndef VIEW_FLAME_TEXT_H
#define VIEW_FLAME_TEXT_H

#include "view/flame/flame.h"

// Adds as much of a name as fits `cells` of a monospaced font, keeping its end:
//
//     Shop.Cart.total (cart.R:12)   Shop.Cart.total …t.R:12)   Shop.Cart.total…   …total
void flame_add_label(struct buf *out, struct flame_name name, size_t cells);

// Adds as much of the start of any text as fits.
void flame_add_start(struct buf *out, struct span text, size_t cells);

// Adds a cost in full, as in "12,340 ns", or a size such as "35.84 MiB".
void flame_add_amount(struct buf *out, const struct flame *flame, uint64_t cost);

// Adds "(1,234 ns, 5.67%)", and in a differential a line such as "before: 1,000 ns; +234 ns,
// +23.40%".
void flame_add_figures(struct buf *out, const struct flame *flame, struct flame_cost cost);

// Adds only the change: "+234 ns, +23.40%", "new", "gone" or "no change".
void flame_add_change(struct buf *out, const struct flame *flame, struct flame_cost cost);

#endif
