// What every tool that writes collapsed stacks does once it has its options.
#ifndef COMMAND_CONVERT_H
#define COMMAND_CONVERT_H

#include "format/collapsed/write.h"
#include "load/load.h"

// The options of the converter for one format, which keeps names as they are.
static inline struct load_options converter_for(const struct format *format)
{
    return (struct load_options){.format = format, .is_converter = true, .mangled = true};
}

// The rows of a command's options that set all of a struct label_options.
// clang-format off
#define CONVERT_LABEL_OPTIONS(labels) \
    {'t', "threads", NULL, "add the thread as the first frame of each stack", .flag = &(labels).threads}, \
    {'p', "processes", NULL, "add the process as the first frame of each stack", .flag = &(labels).processes}, \
    {'f', "files", NULL, "add the function's file and first line to each frame", \
     .flag = &(labels).files}, \
    {'L', "lines", NULL, "add the source file and line to each frame", .flag = &(labels).lines}
// clang-format on

// Loads what the labels need, and returns the exit status.
int command_convert(struct cli_words files, struct load_options load,
                    const struct collapsed_options *collapsed);

#endif
