//     _private.Shop.0.Shop.tax._redArg._lam_0    Shop.tax [λ, arity↓, private]
//     List.map._at_.Shop.total.spec_3._boxed     List.map [boxed] spec at Shop.total
//     List.map._at.Shop.total._spec_3._rarg      List.map [arity↓] spec at Shop.total
//
// The last is how releases before late 2025 wrote it.
#include "demangle/lean/fold.h"

#define FLAG_SEPARATOR ", "

enum {
    // "_private" and the "0" that ends the module, and at least one part of the name itself.
    LEAST_PRIVATE_PARTS = 3,
    // Repeats of a flag are looked for in this many bytes. All kinds of flag together take under
    // 50, and with their numbers a few times that; the bound keeps a symbol of endless flags
    // linear.
    FLAGS_SEARCHED = 1000,
};

struct lean_parts {
    struct lean_part *at;
    size_t count;
};

struct lean_folder {
    const struct lean_name *name;
    bool keep_index;
    struct buf flags; // each after a separator
};

// The parts that the compiler adds, with the flags that Lean's own demangler shows for them.
// "_rarg", "_lambda" and "_elambda" are the spellings of older releases.
static const struct {
    struct span part;
    const char *flag;
    bool numbered; // may end in "_N"
} markers[] = {
    {SPAN_INIT("_boxed"), "boxed", false}, {SPAN_INIT("_redArg"), "arity↓", false},
    {SPAN_INIT("_rarg"), "arity↓", false}, {SPAN_INIT("_lam"), "λ", true},
    {SPAN_INIT("_lambda"), "λ", true},     {SPAN_INIT("_elam"), "λ", true},
    {SPAN_INIT("_elambda"), "λ", true},    {SPAN_INIT("_closed"), "closed", true},
    {SPAN_INIT("_impl"), "impl", false},   {SPAN_INIT("_jp"), "jp", false},
};

// Takes "_N" off the end, and returns N. Empty if there is none.
static inline struct span chop_index(struct span *text)
{
    struct span stem = *text, index = span_chop_while(&stem, is_digit);
    if (index.size == 0 || !span_chop(&stem, "_"))
        return span_head(index, 0);
    *text = stem;
    return index;
}

// NULL if the compiler did not add this part.
static inline const char *flag_of(struct span text, struct span *index)
{
    *index = chop_index(&text);
    for (size_t i = 0; span_starts(text, "_") && i < COUNT_OF(markers); i++)
        if (span_equal(text, markers[i].part) && (markers[i].numbered || index->size == 0))
            return markers[i].flag;
    return NULL;
}

static bool is_numbered(struct span text, const char *stem)
{
    return text.size && text.data[0] == stem[0] && chop_index(&text).size && span_is(text, stem);
}

static struct span text_of(const struct lean_folder *folder, struct lean_part part)
{
    return lean_part_text(folder->name, part);
}

// Old symbols had no "00" to say which part an underscore belongs to, and decoding gives them all
// to the later part. This hands back those that end the earlier one.
static void regroup_old_underscores(struct lean_name *name)
{
    bool oldest = false; // its contexts begin with "_at", not "_at_"
    for (size_t i = 0; i < name->parts.count; i++)
        oldest |= is_numbered(lean_part_text(name, name->parts.at[i]), "_spec");
    for (size_t i = 1; i < name->parts.count; i++) {
        struct lean_part *earlier = &name->parts.at[i - 1], *later = &name->parts.at[i];
        struct span text = lean_part_text(name, *later), index;
        size_t back = 0;
        if (lean_part_is(name, *earlier, "_at")) {
            back = !oldest && span_starts(text, "_") && !span_is(text, "_private");
        } else if (!earlier->is_number && !span_ends(lean_part_text(name, *earlier), "_")) {
            while (span_starts(span_from(text, back), "__"))
                back++;
            if (back && !flag_of(span_from(text, back), &index))
                back = 0;
        }
        earlier->size += back;
        later->start += back;
        later->size -= back;
    }
}

static void add_flag(struct lean_folder *folder, const char *flag, struct span index)
{
    buf_add_string(&folder->flags, FLAG_SEPARATOR);
    buf_add_string(&folder->flags, flag);
    if (folder->keep_index)
        buf_add(&folder->flags, index);
}

static void print_flags(struct lean_folder *folder, const char *opening, struct buf *out)
{
    if (folder->flags.size == 0)
        return;
    buf_add_string(out, opening);
    buf_add(out, span_from(buf_span(&folder->flags), strlen(FLAG_SEPARATOR)));
    buf_add_char(out, ']');
    folder->flags.size = 0;
}

// Takes "_private.Module.0" off the front, if a name is left.
static bool skip_private(const struct lean_folder *folder, struct lean_parts *parts)
{
    if (parts->count < LEAST_PRIVATE_PARTS || !lean_part_is(folder->name, parts->at[0], "_private"))
        return false;
    for (size_t i = 1; i + 1 < parts->count; i++) {
        if (parts->at[i].is_number && lean_part_is(folder->name, parts->at[i], "0")) {
            *parts = (struct lean_parts){parts->at + i + 1, parts->count - i - 1};
            return true;
        }
    }
    return false;
}

static void chop_flags(struct lean_folder *folder, struct lean_parts *parts)
{
    while (parts->count) {
        struct lean_part last = parts->at[parts->count - 1];
        // A marker has its number in it, as in "_lam_0", or as a part of its own after it.
        size_t taken = last.is_number && parts->count > 1 ? 2 : 1;
        struct span index;
        const char *flag = flag_of(text_of(folder, parts->at[parts->count - taken]), &index);
        if (!flag)
            return;
        add_flag(folder, flag, taken == 2 ? text_of(folder, last) : index);
        parts->count -= taken;
    }
}

static void chop_hygiene(const struct lean_folder *folder, struct lean_parts *parts)
{
    for (size_t i = 0; i < parts->count; i++)
        if (span_starts(text_of(folder, parts->at[i]), "_@"))
            parts->count = i;
}

// Lean leaves the quotes off names that could not be typed anyway.
static bool wants_quotes(const struct lean_folder *folder, struct lean_parts parts)
{
    struct span root = text_of(folder, parts.at[0]);
    while (parts.count > 1 && parts.at[parts.count - 1].is_number)
        parts.count--;
    return !span_starts(root, "#") && !span_starts(root, "?") &&
           !span_contains(text_of(folder, parts.at[parts.count - 1]), "✝");
}

static void print_name(const struct lean_folder *folder, struct lean_parts parts, struct buf *out)
{
    if (parts.count)
        lean_name_print(folder->name, parts.at, parts.count, wants_quotes(folder, parts), out);
    else
        buf_add_char(out, '?');
}

// Takes the flag just added off again if it is there twice.
static void drop_repeated_flag(struct buf *flags, size_t start)
{
    struct span earlier = span_head(buf_span(flags), MIN(start, FLAGS_SEARCHED));
    // Each piece of `earlier` is a flag with the blank of its separator, and so is this.
    struct span added = span_from(buf_span(flags), start + 1);
    while (earlier.size)
        if (span_equal(span_split(&earlier, ','), added))
            flags->size = start;
}

static void print_context(struct lean_folder *folder, struct lean_parts context, struct buf *out)
{
    skip_private(folder, &context);
    struct lean_parts kept = {context.at, 0};
    for (size_t i = 0; i < context.count; i++) {
        struct span text = text_of(folder, context.at[i]), index;
        const char *flag = flag_of(text, &index);
        size_t start = folder->flags.size;
        if (flag) {
            add_flag(folder, flag, index);
            drop_repeated_flag(&folder->flags, start);
        } else if (!is_numbered(text, "spec")) {
            kept.at[kept.count++] = context.at[i];
        }
    }
    if (kept.count == 0 && folder->flags.size == 0)
        return;
    buf_add_string(out, " spec at ");
    print_name(folder, kept, out);
    print_flags(folder, "[", out);
}

static inline bool opens_context(const struct lean_folder *folder, struct lean_parts parts,
                                 size_t i)
{
    return lean_part_is(folder->name, parts.at[i], "_at_") ||
           (i > 0 && i + 1 < parts.count && lean_part_is(folder->name, parts.at[i], "_at"));
}

// Prints the specialization contexts to `out`, and leaves in `parts` what lies outside them.
static void extract_contexts(struct lean_folder *folder, struct lean_parts *parts, struct buf *out)
{
    size_t kept = 0, i = 0;
    while (i < parts->count && !opens_context(folder, *parts, i))
        kept = ++i;
    while (i < parts->count) {
        struct span text = text_of(folder, parts->at[i]);
        if (opens_context(folder, *parts, i)) {
            size_t first = ++i;
            while (i < parts->count && !opens_context(folder, *parts, i) &&
                   !span_starts(text_of(folder, parts->at[i]), "_spec"))
                i++;
            print_context(folder, (struct lean_parts){parts->at + first, i - first}, out);
        } else if (span_starts(text, "_spec")) {
            // A bare "_spec" has its number after it.
            i += span_is(text, "_spec") ? 2 : 1;
        } else {
            parts->at[kept++] = parts->at[i++];
        }
    }
    parts->count = kept;
}

// All that the compiler adds begins with an underscore.
static bool has_additions(const struct lean_name *name)
{
    bool found = false;
    for (size_t i = 0; i < name->parts.count; i++)
        found |= span_starts(lean_part_text(name, name->parts.at[i]), "_");
    return found;
}

void lean_fold(struct lean_name *name, bool keep_index, struct buf *out)
{
    struct lean_folder outer = {name, keep_index}, inner = outer;
    struct lean_parts parts = {name->parts.at, name->parts.count};
    if (!has_additions(name)) {
        print_name(&outer, parts, out);
        return;
    }
    regroup_old_underscores(name);
    bool is_private = skip_private(&outer, &parts);
    chop_flags(&outer, &parts);
    if (is_private)
        add_flag(&outer, "private", span_of(""));
    chop_hygiene(&outer, &parts);
    struct buf contexts = {0};
    extract_contexts(&inner, &parts, &contexts);

    print_name(&outer, parts, out);
    print_flags(&outer, " [", out);
    buf_add(out, buf_span(&contexts));
    buf_free(&contexts);
    buf_free(&inner.flags);
    buf_free(&outer.flags);
}
