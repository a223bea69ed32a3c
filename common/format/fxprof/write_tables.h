// Builds and writes the tables that the threads of a processed profile share.
#ifndef FORMAT_FXPROF_WRITE_TABLES_H
#define FORMAT_FXPROF_WRITE_TABLES_H

#include "base/io/output.h"
#include "format/fxprof/sources.h"
#include "stacks/frame.h"

// A column of numbers, in which NO_ID is null.
struct fxprof_numbers {
    uint32_t *at;
    size_t count, capacity;
};

// Gives each distinct id a row: 0, 1, 2, in order of arrival.
struct fxprof_rows {
    struct fxprof_numbers ids; // by row
    struct id_table rows;      // by id
};

// It starts as {frames, sources, has_threads}.
struct fxprof_shared {
    const struct frames *model;
    struct fxprof_sources sources;
    bool has_threads; // if false, no stack is added twice, so none needs to be looked up

    struct intern strings;
    struct fxprof_rows files, objects;    // of `strings`
    struct fxprof_rows functions, frames; // of the model
    struct {
        struct fxprof_numbers name, resource, source, line;
    } func;
    struct {
        struct fxprof_numbers func, line, inline_depth, location;
    } frame;
    struct {
        struct fxprof_numbers source, line;
    } location;
    struct {
        struct fxprof_numbers frame, prefix_offset;
        struct idmap rows;
    } stack;
};

// The row of the stack table for a frame of the model, called from the row `caller` or from NO_ID.
// It is made if it is new.
uint32_t fxprof_shared_stack(struct fxprof_shared *shared, uint32_t caller, uint32_t frame);

// Writes the value of the profile's key "shared".
void fxprof_shared_write(const struct fxprof_shared *shared, struct output *out);

void fxprof_shared_free(struct fxprof_shared *shared);

// Writes `,"key":[value,value]`, with the JSON `value` that many times.
void fxprof_write_repeated(const char *key, const char *value, size_t count, struct output *out);

#endif
