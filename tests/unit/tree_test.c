// Seeded random models come back the same from the tree form, and no part of one passes for whole.
#include "check.h"

#include "format/tree/read.h"
#include "format/tree/write.h"

enum { FUNCTIONS = 8, FRAMES = 12, MOST_NODES = 60, MOST_EVENTS = 4 };

struct generator {
    uint64_t seed;
    struct intern texts; // keeps the spans alive
};

static uint64_t below(struct generator *g, uint64_t bound)
{
    return check_random(&g->seed, bound);
}

// Often 0, and otherwise of any size up to `most`.
static uint64_t random_number(struct generator *g, uint64_t most)
{
    uint64_t kind = below(g, 8);
    return kind < 3 ? 0 : kind == 3 ? most : below(g, most) >> below(g, 64);
}

// Short texts repeat, which makes namesakes.
static struct span random_text(struct generator *g)
{
    static const char *const pieces[] = {"f",
                                         "tax",
                                         "\\",
                                         "\\x",
                                         "\\x41",
                                         "x41",
                                         "A",
                                         ";",
                                         " ",
                                         "\n",
                                         "\r",
                                         "# ",
                                         "12",
                                         "λ",
                                         "\xef\xbb\xbf",
                                         "\x1f\x8b\x08",
                                         "end nodes=1",
                                         " (a.R:2)",
                                         "[t tid=1]",
                                         "profpipe-tree version=1"};
    struct buf text = {0};
    for (uint64_t count = below(g, 1 + below(g, 7)); count; count--) {
        if (below(g, 4))
            buf_add_string(&text, pieces[below(g, 1 + below(g, COUNT_OF(pieces)))]);
        else
            buf_add_char(&text, (char)below(g, 256));
    }
    uint32_t id = intern_add(&g->texts, buf_span(&text));
    buf_free(&text);
    return intern_get(&g->texts, id);
}

static struct function random_function(struct generator *g)
{
    struct function function = {random_text(g)};
    function.file = random_text(g);
    function.object = random_text(g);
    function.number = random_number(g, UINT64_MAX);
    function.line = (uint32_t)random_number(g, UINT32_MAX);
    function.kind = below(g, 2) ? FUNCTION_CODE : (enum function_kind)below(g, FUNCTION_SCRIPT + 1);
    return function;
}

static void add_frames(struct generator *g, struct frames *frames)
{
    struct function functions[FUNCTIONS];
    for (size_t i = 0; i < FUNCTIONS; i++) {
        functions[i] = random_function(g);
        if (i && below(g, 3) == 0) {
            functions[i] = functions[below(g, i)];
            functions[i].number = below(g, FUNCTIONS);
        }
    }
    for (size_t i = 0; i < FRAMES; i++) {
        struct frame frame = {functions[below(g, FUNCTIONS)]};
        frame.file = random_text(g);
        frame.line = random_number(g, UINT64_MAX);
        frame.inlined = below(g, 2);
        // Only a root has a thread that is not labelled.
        frame.labelled = below(g, 2) || frame.function.kind == FUNCTION_THREAD;
        frames_add(frames, frame);
    }
}

static void add_events(struct generator *g, struct stack_tree *tree)
{
    for (uint64_t i = 0, count = 1 + below(g, MOST_EVENTS); i < count; i++) {
        struct span name = random_text(g);
        if (i && span_equal(name, buf_span(&tree->events.at->name)))
            continue;
        size_t index = i ? stack_tree_further_event(tree, name) : 0;
        struct event *event = &tree->events.at[index];
        struct unit unit = {random_number(g, UINT64_MAX)};
        unit.name = random_text(g);
        buf_set(&event->name, name);
        event_set_unit(event, unit);
        event->decimals = (unsigned)random_number(g, DECIMAL_MOST_PLACES);
        event->inputs = 1;
    }
    tree->calls.inputs = below(g, 2);
}

// Some have no value, and some have one only in a further event, or only calls.
static void add_nodes(struct generator *g, struct stack_tree *tree)
{
    uint32_t frames = frames_count(&tree->frames);
    CHECK(stack_tree_add(tree, 0, stack_tree_child(tree, STACK_ROOT, 0), 1, NOWHERE));
    for (uint64_t count = below(g, MOST_NODES); count; count--) {
        uint32_t parent = (uint32_t)below(g, tree->nodes.count);
        if (below(g, 8) == 0) {
            struct function thread = random_function(g);
            parent = stack_tree_thread(tree, thread.name, thread.number, thread.object);
        }
        uint32_t node = stack_tree_child(tree, parent, (uint32_t)below(g, frames));
        for (size_t i = 0; i < tree->events.count; i++)
            CHECK(
                stack_tree_add(tree, i, node, random_number(g, UINT64_MAX / MOST_NODES), NOWHERE));
        if (tree->calls.inputs)
            stack_tree_add_calls(tree, node, random_number(g, UINT64_MAX));
    }
}

static struct caveats random_caveats(struct generator *g)
{
    struct caveats caveats = {0};
    for (int caveat = 0; caveat < CAVEAT_COUNT; caveat++)
        caveats.has[caveat] = below(g, 2);
    caveats.moves_self = caveats_move_inclusive(&caveats) && below(g, 2);
    caveats.grain = caveats.has[CAVEAT_SAMPLED] ? random_number(g, UINT64_MAX) : 0;
    if (below(g, 3)) {
        caveats.end.kind = below(g, 2) ? COMMAND_EXITED : COMMAND_SIGNALLED;
        caveats.end.number = random_number(g, 255);
    }
    return caveats;
}

static struct stack_tree random_model(uint64_t seed)
{
    struct generator g = {seed};
    struct stack_tree tree = stack_tree_make();
    add_frames(&g, &tree.frames);
    add_events(&g, &tree);
    add_nodes(&g, &tree);
    tree.caveats = random_caveats(&g);
    for (uint64_t count = below(&g, 4); count; count--)
        intern_add(&tree.headers, random_text(&g));
    intern_free(&g.texts);
    return tree;
}

static void test_any_model_comes_back(uint64_t seed)
{
    struct stack_tree tree = random_model(seed);
    check_tree_form(&tree);
    stack_tree_free(&tree);
}

static bool passes_for_whole(struct span text)
{
    struct stack_tree tree = stack_tree_make();
    bool whole = check_read_tree(text, &tree_format, CHECK_EVERYTHING, &tree) &&
                 !tree.caveats.has[CAVEAT_INCOMPLETE];
    stack_tree_free(&tree);
    return whole;
}

static struct buf text_of_a_whole_model(uint64_t seed)
{
    struct stack_tree tree = random_model(seed);
    struct output out = {0};
    tree.caveats.has[CAVEAT_INCOMPLETE] = false;
    CHECK(tree_write(&tree, 0, &out) && passes_for_whole(buf_span(&out.buf)));
    stack_tree_free(&tree);
    return out.buf;
}

// Only the last newline may be missing.
static void test_no_prefix_passes_for_whole(uint64_t seed, bool within_lines)
{
    struct buf text = text_of_a_whole_model(seed);
    for (size_t size = 0; size + 1 < text.size; size++)
        if (within_lines || size == 0 || text.data[size - 1] == '\n')
            CHECK(!passes_for_whole(span_head(buf_span(&text), size)));
    buf_free(&text);
}

// As grep would leave it.
static void test_no_node_goes_missing_unseen(uint64_t seed)
{
    struct buf text = text_of_a_whole_model(seed), less = {0};
    for (struct span rest = buf_span(&text); rest.size;) {
        buf_set(&less, span_head(buf_span(&text), text.size - rest.size));
        struct span line = span_split(&rest, '\n');
        buf_add(&less, rest);
        CHECK(!is_digit(line.data[0]) || !passes_for_whole(buf_span(&less)));
    }
    buf_free(&less);
    buf_free(&text);
}

int main(void)
{
    for (uint64_t seed = 1; seed <= 2000; seed++)
        test_any_model_comes_back(seed);
    for (uint64_t seed = 1; seed <= 20; seed++) {
        test_no_prefix_passes_for_whole(seed, seed <= 2);
        test_no_node_goes_missing_unseen(seed);
    }
    return 0;
}
