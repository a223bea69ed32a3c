// Finds the node of a stack tree for a row of a profile's stack table.
#ifndef FORMAT_FXPROF_NODES_H
#define FORMAT_FXPROF_NODES_H

#include "format/fxprof/tables.h"
#include "stacks/tree.h"

struct fxprof_node {
    uint32_t id;      // NO_ID if the tables lead outside themselves, or in a circle
    bool has_unknown; // a null in the tables left one of its frames without a name
};

// What a row last stood for, in which tables, and under which node.
struct fxprof_known_row {
    uint32_t owner, base;
    struct fxprof_node node;
};

// Serves the threads of one document. It starts as {tree, lines, is_ours}.
//
// Threads may share their tables, and many rows may share one string, so each row and each string
// is worked out once. `owners` numbers the sets of tables by their addresses.
struct fxprof_nodes {
    struct stack_tree *tree;
    bool lines;   // frames get their positions
    bool is_ours; // we wrote the profile

    struct fxprof_column prefix, prefix_offset, frame, func, name, location;
    struct fxprof_column file, resource, resource_name;
    struct fxprof_column line, first_line, inline_depth, flags, source, source_name;
    struct fxprof_column frame_original, func_original, original_source, original_line;
    const json_t *strings;
    uint32_t base, rows_owner, functions_owner, strings_owner;

    struct intern owners;
    struct idmap frames;     // by function or location, and its owner
    struct idmap string_ids; // in the tree, by index and owner
    VEC(struct fxprof_known_row) rows;
    VEC(uint32_t) pending;
    struct buf scratch;
};

// Turns to the next thread, whose stacks go under the node `base`.
void fxprof_nodes_enter(struct fxprof_nodes *nodes, const json_t *process, const json_t *thread,
                        uint32_t base);

// The node for a row, which is made if it is new.
struct fxprof_node fxprof_nodes_find(struct fxprof_nodes *nodes, size_t row);

// Frees all but the tree.
void fxprof_nodes_free(struct fxprof_nodes *nodes);

#endif
