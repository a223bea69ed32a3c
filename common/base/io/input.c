#include "base/io/input.h"

#include <inttypes.h>

#include "base/io/source.h"
#include "base/limit.h"
#include "base/text/utf8.h"

// Large enough to make system calls rare, small enough to stay in the second-level cache.
enum { READ_SIZE = 128 << 10, READ_ALIGNMENT = 64 };

// Of gzip data amid plain text, this much is read, and inflated, to see what it holds.
enum { PROBE_SIZE = 32 << 10 };

static void pad(struct input *in)
{
    memset(buf_room(&in->window, INPUT_PADDING), 0, INPUT_PADDING);
}

bool input_open(struct input *in, const char *path)
{
    *in = (struct input){.place.file = input_name(path)};
    in->source = source_open(path, in->place.file);
    if (in->source)
        pad(in);
    return in->source != NULL;
}

void input_open_bytes(struct input *in, const char *name, struct span bytes)
{
    *in = (struct input){.place.file = name};
    buf_add(&in->window, bytes);
    pad(in);
}

bool input_close(struct input *in)
{
    if (input_is_cut_gzip(in) && !in->cut_reported && !in->failed)
        input_warn_cut_off(in, 0, (struct loss){"the rest of # file(s) is missing", 1});
    if (in->source)
        source_close(in->source);
    buf_free(&in->window);
    return !in->failed;
}

// Adds to the pending bytes. False at the end.
static bool read_more(struct input *in)
{
    if (!in->source || in->failed)
        return false;
    struct buf *window = &in->window;
    if (in->taken) {
        // The kernel copies several times as fast to a place that is aligned as its source is.
        size_t pending = window->size - in->taken;
        size_t gap = -(uintptr_t)(window->data + pending) % READ_ALIGNMENT;
        gap = gap <= in->taken ? gap : 0;
        memmove(window->data + gap, window->data + in->taken, pending);
        window->size = gap + pending;
        in->dropped += in->taken - gap;
        in->taken = gap;
    }
    size_t got = source_read(in->source, buf_room(window, READ_SIZE + INPUT_PADDING), READ_SIZE);
    window->size += got;
    pad(in);
    in->failed = source_state(in->source) == SOURCE_FAILED;
    return got > 0;
}

struct span input_peek(struct input *in, size_t size)
{
    while (input_pending(in).size < size && read_more(in))
        continue;
    return input_pending(in);
}

void input_allow_program_output(struct input *in, input_test *is_profile)
{
    in->is_profile = is_profile;
    if (!in->source)
        return;
    // Gzip that holds nothing gives way to the plain text at once.
    source_allow_plain_tail(in->source, true);
    struct span head = input_peek(in, 1);
    source_allow_plain_tail(in->source, input_is_gzip(in) && !is_profile(head));
}

void input_forbid_program_output(struct input *in)
{
    in->is_profile = NULL;
    if (in->source)
        source_allow_plain_tail(in->source, false);
}

// Deals with what may be gzip data, at index `at` of the pending bytes.
static void probe_gzip(struct input *in, size_t at)
{
    char text[PROBE_SIZE];
    struct span packed = span_from(input_peek(in, at + PROBE_SIZE), at);
    struct span rest = span_head(packed, packed.size < PROBE_SIZE ? packed.size : PROBE_SIZE);
    size_t size = source_probe_gzip(&rest, text, sizeof text);
    uint64_t offset = input_offset(in) + at;
    in->gzip_probed = offset + (size_t)(rest.data - packed.data);
    struct place place = {in->place.file, 0};
    if (size == SPAN_NONE || in->failed)
        return;
    if (in->is_copied) {
        diag_warn(place,
                  "copied the gzip data at offset %" PRIu64
                  " without decompressing it; " SOURCE_JOINED_CURE,
                  offset);
    } else if (!in->is_profile || in->is_profile((struct span){text, size})) {
        diag_print_error(place,
                         "gzip data follows plain text, at offset %" PRIu64 "; " SOURCE_JOINED_CURE,
                         offset);
        in->failed = true;
    } else if (!in->gzip_noted) {
        diag_note("%s: skipped the gzip data at offset %" PRIu64
                  ", assuming it is the program's own output",
                  place.file, offset);
        in->gzip_noted = true;
    }
}

// Searches the first `size` pending bytes. The magic has no newline, so no block ends inside it.
static void find_gzip(struct input *in, size_t size)
{
    while (!in->failed && in->gzip_probed < input_offset(in) + size) {
        size_t from = in->gzip_probed > input_offset(in) ? in->gzip_probed - input_offset(in) : 0;
        struct span block = span_head(input_pending(in), size);
        size_t step = span_find(span_from(block, from), SOURCE_GZIP_MAGIC);
        if (step == SPAN_NONE)
            return;
        probe_gzip(in, from + step);
    }
}

// The number of pending bytes that make whole lines, after reading until there are some.
static size_t await_lines(struct input *in)
{
    size_t searched = 0;
    do {
        struct span fresh = span_from(input_pending(in), searched);
        size_t first = span_index(fresh, '\n');
        if (searched + (first == SPAN_NONE ? fresh.size : first) > LIMIT_LINE) {
            diag_print_error((struct place){in->place.file, 0},
                             "a line exceeds the limit of %zu MiB; is this the right file?",
                             LIMIT_LINE / MIB);
            in->failed = true;
            return 0;
        }
        if (first != SPAN_NONE)
            return searched + span_last_index(fresh, '\n') + 1;
        searched += fresh.size;
    } while (read_more(in));
    return 0;
}

bool input_block(struct input *in, struct span *block)
{
    size_t size = in->failed ? 0 : await_lines(in);
    find_gzip(in, size ? size : input_pending(in).size);
    if (in->failed || input_pending(in).size == 0)
        return false;
    if (size == 0) {
        buf_add_char(&in->window, '\n');
        pad(in);
        in->unterminated = true;
        size = input_pending(in).size;
    }
    *block = span_head(input_pending(in), size);
    input_take(in, size);
    return true;
}

struct span input_strip_line(struct span line)
{
    while (span_chop(&line, "\r"))
        continue;
    span_skip(&line, UTF8_BOM);
    return line;
}

struct span input_strip_head(struct span head)
{
    span_skip(&head, UTF8_BOM);
    span_skip_while(&head, is_space);
    return head;
}

bool input_line(struct input *in, struct span *line)
{
    if (in->block.size == 0 && !input_block(in, &in->block))
        return false;
    *line = input_strip_line(span_split(&in->block, '\n'));
    if (in->place.line++ == 0 && in->unterminated && span_contains(*line, "\r") &&
        span_index(*line, '\0') == SPAN_NONE) {
        diag_print_error((struct place){in->place.file, 0}, "this is " INPUT_CR_LINES);
        in->failed = true;
    }
    return !in->failed;
}

bool input_rest(struct input *in, struct span *bytes)
{
    *bytes = input_peek(in, LIMIT_DOCUMENT + 1);
    input_take(in, bytes->size);
    if (in->failed)
        return false;
    if (bytes->size > LIMIT_DOCUMENT)
        return diag_error(in->place, "the file exceeds the limit of %zu MiB", LIMIT_DOCUMENT / MIB);
    if (input_is_cut_gzip(in))
        return diag_error(in->place, "the gzip stream is cut off; copy the file again");
    return true;
}

bool input_is_gzip(const struct input *in)
{
    return in->source && source_is_gzip(in->source);
}

bool input_is_cut_gzip(const struct input *in)
{
    return in->source && source_state(in->source) == SOURCE_CUT_OFF;
}

void input_warn_cut_off(struct input *in, uint64_t line, struct loss loss)
{
    in->damaged = true;
    in->cut_reported |= input_is_cut_gzip(in);
    diag_warn_loss((struct place){in->place.file, line}, loss,
                   input_is_cut_gzip(in) ? "the gzip stream is cut off" : "the profile is cut off");
}

// Without a byte-order mark, UTF-16 shows as ASCII with a NUL beside each character.
static bool is_ascii_with_nuls(struct span head, size_t nul_side)
{
    if (head.size < 16)
        return false;
    for (size_t i = 0; i < 16; i++)
        if ((head.data[i] == '\0') != (i % 2 == nul_side))
            return false;
    return true;
}

const char *input_wide_encoding(struct span head)
{
    if (head.size >= 4 && memcmp(head.data, "\xff\xfe\0\0", 4) == 0)
        return "UTF-32";
    if (span_starts(head, "\xff\xfe") || span_starts(head, "\xfe\xff"))
        return "UTF-16";
    if (is_ascii_with_nuls(head, 1))
        return "UTF-16LE";
    return is_ascii_with_nuls(head, 0) ? "UTF-16BE" : NULL;
}

bool input_check_encoding(const struct input *in, const char *encoding)
{
    if (!encoding)
        return true;
    return diag_error((struct place){in->place.file, 0},
                      "this is %s text; convert it with: iconv -f %s -t UTF-8", encoding, encoding);
}
