// The functions that a language's runtime puts between and beneath those of a program.
// collapsed-filter(1) lists them for users.
#ifndef NAMES_RUNTIME_H
#define NAMES_RUNTIME_H

#include "base/text/buf.h"

#define RUNTIME_NAMES "lean|nim|r"

// In the order of RUNTIME_NAMES.
enum runtime_id { RUNTIME_LEAN, RUNTIME_NIM, RUNTIME_R, RUNTIME_COUNT };

// The expressions match names whether they are demangled or not.
struct runtime {
    const char *name, *language; // as an option and as a sentence spell it
    const char *passing;         // these lead on to the program's own code
    const char *closing;         // all beneath these is the runtime's too; may be NULL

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

// Whether the runtime's functions lead a table whose rows have these names: the first row is one of
// them, or a third of the rows are. In a table `of_heap`, the `allocating` functions count too.
bool runtime_leads(const struct runtime *runtime, const struct span *names, size_t count,
                   bool of_heap);

// Whether a name is one that only this language's runtime or compiler makes.
bool runtime_is_sign(enum runtime_id runtime, struct span symbol);

#endif
