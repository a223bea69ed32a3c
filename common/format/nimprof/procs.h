// What a run's entries say of its procs. nimprof marks neither the end of an entry nor that of the
// file, so this is all there is to tell whether the last entry has lost its outer frames.
#ifndef FORMAT_NIMPROF_PROCS_H
#define FORMAT_NIMPROF_PROCS_H

#include "base/table/idmap.h"
#include "base/table/intern.h"
#include "format/nimprof/line.h"

struct nimprof_role {
    bool is_root, is_called;
};

// nimprof counts all procs of one name together.
struct nimprof_proc {
    uint64_t unlisted; // its inclusive cost, less that of the entries so far
    uint64_t entry;    // the last one that has it, from 1; or 0
    struct nimprof_role role;
    bool is_module; // a file has this name, as does the frame of that file's top-level code
};

// It starts zeroed.
struct nimprof_procs {
    struct intern names;
    VEC(struct nimprof_proc) procs; // by id in `names`
    struct idmap calls;             // from a proc and its callee to an index in `call_roles`
    VEC(struct nimprof_role) call_roles;
    uint64_t entries;    // how many have begun
    uint64_t cost;       // of the last of them
    VEC(uint32_t) stack; // its procs, the innermost first
};

enum nimprof_ending { NIMPROF_WHOLE, NIMPROF_UNSURE, NIMPROF_CUT };

// Begins an entry, and takes the one before it for whole.
void nimprof_procs_add_entry(struct nimprof_procs *procs, uint64_t cost);

// Adds a frame to that entry.
void nimprof_procs_add_frame(struct nimprof_procs *procs, const struct nimprof_line *frame);

// Whether the last entry ends at its root. `unlisted` is the most that the run can have cost
// outside its entries.
enum nimprof_ending nimprof_procs_ending(const struct nimprof_procs *procs, uint64_t unlisted);

// Frees all, and leaves it as it starts.
void nimprof_procs_clear(struct nimprof_procs *procs);

#endif
