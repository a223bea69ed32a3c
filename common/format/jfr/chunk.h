// A recording is a run of chunks, each with types and constants of its own. A chunk is a header and
// then events, each of which begins with its size and the id of its type. Two ids are special: 0 is
// metadata, and 1 a checkpoint, which holds pools. Either may come after the events that need it.
#ifndef FORMAT_JFR_CHUNK_H
#define FORMAT_JFR_CHUNK_H

#include "format/jfr/values.h"

enum { JFR_HEADER_SIZE = 68 };

struct jfr_header {
    unsigned major, minor;
    uint64_t size;                 // with the header; of an unfinished chunk, up to its last flush
    uint64_t checkpoint, metadata; // where the last of each begins
    uint64_t start, duration;      // in nanoseconds
    uint64_t ticks_per_second;
    bool is_unfinished; // its writer was still at work, or was killed
};

// Whether bytes begin as a chunk does.
bool jfr_opens_chunk(struct span bytes);

// What the bytes are too few for is 0.
struct jfr_header jfr_parse_header(struct span bytes);

struct jfr_chunk {
    struct jfr_header header;
    struct jfr_values values;
    bool is_cut; // it has fewer bytes than its header says, so constants may be missing
};

// Reads the metadata and indexes the pools. A chunk that is cut is shortened to its whole events.
// Fails, in silence, on damage, and if there is no metadata.
bool jfr_chunk_index(struct jfr_chunk *chunk);

struct jfr_event {
    size_t start, end;
    uint64_t type_id;
    struct cursor body;
};

// Moves on to the next event, or from a zeroed one to the first. False if no whole one follows.
bool jfr_chunk_next(const struct jfr_chunk *chunk, struct jfr_event *event);

#endif
