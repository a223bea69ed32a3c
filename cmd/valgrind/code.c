#include "code.h"

#include "machine.h"
#include "pub_tool_deduppoolalloc.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "source.h"

// They hold an enum code_kind.
enum { KIND_BITS = 3 };

static struct {
    DedupPoolAlloc *numbers; // of functions, by all but their line
    struct profile_function *functions;
    size_t capacity;
    uint32_t count;
    struct map codes; // by address, the function and then the kind
    struct lines lines;
    bool records_lines;
    enum code_source source;
} known;

static uint32_t number_of(struct profile_function function)
{
    const uintptr_t key[] = {(uintptr_t)function.object, (uintptr_t)function.file,
                             (uintptr_t)function.name, function.inlined};
    uint32_t number = VG_(allocFixedEltDedupPA)(known.numbers, sizeof key, key);
    if (number >= known.count) {
        known.functions = host_make_room(known.functions, &known.capacity, number, sizeof function);
        known.functions[number] = function;
        known.count = number + 1;
    }
    return number;
}

void code_init(bool records_lines)
{
    source_init(known.records_lines = records_lines);
    known.numbers =
        VG_(newDedupPA)(HOST_POOL_SIZE, sizeof(uintptr_t), VG_(malloc), "cg-record", VG_(free));
    // The first number is TREE_FOLDED_FUNCTION.
    const char *unknown = source_intern(SOURCE_UNKNOWN);
    number_of((struct profile_function){unknown, unknown, source_intern("[folded]")});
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

static const char *object_at(uintptr_t address)
{
    const char *name;
    return source_intern(VG_(get_objname)(VG_(current_DiEpoch)(), address, &name) ? name
                                                                                  : SOURCE_UNKNOWN);
}

static struct code look_up(uintptr_t address)
{
    struct profile_function function = {object_at(address), source_intern(SOURCE_UNKNOWN)};
    enum code_kind kind;
    const char *text;
    if (VG_(get_fnname)(VG_(current_DiEpoch)(), address, &text)) {
        function.name = source_intern(text);
        kind = code_is_start(address) ? CODE_START : CODE_INSIDE;
    } else {
        char name[sizeof "0x" + 2 * sizeof address];
        VG_(sprintf)(name, "0x%lx", (UWord)offset_in_object(address));
        function.name = source_intern(name);
        kind = machine_is_stub(address) ? CODE_STUB : CODE_UNNAMED;
    }
    const struct source_frame *frames;
    size_t count = source_frames(address, &frames);
    if (count) {
        function.file = frames[count - 1].file;
        function.line = frames[count - 1].line;
    }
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

// Libraries have a soname, for which the core otherwise gives "NONE". Rust's standard library is
// linked into each program, with its lines.
static bool is_own(uintptr_t address, const char *file)
{
    const DebugInfo *info = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), address);
    return info && VG_(strcmp)(VG_(DebugInfo_get_soname)(info), "NONE") == 0 &&
           !VG_(strstr)(file, "/rustc/") && !VG_(strstr)(file, "/rustc-1.") &&
           !VG_(strstr)(file, "/rust/deps/");
}

uint32_t code_position(uintptr_t address)
{
    const struct source_frame *frames;
    size_t count = known.records_lines ? source_frames(address, &frames) : 0;
    uint32_t position = 0;
    while (count) {
        struct source_frame frame = frames[--count];
        uint32_t inlined = frame.name
                               ? number_of((struct profile_function){object_at(address), frame.file,
                                                                     frame.name, frame.line, true})
                               : 0;
        position = lines_add_position(&known.lines,
                                      (struct position){frame.file, frame.line, inlined, position});
        enum code_source source =
            VG_(strcmp)(frame.file, SOURCE_UNKNOWN) ? CODE_HAS_LINES : CODE_LACKS_FILES;
        if (source > known.source && is_own(address, frame.file))
            known.source = source;
    }
    return position;
}

struct lines *code_lines(void)
{
    return known.records_lines ? &known.lines : NULL;
}

enum code_source code_own_source(void)
{
    return known.source;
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
