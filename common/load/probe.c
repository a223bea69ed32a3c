#include "load/probe.h"

#include "base/io/json_scan.h"
#include "base/limit.h"
#include "format/collapsed/line.h"
#include "format/collapsed/read.h"
#include "load/formats.h"

// The head grows from this size, by this factor, until it shows a format.
enum { FIRST_SIZE = 4096, GROWTH = 16 };

static enum collapsed_kind kind_of(struct span line, bool is_whole)
{
    // The start of a long line of JSON may end as a stack does.
    if (!is_whole && json_scan_opens(line))
        return COLLAPSED_NO_WEIGHT;
    return span_index(line, '\0') == SPAN_NONE ? collapsed_line_parse(line).kind
                                               : COLLAPSED_NO_WEIGHT;
}

static const struct format *probe_line(struct span line, struct span rest)
{
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->probe_line && (*format)->probe_line(line, rest))
            return *format;
    return NULL;
}

const char *probe_identify_line(struct span line)
{
    const struct format *format = probe_line(line, span_from(line, line.size));
    return format ? format->description : NULL;
}

// What the lines of a head show.
struct probe_lines {
    struct guess guess;
    bool opens_with_stack, has_others; // lines that are neither stacks nor comments
};

static struct probe_lines found_at(struct probe_lines found, const struct format *format,
                                   size_t start)
{
    found.guess = (struct guess){format, start};
    return found;
}

// A stack without a semicolon may be another format's line, such as "version: 1", unless our unit
// or event comes before it. The last line is passed over if it is not `whole`: half a stack has
// lost its weight.
static struct probe_lines probe_lines(struct span head, bool whole)
{
    struct probe_lines found = {{0}};
    size_t header = SPAN_NONE, last = span_last_index(head, '\n');
    bool has_stacks = false, has_path = false, has_whole_line = whole || last != SPAN_NONE;
    struct span rest = whole || last == SPAN_NONE ? head : span_head(head, last + 1);
    while (rest.size) {
        struct span line = input_strip_line(span_split(&rest, '\n'));
        size_t at = (size_t)(line.data - head.data);
        enum collapsed_kind kind = kind_of(line, has_whole_line);
        if (kind == COLLAPSED_STACK) {
            bool opens = !has_stacks && !found.has_others && has_whole_line;
            found.opens_with_stack |= opens;
            has_stacks = true;
            has_path |= span_contains(line, ";");
            if (header != SPAN_NONE || (opens && has_path))
                return found_at(found, &collapsed_format, found.has_others ? header : 0);
        } else if (collapsed_is_header(kind) && kind != COLLAPSED_CAVEAT) {
            header = MIN(header, at);
        } else if (kind != COLLAPSED_COMMENT && kind != COLLAPSED_CAVEAT) {
            found.has_others = true;
            header = SPAN_NONE;
            const struct format *format =
                probe_line(line, span_between(rest.data, head.data + head.size));
            if (format)
                return found_at(found, format, format->begins_at_probe * at);
        }
    }
    return found_at(found, has_path && !found.has_others ? &collapsed_format : NULL, 0);
}

// A name may hold any byte, but text has few controls besides white space and escapes.
static bool is_binary(struct span head)
{
    size_t controls = 0, size = MIN(head.size, FIRST_SIZE);
    for (size_t i = 0; i < size; i++)
        controls += is_control(head.data[i]) && !is_space(head.data[i]) && head.data[i] != '\033';
    return controls > 2 && controls > size / 16;
}

// `is_last` says that no larger head will be tried.
static struct guess probe_head(struct span head, bool whole, bool is_last)
{
    struct probe_lines lines = probe_lines(head, whole);
    for (const struct format *const *format = formats; *format && lines.has_others; format++) {
        if (!(*format)->probe || !(*format)->probe(head) ||
            (lines.opens_with_stack && !(*format)->follows_output))
            continue;
        return (struct guess){(*format)->probe_is_weak && !is_last ? NULL : *format, 0, true};
    }
    lines.guess.has_other_lines = lines.has_others;
    if (!lines.guess.format && is_last && lines.has_others && !lines.opens_with_stack)
        lines.guess.kind = json_scan_opens(head) ? GUESS_JSON
                           : is_binary(head)     ? GUESS_BINARY
                                                 : GUESS_TEXT;
    if (whole && input_strip_head(head).size == 0)
        lines.guess.kind = GUESS_EMPTY;
    return lines.guess;
}

struct guess probe_input(struct input *in, size_t most)
{
    for (size_t size = FIRST_SIZE;; size *= GROWTH) {
        struct span head = input_peek(in, size + 1);
        bool whole = head.size <= size, is_last = whole || size >= most;
        head = span_head(head, MIN(head.size, size));
        struct guess guess = probe_head(head, whole, is_last);
        if (guess.format || is_last) {
            guess.is_exhausted = !guess.format && !whole && guess.has_other_lines;
            guess.foreign = foreign_identify(span_head(head, MIN(head.size, MIB)));
            guess.encoding =
                guess.format || !guess.has_other_lines ? NULL : input_wide_encoding(head);
            return guess;
        }
    }
}

bool probe_is_profile(struct span head)
{
    return probe_head(span_head(head, MIN(head.size, FIRST_SIZE)), false, true).format != NULL;
}

bool probe_is_other(const struct guess *guess, const struct format *format)
{
    if (guess->format)
        return guess->format != format;
    return guess->has_other_lines && (guess->foreign.description || guess->encoding);
}

bool probe_refuse(const struct guess *guess, const struct input *in, const struct format *wanted)
{
    static const char *const kinds[] = {[GUESS_TEXT] = "this is text, but",
                                        [GUESS_EMPTY] = "the input is empty,",
                                        [GUESS_JSON] = "this is JSON, but",
                                        [GUESS_BINARY] = "this is binary data,"};
    struct place place = {in->place.file, 0};
    const char *name = wanted ? wanted->description : "a profile in a known format";
    const char *advice =
        wanted                       ? wanted->advice
        : guess->kind == GUESS_EMPTY ? "did the previous command in the pipeline fail?"
        : guess->is_exhausted
            ? "if the profile starts after the first 16 MiB, name its format with --format"
        : guess->kind == GUESS_TEXT ? "see 'man profpipe' for the supported formats; collapsed "
                                      "stacks look like: root;caller;leaf 12"
                                    : "see 'man profpipe' for the supported formats";
    if (in->failed || !input_check_encoding(in, guess->encoding))
        return false;
    if (!probe_is_other(guess, wanted ? wanted : &collapsed_format)) {
        if (input_is_cut_gzip(in))
            return diag_error(
                place, "the gzip stream is cut off before the profile starts; copy the file again");
        return diag_error(place, "%s not %s; %s", kinds[guess->kind], name, advice);
    }
    if (guess->format) {
        const char *converter = guess->format->converter;
        return diag_error(place, "this is not %s; it seems to be %s, which %s%s", name,
                          guess->format->description, converter ? converter : "",
                          converter                     ? " and prof2collapsed read"
                          : guess->format->lacks_stacks ? "collapsed-diff reads"
                                                        : "prof2collapsed reads");
    }
    const char *cure = guess->foreign.advice;
    return diag_error(place, "this is not %s; it seems to be %s%s%s", name,
                      guess->foreign.description, cure ? "; " : "", cure ? cure : "");
}

bool probe_refuse_rejected(struct guess guess, const struct input *in, const struct format *tried,
                           const struct format *wanted)
{
    guess.format = guess.format == tried ? NULL : guess.format;
    guess.has_other_lines = true;
    return probe_refuse(&guess, in, wanted);
}
