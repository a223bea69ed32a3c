#include "format/nimprof/procs.h"

static uint32_t add_proc(struct nimprof_procs *procs, struct span name)
{
    uint32_t id = intern_add(&procs->names, name);
    if (id == procs->procs.count)
        VEC_PUSH(procs->procs, (struct nimprof_proc){0});
    return id;
}

// The proc at this index of the stack, with its callee.
static struct idmap_key call_at(const struct nimprof_procs *procs, size_t i)
{
    return (struct idmap_key){procs->stack.at[i], i ? procs->stack.at[i - 1] : NO_ID};
}

static void note_roles(struct nimprof_procs *procs)
{
    // The last frame of a stack that nimprof has shortened may be either.
    for (size_t i = 0; i < MIN(procs->stack.count, NIMPROF_MOST_FRAMES - 1); i++) {
        uint32_t call = idmap_add(&procs->calls, call_at(procs, i), procs->call_roles.count);
        if (call == procs->call_roles.count)
            VEC_PUSH(procs->call_roles, (struct nimprof_role){0});
        struct nimprof_role *of_proc = &procs->procs.at[procs->stack.at[i]].role;
        struct nimprof_role *of_call = &procs->call_roles.at[call];
        if (i + 1 == procs->stack.count)
            of_proc->is_root = of_call->is_root = true;
        else
            of_proc->is_called = of_call->is_called = true;
    }
}

void nimprof_procs_add_entry(struct nimprof_procs *procs, uint64_t cost)
{
    note_roles(procs);
    procs->entries++;
    procs->cost = cost;
    procs->stack.count = 0;
}

void nimprof_procs_add_frame(struct nimprof_procs *procs, const struct nimprof_line *frame)
{
    uint32_t module = add_proc(procs, frame->module), id = add_proc(procs, frame->name);
    procs->procs.at[module].is_module = true;
    struct nimprof_proc *proc = &procs->procs.at[id];
    if (proc->entry == 0)
        proc->unlisted = frame->cost;
    if (proc->entry != procs->entries)
        proc->unlisted -= MIN(procs->cost, proc->unlisted);
    proc->entry = procs->entries;
    VEC_PUSH(procs->stack, id);
}

// The greatest unlisted cost among the procs that the last entry lacks.
static uint64_t most_unlisted(const struct nimprof_procs *procs)
{
    uint64_t most = 0;
    for (size_t i = 0; i < procs->procs.count; i++)
        if (procs->procs.at[i].entry != procs->entries)
            most = MAX(most, procs->procs.at[i].unlisted);
    return most;
}

// The proc main of main.nim has the name of the root, and only their callees tell them apart.
static enum nimprof_ending ending_by_callee(const struct nimprof_procs *procs)
{
    uint32_t call = idmap_find(&procs->calls, call_at(procs, procs->stack.count - 1));
    if (call == NO_ID)
        return NIMPROF_UNSURE;
    struct nimprof_role role = procs->call_roles.at[call];
    return !role.is_root ? NIMPROF_CUT : role.is_called ? NIMPROF_UNSURE : NIMPROF_WHOLE;
}

enum nimprof_ending nimprof_procs_ending(const struct nimprof_procs *procs, uint64_t unlisted)
{
    size_t count = procs->stack.count;
    if (count >= NIMPROF_MOST_FRAMES)
        return NIMPROF_WHOLE;
    if (count == 0 || span_is(intern_get(&procs->names, VEC_LAST(procs->stack)), NIMPROF_GAP))
        return NIMPROF_CUT;
    struct nimprof_proc last = procs->procs.at[VEC_LAST(procs->stack)];
    uint64_t most = most_unlisted(procs);
    bool lacks_proc = most > unlisted; // one has cost that can be nowhere but in this entry
    if (last.role.is_root && !last.role.is_called)
        return lacks_proc ? NIMPROF_UNSURE : NIMPROF_WHOLE;
    if (lacks_proc)
        return NIMPROF_CUT;
    if (!last.role.is_called)
        return last.is_module ? NIMPROF_WHOLE : NIMPROF_UNSURE;
    // A thread may start in a proc that is also called, but then the callers' costs leave no room.
    if (!last.role.is_root)
        return most >= procs->cost ? NIMPROF_CUT : NIMPROF_UNSURE;
    return last.is_module ? ending_by_callee(procs) : NIMPROF_UNSURE;
}

void nimprof_procs_clear(struct nimprof_procs *procs)
{
    intern_free(&procs->names);
    free(procs->procs.at);
    idmap_free(&procs->calls);
    free(procs->call_roles.at);
    free(procs->stack.at);
    *procs = (struct nimprof_procs){0};
}
