#include "view/flame/budget.h"

// The frames may claim this part of the room before functions are left out.
enum { FRAMES_PERCENT = 35 };

// What fits is found to within this part of the room, among some of so many cut-offs.
enum { PRECISION = 16, MOST_CUTOFFS = 1 << 12 };

// No name's line is shorter, and no frame.
enum { LEAST_NAME_BYTES = 6, LEAST_FRAME_BYTES = 1 };

#define KEEP_NONE ((struct rank){UINT64_MAX, 0})
#define KEEP_ALL ((struct rank){0, UINT32_MAX})

struct sorted_name {
    struct span text;
    uint32_t id;
};

struct fitting {
    struct buf *out;
    struct flame_selection selection;
    size_t start, end; // of the room, in `out`
    size_t frames_start;
    VEC(struct sorted_name) names; // those that may be selected, in the order of their lines
    bool *needed;                  // by name: a major frame has it
    struct flame_losses losses;
};

typedef VEC(struct rank) cutoff_list;

// Writes a part of the data with a cut-off, in place of what was written before. Returns where the
// data would then end; past the room, that is only an estimate.
typedef size_t attempt(struct fitting *f, struct rank cutoff);

static struct rank rank_of_name(const struct flame *flame, uint32_t id)
{
    uint32_t line = flame->line_of_name[id], function = flame->names.list.at[id].function;
    struct flame_sums sums =
        line != NO_ID && function != id ? flame->lines[line] : flame->functions[function];
    return (struct rank){flame_cost_greater(sums.inclusive), id};
}

static bool is_wanted(const struct fitting *f, uint32_t id, struct rank cutoff)
{
    struct rank rank = rank_of_name(f->selection.flame, id);
    return f->needed[id] || (rank.weight && rank_compare(&rank, &cutoff) < 0);
}

// Lists the names that the cut-off keeps, with their functions.
static void list_names(struct fitting *f, struct rank cutoff)
{
    const struct flame_names *names = &f->selection.flame->names;
    bool *listed = mem_alloc(names->list.count, sizeof *listed);
    for (uint32_t id = 0; id < names->list.count; id++)
        if (is_wanted(f, id, cutoff))
            listed[id] = listed[names->list.at[id].function] = true;
    f->names.count = 0;
    for (uint32_t id = 0; id < names->list.count; id++)
        if (listed[id])
            VEC_PUSH(f->names, (struct sorted_name){names->list.at[id].text, id});
    free(listed);
}

static int compare_names(const void *left, const void *right)
{
    const struct sorted_name *a = left, *b = right;
    int order = span_compare(a->text, b->text);
    return order ? order : compare_numbers(a->id, b->id);
}

// Sorted names share more. On Lean that saves a quarter of the file, for a tenth more time.
static void sort_names(struct fitting *f)
{
    mem_sort(f->names.at + FLAME_NAME_FIRST, f->names.count - FLAME_NAME_FIRST, sizeof *f->names.at,
             compare_names);
}

static void select_names(struct fitting *f, struct rank cutoff)
{
    struct flame_selection *s = &f->selection;
    for (size_t i = 0; i < s->names.count; i++)
        s->lines[s->names.at[i]] = 0;
    for (size_t i = 0; i < f->names.count; i++) {
        uint32_t id = f->names.at[i].id;
        if (is_wanted(f, id, cutoff))
            s->lines[id] = s->lines[s->flame->names.list.at[id].function] = true;
    }
    s->names.count = 0;
    for (size_t i = 0; i < f->names.count; i++) {
        if (s->lines[f->names.at[i].id]) {
            VEC_PUSH(s->names, f->names.at[i].id);
            s->lines[f->names.at[i].id] = (uint32_t)s->names.count;
        }
    }
}

static void write_functions(struct fitting *f, struct rank cutoff, size_t most)
{
    select_names(f, cutoff);
    f->selection.least_call = cutoff.weight;
    f->out->size = f->start;
    flame_add_functions(f->out, &f->selection, most);
    f->frames_start = f->out->size;
}

static size_t write_frames(struct fitting *f, struct rank cutoff, size_t most)
{
    f->selection.cutoff = cutoff;
    f->out->size = f->frames_start;
    f->losses.cut = flame_add_frames(f->out, &f->selection, most);
    return f->out->size;
}

static bool all_fits(struct fitting *f)
{
    write_functions(f, KEEP_ALL, f->end);
    return write_frames(f, KEEP_ALL, f->end) <= f->end;
}

// Counts the frames with their share of the room, or with less if they need less.
static size_t try_functions(struct fitting *f, struct rank cutoff)
{
    size_t room = f->end - f->start, share = room / 100 * FRAMES_PERCENT;
    write_functions(f, cutoff, f->end + room);
    bool has_all_frames = f->selection.names.count == f->names.count;
    if (f->frames_start + share <= f->end - room / PRECISION || f->frames_start > f->end ||
        (has_all_frames && f->selection.flame->count * (size_t)LEAST_FRAME_BYTES > share))
        return f->frames_start + share;
    return MIN(write_frames(f, KEEP_ALL, f->frames_start + share), f->frames_start + share);
}

static size_t try_frames(struct fitting *f, struct rank cutoff)
{
    return write_frames(f, cutoff, f->end + (f->end - f->frames_start));
}

// The last of the sorted cut-offs that fits, or one that comes close. The size grows about evenly
// along them, so each guess is interpolated between the two nearest so far. `guess` is the first.
static struct rank find_cutoff(struct fitting *f, attempt *try, cutoff_list cutoffs, size_t guess)
{
    size_t slack = (f->end - f->start) / PRECISION, aim = f->end - slack / 2;
    size_t low = 0, low_end = try(f, cutoffs.at[0]), high = cutoffs.count, high_end = 0;
    while (high > low + 1 && low_end + slack < f->end) {
        // Even a poor guess takes an eighth off the range, once both of its ends are known.
        size_t margin = MAX(high_end ? (high - low) / 8 : 0, 1);
        guess = MIN(MAX(guess, low + margin), high - margin);
        size_t end = try(f, cutoffs.at[guess]), last = low, last_end = low_end;
        *(end <= f->end ? &low : &high) = guess;
        *(end <= f->end ? &low_end : &high_end) = end;
        double slope = high_end ? (double)(high_end - low_end) / (double)(high - low)
                                : ((double)low_end - (double)last_end) / (double)(low - last);
        double steps = slope > 0 ? ((double)aim - (double)low_end) / slope : (double)high;
        guess = low + (size_t)MIN(MAX(steps, 0), (double)high);
    }
    return cutoffs.at[low];
}

// Every so many of `count` items gives a cut-off.
static size_t sampling_step(size_t count)
{
    return count / MOST_CUTOFFS + 1;
}

static void sort_cutoffs(cutoff_list *cutoffs)
{
    VEC_PUSH(*cutoffs, KEEP_NONE);
    VEC_PUSH(*cutoffs, KEEP_ALL);
    mem_sort(cutoffs->at, cutoffs->count, sizeof *cutoffs->at, rank_compare);
}

static void fit_functions(struct fitting *f)
{
    const struct flame *flame = f->selection.flame;
    struct flame_calls calls = f->selection.calls;
    size_t count = flame->names.list.count, step = sampling_step(count + calls.count);
    cutoff_list cutoffs = {0};
    for (size_t id = 0; id < count; id += step)
        VEC_PUSH(cutoffs, rank_of_name(flame, (uint32_t)id));
    for (size_t i = 0; i < calls.count; i += step)
        VEC_PUSH(cutoffs, (struct rank){flame_cost_greater(calls.at[i].cost), UINT32_MAX});
    sort_cutoffs(&cutoffs);
    // More names than these cannot fit, and need not be sorted.
    cutoffs.count = MIN(cutoffs.count, 2 * (f->end - f->start) / LEAST_NAME_BYTES / step + 2);
    list_names(f, VEC_LAST(cutoffs));
    sort_names(f);
    struct rank cutoff = find_cutoff(f, try_functions, cutoffs, cutoffs.count - 1);
    free(cutoffs.at);
    write_functions(f, cutoff, SIZE_MAX);
    f->losses.least_function = cutoff.weight ? add_saturating(cutoff.weight, 1) : 0;
}

static void fit_frames(struct fitting *f)
{
    const struct flame *flame = f->selection.flame;
    size_t step = sampling_step(flame->count);
    cutoff_list cutoffs = {0};
    for (size_t i = 0; i < flame->count; i += step)
        VEC_PUSH(cutoffs, (struct rank){flame->frames[i].width, (uint32_t)i});
    sort_cutoffs(&cutoffs);
    enum { USUAL_FRAME_BYTES = 8 };
    size_t room = f->end - MIN(f->frames_start, f->end);
    struct rank cutoff = find_cutoff(f, try_frames, cutoffs, room / USUAL_FRAME_BYTES / step);
    if (rank_compare(&cutoff, &f->selection.cutoff) != 0 || f->out->size > f->end)
        write_frames(f, cutoff, SIZE_MAX);
    free(cutoffs.at);
}

static void cut_to_fit(struct fitting *f)
{
    const struct flame *flame = f->selection.flame;
    bool *major = f->selection.major = mem_alloc(flame->count, sizeof *major);
    for (uint32_t i = 0; i < flame->count; i = major[i] ? i + 1 : flame->frames[i].end)
        f->needed[flame->frames[i].name] |= major[i] = flame_is_major(flame, i);
    f->selection.calls = flame_sum_calls(flame);
    fit_functions(f);
    fit_frames(f);
}

static bool write_whole(struct fitting *f)
{
    const struct flame *flame = f->selection.flame;
    if (flame->count * (size_t)LEAST_FRAME_BYTES > f->end - f->start)
        return false;
    list_names(f, KEEP_ALL);
    if (f->names.count * LEAST_NAME_BYTES > f->end - f->start)
        return false;
    if (all_fits(f))
        return true;
    sort_names(f);
    return all_fits(f);
}

struct flame_losses flame_add_data(struct buf *out, const struct flame *flame, size_t room)
{
    size_t count = flame->names.list.count;
    struct fitting f = {out,
                        {flame, .lines = mem_alloc(count, sizeof *f.selection.lines)},
                        out->size,
                        out->size + room,
                        .needed = mem_alloc(count, sizeof *f.needed)};
    f.needed[FLAME_NAME_ALL] = f.needed[FLAME_NAME_LEFT_OUT] = true;
    if (!write_whole(&f))
        cut_to_fit(&f);
    free(f.selection.names.at);
    free(f.selection.lines);
    free(f.selection.calls.at);
    free(f.selection.major);
    free(f.names.at);
    free(f.needed);
    return f.losses;
}
