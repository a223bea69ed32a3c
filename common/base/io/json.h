// jansson, on this project's terms: it exits when memory runs out, and writes to buffers.
#ifndef BASE_IO_JSON_H
#define BASE_IO_JSON_H

#include <jansson.h>

#include "base/io/output.h"

// Call this before anything else of jansson's. No constructor fails after it.
void json_setup(void);

// A new string, with U+FFFD for each byte that is not UTF-8.
json_t *json_from_span(struct span text);

// A new number for units of 10^-decimals: an integer if it is whole, of at most 2^63 - 1.
json_t *json_from_decimal(uint64_t units, unsigned decimals);

// Fails if json_from_decimal would have to cap this total.
bool json_check_total(uint64_t units, unsigned decimals);

// A string's bytes, which live as long as it does. Empty for any other value, and for NULL.
static inline struct span json_span(const json_t *value)
{
    return json_is_string(value)
               ? (struct span){json_string_value(value), json_string_length(value)}
               : span_of("");
}

// A whole number that is not negative, or SIZE_MAX for anything else, which no array has.
size_t json_index(const json_t *value);

// Writes any value, without spaces, and releases it.
void json_write_new(json_t *value, struct output *out);

// The same, but that DEL and the C1 controls are escaped too, since they would steer a terminal,
// and that a fraction has 15 digits, so that 0.35 stays 0.35.
void json_write_for_people(json_t *value, struct output *out);

#endif
