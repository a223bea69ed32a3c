// What the writer and the reader of the tree form share. profpipe-tree(5) defines it.
//
//     profpipe-tree version=1
//     # exit: status=0
//     event 0 Ir;              decimals, name
//     unit 0 Ir;               of the event before it: nanoseconds, name
//     calls;
//     string 1 main;           id, text
//     function 1 1 0 0 3 0 c;  id, name, file, object, line, number, kind
//     frame 1 1 0 0 -;         id, function, file, line, flags
//     1 1 20 1;                depth, frame, each event's value, calls
//     end nodes=1
#ifndef FORMAT_TREE_LAYOUT_H
#define FORMAT_TREE_LAYOUT_H

#define TREE_MAGIC "profpipe-tree version="
#define TREE_VERSION "1"
#define TREE_END "end nodes="

// By enum function_kind.
#define TREE_KINDS "ctms"

// By 2 x inlined + labelled.
#define TREE_FLAGS "-liI"

#endif
