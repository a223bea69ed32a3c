// Names in a callgrind body, and the ids that abbreviate them:
//
//     fn=main        a name
//     fn=(1) main    the same, and from here on (1) stands for it
//     fn=(1)
#ifndef FORMAT_CALLGRIND_ALIASES_H
#define FORMAT_CALLGRIND_ALIASES_H

#include "base/idmap.h"
#include "base/intern.h"
#include "format/callgrind/damage.h"

// The names that "(n)" stands for. It starts zeroed.
struct callgrind_aliases {
    struct id_table small;
    struct idmap large;
};

// Reads a name in any of the three spellings, as an id in `names`. False, in silence, if the
// profile's marker follows, which makes the line the program's own output.
bool callgrind_read_name(struct span line, struct callgrind_aliases *aliases, struct intern *names,
                         struct callgrind_damage *damage, uint32_t *name);

// The id in `names` of a name that the file does not give.
uint32_t callgrind_unknown_name(struct intern *names);

void callgrind_aliases_free(struct callgrind_aliases *aliases);

#endif
