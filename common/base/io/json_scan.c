// The input's window ends in zeros, which no token can hold, so the loops need no bounds. A token
// that comes near the end is scanned again once more has been read.
#include "base/io/json_scan.h"

#include <inttypes.h>

#include "base/limit.h"
#include "base/mem.h"
#include "base/number.h"
#include "base/text/utf8.h"

// No scan looks further than this past where it stops.
enum { LOOKAHEAD = 8 };

// Room for a brace, a line's end, an indent and a key.
enum { OPENING_SIZE = 40 };

static void copy_up_to(struct json_scan *scan, const char *point)
{
    struct span scanned = span_between(input_pending(scan->in).data, point);
    if (!scan->muted)
        buf_add(&scan->out->buf, scanned);
    input_take(scan->in, scanned.size);
}

// Doubles what is pending, which keeps the rescanning of a long token linear.
static bool read_more(struct json_scan *scan)
{
    copy_up_to(scan, scan->at);
    if (scan->out && scan->out->buf.size >= scan->hold)
        output_step(scan->out);
    size_t size = input_pending(scan->in).size;
    if (size > LIMIT_LINE)
        return diag_error(scan->in->place,
                          "a JSON token at offset %" PRIu64 " exceeds the limit of %zu MiB",
                          input_offset(scan->in), LIMIT_LINE / MIB);
    if (input_offset(scan->in) > scan->limit)
        return diag_error(scan->in->place,
                          "the profile exceeds the limit of %zu MiB; record fewer samples",
                          LIMIT_DOCUMENT / MIB);
    size_t wanted = MIN(2 * size, LIMIT_LINE) + 64;
    struct span pending = input_peek(scan->in, wanted);
    scan->at = pending.data;
    scan->end = pending.data + pending.size;
    scan->ended = pending.size < wanted;
    return !scan->in->failed;
}

bool json_scan_opens(struct span head)
{
    head = input_strip_head(head);
    if (span_skip(&head, "["))
        span_skip_while(&head, is_space);
    if (!span_skip(&head, "{"))
        return false;
    span_skip_while(&head, is_space);
    return head.size == 0 || span_starts(head, "\"") || span_starts(head, "}");
}

// Takes what follows an opening quote, with the closing one, and returns the text between.
static struct span skip_quoted(struct span *text)
{
    size_t size = 0;
    while (size < text->size && text->data[size] != '"')
        size += text->data[size] == '\\' ? 2 : 1;
    struct span quoted = span_head(*text, MIN(size, text->size));
    *text = span_from(*text, MIN(size + 1, text->size));
    return quoted;
}

// Takes `head` up to the colon of the key that it finds.
static size_t skip_to_key(struct span *head, const char *const *keys, size_t count)
{
    *head = input_strip_head(*head);
    for (size_t depth = span_skip(head, "{"); depth && head->size;) {
        char c = head->data[0];
        *head = span_from(*head, 1);
        depth += c == '{' || c == '[';
        depth -= c == '}' || c == ']';
        struct span text = c == '"' ? skip_quoted(head) : span_of("");
        span_skip_while(head, is_space);
        for (size_t i = 0; depth == 1 && span_starts(*head, ":") && i < count; i++)
            if (span_is(text, keys[i]))
                return i;
    }
    return SPAN_NONE;
}

size_t json_scan_find_key(struct span head, const char *const *keys, size_t count)
{
    return skip_to_key(&head, keys, count);
}

struct span json_scan_find_value(struct span head, const char *key)
{
    if (skip_to_key(&head, &key, 1) == SPAN_NONE)
        return span_of("");
    return input_strip_head(span_from(head, 1));
}

bool json_scan_opens_with_key(struct span line, struct span rest, const char *key)
{
    size_t size = (size_t)(rest.data + rest.size - line.data);
    struct span start = {line.data, MIN(size, OPENING_SIZE)};
    if (!span_skip(&start, "{"))
        return false;
    span_skip_while(&start, is_space);
    return span_skip(&start, "\"") && span_skip(&start, key) && span_starts(start, "\"");
}

void json_scan_begin(struct json_scan *scan, struct input *in, uint64_t most, struct output *out)
{
    if (span_starts(input_peek(in, strlen(UTF8_BOM)), UTF8_BOM))
        input_take(in, strlen(UTF8_BOM));
    struct span pending = input_pending(in);
    *scan = (struct json_scan){.in = in,
                               .out = out,
                               .at = pending.data,
                               .end = pending.data + pending.size,
                               .muted = !out};
    scan->limit = add_saturating(input_offset(in), most);
}

static inline const char *skip_digits(const char *p)
{
    while (is_digit(*p))
        p++;
    return p;
}

// These three move `*at` to the end of the token, or to where it goes wrong.

static inline bool scan_number(const char **at)
{
    const char *p = *at + (**at == '-');
    bool valid = is_digit(*p);
    p = *p == '0' ? p + 1 : skip_digits(p);
    if (valid && *p == '.') {
        valid = is_digit(*++p);
        p = skip_digits(p);
    }
    if (valid && (*p | 0x20) == 'e') {
        p += 1 + (p[1] == '+' || p[1] == '-');
        valid = is_digit(*p);
        p = skip_digits(p);
    }
    *at = p;
    return valid;
}

static inline bool scan_scalar(const char **at)
{
    if (**at <= '9')
        return scan_number(at);
    size_t size = memcmp(*at, "null", 4) == 0 || memcmp(*at, "true", 4) == 0 ? 4
                  : memcmp(*at, "false", 5) == 0                             ? 5
                                                                             : 0;
    *at += size;
    return size > 0;
}

static bool scan_string(const char **at)
{
    for (const char *p = *at + 1;; p++) {
        while ((unsigned char)*p >= ' ' && *p != '"' && *p != '\\')
            p++;
        *at = p + (*p == '"');
        if (*p != '\\')
            return *p == '"';
        if (*++p == 'u') {
            for (int digits = 0; digits < 4; digits++)
                if (hex_value(*++p) < 0)
                    return false;
        } else if (span_index(span_of("\"\\/bfnrt"), *p) == SPAN_NONE) {
            return false;
        }
    }
}

// Nearly all of a profile is long arrays of scalars. This passes those that have a comma after
// them, and leaves all else to the careful path.
static const char *skip_plain_elements(const char *p)
{
    for (const char *after = p; scan_scalar(&after) && *after == ',';)
        p = ++after;
    return p;
}

static enum json_token fail(const struct json_scan *scan, const char *point)
{
    uint64_t offset = input_offset(scan->in) + (uint64_t)(point - input_pending(scan->in).data);
    // Part of a word, such as "nu", may be left at the end.
    struct span rest = span_between(point, scan->end);
    if (scan->ended && rest.size < 6 &&
        (span_skip(&rest, "\\"), span_skip_while(&rest, is_alnum), rest.size == 0))
        diag_print_error(scan->in->place,
                         "the %s is cut off at offset %" PRIu64 "; save or copy the profile again",
                         input_is_cut_gzip(scan->in) ? "gzip stream" : "JSON",
                         offset + (uint64_t)(scan->end - point));
    else
        diag_print_error(scan->in->place,
                         "invalid JSON at offset %" PRIu64 "; save the profile again", offset);
    return TOKEN_ERROR;
}

// Scans the token at `*at`, and gives TOKEN_ERROR, in silence, if it is malformed or out of place.
static enum json_token scan_token(const struct json_scan *scan, const char **at)
{
    enum json_due expected = scan->expected;
    bool wants_value = expected == DUE_VALUE || expected == DUE_VALUE_OR_CLOSE;
    char first = **at;
    if (first == '"' && (wants_value || expected == DUE_KEY || expected == DUE_KEY_OR_CLOSE))
        return !scan_string(at) ? TOKEN_ERROR : wants_value ? TOKEN_STRING : TOKEN_KEY;
    if ((first == '{' || first == '[') && wants_value) {
        ++*at;
        return first == '{' ? TOKEN_OBJECT : TOKEN_ARRAY;
    }
    if ((expected == DUE_COMMA_OR_CLOSE || expected == DUE_VALUE_OR_CLOSE ||
         expected == DUE_KEY_OR_CLOSE) &&
        first == scan->closers[scan->depth - 1]) {
        ++*at;
        return TOKEN_CLOSE;
    }
    return wants_value && scan_scalar(at) ? TOKEN_SCALAR : TOKEN_ERROR;
}

static bool accept_token(struct json_scan *scan, enum json_token token)
{
    if (token == TOKEN_OBJECT || token == TOKEN_ARRAY) {
        if (scan->depth == JSON_SCAN_DEPTH)
            return diag_error(scan->in->place, "the JSON exceeds the limit of %d levels of nesting",
                              JSON_SCAN_DEPTH);
        scan->closers[scan->depth++] = token == TOKEN_OBJECT ? '}' : ']';
        scan->expected = token == TOKEN_OBJECT ? DUE_KEY_OR_CLOSE : DUE_VALUE_OR_CLOSE;
    } else {
        scan->depth -= token == TOKEN_CLOSE;
        scan->expected = token == TOKEN_KEY ? DUE_COLON
                         : scan->depth      ? DUE_COMMA_OR_CLOSE
                                            : DUE_NOTHING;
    }
    return true;
}

// Passes white space, and the colon or comma that is due.
static void skip_separators(struct json_scan *scan, size_t depth)
{
    const char *p = scan->at;
    for (;; p++) {
        if (*p == ':' && scan->expected == DUE_COLON) {
            scan->expected = DUE_VALUE;
        } else if (*p == ',' && scan->expected == DUE_COMMA_OR_CLOSE) {
            scan->expected = scan->closers[scan->depth - 1] == '}' ? DUE_KEY : DUE_VALUE;
            if (scan->expected == DUE_VALUE && scan->depth > depth)
                p = skip_plain_elements(p + 1) - 1;
        } else if (!is_space(*p)) {
            break;
        }
    }
    scan->at = p;
}

enum json_token json_scan_next(struct json_scan *scan, size_t depth)
{
    for (;;) {
        skip_separators(scan, depth);
        const char *start = scan->at, *after = start;
        enum json_token token = scan_token(scan, &after);
        if (scan->end - after < LOOKAHEAD && !scan->ended) {
            if (!read_more(scan))
                return TOKEN_ERROR;
            continue;
        }
        if (scan->expected == DUE_NOTHING) {
            copy_up_to(scan, start);
            return TOKEN_END;
        }
        if (token == TOKEN_ERROR)
            return fail(scan, after);
        if (!accept_token(scan, token))
            return TOKEN_ERROR;
        scan->at = after;
        if (scan->depth - (token == TOKEN_OBJECT || token == TOKEN_ARRAY) <= depth) {
            scan->token = span_between(start, after);
            return token;
        }
    }
}

void json_scan_drop_token(struct json_scan *scan)
{
    copy_up_to(scan, scan->token.data);
    input_take(scan->in, scan->token.size);
}

bool json_scan_null_value(struct json_scan *scan)
{
    size_t depth = scan->depth;
    copy_up_to(scan, scan->at);
    buf_add_string(&scan->out->buf, ":null");
    scan->muted = true;
    enum json_token token = json_scan_next(scan, depth);
    if (token == TOKEN_OBJECT || token == TOKEN_ARRAY)
        token = json_scan_next(scan, depth);
    copy_up_to(scan, scan->at);
    scan->muted = false;
    return token != TOKEN_ERROR;
}
