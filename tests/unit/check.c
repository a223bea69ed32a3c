#include "check.h"

#include <float.h>
#include <stdio.h>

#include "base/limit.h"
#include "base/text/utf8.h"
#include "format/baseline/read.h"
#include "format/baseline/write.h"
#include "format/callgrind/parse.h"
#include "format/collapsed/filter.h"
#include "format/collapsed/read.h"
#include "format/collapsed/write.h"
#include "format/fxprof/read.h"
#include "format/fxprof/write.h"
#include "format/nps/read.h"
#include "format/nps/write.h"
#include "format/pprof/read.h"
#include "format/pprof/write.h"
#include "format/tree/read.h"
#include "format/tree/write.h"
#include "format/webgrind/read.h"
#include "format/webgrind/write.h"
#include "graph/unfold.h"
#include "load/probe.h"
#include "stacks/transform/budget.h"
#include "stacks/transform/lines.h"
#include "stacks/transform/operation.h"
#include "summary/annotation.h"
#include "summary/from_graph.h"
#include "summary/from_stacks.h"
#include "summary/outline.h"
#include "view/difference_markdown.h"
#include "view/difference_text.h"
#include "view/flame/write.h"
#include "view/report_tree.h"
#include "view/report_write.h"

static const struct collapsed_options in_full = {.labels = {.threads = true, .lines = true}};

void check_failed(const char *condition, const char *file, int line)
{
    printf("%s:%d: failed: %s\n", file, line, condition);
    fflush(stdout);
    abort();
}

bool check_read(struct span bytes, cli_reader *read, void *context)
{
    struct input in;
    diag_setup("test", true, false);
    input_open_bytes(&in, "bytes", bytes);
    bool ok = read(&in, context);
    return input_close(&in) && diag_flush() && ok;
}

struct format_job {
    const struct format *format;
    struct reading reading;
};

static bool read_and_finish(struct input *in, void *context)
{
    struct format_job *job = context;
    bool ok = job->format->read(in, &job->reading);
    job->reading.tree->caveats.has[CAVEAT_INCOMPLETE] |= in->damaged;
    if (!ok || (job->format->finish && !job->format->finish(&job->reading)))
        return false;
    stack_tree_drop_partial_events(job->reading.tree);
    return true;
}

static bool read_as(struct span bytes, const struct format *format, struct reading reading)
{
    reading.state = mem_alloc(1, format->state_size + 1);
    bool ok = check_read(bytes, read_and_finish, &(struct format_job){format, reading});
    if (format->free)
        format->free(reading.state);
    free(reading.state);
    return ok;
}

bool check_read_tree(struct span bytes, const struct format *format, struct read_options options,
                     struct stack_tree *tree)
{
    return read_as(bytes, format, (struct reading){&options, tree});
}

uint64_t check_read_total(struct span bytes, const struct format *format,
                          struct read_options options)
{
    struct stack_tree tree = stack_tree_make();
    uint64_t total = check_read_tree(bytes, format, options, &tree) ? stack_tree_total(&tree) : 0;
    check_collapsed_output(&tree);
    stack_tree_free(&tree);
    return total;
}

bool check_read_summary(struct span bytes, const struct format *format, struct summary *summary)
{
    struct stack_tree tree = stack_tree_make();
    struct read_options options = {.calls = true, .lines = true};
    bool ok = read_as(bytes, format, (struct reading){&options, &tree, .summary = summary});
    stack_tree_free(&tree);
    return ok;
}

bool check_read_graphs(struct input *in, void *options)
{
    struct callgrind_reader reader = {*(struct callgrind_options *)options};
    bool ok = callgrind_parse(in, &reader, 1, &(struct caveats){0});
    callgrind_reader_free(&reader);
    return ok;
}

bool check_fill(void *bytes, struct buf *piece, size_t size)
{
    struct span *rest = bytes;
    buf_add(piece, span_head(*rest, MIN(rest->size, size)));
    *rest = span_from(*rest, piece->size);
    return rest->size > 0;
}

void check_add_snapshot(struct buf *out, struct span body)
{
    CHECK(nps_add_envelope(out, (struct deflate_source){check_fill, &body}));
    buf_add(out, (struct span){"\0", 2});
}

uint64_t check_random(uint64_t *state, uint64_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint64_t)((wide_t)(*state ^ *state >> 29) * bound >> 64);
}

struct stack_tree check_tree_of(const char *text)
{
    struct stack_tree tree = stack_tree_make();
    CHECK(check_read_tree(span_of(text), &collapsed_format, (struct read_options){0}, &tree));
    return tree;
}

void check_text_of(struct stack_tree *tree, const char *text)
{
    struct output out = {0};
    CHECK(collapsed_write(tree, &in_full, &out));
    CHECK_TEXT(&out.buf, text);
    buf_free(&out.buf);
    stack_tree_free(tree);
}

void check_same_stacks(struct stack_tree *tree, struct stack_tree *expected)
{
    struct output out = {0};
    CHECK(collapsed_write(expected, &in_full, &out));
    check_text_of(tree, buf_string(&out.buf));
    stack_tree_free(expected);
    buf_free(&out.buf);
}

void check_collapsed_output(struct stack_tree *tree)
{
    struct output first = {0}, second = {0};
    struct stack_tree again = stack_tree_make();
    if (stack_tree_total(tree)) {
        struct event written = *tree->events.at;
        CHECK(collapsed_write(tree, &in_full, &first));
        CHECK(check_read_tree(buf_span(&first.buf), &collapsed_format, (struct read_options){0},
                              &again));
        CHECK((wide_t)stack_tree_total(&again) * power_of_ten(written.decimals) ==
              (wide_t)written.total * power_of_ten(again.events.at->decimals));
        CHECK(memcmp(again.caveats.has, tree->caveats.has, sizeof again.caveats.has) == 0);
        CHECK(collapsed_write(&again, &(struct collapsed_options){.no_header = true}, &second));
        // A reader may spell the unit in another way, as "us" for an event named "usec".
        struct span stacks = buf_span(&first.buf);
        while (span_starts(stacks, "# "))
            span_split(&stacks, '\n');
        CHECK(span_equal(stacks, buf_span(&second.buf)));
    }
    stack_tree_free(&again);
    buf_free(&first.buf);
    buf_free(&second.buf);
}

void check_outline(const struct stack_tree *tree, size_t room, uint64_t least)
{
    uint64_t *totals = stack_tree_totals(tree);
    struct outline outline =
        outline_make(tree, totals, (struct outline_options){least, room, false, totals});
    CHECK(room == 0 || outline.rows.count <= room);
    bool *covered = mem_alloc(tree->nodes.count, sizeof *covered);
    struct id_table above = {0}; // by level, the node that its rows stand on
    id_table_set(&above, 0, STACK_ROOT);
    for (size_t i = 0; i < outline.rows.count; i++) {
        struct outline_row row = outline.rows.at[i];
        uint32_t node = row.node;
        for (uint32_t step = 0; step <= row.skipped; step++, node = tree->nodes.at[node].parent) {
            CHECK(!covered[node] && totals[node] >= MAX(least, outline.heaviest_left_out));
            CHECK(step == 0 ||
                  stack_tree_self(tree, node) <= MAX(least, outline.heaviest_left_out));
            covered[node] = true;
        }
        CHECK(node == id_table_get(&above, row.level));
        id_table_set(&above, row.level + 1, row.node);
    }
    for (size_t node = 1; node < tree->nodes.count; node++)
        CHECK(covered[node] || totals[node] <= outline.heaviest_left_out);
    free(above.at);
    free(covered);
    free(outline.rows.at);
    free(totals);
}

static bool same_frame(struct frame a, struct frame b)
{
    struct function f = a.function, g = b.function;
    return span_equal(f.name, g.name) && span_equal(f.file, g.file) &&
           span_equal(f.object, g.object) && f.number == g.number && f.line == g.line &&
           f.kind == g.kind && span_equal(a.file, b.file) && a.line == b.line &&
           a.inlined == b.inlined && a.labelled == b.labelled;
}

// The one child of `parent` that has the frame.
static uint32_t find_child(const struct stack_tree *tree, uint32_t parent, struct frame frame)
{
    uint32_t found = STACK_ROOT, count = 0;
    for (uint32_t node = parent + 1; node < tree->nodes.count; node++) {
        if (tree->nodes.at[node].parent == parent &&
            same_frame(stack_tree_frame(tree, node), frame)) {
            found = node;
            count++;
        }
    }
    CHECK(count == 1);
    return found;
}

static void check_nodes_are_in(const struct stack_tree *a, const struct stack_tree *b)
{
    bool *used = stack_tree_used_nodes(a);
    uint32_t *images = mem_alloc(a->nodes.count, sizeof *images);
    for (uint32_t node = 1; node < a->nodes.count; node++) {
        if (!used[node])
            continue;
        uint32_t image = images[node] =
            find_child(b, images[a->nodes.at[node].parent], stack_tree_frame(a, node));
        CHECK(a->nodes.at[node].depth == b->nodes.at[image].depth);
        for (size_t i = 0; i < a->events.count; i++)
            CHECK(event_value(&a->events.at[i], node) == event_value(&b->events.at[i], image));
        CHECK(event_value(&a->calls, node) == event_value(&b->calls, image));
    }
    free(images);
    free(used);
}

static void check_same_caveats(const struct caveats *a, const struct caveats *b)
{
    CHECK(memcmp(a->has, b->has, sizeof a->has) == 0);
    CHECK(!caveats_move_inclusive(a) || a->moves_self == b->moves_self);
    CHECK(!a->has[CAVEAT_SAMPLED] || a->grain == b->grain);
    CHECK(a->end.kind == b->end.kind && a->end.number == b->end.number);
}

void check_same_model(const struct stack_tree *a, const struct stack_tree *b)
{
    CHECK(a->events.count == b->events.count && stack_tree_has_calls(a) == stack_tree_has_calls(b));
    for (size_t i = 0; i < a->events.count; i++) {
        const struct event *x = &a->events.at[i], *y = &b->events.at[i];
        CHECK(span_equal(buf_span(&x->name), buf_span(&y->name)));
        CHECK(x->unit.nanoseconds == y->unit.nanoseconds && span_equal(x->unit.name, y->unit.name));
        CHECK(x->decimals == y->decimals && x->total == y->total);
    }
    check_same_caveats(&a->caveats, &b->caveats);
    CHECK(intern_count(&a->headers) == intern_count(&b->headers));
    for (uint32_t i = 0; i < intern_count(&a->headers); i++)
        CHECK(span_equal(intern_get(&a->headers, i), intern_get(&b->headers, i)));
    check_nodes_are_in(a, b);
    check_nodes_are_in(b, a);
}

static bool is_tree_form(struct input *in, void *unused)
{
    (void)unused;
    struct guess guess = probe_input(in, LIMIT_PROBE);
    return guess.format == &tree_format && guess.start == 0;
}

void check_tree_form(struct stack_tree *tree)
{
    struct output out = {0};
    struct stack_tree back = stack_tree_make();
    CHECK(tree_write(tree, 0, &out) && check_read(buf_span(&out.buf), is_tree_form, NULL));
    CHECK(check_read_tree(buf_span(&out.buf), &tree_format, CHECK_EVERYTHING, &back));
    check_same_model(tree, &back);
    stack_tree_free(&back);
    buf_free(&out.buf);
}

// A total that is rounded to fit pprof may no longer fit 64 bits when it comes back.
static void check_pprof(struct stack_tree *tree, size_t choice)
{
    struct output out = {0};
    struct stack_tree back = stack_tree_make();
    struct read_options options = {.threads = true, .lines = true};
    CHECK(pprof_write(tree, &(struct pprof_options){NULL, choice % 2}, &out));
    bool is_read = check_read_tree(buf_span(&out.buf), &pprof_format, options, &back);
    if (stack_tree_total(tree) <= INT64_MAX && !tree->events.at->decimals &&
        !tree->events.at->unit.nanoseconds)
        CHECK(is_read && stack_tree_total(&back) == stack_tree_total(tree));
    stack_tree_free(&back);
    buf_free(&out.buf);
}

static void check_fxprof(struct stack_tree *tree)
{
    struct output out = {0};
    struct stack_tree back = stack_tree_make();
    struct read_options options = {.threads = true, .lines = true};
    CHECK(fxprof_write(tree, &(struct fxprof_options){span_of("")}, &out));
    bool is_read = check_read_tree(buf_span(&out.buf), &fxprof_format, options, &back);
    // Times and fractions pass through doubles.
    const struct event *event = tree->events.at;
    if (!event->decimals && (!event->unit.nanoseconds || event->total < power_of_ten(DBL_DIG)))
        CHECK(is_read && stack_tree_total(&back) == event->total);
    stack_tree_free(&back);
    buf_free(&out.buf);
}

static void check_nps(struct stack_tree *tree, size_t choice)
{
    struct output out = {0};
    const struct event *event = tree->events.at;
    wide_t nanoseconds = (wide_t)stack_tree_total(tree) * nps_weight_time(tree);
    uint64_t most = event->unit.nanoseconds ? ((uint64_t)1 << 40) - 1 : NPS_LONGEST_SHOWN;
    bool fits = event->decimals == 0 && nanoseconds % 1000 == 0 && nanoseconds / 1000 <= most;
    struct nps_options options = {3 + choice % 5, (enum stack_threads)(choice % 3)};
    struct stack_tree back = stack_tree_make();
    CHECK(nps_write(tree, &options, &out));
    // Rounded to ten digits, a total that is so near the limit may pass it.
    if (event->total > UINT64_MAX - (UINT64_MAX >> 20)) {
        stack_tree_free(&back);
        buf_free(&out.buf);
        return;
    }
    CHECK(check_read_tree(buf_span(&out.buf), &nps_format,
                          (struct read_options){.threads = choice % 2}, &back));
    // What was not a time comes back in its own unit, and the rest in microseconds.
    wide_t whole =
        unit_is_known(event->unit) && !event->unit.nanoseconds ? event->total : nanoseconds / 1000;
    CHECK(fits ? stack_tree_total(&back) == whole * power_of_ten(back.events.at->decimals)
               : stack_tree_total(&back) > 0);
    check_collapsed_output(&back);
    stack_tree_free(&back);
    buf_free(&out.buf);
}

static struct stack_tree read_again(struct span input, const struct format *format,
                                    struct read_options options)
{
    struct stack_tree tree = stack_tree_make();
    CHECK(check_read_tree(input, format, options, &tree));
    return tree;
}

// Taking a part out of a contrived name can leave another, which reading a baseline then takes out.
static bool has_settled_names(struct summary *summary)
{
    struct buf again = {0};
    bool settled = true;
    for (size_t id = 0; settled && id < summary->functions.count; id++, again.size = 0) {
        name_stabilize(&summary->name_rules, summary_identity(summary, id).name, &again);
        settled = span_equal(buf_span(&again), summary_identity(summary, id).name);
    }
    buf_free(&again);
    return settled;
}

void check_baseline(struct summary *summary)
{
    bool settled = has_settled_names(summary);
    struct output out = {0};
    struct difference difference = {.summaries = {DIFFERENCE_SUMMARY, *summary}};
    CHECK(baseline_write(summary, &out));
    CHECK(check_read_summary(buf_span(&out.buf), &baseline_format, difference.summaries));
    CHECK(summary_finish(difference.summaries));
    // A header has a space for each control character.
    struct event *saved = &difference.summaries[DIFFERENCE_OLD].event;
    buf_set(&saved->name, buf_span(&summary->event.name));
    if (!summary->event.unit.nanoseconds)
        event_set_unit(saved, summary->event.unit);
    CHECK(difference_make(&difference, (const char *[]){"saved", "run"}));
    for (size_t i = 0; settled && i < difference.functions.count; i++) {
        const struct difference_function *function = &difference.functions.at[i];
        CHECK(function->is_in[DIFFERENCE_OLD] && function->is_in[DIFFERENCE_NEW]);
        CHECK(function->self.in[0] == function->self.in[1]);
        CHECK(function->inclusive.in[0] == function->inclusive.in[1]);
    }
    difference_free(&difference);
    buf_free(&out.buf);
}

// The input is compared with what the operations that keep the total make of it.
static void check_questions(struct span input, const struct format *format)
{
    struct read_options reading = {.calls = true, .lines = input.size % 2};
    struct stack_tree trees[2] = {read_again(input, format, reading),
                                  read_again(input, format, reading)};
    struct stack_operation operations[] = {
        {STACK_OPERATION_HIDE_RUNTIME, "", "", (enum runtime_id)(input.size % 3)},
        {STACK_OPERATION_PRUNE, .share = input.size % 7 * SHARE_PERCENT},
        {input.size % 2 ? STACK_OPERATION_FOLD_RECURSION : STACK_OPERATION_INVERT}};
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        CHECK(stack_operation_apply(&trees[1], operations[i]) &&
              stack_tree_total(&trees[1]) == stack_tree_total(&trees[0]));
    check_outline(&trees[0], input.size % 9, 0);

    struct output out = {0};
    struct report_options options = {.width = input.size % 50};
    struct summary summary = {{.by_line = input.size % 2}};
    CHECK(summarize_stacks(&summary, &trees[0]) && report_write(&summary, &options, &out));
    report_write_tree(&trees[0], &summary, &options,
                      (struct report_tree_options){0, summary.options.by_line}, &out);
    struct difference difference = {.summaries = {DIFFERENCE_SUMMARY, DIFFERENCE_SUMMARY}};
    for (int side = 0; side < 2; side++)
        CHECK(summarize_stacks(&difference.summaries[side], &trees[side]));
    CHECK(difference_make(&difference, (const char *[]){"old", "new"}));
    CHECK(difference_change(difference.total) == 0);
    difference_write_text(&difference, &(struct gate){0}, &options, &out);
    difference_write_markdown(&difference, &(struct gate){0}, &options, &out);
    difference_free(&difference);
    struct summary saved = DIFFERENCE_SUMMARY;
    CHECK(summarize_stacks(&saved, &trees[0]));
    check_baseline(&saved);
    summary_free(&summary);
    buf_free(&out.buf);
    stack_tree_free(&trees[0]);
    stack_tree_free(&trees[1]);
}

void check_flame(struct stack_tree *tree, size_t choice)
{
    struct flame_options options = {.width = FLAME_LEAST_WIDTH, .budget = choice % 2 << 20};
    struct output out = {0};
    CHECK(flame_write(tree, &options, &out));
    struct span rest = buf_span(&out.buf);
    rest = span_from(rest, span_find(rest, "<g id=\"picture\">"));
    size_t opened = 1, closed = 0;
    while (rest.size) {
        opened += span_starts(rest, "<") && !span_starts(rest, "</");
        closed += span_starts(rest, "</") || span_starts(rest, "\"/>");
        size_t size = rest.size;
        uint32_t code = utf8_next(&rest);
        CHECK((code >= ' ' || code == '\n' || code == '\t') && code != 0xfffe && code != 0xffff);
        CHECK(code != UTF8_REPLACEMENT || size - rest.size == 3);
    }
    CHECK(opened == closed);
    buf_free(&out.buf);
}

void check_lines(struct span input, const struct format *format)
{
    struct stack_tree tree =
        read_again(input, format, (struct read_options){.lines = true, .budget = 3000});
    uint64_t total = stack_tree_total(&tree), found = 0;
    stack_lines_assign(&tree);
    bool *used = stack_tree_used_frames(&tree), has_line = false;
    for (uint32_t frame = 0; frame < frames_count(&tree.frames); frame++)
        has_line |= used[frame] && tree.frames.list.at[frame].line;
    free(used);
    struct annotation annotation = {0};
    CHECK(!has_line || annotation_make(&annotation, &tree, NULL));
    for (size_t i = 0; i < annotation.lines.count; i++)
        found += annotation.lines.at[i].self;
    CHECK(!has_line || found == total);
    annotation_free(&annotation);
    stack_tree_free(&tree);
}

void check_writers(struct span input, const struct format *format)
{
    struct stack_tree tree = read_again(input, format, CHECK_EVERYTHING);
    uint64_t *totals = stack_tree_totals(&tree);
    CHECK(totals[STACK_ROOT] == stack_tree_total(&tree));
    free(totals);
    check_collapsed_output(&tree);
    stack_tree_free(&tree);

    tree = read_again(input, format, (struct read_options){.threads = true, .lines = true});
    check_fxprof(&tree);
    stack_labels_show_threads(&tree, (struct label_options){.threads = true}, false);
    check_flame(&tree, input.size);
    check_pprof(&tree, input.size);
    check_nps(&tree, input.size);
    stack_tree_free(&tree);
    check_questions(input, format);
    check_lines(input, format);
}

void check_heap_profile(struct span input, const struct format *format)
{
    uint64_t total = check_read_total(input, format, CHECK_EVERYTHING);
    if (total == 0)
        return;
    CHECK(total == check_read_total(input, format, (struct read_options){0}));
    check_lines(input, format);
}

bool check_fxprof_total(struct span profile, bool threads, uint64_t *total)
{
    struct stack_tree tree = stack_tree_make();
    bool ok =
        check_read_tree(profile, &fxprof_format, (struct read_options){.threads = threads}, &tree);
    *total = stack_tree_total(&tree);
    check_collapsed_output(&tree);
    stack_tree_free(&tree);
    return ok;
}

uint32_t check_frame_of(struct stack_tree *tree, const struct call_graph *graph, uint32_t node)
{
    uint32_t name = graph->functions.at[graph->nodes.at[node].function].name;
    return frames_add_name(&tree->frames, call_graph_name(graph, name));
}

// Of a line for each frame. In less than that, self costs cannot be kept.
static uint64_t names_size(const struct stack_tree *tree)
{
    uint64_t size = 0;
    for (uint32_t frame = 0; frame < frames_count(&tree->frames); frame++)
        size += frames_label(&tree->frames, frame).size + sizeof " 18446744073709551615";
    return size;
}

void check_unfolding(const struct call_graph *graph, uint64_t budget)
{
    struct stack_tree tree = stack_tree_make();
    struct unfolding unfolding = {&tree, {.names_only = true, .budget = budget}};
    CHECK(unfold_graph(&unfolding, graph, NOWHERE) && unfold_finish(&unfolding));
    uint32_t frames = frames_count(&tree.frames);
    stack_budget_apply(&tree, MAX(budget, names_size(&tree)), 0);
    CHECK(stack_tree_total(&tree) == graph->total && frames_count(&tree.frames) == frames);

    uint64_t *self = mem_alloc(frames_count(&tree.frames), sizeof *self);
    uint64_t *totals = stack_tree_totals(&tree);
    struct idmap calls = {0};
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        self[check_frame_of(&tree, graph, node)] += graph->nodes.at[node].self;
    for (size_t i = 0; i < graph->calls.count; i++) {
        struct idmap_key key = {check_frame_of(&tree, graph, graph->calls.at[i].callee)};
        key.a = check_frame_of(&tree, graph, graph->calls.at[i].caller);
        idmap_add(&calls, key, 0);
    }
    for (uint32_t id = 1; id < tree.nodes.count; id++) {
        struct stack_node node = tree.nodes.at[id];
        CHECK(self[node.frame] >= stack_tree_self(&tree, id));
        self[node.frame] -= stack_tree_self(&tree, id);
        struct idmap_key key = {node.frame, tree.nodes.at[node.parent].frame};
        CHECK(totals[id] == 0 || node.depth == 1 || idmap_find(&calls, key) != NO_ID);
    }
    for (uint32_t frame = 0; frame < frames_count(&tree.frames); frame++)
        CHECK(self[frame] == 0);
    check_collapsed_output(&tree);
    idmap_free(&calls);
    free(totals);
    free(self);
    stack_tree_free(&tree);
}

void check_summary(const struct call_graph *graph)
{
    struct summary summary = {{(const char *[]){"php::call_user_func"}, 1}}, again = {0};
    CHECK(summarize_graph(&summary, graph, NULL, NOWHERE));
    // The costs of calls can be anything, and need summary_finish's cap. Invocations must not.
    for (size_t i = 0; graph->exact && i < summary.functions.count; i++)
        CHECK(summary.functions.at[i].inclusive <= graph->total);
    CHECK(summary_finish(&summary));
    uint64_t total = 0;
    for (size_t i = 0; i < summary.functions.count; i++)
        total += summary.functions.at[i].self;
    CHECK(total == graph->total);

    struct output out = {0};
    CHECK(webgrind_write(&summary, 7, &out));
    CHECK(check_read_summary(buf_span(&out.buf), &webgrind_format, &again));
    CHECK(total < UINT32_MAX ? again.event.total == total : again.event.total > UINT32_MAX / 101);
    buf_free(&out.buf);
    summary_free(&again);
    summary_free(&summary);
}

static size_t count_of(struct span text, char byte)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == byte;
    return count;
}

void check_filter(struct language language, struct language twin, struct span text)
{
    struct output out = {0};
    struct scanner first = {{language}}, second = {{twin}};
    struct collapsed_filter filter = {scanner_rewrite, {&first, &second}, SCANNER_SIGN, &out};
    if (check_read(text, collapsed_filter_text, &filter)) {
        struct span result = buf_span(&out.buf);
        CHECK(count_of(result, '\n') == count_of(text, '\n'));
        while (text.size) {
            struct span before = span_split(&text, '\n'), after = span_split(&result, '\n');
            CHECK(span_contains(before, "_") || span_equal(before, after));
            if (span_ends(before, " 1") && !span_starts(input_strip_line(before), "# "))
                CHECK(span_ends(after, " 1") && count_of(before, ';') == count_of(after, ';'));
        }
    }
    buf_free(&out.buf);
}

void check_same_lean_name(const struct lean_name *a, const struct lean_name *b)
{
    CHECK(a->parts.count == b->parts.count);
    for (size_t i = 0; i < a->parts.count; i++) {
        CHECK(a->parts.at[i].is_number == b->parts.at[i].is_number);
        CHECK(span_equal(lean_part_text(a, a->parts.at[i]), lean_part_text(b, b->parts.at[i])));
    }
}
