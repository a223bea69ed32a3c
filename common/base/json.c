#include "base/json.h"

#include "base/mem.h"
#include "base/utf8.h"

static void *allocate(size_t size)
{
    return mem_resize(NULL, size, 1);
}

void json_setup(void)
{
    json_set_alloc_funcs(allocate, free);
}

json_t *json_from_span(struct span text)
{
    json_t *string = json_stringn(text.data, text.size);
    if (string)
        return string;
    struct buf valid = {0};
    utf8_add_valid(&valid, text);
    string = json_stringn_nocheck(buf_string(&valid), valid.size);
    buf_free(&valid);
    return string;
}

size_t json_index(const json_t *value)
{
    if (json_is_integer(value))
        return json_integer_value(value) >= 0 ? (size_t)json_integer_value(value) : SIZE_MAX;
    // To JavaScript, 3.0 is 3.
    double real = json_is_real(value) ? json_real_value(value) : -1;
    return real >= 0 && real < 0x1p53 && (double)(size_t)real == real ? (size_t)real : SIZE_MAX;
}

// Whether `p` is at the escape of a surrogate whose second digit is one of `digits`.
static bool is_surrogate(const char *p, const char *digits)
{
    return p[0] == '\\' && p[1] == 'u' && (p[2] | 0x20) == 'd' && strchr(digits, p[3] | 0x20);
}

// Takes the place after an opening quote, and returns that after the closing one.
static char *respell_string(char *p)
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

// The last two digits, which are past a double's precision, make room for an exponent.
static char *respell_number(char *p)
{
    struct span number = {p, strspn(p, "0123456789.eE+-")};
    uint64_t value;
    if (number.size > 18 && span_is_digits(number) &&
        !(span_to_number(number, &value) && value <= INT64_MAX))
        memcpy(p + number.size - 2, (char[]){'e', '2'}, 2);
    return p + number.size;
}

void json_respell_for_jansson(struct buf *text)
{
    buf_string(text);
    for (char *p = text->data; *p;)
        p = *p == '"' ? respell_string(p + 1) : is_digit(*p) ? respell_number(p) : p + 1;
}

static int add_to_output(const char *bytes, size_t size, void *context)
{
    struct output *out = context;
    buf_add(&out->buf, (struct span){bytes, size});
    output_step(out);
    return 0;
}

void json_write_new(json_t *value, struct output *out)
{
    json_dump_callback(value, add_to_output, out, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
}
