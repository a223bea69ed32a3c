#include "format/fxprof/document.h"

#include "base/io/json_bytes.h"

// The n-th integer kept aside has the stand-in -(this + n). A true integer as low is kept aside
// too, so none can be taken for a stand-in.
#define STAND_IN_BASE UINT64_C(1000000000000000000)

// An integer of no more digits than this is under that base.
enum { SHORT_DIGITS = 18 };

// Whether `p` is at the escape of a surrogate whose second digit is one of `digits`.
static bool is_surrogate(const char *p, const char *digits)
{
    return p[0] == '\\' && p[1] == 'u' && (p[2] | 0x20) == 'd' && strchr(digits, p[3] | 0x20);
}

// Takes the place after an opening quote, and returns that after the closing one.
static char *mend_string(char *p)
{
    while (*(p += strcspn(p, "\"\\")) == '\\') {
        if (is_surrogate(p, "89ab") && is_surrogate(p + 6, "cdef"))
            p += 6;
        else if (is_surrogate(p, "89abcdef"))
            memcpy(p + 2, (char[]){'f', 'f', 'f', 'd'}, 4);
        p += 2;
    }
    return p + 1;
}

static bool is_long_integer(struct span number)
{
    uint64_t most = span_skip(&number, "-") ? STAND_IN_BASE - 1 : INT64_MAX, value;
    return number.size > SHORT_DIGITS && span_is_digits(number) &&
           !(span_to_number(number, &value) && value <= most);
}

// Moves `*at` past the next long integer, and mends the strings on the way. Empty at the end.
static struct span next_long_integer(char **at)
{
    for (char *p = *at; *p;) {
        if (*p == '"') {
            p = mend_string(p + 1);
        } else if (is_digit(*p) || *p == '-') {
            struct span number = {p, strspn(p, "0123456789.eE+-")};
            *at = p += number.size;
            if (is_long_integer(number))
                return number;
        } else {
            p++;
        }
    }
    return span_of("");
}

bool fxprof_document_parse(struct fxprof_document *document, struct buf *text, struct place place)
{
    struct buf swapped = {0};
    const char *copied = buf_string(text);
    char *at = text->data;
    for (struct span number; (number = next_long_integer(&at)).size; copied = at) {
        buf_add(&swapped, span_between(copied, number.data));
        buf_add_char(&swapped, '-');
        buf_add_number(&swapped, STAND_IN_BASE + intern_add(&document->long_integers, number));
    }
    if (swapped.size) {
        buf_add(&swapped, span_between(copied, text->data + text->size));
        buf_free(text);
        *text = swapped;
    }
    json_error_t error;
    // Of two values for one key, jansson would drop the first in silence.
    document->root =
        json_bytes_load(buf_span(text), JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);
    return document->root || diag_error(place, "cannot load the JSON: %s", error.text);
}

static struct span digits_of(const struct fxprof_document *document, uint64_t magnitude)
{
    uint64_t index = magnitude - STAND_IN_BASE;
    return index < intern_count(&document->long_integers)
               ? intern_get(&document->long_integers, (uint32_t)index)
               : span_of("");
}

struct span fxprof_document_digits(const struct fxprof_document *document, const json_t *value)
{
    return digits_of(document, -(uint64_t)json_integer_value(value));
}

void fxprof_document_write(const struct fxprof_document *document, struct output *out)
{
    struct output text = {0};
    json_write_new(json_incref(document->root), &text);
    const char *copied = buf_string(&text.buf);
    char *at = text.buf.data;
    for (struct span number; (number = next_long_integer(&at)).size; copied = at) {
        json_bytes_reveal(&out->buf, span_between(copied, number.data));
        buf_add(&out->buf, digits_of(document, strtoull(number.data + 1, NULL, 10)));
        output_step(out);
    }
    json_bytes_reveal(&out->buf, span_of(copied));
    buf_free(&text.buf);
}

void fxprof_document_free(struct fxprof_document *document)
{
    json_decref(document->root);
    intern_free(&document->long_integers);
    document->root = NULL;
}
