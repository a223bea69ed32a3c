// Fast hashes for the tables. No output depends on their values.
#ifndef BASE_TABLE_HASH_H
#define BASE_TABLE_HASH_H

#include "base/number.h"
#include "base/text/span.h"

// Multiplies to 128 bits and folds the halves, so every bit of both words counts.
static inline uint64_t hash_words(uint64_t a, uint64_t b)
{
    wide_t product = (wide_t)(a ^ 0x9e3779b97f4a7c15U) * (b ^ 0xb7e151628aed2a6bU);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

// Eight bytes from any address, in the machine's order.
static inline uint64_t load_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint64_t hash_span(struct span s)
{
    uint64_t hash = s.size;
    if (s.size < 8) {
        for (size_t i = 0; i < s.size; i++)
            hash = hash << 8 | (unsigned char)s.data[i];
        return hash_words(hash, 0);
    }
    const char *p = s.data, *end = s.data + s.size;
    for (; end - p > 16; p += 16)
        hash = hash_words(load_word(p), load_word(p + 8) ^ hash);
    // The last two words may overlap each other, or bytes already hashed.
    return hash_words(load_word(end - p >= 8 ? p : end - 8), load_word(end - 8) ^ hash);
}

#endif
