// A Firefox Profiler profile in memory, and its tables in whichever layout it has.
#ifndef FORMAT_FXPROF_TABLES_H
#define FORMAT_FXPROF_TABLES_H

#include "format/fxprof/document.h"
#include "format/fxprof/scan.h"

// Loads the next profile of `in` through `scan`, whose options give only the keys. A version
// newer than those known gives a warning. Either way, the caller frees the document.
bool fxprof_load(struct input *in, struct fxprof_scan *scan, struct fxprof_document *document);

// The root, or what DevTools has wrapped in it.
json_t *fxprof_profile(const struct fxprof_document *document);

// A thread's table of this name, or else the shared one. NULL if there is neither.
json_t *fxprof_table(const json_t *profile, const json_t *thread, const char *name);

// The frame table from version 71, and the func table from 75, have 0 for a missing value. These
// bits of their column "flags" say which values a row has.
enum fxprof_flag {
    FXPROF_FRAME_INLINED = 1,
    FXPROF_FRAME_ADDRESS = 2, // and its library
    FXPROF_FRAME_LINE = 16,
    FXPROF_FRAME_ORIGINAL = 64,
    FXPROF_FUNC_RESOURCE = 4,
    FXPROF_FUNC_SOURCE = 8,
    FXPROF_FUNC_LINE = 16,
    FXPROF_FUNC_ORIGINAL = 64,
};

// One column of a table: an array of a processed profile, or a field of Gecko's rows.
struct fxprof_column {
    json_t *values;
    size_t field;        // SIZE_MAX if `values` holds the values themselves
    const json_t *flags; // NULL unless a row has a value only where this has the bit `flag`
    enum fxprof_flag flag;
};

// Its `values` are NULL if the table or the column is missing.
struct fxprof_column fxprof_column(const json_t *table, const char *name);

// The same for a column whose cells are to be null in the rows that lack `flag`.
struct fxprof_column fxprof_optional_column(const json_t *table, const char *name,
                                            enum fxprof_flag flag);

static inline bool fxprof_has_flag(const json_t *flags, size_t row, enum fxprof_flag flag)
{
    return json_integer_value(json_array_get(flags, row)) & flag;
}

// NULL if there is no such row. Gecko leaves out the nulls that end a row.
static inline const json_t *fxprof_cell(struct fxprof_column column, size_t row)
{
    const json_t *value = json_array_get(column.values, row);
    if (value && column.flags && !fxprof_has_flag(column.flags, row, column.flag))
        return json_null();
    if (column.field == SIZE_MAX)
        return value;
    bool is_short = json_is_array(value) && column.field >= json_array_size(value);
    return is_short ? json_null() : json_array_get(value, column.field);
}

// Whether an index points at nothing on purpose, which producers spell as null or -1.
static inline bool fxprof_is_none(const json_t *index)
{
    return json_is_null(index) || json_number_value(index) == -1;
}

#endif
