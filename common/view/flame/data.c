#include "view/flame/data.h"

#include "base/table/rank.h"
#include "base/text/xml.h"

// The flags and the digits, as data.h describes them.
enum { RISES = 1, HAS_SELF = 2, FOLDED = 4, FLAG_BITS = 3 };
enum { DIGIT_BITS = 5, BASE = 1 << DIGIT_BITS, MORE_FOLLOW = BASE, ZERO = '?' };

// The count of frames that fit is found to within this part of itself, since each try writes all.
enum { COUNT_PRECISION = 32 };

struct data_name {
    struct span text;
    uint32_t id;
};

struct data_self {
    struct flame_cost cost;
    uint64_t width;
};

struct data_writer {
    struct buf *out;
    const struct flame *flame;
    struct data_name *names; // in the order of their lines
    bool *kept;              // by frame
    uint32_t *lines;         // by name; 0 if no frame that is kept has it
    uint32_t *last_callees;  // by line
    VEC(uint32_t) path;      // 0, and the lines from the root to the frame before
};

static inline void add_number(struct buf *out, uint64_t number)
{
    char *next = buf_room(out, 64 / DIGIT_BITS + 1);
    for (; number >= BASE; number /= BASE)
        *next++ = (char)(ZERO + MORE_FOLLOW + number % BASE);
    *next++ = (char)(ZERO + number);
    out->size = (size_t)(next - out->data);
}

// Of the bytes of a name from `start` up to `end`.
static size_t utf16_size(const struct flame_name *name, size_t start, size_t end)
{
    if (name->is_ascii)
        return end - start;
    size_t units = 0;
    for (size_t i = start; i < end; i++) {
        unsigned char byte = (unsigned char)name->text.data[i];
        units += byte >= 0xf0 ? 2 : (byte & 0xc0) != 0x80;
    }
    return units;
}

static void add_name(struct buf *out, struct flame_name name, struct span previous)
{
    size_t shared = span_shared_prefix(name.text, previous);
    while (shared < name.text.size && (name.text.data[shared] & 0xc0) == 0x80)
        shared--;
    add_number(out, utf16_size(&name, 0, shared));
    add_number(out, name.hue * FLAME_SHADES + name.shade);
    add_number(out, utf16_size(&name, name.text.size - name.tail, name.text.size));
    add_number(out, utf16_size(&name, name.text.size - name.position, name.text.size));
    xml_add_escaped(out, span_from(name.text, shared));
    buf_add_char(out, '\n');
}

// Marks the names in use, and then turns each mark into the number of its line.
static void add_names(struct data_writer *w)
{
    for (uint32_t i = 0; i < w->flame->count; i++)
        w->lines[w->kept[i] ? w->flame->frames[i].name : FLAME_NAME_LEFT_OUT] = true;
    struct span previous = span_of("");
    uint32_t line = 0;
    for (size_t i = 0; i < w->flame->names.list.count; i++) {
        struct data_name name = w->names[i];
        if (w->lines[name.id]) {
            w->lines[name.id] = ++line;
            add_name(w->out, w->flame->names.list.at[name.id], previous);
            previous = name.text;
        }
    }
}

static void add_frame(struct data_writer *w, uint32_t name, uint32_t depth, bool folded,
                      struct data_self self)
{
    uint64_t line = w->lines[name], rise = w->path.count - 1 - depth;
    w->path.count -= rise;
    uint32_t *last_callee = &w->last_callees[VEC_LAST(w->path)];
    unsigned flags = (rise ? RISES : 0) | (self.width ? HAS_SELF : 0) | (folded ? FOLDED : 0);
    add_number(w->out, (line == *last_callee ? 0 : line << FLAG_BITS) | flags);
    if (rise)
        add_number(w->out, rise);
    if (self.width && w->flame->differential) {
        add_number(w->out, self.cost.before);
        add_number(w->out, self.cost.after);
        self.width -= MAX(self.cost.before, self.cost.after);
    }
    if (flags & HAS_SELF)
        add_number(w->out, self.width);
    *last_callee = (uint32_t)line;
    VEC_PUSH(w->path, (uint32_t)line);
}

static struct flame_cut add_frames(struct data_writer *w)
{
    const struct flame_frame *frames = w->flame->frames;
    struct flame_cut cut = {0};
    for (uint32_t i = 0; i < w->flame->count; i++) {
        cut.frames += !w->kept[i];
        if (!w->kept[i])
            continue;
        struct data_self self = {flame_total(w->flame, i), frames[i].width}, left_out = {0};
        for (uint32_t callee = i + 1; callee < frames[i].end; callee = frames[callee].end) {
            struct flame_cost total = flame_total(w->flame, callee);
            self.cost.before -= total.before;
            self.cost.after -= total.after;
            self.width -= frames[callee].width;
            if (!w->kept[callee]) {
                flame_cost_add(&left_out.cost, total);
                left_out.width += frames[callee].width;
            }
        }
        cut.width += left_out.width;
        add_frame(w, frames[i].name, frames[i].depth, frames[i].folded, self);
        if (left_out.width)
            add_frame(w, FLAME_NAME_LEFT_OUT, frames[i].depth + 1U, false, left_out);
    }
    return cut;
}

static struct flame_cut add_kept(struct data_writer w)
{
    w.lines = mem_alloc(w.flame->names.list.count, sizeof *w.lines);
    w.last_callees = mem_alloc(w.flame->names.list.count + 1, sizeof *w.last_callees);
    VEC_PUSH(w.path, 0);
    add_names(&w);
    struct flame_cut cut = add_frames(&w);
    free(w.lines);
    free(w.last_callees);
    free(w.path.at);
    return cut;
}

static int compare_names(const void *left, const void *right)
{
    const struct data_name *a = left, *b = right;
    int order = span_compare(a->text, b->text);
    return order ? order : compare_numbers(a->id, b->id);
}

// Writes again what stands in `out` from `start` on, with the first `count` of the minor frames.
static struct flame_cut rewrite(struct data_writer w, size_t start, const struct rank *minor,
                                size_t minor_count, size_t count)
{
    for (size_t i = 0; i < minor_count; i++)
        w.kept[minor[i].id] = i < count;
    w.out->size = start;
    return add_kept(w);
}

// Keeps the widest of the minor frames, and searches by halves for how many.
static struct flame_cut cut_to_fit(struct data_writer w, size_t start, size_t room)
{
    VEC(struct rank) minor = {0};
    for (uint32_t i = 0; i < w.flame->count; i++)
        if (!flame_is_major(w.flame, i))
            VEC_PUSH(minor, (struct rank){w.flame->frames[i].width, i});
    mem_sort(minor.at, minor.count, sizeof *minor.at, rank_compare);
    size_t fitting = 0, too_many = minor.count;
    while (too_many > fitting + 1 + fitting / COUNT_PRECISION) {
        size_t middle = fitting + (too_many - fitting) / 2;
        rewrite(w, start, minor.at, minor.count, middle);
        if (w.out->size - start <= room)
            fitting = middle;
        else
            too_many = middle;
    }
    struct flame_cut cut = rewrite(w, start, minor.at, minor.count, fitting);
    free(minor.at);
    return cut;
}

struct flame_cut flame_add_data(struct buf *out, const struct flame *flame, size_t room)
{
    uint32_t name_count = (uint32_t)flame->names.list.count;
    struct data_writer w = {out, flame, mem_alloc(name_count, sizeof *w.names),
                            mem_alloc(flame->count, sizeof *w.kept)};
    for (uint32_t id = 0; id < name_count; id++)
        w.names[id] = (struct data_name){flame->names.list.at[id].text, id};
    for (uint32_t i = 0; i < flame->count; i++)
        w.kept[i] = true;
    size_t start = out->size;
    struct flame_cut cut = add_kept(w);
    if (out->size - start > room) {
        // Sorted names share more. On Lean that saves a quarter of the file, for a tenth more time.
        mem_sort(w.names, name_count, sizeof *w.names, compare_names);
        cut = rewrite(w, start, NULL, 0, 0);
    }
    if (out->size - start > room)
        cut = cut_to_fit(w, start, room);
    free(w.names);
    free(w.kept);
    return cut;
}
