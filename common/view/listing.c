#include "view/listing.h"

json_t *listing_head(const struct event *event, const struct caveats *caveats)
{
    struct buf title = {0}, unit = {0};
    event_add_title(&title, event);
    unit_add(&unit, event->unit);
    json_t *names = json_array();
    for (int caveat = 0; caveat < CAVEAT_COUNT; caveat++)
        if (caveats->has[caveat])
            json_array_append_new(names, json_string(caveat_names[caveat]));
    json_t *head = json_pack("{so so so}", "event", json_from_span(buf_span(&title)), "unit",
                             json_from_span(buf_span(&unit)), "caveats", names);
    buf_free(&title);
    buf_free(&unit);
    return head;
}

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
