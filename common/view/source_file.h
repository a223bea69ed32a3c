// Finds and reads the source files that a profile names. A profile may come from anyone, and name
// a device or a FIFO, so only regular files within a limit are opened.
#ifndef VIEW_SOURCE_FILE_H
#define VIEW_SOURCE_FILE_H

#include <time.h>

#include "base/cli.h"
#include "base/text/buf.h"

#define SOURCE_LIMIT_MIB 16

// It starts zeroed, and can be used for one file after another.
struct source_file {
    struct buf recorded, path; // as the profile has it, and as it was found
    const char *fault;         // why there is no text, or NULL
    bool is_missing;           // that is the fault
    time_t changed;

    struct buf text;
    VEC(uint32_t) starts; // of each line
};

// Fails if one of the folders is none.
bool source_check_folders(struct cli_words folders);

// When the oldest of these profiles, or else stdin, was written; 0 if none is a regular file.
time_t source_profile_time(struct cli_words profiles);

// When the program or library at this path was built; 0 if it is not there. The path has a NUL
// after it.
time_t source_object_time(struct span object);

// Tries the recorded path, and each end of it under the folders, the longest first. The folders
// come first for a relative path. Prints nothing.
void source_file_load(struct source_file *file, struct span recorded, struct cli_words folders);

static inline uint32_t source_file_line_count(const struct source_file *file)
{
    return (uint32_t)file->starts.count;
}

// A line, counted from 1, without the blanks that end it. It is empty if there is no such line.
struct span source_file_line(const struct source_file *file, uint32_t number);

void source_file_free(struct source_file *file);

#endif
