#include "base/diag.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/span.h"

enum { MESSAGE_SIZE = 2048, MOST_HELD = 32 };

struct warning {
    const char *format;
    uint64_t repeats;
    char text[MESSAGE_SIZE];
};

// Nothing here allocates, so that "out of memory" can always be said.
static struct {
    const char *tool;
    bool quiet, strict, progress_showing;
    size_t held_count;
    struct warning held[MOST_HELD];
} state;

void diag_setup(const char *tool, bool quiet, bool strict)
{
    state.tool = tool;
    state.quiet = quiet;
    state.strict = strict;
}

PRINTF_LIKE(3, 0)
static void compose(char *text, struct place place, const char *format, va_list args)
{
    int used = 0;
    if (place.file && place.line)
        used = snprintf(text, MESSAGE_SIZE, "%.1000s:%" PRIu64 ": ", place.file, place.line);
    else if (place.file)
        used = snprintf(text, MESSAGE_SIZE, "%.1000s: ", place.file);
    vsnprintf(text + used, MESSAGE_SIZE - (size_t)used, format, args);
    // Messages quote the input, which must not steer the terminal.
    for (char *c = text; *c; c++)
        if (is_control(*c))
            *c = '?';
}

static void print(const char *text, uint64_t repeats)
{
    const char *tool = state.tool ? state.tool : "profpipe";
    diag_progress_end();
    if (repeats)
        fprintf(stderr, "%s: %s (and %" PRIu64 " more like it)\n", tool, text, repeats);
    else
        fprintf(stderr, "%s: %s\n", tool, text);
}

PRINTF_LIKE(2, 0) static void say(struct place place, const char *format, va_list args)
{
    char text[MESSAGE_SIZE];
    compose(text, place, format, args);
    print(text, 0);
}

void diag_note(const char *format, ...)
{
    if (state.quiet)
        return;
    va_list args;
    va_start(args, format);
    say(NOWHERE, format, args);
    va_end(args);
}

void diag_warn(struct place place, const char *format, ...)
{
    for (size_t i = 0; i < state.held_count; i++) {
        if (state.held[i].format == format || i == MOST_HELD - 1) {
            state.held[i].repeats++;
            return;
        }
    }
    struct warning *warning = &state.held[state.held_count++];
    warning->format = format;
    warning->repeats = 0;
    va_list args;
    va_start(args, format);
    compose(warning->text, place, format, args);
    va_end(args);
}

bool diag_flush(void)
{
    bool fatal = state.strict && state.held_count > 0;
    if (fatal || !state.quiet)
        for (size_t i = 0; i < state.held_count; i++)
            print(state.held[i].text, state.held[i].repeats);
    state.held_count = 0;
    return !fatal;
}

void diag_print_error(struct place place, const char *format, ...)
{
    state.held_count = 0;
    va_list args;
    va_start(args, format);
    say(place, format, args);
    va_end(args);
}

void diag_exit(enum exit_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    say(NOWHERE, format, args);
    va_end(args);
    _Exit((int)status);
}

void diag_progress(const char *file, unsigned percent)
{
    if (state.quiet)
        return;
    fprintf(stderr, "\r%s: reading %s: %u%%", state.tool, file, percent);
    state.progress_showing = true;
}

void diag_progress_end(void)
{
    if (state.progress_showing)
        fputs("\r\033[K", stderr);
    state.progress_showing = false;
}
