// Pieces that are deflated apart, each up to a whole byte, make one stream when they are joined.
#include "base/io/deflate.h"

#include <zlib.h>

#include "base/io/binary.h"
#include "base/io/relay.h"
#include "base/mem.h"

enum {
    // A little under what zlib's buffer holds without sliding, which saves it an eighth of its
    // time.
    PIECE_SIZE = 64000,
    FLUSH_SIZE = 16, // what ending at a whole byte may add
    ZLIB_HEADER = 0x7801,
    MEMORY_LEVEL = 8, // zlib's default
};

struct deflate_piece {
    struct buf bytes;
    bool is_last;
    struct buf packed;
    uLong checksum;
};

struct deflate_job {
    struct deflate_source source;
    uint64_t size;
    bool is_taken; // to the last piece
    struct buf *out;
    uLong checksum;
    struct deflate_piece pieces[RELAY_PIECES];
};

static bool take_piece(void *context, size_t index)
{
    struct deflate_job *job = context;
    if (job->is_taken)
        return false;
    struct deflate_piece *piece = &job->pieces[index];
    piece->bytes.size = 0;
    piece->is_last = job->is_taken =
        !job->source.fill(job->source.context, &piece->bytes, PIECE_SIZE);
    job->size += piece->bytes.size;
    return true;
}

static void pack_piece(void *context, size_t index, size_t worker)
{
    (void)worker;
    struct deflate_piece *piece = &((struct deflate_job *)context)->pieces[index];
    z_stream z = {.next_in = (Bytef *)piece->bytes.data, .avail_in = (uInt)piece->bytes.size};
    piece->checksum = adler32(1, z.next_in, z.avail_in);
    if (deflateInit2(&z, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY))
        mem_exhausted();
    // The fastest level's figures, but one match is tried and not four, and the bytes inside a
    // match are not indexed: a quarter less time, for 2% more bytes.
    deflateTune(&z, 4, 0, 8, 1);
    z.avail_out = (uInt)deflateBound(&z, z.avail_in) + FLUSH_SIZE;
    z.next_out = (Bytef *)buf_room(&piece->packed, z.avail_out);
    deflate(&z, piece->is_last ? Z_FINISH : Z_SYNC_FLUSH);
    piece->packed.size = z.total_out;
    deflateEnd(&z);
}

static void give_piece(void *context, size_t index)
{
    struct deflate_job *job = context;
    struct deflate_piece *piece = &job->pieces[index];
    buf_add(job->out, buf_span(&piece->packed));
    piece->packed.size = 0;
    job->checksum = adler32_combine(job->checksum, piece->checksum, (z_off_t)piece->bytes.size);
}

uint64_t deflate_add(struct buf *out, struct deflate_source source)
{
    struct deflate_job job = {source, .out = out, .checksum = 1};
    binary_add_be(out, ZLIB_HEADER, 2);
    relay_run((struct relay){take_piece, pack_piece, give_piece, &job});
    binary_add_be(out, job.checksum, 4);
    for (size_t i = 0; i < RELAY_PIECES; i++) {
        buf_free(&job.pieces[i].bytes);
        buf_free(&job.pieces[i].packed);
    }
    return job.size;
}
