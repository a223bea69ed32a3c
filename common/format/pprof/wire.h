// The protocol buffer of pprof. A message is a series of fields in any order. Each is a tag, which
// has its number and its kind, and then a varint, or a length and that many bytes:
//
//     0a 04  08 01  10 02        field 1 of a profile, a sample type, 4 bytes: name 1, unit 2
//     32 03  63 70 75            field 6, a string: "cpu"
#ifndef FORMAT_PPROF_WIRE_H
#define FORMAT_PPROF_WIRE_H

#include "base/io/binary.h"

// The fields of profile.proto that are of use here. Texts are indexes into the strings.
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_PERIOD_TYPE = 11,
    PROFILE_COMMENT = 13,
    PROFILE_DEFAULT_TYPE,
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER };
enum { MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_FILES, MAPPING_HAS_LINES };
enum { LOCATION_MAPPING = 2, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_NAME = 2, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_START_LINE };
// Of a mapping, a location and a function alike.
enum { ENTRY_ID = 1 };

// The labels that stand for a thread, and the unit of what is only counted.
#define PPROF_THREAD "thread"
#define PPROF_TID "tid"
#define PPROF_COUNT "count"

// Adds a varint without a tag, as in a packed list.
void wire_add_varint(struct buf *out, uint64_t value);

// Each adds a whole field.
void wire_add_number(struct buf *out, unsigned field, uint64_t value);
void wire_add_bytes(struct buf *out, unsigned field, struct span bytes);

// Empties `message` into a field of `out`.
void wire_add_message(struct buf *out, unsigned field, struct buf *message);

enum wire_kind { WIRE_VARINT, WIRE_FIXED_64, WIRE_BYTES, WIRE_FIXED_32 = 5 };

struct wire_field {
    uint64_t number;
    enum wire_kind kind;
    uint64_t value;    // of a varint, else 0
    struct span bytes; // of any kind. A repeated number is the same bytes, packed or not.
};

// Takes a varint. One that does not end, or has over ten bytes, is an overrun.
uint64_t wire_varint(struct cursor *cursor);

// Takes the next field. False at the end, and at bytes that are no field, which are an overrun.
bool wire_next(struct cursor *message, struct wire_field *field);

// The varints of a message, by field. One that is not there is 0, and of several the last counts.
struct wire_numbers {
    uint64_t of[MAPPING_FILE + 1];
};

// False, in silence, if the message is damaged.
bool wire_read_numbers(struct span message, struct wire_numbers *numbers);

// Whether `head` begins as a profile does.
bool wire_opens_profile(struct span head);

#endif
