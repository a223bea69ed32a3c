#include "format/jfr/chunk.h"

#include "format/jfr/wire.h"

enum { METADATA_ID, CHECKPOINT_ID };

static const struct span magic = SPAN_INIT("FLR\0");

bool jfr_opens_chunk(struct span bytes)
{
    return span_shared_prefix(bytes, magic) == magic.size;
}

struct jfr_header jfr_parse_header(struct span bytes)
{
    struct cursor cursor = {bytes, magic.size};
    struct jfr_header header;
    header.major = (unsigned)cursor_be(&cursor, 2);
    header.minor = (unsigned)cursor_be(&cursor, 2);
    header.size = cursor_be(&cursor, 8);
    header.checkpoint = cursor_be(&cursor, 8);
    header.metadata = cursor_be(&cursor, 8);
    header.start = cursor_be(&cursor, 8);
    header.duration = cursor_be(&cursor, 8);
    cursor_be(&cursor, 8); // the start in ticks
    header.ticks_per_second = cursor_be(&cursor, 8);
    // Since JDK 14, a byte counts the flushes until the end. Earlier JDKs and async-profiler fill
    // in the offsets last.
    header.is_unfinished = cursor_be(&cursor, 1) != 0 || header.metadata == 0;
    return header;
}

bool jfr_chunk_next(const struct jfr_chunk *chunk, struct jfr_event *event)
{
    struct span bytes = chunk->values.bytes;
    size_t start = MAX(event->end, (size_t)JFR_HEADER_SIZE);
    struct cursor body = {bytes, start};
    uint64_t size = jfr_varint(&body), type_id = jfr_varint(&body);
    if (body.overrun || size < body.at - start || size > bytes.size - start)
        return false;
    body.bytes.size = start + size;
    *event = (struct jfr_event){start, start + size, type_id, body};
    return true;
}

// Passes all before the pools. Returns the way back to the checkpoint before, or 0 for the first.
static uint64_t open_checkpoint(struct cursor *body)
{
    jfr_varint(body); // start time
    jfr_varint(body); // duration
    uint64_t distance = -jfr_varint(body);
    cursor_bytes(body, 1); // why it was written
    return distance;
}

// The header's offsets are not followed, since those of a cut chunk lie past its end. They show
// whether a whole one was walked rightly.
bool jfr_chunk_index(struct jfr_chunk *chunk)
{
    struct jfr_event event = {0}, metadata = {0};
    VEC(struct cursor) checkpoints = {0};
    size_t end = JFR_HEADER_SIZE, checkpoint = 0;
    for (; jfr_chunk_next(chunk, &event); end = event.end) {
        if (event.type_id == METADATA_ID &&
            (chunk->is_cut || event.start == chunk->header.metadata))
            metadata = event;
        if (event.type_id != CHECKPOINT_ID)
            continue;
        // What breaks the chain is not of this chunk: another file may have been appended.
        if (open_checkpoint(&event.body) != (checkpoint ? event.start - checkpoint : 0) &&
            chunk->is_cut)
            break;
        checkpoint = event.start;
        VEC_PUSH(checkpoints, event.body);
    }
    bool is_whole = end == chunk->header.size && checkpoint == chunk->header.checkpoint;
    bool ok = (is_whole || chunk->is_cut) && chunk->header.ticks_per_second && metadata.end &&
              jfr_metadata_read(&chunk->values.metadata, metadata.body);
    for (size_t i = 0; ok && i < checkpoints.count; i++) {
        struct cursor *pools = &checkpoints.at[i];
        jfr_add_pools(&chunk->values, pools);
        ok = !pools->overrun && pools->at == pools->bytes.size;
    }
    free(checkpoints.at);
    chunk->values.bytes.size = MIN(end, chunk->values.bytes.size);
    return ok;
}
