// The one way in: any number of files, in any formats, become one profile.
#ifndef LOAD_LOAD_H
#define LOAD_LOAD_H

#include "format/format.h"

struct load_options {
    struct read_options read;
    const struct format *format; // of all files, which are then not probed; or NULL
    // For a tool that is named for that format: a refusal says what else a file seems to be.
    bool is_converter;
    // For an input whose start shows no format, one that may follow any amount of output; or NULL.
    const struct format *fallback;
    bool mangled;      // keep symbols as they are
    bool merges_tiers; // unless `mangled`, a function is one in all tiers of a JIT compiler
    // The user has asked for these, and is told if a format has none.
    bool needs_lines, needs_threads;
    bool lines_of_calls; // lines are read only to say where calls are made
};

// What has been loaded. It starts with an empty tree.
struct load_profile {
    struct stack_tree tree;
    // Unless it is NULL, call graphs are summed here, and the tree gets only their caveats.
    struct summary *summary;
    bool is_collapsed; // all the input was
};

// Reads the files, or stdin if there are none. Fails on input that is no profile, as each reader
// does, on profiles that do not add up, and if a warning is fatal. Either way, the caller frees the
// tree.
bool load(struct cli_words files, const struct load_options *options, struct load_profile *profile);

// The same for the stacks alone. `tree` is an empty one.
bool load_stacks(struct cli_words files, const struct load_options *options,
                 struct stack_tree *tree);

// The same for a finished summary, which is exact for call graphs too.
bool load_summary(struct cli_words files, const struct load_options *options,
                  struct summary *summary);

// Loads `count` profiles that are to be compared, now or later, and finishes a summary of each. So
// that their names agree, collapsed text is demangled too, unless it meets only other such text.
// A profile keeps its stacks only if it has no `summary`, which is otherwise one of `summaries`.
bool load_compared(const struct cli_words *files, size_t count, const struct load_options *options,
                   struct load_profile *profiles, struct summary *summaries);

// Adds the names of the files' events, the default first.
bool load_event_names(struct cli_words files, const struct load_options *options,
                      struct intern *names);

// For a tool that works on the files of one format, and not on their stacks: as cli_read_files, but
// says what a file seems to be if `read` rejects it.
bool load_each(struct cli_words files, const struct format *format, cli_reader *read,
               void *context);

#endif
