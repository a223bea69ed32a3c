#include "format/nimprof/read.h"

#include <inttypes.h>

#include "format/nimprof/procs.h"
#include "names/syntax.h"

// nimprof lists the stacks that it saw more than once, up to this many.
enum { MOST_ENTRIES = 101 };

// One run of the program. Files that were joined have several.
struct nimprof_run {
    struct place place;
    uint64_t rank, stacks, samples; // by the last entry; the rank is 0 before the first
    uint64_t listed, shortened;
    uint64_t dropped; // the cost of an entry that is cut off
    bool has_holes;   // a damaged entry has been left out
    bool is_cut;
};

struct nimprof_parser {
    struct input *in;
    struct stack_tree *tree;
    bool modules;
    struct nimprof_run run;
    struct nimprof_procs procs; // of that run
    bool has_title, found;

    bool in_entry;
    uint64_t cost;
    VEC(uint32_t) frames; // innermost first
    struct buf label;
};

static bool end_entry(struct nimprof_parser *parser)
{
    struct stack_tree *tree = parser->tree;
    if (!parser->in_entry)
        return true;
    parser->in_entry = false;
    uint32_t *frames = parser->frames.at;
    size_t count = parser->frames.count;
    if (count > NIMPROF_INNER_FRAMES &&
        span_is(frames_label(&tree->frames, frames[NIMPROF_INNER_FRAMES]), NIMPROF_GAP)) {
        if (count < NIMPROF_MOST_FRAMES && count > NIMPROF_INNER_FRAMES + 1) {
            count--;
            memmove(frames + NIMPROF_INNER_FRAMES, frames + NIMPROF_INNER_FRAMES + 1,
                    (count - NIMPROF_INNER_FRAMES) * sizeof *frames);
        } else {
            parser->run.shortened = add_saturating(parser->run.shortened, parser->cost);
        }
    }
    if (!stack_tree_add(tree, 0, stack_tree_descend(tree, STACK_ROOT, frames, count), parser->cost,
                        parser->in->place))
        return false;
    parser->run.listed += parser->cost;
    return true;
}

static void note_shortened(struct nimprof_run run, bool in_bytes)
{
    struct buf amount = {0};
    unit_add_amount(&amount, run.shortened, (struct unit_scale){.is_bytes = in_bytes});
    diag_note("%s: stacks that account for %s%s are too deep for nimprof, so they may lack their "
              "root, and frames are missing at '" NIMPROF_GAP "'",
              run.place.file, buf_string(&amount), in_bytes ? "" : " " UNIT_SAMPLES);
    buf_free(&amount);
}

// An entry that has lost its outer frames would pass for a stack that the program never had.
static void drop_entry(struct nimprof_parser *parser)
{
    input_warn_cut_off(
        parser->in, parser->in->place.line,
        (struct loss){
            "left out # incomplete stack(s); unlisted samples are shown under " FRAME_OTHER, 1});
    parser->run.is_cut = true;
    parser->run.dropped = parser->in_entry ? parser->cost : 0;
    parser->in_entry = false;
}

// Drops the run's last entry if it is cut between two lines, and warns if entries should follow it.
static void check_last_entry(struct nimprof_parser *parser)
{
    struct nimprof_run *run = &parser->run;
    uint64_t listed = add_saturating(run->listed, parser->cost);
    uint64_t later = run->stacks - MIN(run->rank, run->stacks);
    // Of bytes there is no total.
    uint64_t unlisted = listed <= run->samples    ? run->samples - listed
                        : later || run->has_holes ? UINT64_MAX
                                                  : 0;
    bool lacks_entries = later && unlisted > later && run->rank < MOST_ENTRIES && !run->has_holes;
    enum nimprof_ending ending = nimprof_procs_ending(&parser->procs, unlisted);
    if (ending == NIMPROF_CUT || (ending == NIMPROF_UNSURE && lacks_entries)) {
        drop_entry(parser);
    } else if (lacks_entries) {
        input_warn_cut_off(
            parser->in, parser->in->place.line,
            (struct loss){
                "it lacks its last # stack(s); unlisted samples are shown under " FRAME_OTHER,
                later});
        run->is_cut = true;
    } else if (ending == NIMPROF_UNSURE) {
        diag_note("%s: the last stack has an unusual root; if the file is cut off, that stack "
                  "lacks its outer frames",
                  run->place.file);
    }
}

// With -d:memProfiler an entry has the bytes of its sampled allocations, but the total is still the
// number of samples.
static bool end_run(struct nimprof_parser *parser)
{
    if (parser->in_entry)
        check_last_entry(parser);
    nimprof_procs_clear(&parser->procs);
    if (!end_entry(parser))
        return false;
    struct stack_tree *tree = parser->tree;
    struct nimprof_run run = parser->run;
    parser->run = (struct nimprof_run){0};
    if (run.rank == 0)
        return true;
    bool in_bytes = add_saturating(run.listed, run.dropped) > run.samples;
    const char *unit = in_bytes ? UNIT_BYTES : UNIT_SAMPLES;
    if (!event_use(tree->events.at, span_of(""), unit_named(unit), run.place))
        return false;
    if (run.shortened)
        note_shortened(run, in_bytes);
    if (in_bytes)
        diag_note("%s: the entries add up to more than the number of samples, as they do with "
                  "-d:memProfiler; treated them as bytes of sampled allocations",
                  run.place.file);
    uint64_t unlisted = in_bytes ? run.dropped : run.samples - run.listed;
    if (unlisted == 0)
        return true;
    if (!run.is_cut)
        diag_note("%s: %" PRIu64 " of %" PRIu64
                  " samples have no listed stack, and are shown under " FRAME_OTHER
                  "; nimprof lists at most %d stacks, and omits those that it saw only once",
                  run.place.file, unlisted, run.samples, MOST_ENTRIES);
    uint32_t other = frames_add_name(&tree->frames, span_of(FRAME_OTHER));
    return stack_tree_add(tree, 0, stack_tree_child(tree, STACK_ROOT, other), unlisted, run.place);
}

static bool read_entry(struct nimprof_parser *parser, const struct nimprof_line *line)
{
    struct nimprof_run *run = &parser->run;
    bool begins_again = line->rank <= run->rank;
    if (!(begins_again ? end_run(parser) : end_entry(parser)))
        return false;
    if (run->rank == 0)
        *run = (struct nimprof_run){parser->in->place, .samples = line->samples};
    if (line->samples != run->samples)
        diag_warn(parser->in->place,
                  "this entry states a different total than the first entry; using the first");
    run->has_holes |= line->rank > run->rank + 1;
    run->rank = MAX(line->rank, 1);
    run->stacks = line->stacks;
    parser->found = parser->in_entry = true;
    parser->cost = line->cost;
    parser->frames.count = 0;
    nimprof_procs_add_entry(&parser->procs, line->cost);
    return true;
}

static bool read_frame(struct nimprof_parser *parser, const struct nimprof_line *line)
{
    if (!parser->in_entry) {
        parser->in->damaged = true;
        diag_warn(parser->in->place, "left out a frame that belongs to no entry");
        return true;
    }
    buf_set(&parser->label, line->name);
    if (parser->modules && line->module.size && !span_is(line->name, NIMPROF_GAP)) {
        buf_add_char(&parser->label, ' ');
        name_add_object(&parser->label, line->module);
    }
    struct frame frame = {{buf_span(&parser->label), line->file}};
    VEC_PUSH(parser->frames, frames_add(&parser->tree->frames, frame));
    nimprof_procs_add_frame(&parser->procs, line);
    return stack_tree_check_depth(parser->frames.count, parser->in->place);
}

static bool read_other(struct nimprof_parser *parser, struct span text)
{
    // The frames that follow a damaged entry do not belong to the one before it.
    bool was_entry = span_starts(text, "E");
    if (was_entry && !end_entry(parser))
        return false;
    parser->in->damaged |= parser->found;
    // A file that has been joined to one that was cut begins in mid-line.
    bool is_joined = span_ends(span_trim(text), NIMPROF_TITLE);
    if ((parser->in->unterminated || is_joined) && parser->found)
        drop_entry(parser);
    else
        diag_warn(parser->in->place, "left out a line that is neither an entry nor a frame");
    return !is_joined || end_run(parser);
}

static bool read_line(struct nimprof_parser *parser, struct span text)
{
    struct nimprof_line line = nimprof_line_parse(text);
    switch (line.kind) {
    case NIMPROF_START:
        parser->has_title = true;
        return end_run(parser);
    case NIMPROF_ENTRY:
        return read_entry(parser, &line);
    case NIMPROF_HUGE_ENTRY:
        return diag_error(parser->in->place, SUM_TOO_LARGE);
    case NIMPROF_FRAME:
        return read_frame(parser, &line);
    case NIMPROF_OTHER:
        return read_other(parser, text);
    default:
        return true;
    }
}

static bool refuse(const struct nimprof_parser *parser)
{
    if (parser->has_title && !parser->in->failed && !input_is_cut_gzip(parser->in))
        return diag_error((struct place){parser->in->place.file},
                          "the profile has no entries; nimprof omits stacks that it saw only once, "
                          "so profile a longer run, built with --profiler:on --stackTrace:on");
    return input_reject(parser->in);
}

static bool read_entries(struct input *in, struct reading *reading)
{
    struct nimprof_parser parser = {in, reading->tree, reading->options->modules};
    bool ok = true;
    for (struct span line; ok && input_line(in, &line);)
        ok = read_line(&parser, line);
    if (parser.in_entry && input_is_cut_gzip(in))
        drop_entry(&parser);
    ok = ok && (parser.found || refuse(&parser)) && !in->failed && end_run(&parser);
    nimprof_procs_clear(&parser.procs);
    free(parser.frames.at);
    buf_free(&parser.label);
    return ok;
}

static bool opens_profile(struct span line, struct span rest)
{
    (void)rest;
    enum nimprof_kind kind = nimprof_line_parse(line).kind;
    return kind == NIMPROF_START || kind == NIMPROF_ENTRY;
}

const struct format nimprof_format = {
    .name = "nimprof",
    .description = "a nimprof profile",
    .advice = "to record one, import nimprof and build with --profiler:on --stackTrace:on",
    .converter = "nimprof2collapsed",
    .probe_line = opens_profile,
    .has_one_event = true,
    .read = read_entries,
};
