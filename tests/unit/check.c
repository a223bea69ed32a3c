#include "check.h"

#include <stdio.h>

#include "format/callgrind/parse.h"
#include "format/collapsed/filter.h"
#include "format/collapsed/read.h"
#include "format/collapsed/write.h"
#include "format/fxprof/read.h"
#include "format/webgrind/read.h"
#include "format/webgrind/write.h"
#include "graph/unfold.h"
#include "stacks/transform/budget.h"
#include "summary/from_graph.h"
#include "summary/outline.h"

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
    return ok && (!job->format->finish || job->format->finish(&job->reading));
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
