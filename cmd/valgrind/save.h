// The files that a process leaves: its profiles, and its lines in the launcher's journal, which
// common/record/journal.h describes. Each is opened only for a moment, since the program may close
// any descriptor.
#ifndef VALGRIND_SAVE_H
#define VALGRIND_SAVE_H

#include "tree.h"

// A relative folder is taken from where the process started. The journal may be NULL.
void save_init(const char *folder, const char *journal);

// Tells the journal of a process, this one or a child, that runs this program.
void save_start(int pid);

// Writes the tree to a new file, using it up, and prints why if that fails. Unless it is the `last`
// of the process, another is to come.
void save_profile(struct tree *tree, bool last);

#endif
