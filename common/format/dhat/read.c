#include "format/dhat/read.h"

#include "base/io/json_scan.h"
#include "format/columns.h"
#include "format/dhat/document.h"

// The first key is looked for within this many bytes.
enum { OPENING_SIZE = 64 << 10 };

// The crate keeps 10 frames by default, of which its allocator takes up to half.
enum { RUST_USUAL_CALLS = 5 };
#define RUST_CURE "build the dhat::Profiler with trim_backtraces(Some(100))"

// Outside the heap, "tbk" counts the times that something happened, and "tb" is their size.
static const struct dhat_mode {
    const char *name;
    bool is_rust;
    const char *times, *size, *size_unit; // NULL for the heap
} modes[] = {
    {"heap"},
    {"copy", false, "copies", "copied", UNIT_BYTES},
    {"ad-hoc", false, "events", "units", "units"},
    {"rust-heap", true},
    {"rust-ad-hoc", true, "events", "units", "units"},
};

struct dhat_state {
    uint64_t truncated; // of the first event
    const char *cure;
};

struct dhat_profile {
    const struct reading *reading;
    struct place place;
    struct dhat_document document;
    const struct dhat_mode *mode;
    struct column columns[HEAP_EVENT_COUNT]; // as a point's values are ordered
    size_t column_count;
    VEC(struct backtrace_frame) stack;
};

static bool find_mode(struct dhat_profile *profile)
{
    struct span name = buf_span(&profile->document.mode);
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (span_is(name, modes[i].name))
            profile->mode = &modes[i];
    return profile->mode ||
           diag_error(profile->place, "DHAT's mode '%.*s' is not supported", SPAN_SHOW(name));
}

static bool choose_columns(struct dhat_profile *profile)
{
    const struct dhat_mode *mode = profile->mode;
    struct column *columns = profile->columns;
    if (mode->times) {
        columns[HEAP_ALLOCS] = (struct column){span_of(mode->times), unit_named(mode->times)};
        columns[HEAP_ALLOCATED] = (struct column){span_of(mode->size), unit_named(mode->size_unit)};
        profile->column_count = HEAP_ALLOCATED + 1;
    } else {
        for (enum heap_event event = 0; event < HEAP_EVENT_COUNT; event++)
            columns[event] =
                (struct column){span_of(heap_event_name(event)), unit_of_heap_event(event)};
        profile->column_count = HEAP_EVENT_COUNT;
    }
    return columns_choose(profile->reading, columns, profile->column_count, HEAP_ALLOCATED,
                          profile->place);
}

// The crate leaves out the frames below the program's own main.
static bool is_cut(const struct dhat_profile *profile)
{
    const struct backtrace_frame *frames = profile->stack.at;
    size_t count = profile->stack.count;
    if (!profile->mode->is_rust)
        return backtrace_is_cut(frames, count, BACKTRACE_USUAL_CALLS);
    return backtrace_is_cut(frames, count, RUST_USUAL_CALLS) &&
           !span_ends(frames_name(&profile->reading->tree->frames, frames[count - 1].frame),
                      "::main");
}

// The point's frames are in `stack`.
static bool add_point(const struct dhat_profile *profile, const struct dhat_point *point)
{
    const struct reading *reading = profile->reading;
    struct dhat_state *state = reading->state;
    bool cut = is_cut(profile);
    uint32_t node = NO_ID;
    for (size_t i = 0; i < profile->column_count; i++) {
        struct column column = profile->columns[i];
        if (!(point->given & 1U << i))
            return diag_error(profile->place, "a stack has no value for %.*s; is the file damaged?",
                              SPAN_SHOW(column.name));
        if (column.event == SPAN_NONE || point->values[i] == 0)
            continue;
        if (node == NO_ID)
            node = backtrace_node(reading, cut ? FRAME_TRUNCATED : NULL, profile->stack.at,
                                  profile->stack.count);
        if (!stack_tree_add(reading->tree, column.event, node, point->values[i], profile->place))
            return false;
        if (cut && column.event == 0) {
            state->truncated += point->values[i];
            state->cure = profile->mode->is_rust ? RUST_CURE : BACKTRACE_CURE;
        }
    }
    return true;
}

static bool add_points(struct dhat_profile *profile)
{
    const struct dhat_document *document = &profile->document;
    for (size_t i = 0, at = 0; i < document->points.count; i++) {
        const struct dhat_point *point = &document->points.at[i];
        if (!stack_tree_check_depth(point->end - at, profile->place))
            return false;
        for (profile->stack.count = 0; at < point->end; at++)
            VEC_PUSH(profile->stack, document->frames.at[document->indexes.at[at]]);
        if (!add_point(profile, point))
            return false;
    }
    return true;
}

static bool read_profile(struct input *in, const struct reading *reading)
{
    struct dhat_profile profile = {reading, in->place};
    bool ok = dhat_document_read(in, reading, &profile.document) && find_mode(&profile) &&
              choose_columns(&profile) && add_points(&profile);
    stack_tree_note_command(reading->tree, buf_span(&profile.document.command));
    dhat_document_free(&profile.document);
    free(profile.stack.at);
    return ok;
}

static bool has_key(struct span head)
{
    return json_scan_find_key(head, (const char *[]){DHAT_FIRST_KEY}, 1) != SPAN_NONE;
}

static bool read_profiles(struct input *in, struct reading *reading)
{
    if (!has_key(input_peek(in, OPENING_SIZE)))
        return input_reject(in);
    do {
        if (!read_profile(in, reading))
            return false;
    } while (has_key(input_peek(in, OPENING_SIZE)));
    if (input_pending(in).size)
        return diag_error(
            in->place,
            "there is extra data after the profile; pass each profile as a separate file");
    return !in->failed;
}

static bool finish(struct reading *reading)
{
    const struct dhat_state *state = reading->state;
    columns_advise(reading->tree);
    backtrace_note_cut(state->truncated, stack_tree_total(reading->tree), state->cure);
    return true;
}

static bool opens_profile(struct span line, struct span rest)
{
    return json_scan_opens_with_key(line, rest, DHAT_FIRST_KEY);
}

const struct format dhat_format = {
    .name = "dhat",
    .description = "a DHAT profile",
    .advice = "record one with valgrind --tool=dhat",
    .lines_advice = "compile the program with -g",
    .threads_advice = "DHAT does not record threads",
    .probe = has_key,
    .probe_line = opens_profile,
    .begins_at_probe = true,
    .state_size = sizeof(struct dhat_state),
    .read = read_profiles,
    .finish = finish,
};
