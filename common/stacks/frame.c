#include "stacks/frame.h"

#include "base/table/idmap.h"

#define BEFORE_FILE " ("
#define BEFORE_TID " tid="

static bool parse_thread(struct span label, struct frame_parts *parts)
{
    uint64_t tid;
    if (!span_skip(&label, "[") || !span_chop(&label, "]") ||
        !span_to_number(span_chop_while(&label, is_digit), &tid) || !span_chop(&label, BEFORE_TID))
        return false;
    *parts = (struct frame_parts){tid, (uint32_t)label.size, 0, FRAME_THREAD};
    return true;
}

static bool parse_position(struct span label, struct frame_parts *parts)
{
    uint64_t line;
    if (!span_chop(&label, ")") || !span_to_number(span_chop_while(&label, is_digit), &line) ||
        !span_chop(&label, ":") || line > INT64_MAX)
        return false;
    // Paths hold parentheses too, as in "C:/Program Files (x86)/a.R".
    size_t open = 1;
    for (size_t at = label.size; at-- > 2;) {
        open += label.data[at] == ')';
        open -= label.data[at] == '(' && open > 0;
        if (open == 0 && span_ends(span_head(label, at + 1), BEFORE_FILE)) {
            *parts = (struct frame_parts){line, (uint32_t)(at - 1), (uint32_t)(label.size - at - 1),
                                          FRAME_POSITION};
            return true;
        }
    }
    return false;
}

struct span frame_without_position(struct span label)
{
    struct frame_parts parts;
    while (parse_position(label, &parts))
        label.size = parts.name_size;
    return label;
}

// `id` is that of a label just interned.
static uint32_t parse_if_new(struct frames *frames, uint32_t id)
{
    if (id == frames->parts.count) {
        struct span label = frames_label(frames, id);
        struct frame_parts parts;
        if (!parse_position(label, &parts) && !parse_thread(label, &parts))
            parts = (struct frame_parts){.name_size = (uint32_t)label.size, .kind = FRAME_NAME};
        VEC_PUSH(frames->parts, parts);
    }
    return id;
}

uint32_t frames_add(struct frames *frames, struct span label)
{
    return parse_if_new(frames, intern_add(&frames->labels, label));
}

uint32_t frames_add_next(struct frames *frames, struct span *labels, char separator,
                         uint32_t previous)
{
    return parse_if_new(frames, intern_split(&frames->labels, labels, separator, previous));
}

// The label is in `scratch`.
static uint32_t add_composed(struct frames *frames, struct frame_parts parts)
{
    uint32_t id = intern_add(&frames->labels, buf_span(&frames->scratch));
    if (id == frames->parts.count)
        VEC_PUSH(frames->parts, parts);
    return id;
}

void frame_add_position_label(struct buf *out, struct span name, struct span file, uint64_t line)
{
    buf_add(out, name);
    buf_add_string(out, BEFORE_FILE);
    buf_add(out, file);
    buf_add_char(out, ':');
    buf_add_number(out, line);
    buf_add_char(out, ')');
}

uint32_t frames_add_position(struct frames *frames, struct span name, struct span file,
                             uint64_t line)
{
    frames->scratch.size = 0;
    frame_add_position_label(&frames->scratch, name, file, line);
    struct frame_parts parts = {line, (uint32_t)name.size, (uint32_t)file.size, FRAME_POSITION};
    return add_composed(frames, parts);
}

uint32_t frames_add_thread(struct frames *frames, struct span name, uint64_t tid)
{
    buf_set(&frames->scratch, span_of("["));
    buf_add(&frames->scratch, name);
    buf_add_string(&frames->scratch, BEFORE_TID);
    buf_add_number(&frames->scratch, tid);
    buf_add_char(&frames->scratch, ']');
    return add_composed(frames, (struct frame_parts){tid, (uint32_t)name.size, 0, FRAME_THREAD});
}

struct frame frames_get(const struct frames *frames, uint32_t id)
{
    struct frame_parts parts = frames->parts.at[id];
    struct span label = frames_label(frames, id), none = span_of("");
    struct span rest = span_from(label, parts.kind == FRAME_THREAD);
    struct frame frame = {parts.kind, label, span_head(rest, parts.name_size), none, 0, 0, none};
    rest = span_from(rest, parts.name_size);
    if (parts.kind == FRAME_POSITION) {
        frame.file = span_head(span_from(rest, strlen(BEFORE_FILE)), parts.file_size);
        frame.line = parts.number;
    } else if (parts.kind == FRAME_THREAD) {
        frame.tid_digits = span_from(span_head(rest, rest.size - 1), strlen(BEFORE_TID));
        frame.tid = parts.number;
    }
    return frame;
}

// The frame whose label is just the name of `frame`, or NO_ID.
static uint32_t find_bare(const struct frames *frames, struct frame frame)
{
    uint32_t bare = intern_find(&frames->labels, frame.name);
    return bare != NO_ID && frames->parts.at[bare].kind == FRAME_NAME ? bare : NO_ID;
}

uint32_t *frames_functions(const struct frames *frames)
{
    uint32_t count = frames_count(frames), *functions = mem_alloc(count, sizeof *functions);
    for (uint32_t id = 0; id < count; id++)
        functions[id] = id;
    uint32_t *bares = mem_alloc_ids(count);
    uint8_t *files = mem_alloc(count, 1); // by bare frame, those of its namesakes, up to 2
    struct intern texts = {0};
    struct idmap firsts = {0};
    for (uint32_t id = 0; id < count; id++) {
        struct frame frame = frames_get(frames, id);
        if (frame.kind != FRAME_POSITION)
            continue;
        struct idmap_key key = {intern_add(&texts, frame.name)};
        key.a = intern_add(&texts, frame.file);
        functions[id] = idmap_add(&firsts, key, id);
        uint32_t bare = bares[id] = find_bare(frames, frame);
        if (functions[id] == id && bare != NO_ID && files[bare] < 2)
            functions[bare] = ++files[bare] == 1 ? id : bare;
    }
    for (uint32_t id = 0; id < count; id++)
        if (bares[id] != NO_ID)
            functions[id] = functions[bares[id]];
    idmap_free(&firsts);
    intern_free(&texts);
    free(files);
    free(bares);
    return functions;
}

void frames_free(struct frames *frames)
{
    intern_free(&frames->labels);
    free(frames->parts.at);
    buf_free(&frames->scratch);
}
