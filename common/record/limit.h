// The limits that the launcher and the Valgrind tool share.
#ifndef RECORD_LIMIT_H
#define RECORD_LIMIT_H

// How many nodes the tree of one process may have before it folds.
#define RECORD_LEAST_NODES 10
#define RECORD_USUAL_NODES 20000000
#define RECORD_MOST_NODES 1000000000

// Threads at one time. Valgrind takes 7 KB for each in every process, used or not. It
// keeps one place unused, and the tool another.
#define RECORD_USUAL_THREADS 5000
#define RECORD_SPARE_THREADS 2

// Bytes in a message of the journal, which a socket's buffer must hold.
#define RECORD_MESSAGE_SIZE 65536

// Of each profile that the tool sends.
#define RECORD_FIRST_LINE "# callgrind format\n"

#endif
