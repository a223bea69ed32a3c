// Lean's hierarchical names, in their two spellings: mangled, and as Lean prints them.
#ifndef DEMANGLE_LEAN_NAME_H
#define DEMANGLE_LEAN_NAME_H

#include "base/mem.h"
#include "base/text/buf.h"

// A string or a number, as a range of the name's `text`.
struct lean_part {
    size_t start, size;
    bool is_number;
};

// It starts zeroed, and can be filled again and again.
struct lean_name {
    VEC(struct lean_part) parts;
    struct buf text;
    bool is_plain;     // the text is known to hold only ASCII letters, digits and underscores
    struct buf padded; // what is being decoded, with room to read past its end
};

// Valid until the name is filled again.
static inline struct span lean_part_text(const struct lean_name *name, struct lean_part part)
{
    return (struct span){name->text.data + part.start, part.size};
}

// Whether the part is this string.
static inline bool lean_part_is(const struct lean_name *name, struct lean_part part,
                                const char *string)
{
    return span_is(lean_part_text(name, part), string);
}

// Fills `name` from its mangled form, which has no prefix. False if that is malformed.
bool lean_name_decode(struct lean_name *name, struct span mangled);

// Adds the mangled form, without a prefix.
void lean_name_encode(const struct lean_name *name, struct buf *out);

// Adds the mangled form of one string.
void lean_encode_string(struct span string, struct buf *out);

// Fills `name` from text such as "Shop.«a b».3".
void lean_name_parse(struct lean_name *name, struct span text);

// Adds `count` parts with dots between. With `quote`, a string that is no identifier goes in «».
// A control character becomes a space.
void lean_name_print(const struct lean_name *name, const struct lean_part *parts, size_t count,
                     bool quote, struct buf *out);

void lean_name_free(struct lean_name *name);

#endif
