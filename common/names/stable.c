#include "names/stable.h"

#include <limits.h>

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

enum part_kind { PART_VARYING = 1, PART_TIER = 2, PART_ORDINAL = 4 };

enum part_anchor { PART_ANYWHERE, PART_AT_START, PART_AT_WORD, PART_AT_END };

// A part of a name is `before`, what `skip` takes, and `after`. It becomes `replacement`.
struct name_part {
    enum part_kind kind;
    const char *before;
    bool (*skip)(struct span *text); // or NULL
    const char *after, *replacement;
    enum part_anchor anchor;
    const char *prefix; // that the name must have, once it is stable; or NULL
};

// collapsed-diff(1) lists these for users. The first row that fits is taken.
static const struct name_part parts[] = {
    // Code without symbols; processes and threads
    {PART_VARYING, "0x", skip_hex, "", "0x?", PART_AT_WORD},
    {PART_VARYING, "[perf-", skip_number, ".map]", "[perf.map]"},
    {PART_VARYING, " pid=", skip_number, "", "", .prefix = "["},
    {PART_VARYING, " tid=", skip_number, "", "", .prefix = "["},
    {PART_VARYING, "[tid=", skip_number, "", "[tid=?", PART_AT_START},
    {PART_VARYING, "-", skip_thread_ids, "", "", .prefix = "["},
    {PART_VARYING, "#", skip_thread_ids, "", "", .prefix = "["},
    {PART_VARYING, "Thread", skip_thread_ids, "", "Thread", .prefix = "["},

    // Clones by GCC and LLVM, as the linker and the demanglers spell them
    {PART_VARYING, "", skip_clones, "", ""},
    {PART_VARYING, " [clone ", skip_clones, "]", ""},
    {PART_VARYING, " (", skip_clones, ")", ""},
    {PART_VARYING, " ", skip_clones, "", ""},
    {PART_VARYING, ".cold.", skip_number, "", ".cold"},

    // Rust's hashes of a function and of a crate
    {PART_VARYING, "::h", skip_rust_hash, "", ""},
    {PART_VARYING, "17h", skip_mangled_rust_hash, "", "E", .prefix = "_ZN"},
    {PART_VARYING, "[", skip_hex, "]::", "::"},

    // Classes that a JVM generates
    {PART_VARYING, "$$Lambda", skip_class_ids, "", "$$Lambda"},
    {PART_VARYING, "$MH", skip_class_ids, "", "$MH"},
    {PART_VARYING, "$DMH", skip_class_ids, "", "$DMH"},
    {PART_VARYING, "$BMH", skip_class_ids, "", "$BMH"},
    {PART_VARYING, "$Proxy", skip_number, "", "$Proxy"},
    {PART_VARYING, "jdk.proxy", skip_number, "", "jdk.proxy"},
    {PART_VARYING, "jdk/proxy", skip_number, "", "jdk/proxy"},
    {PART_VARYING, "MethodAccessor", skip_number, "", "MethodAccessor"},
    {PART_VARYING, "ConstructorAccessor", skip_number, "", "ConstructorAccessor"},
    {PART_VARYING, "CGLIB$$", skip_hex, "", "CGLIB"},

    // async-profiler: interpreted, C1, compiled and inlined. A kernel's frame keeps its _[k].
    {PART_TIER, "_[0]", NULL, "", "", PART_AT_END},
    {PART_TIER, "_[1]", NULL, "", "", PART_AT_END},
    {PART_TIER, "_[j]", NULL, "", "", PART_AT_END},
    {PART_TIER, "_[i]", NULL, "", "", PART_AT_END},

    // V8, in the map that it writes for perf
    {PART_TIER, "JS:", skip_v8_tier, "", "JS:", PART_AT_START},
    {PART_TIER, "Function:", skip_v8_tier, "", "JS:", PART_AT_START},
    {PART_TIER, "Script:", skip_v8_tier, "", "JS:", PART_AT_START},
    {PART_TIER, "Eval:", skip_v8_tier, "", "JS:", PART_AT_START},
    {PART_TIER, "LazyCompile:", skip_v8_tier, "", "JS:", PART_AT_START},
    {PART_TIER, "LazyCompile:", NULL, "", "JS:", PART_AT_START},
    {PART_TIER, "InterpretedFunction:", NULL, "", "JS:", PART_AT_START},
    {PART_VARYING, " ", skip_folders, "", " ", .prefix = "JS:"},
    {PART_VARYING, ":", skip_position, "", "", PART_AT_END, "JS:"},

    // The way to Nim's installed packages
    {PART_VARYING, " [", skip_to_nimble, "", " ["},
    {PART_VARYING, "[init] ", skip_to_nimble, "", "[init] ", PART_AT_START},

    // Paths in the names from Xdebug, and in Python's for perf
    {PART_VARYING, "::", skip_folders, "", "::", .prefix = "require"},
    {PART_VARYING, "::", skip_folders, "", "::", .prefix = "include"},
    {PART_VARYING, "{closure:", skip_folders, "", "{closure:"},
    {PART_VARYING, "{anonymous-class:", skip_folders, "", "{anonymous-class:"},
    {PART_VARYING, ":", skip_position, "}", "}"},
    {PART_VARYING, ":", skip_folders, "", ":", .prefix = "py::"},

    // Lambdas and anonymous classes: of the JVM, of Clang, of GCC and Rust, and of Go
    {PART_ORDINAL, "$", skip_number, "", "$?"},
    {PART_ORDINAL, "$_", skip_number, "", "$_?"},
    {PART_ORDINAL, "#", skip_number, "}", "#?}"},
    {PART_ORDINAL, ".func", skip_number, "", ".func?"},
    {PART_ORDINAL, ".gowrap", skip_number, "", ".gowrap?"},
    {PART_ORDINAL, ".deferwrap", skip_number, "", ".deferwrap?"},
};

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

static char first_byte(const struct name_part *part)
{
    return *(*part->before ? part->before : ".");
}

static bool is_in_file_name(char c)
{
    return c != ':' && c != '}';
}

static bool replace_part(struct name_scan *scan, unsigned kinds)
{
    for (const struct name_part *part = parts; part < parts + COUNT_OF(parts); part++) {
        struct span rest = scan->rest;
        if (first_byte(part) != rest.data[0] || !(part->kind & kinds) || !fits(part, scan, &rest))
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

// Says whether there were any.
static bool replace_parts(struct name_scan *scan, unsigned kinds)
{
    bool begins_part[UCHAR_MAX + 1] = {0}, any = false;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        begins_part[(unsigned char)first_byte(&parts[i])] |= (parts[i].kind & kinds) != 0;
    while (scan->rest.size) {
        if (begins_part[(unsigned char)*scan->rest.data] && replace_part(scan, kinds)) {
            any = true;
            continue;
        }
        size_t plain = 1;
        while (plain < scan->rest.size && !begins_part[(unsigned char)scan->rest.data[plain]])
            plain++;
        buf_add(scan->out, span_head(scan->rest, plain));
        scan->rest = span_from(scan->rest, plain);
    }
    return any;
}

static struct name_scan scan_of(struct buf *out, struct span name)
{
    return (struct name_scan){name, name, span_head(name, 0), out, out->size};
}

struct span name_add_stable(struct buf *out, struct span name)
{
    struct name_scan scan = scan_of(out, name);
    replace_parts(&scan, PART_VARYING | PART_TIER);
    return scan.path;
}

bool name_add_without_tier(struct buf *out, struct span name)
{
    struct name_scan scan = scan_of(out, name);
    return replace_parts(&scan, PART_TIER);
}

bool name_add_without_ordinals(struct buf *out, struct span name)
{
    struct name_scan scan = scan_of(out, name);
    return replace_parts(&scan, PART_ORDINAL);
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
