// The command line and the loop over input files, alike for every tool.
#ifndef BASE_CLI_H
#define BASE_CLI_H

#include "base/io/input.h"
#include "base/mem.h"

// Strings of the command line, which live as long as the program.
struct cli_words {
    const char **at;
    size_t count, capacity;
};

// One use of an option.
struct cli_step {
    size_t option;    // its index in the command's table
    const char *text; // its value as typed, or NULL if it takes none
    int choice;
    uint64_t number;
};

// The options that act one after another, in the order given. The caller frees `at`.
struct cli_steps {
    struct cli_step *at;
    size_t count, capacity;
};

// One option. It takes nothing if it has no `argument`, one of the choices if that holds a |, a
// number if it has a `most`, and otherwise any text. Exactly one of the targets is set.
struct cli_option {
    char letter; // or 0
    const char *name;
    const char *argument; // as --help shows it
    const char *help;     // NULL for one that many tools share, which --help only names

    bool *flag;
    bool *negated_flag; // is set to false
    const char **text;
    struct cli_words *list; // of a repeatable option; the caller frees `at`
    int *choice;            // the index of the value
    uint64_t *number;
    struct cli_steps *steps; // for a value of any kind; options may share the list

    uint64_t least, most;
    // If not 0, the number may be a fraction, and is stored in units of 10^-decimals. It may end in
    // % if `argument` does.
    unsigned decimals;
};

struct cli_command {
    const char *name;
    const char *operands;
    const char *summary;
    const char *example;
    const struct cli_option *options;      // ends at one without a name
    bool one_operand;                      // at most
    bool runs_command;                     // the options end at the first operand
    const struct cli_option *more_options; // or NULL
};

// Parses the options, and returns the operands, which point into `argv`. Adds --quiet, --strict,
// --help and --version. Exits after the last two, and on a usage error.
struct cli_words cli_parse(const struct cli_command *command, int argc, char **argv);

// Takes one input for a tool, and says whether that went well.
typedef bool cli_reader(struct input *in, void *context);

// Opens each file, or stdin if there is none, and calls `read` on it. Stops at the first failure.
// Then prints the warnings, and fails if they are fatal.
bool cli_read_files(struct cli_words files, cli_reader *read, void *context);

// The same for tools whose operands are names, as c++filt's are: each is one line of input.
bool cli_read_names(struct cli_words names, cli_reader *read, void *context);

// The time to stamp on an output, in seconds: SOURCE_DATE_EPOCH, or else now. Exits if the variable
// holds no such time.
uint64_t cli_timestamp(void);

#endif
