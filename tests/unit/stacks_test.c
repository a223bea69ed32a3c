// The stack model: its frames, its walk and its rewrite, and that its text loses nothing.
#include "check.h"

#include "base/limit.h"
#include "stacks/label.h"
#include "stacks/rewrite.h"
#include "stacks/transform/shape.h"
#include "stacks/walk.h"

// The frame must show the label again.
static struct frame parsed(const char *label)
{
    struct frames frames = {0};
    struct frame frame = label_parse(span_of(label));
    CHECK(span_is(frames_label(&frames, frames_add(&frames, frame)), label));
    frames_free(&frames);
    return frame;
}

static void test_labels_are_taken_apart(void)
{
    struct frame frame = parsed("f (pkg) (C:/R (x86)/a.R:12)");
    CHECK(frame.function.kind == FUNCTION_CODE && span_is(frame.function.name, "f (pkg)"));
    CHECK(span_is(frame.file, "C:/R (x86)/a.R") && frame.line == 12);
    struct function thread = parsed("[a b tid=7]").function;
    CHECK(thread.kind == FUNCTION_THREAD && span_is(thread.name, "a b") && thread.number == 7);
    const char *const names[] = {"x[seq(1:12)", "[a tid=]", "a tid=1]", "[a tid=07]",
                                 "f (a:)",      "f (a:07)", "f (:0)",   ""};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        frame = parsed(names[i]);
        CHECK(frame.function.kind == FUNCTION_CODE && span_is(frame.function.name, names[i]));
        CHECK(!frame_has_position(frame));
    }
}

static void test_known_parts_are_kept(void)
{
    struct frames frames = {0};
    struct frame frame = {{span_of("a;b")}, span_of("x (y.R"), 3, .labelled = true};
    uint32_t id = frames_add(&frames, frame);
    frame = frames_get(&frames, id);
    CHECK(span_is(frames_label(&frames, id), "a;b (x (y.R:3)") && frames_add(&frames, frame) == id);
    CHECK(span_is(frame.function.name, "a;b") && span_is(frame.file, "x (y.R") && frame.line == 3);
    frame.labelled = false;
    CHECK(span_is(frames_label(&frames, frames_add(&frames, frame)), "a;b"));
    struct function thread = {span_of("w\n"), .number = UINT64_MAX - 1, .kind = FUNCTION_THREAD};
    id = frames_add(&frames, (struct frame){thread, .labelled = true});
    CHECK(span_is(frames_label(&frames, id), "[w\n tid=18446744073709551614]"));
    thread = frames_get(&frames, id).function;
    CHECK(span_is(thread.name, "w\n") && thread.number == UINT64_MAX - 1);
    frames_free(&frames);
}

static void test_only_the_writer_escapes(void)
{
    struct stack_tree tree = stack_tree_make();
    const char *const names[] = {"a;b", "a:b", "a:a", ""};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint32_t node =
            stack_tree_child(&tree, STACK_ROOT, frames_add_name(&tree.frames, span_of(names[i])));
        CHECK(node == i + 1 && span_is(stack_tree_label(&tree, node), names[i]));
        CHECK(stack_tree_add(&tree, 0, node, 1, NOWHERE));
    }
    check_text_of(&tree, "[unknown] 1\na:a 1\na:b 2\n");
}

static void test_decimals_come_back(void)
{
    struct stack_tree tree = check_tree_of("b 7\na 2.50\nc 1e-3\nc 0.009\nd 1e2\n");
    check_text_of(&tree, "a 2.5\nb 7\nc 0.01\nd 100\n");
    tree = check_tree_of("finer than is kept 1e-30\nb 1\n");
    check_text_of(&tree, "b 1\nfiner than is kept 0.000000000000000001\n");
}

static void test_the_unit_comes_back(void)
{
    struct stack_tree tree = check_tree_of("# unit: 1000 microseconds\na 2.5\nb 7\n");
    check_text_of(&tree, "# unit: ms\na 2.5\nb 7\n");
    tree = check_tree_of("# unit: cache\tmisses\na 1\n");
    check_text_of(&tree, "# unit: cache misses\na 1\n");
}

static void test_times_meet_in_a_unit_that_divides_both(void)
{
    struct stack_tree tree =
        check_tree_of("# unit: 6ms\na 1.5\n# unit: 4ms\nb 1\n# unit: 6ms\na 1\n");
    check_text_of(&tree, "# unit: 2 ms\na 7.5\nb 2\n");
    tree = check_tree_of("# unit: ms\na 0.123456789012345678\n# unit: us\nb 1\n");
    check_text_of(&tree, "# unit: us\na 123.456789012345678\nb 1\n");
    tree =
        check_tree_of("# unit: 70ns\na 1.000000000000000001\n# unit: 7ns\nb 0\n# unit: ns\nb 1\n");
    check_text_of(&tree, "# unit: ns\na 70.00000000000000007\nb 1\n");
    tree = check_tree_of("# unit: 7ns\na 10.000000000000000014\n# unit: ns\nb 1\n");
    check_text_of(&tree, "# unit: ns\na 70.00000000000000007\nb 1\n");
    tree = check_tree_of("# unit: ns\nb 0\n# unit: 7ns\na 10.000000000000000001\n");
    check_text_of(&tree, "# unit: ns\na 70.00000000000000001\n");
}

static void test_walk(void)
{
    struct stack_tree tree = check_tree_of("e 1\na;c 1\nd;x 0\na;b;z 2\n");
    struct buf steps = {0};
    struct stack_walk walk = stack_walk_begin(&tree);
    for (enum stack_step step; (step = stack_walk_next(&walk));)
        buf_printf(&steps, "%c%s", step == STACK_ENTER ? '+' : '-',
                   stack_tree_label(&tree, walk.node).data);
    CHECK(span_is(buf_span(&steps), "+a+b+z-z-b+c-c-a+e-e"));
    stack_walk_end(&walk);
    buf_free(&steps);
    stack_tree_free(&tree);
}

static struct stack_image hide_x(const struct stack_rewrite *rewrite, uint32_t node, uint32_t base)
{
    uint32_t frame = rewrite->old[node].frame;
    CHECK(!span_is(frames_label(&rewrite->tree->frames, frame), "weightless"));
    if (span_is(frames_label(&rewrite->tree->frames, frame), "x"))
        return stack_image_at(base);
    return stack_rewrite_keep(rewrite, base, frame);
}

static void test_rewrite_merges_and_drops(void)
{
    struct stack_tree tree = check_tree_of("a;x;b 1\na;b 2\na;x 4\nx 8\nx;a 16\nweightless 0\n");
    stack_rewrite(&tree, hide_x, NULL);
    CHECK(stack_tree_total(&tree) == 23);
    check_text_of(&tree, "a 20\na;b 3\n");
}

static void test_shortening(void)
{
    const char *text = "[t tid=1];a;b;c;d 1\na;b;c;d;e 2\na;b;c;d;e;f;g 4\na;x;y;z;f;g 8\n";
    struct stack_tree tree = check_tree_of(text);
    CHECK(stack_shape_shorten(&tree, 4, STACK_THREADS_TID) == 3);
    check_text_of(&tree, "[t tid=1];a;b;c;d 1\na;[...];d;e 2\na;[...];f;g 12\n");
}

static void test_folding(void)
{
    struct stack_tree tree = check_tree_of("[t tid=1];a;b 1\na;c;d 2\na;e 8\n");
    CHECK(stack_shape_fold(&tree, 5, STACK_THREADS_TID).frames == 0);
    struct stack_folding folding = stack_shape_fold(&tree, 4, STACK_THREADS_TID);
    CHECK(folding.frames == 2 && folding.self == 3);
    check_text_of(&tree, "[t tid=1];a;[other] 1\na;c;[other] 2\na;e 8\n");
}

static void test_a_million_frames_deep(void)
{
    struct stack_tree tree = stack_tree_make();
    uint32_t node = STACK_ROOT, frame = frames_add_name(&tree.frames, span_of("x"));
    for (int depth = 1; depth < LIMIT_DEPTH; depth++)
        node = stack_tree_child(&tree, node, frame);
    node = stack_tree_child(&tree, node, frames_add_name(&tree.frames, span_of("leaf")));
    CHECK(stack_tree_add(&tree, 0, node, 5, NOWHERE));
    check_collapsed_output(&tree);
    stack_rewrite(&tree, hide_x, NULL);
    check_text_of(&tree, "leaf 5\n");
}

// So many that their parent stops listing the first few.
static void test_many_children_are_each_found_again(void)
{
    struct stack_tree tree = stack_tree_make();
    for (int round = 0; round < 2; round++)
        for (uint32_t frame = 0; frame < 1000; frame++)
            CHECK(stack_tree_child(&tree, STACK_ROOT, frame) == frame + 1);
    CHECK(tree.nodes.count == 1001 && tree.nodes.at[STACK_ROOT].first_child == NO_ID);
    stack_tree_free(&tree);
}

int main(void)
{
    test_labels_are_taken_apart();
    test_known_parts_are_kept();
    test_only_the_writer_escapes();
    test_decimals_come_back();
    test_the_unit_comes_back();
    test_times_meet_in_a_unit_that_divides_both();
    test_many_children_are_each_found_again();
    test_walk();
    test_rewrite_merges_and_drops();
    test_shortening();
    test_folding();
    test_a_million_frames_deep();
    return 0;
}
