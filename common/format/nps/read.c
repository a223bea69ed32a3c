#include "format/nps/read.h"

#include <zlib.h>

#include "base/limit.h"
#include "format/nps/layout.h"
#include "format/nps/names.h"
#include "format/sniff.h"
#include "stacks/weight.h"

// A node still to be read.
struct nps_visit {
    uint32_t offset;
    uint32_t parent; // in the tree
};

struct nps_snapshot {
    const struct nps_reader *reader;
    struct place place;
    struct cursor body;
    VEC(uint32_t) frames; // by method
    VEC(struct nps_visit) visits;
    struct buf text;
};

struct nps_thread {
    struct span nodes;
    bool two_clocks;
    uint32_t stack; // of its own frame
    uint32_t base;  // what its methods stand on
};

static bool damaged(struct place place, const char *what, const char *where, size_t offset)
{
    return diag_error(place, "damaged snapshot: %s, at offset %zu of %s; save it again", what,
                      offset, where);
}

static bool bad_body(const struct nps_snapshot *s, const char *what, size_t offset)
{
    return damaged(s->place, what, "its unpacked body", offset);
}

static const char *name_of_type(uint64_t type)
{
    switch (type) {
    case 2:
        return "code fragment";
    case 4:
    case 8:
    case 16:
        return "memory";
    case 32:
        return "JDBC";
    default:
        return "unknown kind of";
    }
}

// Memory follows what really unpacks, and not the size that the header claims.
static bool unpack(struct span packed, size_t size, struct buf *body)
{
    z_stream stream = {.next_in = (Bytef *)packed.data, .avail_in = (uInt)packed.size};
    int status = inflateInit(&stream);
    while (status == Z_OK && body->size <= size) {
        stream.next_out = (Bytef *)buf_room(body, MIB);
        stream.avail_out = MIB;
        status = inflate(&stream, Z_NO_FLUSH);
        body->size += MIB - stream.avail_out;
    }
    inflateEnd(&stream);
    if (status == Z_MEM_ERROR)
        mem_exhausted();
    return status == Z_STREAM_END && body->size == size && stream.avail_in == 0;
}

// Reads all around the body, and unpacks that.
static bool read_envelope(struct cursor *file, struct place place, struct buf *body)
{
    size_t start = file->at;
    if (!span_is(cursor_bytes(file, strlen(NPS_MAGIC)), NPS_MAGIC))
        return damaged(place, "spare bytes after the end", "the file", start);
    uint64_t version = cursor_be(file, 2), type = cursor_be(file, 4);
    uint64_t packed_size = cursor_be(file, 4), size = cursor_be(file, 4);
    if (!file->overrun && version >> 8 > NPS_FILE_VERSION >> 8)
        return diag_error(place, "snapshot version %u is newer than this tool",
                          (unsigned)(version >> 8));
    if (!file->overrun && type != NPS_TYPE_CPU)
        return diag_error(place, "this is a VisualVM %s snapshot; only CPU snapshots have times",
                          name_of_type(type));
    size_t packed_at = file->at;
    struct span packed = cursor_bytes(file, packed_size);
    cursor_bytes(file, cursor_be(file, 4));
    if (version >= NPS_FILE_VERSION)
        cursor_bytes(file, cursor_be(file, 2));
    if (file->overrun)
        return damaged(place, "it is cut off, or a length is wrong", "the file", file->at);
    if (size > LIMIT_DOCUMENT)
        return diag_error(place, "the body's stated size passes the limit of %zu MiB",
                          LIMIT_DOCUMENT / MIB);
    if (!unpack(packed, size, body))
        return damaged(place, "the body does not unpack to its stated size", "the file", packed_at);
    return true;
}

static bool read_node(struct nps_snapshot *s, const struct nps_thread *thread,
                      struct nps_visit visit)
{
    struct stack_tree *tree = s->reader->tree;
    size_t offset = (size_t)(thread->nodes.data - s->body.bytes.data) + visit.offset;
    struct cursor node = {thread->nodes, visit.offset};
    uint64_t method = cursor_be(&node, 2), self = 0;
    cursor_bytes(&node, 4);
    for (int clock = 0; clock <= thread->two_clocks; clock++) {
        cursor_bytes(&node, NPS_TIME_WIDTH);
        uint64_t time = cursor_be(&node, NPS_TIME_WIDTH);
        self = clock == s->reader->cpu_clock ? time : self;
    }
    unsigned width = nps_offset_width(thread->nodes.size);
    struct cursor children = {cursor_bytes(&node, cursor_be(&node, 2) * width)};
    if (node.overrun)
        return bad_body(s, "a node reaches outside its thread", offset);
    if (method >= s->frames.count)
        return bad_body(s, "a node's method does not exist", offset);

    bool is_thread = visit.offset == 0 && method == 0;
    uint32_t stack =
        is_thread ? thread->base : stack_tree_child(tree, visit.parent, s->frames.at[method]);
    while (children.at < children.bytes.size)
        VEC_PUSH(s->visits, (struct nps_visit){(uint32_t)cursor_be(&children, width), stack});
    // Time spent in no method still counts, and can only go to the thread.
    return stack_tree_add(tree, is_thread ? thread->stack : stack, self, s->place);
}

static bool read_nodes(struct nps_snapshot *s, const struct nps_thread *thread)
{
    size_t start = (size_t)(thread->nodes.data - s->body.bytes.data), size = thread->nodes.size;
    uint8_t *seen = mem_alloc(size / 8 + 1, 1);
    s->visits.count = 0;
    if (size)
        VEC_PUSH(s->visits, (struct nps_visit){0, thread->base});
    bool ok = true;
    while (ok && s->visits.count) {
        struct nps_visit visit = s->visits.at[--s->visits.count];
        uint8_t bit = (uint8_t)(1U << visit.offset % 8);
        if (visit.offset >= size) {
            ok = bad_body(s, "a child's offset points outside the thread", start);
        } else if (seen[visit.offset / 8] & bit || s->visits.count > size / NPS_NODE_SIZE) {
            ok = bad_body(s, "child offsets loop or overlap", start + visit.offset);
        } else {
            seen[visit.offset / 8] |= bit;
            ok = read_node(s, thread, visit);
        }
    }
    free(seen);
    return ok;
}

static bool read_thread(struct nps_snapshot *s)
{
    uint64_t id = cursor_be(&s->body, 4);
    s->text.size = 0;
    nps_read_string(&s->body, &s->text);
    struct nps_thread thread = {.two_clocks = cursor_be(&s->body, 1)};
    thread.nodes = cursor_bytes(&s->body, cursor_be(&s->body, 4));
    cursor_bytes(&s->body, 4 + 9 * 8 + 1);
    if (s->body.overrun)
        return bad_body(s, "a thread's length is wrong", s->body.at);
    if (s->reader->cpu_clock && !thread.two_clocks)
        return diag_error(s->place, "this snapshot has one clock only; leave out --cpu");
    thread.stack = stack_tree_thread(s->reader->tree, buf_span(&s->text), id);
    thread.base = s->reader->threads && id != NPS_SHARED_THREAD_ID ? thread.stack : STACK_ROOT;
    return read_nodes(s, &thread);
}

static bool read_body(struct nps_snapshot *s)
{
    if (cursor_be(&s->body, 4) != NPS_BODY_VERSION)
        return bad_body(s, "an unknown version", 0);
    cursor_bytes(&s->body, 8 + 8 + 1);
    for (uint64_t methods = cursor_be(&s->body, 4); methods && !s->body.overrun; methods--) {
        s->text.size = 0;
        nps_read_method(&s->body, &s->text);
        if (s->frames.count <= NPS_MOST_METHODS)
            VEC_PUSH(s->frames, frames_add(&s->reader->tree->frames, buf_span(&s->text)));
    }
    uint64_t threads = cursor_be(&s->body, 4);
    if (s->body.overrun)
        return bad_body(s, "the list of methods runs past the end", s->body.at);
    for (; threads; threads--)
        if (!read_thread(s))
            return false;
    return s->body.at == s->body.bytes.size ||
           bad_body(s, "spare bytes after the last thread", s->body.at);
}

bool nps_read(struct input *in, void *context)
{
    const struct nps_reader *reader = context;
    struct sniff sniff = sniff_keep(in);
    if (!span_starts(sniff_head(&sniff), NPS_MAGIC))
        return sniff_refuse(&sniff, in, FORMAT_NPS, "save one there as .nps");
    struct cursor file = {0};
    bool ok = input_rest(in, &file.bytes) &&
              stack_weight_use_unit(reader->tree, UNIT_MICROSECONDS, in->place);
    // Snapshots joined by cat add up, as other profiles do.
    while (ok && file.at < file.bytes.size) {
        struct buf body = {0};
        struct nps_snapshot snapshot = {reader, in->place};
        ok = read_envelope(&file, in->place, &body);
        snapshot.body.bytes = buf_span(&body);
        ok = ok && read_body(&snapshot);
        free(snapshot.frames.at);
        free(snapshot.visits.at);
        buf_free(&snapshot.text);
        buf_free(&body);
    }
    return ok;
}
