//     add__geoZshape_u131                 1.6.20 and 2.x
//     add__geoZshape_131                  1.6.2 to 1.6.18
//     add_geoZshape_131                   1.6.0
//     add__FE9ceuSpIWQaNoeuE42Ezjg_2      1.0 to 1.4
//     shape::star_(shape::Vec2, float)    --debugger:native in 2.x, after c++filt
//     shape::star__geo_u131_(float)       the same, if the plain name was taken
//     atmgeoatsshapedotnim_DatInit000     a module's set-up
//
// Nothing marks these as Nim's, so each form asks for as much evidence as keeps C and C++ out.
#include "demangle/nim/symbol.h"

#include "base/text/glyph.h"
#include "demangle/nim/name.h"
#include "demangle/nim/type.h"

struct nim_routine {
    struct span name, module, id;
    bool digits_may_be_literal;
};

// Lean's names, OCaml's ("camlList__map_123"), and the data that Nim names by a hash.
static bool is_other_kind(struct span word)
{
    struct span rest = word;
    if (span_skip(&rest, "caml") && rest.size && is_upper(rest.data[0]))
        return true;
    return span_starts(word, "l_") || span_starts(word, "lp_") || span_starts(word, "init_l_") ||
           span_starts(word, "init_lp_") || span_starts(word, "TM__") || span_starts(word, "NTI") ||
           span_starts(word, "Marker_ty");
}

static bool split_hashed(struct span word, struct nim_routine *routine)
{
    struct span stem = word;
    if (!span_chop_while(&stem, is_digit).size || !span_chop(&stem, "_"))
        stem = word;
    struct span hash = span_chop_while(&stem, is_alnum);
    *routine = (struct nim_routine){.id = span_between(hash.data, word.data + word.size)};
    routine->name = stem;
    return nim_is_hash(hash) && span_chop(&routine->name, "__");
}

static bool split_numbered(struct span word, struct span parameters, struct nim_routine *routine)
{
    *routine = (struct nim_routine){.id = span_chop_while(&word, is_digit)};
    routine->digits_may_be_literal = span_chop(&word, "u");
    if (routine->id.size == 0 || !span_chop(&word, "_"))
        return false;
    routine->module = span_chop_while(&word, is_alnum);
    bool doubled = span_chop(&word, "__");
    if (!doubled && (routine->digits_may_be_literal || !span_chop(&word, "_")))
        return false;
    routine->name = word;
    return routine->module.size &&
           (doubled || span_contains(routine->module, "Z") || nim_has_own_type(parameters));
}

static void add_id(const struct nim_demangler *demangler, struct span id, struct buf *out)
{
    if (demangler->keep_ids) {
        buf_add_char(out, '#');
        buf_add(out, id);
    }
}

static bool add_routine(const struct nim_demangler *demangler, struct symbol *symbol,
                        struct buf *out)
{
    struct span word = symbol->word;
    bool from_macos = span_skip(&word, "_");
    if (!span_contains(word, "_") || is_other_kind(word) || span_ends(symbol->before, "::"))
        return false;
    struct nim_routine routine;
    bool hashed = split_hashed(word, &routine);
    if (!hashed && !is_digit(word.data[word.size - 1]))
        return false;
    struct span parameters = nim_skip_parameters(&symbol->after);
    if (!hashed && (!split_numbered(word, parameters, &routine) ||
                    (from_macos && !routine.digits_may_be_literal)))
        return false;
    if (routine.name.size == 0 || !is_alpha(routine.name.data[0]) ||
        span_contains(routine.name, "__") || (from_macos && span_starts(word, "Z")))
        return false;

    nim_add_name(routine.name, out);
    add_id(demangler, routine.id, out);
    if (parameters.data) {
        buf_add_char(out, '(');
        nim_add_parameters(parameters, out);
        buf_add_char(out, ')');
    }
    if (hashed)
        return true;
    buf_add_string(out, " [");
    bool is_module = nim_add_module(routine.module, routine.digits_may_be_literal, out);
    buf_add_char(out, ']');
    return is_module;
}

// C++ has members named at_ and freq_ too. Nim's stand directly in a module or a routine, and spell
// their types in Nim's words. Unless the name is `distinctive`, they must also take something.
static bool seems_native_routine(const struct symbol *symbol, bool distinctive)
{
    struct span before = symbol->before, after = symbol->after;
    if (!span_chop(&before, "::") || !span_chop_while(&before, is_symbol_char).size ||
        span_ends(before, ":"))
        return false;
    struct span parameters = nim_skip_parameters(&after);
    // Without parameters, Nim's symbols read as those of data.
    if (!parameters.data)
        return distinctive;
    return parameters.size && !nim_has_cpp_type(parameters) && !span_starts(after, " const");
}

// The suffix names the module that instantiated the routine, and not its own, so it goes. It was
// added before encoding, so the mark of an encoded name comes after it.
static bool add_native_twin(const struct nim_demangler *demangler, const struct symbol *symbol,
                            struct buf *out)
{
    struct span word = symbol->word;
    bool encoded = span_chop(&word, "_");
    struct nim_routine routine;
    if (!split_numbered(word, (struct span){0}, &routine) || !routine.digits_may_be_literal ||
        routine.name.size == 0 || !seems_native_routine(symbol, true))
        return false;
    if (encoded)
        nim_add_encoded_name(routine.name, out);
    else
        buf_add(out, routine.name);
    add_id(demangler, routine.id, out);
    return true;
}

static bool add_native(const struct symbol *symbol, struct buf *out)
{
    struct span word = symbol->word;
    if (span_chop(&word, "colonObjectType_") && word.size && !span_starts(word, "_Z")) {
        buf_add(out, word);
        return true;
    }
    bool is_closure = span_is(word, "colonanonymous_");
    bool owns = is_closure && span_starts(symbol->after, "::");
    return (owns || seems_native_routine(symbol, is_closure || nim_has_letter_escape(word))) &&
           nim_add_name(word, out);
}

static bool add_setup(struct symbol *symbol, struct buf *out)
{
    struct span word = symbol->word;
    span_skip(&word, "_");
    buf_add_string(out, "[init] ");
    span_skip(&symbol->after, "()");
    return nim_add_setup_path(word, out);
}

static bool rewrite(void *demangler, struct symbol *symbol, struct buf *out)
{
    struct span word = symbol->word;
    size_t start = out->size;
    bool found;
    if (span_ends(word, "Init000"))
        found = add_setup(symbol, out);
    else if (span_ends(symbol->before, "::") && span_contains(word, "__") &&
             !nim_has_own_type(word))
        found = add_native_twin(demangler, symbol, out);
    else if (span_ends(word, "_"))
        found = add_native(symbol, out);
    else if (span_starts(word, "ty") && nim_has_own_type(word))
        found = nim_add_type(word, &symbol->after, out);
    else
        found = add_routine(demangler, symbol, out);
    // An escape can spell a control character.
    if (found)
        glyph_mask_controls(out->data + start, out->size - start, "", ' ');
    for (struct span clone; found && (clone = symbol_next_clone(&symbol->clones)).size;) {
        buf_add_string(out, " [clone ");
        buf_add(out, clone);
        buf_add_char(out, ']');
    }
    return found;
}

struct language nim_language(struct nim_demangler *demangler)
{
    return (struct language){rewrite, demangler};
}
