// From the names in a callgrind file to functions.
#ifndef FORMAT_CALLGRIND_NAMES_H
#define FORMAT_CALLGRIND_NAMES_H

#include "graph/call_graph.h"

// Gives every node its function. Only Valgrind writes recursion and callers into names.
void callgrind_name_functions(struct call_graph *graph, bool from_valgrind);

#endif
