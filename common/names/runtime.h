// The functions that a language's runtime puts between and beneath those of a program.
// collapsed-filter(1) lists them for users.
#ifndef NAMES_RUNTIME_H
#define NAMES_RUNTIME_H

#include "base/text/buf.h"

#define RUNTIME_NAMES "lean|nim|r"

// In the order of RUNTIME_NAMES.
enum runtime_id { RUNTIME_LEAN, RUNTIME_NIM, RUNTIME_R };

// The expressions match names whether they are demangled or not.
struct runtime {
    const char *passing; // these lead on to the program's own code
    const char *closing; // all beneath these is the runtime's too; may be NULL

    // Gives a wrapper that the compiler has made the name of its function; may be NULL.
    text_rewriter *unwrap;
    // Whether a name is that of the function, with or without what the compiler adds to it.
    bool (*is_form_of)(struct span name, struct span function);

    // These keep their instructions, but the blocks that they allocate are their caller's. It may
    // be NULL.
    const char *allocating;

    bool holds_lines; // a script's line may be on the runtime's frame that evaluates it
};

extern const struct runtime runtimes[];

// Whether a symbol is one that only Lean's, or Nim's, runtime or compiler makes.
bool runtime_is_sign(enum runtime_id runtime, struct span symbol);

#endif
