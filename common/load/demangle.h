// Makes names readable on the way in, in the languages whose runtime a profile has shown so far.
// Each function is demangled once, and stays apart from those whose symbols read the same.
#ifndef LOAD_DEMANGLE_H
#define LOAD_DEMANGLE_H

#include "demangle/lean/symbol.h"
#include "demangle/nim/symbol.h"
#include "graph/call_graph.h"
#include "stacks/tree.h"

// It starts zeroed.
struct load_demangler {
    bool has_lean, has_nim;
    struct lean_demangler lean;
    struct nim_demangler nim;
    struct scanner scanner;
    struct buf name;
};

// `demangler` is a struct load_demangler.
void load_demangle_graph(void *demangler, struct call_graph *graph);

void load_demangle_tree(struct load_demangler *demangler, struct stack_tree *tree);

void load_demangler_free(struct load_demangler *demangler);

#endif
