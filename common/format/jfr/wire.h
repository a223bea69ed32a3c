// The numbers and strings that all else in a chunk is made of. Damage sets the cursor's `overrun`.
#ifndef FORMAT_JFR_WIRE_H
#define FORMAT_JFR_WIRE_H

#include "base/io/binary.h"

// Seven bits a byte, the lowest first. Unlike in protobuf, a ninth byte has eight and is the last.
static inline uint64_t jfr_varint(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; !cursor->overrun && cursor->at < cursor->bytes.size; shift += 7) {
        uint64_t byte = (unsigned char)cursor->bytes.data[cursor->at++];
        if (byte < 0x80 || shift == 56)
            return value | byte << shift;
        value |= (byte & 0x7f) << shift;
    }
    cursor->overrun = true;
    return 0;
}

// Passes a string, and adds it as UTF-8 to `out` unless that is NULL. A null string is empty. If
// the string only refers to the pool of strings, this returns true and sets `key`.
bool jfr_string(struct cursor *cursor, struct buf *out, uint64_t *key);

#endif
