#include "view/flame/data.h"

#include "base/table/rank.h"
#include "base/text/xml.h"

// The flags and the digits, as data.h describes them.
enum { RISES = 1, HAS_SELF = 2, FOLDED = 4, FLAG_BITS = 3 };
enum { DIGIT_BITS = 5, BASE = 1 << DIGIT_BITS, MORE_FOLLOW = BASE, ZERO = '?' };

// The count of frames that fit is found to within this part of itself, by trying some of so many
// cut-offs.
enum { COUNT_PRECISION = 32, MOST_CUTOFFS = 1 << 16 };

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
    size_t start;            // of the data in `out`
    struct data_name *names; // in the order of their lines
    bool *major;             // by frame
    struct rank cutoff;      // the minor frames that rank before it are kept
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

// The caller of a frame that is kept is kept too.
static inline bool is_kept(const struct data_writer *w, uint32_t frame)
{
    uint64_t width = w->flame->frames[frame].width;
    return width > w->cutoff.weight || (width == w->cutoff.weight && frame < w->cutoff.id) ||
           w->major[frame];
}

// The first frame after `frame` that is kept, or the count of all.
static inline uint32_t next_kept(const struct data_writer *w, uint32_t frame)
{
    for (frame++; frame < w->flame->count && !is_kept(w, frame);)
        frame = w->flame->frames[frame].end;
    return frame;
}

// Marks the names in use, and then turns each mark into the number of its line.
static void add_names(struct data_writer *w)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < w->flame->count; i = next_kept(w, i), kept++)
        w->lines[w->flame->frames[i].name] = true;
    w->lines[FLAME_NAME_LEFT_OUT] = kept < w->flame->count;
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

// Gives up once the data is larger than `room`.
static struct flame_cut add_frames(struct data_writer *w, size_t room)
{
    const struct flame_frame *frames = w->flame->frames;
    struct flame_cut cut = {.frames = w->flame->count};
    for (uint32_t i = 0; i < w->flame->count && w->out->size - w->start <= room;
         i = next_kept(w, i)) {
        cut.frames--;
        struct data_self self = {flame_total(w->flame, i), frames[i].width}, left_out = {0};
        for (uint32_t callee = i + 1; callee < frames[i].end; callee = frames[callee].end) {
            struct flame_cost total = flame_total(w->flame, callee);
            self.cost.before -= total.before;
            self.cost.after -= total.after;
            self.width -= frames[callee].width;
            if (!is_kept(w, callee)) {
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

// Writes the data, in place of any that was written before.
static struct flame_cut add_kept(struct data_writer w, size_t room)
{
    w.out->size = w.start;
    w.lines = mem_alloc(w.flame->names.list.count, sizeof *w.lines);
    w.last_callees = mem_alloc(w.flame->names.list.count + 1, sizeof *w.last_callees);
    VEC_PUSH(w.path, 0);
    add_names(&w);
    struct flame_cut cut = add_frames(&w, room);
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

static bool fits(struct data_writer w, size_t room)
{
    add_kept(w, room);
    return w.out->size - w.start <= room;
}

// Keeps the widest of the minor frames, and searches by halves for how many.
static struct flame_cut cut_to_fit(struct data_writer w, size_t room)
{
    VEC(struct rank) cutoffs = {0};
    VEC_PUSH(cutoffs, (struct rank){UINT64_MAX, 0});
    for (uint32_t i = 0; i < w.flame->count; i++)
        if (!(w.major[i] = flame_is_major(w.flame, i)) &&
            i % (w.flame->count / MOST_CUTOFFS + 1) == 0)
            VEC_PUSH(cutoffs, (struct rank){w.flame->frames[i].width, i});
    mem_sort(cutoffs.at, cutoffs.count, sizeof *cutoffs.at, rank_compare);
    size_t fitting = 0, too_many = cutoffs.count;
    while (too_many > fitting + 1 + fitting / COUNT_PRECISION) {
        size_t middle = fitting + (too_many - fitting) / 2;
        w.cutoff = cutoffs.at[middle];
        *(fits(w, room) ? &fitting : &too_many) = middle;
    }
    w.cutoff = cutoffs.at[fitting];
    free(cutoffs.at);
    return add_kept(w, SIZE_MAX);
}

struct flame_cut flame_add_data(struct buf *out, const struct flame *flame, size_t room)
{
    uint32_t name_count = (uint32_t)flame->names.list.count;
    struct data_writer w = {out,
                            flame,
                            out->size,
                            mem_alloc(name_count, sizeof *w.names),
                            mem_alloc(flame->count, sizeof *w.major),
                            {0, UINT32_MAX}};
    for (uint32_t id = 0; id < name_count; id++)
        w.names[id] = (struct data_name){flame->names.list.at[id].text, id};
    struct flame_cut cut = {0};
    if (!fits(w, room)) {
        // Sorted names share more. On Lean that saves a quarter of the file, for a tenth more time.
        mem_sort(w.names, name_count, sizeof *w.names, compare_names);
        if (!fits(w, room))
            cut = cut_to_fit(w, room);
    }
    free(w.names);
    free(w.major);
    return cut;
}
