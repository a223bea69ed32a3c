// Rewrites what stands between the semicolons of line after line. In sorted stacks a line shares
// most of its fields with the one before, and those are copied from the output.
#ifndef FORMAT_COLLAPSED_FIELDS_H
#define FORMAT_COLLAPSED_FIELDS_H

#include "base/mem.h"
#include "base/table/memo.h"

// It starts as {memo}.
struct collapsed_fields {
    struct memo memo;

    struct span last;
    size_t last_out;                      // where its rewriting begins
    VEC(struct collapsed_field_end) ends; // of its fields
};

// Adds `text` with each field rewritten. `text`, and all that `out` holds, must stay as they are
// for the next call, unless collapsed_fields_restart comes between.
void collapsed_fields_rewrite(struct collapsed_fields *fields, struct span text, struct buf *out);

static inline void collapsed_fields_restart(struct collapsed_fields *fields)
{
    fields->last.size = 0;
}

void collapsed_fields_free(struct collapsed_fields *fields);

#endif
