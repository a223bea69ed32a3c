// What is at an address of the program, and the functions and positions found so far.
#ifndef VALGRIND_CODE_H
#define VALGRIND_CODE_H

#include "model/profile.h"

enum code_kind {
    CODE_START = 1, // the first instruction of a symbol
    CODE_INSIDE,    // any other of its instructions
    CODE_STUB,      // a step on the way to a function in a shared object
    CODE_UNNAMED,
};

struct code {
    enum code_kind kind;
    uint32_t function; // the symbol's, or else one that is named by the address
};

// Call this before any of the others, and before the core reads any object.
void code_init(bool records_lines);

// Whether the kind is CODE_START. This is for each block that is translated, and remembers nothing.
bool code_is_start(uintptr_t address);

// The same for CODE_STUB.
bool code_is_stub(uintptr_t address);

// The answer is remembered until code_forget.
struct code code_at(uintptr_t address);

// The number of an instruction's position. It is 0 if that has no line, or lines are not recorded.
uint32_t code_position(uintptr_t address);

// The table of those, or NULL if lines are not recorded.
struct lines *code_lines(void);

// What the positions so far show of the program's own source, and not of a system library's.
enum code_source {
    CODE_LACKS_LINES,
    CODE_HAS_LINES,
    // The core does not know the file numbered 0 in DWARF 5, where clang puts the main source.
    CODE_LACKS_FILES,
};

enum code_source code_own_source(void);

// The code at the address is gone, or has changed.
void code_forget(uintptr_t address);

// By number. The array lasts until the next code_at, and its strings for good.
const struct profile_function *code_functions(void);

// The length of that array.
uint32_t code_function_count(void);

#endif
