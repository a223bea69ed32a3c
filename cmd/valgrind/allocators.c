#include "allocators.h"

#include "code.h"
#include "pub_tool_basics.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_seqmatch.h"

// Patterns, in which * stands for any text, and ? for any character.
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

// Placement new and delete have other parameters.
#define OPERATOR(name, parameters)                                                                 \
    "operator " name "*(" parameters ")", "operator " name "*(" parameters ", std::nothrow_t*)",   \
        "operator " name "*(" parameters ", std::align_val_t*)"
#define MIMALLOC(name)                                                                             \
    "mi_" name, "mi_" name "_small", "mi_" name "_aligned", "mi_" name "_aligned_at"
#define NIM(name) name "__system_*", "system::" name "(*"

// Of the names that one function has, the core may give any, so all must be here.
static const struct {
    const char *const *names;
    struct allocator allocator;
} table[] = {
    // C and C++, with jemalloc's additions.
    {NAMES("malloc", "valloc", "pvalloc", "mallocx", OPERATOR("new", "unsigned long")),
     {.size = 1}},
    {NAMES("memalign", "aligned_alloc"), {.size = 2}},
    {NAMES("calloc"), {.count = 1, .size = 2}},
    {NAMES("realloc", "reallocf", "rallocx"), {.old_block = 1, .size = 2}},
    {NAMES("reallocarray"), {.old_block = 1, .count = 2, .size = 3}},
    {NAMES("posix_memalign"), {ALLOCATOR_STORES_BLOCK, .size = 3}},
    {NAMES("strdup", "strndup"), {ALLOCATOR_COPIES_STRING}},
    {NAMES("free", "cfree", "free_sized", "free_aligned_sized", "dallocx", "sdallocx",
           OPERATOR("delete", "void?"), OPERATOR("delete", "void?, unsigned long")),
     {ALLOCATOR_FREES, .old_block = 1}},

    // Rust. Newer releases put these in a crate.
    {NAMES("*__rust_alloc", "*__rust_alloc_zeroed"), {.size = 1}},
    {NAMES("*__rust_realloc"), {.old_block = 1, .size = 4, .defers = true}},
    {NAMES("*__rust_dealloc"), {ALLOCATOR_FREES, .old_block = 1}},

    // mimalloc, whose functions are inlined into each other.
    {NAMES(MIMALLOC("malloc"), MIMALLOC("zalloc"), "mi_valloc", "mi_pvalloc", "mi_new",
           "mi_new_nothrow", "mi_new_aligned*"),
     {.size = 1}},
    {NAMES(MIMALLOC("heap_malloc"), MIMALLOC("heap_zalloc"), "mi_heap_alloc_new", "mi_memalign",
           "mi_aligned_alloc"),
     {.size = 2}},
    {NAMES(MIMALLOC("calloc"), "mi_mallocn", "mi_new_n"), {.count = 1, .size = 2}},
    {NAMES(MIMALLOC("heap_calloc"), "mi_heap_mallocn", "mi_heap_alloc_new_n"),
     {.count = 2, .size = 3}},
    {NAMES(MIMALLOC("realloc"), MIMALLOC("rezalloc"), "mi_reallocf", "mi_new_realloc", "mi_expand"),
     {.old_block = 1, .size = 2}},
    {NAMES(MIMALLOC("heap_realloc"), MIMALLOC("heap_rezalloc"), "mi_heap_reallocf"),
     {.old_block = 2, .size = 3}},
    {NAMES(MIMALLOC("recalloc"), "mi_reallocn", "mi_reallocarray", "mi_new_reallocn"),
     {.old_block = 1, .count = 2, .size = 3}},
    {NAMES(MIMALLOC("heap_recalloc"), "mi_heap_reallocn"), {.old_block = 2, .count = 3, .size = 4}},
    {NAMES("mi_posix_memalign"), {ALLOCATOR_STORES_BLOCK, .size = 3}},
    {NAMES("mi_strdup", "mi_strndup", "mi_realpath", "mi_heap_strdup", "mi_heap_strndup",
           "mi_heap_realpath"),
     {ALLOCATOR_COPIES_STRING}},
    {NAMES("mi_free", "mi_free_size*", "mi_free_aligned", "mi_cfree"),
     {ALLOCATOR_FREES, .old_block = 1}},

    // The names that the core prefers for some of tcmalloc's operators.
    {NAMES("tc_new_nothrow", "tc_new_aligned*", "tc_newarray_*"), {.size = 1}},
    {NAMES("tc_delete_nothrow", "tc_delete_aligned*", "tc_delete_sized*", "tc_deletearray_*",
           "tc_free_sized"),
     {ALLOCATOR_FREES, .old_block = 1}},

    // Lean's allocator of small objects. The last two get the memory that it divides up.
    {NAMES("lean_alloc_small", "lean::alloc(unsigned long)"), {.size = 1}},
    {NAMES("lean_free_small", "lean::dealloc(void?, unsigned long)"),
     {ALLOCATOR_FREES, .old_block = 1}},
    {NAMES("lean::initialize_alloc()", "lean::init_thread_heap()"), {ALLOCATOR_FREES}},

    // Nim, under refc, arc and orc.
    {NAMES(NIM("getBigChunk")), {ALLOCATOR_NIM_GETS_CHUNK}},
    {NAMES(NIM("freeBigChunk")), {ALLOCATOR_NIM_FREES_CHUNK}},
    {NAMES(NIM("rawAlloc"), NIM("alloc*")), {ALLOCATOR_NIM_OTHER}},
};

// The C library's own names, and jemalloc's when it is built to stand beside that.
static const char *skip_prefix(const char *name)
{
    static const char *const prefixes[] = {"__libc_", "je_", "_rjem_"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (VG_(strncmp)(name, prefixes[i], VG_(strlen)(prefixes[i])) == 0)
            return name + VG_(strlen)(prefixes[i]);
    return name;
}

static const struct allocator *find(const char *name)
{
    // No allocator has a longer name. A symbol's version is left out.
    char plain[128];
    name = skip_prefix(name);
    size_t size = VG_(strcspn)(name, "@");
    if (size >= sizeof plain)
        return NULL;
    VG_(memcpy)(plain, name, size);
    plain[size] = '\0';
    for (size_t i = 0; i < sizeof table / sizeof *table; i++)
        for (const char *const *pattern = table[i].names; *pattern; pattern++)
            if (VG_(string_match)(*pattern, plain))
                return &table[i].allocator;
    return NULL;
}

// The dynamic linker has copies of its own, for the time before there is a heap.
const struct allocator *allocators_at(uintptr_t address)
{
    uint32_t function = code_at(address).function;
    const struct allocator *allocator = find(code_functions()[function].name);
    const DebugInfo *info = allocator ? VG_(find_DebugInfo)(VG_(current_DiEpoch)(), address) : NULL;
    return info && VG_(string_match)("ld-linux*", VG_(DebugInfo_get_soname)(info)) ? NULL
                                                                                   : allocator;
}
