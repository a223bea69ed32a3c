#include "view/listing.h"

void listing_write(json_t *head, size_t count, listing_function *function, const void *context,
                   struct output *out)
{
    struct output text = {0};
    json_write_for_people(head, &text);
    struct span unclosed = buf_span(&text.buf);
    span_chop(&unclosed, "}");
    buf_add(&out->buf, unclosed);
    buf_free(&text.buf);

    buf_add_string(&out->buf, ",\"functions\":[");
    for (size_t i = 0; i < count; i++) {
        buf_add_string(&out->buf, i ? ",\n" : "\n");
        json_write_for_people(function(context, i), out);
    }
    buf_add_string(&out->buf, "]}\n");
}
