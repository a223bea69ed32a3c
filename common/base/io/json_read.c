// Nearly all of a profile is short keys, strings without escapes and plain numbers. Those are
// taken here, behind the scanner's back, and all else is left to it. So is whatever touches the end
// of the input's window, since the zeros there fit none of them.
#include "base/io/json_read.h"

#include <inttypes.h>

#include "base/io/json_bytes.h"
#include "base/text/decimal.h"
#include "base/text/stride.h"

// So many digits cannot overflow.
enum { SHORT_DIGITS = 18 };

// A document's brace is looked for within this many bytes.
enum { OPENING_SIZE = 64 << 10 };

static inline const char *skip_spaces(const char *p)
{
    while ((unsigned char)*p <= ' ' && is_space(*p))
        p++;
    return p;
}

// Where the next key or element begins, or NULL if the comma before it is missing.
static inline const char *skip_comma(const struct json_scan *scan)
{
    const char *p = skip_spaces(scan->at);
    if (scan->expected != DUE_COMMA_OR_CLOSE)
        return p;
    return *p == ',' ? skip_spaces(p + 1) : NULL;
}

static inline stride_mask is_plain(stride_bytes bytes)
{
    return (bytes >= ' ') & (bytes != '"') & (bytes != '\\');
}

// The end of a string without escapes that begins at `p`, or NULL.
static inline const char *skip_plain_string(const char *p)
{
    if (*p++ != '"')
        return NULL;
    for (size_t size = STRIDE; size == STRIDE; p += size)
        size = stride_count(p, is_plain);
    return *p == '"' ? p + 1 : NULL;
}

// The number wraps if it has too many digits.
static inline const char *skip_digits(const char *p, uint64_t *number)
{
    uint64_t value = 0;
    for (; is_digit(*p); p++)
        value = value * 10 + (uint64_t)(*p - '0');
    *number = value;
    return p;
}

// The end of a number that begins at `p`, or NULL if it has a sign, an exponent or many digits.
static inline const char *skip_plain_number(struct json_reader *json, const char *p)
{
    const char *point = skip_digits(p, &json->whole), *end = point;
    json->form = JSON_WHOLE;
    if (point == p || point - p > (*p == '0' ? 1 : SHORT_DIGITS))
        return NULL;
    if (*point == '.') {
        end = skip_digits(point + 1, &json->fraction);
        ptrdiff_t places = end - point - 1;
        if (places == 0 || places > JSON_FIXED_PLACES)
            return NULL;
        json->form = JSON_FRACTIONAL;
        for (; places < JSON_FIXED_PLACES && json->fraction; places++)
            json->fraction *= 10;
    }
    return *end == ',' || *end == ']' || *end == '}' || is_space(*end) ? end : NULL;
}

// Moves to a value that begins at `p`, if it is of the usual kinds.
static inline bool take_plain_value(struct json_reader *json, const char *p)
{
    json->form = JSON_UNESCAPED;
    const char *end = *p == '"' ? skip_plain_string(p) : skip_plain_number(json, p);
    if (!end)
        return false;
    json->token = *p == '"' ? TOKEN_STRING : TOKEN_SCALAR;
    json->scan.token = span_between(p, end);
    json->scan.at = end;
    json->scan.expected = DUE_COMMA_OR_CLOSE;
    return true;
}

// False at the end of an object or an array, and on failure.
static bool take_token(struct json_reader *json)
{
    json->form = JSON_UNREAD;
    json->token = json_scan_next(&json->scan, json->scan.depth);
    return json->token != TOKEN_CLOSE && json->token != TOKEN_ERROR;
}

static bool take_key(struct json_reader *json, struct span *key)
{
    const char *p = skip_comma(&json->scan), *end = p ? skip_plain_string(p) : NULL;
    if (end && *end == ':') {
        *key = span_between(p + 1, end - 1);
        json->scan.at = end + 1;
        json->scan.expected = DUE_VALUE;
        return true;
    }
    if (!take_token(json))
        return false;
    json_bytes_decode(json->scan.token, &json->scratch, key);
    return true;
}

// For a few bytes, this is faster than a call of memcmp.
static inline bool is_key(struct span known, struct span key)
{
    size_t same = 0;
    while (known.size == key.size && same < key.size && known.data[same] == key.data[same])
        same++;
    return same == known.size;
}

// The search begins at the index `first`, and wraps.
static inline size_t find_key(const struct span *keys, size_t first, struct span key)
{
    for (size_t i = first; keys[i].size; i++)
        if (is_key(keys[i], key))
            return i;
    for (size_t i = 0; i < first; i++)
        if (is_key(keys[i], key))
            return i;
    return SPAN_NONE;
}

bool json_read_member(struct json_reader *json, const struct span *keys, size_t *key)
{
    for (struct span name; !json_read_failed(json) && take_key(json, &name);) {
        size_t found = find_key(keys, *key == SPAN_NONE ? 0 : *key + 1, name);
        bool is_plain_value =
            json->scan.expected == DUE_VALUE && take_plain_value(json, skip_spaces(json->scan.at));
        if (!is_plain_value && !take_token(json))
            break;
        if (found != SPAN_NONE && json->scan.token.data[0] != 'n') {
            *key = found;
            return true;
        }
        json_read_skip(json);
    }
    return false;
}

bool json_read_element(struct json_reader *json)
{
    if (json_read_failed(json))
        return false;
    const char *p = skip_comma(&json->scan);
    return (p && take_plain_value(json, p)) || take_token(json);
}

void json_read_skip(struct json_reader *json)
{
    if (json->token == TOKEN_OBJECT || json->token == TOKEN_ARRAY)
        json->token = json_scan_next(&json->scan, json->scan.depth - 1);
}

static uint64_t offset_of_value(const struct json_reader *json)
{
    const struct input *in = json->scan.in;
    return input_offset(in) + (uint64_t)(json->scan.token.data - input_pending(in).data);
}

static bool fail(struct json_reader *json)
{
    json->token = TOKEN_ERROR;
    json->form = JSON_UNREAD;
    return false;
}

bool json_read_expect(struct json_reader *json, bool holds, const char *what)
{
    if (holds || json_read_failed(json))
        return !json_read_failed(json);
    diag_print_error(json->scan.in->place,
                     "expected %s at offset %" PRIu64 "; is the profile damaged?", what,
                     offset_of_value(json));
    return fail(json);
}

size_t json_read_object(struct json_reader *json)
{
    json_read_expect(json, json->token == TOKEN_OBJECT, "an object");
    return SPAN_NONE;
}

void json_read_array(struct json_reader *json)
{
    json_read_expect(json, json->token == TOKEN_ARRAY, "an array");
}

struct span json_read_string(struct json_reader *json)
{
    if (json->form == JSON_UNESCAPED)
        return (struct span){json->scan.token.data + 1, json->scan.token.size - 2};
    struct span bytes = span_of("");
    if (json_read_expect(json, json->token == TOKEN_STRING, "a string"))
        json_bytes_decode(json->scan.token, &json->scratch, &bytes);
    return bytes;
}

uint64_t json_read_whole(struct json_reader *json)
{
    bool is_whole = json->form == JSON_WHOLE ||
                    (json->token == TOKEN_SCALAR && span_to_number(json->scan.token, &json->whole));
    return json_read_expect(json, is_whole, "a whole number of at most 64 bits") ? json->whole : 0;
}

// For a number without a sign, which the scanner has checked.
static wide_t fixed_of(struct span text)
{
    struct decimal number;
    decimal_parse(text, &number);
    if (number.exponent < 0)
        return decimal_in_units(number, JSON_FIXED_PLACES);
    return MIN(decimal_in_units(number, 0), (wide_t)UINT64_MAX + 1) * JSON_FIXED_ONE;
}

json_fixed_t json_read_fixed(struct json_reader *json)
{
    if (json->form == JSON_WHOLE || json->form == JSON_FRACTIONAL)
        return json->whole * JSON_FIXED_ONE + (json->form == JSON_WHOLE ? 0 : json->fraction);
    struct span text = json->scan.token;
    if (!json_read_expect(json, json->token == TOKEN_SCALAR && !is_lower(text.data[0]), "a number"))
        return 0;
    bool is_negative = span_skip(&text, "-");
    json_fixed_t size = (json_fixed_t)fixed_of(text);
    if (size <= UINT64_MAX * JSON_FIXED_ONE)
        return is_negative ? -size : size;
    diag_print_error(json->scan.in->place,
                     "the number at offset %" PRIu64 " exceeds the limit of 2^64 - 1",
                     offset_of_value(json));
    fail(json);
    return 0;
}

uint32_t json_read_odd_index(struct json_reader *json)
{
    json_fixed_t number = json_read_fixed(json);
    return number < 0 || number % JSON_FIXED_ONE ? NO_ID
                                                 : (uint32_t)MIN(number / JSON_FIXED_ONE, NO_ID);
}

bool json_read_document(struct input *in, uint64_t most, json_document_reader *read, void *context)
{
    if (!span_starts(input_strip_head(input_peek(in, OPENING_SIZE)), "{"))
        return !in->failed && input_reject(in);
    struct json_reader json = {0};
    json_scan_begin(&json.scan, in, most, NULL);
    bool ok = take_token(&json) && read(&json, context) && !json_read_failed(&json) &&
              json_scan_next(&json.scan, 0) == TOKEN_END;
    buf_free(&json.scratch);
    return ok;
}

bool json_read_documents(struct input *in, uint64_t most, json_document_reader *read, void *context)
{
    if (!json_read_document(in, most, read, context))
        return false;
    bool ok = true;
    while (ok && input_peek(in, 1).size)
        ok = json_read_document(in, most, read, context);
    if (!in->foreign)
        return ok && !in->failed;
    in->foreign = false;
    return diag_error(
        in->place, "there is extra data after the profile; pass each profile as a separate file");
}
