#include "load/load.h"

#include "base/limit.h"
#include "base/text/choice.h"
#include "format/collapsed/read.h"
#include "load/demangle.h"
#include "load/probe.h"
#include "names/stable.h"
#include "stacks/transform/shape.h"
#include "stacks/transform/trim.h"
#include "summary/from_stacks.h"

// What a converter looks at, which is only for its refusal.
enum { CONVERTER_PROBE = 64 << 10 };

// All inputs of one format. Their trees are merged at the end.
struct load_part {
    const struct format *format;
    const char *first_file;
    struct stack_tree tree;
    void *state;
};

struct loader {
    const struct load_options *options;
    struct summary *summary;
    struct intern *event_names; // if only those are wanted
    VEC(struct load_part) parts;
    struct load_demangler demangler;
};

static struct load_part *part_for(struct loader *loader, const struct format *format,
                                  const char *file)
{
    for (size_t i = 0; i < loader->parts.count; i++)
        if (loader->parts.at[i].format == format)
            return &loader->parts.at[i];
    VEC_PUSH(loader->parts, (struct load_part){format, file, stack_tree_make(),
                                               mem_alloc(1, format->state_size + 1)});
    return &VEC_LAST(loader->parts);
}

static struct reading reading_of(struct loader *loader, struct load_part *part)
{
    const struct load_options *options = loader->options;
    return (struct reading){&options->read,
                            &part->tree,
                            part->state,
                            loader->summary,
                            options->mangled ? NULL : load_demangle_graph,
                            &loader->demangler,
                            options->format ? NULL : probe_identify_line};
}

static void skip_output(struct input *in, size_t size)
{
    struct span output = span_head(input_pending(in), size);
    if (input_strip_head(output).size)
        diag_note("%s: skipped the %zu bytes before the profile, assuming they are the program's "
                  "own output",
                  in->place.file, size);
    for (; output.size; in->place.line++)
        span_split(&output, '\n');
    input_take(in, size);
}

static bool read_as(struct loader *loader, struct input *in, const struct format *format)
{
    if (!format->follows_output)
        input_forbid_program_output(in);
    if (loader->event_names && format->list_events)
        return format->list_events(in, loader->event_names);
    if (format->lacks_stacks && (!loader->summary || in->one_of_several))
        return diag_error((struct place){in->place.file},
                          "this is %s, which %s; compare it with collapsed-diff",
                          format->description,
                          loader->summary ? "cannot be added to other profiles"
                                          : "has costs per function but no stacks");
    struct load_part *part = part_for(loader, format, in->place.file);
    struct reading reading = reading_of(loader, part);
    bool ok = format->read(in, &reading);
    part->tree.caveats.has[CAVEAT_INCOMPLETE] |= in->damaged || input_is_cut_gzip(in);
    return ok;
}

static bool read_input(struct input *in, void *context)
{
    struct loader *loader = context;
    const struct format *wanted = loader->options->format;
    input_allow_program_output(in, probe_is_profile);
    struct guess guess = probe_input(in, wanted ? CONVERTER_PROBE : LIMIT_PROBE);
    if (guess.kind == GUESS_EMPTY && in->one_of_several && !in->failed && !input_is_cut_gzip(in) &&
        (!wanted || wanted->follows_output)) {
        diag_note("%s: skipped an empty file (Callgrind's --separate-threads writes one)",
                  in->place.file);
        return true;
    }
    if (guess.is_exhausted && !wanted)
        wanted = loader->options->fallback;
    const struct format *format = wanted ? wanted : guess.format ? guess.format : &collapsed_format;
    bool is_other = probe_is_other(&guess, format) || (!wanted && guess.kind != GUESS_TEXT);
    bool is_trusted = wanted && (!loader->options->is_converter || wanted->follows_output);
    if (is_other && !is_trusted)
        return probe_refuse(&guess, in, wanted);
    in->seems_other = is_other && guess.format != &collapsed_format;
    if (guess.format == format && guess.start)
        skip_output(in, guess.start);
    return read_as(loader, in, format) ||
           (in->foreign && probe_refuse_rejected(guess, in, format, wanted));
}

static bool check_event(const struct load_part *part, const char *wanted)
{
    const struct event *event = part->tree.events.at;
    struct choice choice = choice_begin_option(wanted);
    struct buf title = {0};
    event_add_title(&title, event);
    choice_offer(&choice, buf_span(&title), 0);
    if (event->unit.nanoseconds)
        choice_offer(&choice, span_of(EVENT_TIME), 0);
    bool ok = choice.best != CHOICE_NONE ||
              diag_error((struct place){part->first_file},
                         "no event '%s'; this profile has only one event%s%s", wanted,
                         title.size ? ", " : "", buf_string(&title));
    buf_free(&title);
    return ok;
}

static void note_missing(const struct load_part *part, const char *what, const char *advice)
{
    diag_note("%s: the profile has no %s, so --%s has no effect%s%s", part->first_file, what, what,
              advice ? "; " : "", advice ? advice : "");
}

static void advise(const struct load_part *part, const struct load_options *options)
{
    const struct frames *frames = &part->tree.frames;
    bool has_lines = false, has_threads = false;
    for (uint32_t id = 0; id < frames_count(frames); id++) {
        has_lines |= frames->list.at[id].line != 0;
        has_threads |= frames_kind(frames, id) == FUNCTION_THREAD;
    }
    if (options->needs_lines && !has_lines && stack_tree_total(&part->tree))
        note_missing(part, "lines", part->format->lines_advice);
    if (options->needs_threads && !has_threads && part->format->threads_advice &&
        stack_tree_total(&part->tree))
        note_missing(part, "threads", part->format->threads_advice);
}

static bool finish_part(struct loader *loader, struct load_part *part)
{
    const struct load_options *options = loader->options;
    struct reading reading = reading_of(loader, part);
    if ((part->format->finish && !part->format->finish(&reading)) ||
        (part->format->has_one_event && !check_event(part, options->read.event)))
        return false;
    advise(part, options);
    if (unit_is_known(options->read.unit))
        event_set_unit(part->tree.events.at, options->read.unit);
    // Call graphs have been demangled one by one.
    if (!options->mangled && part->format != &collapsed_format && !part->format->has_graphs)
        load_demangle_tree(&loader->demangler, &part->tree);
    return true;
}

static void hide_scripts(struct stack_tree *tree)
{
    bool *marked = mem_alloc(frames_count(&tree->frames), sizeof *marked), any = false;
    for (uint32_t id = 0; id < frames_count(&tree->frames); id++)
        any |= marked[id] = frames_kind(&tree->frames, id) == FUNCTION_SCRIPT;
    if (any)
        stack_trim_hide(tree, (struct stack_hiding){marked});
    free(marked);
}

static bool run(struct loader *loader, struct cli_words files, struct load_profile *profile)
{
    bool ok = cli_read_files(files, read_input, loader);
    profile->is_collapsed = true;
    for (size_t i = 0; i < loader->parts.count; i++) {
        struct load_part *part = &loader->parts.at[i];
        const char *const names[] = {loader->parts.at[0].first_file, part->first_file};
        profile->is_collapsed &= part->format == &collapsed_format;
        ok =
            ok && finish_part(loader, part) && stack_tree_merge(&profile->tree, &part->tree, names);
        if (part->format->free)
            part->format->free(part->state);
        free(part->state);
        stack_tree_free(&part->tree);
    }
    free(loader->parts.at);
    load_demangler_free(&loader->demangler);
    if (ok && !loader->event_names) {
        stack_tree_drop_partial_events(&profile->tree);
        if (!loader->options->read.lines || loader->options->lines_of_calls)
            hide_scripts(&profile->tree);
        if (loader->options->merges_tiers && !loader->options->mangled)
            stack_shape_rename(&profile->tree, name_drop_tier, &(struct name_rules){{0}});
        stack_shape_merge_namesakes(&profile->tree);
    }
    return ok && diag_flush();
}

bool load(struct cli_words files, const struct load_options *options, struct load_profile *profile)
{
    return run(&(struct loader){options, profile->summary}, files, profile);
}

bool load_stacks(struct cli_words files, const struct load_options *options,
                 struct stack_tree *tree)
{
    struct load_profile profile = {*tree};
    bool ok = load(files, options, &profile);
    *tree = profile.tree;
    return ok;
}

bool load_summary(struct cli_words files, const struct load_options *options,
                  struct summary *summary)
{
    struct load_profile profile = {stack_tree_make(), summary};
    bool ok = load(files, options, &profile) && summarize_stacks(summary, &profile.tree);
    stack_tree_free(&profile.tree);
    return ok;
}

bool load_compared(const struct cli_words *files, size_t count, const struct load_options *options,
                   struct load_profile *profiles, struct summary *summaries)
{
    bool all_text = count > 1;
    for (size_t i = 0; i < count; i++) {
        if (!load(files[i], options, &profiles[i]))
            return false;
        all_text &= profiles[i].is_collapsed;
    }
    for (size_t i = 0; i < count; i++) {
        if (profiles[i].is_collapsed && !all_text && !options->mangled) {
            struct load_demangler demangler = {0};
            load_demangle_tree(&demangler, &profiles[i].tree);
            load_demangler_free(&demangler);
        }
        if (!summarize_stacks(&summaries[i], &profiles[i].tree))
            return false;
        if (profiles[i].summary) {
            stack_tree_free(&profiles[i].tree);
            profiles[i].tree = stack_tree_make();
        }
    }
    return true;
}

bool load_event_names(struct cli_words files, const struct load_options *options,
                      struct intern *names)
{
    struct load_options all = {
        {.all_events = true}, options->format, options->is_converter, options->fallback, true};
    struct load_profile profile = {stack_tree_make()};
    bool ok = run(&(struct loader){&all, .event_names = names}, files, &profile);
    for (size_t event = 0; event < profile.tree.events.count; event++)
        event_list_title(&profile.tree.events.at[event], names);
    stack_tree_free(&profile.tree);
    return ok;
}

struct load_job {
    const struct format *format;
    cli_reader *read;
    void *context;
};

static bool read_for_job(struct input *in, void *context)
{
    const struct load_job *job = context;
    struct guess guess = probe_input(in, CONVERTER_PROBE);
    return job->read(in, job->context) ||
           (in->foreign && probe_refuse_rejected(guess, in, job->format, job->format));
}

bool load_each(struct cli_words files, const struct format *format, cli_reader *read, void *context)
{
    return cli_read_files(files, read_for_job, &(struct load_job){format, read, context});
}
