// The types of a chunk. Their ids, their fields and the order of those differ between JDKs, so the
// reader knows only names.
#ifndef FORMAT_JFR_METADATA_H
#define FORMAT_JFR_METADATA_H

#include "base/io/binary.h"
#include "base/table/idmap.h"
#include "base/table/intern.h"

// The names of the fields that are of use, in whichever type. metadata.c spells them.
enum jfr_name {
    JFR_OTHER,
    // Of events
    JFR_START_TIME,
    JFR_THREAD,
    JFR_STACK_TRACE,
    JFR_STATE,
    JFR_DURATION,
    JFR_AMOUNT,
    JFR_ALLOCATION_SIZE,
    JFR_TLAB_SIZE,
    JFR_ID,
    JFR_VALUE,
    // Of stack traces and their frames
    JFR_TRUNCATED,
    JFR_FRAMES,
    JFR_METHOD,
    JFR_LINE,
    JFR_TYPE,
    JFR_NAME,
    JFR_DESCRIPTOR,
    JFR_HIDDEN,
    // Of threads
    JFR_OS_NAME,
    JFR_OS_ID,
    JFR_JAVA_NAME,
    JFR_JAVA_ID,
    JFR_VIRTUAL,
    JFR_NAME_COUNT
};

// How a value is written.
enum jfr_form {
    JFR_FORM_UNKNOWN, // neither a primitive nor made of fields, so it cannot be read
    JFR_FORM_BYTE,
    JFR_FORM_VARINT,
    JFR_FORM_FLOAT,
    JFR_FORM_DOUBLE,
    JFR_FORM_STRING,
    JFR_FORM_FIELDS,
};

struct jfr_field {
    enum jfr_name name;
    uint64_t type_id;
    uint32_t type;      // an index, or NO_ID if no type has that id
    enum jfr_form form; // of each item
    bool is_array;
    bool is_key; // it holds only the key of a value in its type's pool
};

struct jfr_type {
    struct span name;
    enum jfr_form form;
    uint32_t first_field, field_count;
};

// It starts zeroed.
struct jfr_metadata {
    VEC(struct jfr_type) types;
    VEC(struct jfr_field) fields;
    struct idmap ids;
    struct intern strings;
};

// Reads the body of a metadata event. Fails, in silence, on damage.
bool jfr_metadata_read(struct jfr_metadata *metadata, struct cursor body);

// The index of the type with this id, or NO_ID.
uint32_t jfr_metadata_find(const struct jfr_metadata *metadata, uint64_t id);

void jfr_metadata_free(struct jfr_metadata *metadata);

#endif
