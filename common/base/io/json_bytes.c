#include "base/io/json_bytes.h"

#include "base/text/utf8.h"

#define HIDDEN_BASE 0xef00U

enum { ESCAPE_SIZE = sizeof "\\u00e9" - 1 };

static bool is_hidden(uint32_t code)
{
    return code >= HIDDEN_BASE + 0x80 && code <= HIDDEN_BASE + 0xff;
}

static bool is_ascii(char c)
{
    return (unsigned char)c < 0x80;
}

static bool is_plain(char c)
{
    return is_ascii(c) && c != '\\';
}

// Takes one character off `text`, or one bad byte.
static void hide_next(struct buf *out, struct span *text)
{
    const char *start = text->data;
    uint32_t code = utf8_next(text);
    struct span taken = span_between(start, text->data);
    if (is_hidden(code) || (code == UTF8_REPLACEMENT && taken.size == 1))
        for (size_t i = 0; i < taken.size; i++)
            utf8_add(out, HIDDEN_BASE + (unsigned char)start[i]);
    else
        buf_add(out, taken);
}

// Takes the start of an escape off `json`, or all of one that would pass for a hidden byte.
static void hide_escape(struct buf *out, struct span *json)
{
    const char *p = json->data;
    if (json->size >= 6 && span_equal_any_case(span_from(span_head(*json, 4), 2), span_of("ef")) &&
        p[1] == 'u' && hex_value(p[4]) >= 8 && hex_value(p[5]) >= 0) {
        struct buf character = {0};
        utf8_add(&character, HIDDEN_BASE + (uint32_t)(hex_value(p[4]) * 16 + hex_value(p[5])));
        hide_next(out, &(struct span){character.data, character.size});
        buf_free(&character);
        *json = span_from(*json, 6);
    } else {
        size_t size = span_starts(*json, "\\\\") ? 2 : 1;
        buf_add(out, span_head(*json, size));
        *json = span_from(*json, size);
    }
}

json_t *json_bytes_load(struct span json, size_t flags, json_error_t *error)
{
    struct buf hidden = {0};
    while (buf_add(&hidden, span_skip_while(&json, is_plain)), json.size) {
        if (json.data[0] == '\\')
            hide_escape(&hidden, &json);
        else
            hide_next(&hidden, &json);
    }
    json_t *value = json_loadb(buf_string(&hidden), hidden.size, flags, error);
    buf_free(&hidden);
    return value;
}

void json_bytes_reveal(struct buf *out, struct span hidden)
{
    while (buf_add(out, span_skip_while(&hidden, is_ascii)), hidden.size) {
        uint32_t code = utf8_next(&hidden);
        if (is_hidden(code))
            buf_add_char(out, (char)(code - HIDDEN_BASE));
        else
            utf8_add(out, code);
    }
}

struct span json_bytes_of(const json_t *string, struct buf *scratch)
{
    scratch->size = 0;
    json_bytes_reveal(scratch, json_span(string));
    return (struct span){buf_string(scratch), scratch->size};
}

// Takes an escape such as \u00e9 off `text`, and returns its number.
static uint32_t skip_code_unit(struct span *text)
{
    uint32_t unit = 0;
    for (size_t i = 2; i < ESCAPE_SIZE; i++)
        unit = unit << 4 | (uint32_t)hex_value(text->data[i]);
    *text = span_from(*text, ESCAPE_SIZE);
    return unit;
}

// Takes one escape off `text`, or the two of a surrogate pair.
static uint32_t skip_escape(struct span *text)
{
    if (!span_starts(*text, "\\u")) {
        size_t control = span_index(span_of("bfnrt"), text->data[1]);
        const char *meant = control == SPAN_NONE ? &text->data[1] : &"\b\f\n\r\t"[control];
        *text = span_from(*text, 2);
        return (unsigned char)*meant;
    }
    uint32_t high = skip_code_unit(text);
    struct span rest = *text;
    uint32_t low = span_starts(rest, "\\u") ? skip_code_unit(&rest) : 0;
    if ((high & 0xfc00) != 0xd800 || (low & 0xfc00) != 0xdc00)
        return high;
    *text = rest;
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

bool json_bytes_decode(struct span token, struct buf *scratch, struct span *bytes)
{
    struct span text = *bytes = (struct span){token.data + 1, token.size - 2};
    if (span_index(text, '\\') == SPAN_NONE)
        return true;
    bool is_paired = true;
    scratch->size = 0;
    for (size_t at; (at = span_index(text, '\\')) != SPAN_NONE;) {
        buf_add(scratch, span_head(text, at));
        text = span_from(text, at);
        uint32_t code = skip_escape(&text);
        is_paired &= utf8_is_scalar(code);
        utf8_add(scratch, utf8_is_scalar(code) ? code : UTF8_REPLACEMENT);
    }
    buf_add(scratch, text);
    *bytes = (struct span){buf_string(scratch), scratch->size};
    return is_paired;
}

void json_bytes_quote(struct buf *out, struct span bytes)
{
    struct buf hidden = {0};
    while (bytes.size)
        hide_next(&hidden, &bytes);
    struct output json = {0};
    json_write_new(json_from_span(buf_span(&hidden)), &json);
    json_bytes_reveal(out, buf_span(&json.buf));
    buf_free(&json.buf);
    buf_free(&hidden);
}
