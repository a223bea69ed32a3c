#include "format/jfr/values.h"

#include "format/jfr/wire.h"

// A symbol leads to a string, and that may lead to the pool of strings. More steps are a circle.
enum { MOST_TEXT_STEPS = 6 };

static const struct jfr_field *fields_of(const struct jfr_values *values, uint32_t type)
{
    return values->metadata.fields.at + values->metadata.types.at[type].first_field;
}

static bool is_integer(const struct jfr_field *field)
{
    return !field->is_array && (field->form == JFR_FORM_VARINT || field->form == JFR_FORM_BYTE);
}

// Returns it if it is an integer.
static inline uint64_t pass_primitive(struct cursor *cursor, enum jfr_form form)
{
    uint64_t key;
    if (form == JFR_FORM_VARINT)
        return jfr_varint(cursor);
    if (form == JFR_FORM_BYTE)
        return cursor_be(cursor, 1);
    if (form == JFR_FORM_STRING)
        jfr_string(cursor, NULL, &key);
    else if (form == JFR_FORM_FLOAT || form == JFR_FORM_DOUBLE)
        cursor_bytes(cursor, form == JFR_FORM_FLOAT ? 4 : 8);
    else
        cursor->overrun = true;
    return 0;
}

// A run of fields that is being passed, and will be `repeats` more times.
struct level {
    const struct jfr_field *first, *next, *end;
    uint64_t repeats;
};

// Every primitive takes a byte at least, and every other type has a field. So however counts lie,
// the steps are no more than the bytes times the limit on nesting.
static void pass_field(struct jfr_values *values, struct cursor *cursor,
                       const struct jfr_field *field)
{
    struct level levels[JFR_LIMIT_NESTING];
    levels[0] = (struct level){field, field, field + 1};
    for (size_t depth = 1; depth > 0 && !cursor->overrun;) {
        struct level *level = &levels[depth - 1];
        if (level->next == level->end) {
            level->next = level->first;
            depth -= level->repeats == 0;
            level->repeats -= level->repeats > 0;
            continue;
        }
        field = level->next++;
        uint64_t count = field->is_array ? jfr_varint(cursor) : 1;
        if (field->form != JFR_FORM_FIELDS) {
            for (; count > 0 && !cursor->overrun; count--)
                pass_primitive(cursor, field->form);
        } else if (count > 0 && depth == JFR_LIMIT_NESTING) {
            values->too_deep = cursor->overrun = true;
        } else if (count > 0) {
            const struct jfr_field *first = fields_of(values, field->type);
            levels[depth++] = (struct level){
                first, first, first + values->metadata.types.at[field->type].field_count,
                count - 1};
        }
    }
}

static void add_pool(struct jfr_values *values, struct cursor *cursor)
{
    uint32_t type = jfr_metadata_find(&values->metadata, jfr_varint(cursor));
    if (type == NO_ID) {
        cursor->overrun = true;
        return;
    }
    struct jfr_field whole = {.type = type, values->metadata.types.at[type].form};
    for (uint64_t count = jfr_varint(cursor); count > 0 && !cursor->overrun; count--) {
        struct idmap_key key = idmap_wide_key(type, jfr_varint(cursor));
        // Of two with one key, the JDK keeps the earlier.
        if (idmap_add(&values->keys, key, values->constants.count) == values->constants.count)
            VEC_PUSH(values->constants, (uint32_t)cursor->at);
        pass_field(values, cursor, &whole);
    }
}

void jfr_add_pools(struct jfr_values *values, struct cursor *cursor)
{
    for (uint64_t count = jfr_varint(cursor); count > 0 && !cursor->overrun; count--)
        add_pool(values, cursor);
}

static inline struct jfr_value read_field(struct jfr_values *values, struct cursor *cursor,
                                          const struct jfr_field *field)
{
    if (is_integer(field))
        return (struct jfr_value){field, pass_primitive(cursor, field->form)};
    struct jfr_value value = {field, cursor->at};
    pass_field(values, cursor, field);
    return value;
}

void jfr_read_record(struct jfr_values *values, struct cursor *cursor, uint32_t type,
                     struct jfr_record *record)
{
    *record = (struct jfr_record){0};
    uint32_t count = values->metadata.types.at[type].field_count;
    for (uint32_t i = 0; i < count && !cursor->overrun; i++) {
        const struct jfr_field *field = fields_of(values, type) + i;
        record->of[field->name] = read_field(values, cursor, field);
    }
}

static uint32_t find_key(const struct jfr_values *values, uint32_t type, uint64_t key)
{
    return values->allowance ? idmap_find(&values->keys, idmap_wide_key(type, key)) : NO_ID;
}

uint32_t jfr_find_constant(const struct jfr_values *values, struct jfr_value value)
{
    bool is_key = value.field && value.field->is_key && is_integer(value.field);
    return is_key ? find_key(values, value.field->type, value.number) : NO_ID;
}

bool jfr_read_constant(struct jfr_values *values, struct jfr_value value, struct jfr_record *record)
{
    uint32_t constant = jfr_find_constant(values, value);
    if (constant == NO_ID) {
        *record = (struct jfr_record){0};
        return false;
    }
    struct cursor cursor = {values->bytes, values->constants.at[constant]};
    jfr_read_record(values, &cursor, value.field->type, record);
    jfr_spend(values, cursor.at - values->constants.at[constant]);
    return true;
}

bool jfr_add_text(struct jfr_values *values, struct jfr_value value, struct buf *out)
{
    if (!value.field || value.field->is_array || value.field->form == JFR_FORM_UNKNOWN)
        return true;
    uint32_t type = value.field->type;
    uint64_t number = value.number;
    bool is_key = value.field->is_key;
    for (int step = 0; step < MOST_TEXT_STEPS; step++) {
        uint32_t constant = is_key ? find_key(values, type, number) : 0;
        // The key 0 stands for null.
        if (constant == NO_ID)
            return number == 0;
        size_t start = is_key ? values->constants.at[constant] : number;
        struct cursor cursor = {values->bytes, start};
        const struct jfr_type *found = &values->metadata.types.at[type];
        if (found->form == JFR_FORM_STRING) {
            is_key = jfr_string(&cursor, out, &number);
            jfr_spend(values, cursor.at - start);
            if (!is_key)
                break;
        } else if (found->field_count == 1 && !fields_of(values, type)->is_array) {
            const struct jfr_field *field = fields_of(values, type);
            type = field->type;
            is_key = field->is_key;
            number = is_key ? jfr_varint(&cursor) : start;
        } else {
            break;
        }
    }
    return true;
}

uint64_t jfr_number(struct jfr_value value)
{
    bool is_number = value.field && is_integer(value.field) && !value.field->is_key;
    return is_number && value.number <= INT64_MAX ? value.number : 0;
}

uint64_t jfr_open_array(const struct jfr_values *values, struct jfr_value value,
                        struct cursor *items)
{
    *items = (struct cursor){values->bytes, value.number};
    bool has_records = value.field && value.field->is_array && value.field->form == JFR_FORM_FIELDS;
    return has_records ? jfr_varint(items) : 0;
}

void jfr_values_free(struct jfr_values *values)
{
    jfr_metadata_free(&values->metadata);
    free(values->constants.at);
    idmap_free(&values->keys);
}
