#include "format/collapsed/fields.h"

// Just past a semicolon, from the start of the line.
struct collapsed_field_end {
    size_t in, out;
    uint32_t mark;
};

// Adds the rewriting of the fields that `text` shares with the last, and returns where they end.
static struct collapsed_field_end copy_shared(struct collapsed_fields *fields, struct span text,
                                              struct buf *out)
{
    size_t shared = memo_trim(&fields->memo) ? 0 : span_shared_prefix(text, fields->last);
    while (fields->ends.count && VEC_LAST(fields->ends).in > shared)
        fields->ends.count--;
    if (fields->ends.count == 0)
        return (struct collapsed_field_end){0};
    struct collapsed_field_end end = VEC_LAST(fields->ends);
    char *copy = buf_room(out, end.out);
    memcpy(copy, out->data + fields->last_out, end.out);
    out->size += end.out;
    return end;
}

void collapsed_fields_rewrite(struct collapsed_fields *fields, struct span text, struct buf *out)
{
    size_t start = out->size;
    struct collapsed_field_end end = copy_shared(fields, text, out);
    for (struct span rest = span_from(text, end.in); rest.size;) {
        end.mark = memo_split(&fields->memo, &rest, ';', end.mark, out);
        if (rest.data[-1] == ';') {
            buf_add_char(out, ';');
            end.in = text.size - rest.size;
            end.out = out->size - start;
            VEC_PUSH(fields->ends, end);
        }
    }
    fields->last = text;
    fields->last_out = start;
}

void collapsed_fields_free(struct collapsed_fields *fields)
{
    memo_free(&fields->memo);
    free(fields->ends.at);
}
