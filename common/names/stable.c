#include "names/stable.h"

#include "base/mem.h"

enum { RUST_HASH_DIGITS = 16, LONGEST_PATH = 4096 };

// A profiler may have added a mark such as _[j].
static bool ends_word(struct span rest)
{
    return rest.size == 0 || !is_symbol_char(rest.data[0]) || span_starts(rest, "_[");
}

// Each of these takes something off the front, and says whether it was there. It may take some even
// if not.

static bool skip_number(struct span *text)
{
    return span_skip_while(text, is_digit).size && ends_word(*text);
}

static bool skip_hex(struct span *text)
{
    return span_skip_while(text, is_hex_digit).size && ends_word(*text);
}

// A thread's number among its like, and its id: "3 tid=11".
static bool skip_thread_ids(struct span *text)
{
    return skip_number(text) && span_skip(text, " tid=") && skip_number(text);
}

static bool skip_rust_hash(struct span *text)
{
    return span_skip_while(text, is_hex_digit).size == RUST_HASH_DIGITS && ends_word(*text);
}

// A legacy symbol ends in its hash and an E, which is a hexadecimal digit too.
static bool skip_mangled_rust_hash(struct span *text)
{
    struct span hash = span_skip_while(text, is_hex_digit);
    return hash.size == RUST_HASH_DIGITS + 1 && span_ends(hash, "E") && ends_word(*text);
}

// The whole suffix goes, and not only its number: whether a function is cloned changes too.
static bool skip_clones(struct span *text)
{
    static const char *const kinds[] = {".llvm.",     ".part.",   ".isra.",       ".constprop.",
                                        ".lto_priv.", ".__uniq.", ".specialized."};
    size_t size = text->size;
    for (size_t i = 0; span_starts(*text, ".") && i < COUNT_OF(kinds);) {
        struct span rest = *text;
        bool found = span_skip(&rest, kinds[i]) && skip_number(&rest);
        *text = found ? rest : *text;
        i = found ? 0 : i + 1;
    }
    return text->size < size;
}

// What JVMs and their profilers put after a generated class: "$41/0x00007f12" or "+0x0800.1234".
static bool skip_class_ids(struct span *text)
{
    size_t size = text->size;
    while (text->size && span_index(span_of("$/.+"), text->data[0]) != SPAN_NONE) {
        struct span rest = span_from(*text, 1);
        if (!(span_skip(&rest, "0x") ? skip_hex(&rest) : skip_number(&rest)))
            break;
        *text = rest;
    }
    return text->size < size;
}

// Interpreted, baseline, Maglev, TurboFan, and the mark of code that is not specialized.
static bool is_v8_tier(char c)
{
    return c == '~' || c == '^' || c == '+' || c == '*' || c == '\'';
}

static bool skip_v8_tier(struct span *text)
{
    return span_skip_while(text, is_v8_tier).size;
}

// All of an absolute path, or of a file's URL, up to the name of the file.
static bool skip_folders(struct span *text)
{
    if (!span_starts(*text, "/") && !span_starts(*text, "file:/") && !span_starts(*text, "phar:/"))
        return false;
    struct span path = span_head(*text, MIN(text->size, LONGEST_PATH));
    *text = span_from(*text, path.size - span_basename(path).size);
    return true;
}

// Nim names a module by the path to it from the project, which leads elsewhere in each checkout.
static bool skip_to_nimble(struct span *text)
{
    struct span module = span_head(*text, MIN(text->size, LONGEST_PATH));
    size_t at = span_find(span_split(&module, ']'), "nimble.pkgs");
    *text = span_from(*text, at == SPAN_NONE ? 0 : at);
    return at != SPAN_NONE;
}

// "3", V8's "3:14" or PHP's "3-5".
static bool skip_position(struct span *text)
{
    return skip_number(text) &&
           (!(span_skip(text, ":") || span_skip(text, "-")) || skip_number(text));
}

enum part_anchor { PART_ANYWHERE, PART_AT_START, PART_AT_WORD, PART_AT_END };

// A part of a name is `before`, what `skip` takes, and `after`. It becomes `replacement`.
struct name_part {
    enum name_part_kind kind;
    const char *before;
    bool (*skip)(struct span *text); // or NULL
    const char *after, *replacement;
    enum part_anchor anchor;
    const char *prefix; // that the name must have, once it is stable; or NULL
};

// collapsed-diff(1) lists these for users. The first row that fits is taken.
static const struct name_part parts[] = {
    // Code without symbols; processes and threads
    {NAME_VARYING, "0x", skip_hex, "", "0x?", PART_AT_WORD},
    {NAME_VARYING, "[perf-", skip_number, ".map]", "[perf.map]"},
    {NAME_VARYING, " pid=", skip_number, "", "", .prefix = "["},
    {NAME_VARYING, " tid=", skip_number, "", "", .prefix = "["},
    {NAME_VARYING, "process ", skip_number, ":\"", "process ?:\"", PART_AT_START},
    {NAME_VARYING, "[tid=", skip_number, "", "[tid=?", PART_AT_START},
    {NAME_VARYING, "-", skip_thread_ids, "", "", .prefix = "["},
    {NAME_VARYING, "#", skip_thread_ids, "", "", .prefix = "["},
    {NAME_VARYING, "Thread", skip_thread_ids, "", "Thread", .prefix = "["},

    // Clones by GCC and LLVM, as the linker and the demanglers spell them
    {NAME_VARYING, "", skip_clones, "", ""},
    {NAME_VARYING, " [clone ", skip_clones, "]", ""},
    {NAME_VARYING, " (", skip_clones, ")", ""},
    {NAME_VARYING, " ", skip_clones, "", ""},
    {NAME_VARYING, ".cold.", skip_number, "", ".cold"},

    // Rust's hashes of a function and of a crate
    {NAME_VARYING, "::h", skip_rust_hash, "", ""},
    {NAME_VARYING, "17h", skip_mangled_rust_hash, "", "E", .prefix = "_ZN"},
    {NAME_VARYING, "[", skip_hex, "]::", "::"},

    // Classes that a JVM generates
    {NAME_VARYING, "$$Lambda", skip_class_ids, "", "$$Lambda"},
    {NAME_VARYING, "$MH", skip_class_ids, "", "$MH"},
    {NAME_VARYING, "$DMH", skip_class_ids, "", "$DMH"},
    {NAME_VARYING, "$BMH", skip_class_ids, "", "$BMH"},
    {NAME_VARYING, "$Proxy", skip_number, "", "$Proxy"},
    {NAME_VARYING, "jdk.proxy", skip_number, "", "jdk.proxy"},
    {NAME_VARYING, "jdk/proxy", skip_number, "", "jdk/proxy"},
    {NAME_VARYING, "MethodAccessor", skip_number, "", "MethodAccessor"},
    {NAME_VARYING, "ConstructorAccessor", skip_number, "", "ConstructorAccessor"},
    {NAME_VARYING, "CGLIB$$", skip_hex, "", "CGLIB"},

    // async-profiler: interpreted, C1, compiled and inlined. A kernel's frame keeps its _[k].
    {NAME_TIER, "_[0]", NULL, "", "", PART_AT_END},
    {NAME_TIER, "_[1]", NULL, "", "", PART_AT_END},
    {NAME_TIER, "_[j]", NULL, "", "", PART_AT_END},
    {NAME_TIER, "_[i]", NULL, "", "", PART_AT_END},

    // V8, in the map that it writes for perf
    {NAME_TIER, "JS:", skip_v8_tier, "", "JS:", PART_AT_START},
    {NAME_TIER, "Function:", skip_v8_tier, "", "JS:", PART_AT_START},
    {NAME_TIER, "Script:", skip_v8_tier, "", "JS:", PART_AT_START},
    {NAME_TIER, "Eval:", skip_v8_tier, "", "JS:", PART_AT_START},
    {NAME_TIER, "LazyCompile:", skip_v8_tier, "", "JS:", PART_AT_START},
    {NAME_TIER, "LazyCompile:", NULL, "", "JS:", PART_AT_START},
    {NAME_TIER, "InterpretedFunction:", NULL, "", "JS:", PART_AT_START},
    {NAME_VARYING, " ", skip_folders, "", " ", .prefix = "JS:"},
    {NAME_VARYING, ":", skip_position, "", "", PART_AT_END, "JS:"},

    // The way to Nim's installed packages
    {NAME_VARYING, " [", skip_to_nimble, "", " ["},
    {NAME_VARYING, "[init] ", skip_to_nimble, "", "[init] ", PART_AT_START},

    // Paths in the names from Xdebug, and in Python's for perf
    {NAME_VARYING, "::", skip_folders, "", "::", .prefix = "require"},
    {NAME_VARYING, "::", skip_folders, "", "::", .prefix = "include"},
    {NAME_VARYING, "{closure:", skip_folders, "", "{closure:"},
    {NAME_VARYING, "{anonymous-class:", skip_folders, "", "{anonymous-class:"},
    {NAME_VARYING, ":", skip_position, "}", "}"},
    {NAME_VARYING, ":", skip_folders, "", ":", .prefix = "py::"},

    // Lambdas and anonymous classes: of the JVM, of Clang, of GCC and Rust, and of Go
    {NAME_ORDINAL, "$", skip_number, "", "$?"},
    {NAME_ORDINAL, "$_", skip_number, "", "$_?"},
    {NAME_ORDINAL, "#", skip_number, "}", "#?}"},
    {NAME_ORDINAL, ".func", skip_number, "", ".func?"},
    {NAME_ORDINAL, ".gowrap", skip_number, "", ".gowrap?"},
    {NAME_ORDINAL, ".deferwrap", skip_number, "", ".deferwrap?"},
    // V8's anonymous functions, which we name by their places
    {NAME_ORDINAL, ":", skip_position, ")", ":?)", PART_AT_END, "(anonymous "},
    {NAME_VARYING, "(anonymous script ", skip_number, ")", "(anonymous script ?)", PART_AT_START},
};

_Static_assert(COUNT_OF(parts) <= 64, "a set of rows has 64 bits");

// One name on its way to `out`.
struct name_scan {
    struct span name, rest, path;
    struct buf *out;
    size_t start; // of the result in that
};

static bool fits(const struct name_part *part, const struct name_scan *scan, struct span *rest)
{
    bool at_start = rest->data == scan->name.data;
    if (part->anchor == PART_AT_START  ? !at_start
        : part->anchor == PART_AT_WORD ? !at_start && is_alnum(rest->data[-1])
                                       : at_start && !*part->replacement)
        return false;
    return span_skip(rest, part->before) &&
           (!part->prefix ||
            span_starts(span_from(buf_span(scan->out), scan->start), part->prefix)) &&
           (!part->skip || part->skip(rest)) && span_skip(rest, part->after) &&
           (part->anchor != PART_AT_END || rest->size == 0 || span_is(*rest, "_[j]"));
}

static bool is_in_file_name(char c)
{
    return c != ':' && c != '}';
}

// Tries the rows whose bits are set.
static bool replace_part(struct name_scan *scan, uint64_t rows)
{
    for (; rows; rows &= rows - 1) {
        const struct name_part *part = &parts[__builtin_ctzll(rows)];
        struct span rest = scan->rest;
        if (!fits(part, scan, &rest))
            continue;
        if (part->skip == skip_folders) {
            struct span tail = span_head(rest, MIN(rest.size, LONGEST_PATH));
            span_skip_while(&tail, is_in_file_name);
            scan->path = span_between(scan->rest.data + strlen(part->before), tail.data);
        }
        buf_add_string(scan->out, part->replacement);
        scan->rest = rest;
        return true;
    }
    return false;
}

// The rows that could fit where the rest of a name has these two bytes.
static uint64_t rows_at(const struct name_rules *rules, struct span rest, size_t at)
{
    unsigned char second = at + 1 < rest.size ? (unsigned char)rest.data[at + 1] : 0;
    return rules->by_first[(unsigned char)rest.data[at]] & rules->by_second[second];
}

static void index_rows(struct name_rules *rules)
{
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *start = *parts[i].before ? parts[i].before : ".";
        uint64_t bit = (uint64_t)1 << i;
        rules->by_kind[parts[i].kind] |= bit;
        rules->by_first[(unsigned char)start[0]] |= bit;
        for (size_t byte = 0; byte <= UCHAR_MAX; byte++)
            rules->by_second[byte] |= !start[1] || (unsigned char)start[1] == byte ? bit : 0;
    }
}

// Says whether there were any.
static bool replace_parts(const struct name_rules *rules, struct name_scan *scan, uint64_t rows)
{
    bool any = false;
    while (scan->rest.size) {
        if (replace_part(scan, rows & rows_at(rules, scan->rest, 0))) {
            any = true;
            continue;
        }
        size_t plain = 1;
        while (plain < scan->rest.size && !(rows & rows_at(rules, scan->rest, plain)))
            plain++;
        buf_add(scan->out, span_head(scan->rest, plain));
        scan->rest = span_from(scan->rest, plain);
    }
    return any;
}

static struct name_scan begin_scan(struct name_rules *rules, struct span name, struct buf *out)
{
    if (!rules->by_kind[NAME_VARYING])
        index_rows(rules);
    return (struct name_scan){name, name, span_head(name, 0), out, out->size};
}

struct span name_stabilize(struct name_rules *rules, struct span name, struct buf *out)
{
    struct name_scan scan = begin_scan(rules, name, out);
    replace_parts(rules, &scan, rules->by_kind[NAME_VARYING] | rules->by_kind[NAME_TIER]);
    return scan.path;
}

bool name_drop_tier(void *context, struct span name, struct buf *out)
{
    struct name_rules *rules = context;
    struct name_scan scan = begin_scan(rules, name, out);
    return replace_parts(rules, &scan, rules->by_kind[NAME_TIER]);
}

void name_drop_ordinals(struct name_rules *rules, struct span name, struct buf *out)
{
    struct name_scan scan = begin_scan(rules, name, out);
    replace_parts(rules, &scan, rules->by_kind[NAME_ORDINAL]);
}

struct span name_without_clones(struct span name)
{
    for (struct span rest = name; rest.size; span_skip(&rest, ".")) {
        rest = span_from(rest, MIN(span_index(rest, '.'), rest.size));
        size_t size = name.size - rest.size;
        if (size > 0 && skip_clones(&rest) && rest.size == 0)
            return span_head(name, size);
    }
    return name;
}
