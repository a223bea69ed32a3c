#include "stacks/transform/runtime.h"

#include "names/pattern.h"
#include "stacks/transform/shape.h"
#include "stacks/transform/trim.h"

#define C_ALLOCATION                                                                               \
    "(__GI_)?(__libc_|_int_)?(malloc|calloc|realloc|free)|free_sized|malloc_consolidate|"          \
    "_?mi_[a-z0-9_]+|operator (new|delete)(\\[])?"

// Parameters, a symbol's version, and the suffix of a clone.
#define PARAMETERS "(\\(.*\\)|@.*)?"
#define CLONE "(( | \\[clone )?\\.([a-z_]+\\.[0-9]|cold).*)?"

#define LEAN(names) "^(" names ")" PARAMETERS CLONE "$"
// A namesake in another module is the program's own.
#define NIM(names)                                                                                 \
    "^(system::)?(" names ")(__system_u?[0-9]+)?" PARAMETERS "( \\[system])?" CLONE "$"

static const struct runtime {
    const char *passing; // these lead on to the program's own code
    const char *closing; // all beneath these is the runtime's too; may be NULL
} runtimes[] = {
    [STACK_RUNTIME_LEAN] =
        {LEAN("<apply/.*>|lean_apply_[0-9mn]+|lean::(curry|fix_args)|lean_[a-z0-9]+_once_cold"),
         LEAN(C_ALLOCATION "|lean_(alloc|free|del|dec|inc|box|unbox)(_[a-z0-9_]+)?|"
                           "lean_(runtime_)?mark_(mt|multi_threaded|persistent)|lean::(de)?alloc")},
    [STACK_RUNTIME_NIM] =
        {NIM("nimFrame|popFrame|nimErrorFlag|nimDestroyAndDispose"),
         NIM(C_ALLOCATION
             "|(de|re)?alloc(Shared)?0?(Impl)?|(raw|aligned)(Alloc|Dealloc|Realloc)0?|"
             "(newObj|nimNewObj|rawNewObj|newSeqPayload|rawNewString)[A-Za-z1]*|growObj|"
             "newSeq(RC1)?|nimNewSeqOfCap|incrSeqV[23]|setLength(Str|Seq)(V2)?|"
             "resizeString|prepare(Seq)?Add(Uninit)?|"
             "mnewString|nimRawDispose|(nimInc|nimDec|inc|dec|asgn|unsureAsgn)Ref[A-Za-z]*|"
             "nimGC(un)?ref[A-Za-z1]*|(rtlAdd|add|collect)ZCT|collect(CT|Cycles)[A-Za-z]*|"
             "(remember|register|unregister)Cycle")},
    [STACK_RUNTIME_R] =
        {"^(base::)?(try|tryCatch(List|One)?|doTryCatch|withCallingHandlers|withRestarts|"
         "withRestartList|withOneRestart|doWithOneRestart|suppress(Warnings|Messages)|eval|evalq|"
         "eval\\.parent|local|withVisible|do\\.call|force|forceAndCall|Recall|UseMethod|NextMethod|"
         "standardGeneric)$"},
};

// Marks the frames whose name the expression matches, and says whether there are any.
static bool mark_names(const struct stack_tree *tree, const char *text, bool *marked)
{
    regex_t expression;
    pattern_compile(&expression, text, "hide-runtime");
    struct buf name = {0};
    bool any = false;
    for (uint32_t frame = 0; frame < frames_count(&tree->frames); frame++) {
        buf_set(&name, frame_function(frames_get(&tree->frames, frame)));
        if (regexec(&expression, buf_string(&name), 0, NULL, 0) == 0)
            any = marked[frame] = true;
    }
    buf_free(&name);
    regfree(&expression);
    return any;
}

// A text_rewriter that gives one of Lean's boxing wrappers the label of its function.
static bool unbox(void *unused, struct span label, struct buf *out)
{
    (void)unused;
    static const struct {
        const char *boxed, *plain;
    } spellings[] = {{" [boxed]", ""},    {" [boxed, ", " ["}, {", boxed]", "]"},
                     {", boxed, ", ", "}, {"___boxed", ""},    {"._boxed", ""}};
    for (size_t i = 0; i < COUNT_OF(spellings) && span_contains(label, "boxed"); i++) {
        size_t at = span_find(label, spellings[i].boxed);
        if (at == SPAN_NONE)
            continue;
        buf_add(out, span_head(label, at));
        buf_add_string(out, spellings[i].plain);
        buf_add(out, span_from(label, at + strlen(spellings[i].boxed)));
        return true;
    }
    buf_add(out, label);
    return false;
}

// Whether a label is that of the function, with or without what the compiler adds to a name.
static bool is_form_of(struct span label, struct span function)
{
    if (span_shared_prefix(label, function) < function.size)
        return false;
    struct span rest = span_from(label, function.size);
    return rest.size == 0 || span_starts(rest, " ") || span_starts(rest, "___") ||
           span_starts(rest, "._");
}

// Marks the wrappers that are seen to call their function, and says whether there is any wrapper.
// The others have it inlined, as most lambdas' have, and hiding them would hide the program's work.
static bool mark_wrappers(const struct stack_tree *tree, bool *marked)
{
    size_t *stems = mem_alloc(frames_count(&tree->frames), sizeof *stems); // 0 for no wrapper
    struct buf plain = {0};
    bool any = false;
    for (uint32_t frame = 0; frame < frames_count(&tree->frames); frame++) {
        plain.size = 0;
        struct span label = frames_label(&tree->frames, frame);
        if (unbox(NULL, label, &plain)) {
            any = true;
            stems[frame] = MIN(span_shared_prefix(label, buf_span(&plain)), span_index(label, ' '));
        }
    }
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        uint32_t caller = tree->nodes.at[node].parent, frame = tree->nodes.at[caller].frame;
        if (caller != STACK_ROOT && stems[frame] && !marked[frame])
            marked[frame] = is_form_of(stack_tree_label(tree, node),
                                       span_head(stack_tree_label(tree, caller), stems[frame]));
    }
    buf_free(&plain);
    free(stems);
    return any;
}

bool stack_runtime_hide(struct stack_tree *tree, enum stack_runtime runtime)
{
    bool *marked = mem_alloc(frames_count(&tree->frames), sizeof *marked);
    bool any = runtimes[runtime].closing && mark_names(tree, runtimes[runtime].closing, marked);
    if (any)
        stack_trim(tree, STACK_UNTIL, marked);
    any |= mark_names(tree, runtimes[runtime].passing, marked);
    if (runtime == STACK_RUNTIME_LEAN)
        any |= mark_wrappers(tree, marked);
    // R puts the line of a script on the frame that evaluates it, which is often one of these.
    stack_trim_hide(tree, (struct stack_hiding){marked, FRAME_HIDDEN, runtime == STACK_RUNTIME_R});
    if (runtime == STACK_RUNTIME_LEAN)
        stack_shape_rename(tree, unbox, NULL);
    free(marked);
    return any;
}
