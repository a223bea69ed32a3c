// Nim's symbols, from 1.0 to 2.2, through the C and the C++ back ends.
#ifndef DEMANGLE_NIM_SYMBOL_H
#define DEMANGLE_NIM_SYMBOL_H

#include "demangle/scanner.h"

struct nim_demangler {
    bool keep_ids; // tell overloads apart
};

// For a scanner, which then borrows the demangler. It is only read, so threads may share it.
struct language nim_language(struct nim_demangler *demangler);

#endif
