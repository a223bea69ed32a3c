#include "base/io/json.h"

#include <float.h>

#include "base/mem.h"
#include "base/number.h"
#include "base/text/utf8.h"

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

json_t *json_from_decimal(uint64_t units, unsigned decimals)
{
    uint64_t one = (uint64_t)power_of_ten(decimals);
    return units % one ? json_real((double)units / (double)one)
                       : json_integer((json_int_t)MIN(units / one, INT64_MAX));
}

bool json_check_total(uint64_t units, unsigned decimals)
{
    if (units / power_of_ten(decimals) > INT64_MAX)
        return diag_error(NOWHERE,
                          "the total exceeds the limit of 2^63 - 1 for JSON; leave out --json");
    return true;
}

size_t json_index(const json_t *value)
{
    if (json_is_integer(value))
        return json_integer_value(value) >= 0 ? (size_t)json_integer_value(value) : SIZE_MAX;
    // To JavaScript, 3.0 is 3.
    double real = json_is_real(value) ? json_real_value(value) : -1;
    return real >= 0 && real < 0x1p53 && (double)(size_t)real == real ? (size_t)real : SIZE_MAX;
}

static int add_to_output(const char *bytes, size_t size, void *context)
{
    struct output *out = context;
    buf_add(&out->buf, (struct span){bytes, size});
    output_step(out);
    return 0;
}

static void write_new(json_t *value, size_t flags, struct output *out)
{
    json_dump_callback(value, add_to_output, out, JSON_COMPACT | JSON_ENCODE_ANY | flags);
    json_decref(value);
}

void json_write_new(json_t *value, struct output *out)
{
    write_new(value, 0, out);
}

static bool is_before_delete(char c)
{
    return (unsigned char)c < 0x7f;
}

void json_write_for_people(json_t *value, struct output *out)
{
    struct output json = {0};
    write_new(value, JSON_REAL_PRECISION(DBL_DIG), &json);
    for (struct span rest = buf_span(&json.buf); rest.size;) {
        buf_add(&out->buf, span_skip_while(&rest, is_before_delete));
        if (rest.size == 0)
            break;
        uint32_t code = utf8_next(&rest);
        if (code <= 0x9f)
            buf_printf(&out->buf, "\\u%04X", (unsigned)code);
        else
            utf8_add(&out->buf, code);
    }
    buf_free(&json.buf);
    output_step(out);
}
