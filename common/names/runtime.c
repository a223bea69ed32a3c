#include "names/runtime.h"

#include "base/mem.h"
#include "names/expression.h"

// samply drops the first underscore of every symbol, so it is optional wherever a name has one.
#define C_ALLOCATION                                                                               \
    "(_?_GI_)?(_?_libc_|_?int_)?(malloc|calloc|realloc|free)|free_sized|malloc_consolidate|"       \
    "_?mi_[a-z0-9_]+|operator (new|delete)(\\[])?"

// Parameters, a symbol's version, and the suffix of a clone.
#define PARAMETERS "(\\(.*\\)|@.*)?"
#define CLONE "(( | \\[clone )?\\.([a-z_]+\\.[0-9]|cold).*)?"

#define LEAN(names) "^(" names ")" PARAMETERS CLONE "$"
// A namesake in another module is the program's own.
#define NIM(names)                                                                                 \
    "^(system::)?(" names ")(__system_u?[0-9]+)?" PARAMETERS "( \\[system])?" CLONE "$"

// An instance of a generic procedure is named for a module that uses it.
#define NIM_GENERIC(names)                                                                         \
    "^([a-z]+::)?(" names ")(__[A-Za-z0-9]+_u?[0-9]+)?" PARAMETERS "( \\[[^]]*])?" CLONE "$"

#define NIM_COPYING                                                                                \
    NIM("nimAsgnStrV2|nimPrepareStrMutation[A-Za-z0-9]*|copyString(RC1)?|cstrToNimstr|toNimStr|"   \
        "nim(Int|Char|Bool|Float)ToStr|addChar|newStringUninit|substr|generic(Seq)?Assign(Aux)?")
#define NIM_GROWING                                                                                \
    NIM_GENERIC("add|setLen|newSeq(OfCap|Uninit)?|grow|&|[$]|=copy|=dup|addInt(Impl)?|addChars")

// A text_rewriter that gives one of Lean's boxing wrappers the name of its function.
static bool unbox(void *unused, struct span name, struct buf *out)
{
    (void)unused;
    static const struct {
        const char *boxed, *plain;
    } spellings[] = {{" [boxed]", ""},    {" [boxed, ", " ["}, {", boxed]", "]"},
                     {", boxed, ", ", "}, {"___boxed", ""},    {"._boxed", ""}};
    for (size_t i = 0; i < COUNT_OF(spellings) && span_contains(name, "boxed"); i++) {
        size_t at = span_find(name, spellings[i].boxed);
        if (at == SPAN_NONE)
            continue;
        buf_add(out, span_head(name, at));
        buf_add_string(out, spellings[i].plain);
        buf_add(out, span_from(name, at + strlen(spellings[i].boxed)));
        return true;
    }
    buf_add(out, name);
    return false;
}

static bool is_lean_form_of(struct span name, struct span function)
{
    if (span_shared_prefix(name, function) < function.size)
        return false;
    struct span rest = span_from(name, function.size);
    return rest.size == 0 || span_starts(rest, " ") || span_starts(rest, "___") ||
           span_starts(rest, "._");
}

const struct runtime runtimes[] = {
    [RUNTIME_LEAN] =
        {"lean", "Lean",
         LEAN("<apply/.*>|lean_apply_[0-9mn]+|lean::(curry|fix_args)|lean_[a-z0-9]+_once_cold"),
         LEAN(C_ALLOCATION "|lean_(alloc|free|del|dec|inc|box|unbox)(_[a-z0-9_]+)?|"
                           "lean_(runtime_)?mark_(mt|multi_threaded|persistent)|lean::(de)?alloc"),
         unbox, is_lean_form_of,
         LEAN("lean_(mk_(ascii_|empty_)?(string|array)|copy|string|array|byte_array|float_array|"
              "list_to_array|nat|int|big|cstr|st|mk_ref|task_pure)(_[a-z0-9_]+)?|"
              "lean::(alloc_mpz|mpz|mk_cnstr|mk_(ascii_)?string|utf8_|push_unicode_).*|(void "
              ")?std::.*|_?_gmp.*|"
              "0x[0-9a-f]+ \\[libgmp.*")},
    [RUNTIME_NIM] =
        {"nim", "Nim", NIM("nimFrame|popFrame|nimErrorFlag|nimDestroyAndDispose"),
         NIM(C_ALLOCATION
             "|(de|re)?alloc(Shared)?0?(Impl)?|(raw|aligned)(Alloc|Dealloc|Realloc)0?|"
             "(newObj|nimNewObj|rawNewObj|newSeqPayload|rawNewString)[A-Za-z1]*|growObj|"
             "newSeq(RC1)?|nimNewSeqOfCap|incrSeqV[23]|setLength(Str|Seq)(V2)?|"
             "resizeString|prepare(Seq)?Add(Uninit)?|"
             "mnewString|nimRawDispose|(nimInc|nimDec|inc|dec|asgn|unsureAsgn)Ref[A-Za-z]*|"
             "nimGC(un)?ref[A-Za-z1]*|(rtlAdd|add|collect)ZCT|collect(CT|Cycles)[A-Za-z]*|"
             "(get|free|dealloc)(Small|Big|Huge)Chunk|(remember|register|unregister)Cycle"),
         .allocating = NIM_COPYING "|" NIM_GROWING},
    [RUNTIME_R] =
        {"r", "R",
         "^(base::)?(try|tryCatch(List|One)?|doTryCatch|withCallingHandlers|withRestarts|"
         "withRestartList|withOneRestart|doWithOneRestart|suppress(Warnings|Messages)|eval|evalq|"
         "eval\\.parent|local|withVisible|do\\.call|force|forceAndCall|Recall|UseMethod|NextMethod|"
         "standardGeneric)$",
         .holds_lines = true},
};

bool runtime_leads(const struct runtime *runtime, const struct span *names, size_t count,
                   bool of_heap)
{
    const char *const texts[] = {runtime->passing, runtime->closing,
                                 of_heap ? runtime->allocating : NULL};
    size_t rows = 0;
    bool is_first = false;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (!texts[i])
            continue;
        struct expression expression;
        expression_of_bytes(&expression, texts[i]);
        for (size_t row = 0; row < count; row++) {
            bool matches = expression_matches(&expression, names[row]);
            rows += matches;
            is_first |= matches && row == 0;
        }
        expression_free(&expression);
    }
    return is_first || (rows > 1 && 3 * rows >= count);
}

static bool starts_with_any(struct span text, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_starts(text, prefixes[i]))
            return true;
    return false;
}

static bool is_sign_of_lean(struct span symbol)
{
    static const char *const runtime[] = {
        "lean_alloc_",  "lean_apply_",   "lean_dec_ref",    "lean_del_core",
        "lean_free_",   "lean_inc_",     "lean_initialize", "lean_io_",
        "lean_mark_",   "lean_mk_",      "lean_nat_",       "lean_array_",
        "lean_string_", "lean_run_main", "lean::",          "l_Lean_"};
    // macOS puts an underscore in front.
    span_skip(&symbol, "_");
    if (!span_starts(symbol, "l"))
        return false;
    return starts_with_any(symbol, runtime, COUNT_OF(runtime)) || span_is(symbol, "lean_main") ||
           ((span_starts(symbol, "l_") || span_starts(symbol, "lp_")) &&
            (span_contains(symbol, "___boxed") || span_contains(symbol, "___lam") ||
             span_contains(symbol, "___redArg") || span_contains(symbol, "___spec__")));
}

static bool is_sign_of_nim(struct span symbol)
{
    static const char *const runtime[] = {"NimMain",       "nimFrame",     "nimGC",     "nimNewObj",
                                          "nimRawDispose", "nimErrorFlag", "nimZeroMem"};
    span_skip(&symbol, "_");
    size_t at = span_find(symbol, "__system_");
    struct span id = span_from(symbol, at == SPAN_NONE ? symbol.size : at + strlen("__system_"));
    span_skip(&id, "u");
    return starts_with_any(symbol, runtime, COUNT_OF(runtime)) ||
           (id.size && is_digit(id.data[0])) || span_contains(symbol, "tyObject_") ||
           span_ends(symbol, " [system]");
}

static bool is_sign_of_r(struct span name)
{
    static const char *const runtime[] = {"doTryCatch", "withCallingHandlers", "withVisible",
                                          "do.call",    "eval.parent",         "standardGeneric",
                                          "NextMethod"};
    span_skip(&name, "base::");
    return span_is_one_of(name, runtime, COUNT_OF(runtime));
}

bool runtime_is_sign(enum runtime_id runtime, struct span symbol)
{
    return runtime == RUNTIME_LEAN  ? is_sign_of_lean(symbol)
           : runtime == RUNTIME_NIM ? is_sign_of_nim(symbol)
                                    : is_sign_of_r(symbol);
}
