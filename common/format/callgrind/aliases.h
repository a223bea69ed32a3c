// Names in a callgrind body, and the ids that abbreviate them:
//
//     fn=main        a name
//     fn=(1) main    the same, and from here on (1) stands for it
//     fn=(1)
#ifndef FORMAT_CALLGRIND_ALIASES_H
#define FORMAT_CALLGRIND_ALIASES_H

#include "base/table/idmap.h"
#include "base/table/intern.h"
#include "format/callgrind/damage.h"

struct callgrind_alias {
    uint64_t id;
    uint32_t name;
};

// The names that "(n)" stands for. It starts zeroed.
struct callgrind_aliases {
    struct id_table small;
    struct idmap large;
    bool keeping;
    VEC(struct callgrind_alias) replaced; // since the last callgrind_aliases_keep
};

// Reads a name in any of the three spellings, as an id in `names`. False, in silence, if the
// profile's marker follows, which makes the line the program's own output.
bool callgrind_read_name(struct span line, struct callgrind_aliases *aliases, struct intern *names,
                         struct callgrind_damage *damage, uint32_t *name);

// The id in `names` of a name that the file does not give.
uint32_t callgrind_unknown_name(struct intern *names);

// Forked processes go on from the same ids, and give them to different names. The ids that a
// process defines anew after its last fork are its own, so at its end they get back what they meant
// at that fork, for the processes that follow.
void callgrind_aliases_keep(struct callgrind_aliases *aliases);
void callgrind_aliases_restore(struct callgrind_aliases *aliases);

void callgrind_aliases_free(struct callgrind_aliases *aliases);

#endif
