// The frames that a language's runtime puts between and beneath those of a program.
// collapsed-filter(1) lists them for users.
#ifndef STACKS_TRANSFORM_RUNTIME_H
#define STACKS_TRANSFORM_RUNTIME_H

#include "stacks/tree.h"

#define STACK_RUNTIMES "lean|nim|r"

// In the order of STACK_RUNTIMES.
enum stack_runtime { STACK_RUNTIME_LEAN, STACK_RUNTIME_NIM, STACK_RUNTIME_R };

// Hides them as stack_trim_hide does, whether they are demangled or not, and says whether there
// were any.
bool stack_runtime_hide(struct stack_tree *tree, enum stack_runtime runtime);

#endif
