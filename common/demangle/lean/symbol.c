//     l_Shop_total                  Shop.total
//     lp_my__shop_Shop_total.cold   Shop.total (my_shop) .cold
//     _init_l_Shop_rates            [init] Shop.rates
//     initialize_Shop_Basic         [module_init] Shop.Basic
//
// macOS puts one more underscore in front of a symbol, and samply takes one off.
#include "demangle/lean/symbol.h"

#include "base/io/output.h"
#include "demangle/lean/fold.h"

// Bounds the search for the end of a package's name.
enum { LONGEST_PACKAGE = 256 };

static const struct kind {
    const char *prefix, *label;
    bool is_module; // an underscore follows, and then the name, perhaps without "l_"
} kinds[] = {
    {"_init_", "[init] ", false},
    {"init_", "[init] ", false},
    {"initialize", "[module_init] ", true},
    {"meta_initialize", "[meta_init] ", true},
    {"runtime_initialize", "[runtime_init] ", true},
    {"", "", false},
};

// Releases before late 2025 ran a hygiene mark into the part before it. This writes it as today.
static struct span with_marked_hygiene(struct lean_demangler *demangler, struct span mangled)
{
    size_t at = span_find(mangled, "x40_");
    if (demangler->options.raw || at == SPAN_NONE)
        return mangled;
    struct span stem = span_head(mangled, at), after = span_from(mangled, at);
    size_t underscores = 0;
    while (span_chop(&stem, "_"))
        underscores++;
    bool after_number =
        span_chop_while(&stem, is_digit).size && span_ends(stem, "_") && !span_ends(stem, "__");
    if (underscores < 4 || underscores % 2 || after_number)
        return mangled;
    buf_set(&demangler->scratch, span_head(mangled, at - 4));
    buf_add_string(&demangler->scratch, "_00___");
    buf_add(&demangler->scratch, after);
    return buf_span(&demangler->scratch);
}

static void print_decoded(struct lean_demangler *demangler, struct buf *out)
{
    struct lean_name *name = &demangler->name;
    if (demangler->options.raw)
        lean_name_print(name, name->parts.at, name->parts.count, true, out);
    else
        lean_fold(name, demangler->options.keep_index, out);
}

static bool add_name(struct lean_demangler *demangler, struct span mangled, struct buf *out)
{
    if (!lean_name_decode(&demangler->name, with_marked_hygiene(demangler, mangled)))
        return false;
    print_decoded(demangler, out);
    return true;
}

static bool decode_package(struct lean_name *name, struct span mangled)
{
    return lean_name_decode(name, mangled) && name->parts.count == 1 &&
           !name->parts.at[0].is_number;
}

// The package is the shortest single string that leaves a valid name.
static bool add_packaged_name(struct lean_demangler *demangler, struct span mangled,
                              struct buf *out)
{
    struct lean_name *name = &demangler->name;
    for (size_t size = 1; size < MIN(mangled.size, LONGEST_PACKAGE); size++) {
        struct span package = span_head(mangled, size), rest = span_from(mangled, size + 1);
        if (mangled.data[size] != '_' || !decode_package(name, package) ||
            !lean_name_decode(name, rest))
            continue;
        // An escape in the package, as in "my_x2dshop", must not be taken for the name's start.
        demangler->scratch.size = 0;
        lean_name_encode(name, &demangler->scratch);
        struct span canonical = buf_span(&demangler->scratch);
        if (span_shared_prefix(canonical, rest) < MIN(rest.size, 2))
            continue;
        if (!add_name(demangler, rest, out))
            return false;
        decode_package(name, package);
        buf_add_string(out, " (");
        lean_name_print(name, name->parts.at, 1, false, out);
        buf_add_char(out, ')');
        return true;
    }
    return false;
}

// C has many an initialize_something; Lean's modules have a capital.
static bool add_module(struct lean_demangler *demangler, struct span mangled, struct buf *out)
{
    struct lean_name *name = &demangler->name;
    if (!lean_name_decode(name, mangled))
        return false;
    for (size_t i = 0; i < name->parts.count; i++) {
        struct span part = lean_part_text(name, name->parts.at[i]);
        if (part.size && is_upper(part.data[0])) {
            print_decoded(demangler, out);
            return true;
        }
    }
    return false;
}

static bool add_declaration(struct lean_demangler *demangler, struct span word, struct buf *out)
{
    return span_skip(&word, "l_")
               ? add_name(demangler, word, out)
               : span_skip(&word, "lp_") && add_packaged_name(demangler, word, out);
}

// Released compilers write "initialize_pkg_Module", where the package passes for a part of the
// module's name. A change that is proposed upstream marks it, as "initializep_" or "initialize__".
static bool add_packaged_module(struct lean_demangler *demangler, struct span rest, struct buf *out)
{
    bool has_capital = false;
    for (size_t i = 0; i < rest.size; i++)
        has_capital |= is_upper(rest.data[i]);
    return has_capital && (span_skip(&rest, "p_") || span_skip(&rest, "__")) &&
           add_packaged_name(demangler, rest, out);
}

// `rest` follows "initialize".
static bool add_initialized(struct lean_demangler *demangler, struct span rest, struct buf *out)
{
    struct span name = rest;
    return (span_skip(&name, "_") &&
            (add_declaration(demangler, name, out) || add_module(demangler, name, out))) ||
           add_packaged_module(demangler, rest, out);
}

static bool add_of_kind(struct lean_demangler *demangler, const struct kind *kind, struct span word,
                        struct buf *out)
{
    if (!span_skip(&word, kind->prefix))
        return false;
    size_t size = out->size;
    buf_add_string(out, kind->label);
    if (kind->is_module ? add_initialized(demangler, word, out)
                        : add_declaration(demangler, word, out))
        return true;
    out->size = size;
    return false;
}

static bool add_word(struct lean_demangler *demangler, struct span word, struct buf *out)
{
    if (span_is(word, "_lean_main") || span_is(word, "lean_main")) {
        buf_add_string(out, "[lean] main");
        return true;
    }
    struct span arity = word;
    if (!demangler->options.raw && span_skip(&arity, "lean_apply_") && span_is_digits(arity)) {
        buf_add_string(out, "<apply/");
        buf_add(out, arity);
        buf_add_char(out, '>');
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (add_of_kind(demangler, &kinds[i], word, out))
            return true;
    return false;
}

static bool rewrite(void *demangler, struct symbol *symbol, struct buf *out)
{
    struct span word = symbol->word;
    // C++ names are not Lean's. Lean's own program has a lean_main(int, char**).
    if (span_ends(symbol->before, "::") ||
        (span_is(word, "lean_main") && span_starts(symbol->after, "(")))
        return false;
    if (!add_word(demangler, word, out) &&
        !(span_skip(&word, "_") && add_word(demangler, word, out)))
        return false;
    const char *gap = " ";
    for (struct span clone; (clone = symbol_next_clone(&symbol->clones)).size; gap = "") {
        buf_add_string(out, gap);
        buf_add(out, clone);
    }
    return true;
}

struct language lean_language(struct lean_demangler *demangler)
{
    return (struct language){rewrite, demangler};
}

void lean_demangler_free(struct lean_demangler *demangler)
{
    lean_name_free(&demangler->name);
    buf_free(&demangler->scratch);
}

static bool is_in_clones(char c)
{
    return is_symbol_char(c) || c == '.';
}

// Takes " (package)" off the end. A name that ends in a parenthesis has it inside «».
static struct span chop_package(struct span *text)
{
    struct span stem = *text;
    size_t open = span_chop(&stem, ")") ? span_last_index(stem, '(') : SPAN_NONE;
    if (open == SPAN_NONE || !span_ends(span_head(stem, open), " "))
        return span_of("");
    *text = span_head(stem, open - 1);
    return span_from(stem, open + 1);
}

void lean_mangle(struct span text, struct buf *out)
{
    struct span stem = text, clones = span_chop_while(&stem, is_in_clones);
    if (span_starts(clones, ".") && span_chop(&stem, " "))
        text = stem;
    else
        clones.size = 0;

    if (span_is(text, "[lean] main")) {
        buf_add_string(out, "_lean_main");
    } else {
        const struct kind *kind = kinds;
        while (!span_skip(&text, kind->label))
            kind++;
        buf_add_string(out, kind->prefix);
        buf_add_string(out, kind->is_module ? "_" : "");
        struct span package = chop_package(&text);
        if (package.size) {
            buf_add_string(out, "lp_");
            lean_encode_string(package, out);
            buf_add_char(out, '_');
        } else if (!kind->is_module) {
            buf_add_string(out, "l_");
        }
        struct lean_name name = {0};
        lean_name_parse(&name, text);
        lean_name_encode(&name, out);
        lean_name_free(&name);
    }
    buf_add(out, clones);
}

bool lean_mangle_lines(struct input *in, void *context)
{
    struct output *out = context;
    if (!input_check_encoding(in, input_wide_encoding(input_peek(in, 1))))
        return false;
    for (struct span block; input_block(in, &block); output_flush(out)) {
        while (block.size) {
            struct span name = span_trim(input_strip_line(span_split(&block, '\n')));
            if (name.size)
                lean_mangle(name, &out->buf);
            buf_add_char(&out->buf, '\n');
        }
    }
    return !in->failed;
}
