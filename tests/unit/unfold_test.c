// Seeded random profiles, written as callgrind text and read by the real parser.
#include "check.h"

#include <inttypes.h>
#include <stdio.h>

#include "format/callgrind/read.h"
#include "format/collapsed/write.h"
#include "graph/unfold.h"
#include "summary/from_stacks.h"

static bool take_graph(void *unfolding, struct call_graph *graph, struct place place)
{
    return unfold_graph(unfolding, graph, place);
}

// Returns how much was guessed.
static struct guesswork unfold_profile(const struct buf *text, struct stack_tree *tree,
                                       struct unfold_options options)
{
    struct unfolding unfolding = {tree, options};
    struct callgrind_options reading = {NULL, take_graph, &unfolding, .lines = options.lines};
    CHECK(check_read(buf_span(text), check_read_graphs, &reading) && unfold_finish(&unfolding));
    return unfolding.guesswork;
}

static bool check_graph(void *total, struct call_graph *graph, struct place place)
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
    CHECK(check_read(buf_span(&text), check_read_graphs,
                     &(struct callgrind_options){NULL, check_graph, &total}));
    buf_free(&text);
}

enum { FUNCTIONS = 200, DEEPEST = 200, FIRST_CALL_LINE = 10 };

// How a profiler writes a return down.
enum profiler { XDEBUG, VALGRIND, UNMARKED };

struct running {
    unsigned function;
    bool recursive;
    uint32_t stack;
    uint64_t cost;
    struct buf calls;
};

// A program that calls and returns, with what its profiler would write and the truth beside it.
struct program {
    enum profiler profiler;
    struct running stack[DEEPEST];
    size_t depth;
    struct buf text;
    struct stack_tree truth;
    uint64_t inclusive[FUNCTIONS], self[FUNCTIONS][FIRST_CALL_LINE]; // the second by line
};

static void start(struct program *p, enum profiler profiler)
{
    static const char *const creators[] = {"xdebug 3", "callgrind-3", "another"};
    *p = (struct program){profiler, .truth = stack_tree_make()};
    buf_printf(&p->text, "creator: %s\nevents: Ir\nfl=a.c\n", creators[profiler]);
}

static void call(struct program *p, unsigned function)
{
    char name[16];
    snprintf(name, sizeof name, "f%u", function);
    uint32_t caller = p->depth ? p->stack[p->depth - 1].stack : STACK_ROOT;
    uint32_t stack =
        stack_tree_child(&p->truth, caller, frames_add_name(&p->truth.frames, span_of(name)));
    bool recursive = false;
    for (size_t i = 0; i < p->depth; i++)
        recursive |= p->stack[i].function == function;
    p->stack[p->depth++] = (struct running){function, recursive, stack};
}

static void return_after(struct program *p, uint64_t self)
{
    struct running done = p->stack[--p->depth];
    const char *mark = done.recursive && p->profiler == VALGRIND ? "'2" : "";
    done.cost += self;
    CHECK(stack_tree_add(&p->truth, 0, done.stack, self, NOWHERE));
    uint64_t line = p->profiler == XDEBUG ? 1 : 1 + self % (FIRST_CALL_LINE - 1);
    p->self[done.function][line] += self;
    buf_printf(&p->text, "fn=f%u%s\n%" PRIu64 " %" PRIu64 "\n%s", done.function, mark, line, self,
               buf_string(&done.calls));
    buf_free(&done.calls);
    p->inclusive[done.function] += done.recursive ? 0 : done.cost;
    if (p->depth) {
        struct running *caller = &p->stack[p->depth - 1];
        caller->cost += done.cost;
        buf_printf(&caller->calls, "cfn=f%u%s\ncalls=1 0 0\n%u %" PRIu64 "\n", done.function, mark,
                   FIRST_CALL_LINE + done.function, done.cost);
    }
}

static void finish(struct program *p)
{
    stack_tree_free(&p->truth);
    buf_free(&p->text);
}

static uint64_t true_inclusive(const struct program *p, const struct summary *summary, size_t id)
{
    return p->inclusive[strtoul(summary_identity(summary, id).name.data + 1, NULL, 10)];
}

static void run_at_random(struct program *p, uint64_t seed)
{
    for (int step = 0; step < 300 || p->depth; step++) {
        if (p->depth == 0 || (step < 300 && p->depth < 12 && check_random(&seed, 2)))
            call(p, (unsigned)check_random(&seed, 5));
        else
            return_after(p, 1 + check_random(&seed, 100));
    }
    buf_add_string(&p->text, p->profiler == XDEBUG ? "summary: 0\n" : "");
}

static void test_xdebug_gives_the_call_tree(uint64_t seed)
{
    struct program p;
    start(&p, XDEBUG);
    run_at_random(&p, seed);
    struct stack_tree tree = stack_tree_make();
    struct output expected = {0};
    unfold_profile(&p.text, &tree, (struct unfold_options){0});
    buf_add_string(&expected.buf, "# unit: Ir\n# event: Ir\n");
    CHECK(collapsed_write(&p.truth, &(struct collapsed_options){0}, &expected));
    check_text_of(&tree, buf_string(&expected.buf));
    buf_free(&expected.buf);
    finish(&p);
}

// Each function calls from a line that tells its callee, so any stack shows whether its lines are
// right, even an estimated one. Each line keeps its self cost, however coarse the estimate is.
static void test_frames_have_their_lines(uint64_t seed, enum profiler profiler)
{
    struct program p;
    start(&p, profiler);
    run_at_random(&p, seed);
    struct stack_tree tree = stack_tree_make();
    unfold_profile(
        &p.text, &tree,
        (struct unfold_options){.lines = true, .budget = 1 + check_random(&seed, 50000)});
    uint64_t *totals = stack_tree_totals(&tree);
    for (uint32_t node = 1; node < tree.nodes.count; node++) {
        struct frame frame = stack_tree_frame(&tree, node);
        uint32_t caller = tree.nodes.at[node].parent;
        size_t function = strtoul(frame.function.name.data + 1, NULL, 10);
        if (stack_tree_self(&tree, node)) {
            CHECK(frame.line < FIRST_CALL_LINE &&
                  stack_tree_self(&tree, node) <= p.self[function][frame.line]);
            p.self[function][frame.line] -= stack_tree_self(&tree, node);
        }
        if (totals[node] && caller != STACK_ROOT)
            CHECK(stack_tree_frame(&tree, caller).line == FIRST_CALL_LINE + function);
    }
    CHECK(stack_tree_total(&tree) == stack_tree_total(&p.truth));
    free(totals);
    stack_tree_free(&tree);
    finish(&p);
}

// Before summary_finish, whose cap would hide a cost that is too large.
static void test_inclusive_costs(uint64_t seed, enum profiler profiler)
{
    struct program p;
    start(&p, profiler);
    run_at_random(&p, seed);
    struct summary summary = {0};
    CHECK(check_read_summary(buf_span(&p.text), &callgrind_format, &summary));
    for (size_t i = 0; i < summary.functions.count; i++) {
        uint64_t found = summary.functions.at[i].inclusive, truth = true_inclusive(&p, &summary, i);
        CHECK(profiler == UNMARKED ? found >= truth && found <= stack_tree_total(&p.truth)
                                   : found == truth);
    }
    summary_free(&summary);
    finish(&p);
}

// As in Lean, every call goes through one dispatcher, f0, so the graph is one cycle that has lost
// who called whom. Each stack recurses, to some depth, among a few functions of its own.
static void run_through_a_dispatcher(struct program *p, uint64_t seed)
{
    for (int stacks = 0; stacks < 400; stacks++) {
        unsigned family = 2 + 4 * (unsigned)check_random(&seed, 1 + check_random(&seed, 20));
        call(p, 1);
        for (uint64_t levels = 20 + check_random(&seed, 20); levels; levels--) {
            call(p, 0);
            call(p, family + (unsigned)check_random(&seed, 4));
        }
        call(p, 180 + (unsigned)check_random(&seed, 20));
        return_after(p, 100000);
        while (p->depth)
            return_after(p, 1);
    }
}

// This shows that the walks steer, and not that their stacks are true.
static void test_walks_steer_to_inclusive_costs(uint64_t seed)
{
    struct program p;
    start(&p, VALGRIND);
    run_through_a_dispatcher(&p, seed);
    struct stack_tree tree = stack_tree_make();
    struct summary summary = {{.without_links = true}};
    unfold_profile(&p.text, &tree, (struct unfold_options){.budget = 2000000});
    CHECK(summarize_stacks(&summary, &tree));
    uint64_t error = 0, sum = 0;
    for (size_t i = 0; i < summary.functions.count; i++) {
        uint64_t found = summary.functions.at[i].inclusive, truth = true_inclusive(&p, &summary, i);
        error += MAX(found, truth) - MIN(found, truth);
        sum += truth;
    }
    // It is 5 to 6%. Without the accounts of calls it is over 40%, and left to chance over 250%.
    CHECK(sum > stack_tree_total(&p.truth) && error < sum * 75 / 1000);
    summary_free(&summary);
    stack_tree_free(&tree);
    finish(&p);
}

// Beside the heavy function, and with so small a budget, every leaf is light, and takes the
// likeliest path.
static void test_likeliest_paths_count_as_through_a_cycle(void)
{
    struct buf text = {0};
    buf_add_string(&text, "events: Ir\nfn=b\ncfn=a\ncalls=1 1\n1 9\nfn=a\ncfn=b\ncalls=1 1\n1 9\n");
    for (int leaf = 0; leaf < 50; leaf++)
        buf_printf(&text, "fn=a\ncfn=f%d\ncalls=1 1\n1 1\nfn=f%d\n1 1\n", leaf, leaf);
    buf_add_string(&text, "fn=apart\n1 1000\n");
    struct stack_tree tree = stack_tree_make();
    struct guesswork guesswork = unfold_profile(&text, &tree, (struct unfold_options){.budget = 1});
    CHECK(stack_tree_total(&tree) == 1050 && guesswork.in_cycles == 50);
    stack_tree_free(&tree);
    buf_free(&text);
}

// A grain that is a little finer would have them all walk, at many times the budget.
static void test_many_functions_of_one_cost_keep_to_the_budget(void)
{
    enum { MANY = 2000 };
    uint64_t seed = 1;
    struct buf text = {0};
    buf_add_string(&text, "events: Ir\nfn=main\ncfn=f0\ncalls=1 1\n1 2000000\n");
    for (int call = 0; call < 10 * MANY; call++)
        buf_printf(&text, "fn=f%d\n1 100\ncfn=f%d\ncalls=1 1\n1 5000\n", call / 10,
                   (int)check_random(&seed, MANY));
    struct stack_tree tree = stack_tree_make();
    unfold_profile(&text, &tree, (struct unfold_options){.budget = 100000});
    CHECK(stack_tree_total(&tree) == 2000000 && tree.nodes.count < (size_t)2 * MANY);
    stack_tree_free(&tree);
    buf_free(&text);
}

int main(void)
{
    test_many_functions_of_one_cost_keep_to_the_budget();
    test_likeliest_paths_count_as_through_a_cycle();
    for (uint64_t seed = 1; seed <= 300; seed++) {
        test_cyclic_graph(seed);
        test_xdebug_gives_the_call_tree(seed);
        test_inclusive_costs(seed, (enum profiler)(seed % 3));
        test_frames_have_their_lines(seed, (enum profiler)(seed % 3));
    }
    for (uint64_t seed = 1; seed <= 3; seed++)
        test_walks_steer_to_inclusive_costs(seed);
    return 0;
}
