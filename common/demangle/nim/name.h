// The pieces of a Nim symbol: the routine's name, and its module.
#ifndef DEMANGLE_NIM_NAME_H
#define DEMANGLE_NIM_NAME_H

#include "base/text/buf.h"

// Adds a name as it stands in the source, and says whether anything in it needed decoding.
bool nim_add_name(struct span mangled, struct buf *out);

// The same for a name that has lost the last underscore, which says that it is encoded.
bool nim_add_encoded_name(struct span mangled, struct buf *out);

// Whether a name has two escapes past ASCII in a row, as a letter in UTF-8 takes.
bool nim_has_letter_escape(struct span mangled);

// Adds a module's path, with dots. `digits_may_be_literal` is for symbols that could come from Nim
// 2.2. False if this is no module.
bool nim_add_module(struct span mangled, bool digits_may_be_literal, struct buf *out);

// Adds the path in the name of a module's set-up function. False if `word` is no such name.
bool nim_add_setup_path(struct span word, struct buf *out);

// Whether `text` is one of the hashes that tell types, and the routines of Nim 1.4, apart.
bool nim_is_hash(struct span text);

#endif
