#include "code.h"

#include "machine.h"
#include "pub_tool_deduppoolalloc.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"

// What Callgrind writes for an object or a file that is not known.
#define UNKNOWN "???"

enum {
    POOL_SIZE = 1 << 18, // bytes that the core's pools grow by
    KIND_BITS = 3,       // hold an enum code_kind
};

static struct {
    DedupPoolAlloc *strings;
    DedupPoolAlloc *numbers; // of functions, by object, file and name
    struct profile_function *functions;
    uint32_t count, capacity;
    struct map codes; // by address, the function and then the kind
} known;

static const char *intern(const char *text)
{
    return VG_(allocEltDedupPA)(known.strings, VG_(strlen)(text) + 1, text);
}

static uint32_t number_of(struct profile_function function)
{
    const char *key[] = {function.object, function.file, function.name};
    uint32_t number = VG_(allocFixedEltDedupPA)(known.numbers, sizeof key, key);
    if (number >= known.capacity) {
        known.capacity = 2 * number;
        known.functions = host_resize(known.functions, known.capacity * sizeof function);
    }
    if (number >= known.count) {
        known.functions[number] = function;
        known.count = number + 1;
    }
    return number;
}

void code_init(void)
{
    known.strings = VG_(newDedupPA)(POOL_SIZE, 1, VG_(malloc), "cg-record", VG_(free));
    known.numbers = VG_(newDedupPA)(POOL_SIZE, sizeof(char *), VG_(malloc), "cg-record", VG_(free));
    // The first number is TREE_FOLDED_FUNCTION.
    number_of((struct profile_function){intern(UNKNOWN), intern(UNKNOWN), intern("[folded]")});
}

// A compiler moves a function's rare paths to "f.cold", "f.cold.1" or "f() [clone .cold]", and
// jumps there and back. That is no call.
static bool is_cold_part(const char *name)
{
    const char *suffix = VG_(strstr)(name, ".cold");
    if (!suffix)
        return false;
    char next = suffix[sizeof ".cold" - 1];
    return next == '\0' || next == '.' || next == ']';
}

bool code_is_start(uintptr_t address)
{
    const char *name;
    return VG_(get_fnname_if_entry)(VG_(current_DiEpoch)(), address, &name) && !is_cold_part(name);
}

bool code_is_stub(uintptr_t address)
{
    const char *name;
    return machine_is_stub(address) && !VG_(get_fnname)(VG_(current_DiEpoch)(), address, &name);
}

// As objdump and addr2line count, or the address itself outside any object.
static uintptr_t offset_in_object(uintptr_t address)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);
    for (const DebugInfo *info = NULL; segment && (info = VG_(next_DebugInfo)(info));) {
        Addr text = VG_(DebugInfo_get_text_avma)(info);
        if (text >= segment->start && text <= segment->end)
            return address - (uintptr_t)VG_(DebugInfo_get_text_bias)(info);
    }
    return address;
}

static void find_source(uintptr_t address, struct profile_function *function)
{
    const char *file, *folder;
    if (!VG_(get_filename_linenum)(VG_(current_DiEpoch)(), address, &file, &folder,
                                   &function->line)) {
        function->file = intern(UNKNOWN);
    } else if (folder[0] == '\0' || file[0] == '/') {
        function->file = intern(file);
    } else {
        char *path = host_alloc(VG_(strlen)(folder) + VG_(strlen)(file) + 2);
        VG_(sprintf)(path, "%s/%s", folder, file);
        function->file = intern(path);
        host_free(path);
    }
}

static struct code look_up(uintptr_t address)
{
    DiEpoch epoch = VG_(current_DiEpoch)();
    struct profile_function function = {0};
    enum code_kind kind;
    const char *text;
    function.object = intern(VG_(get_objname)(epoch, address, &text) ? text : UNKNOWN);
    if (VG_(get_fnname)(epoch, address, &text)) {
        function.name = intern(text);
        kind = code_is_start(address) ? CODE_START : CODE_INSIDE;
    } else {
        char name[sizeof "0x" + 2 * sizeof address];
        VG_(sprintf)(name, "0x%lx", (UWord)offset_in_object(address));
        function.name = intern(name);
        kind = machine_is_stub(address) ? CODE_STUB : CODE_UNNAMED;
    }
    find_source(address, &function);
    return (struct code){kind, number_of(function)};
}

struct code code_at(uintptr_t address)
{
    uint32_t both = map_get(&known.codes, address);
    if (both)
        return (struct code){(enum code_kind)(both % (1 << KIND_BITS)), both >> KIND_BITS};
    struct code code = look_up(address);
    // A program may call through a null pointer.
    if (address)
        map_set(&known.codes, address, code.function << KIND_BITS | code.kind);
    return code;
}

void code_forget(uintptr_t address)
{
    if (map_get(&known.codes, address))
        map_set(&known.codes, address, 0);
}

const struct profile_function *code_functions(void)
{
    return known.functions;
}

uint32_t code_function_count(void)
{
    return known.count;
}
