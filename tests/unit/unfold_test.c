// Seeded random profiles, written as callgrind text and read by the real parser.
#include "check.h"

#include <inttypes.h>

#include "format/callgrind/read.h"
#include "format/collapsed/write.h"
#include "graph/unfold.h"
#include "summary/from_graph.h"

static void read_profile(const struct buf *text,
                         bool (*take)(const struct call_graph *, struct place, void *),
                         void *context)
{
    struct callgrind_reader reader = {NULL, take, context};
    CHECK(check_read(buf_span(text), callgrind_read, &reader));
    callgrind_reader_free(&reader);
}

static bool check_graph(const struct call_graph *graph, struct place place, void *total)
{
    (void)place;
    CHECK(graph->total == *(uint64_t *)total);
    check_unfolding(graph, 200000);
    check_unfolding(graph, 2000);
    check_summary(graph);
    return true;
}

// Any calls at all, with costs of any size that need not agree with each other.
static void test_cyclic_graph(uint64_t seed)
{
    struct buf text = {0};
    uint64_t functions = 1 + check_random(&seed, 40), total = 0;
    uint64_t bound = (uint64_t)1 << check_random(&seed, 58);
    buf_add_string(&text, "creator: callgrind-3\nevents: Ir\n");
    for (uint64_t node = 0; node < 2 * functions; node++) {
        uint64_t self = check_random(&seed, 3) ? check_random(&seed, bound + 1) : 0;
        total += self;
        buf_printf(&text, "fn=f%" PRIu64 "%s\n1 %" PRIu64 "\n", node / 2, node % 2 ? "'2" : "",
                   self);
        for (uint64_t calls = check_random(&seed, 6); calls; calls--) {
            uint64_t callee = check_random(&seed, 2 * functions);
            buf_printf(&text, "cfn=f%" PRIu64 "%s\ncalls=1 1\n1 %" PRIu64 "\n", callee / 2,
                       callee % 2 ? "'2" : "", check_random(&seed, 64 * bound));
        }
    }
    read_profile(&text, check_graph, &total);
    buf_free(&text);
}

enum { FUNCTIONS = 5, DEEPEST = 12 };

struct running {
    unsigned function;
    uint32_t stack;
    uint64_t cost;
    struct buf calls;
};

// A program that calls and returns at random, with what Xdebug would write and the truth beside it.
struct program {
    struct running stack[DEEPEST];
    size_t depth;
    struct buf text;
    struct stack_tree truth;
    uint64_t inclusive[FUNCTIONS];
};

static void call(struct program *p, unsigned function)
{
    char name[] = {(char)('a' + function), '\0'};
    uint32_t caller = p->depth ? p->stack[p->depth - 1].stack : STACK_ROOT;
    uint32_t frame = frames_add(&p->truth.frames, span_of(name));
    p->stack[p->depth++] = (struct running){function, stack_tree_child(&p->truth, caller, frame)};
}

static void return_after(struct program *p, uint64_t self)
{
    struct running done = p->stack[--p->depth];
    done.cost += self;
    CHECK(stack_tree_add(&p->truth, done.stack, self, NOWHERE));
    buf_printf(&p->text, "fn=%c\n1 %" PRIu64 "\n%s", 'a' + done.function, self,
               buf_string(&done.calls));
    buf_free(&done.calls);
    bool outermost = true;
    for (size_t i = 0; i < p->depth; i++)
        outermost &= p->stack[i].function != done.function;
    p->inclusive[done.function] += outermost ? done.cost : 0;
    if (p->depth) {
        struct running *caller = &p->stack[p->depth - 1];
        caller->cost += done.cost;
        buf_printf(&caller->calls, "cfn=%c\ncalls=1 0 0\n1 %" PRIu64 "\n", 'a' + done.function,
                   done.cost);
    }
}

static void test_call_tree(uint64_t seed)
{
    struct program p = {.truth = stack_tree_make()};
    buf_add_string(&p.text, "creator: xdebug 3\nevents: Time\n");
    for (int step = 0; step < 300 || p.depth; step++) {
        if (p.depth == 0 || (step < 300 && p.depth < DEEPEST && check_random(&seed, 2)))
            call(&p, (unsigned)check_random(&seed, FUNCTIONS));
        else
            return_after(&p, 1 + check_random(&seed, 100));
    }
    buf_add_string(&p.text, "summary: 0\n");

    struct stack_tree tree = stack_tree_make();
    struct unfolding unfolding = {.tree = &tree};
    struct output expected = {0}, found = {0};
    read_profile(&p.text, unfold_graph, &unfolding);
    CHECK(collapsed_write(&p.truth, &(struct collapsed_options){0}, &expected) &&
          collapsed_write(&tree, &(struct collapsed_options){0}, &found));
    CHECK(span_equal(buf_span(&expected.buf), buf_span(&found.buf)));

    struct summary summary = {0};
    read_profile(&p.text, summarize_graph, &summary);
    for (size_t i = 0; i < summary.functions.count; i++) {
        struct summary_function function = summary.functions.at[i];
        CHECK(function.inclusive ==
              p.inclusive[summary_name(&summary, function.name).data[0] - 'a']);
    }
    summary_free(&summary);
    buf_free(&expected.buf);
    buf_free(&found.buf);
    stack_tree_free(&tree);
    stack_tree_free(&p.truth);
    buf_free(&p.text);
}

int main(void)
{
    for (uint64_t seed = 1; seed <= 300; seed++) {
        test_cyclic_graph(seed);
        test_call_tree(seed);
    }
    return 0;
}
