// What stands on R's lines besides frames. Each function says whether it found its part.
#ifndef FORMAT_RPROF_LINE_H
#define FORMAT_RPROF_LINE_H

#include "base/text/span.h"

// Takes ":small:large:nodes:duplications:" off the front.
bool rprof_skip_heap(struct span *line, uint64_t heap[4]);

// Takes "8048 :" or "new page:" off the front. A new page has no size.
bool rprof_skip_allocation(struct span *line, uint64_t *bytes);

// Takes "#File 1: " off the front.
bool rprof_skip_file_number(struct span *line, uint64_t *number);

// Takes a header off the end, where it follows half a sample if R was killed.
bool rprof_chop_header(struct span *line, uint64_t *interval, bool *has_memory);

// Whether a line is one of Rprofmem's.
bool rprof_line_is_allocation(struct span line);

// The index of the last "#File", allocation or heap that begins in the middle of a line, where one
// line was cut and the next is glued to it; or SPAN_NONE. `frames` is what follows the line's own
// prefix. Rprof's lines hold no allocations, and Rprofmem's nothing else.
size_t rprof_find_glued(struct span frames, bool is_rprofmem);

// Whether a profile can begin with this line: a header, or one of Rprofmem's.
bool rprof_line_opens(struct span line);

#endif
