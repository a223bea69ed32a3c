#include "base/diag.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text/glyph.h"

enum { MESSAGE_SIZE = 2048, MOST_HELD = 32 };

struct diag_warning {
    const char *format;
    struct loss loss; // its text may be NULL
    uint64_t repeats;
    char text[MESSAGE_SIZE];
};

// Nothing here allocates, so that "out of memory" can always be said.
static struct {
    const char *tool, *strict_reason;
    bool quiet, strict, muted, progress_showing;
    size_t held_count;
    struct diag_warning held[MOST_HELD];
} state;

void diag_setup(const char *tool, bool quiet, bool strict)
{
    state.tool = tool;
    state.quiet = quiet;
    state.strict = strict;
}

void diag_make_strict(const char *reason)
{
    state.strict_reason = reason;
}

void diag_mute(bool muted)
{
    state.muted = muted;
}

static bool is_strict(void)
{
    return state.strict || state.strict_reason;
}

// Messages quote the input and the command line, which must not steer the terminal.
static void make_printable(char *text)
{
    glyph_mask_controls(text, strlen(text), "", '?');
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
    make_printable(text);
}

static void print(const char *text, const char *loss, const char *repeats)
{
    diag_progress_end();
    fprintf(stderr, "%s: %s%s%s\n", state.tool ? state.tool : "profpipe", text, loss, repeats);
}

PRINTF_LIKE(2, 0) static void say(struct place place, const char *format, va_list args)
{
    char text[MESSAGE_SIZE];
    compose(text, place, format, args);
    print(text, "", "");
}

void diag_note(const char *format, ...)
{
    if (state.quiet || state.muted)
        return;
    va_list args;
    va_start(args, format);
    say(NOWHERE, format, args);
    va_end(args);
}

static void compose_loss(char *text, struct loss loss)
{
    long double amount = 0;
    int used = snprintf(text, MESSAGE_SIZE, "; ");
    for (struct span rest = span_of(loss.text); rest.size && used < MESSAGE_SIZE;) {
        size_t room = MESSAGE_SIZE - (size_t)used;
        if (span_skip(&rest, "#")) {
            amount = loss.amount;
            loss.amount = loss.second_amount;
            // All the digits of a large cost, but not the noise in a sum of fractions.
            used += snprintf(text + used, room, "%.*Lg", amount >= 1e14L ? 20 : 14, amount);
        } else if (span_skip(&rest, "(s)")) {
            used += snprintf(text + used, room, "%s", amount == 1 ? "" : "s");
        } else {
            used += snprintf(text + used, room, "%c", rest.data[0]);
            rest = span_from(rest, 1);
        }
    }
}

static void print_held(void)
{
    for (size_t i = 0; i < state.held_count && (is_strict() || !state.quiet); i++) {
        const struct diag_warning *warning = &state.held[i];
        char loss[MESSAGE_SIZE] = "", repeats[64] = "";
        if (warning->loss.text)
            compose_loss(loss, warning->loss);
        if (warning->repeats)
            snprintf(repeats, sizeof repeats, " (%s %" PRIu64 " more like it)",
                     warning->loss.text ? "in total, with" : "and", warning->repeats);
        print(warning->text, loss, repeats);
    }
    state.held_count = 0;
}

PRINTF_LIKE(3, 0)
static void hold(struct place place, struct loss loss, const char *format, va_list args)
{
    if (state.muted)
        return;
    for (size_t i = 0; i < state.held_count; i++) {
        struct diag_warning *warning = &state.held[i];
        if (warning->format == format && warning->loss.text == loss.text) {
            warning->repeats++;
            warning->loss.amount += loss.amount;
            warning->loss.second_amount += loss.second_amount;
            return;
        }
    }
    if (state.held_count == MOST_HELD)
        print_held();
    struct diag_warning *warning = &state.held[state.held_count++];
    *warning = (struct diag_warning){format, loss};
    compose(warning->text, place, format, args);
}

void diag_warn(struct place place, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    hold(place, (struct loss){0}, format, args);
    va_end(args);
}

void diag_warn_loss(struct place place, struct loss loss, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    hold(place, loss, format, args);
    va_end(args);
}

bool diag_flush(void)
{
    bool fatal = is_strict() && state.held_count > 0;
    print_held();
    if (fatal && state.strict_reason)
        print(state.strict_reason, "", "");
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
    char name[MESSAGE_SIZE];
    snprintf(name, sizeof name, "%s", file);
    make_printable(name);
    fprintf(stderr, "\r%s: reading %s: %u%%", state.tool, name, percent);
    state.progress_showing = true;
}

void diag_progress_end(void)
{
    if (state.progress_showing)
        fputs("\r\033[K", stderr);
    state.progress_showing = false;
}
