// The "key: value" lines in which a profile's unit, event and caveats travel. Collapsed stacks, the
// tree form and cg-record's files have them after "# ", pprof and .nps in their comments.
//
//     unit: 10 ns
//     event: Time_(10ns)
//     caveat: sampled at a grain of 139263, so inclusive costs are approximate
//     exit: status=0
//     children: failed=1
//
// None ends in a word that awk or flamegraph.pl would take for a number. A value that would is
// written as `"level 2" (quoted)`.
#ifndef FORMAT_HEADER_H
#define FORMAT_HEADER_H

#include "stacks/caveats.h"
#include "stacks/unit.h"

#define HEADER_UNIT "unit"
#define HEADER_EVENT "event"
// Of collapsed stacks that have two counts, with its one value.
#define HEADER_COUNTS "counts"
#define HEADER_TWO_COUNTS "old and new"
// The whole line, for a profile of which stack_shape_mixes_files is true.
#define HEADER_MIXED_FILES "files: a function may have lines in several"

// Each adds whole lines that begin with `prefix`, and nothing if there is nothing to say.
void header_add(struct buf *out, const char *prefix, const char *key, struct span value);
void header_add_unit(struct buf *out, const char *prefix, struct unit unit);
void header_add_caveats(struct buf *out, const char *prefix, const struct caveats *caveats);

// Whether a line is `magic` and a version, as the tree form and baselines begin. A program's output
// that lacks its last newline may stand before that.
bool header_is_version(struct span line, const char *magic);

// These two get a line less its prefix, and say whether it is of their kind.
bool header_parse(struct span line, const char *key, struct span *value);
bool header_take_caveat(struct span line, struct caveats *caveats);

#endif
