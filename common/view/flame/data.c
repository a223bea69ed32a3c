#include "view/flame/data.h"

#include "base/text/xml.h"
#include "view/flame/change.h"

// The flags and the digits, as data.h describes them.
enum { HAS_FUNCTION = 1, HAS_LINE = 2, WIDE = 4, HAS_PLACE = 8, PRESENCE = 16 };
enum { RISES = 1, HAS_SELF = 2, FOLDED = 4, FLAG_BITS = 3 };
enum { DIGIT_BITS = 5, BASE = 1 << DIGIT_BITS, MORE_FOLLOW = BASE, ZERO = '?' };

static inline void add_number(struct buf *out, uint64_t number)
{
    char *next = buf_room(out, 64 / DIGIT_BITS + 1);
    for (; number >= BASE; number /= BASE)
        *next++ = (char)(ZERO + MORE_FOLLOW + number % BASE);
    *next++ = (char)(ZERO + number);
    out->size = (size_t)(next - out->data);
}

static inline void add_cost(struct buf *out, const struct flame *flame, struct flame_cost cost)
{
    if (flame->differential)
        add_number(out, cost.before);
    add_number(out, cost.after);
}

static void add_sums(struct buf *out, const struct flame *flame, struct flame_sums sums)
{
    add_cost(out, flame, sums.self);
    add_cost(out, flame, sums.inclusive);
}

// Adds how many characters `text` shares with the start of `other`, and returns its rest.
static struct span add_shared(struct buf *out, struct span text, struct span other, bool is_ascii)
{
    size_t shared = span_shared_prefix(text, other);
    while (shared < text.size && (text.data[shared] & 0xc0) == 0x80)
        shared--;
    size_t units = is_ascii ? shared : 0;
    for (size_t i = 0; !is_ascii && i < shared; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        units += byte >= 0xf0 ? 2 : (byte & 0xc0) != 0x80;
    }
    add_number(out, units);
    return span_from(text, shared);
}

static void add_labels(struct buf *out, const struct flame *flame, const struct flame_name *name,
                       struct buf *labels)
{
    labels->size = 0;
    flame_name_add_labels(labels, &flame->names, name);
    struct span rest = {buf_string(labels), labels->size};
    for (span_skip(&rest, "\t"); rest.size;) {
        buf_add_char(out, '\t');
        xml_add_escaped(out, add_shared(out, span_split(&rest, '\t'), name->text, name->is_ascii));
    }
}

static void add_name(struct buf *out, const struct flame_selection *selection, uint32_t id,
                     struct span previous)
{
    const struct flame *flame = selection->flame;
    const struct flame_name *name = &flame->names.list.at[id];
    uint32_t line = flame->line_of_name[id];
    struct span rest = add_shared(out, name->text, previous, name->is_ascii);
    add_number(out, (unsigned)name->hue * FLAME_SHADES + name->shade);
    add_number(out, (name->function != id ? HAS_FUNCTION : 0U) | (line != NO_ID ? HAS_LINE : 0U) |
                        (name->is_wide ? WIDE : 0U) | (name->has_namesake ? HAS_PLACE : 0U) |
                        (unsigned)flame_presence(flame, id) * PRESENCE);
    if (name->function != id)
        add_number(out, selection->lines[name->function]);
    else
        add_sums(out, flame, flame->functions[id]);
    if (line != NO_ID)
        add_sums(out, flame, flame->lines[line]);
    xml_add_escaped(out, rest);
    if (name->has_namesake) {
        buf_add_char(out, '\t');
        xml_add_text(out, flame_name_place(&flame->names, name));
    }
}

static void add_calls(struct buf *out, const struct flame_selection *selection, size_t most)
{
    uint32_t last_caller = 0;
    for (size_t i = 0; i < selection->calls.count && out->size <= most; i++) {
        struct flame_call call = selection->calls.at[i];
        uint32_t caller = selection->lines[call.caller], callee = selection->lines[call.callee];
        if (!caller || !callee || flame_cost_greater(call.cost) < selection->least_call)
            continue;
        add_number(out, caller == last_caller ? 0 : caller);
        add_number(out, callee);
        add_cost(out, selection->flame, call.cost);
        last_caller = caller;
    }
    buf_add_char(out, '\n');
}

void flame_add_functions(struct buf *out, const struct flame_selection *selection, size_t most)
{
    struct span previous = span_of("");
    struct buf labels = {0};
    for (size_t i = 0; i < selection->names.count && out->size <= most; i++) {
        uint32_t id = selection->names.at[i];
        const struct flame_name *name = &selection->flame->names.list.at[id];
        add_name(out, selection, id, previous);
        add_labels(out, selection->flame, name, &labels);
        buf_add_char(out, '\n');
        previous = name->text;
    }
    buf_free(&labels);
    add_calls(out, selection, most);
}

struct data_self {
    struct flame_cost cost;
    uint64_t width;
};

struct frame_writer {
    struct buf *out;
    const struct flame_selection *selection;
    uint32_t *last_callees; // by line
    VEC(uint32_t) path;     // 0, and the lines from the root to the frame before
};

static inline bool is_kept(const struct flame_selection *s, uint32_t index)
{
    const struct flame_frame *frame = &s->flame->frames[index];
    return (rank_compare(&(struct rank){frame->width, index}, &s->cutoff) < 0 ||
            (s->major && s->major[index])) &&
           s->lines[frame->name];
}

// The first frame after `index` that is kept, or the count of all.
static inline uint32_t next_kept(const struct flame_selection *s, uint32_t index)
{
    for (index++; index < s->flame->count && !is_kept(s, index);)
        index = s->flame->frames[index].end;
    return index;
}

static void add_frame(struct frame_writer *w, uint32_t name, uint32_t depth, bool folded,
                      struct data_self self)
{
    const struct flame *flame = w->selection->flame;
    uint64_t line = w->selection->lines[name], rise = w->path.count - 1 - depth;
    w->path.count -= rise;
    uint32_t *last_callee = &w->last_callees[VEC_LAST(w->path)];
    unsigned flags = (rise ? RISES : 0) | (self.width ? HAS_SELF : 0) | (folded ? FOLDED : 0);
    add_number(w->out, (line == *last_callee ? 0 : line << FLAG_BITS) | flags);
    if (rise)
        add_number(w->out, rise);
    if (self.width)
        add_cost(w->out, flame, self.cost);
    if (self.width && flame->differential)
        add_number(w->out, self.width - flame_cost_greater(self.cost));
    *last_callee = (uint32_t)line;
    VEC_PUSH(w->path, (uint32_t)line);
}

struct flame_cut flame_add_frames(struct buf *out, const struct flame_selection *selection,
                                  size_t most)
{
    const struct flame *flame = selection->flame;
    const struct flame_frame *frames = flame->frames;
    struct frame_writer w = {out, selection,
                             mem_alloc(selection->names.count + 1, sizeof *w.last_callees)};
    VEC_PUSH(w.path, 0);
    struct flame_cut cut = {.frames = flame->count};
    for (uint32_t i = 0; i < flame->count && out->size <= most; i = next_kept(selection, i)) {
        cut.frames--;
        struct data_self self = {flame_total(flame, i), frames[i].width}, left_out = {0};
        for (uint32_t callee = i + 1; callee < frames[i].end; callee = frames[callee].end) {
            flame_cost_subtract(&self.cost, flame_total(flame, callee));
            self.width -= frames[callee].width;
            if (!is_kept(selection, callee)) {
                flame_cost_add(&left_out.cost, flame_total(flame, callee));
                left_out.width += frames[callee].width;
            }
        }
        cut.width += left_out.width;
        add_frame(&w, frames[i].name, frames[i].depth, frames[i].folded, self);
        if (left_out.width)
            add_frame(&w, FLAME_NAME_LEFT_OUT, frames[i].depth + 1U, false, left_out);
    }
    free(w.last_callees);
    free(w.path.at);
    return cut;
}
