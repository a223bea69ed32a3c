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
