// Names are bytes, and jansson holds only UTF-8. So while a text is in its hands, each byte that is
// not UTF-8 is hidden as the private character U+EF00 plus its value. A true character in that
// range is hidden too, byte by byte, so revealing gives back any text.
#ifndef BASE_IO_JSON_BYTES_H
#define BASE_IO_JSON_BYTES_H

#include "base/io/json.h"

// As json_loadb, for JSON with any bytes in its strings, which come out hidden.
json_t *json_bytes_load(struct span json, size_t flags, json_error_t *error);

// Adds the bytes of a string that was loaded so, or of the JSON that jansson wrote for it.
void json_bytes_reveal(struct buf *out, struct span hidden);

// The bytes of a string value, with a NUL after them. They replace the contents of `scratch`. Empty
// for any other value.
struct span json_bytes_of(const json_t *string, struct buf *scratch);

// Gives the bytes of a string that json_scan.h has checked, with its quotes. They point into it or
// into `scratch`. Half a surrogate pair becomes U+FFFD; says whether there was none.
bool json_bytes_decode(struct span token, struct buf *scratch, struct span *bytes);

// Adds any bytes as a JSON string, with its quotes.
void json_bytes_quote(struct buf *out, struct span bytes);

#endif
