// How many nodes the tree of one process may have before it folds. The Valgrind tool shares these.
#ifndef RECORD_LIMIT_H
#define RECORD_LIMIT_H

#define RECORD_LEAST_NODES 10
#define RECORD_USUAL_NODES 20000000
#define RECORD_MOST_NODES 1000000000

#endif
