// The costs of each function's lines, in the order of its source.
#ifndef SUMMARY_ANNOTATION_H
#define SUMMARY_ANNOTATION_H

#include "stacks/tree.h"
#include "summary/summary.h"

// Of the total, under which a line is light.
#define ANNOTATION_LEAST_SHARE (SHARE_PERCENT / 10)

// Its spans live as long as the annotation and its tree.
struct annotated_line {
    uint32_t function; // an id in `by_function`
    uint32_t number;   // 0 for the cost that has no line
    struct span file;
    uint64_t self, inclusive;
    // The function that takes the most of what is called from here. It need have no lines.
    struct span callee;
    uint64_t callee_cost;
};

// It starts zeroed.
struct annotation {
    // Both charge a frame without a position to its caller, so a function's self cost is that of
    // its lines.
    struct summary by_line, by_function;
    VEC(struct annotated_line) lines; // by function, file and number
    struct groups functions;          // the lines of each

    struct intern files;
    struct id_table last_lines; // by file
    struct idmap positions;
};

// Sums a tree without threads' roots, which it changes and fails on as stack_lines_keep
// does. `pattern` is as a summary's. Either way, call annotation_free.
bool annotation_make(struct annotation *annotation, struct stack_tree *tree, const char *pattern);

// Whether any function has a cost at this line.
bool annotation_has_line(const struct annotation *annotation, struct span file, uint32_t number);

// The last such line of the file of an annotated line, or 0. Light ones do not count, since a
// compiler may give a few instructions a line that the file never had.
uint32_t annotation_last_line(const struct annotation *annotation, struct span file);

void annotation_free(struct annotation *annotation);

#endif
