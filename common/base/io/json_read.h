// Reads the values of a JSON document in their order, as json_scan.h checks them, and keeps none.
// The reader stands at the start of a value, which the caller takes with one of the functions here:
//
//     for (size_t key = json_read_object(json); json_read_member(json, keys, &key);)
//         if (key == NAME)
//             buf_set(&name, json_read_string(json));
//         else
//             for (json_read_array(json); json_read_element(json);)
//                 sum += json_read_whole(json);
//
// Broken JSON, or a value of another type, fails the reader with a message that has the offset.
// From then on it finds nothing and gives zeros, so that one check at the end is enough.
#ifndef BASE_IO_JSON_READ_H
#define BASE_IO_JSON_READ_H

#include "base/io/json_scan.h"
#include "base/mem.h"
#include "base/number.h"

// A number in units of 10^-18. There is room for the sum of two whose size is under 2^64.
__extension__ typedef __int128 json_fixed_t;

enum { JSON_FIXED_PLACES = 18 };
#define JSON_FIXED_ONE ((json_fixed_t)1000000000000000000)

struct json_reader {
    struct json_scan scan;
    enum json_token token; // with which the value begins
    // What is known of it already.
    enum { JSON_UNREAD, JSON_WHOLE, JSON_FRACTIONAL, JSON_UNESCAPED } form;
    uint64_t whole, fraction; // the second in units of 10^-18
    struct buf scratch;
};

// Reads a document, whose outermost value the reader stands at. Returns input_reject if that is
// not in its format.
typedef bool json_document_reader(struct json_reader *json, void *context);

// Gives `read` the object that comes next in the input, or returns input_reject. Fails as `read` or
// the reader does, and past `most` bytes.
bool json_read_document(struct input *in, uint64_t most, json_document_reader *read, void *context);

// The same for each of the objects that make up the input. Fails if anything else follows one.
bool json_read_documents(struct input *in, uint64_t most, json_document_reader *read,
                         void *context);

static inline bool json_read_failed(const struct json_reader *json)
{
    return json->token == TOKEN_ERROR;
}

// Fails the reader unless the condition holds of its value, which is to be `what`, as "a string".
// Says whether all is well.
bool json_read_expect(struct json_reader *json, bool holds, const char *what);

// Enters an object. Returns what `key` is to start as.
size_t json_read_object(struct json_reader *json);

// Moves to the next member that has one of the `keys`, and is not null, and sets `key` to its
// index. An empty key ends that list, and the usual order is the fastest. False at the object's
// end.
bool json_read_member(struct json_reader *json, const struct span *keys, size_t *key);

// Enters an array.
void json_read_array(struct json_reader *json);

// Moves to its next element. False at its end.
bool json_read_element(struct json_reader *json);

// Passes over any value.
void json_read_skip(struct json_reader *json);

// The bytes last until the reader moves. Half a surrogate pair becomes U+FFFD.
struct span json_read_string(struct json_reader *json);

// A number without a sign or a fraction, of at most 64 bits.
uint64_t json_read_whole(struct json_reader *json);

// Any number. Fails the reader past the limit of 2^64 either way.
json_fixed_t json_read_fixed(struct json_reader *json);

// The slow half of json_read_index.
uint32_t json_read_odd_index(struct json_reader *json);

// Any number as an id or an index, or NO_ID if it can be neither, as -1.
static inline uint32_t json_read_index(struct json_reader *json)
{
    return json->form == JSON_WHOLE ? (uint32_t)MIN(json->whole, NO_ID) : json_read_odd_index(json);
}

#endif
