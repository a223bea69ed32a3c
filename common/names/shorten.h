// Shortens a function's name for people to read. The function or method itself is the last to go:
//
//     void std::vector<Item, std::allocator<Item> >::emplace<int>(int&&) [clone .cold]
//     void std::vector<...>::emplace<...>(int&&) [clone .cold]        NAME_WITHOUT_ARGUMENTS
//     std::vector<...>::emplace<...>(...) [clone .cold]               NAME_WITHOUT_TYPES
//     std::vector::emplace                                            NAME_BARE
//
// Names may hold any bytes. `mark` stands for what is left out, and is "..." or an ellipsis.
#ifndef NAMES_SHORTEN_H
#define NAMES_SHORTEN_H

#include "base/text/buf.h"

// Each form leaves out more than the one before.
enum name_form {
    NAME_WHOLE,
    NAME_WITHOUT_ARGUMENTS, // of templates and generics
    // Nor parameters, a return type, Rust's hash, or the modules in Rust's "<a::B as c::D>::f".
    NAME_WITHOUT_TYPES,
    NAME_BARE, // only the qualified name, without marks, tags or a position
};

void name_add_form(struct buf *out, struct span name, enum name_form form, const char *mark);

// Adds the longest form that fits `width` columns, which must be more than the mark takes. A bare
// name is followed by as much of its tags as fits. If it is too long itself, its end is kept:
//
//     Shop.tax [private] spec at...        ...Tactic.Omega.evalOmega
void name_shorten(struct buf *out, struct span name, size_t width, const char *mark);

#endif
