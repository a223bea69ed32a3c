#include "base/io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/clock.h"
#include "base/diag.h"
#include "base/limit.h"
#include "base/mem.h"

enum { PACKED_SIZE = 64 << 10, GZIP_WINDOW = 16 + MAX_WBITS };

struct source {
    struct place place;
    int fd;
    enum source_state state;
    uint64_t bytes_read, bytes_inflated;
    uint64_t progress_size; // the file's size, if progress is to be shown
    double progress_due;
    char *packed; // NULL unless the input is gzip
    z_stream stream;
    bool between_members;
    bool allows_plain_tail, in_plain_tail;
};

struct source *source_open(const char *path, const char *name)
{
    struct place place = {name, 0};
    int fd = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY);
    if (fd < 0) {
        diag_print_error(place, "cannot open: %s", strerror(errno));
        return NULL;
    }
    struct source *source = mem_alloc(1, sizeof *source);
    source->place = place;
    source->fd = fd;
    struct stat status;
    if (isatty(STDERR_FILENO) && fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        source->progress_size = (uint64_t)status.st_size;
        source->progress_due = clock_seconds() + 1;
    }
    return source;
}

static void show_progress(struct source *source)
{
    if (source->progress_size == 0 || source->bytes_read >= source->progress_size ||
        clock_seconds() < source->progress_due)
        return;
    diag_progress(source->place.file, (unsigned)(100 * source->bytes_read / source->progress_size));
    source->progress_due = clock_seconds() + 0.2;
}

static size_t read_some(struct source *source, char *to, size_t room)
{
    ssize_t got;
    do
        got = read(source->fd, to, room);
    while (got < 0 && errno == EINTR);
    if (got < 0) {
        diag_print_error(source->place, "cannot read: %s", strerror(errno));
        source->state = SOURCE_FAILED;
        return 0;
    }
    if (got == 0)
        source->state = source->packed && !source->between_members ? SOURCE_CUT_OFF : SOURCE_ENDED;
    source->bytes_read += (size_t)got;
    show_progress(source);
    return (size_t)got;
}

// Tapes and some archivers put zeros after a member, and editors a newline.
static bool is_padding(char c)
{
    return c == 0 || is_space(c);
}

// Starts on what follows a member, once there is something.
static void begin_member(struct source *source)
{
    z_stream *stream = &source->stream;
    for (; stream->avail_in > 0 && is_padding((char)*stream->next_in); stream->avail_in--)
        stream->next_in++;
    if (stream->avail_in == 0)
        return;
    if (*stream->next_in == SOURCE_GZIP_MAGIC[0]) {
        inflateReset(stream);
        source->between_members = false;
    } else if (source->allows_plain_tail) {
        source->in_plain_tail = true;
    } else {
        diag_print_error(source->place, "plain data follows gzip data; " SOURCE_JOINED_CURE);
        source->state = SOURCE_FAILED;
    }
}

static size_t read_plain_tail(struct source *source, char *to, size_t room)
{
    size_t held = source->stream.avail_in;
    memcpy(to, source->stream.next_in, held);
    source->stream.avail_in = 0;
    return held ? held : read_some(source, to, room);
}

static size_t inflate_some(struct source *source, char *to, size_t room)
{
    z_stream *stream = &source->stream;
    if (source->between_members)
        begin_member(source);
    stream->next_out = (Bytef *)to;
    stream->avail_out = (uInt)room;
    int status = source->between_members ? Z_OK : inflate(stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR)
        mem_exhausted();
    source->between_members |= status == Z_STREAM_END;
    size_t got = room - stream->avail_out;
    source->bytes_inflated += got;

    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
        diag_print_error(source->place, "damaged gzip data (%s); check the file with gzip -t",
                         stream->msg ? stream->msg : zError(status));
    } else if (source->bytes_inflated > LIMIT_INFLATED &&
               source->bytes_inflated / LIMIT_INFLATE_RATIO > source->bytes_read) {
        diag_print_error(source->place,
                         "the gzip data expands past the limit of %zu MiB, at a ratio of over %d "
                         "to 1; if you trust the file, pipe it through zcat",
                         LIMIT_INFLATED / MIB, LIMIT_INFLATE_RATIO);
    } else {
        return got;
    }
    source->state = SOURCE_FAILED;
    return 0;
}

static size_t read_gzip(struct source *source, char *to, size_t room)
{
    while (source->state == SOURCE_READING) {
        if (source->in_plain_tail)
            return read_plain_tail(source, to, room);
        size_t got = inflate_some(source, to, room);
        if (got > 0)
            return got;
        if (source->stream.avail_in == 0 && source->state == SOURCE_READING) {
            source->stream.next_in = (Bytef *)source->packed;
            source->stream.avail_in = (uInt)read_some(source, source->packed, PACKED_SIZE);
        }
    }
    return 0;
}

static size_t read_first(struct source *source, char *to, size_t room)
{
    size_t got = read_some(source, to, PACKED_SIZE);
    if (got == 1 && to[0] == '\x1f')
        got += read_some(source, to + 1, PACKED_SIZE - 1);
    if (!span_starts((struct span){to, got}, "\x1f\x8b"))
        return got;
    source->packed = memcpy(mem_alloc(PACKED_SIZE, 1), to, got);
    source->stream = (z_stream){.next_in = (Bytef *)source->packed, .avail_in = (uInt)got};
    if (inflateInit2(&source->stream, GZIP_WINDOW) != Z_OK)
        mem_exhausted();
    return read_gzip(source, to, room);
}

size_t source_read(struct source *source, char *to, size_t room)
{
    if (source->state != SOURCE_READING)
        return 0;
    if (source->bytes_read == 0)
        return read_first(source, to, room);
    return source->packed ? read_gzip(source, to, room) : read_some(source, to, room);
}

enum source_state source_state(const struct source *source)
{
    return source->state;
}

bool source_is_gzip(const struct source *source)
{
    return source->packed != NULL;
}

void source_allow_plain_tail(struct source *source, bool allowed)
{
    source->allows_plain_tail = allowed;
}

void source_close(struct source *source)
{
    diag_progress_end();
    if (source->packed)
        inflateEnd(&source->stream);
    if (source->fd != STDIN_FILENO)
        close(source->fd);
    free(source->packed);
    free(source);
}

size_t source_probe_gzip(struct span *packed, char *to, size_t room)
{
    z_stream stream = {.next_in = (Bytef *)packed->data, .avail_in = (uInt)packed->size};
    stream.next_out = (Bytef *)to;
    stream.avail_out = (uInt)room;
    int status = inflateInit2(&stream, GZIP_WINDOW);
    if (status == Z_OK)
        status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR)
        mem_exhausted();
    inflateEnd(&stream);
    *packed = span_from(*packed, stream.total_in);
    // Damage further on does not make it any less gzip.
    return status == Z_DATA_ERROR && stream.total_out == 0 ? SPAN_NONE : stream.total_out;
}
