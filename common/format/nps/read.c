#include "format/nps/read.h"

#include <zlib.h>

#include "base/limit.h"
#include "base/text/choice.h"
#include "format/nps/comment.h"
#include "format/nps/layout.h"
#include "format/nps/names.h"
#include "stacks/label.h"

// A node still to be read.
struct nps_visit {
    uint32_t offset;
    uint32_t parent; // in the tree
};

#define CPU_CLOCK "cpu"

struct nps_snapshot {
    struct stack_tree *tree;
    const struct read_options *options;
    struct nps_meaning meaning;
    bool cpu_clock; // is wanted, and not the wall clock
    bool has_other_clock;
    struct place place;
    struct cursor body;
    VEC(uint32_t) frames; // by method
    VEC(struct nps_visit) visits;
    struct buf text;
};

struct nps_thread {
    struct span nodes;
    bool two_clocks;
    uint32_t own;  // the frame for time in no method
    uint32_t base; // what its methods stand on
};

static bool damaged(struct place place, const char *what, const char *where, size_t offset)
{
    return diag_error(place, "damaged snapshot: %s, at offset %zu of %s; save it again", what,
                      offset, where);
}

static bool bad_body(const struct nps_snapshot *s, const char *what, size_t offset)
{
    return damaged(s->place, what, "its decompressed body", offset);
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
static bool read_envelope(struct cursor *file, struct place place, struct buf *body,
                          struct buf *comment)
{
    size_t start = file->at;
    if (!span_is(cursor_bytes(file, strlen(NPS_MAGIC)), NPS_MAGIC))
        return damaged(place, "extra bytes after the end", "the file", start);
    uint64_t version = cursor_be(file, 2), type = cursor_be(file, 4);
    uint64_t packed_size = cursor_be(file, 4), size = cursor_be(file, 4);
    if (!file->overrun && version >> 8 > NPS_FILE_VERSION >> 8)
        return diag_error(place, "snapshot version %u is too new for this tool",
                          (unsigned)(version >> 8));
    if (!file->overrun && type != NPS_TYPE_CPU)
        return diag_error(place, "this is a VisualVM %s snapshot; only CPU snapshots are supported",
                          name_of_type(type));
    size_t packed_at = file->at;
    struct span packed = cursor_bytes(file, packed_size);
    cursor_bytes(file, cursor_be(file, 4));
    if (version >= NPS_FILE_VERSION)
        nps_read_string(file, comment);
    if (file->overrun)
        return damaged(place, "it is cut off, or a length is wrong", "the file", file->at);
    if (size > LIMIT_DOCUMENT)
        return diag_error(place, "the body's stated size exceeds the limit of %zu MiB",
                          LIMIT_DOCUMENT / MIB);
    if (!unpack(packed, size, body))
        return damaged(place, "the body does not decompress to its stated size", "the file",
                       packed_at);
    return true;
}

static bool read_node(struct nps_snapshot *s, const struct nps_thread *thread,
                      struct nps_visit visit)
{
    struct stack_tree *tree = s->tree;
    size_t offset = (size_t)(thread->nodes.data - s->body.bytes.data) + visit.offset;
    struct cursor node = {thread->nodes, visit.offset};
    uint64_t method = cursor_be(&node, 2), selves[2] = {0};
    cursor_bytes(&node, 4);
    for (int clock = 0; clock <= thread->two_clocks; clock++) {
        cursor_bytes(&node, NPS_TIME_WIDTH);
        selves[clock] = cursor_be(&node, NPS_TIME_WIDTH);
    }
    unsigned width = nps_offset_width(thread->nodes.size);
    struct cursor children = {cursor_bytes(&node, cursor_be(&node, 2) * width)};
    if (node.overrun)
        return bad_body(s, "a node extends past the end of its thread", offset);
    if (method >= s->frames.count)
        return bad_body(s, "a node's method does not exist", offset);

    bool is_thread = visit.offset == 0 && method == 0;
    uint32_t stack =
        is_thread ? thread->base : stack_tree_child(tree, visit.parent, s->frames.at[method]);
    while (children.at < children.bytes.size)
        VEC_PUSH(s->visits, (struct nps_visit){(uint32_t)cursor_be(&children, width), stack});
    // Time spent in no method still counts, and can only go to the thread.
    if (is_thread)
        stack = stack_tree_child(tree, stack, thread->own);
    struct decimal self = {selves[s->cpu_clock], s->meaning.exponent};
    return stack_tree_add_decimal(tree, stack, decimal_multiply(self, 1), s->place) &&
           (!s->has_other_clock ||
            event_add(&tree->events.at[1], stack, selves[!s->cpu_clock], s->place));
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
    if (s->cpu_clock && !thread.two_clocks)
        return diag_error(s->place, "this snapshot has no CPU time, only wall-clock time");
    struct stack_tree *tree = s->tree;
    if (s->options->all_events && thread.two_clocks && !s->has_other_clock) {
        struct span name = span_of(s->cpu_clock ? EVENT_TIME : CPU_CLOCK);
        size_t other = stack_tree_further_event(tree, name);
        if (!(s->has_other_clock =
                  event_use(&tree->events.at[other], name, UNIT_MICROSECONDS, s->place)))
            return false;
    }
    struct function own = {buf_span(&s->text), .number = id, .kind = FUNCTION_THREAD};
    struct buf label = {0};
    frame_add_label(&label, (struct frame){own});
    thread.own =
        frames_add(&tree->frames, (struct frame){{buf_span(&label), .kind = FUNCTION_COMMAND}});
    buf_free(&label);
    if (s->options->threads && id != NPS_SHARED_THREAD_ID)
        thread.base = stack_tree_thread(tree, own.name, id, span_of(""));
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
            VEC_PUSH(s->frames, frames_add(&s->tree->frames, label_parse(buf_span(&s->text))));
    }
    uint64_t threads = cursor_be(&s->body, 4);
    if (s->body.overrun)
        return bad_body(s, "the list of methods runs past the end", s->body.at);
    for (; threads; threads--)
        if (!read_thread(s))
            return false;
    return s->body.at == s->body.bytes.size ||
           bad_body(s, "extra bytes after the last thread", s->body.at);
}

static bool choose_clock(struct nps_snapshot *s)
{
    struct span first = s->meaning.event.size ? s->meaning.event : span_of(EVENT_TIME);
    struct choice choice = choice_begin_option(s->options->event);
    choice_offer(&choice, first, 0);
    s->cpu_clock = choice_offer(&choice, span_of(CPU_CLOCK), 1);
    if (choice.index == SPAN_NONE)
        return diag_error(s->place, "no event '%s'; the events are: %.*s, " CPU_CLOCK,
                          s->options->event, SPAN_SHOW(first));
    return event_use(s->tree->events.at, s->cpu_clock ? span_of(CPU_CLOCK) : s->meaning.event,
                     s->meaning.unit, s->place);
}

static bool has_magic(struct span head)
{
    return span_starts(head, NPS_MAGIC);
}

static bool read_snapshots(struct input *in, struct reading *reading)
{
    if (!has_magic(input_peek(in, strlen(NPS_MAGIC))))
        return input_reject(in);
    struct cursor file = {0};
    bool ok = input_rest(in, &file.bytes);
    // Snapshots joined by cat add up, as other profiles do.
    while (ok && file.at < file.bytes.size) {
        struct buf body = {0}, comment = {0};
        struct nps_snapshot snapshot = {reading->tree, reading->options, .place = in->place};
        ok = read_envelope(&file, in->place, &body, &comment);
        snapshot.meaning = nps_comment_parse(buf_span(&comment), &reading->tree->caveats);
        snapshot.body.bytes = buf_span(&body);
        ok = ok && choose_clock(&snapshot) && read_body(&snapshot);
        free(snapshot.frames.at);
        free(snapshot.visits.at);
        buf_free(&snapshot.text);
        buf_free(&comment);
        buf_free(&body);
    }
    return ok;
}

const struct format nps_format = {
    .name = "nps",
    .description = "a VisualVM snapshot",
    .advice = "in VisualVM, export a CPU snapshot as an .nps file",
    .converter = "nps2collapsed",
    .probe = has_magic,
    .read = read_snapshots,
};
