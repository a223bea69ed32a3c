// Messages on stderr, as "tool: file:line: what is wrong; what to do".
#ifndef BASE_DIAG_H
#define BASE_DIAG_H

#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

enum exit_status { EXIT_DONE, EXIT_BAD, EXIT_USAGE, EXIT_OVER_LIMIT };

// Where a message points. The file may be NULL and the line 0.
struct place {
    const char *file;
    uint64_t line;
};

#define NOWHERE ((struct place){0})

// Sets the tool's name, which must outlive all messages. `quiet` silences all but errors; `strict`
// turns warnings into errors.
void diag_setup(const char *tool, bool quiet, bool strict);

// Turns warnings into errors although the user did not ask for that. `reason`, a literal, is
// printed after them.
void diag_make_strict(const char *reason);

// While muted, notes and warnings are dropped. It is for reading the same input a second time.
void diag_mute(bool muted);

// Tells the user something that is no fault, such as a change of scale.
void diag_note(const char *format, ...) PRINTF_LIKE(1, 2);

// Holds a warning for diag_flush. Further warnings with the same format are only counted, so each
// must stand for one thing, such as one line.
void diag_warn(struct place place, const char *format, ...) PRINTF_LIKE(2, 3);

// How much a warning stands for. In `text`, which is a literal, each # is the next amount and (s)
// the plural of the last, as in "left out # line(s) with a cost of #".
struct loss {
    const char *text;
    long double amount, second_amount;
};

// The same for a warning that ends in a loss. The losses of those with the same format and text are
// added up, and the message gives the sum.
void diag_warn_loss(struct place place, struct loss loss, const char *format, ...)
    PRINTF_LIKE(3, 4);

// Prints the warnings held. Fails if there was one and warnings are errors.
bool diag_flush(void);

// Prints an error, and drops the warnings held: they concern a result that will not come.
void diag_print_error(struct place place, const char *format, ...) PRINTF_LIKE(2, 3);

// The same as an expression that is false, for `return diag_error(...)`.
#define diag_error(...) (diag_print_error(__VA_ARGS__), diag_failure())

static inline bool diag_failure(void)
{
    return false;
}

// Prints an error and exits, where no caller could do better: no memory, no room to write.
_Noreturn void diag_exit(enum exit_status status, const char *format, ...) PRINTF_LIKE(2, 3);

// Shows on one line of the terminal how much of `file` has been read.
void diag_progress(const char *file, unsigned percent);

// Wipes that line, if it is showing.
void diag_progress_end(void);

// "s" unless `count` is 1.
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
