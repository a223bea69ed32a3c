// Seeded random stacks. Each operation, the outline and the difference are held against the same
// thing done a line at a time, on frames that are letters.
#include "check.h"

#include "format/collapsed/write.h"
#include "stacks/transform/lines.h"
#include "stacks/transform/operation.h"
#include "stacks/transform/shape.h"
#include "summary/difference.h"
#include "summary/from_stacks.h"

enum { LETTERS = 5, DEEPEST = 12, MOST_LINES = 40 };

struct line {
    char frames[DEEPEST + 1]; // 'H' stands for [hidden], and 'O' for [other]
    uint64_t weight;          // 0 once it is dropped
};

struct lines {
    struct line at[MOST_LINES];
    size_t count;
    uint64_t total;
};

static struct lines random_lines(uint64_t *seed)
{
    struct lines lines = {.count = 1 + check_random(seed, MOST_LINES)};
    for (size_t i = 0; i < lines.count; i++) {
        // Lines that share a start make a tree that branches at every depth.
        size_t depth = 1 + check_random(seed, DEEPEST);
        size_t shared = i ? check_random(seed, strlen(lines.at[i - 1].frames) + 1) : 0;
        for (size_t at = 0; at < depth; at++)
            lines.at[i].frames[at] = (char)(at < shared ? lines.at[i - 1].frames[at]
                                                        : 'a' + (int)check_random(seed, LETTERS));
        lines.total += lines.at[i].weight = 1 + check_random(seed, 100);
    }
    return lines;
}

static struct stack_tree tree_of(const struct lines *lines)
{
    struct stack_tree tree = stack_tree_make();
    CHECK(event_use(tree.events.at, span_of(""), (struct unit){0}, NOWHERE));
    for (const struct line *line = lines->at; line < lines->at + lines->count; line++) {
        uint32_t node = STACK_ROOT;
        for (const char *c = line->frames; *c; c++) {
            struct span label = *c == 'H'   ? span_of("[hidden]")
                                : *c == 'O' ? span_of("[other]")
                                            : (struct span){c, 1};
            node = stack_tree_child(&tree, node, frames_add_name(&tree.frames, label));
        }
        CHECK(stack_tree_add(&tree, 0, node, line->weight, NOWHERE));
    }
    return tree;
}

static uint64_t weight_under(const struct lines *lines, const char *frames, size_t depth)
{
    uint64_t weight = 0;
    for (size_t i = 0; i < lines->count; i++)
        weight += strncmp(lines->at[i].frames, frames, depth) == 0 ? lines->at[i].weight : 0;
    return weight;
}

static struct line naively(const struct lines *lines, struct line old, struct stack_operation op)
{
    enum stack_operation_kind kind = op.kind;
    const char *match = strchr(old.frames, op.text[0]);
    bool needs_match = kind == STACK_OPERATION_KEEP || kind == STACK_OPERATION_FROM;
    bool dropped = match ? kind == STACK_OPERATION_DROP : needs_match;
    struct line new = {.weight = dropped ? 0 : old.weight};
    size_t depth = 0, old_depth = strlen(old.frames);
    for (size_t at = 0; at < old_depth; at++) {
        const char *c = &old.frames[kind == STACK_OPERATION_INVERT ? old_depth - 1 - at : at];
        const char *repeated = memchr(new.frames, *c, depth);
        bool light =
            weight_under(lines, old.frames, at + 1) * SHARE_WHOLE < op.share * lines->total;
        if (kind == STACK_OPERATION_FOLD_RECURSION && repeated)
            depth = (size_t)(repeated - new.frames);
        if (!(kind == STACK_OPERATION_FROM && match && c < match) &&
            !(kind == STACK_OPERATION_UNTIL && match && c > match) &&
            !(kind == STACK_OPERATION_ONLY && *c != op.text[0]) &&
            !(kind == STACK_OPERATION_HIDE && *c == op.text[0]) &&
            !(kind == STACK_OPERATION_PRUNE && light))
            new.frames[depth++] = *c;
    }
    if (depth == 0)
        new.frames[depth++] = kind == STACK_OPERATION_PRUNE ? 'O' : 'H';
    new.frames[depth] = '\0';
    return new;
}

static void test_operation(uint64_t seed, enum stack_operation_kind kind)
{
    struct lines lines = random_lines(&seed), expected = {.count = lines.count};
    const char *some = lines.at[check_random(&seed, lines.count)].frames;
    char pattern[] = {some[check_random(&seed, strlen(some))], '\0'};
    struct stack_operation op = {kind, "test", pattern,
                                 .share = check_random(&seed, SHARE_WHOLE / 2)};
    for (size_t i = 0; i < lines.count; i++) {
        expected.at[i] = naively(&lines, lines.at[i], op);
        expected.total += expected.at[i].weight;
    }
    if (expected.total == 0)
        return;
    struct stack_tree tree = tree_of(&lines), truth = tree_of(&expected);
    struct output text = {0};
    CHECK(stack_operation_apply(&tree, op) && stack_tree_total(&tree) == expected.total);
    CHECK(kind <= STACK_OPERATION_FROM || stack_tree_total(&tree) == lines.total);
    CHECK(collapsed_write(&truth, &(struct collapsed_options){0}, &text));
    check_text_of(&tree, buf_string(&text.buf));
    buf_free(&text.buf);
    stack_tree_free(&truth);
}

// These have no naive twin, but must keep the total, with lines and without.
static void test_total_is_kept(uint64_t seed)
{
    static const char *const labels[] = {"f",         "f [boxed]", "g___boxed",    "<apply/1>",
                                         "free",      "eval",      "eval (a.R:2)", "f (a.R:1)",
                                         "[t tid=1]", "nimFrame"};
    struct buf text = {0};
    buf_add_string(&text, "f (a.R:1) 1\n");
    for (uint64_t frames = check_random(&seed, 100); frames; frames--)
        buf_printf(&text, "%s%s", labels[check_random(&seed, COUNT_OF(labels))],
                   frames > 1 && check_random(&seed, 4) ? ";" : "\t2.5\n");
    struct stack_tree tree = check_tree_of(buf_string(&text));
    uint64_t total = stack_tree_total(&tree);
    struct stack_operation hide = {STACK_OPERATION_HIDE_RUNTIME, "test", "",
                                   (enum runtime_id)(seed % 3)};
    CHECK(stack_operation_apply(&tree, hide) && stack_tree_total(&tree) == total);
    CHECK(stack_operation_apply(&tree,
                                (struct stack_operation){STACK_OPERATION_STRIP, "test", "f|val"}));
    CHECK(stack_tree_total(&tree) == total);
    check_collapsed_output(&tree);
    stack_tree_free(&tree);
    tree = check_tree_of(buf_string(&text));
    stack_lines_assign(&tree);
    CHECK(stack_lines_keep(&tree) && stack_tree_total(&tree) == total);
    stack_tree_free(&tree);
    buf_free(&text);
}

// Each runtime has frames here that it hides, closes a stack at, or unwraps.
static const char *const names[] = {"main",      "f",    "f [boxed]", "g___boxed", "g",
                                    "<apply/1>", "free", "eval",      "nimFrame"};

// A seed gives the same stacks either way, but `in_detail` they are spread over threads and lines
// that are not shown. Some have only calls, or only a value of the second event.
static struct stack_tree recorded_tree(uint64_t seed, bool in_detail)
{
    struct stack_tree tree = stack_tree_make();
    stack_tree_further_event(&tree, span_of("misses"));
    tree.events.at[0].inputs = tree.events.at[1].inputs = tree.calls.inputs = 1;
    for (uint64_t stacks = 1 + check_random(&seed, MOST_LINES); stacks; stacks--) {
        uint64_t thread = check_random(&seed, 3);
        uint32_t node = in_detail && thread
                            ? stack_tree_thread(&tree, span_of("f"), thread, span_of("shop"))
                            : STACK_ROOT;
        for (uint64_t depth = 1 + check_random(&seed, 6); depth; depth--) {
            struct frame frame = {{span_of(names[check_random(&seed, COUNT_OF(names))])}};
            frame.function.file = span_of(check_random(&seed, 8) ? "a.c" : "b.c");
            uint64_t line = check_random(&seed, 4);
            if (in_detail && line)
                frame = (struct frame){frame.function, span_of("a.h"), line, line == 1};
            node = stack_tree_child(&tree, node, frames_add(&tree.frames, frame));
        }
        CHECK(stack_tree_add(&tree, 0, node, check_random(&seed, 5) + (stacks == 1), NOWHERE));
        CHECK(stack_tree_add(&tree, 1, node, check_random(&seed, 3), NOWHERE));
        stack_tree_add_calls(&tree, node, check_random(&seed, 3));
    }
    return tree;
}

static void test_threads_and_hidden_lines_play_no_part(uint64_t seed,
                                                       enum stack_operation_kind kind)
{
    struct stack_tree detailed = recorded_tree(seed, true), merged = recorded_tree(seed, false);
    uint64_t total = stack_tree_total(&merged), further = merged.events.at[1].total;
    bool *used = stack_tree_used_nodes(&merged);
    uint32_t node = (uint32_t)(1 + check_random(&seed, merged.nodes.count - 1));
    while (!used[node])
        node = 1 + node % (uint32_t)(merged.nodes.count - 1);
    free(used);
    const char *name = stack_tree_label(&merged, node).data;
    // As an expression, the first letter matches where the whole name might not.
    const char letter[] = {name[0], '\0'};
    struct stack_operation op = {kind, "test", kind == STACK_OPERATION_STRIP ? letter : name,
                                 (enum runtime_id)(seed % 3), check_random(&seed, SHARE_WHOLE / 4)};
    bool leaves_stacks = stack_operation_apply(&merged, op);
    CHECK(stack_operation_apply(&detailed, op) == leaves_stacks);
    if (kind > STACK_OPERATION_FROM)
        CHECK(leaves_stacks && stack_tree_total(&detailed) == total &&
              detailed.events.at[1].total == further);
    if (leaves_stacks)
        check_tree_form(&detailed);
    stack_labels_show_threads(&detailed, (struct label_options){0}, false);
    stack_shape_merge_lines(&detailed);
    check_same_model(&detailed, &merged);
    stack_tree_free(&detailed);
    stack_tree_free(&merged);
}

static void test_outline(uint64_t seed)
{
    struct lines lines = random_lines(&seed);
    struct stack_tree tree = tree_of(&lines);
    check_outline(&tree, check_random(&seed, 20),
                  check_random(&seed, 1 + stack_tree_total(&tree) / 10));
    stack_tree_free(&tree);
}

// Takes what the lines cost off the difference, which must then be left with nothing.
static void take_off(struct difference *difference, int side, const struct lines *lines)
{
    difference->total.in[side] -= lines->total;
    for (size_t i = 0; i < difference->functions.count; i++) {
        struct difference_function *function = &difference->functions.at[i];
        for (const struct line *line = lines->at; line < lines->at + lines->count; line++) {
            const char *last = strrchr(line->frames, function->label.data[0]);
            function->inclusive.in[side] -= last ? line->weight : 0;
            function->self.in[side] -= last && !last[1] ? line->weight : 0;
        }
        CHECK(function->self.in[side] == 0 && function->inclusive.in[side] == 0);
    }
    CHECK(difference->total.in[side] == 0);
}

static void test_difference(uint64_t seed)
{
    struct lines old = random_lines(&seed), new = random_lines(&seed);
    struct stack_tree trees[2] = {tree_of(&old), tree_of(&new)};
    struct difference difference = {.summaries = {DIFFERENCE_SUMMARY, DIFFERENCE_SUMMARY}};
    for (int side = 0; side < 2; side++)
        CHECK(summarize_stacks(&difference.summaries[side], &trees[side]));
    CHECK(difference_make(&difference, (const char *[]){"old", "new"}));
    uint64_t self = 0, change = UINT64_MAX;
    for (size_t i = 0; i < difference.functions.count; i++) {
        struct difference_cost costs = difference.functions.at[i].self;
        CHECK(difference_change(costs) <= change);
        change = difference_change(costs);
        self += costs.in[DIFFERENCE_OLD] + costs.in[DIFFERENCE_NEW];
    }
    CHECK(self == old.total + new.total);
    take_off(&difference, DIFFERENCE_OLD, &old);
    take_off(&difference, DIFFERENCE_NEW, &new);
    difference_free(&difference);
    stack_tree_free(&trees[DIFFERENCE_OLD]);
    stack_tree_free(&trees[DIFFERENCE_NEW]);
}

int main(void)
{
    diag_setup("test", true, false);
    for (uint64_t seed = 1; seed <= 500; seed++) {
        for (int kind = 0; kind <= STACK_OPERATION_INVERT; kind++)
            if (kind != STACK_OPERATION_HIDE_RUNTIME && kind != STACK_OPERATION_STRIP)
                test_operation(seed, (enum stack_operation_kind)kind);
        for (int kind = 0; seed <= 200 && kind <= STACK_OPERATION_INVERT; kind++)
            test_threads_and_hidden_lines_play_no_part(seed, (enum stack_operation_kind)kind);
        test_total_is_kept(seed);
        test_outline(seed);
        test_difference(seed);
    }
    return 0;
}
