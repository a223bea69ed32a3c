#include "format/pprof/wire.h"

#include "base/mem.h"

enum { KIND_BITS = 3, VARINT_BITS = 7, VARINT_MORE = 1 << VARINT_BITS };

void wire_add_varint(struct buf *out, uint64_t value)
{
    for (; value >= VARINT_MORE; value >>= VARINT_BITS)
        buf_add_char(out, (char)(value | VARINT_MORE));
    buf_add_char(out, (char)value);
}

void wire_add_number(struct buf *out, unsigned field, uint64_t value)
{
    wire_add_varint(out, field << KIND_BITS | WIRE_VARINT);
    wire_add_varint(out, value);
}

void wire_add_bytes(struct buf *out, unsigned field, struct span bytes)
{
    wire_add_varint(out, field << KIND_BITS | WIRE_BYTES);
    wire_add_varint(out, bytes.size);
    buf_add(out, bytes);
}

void wire_add_message(struct buf *out, unsigned field, struct buf *message)
{
    wire_add_bytes(out, field, buf_span(message));
    message->size = 0;
}

uint64_t wire_varint(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += VARINT_BITS) {
        uint64_t byte = cursor_le(cursor, 1);
        value |= byte % VARINT_MORE << shift;
        if (byte < VARINT_MORE)
            return value;
    }
    cursor->overrun = true;
    return 0;
}

bool wire_next(struct cursor *message, struct wire_field *field)
{
    if (message->overrun || message->at == message->bytes.size)
        return false;
    uint64_t tag = wire_varint(message);
    *field = (struct wire_field){tag >> KIND_BITS, (enum wire_kind)(tag % (1 << KIND_BITS))};
    size_t start = message->at;
    if (field->kind == WIRE_VARINT) {
        field->value = wire_varint(message);
        field->bytes = span_from(span_head(message->bytes, message->at), start);
    } else if (field->kind == WIRE_BYTES) {
        field->bytes = cursor_bytes(message, wire_varint(message));
    } else if (field->kind == WIRE_FIXED_64 || field->kind == WIRE_FIXED_32) {
        field->bytes = cursor_bytes(message, field->kind == WIRE_FIXED_64 ? 8 : 4);
    } else {
        message->overrun = true;
    }
    message->overrun |= field->number == 0;
    return !message->overrun;
}

bool wire_read_numbers(struct span message, struct wire_numbers *numbers)
{
    *numbers = (struct wire_numbers){{0}};
    struct cursor cursor = {message};
    for (struct wire_field field; wire_next(&cursor, &field);)
        if (field.kind == WIRE_VARINT && field.number < COUNT_OF(numbers->of))
            numbers->of[field.number] = field.value;
    return !cursor.overrun;
}

// Writers differ in their order of fields, but soon come to a type, or to the empty first string.
// Neither is made of bytes that text has.
bool wire_opens_profile(struct span head)
{
    struct cursor cursor = {head};
    for (struct wire_field field; wire_next(&cursor, &field);) {
        bool is_type = field.number == PROFILE_SAMPLE_TYPE || field.number == PROFILE_PERIOD_TYPE;
        if (field.number > PROFILE_DEFAULT_TYPE ||
            (field.kind != WIRE_VARINT && field.kind != WIRE_BYTES))
            return false;
        if (field.kind == WIRE_BYTES && is_type)
            return field.bytes.size > 0 && field.bytes.size < ' ' &&
                   field.bytes.data[0] == TYPE_NAME << KIND_BITS;
        if (field.kind == WIRE_BYTES && field.number == PROFILE_STRING)
            return field.bytes.size == 0;
    }
    return false;
}
