// The C++ parameters of a Nim routine, in Nim's spelling.
#ifndef DEMANGLE_NIM_TYPE_H
#define DEMANGLE_NIM_TYPE_H

#include "base/text/buf.h"

// Takes a parenthesized list off the front and returns what is inside, or leaves `text` alone and
// returns a span whose data is NULL.
struct span nim_skip_parameters(struct span *text);

// Whether C++ parameters name a type that only Nim generates.
bool nim_has_own_type(struct span parameters);

// Whether they hold a spelling that Nim's --debugger:native never writes.
bool nim_has_cpp_type(struct span parameters);

// Adds C++ parameters in Nim's spelling.
void nim_add_parameters(struct span parameters, struct buf *out);

// Adds one of Nim's generated types, with the * and & that it takes off `after`. False if `word` is
// none.
bool nim_add_type(struct span word, struct span *after, struct buf *out);

#endif
