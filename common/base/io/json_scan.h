// Checks JSON as it streams by and copies it, byte for byte, so that single tokens can be replaced.
// Memory does not grow with the document; jansson would need ten times its size.
#ifndef BASE_IO_JSON_SCAN_H
#define BASE_IO_JSON_SCAN_H

#include "base/io/input.h"
#include "base/io/output.h"

// jansson's own limit.
enum { JSON_SCAN_DEPTH = 2048 };

enum json_token {
    TOKEN_OBJECT, // its opening
    TOKEN_ARRAY,
    TOKEN_CLOSE,
    TOKEN_KEY,
    TOKEN_STRING,
    TOKEN_SCALAR,
    TOKEN_END,   // of the document
    TOKEN_ERROR, // which has been printed, with its offset
};

// What may come next.
enum json_due {
    DUE_VALUE,
    DUE_VALUE_OR_CLOSE,
    DUE_KEY,
    DUE_KEY_OR_CLOSE,
    DUE_COLON,
    DUE_COMMA_OR_CLOSE,
    DUE_NOTHING,
};

struct json_scan {
    struct span token; // with its quotes; valid until the next call
    size_t depth;      // objects and arrays open
    size_t hold;       // the output is not flushed before it holds this many bytes

    struct input *in;
    struct output *out;
    const char *at, *end; // in the input's window, all before `at` being scanned
    bool muted;           // nothing is copied
    bool ended;           // there is no more input than that
    uint64_t limit;       // on the input's offset
    enum json_due expected;
    char closers[JSON_SCAN_DEPTH];
};

// Whether `head` begins as an object or an array of objects does, as far as it goes.
bool json_scan_opens(struct span head);

// The index in `keys` of the first of them that the outermost object in `head` has, as far as that
// goes; or SPAN_NONE. Nothing is checked.
size_t json_scan_find_key(struct span head, const char *const *keys, size_t count);

// All of `head` from the value of that object's `key` on, or nothing.
struct span json_scan_find_value(struct span head, const char *key);

// Whether an object that has `key` first begins at `line`, which `rest` follows. This is for a
// profile that comes after a program's output, where many lines may open an object.
bool json_scan_opens_with_key(struct span line, struct span rest, const char *key);

// Starts on the next document of `in`, which is refused past `most` bytes. If `out` is NULL,
// nothing is copied, and no token may be replaced.
void json_scan_begin(struct json_scan *scan, struct input *in, uint64_t most, struct output *out);

// The next token, passing over those deeper than `depth`: with the depth from before an opening,
// the next is its TOKEN_CLOSE. After TOKEN_END all is copied, with the white space that follows.
enum json_token json_scan_next(struct json_scan *scan, size_t depth);

// Leaves the last token out of the copy. The caller adds what replaces it to the output.
void json_scan_drop_token(struct json_scan *scan);

// After a TOKEN_KEY, passes its value and copies null for it. False after an error.
bool json_scan_null_value(struct json_scan *scan);

#endif
