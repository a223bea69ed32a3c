// Lean 4's symbols, and the way back to them.
#ifndef DEMANGLE_LEAN_SYMBOL_H
#define DEMANGLE_LEAN_SYMBOL_H

#include "base/io/input.h"
#include "demangle/lean/name.h"
#include "demangle/scanner.h"

struct lean_options {
    bool raw;        // keep every part of a name
    bool keep_index; // tell λ0 from λ1
};

// It starts as {options}.
struct lean_demangler {
    struct lean_options options;

    struct lean_name name;
    struct buf scratch;
};

// For a scanner, which then borrows the demangler.
struct language lean_language(struct lean_demangler *demangler);

void lean_demangler_free(struct lean_demangler *demangler);

// Adds the symbol whose raw form is `text`.
void lean_mangle(struct span text, struct buf *out);

// Mangles each line of `in` to `out`, a struct output, and answers as lines arrive. Fails on
// UTF-16, and past the limit on a line.
bool lean_mangle_lines(struct input *in, void *out);

#endif
