// The values in one chunk, read as its metadata says. Events refer to stack traces, threads and the
// like by their keys in constant pools. A constant is only decoded when it is asked for.
#ifndef FORMAT_JFR_VALUES_H
#define FORMAT_JFR_VALUES_H

#include "format/jfr/metadata.h"

// How deep values may lie in each other, without a pool between. Real ones reach 3.
#define JFR_LIMIT_NESTING 16

// It starts zeroed but for `bytes` and `allowance`.
struct jfr_values {
    struct span bytes; // the chunk
    // A few bytes can refer to a long name or a deep stack again and again. This is the work that
    // may still be done, in bytes. Once it has run out, no constant is found.
    uint64_t allowance;
    bool too_deep; // a value has passed JFR_LIMIT_NESTING, and was taken for damage

    struct jfr_metadata metadata;
    VEC(uint32_t) constants; // where each begins
    struct idmap keys;
};

// What one field holds. Zeroed, the field is absent.
struct jfr_value {
    const struct jfr_field *field;
    uint64_t number; // an integer or a key; for all else, where it begins
};

struct jfr_record {
    struct jfr_value of[JFR_NAME_COUNT];
};

// Takes work off the allowance, and says whether any is left.
static inline bool jfr_spend(struct jfr_values *values, uint64_t work)
{
    values->allowance -= MIN(work, values->allowance);
    return values->allowance > 0;
}

// Adds the pools that the cursor is at, and passes them. Damage sets its `overrun`.
void jfr_add_pools(struct jfr_values *values, struct cursor *cursor);

// Reads the fields of a value of the type with this index. Damage sets the cursor's `overrun`.
void jfr_read_record(struct jfr_values *values, struct cursor *cursor, uint32_t type,
                     struct jfr_record *record);

// The index of the constant that a value is the key of, or NO_ID.
uint32_t jfr_find_constant(const struct jfr_values *values, struct jfr_value value);

// Reads that constant. If there is none, this returns false and all fields are absent.
bool jfr_read_constant(struct jfr_values *values, struct jfr_value value,
                       struct jfr_record *record);

// Adds the text of a string, or of a type that only wraps one, as a symbol does. False if it is in
// a pool that lacks it.
bool jfr_add_text(struct jfr_values *values, struct jfr_value value, struct buf *out);

// An integer or a boolean. It is 0 if it is absent or negative.
uint64_t jfr_number(struct jfr_value value);

// The number of records in an array, with a cursor at the first. 0 if the value is no such array.
uint64_t jfr_open_array(const struct jfr_values *values, struct jfr_value value,
                        struct cursor *items);

void jfr_values_free(struct jfr_values *values);

#endif
