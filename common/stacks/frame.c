#include "stacks/frame.h"

void frame_add_label(struct buf *out, struct frame frame)
{
    struct function function = frame.function;
    if (function.kind == FUNCTION_THREAD && function.number != FUNCTION_NO_TID) {
        buf_add_char(out, '[');
        buf_add(out, function.name);
        buf_add_string(out, " tid=");
        buf_add_number(out, function.number);
        buf_add_char(out, ']');
    } else {
        buf_add(out, function.name);
    }
    if (frame_has_position(frame)) {
        buf_add_string(out, " (");
        buf_add(out, frame.file);
        buf_add_char(out, ':');
        buf_add_number(out, frame.line);
        buf_add_char(out, ')');
    }
}

static uint32_t make_label(struct frames *frames, uint32_t id)
{
    struct frame_record record = frames->list.at[id];
    struct function_record function = frames->functions.list.at[record.function];
    if (!record.labelled || !(record.file || record.line || function.kind == FUNCTION_THREAD))
        return function.name;
    frames->scratch.size = 0;
    frame_add_label(&frames->scratch, frames_get(frames, id));
    return functions_add_string(&frames->functions, buf_span(&frames->scratch));
}

uint32_t frames_add_record(struct frames *frames, struct frame_record record)
{
    struct idmap *positions = &frames->positions;
    struct idmap_key key = {record.function, 0, 2U * record.inlined + record.labelled};
    if (record.file || record.line)
        key.a =
            1 + idmap_add(positions, idmap_wide_key(record.file, record.line), positions->count);
    uint32_t id = idmap_add(&frames->ids, key, frames->list.count);
    if (id == frames->list.count) {
        VEC_PUSH(frames->list, record);
        frames->list.at[id].label = make_label(frames, id);
    }
    return id;
}

uint32_t frames_add(struct frames *frames, struct frame frame)
{
    struct frame_record record = {frame.line, .inlined = frame.inlined, frame.labelled};
    record.function = functions_add(&frames->functions, frame.function);
    record.file = functions_add_string(&frames->functions, frame.file);
    return frames_add_record(frames, record);
}

uint32_t frames_add_shown(struct frames *frames, uint32_t id)
{
    struct frame_record record = frames->list.at[id];
    return record.labelled
               ? id
               : frames_add_record(frames, (struct frame_record){.function = record.function});
}

struct frame frames_get(const struct frames *frames, uint32_t id)
{
    struct frame_record record = frames->list.at[id];
    return (struct frame){functions_get(&frames->functions, record.function),
                          intern_get(&frames->functions.strings, record.file), record.line,
                          record.inlined, record.labelled};
}

struct span frames_name(const struct frames *frames, uint32_t id)
{
    struct function function = functions_get(&frames->functions, frames->list.at[id].function);
    return function.kind == FUNCTION_THREAD ? frames_label(frames, id) : function.name;
}

void frames_free(struct frames *frames)
{
    functions_free(&frames->functions);
    free(frames->list.at);
    idmap_free(&frames->ids);
    idmap_free(&frames->positions);
    buf_free(&frames->scratch);
}
