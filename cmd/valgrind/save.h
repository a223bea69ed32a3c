// Saves the profiles of a process: to the launcher, or without one to files.
#ifndef VALGRIND_SAVE_H
#define VALGRIND_SAVE_H

#include <stdbool.h>

// `folder` is for the files. A relative one is taken from where the process started.
void save_init(const char *folder);

// The command line of the process, on one line, and cut if it is long.
const char *save_command(void);

// Saves the follower's tree, unless nothing is counted in it, and uses it up. Prints why if a file
// cannot be written. Live blocks count as leaked only if the process is `exiting`.
void save_profile(bool exiting);

#endif
