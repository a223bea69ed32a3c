// The recorder's tree, shadow stacks and writer, outside Valgrind. Made-up programs tell them what
// instrumented code would, and the real reader must find the stacks that the programs had.
#include "check.h"

#include "../../cmd/valgrind/model/profile.h"
#include "../../cmd/valgrind/model/switch.h"
#include "format/callgrind/read.h"
#include "format/collapsed/write.h"

enum {
    FUNCTIONS = 13,
    FIRST_FUNCTION = 2,
    INLINED = FUNCTIONS - 1,
    COROUTINES = 4,
    DEEPEST = 40,
    STACK_SIZE = 1 << 14
};

// The program's memory, by words. It has room for each coroutine's stack and one more, end to end.
enum { ROOMS = COROUTINES + 1, WORD = 8, ROOM_WORDS = STACK_SIZE / WORD };
static uintptr_t memory[ROOMS * ROOM_WORDS];

uintptr_t host_return_address(uintptr_t return_sp)
{
    return return_sp / WORD <= COUNT_OF(memory) ? memory[return_sp / WORD - 1] : 0;
}

static const struct profile_function functions[FUNCTIONS] = {
    {0},
    {"???", "???", "[folded]"},
    {"a.out", "a.c", "a", 1},
    {"a.out", "a.c", "b", 2},
    {"a.out", "c.c", "c", 3},
    {"lib.so", "c.c", "d", 4},
    {"lib.so", "???", "(5)"},
    {"lib.so", "???", "f'2"},
    {"a.out", "a.c", "g"},
    {"a.out", "a.c", "h"},
    {"a.out", "a.c", "i"},
    {"a.out", "a.c", "j"},
    {"a.out", "k.h", "k", 1, true},
};

static bool keep_text(void *text, const char *bytes, size_t size)
{
    buf_add(text, (struct span){bytes, size});
    return true;
}

// Adds the tree's stacks to `into`, by way of its text, and uses up its costs. `lines` may be NULL.
static void read_back(struct tree *tree, const struct lines *lines, struct stack_tree *into)
{
    struct buf text = {0};
    struct tree expanded;
    if (lines) {
        expanded = lines_expand(lines, tree, NULL);
        tree = &expanded;
    }
    tree_sum(tree);
    CHECK(profile_write(&(struct profile){tree, functions, FUNCTIONS, 2, 1, "a.out\nfn=x", lines},
                        keep_text, &text));
    CHECK(tree->nodes[TREE_TOP].cost == 0 ||
          check_read_tree(buf_span(&text), &callgrind_format, (struct read_options){.lines = true},
                          into));
    if (lines)
        tree_free(&expanded);
    buf_free(&text);
}

// A frame of the made-up program.
struct activity {
    uint32_t function;
    uint32_t truth; // its stack, in the true tree
    uintptr_t return_sp, sp;
    uint32_t callers; // the stack of those
};

struct coroutine {
    struct activity frames[DEEPEST];
    size_t depth; // 0 before it has begun
    size_t room;
    bool moved; // since it last ran
};

struct program {
    uint64_t seed;
    struct stacks stacks;
    struct stack *stack;
    struct coroutine coroutines[COROUTINES], *running;
    struct stack_tree truth, found;
    size_t starts; // the places in its memory at which a coroutine may begin
    size_t free_room;
    uintptr_t calls;
    struct lines *lines; // or NULL
};

static struct activity *top(const struct program *p)
{
    return &p->running->frames[p->running->depth - 1];
}

// Makes a frame of the program, and returns its function.
static uint32_t begin_activity(struct program *p, uintptr_t return_sp)
{
    struct activity caller = p->running->depth ? *top(p) : (struct activity){0};
    uint32_t function;
    // Recursion with lines has a test of its own.
    do
        function = FIRST_FUNCTION + (uint32_t)check_random(&p->seed, INLINED - FIRST_FUNCTION);
    while (p->lines && function == caller.function);
    uint32_t frame = frames_add_name(&p->truth.frames, span_of(functions[function].name));
    uint32_t truth = function == caller.function ? caller.truth
                                                 : stack_tree_child(&p->truth, caller.truth, frame);
    if (return_sp != caller.return_sp)
        memory[return_sp / WORD - 1] = ++p->calls;
    p->running->frames[p->running->depth++] = (struct activity){
        function, truth, return_sp, return_sp - 16 * (1 + check_random(&p->seed, 9)), caller.truth};
    return function;
}

static void call(struct program *p, uintptr_t return_sp)
{
    stack_enter(p->stack, &p->stacks.tree, begin_activity(p, return_sp), return_sp);
}

static void end_activities(struct program *p, uintptr_t sp)
{
    while (top(p)->return_sp <= sp)
        p->running->depth--;
}

// With a symbol to show its start, a coroutine may begin anywhere in what its
// predecessors have left.
static struct stack_switch begin_coroutine(struct program *p, uintptr_t from)
{
    uintptr_t base = (p->running->room + 1) * STACK_SIZE - 8;
    bool at_start = check_random(&p->seed, 2);
    if (at_start)
        base -= 16 * check_random(&p->seed, p->starts);
    p->running->depth = 0;
    return (struct stack_switch){from, base, begin_activity(p, base + 8), at_start, base + 8};
}

static bool can_return(const struct coroutine *coroutine)
{
    return coroutine->depth &&
           coroutine->frames[coroutine->depth - 1].return_sp != coroutine->frames[0].return_sp;
}

// Back to where one of its frames made a call, as by longjmp or swapcontext; or else anew. One that
// has moved goes on by a return, as a goroutine does.
static void switch_to(struct program *p, struct coroutine *coroutine)
{
    struct stack_switch change = {top(p)->sp};
    bool anew =
        coroutine != p->running && (coroutine->depth == 0 || check_random(&p->seed, 4) == 0);
    p->running = coroutine;
    if (anew) {
        change = begin_coroutine(p, change.from);
    } else if (coroutine->moved) {
        change.to = top(p)->return_sp;
        change.target = host_return_address(change.to);
    } else {
        uintptr_t sp = coroutine->frames[check_random(&p->seed, coroutine->depth)].return_sp;
        change.to = sp == coroutine->frames[0].return_sp ? top(p)->sp : sp;
    }
    end_activities(p, change.to);
    change.function = top(p)->function;
    coroutine->moved = false;
    p->stack = switch_follow(&p->stacks, p->stack, change);
}

// The recorder is not told.
static void move(struct program *p, struct coroutine *coroutine)
{
    size_t from = coroutine->room, to = p->free_room;
    if (coroutine == p->running || !can_return(coroutine))
        return;
    memcpy(memory + to * ROOM_WORDS, memory + from * ROOM_WORDS, ROOM_WORDS * sizeof *memory);
    for (size_t i = 0; i < coroutine->depth; i++) {
        coroutine->frames[i].return_sp += (to - from) * STACK_SIZE;
        coroutine->frames[i].sp += (to - from) * STACK_SIZE;
    }
    coroutine->room = to;
    coroutine->moved = true;
    p->free_room = from;
}

// Moves the running function to a line of its own or of a header, and from there perhaps into
// inlined calls.
static uint32_t go_to_line(struct program *p)
{
    uint32_t position = 0, function = 0;
    top(p)->truth = top(p)->callers;
    do {
        const char *file = functions[function || check_random(&p->seed, 3) == 0 ? INLINED : 4].file;
        uint32_t line = 1 + (uint32_t)check_random(&p->seed, 3);
        struct frame frame = {
            {span_of(functions[function ? function : top(p)->function].name)}, span_of(file), line};
        top(p)->truth =
            stack_tree_child(&p->truth, top(p)->truth, frames_add(&p->truth.frames, frame));
        position = lines_add_position(p->lines, (struct position){file, line, function, position});
        function = INLINED;
    } while (check_random(&p->seed, 3) == 0);
    return position;
}

static void run_path(struct program *p)
{
    uint32_t path = 0, position = 0, length = 1 + (uint32_t)check_random(&p->seed, 3);
    for (uint32_t i = 0; i < length; i++) {
        position = go_to_line(p);
        path = lines_add_path(p->lines, (struct path){path, position});
        CHECK(stack_tree_add(&p->truth, 0, top(p)->truth, 1, NOWHERE));
    }
    stack_charge_path(p->stack, &p->stacks.tree, TREE_PATH + path, length,
                      TREE_POSITION + position);
}

static void step(struct program *p)
{
    if (p->lines)
        run_path(p);
    uint64_t cost = 1 + check_random(&p->seed, 9), choice = check_random(&p->seed, 100);
    stack_charge(p->stack, &p->stacks.tree, cost);
    CHECK(stack_tree_add(&p->truth, 0, top(p)->truth, cost, NOWHERE));
    uintptr_t return_sp = top(p)->return_sp;
    if (choice < 55 && p->running->depth < DEEPEST) {
        call(p, choice < 10 ? return_sp : top(p)->sp);
    } else if (choice < 87 && can_return(p->running)) {
        stack_leave(p->stack, return_sp);
        end_activities(p, return_sp);
    } else if (choice >= 90) {
        switch_to(p, &p->coroutines[check_random(&p->seed, COROUTINES)]);
    } else if (choice >= 87) {
        move(p, &p->coroutines[check_random(&p->seed, COROUTINES)]);
    }
}

// As at an exec that fails.
static void save_and_go_on(struct program *p)
{
    read_back(&p->stacks.tree, p->lines, &p->found);
    stacks_restart(&p->stacks);
}

static void run(struct program *p, uint64_t seed, size_t starts, uint32_t most_nodes, bool by_line)
{
    struct lines lines = {0};
    *p = (struct program){
        seed, {tree_make(most_nodes)}, .truth = stack_tree_make(), .found = stack_tree_make()};
    p->starts = starts;
    p->lines = by_line ? &lines : NULL;
    for (size_t i = 0; i < COROUTINES; i++)
        p->coroutines[i].room = i + 1;
    p->running = p->coroutines;
    p->stack = switch_start(&p->stacks, 1, begin_coroutine(p, 0));
    for (int i = 1; i <= 2000; i++) {
        step(p);
        if (i % 1000 == 0)
            save_and_go_on(p);
        else if (i % 300 == 0)
            stacks_prune(&p->stacks);
    }
    CHECK(p->stacks.count - p->stacks.displaced.used <= ROOMS * starts);
    p->lines = NULL;
    lines_free(&lines);
    stacks_free(&p->stacks);
}

static void test_random_programs_come_back_exactly(uint64_t seed, size_t starts, bool by_line)
{
    struct program p;
    struct output truth = {0}, found = {0};
    struct collapsed_options options = {.no_header = true, .labels.lines = true};
    run(&p, seed, starts, 100000, by_line);
    CHECK(collapsed_write(&p.truth, &options, &truth) &&
          collapsed_write(&p.found, &options, &found));
    CHECK_TEXT(&found.buf, buf_string(&truth.buf));
    buf_free(&truth.buf);
    buf_free(&found.buf);
    stack_tree_free(&p.truth);
    stack_tree_free(&p.found);
}

static uint64_t self_cost(const struct stack_tree *tree, const char *name, uint64_t line)
{
    uint64_t cost = 0;
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        if (span_is(stack_tree_label(tree, node), name) &&
            stack_tree_frame(tree, node).line == line)
            cost += stack_tree_self(tree, node);
    return cost;
}

static void test_a_full_tree_keeps_every_self_cost(uint64_t seed, size_t starts, bool by_line)
{
    struct program p;
    uint32_t most_nodes = 10 + (uint32_t)seed;
    run(&p, seed, starts, most_nodes, by_line);
    CHECK((by_line || p.found.nodes.count <= 2 * (most_nodes + FUNCTIONS)) &&
          stack_tree_total(&p.found) == stack_tree_total(&p.truth));
    for (size_t i = FIRST_FUNCTION; i < FUNCTIONS; i++)
        for (uint64_t line = 0; line <= 3; line++)
            CHECK(self_cost(&p.found, functions[i].name, line) ==
                  self_cost(&p.truth, functions[i].name, line));
    stack_tree_free(&p.found);
    stack_tree_free(&p.truth);
}

static struct stack *begin(struct tree *tree)
{
    struct stack *stack = stack_make(1, 0, (struct stack_frame){0});
    stack_begin(stack, tree, FIRST_FUNCTION, UINT32_MAX);
    return stack;
}

// Of an interpreter whose operations jump to each other, every order would be a stack of its own.
static void test_a_loop_of_tail_calls_stays_bounded(void)
{
    struct tree tree = tree_make(1000000);
    struct stack *stack = begin(&tree);
    uint64_t seed = 1;
    for (int i = 0; i < 1000000; i++)
        stack_enter(stack, &tree, 3 + (uint32_t)check_random(&seed, 500), 1000);
    CHECK(tree.count < 3 * 500 && stack->end - stack->floor <= 512);
    stack_free(stack);
    tree_free(&tree);
}

static void test_no_stack_is_too_deep_to_read(void)
{
    struct tree tree = tree_make(2000000);
    struct stack *stack = begin(&tree);
    for (uint32_t depth = 1; depth <= 1000001; depth++) {
        stack_enter(stack, &tree, 3 + depth % 2, UINT32_MAX - 16 * depth);
        stack_charge(stack, &tree, 1);
    }
    struct stack_tree found = stack_tree_make();
    read_back(&tree, NULL, &found);
    CHECK(stack_tree_total(&found) == 1000001 &&
          tree.nodes[tree.folded].cost == 1000002 - TREE_MOST_DEPTH);
    stack_tree_free(&found);
    stack_free(stack);
    tree_free(&tree);
}

// Each begins where the one before it did, and stops in the same way.
static void test_ended_coroutines_take_no_room(void)
{
    struct stacks stacks = {tree_make(100)};
    struct stack_switch home = {0, 2 * STACK_SIZE, 2, true, 2 * STACK_SIZE + 8};
    struct stack *stack = switch_start(&stacks, 1, home);
    memory[1000 / WORD - 1] = 1;
    for (int i = 0; i < 1000; i++) {
        stack = switch_follow(&stacks, stack, (struct stack_switch){home.to, 1096, 3, true, 1104});
        stack_enter(stack, &stacks.tree, 4, 1000);
        home.from = 992;
        stack = switch_follow(&stacks, stack, home);
    }
    CHECK(stacks.count == 3);
    stacks_free(&stacks);
}

// As OCaml's functions do to call C. The next call may push before the way back is reported.
static void test_a_function_comes_back_from_another_stack(void)
{
    struct stacks stacks = {tree_make(100)};
    struct stack *own = switch_start(&stacks, 1, (struct stack_switch){0, 9000, 2, true, 9008});
    stack_enter(own, &stacks.tree, 3, 8900);
    struct stack *borrowed = switch_follow(&stacks, own, (struct stack_switch){8800, 8500});
    CHECK(borrowed != own && borrowed->top->node == own->top->node);
    CHECK(switch_follow(&stacks, borrowed, (struct stack_switch){8500, 8784}) == own);
    CHECK(stacks.count == 1 && own->top->return_sp == 8900);
    stacks_free(&stacks);
}

// The first has been moved away, or so the recorder must assume. Neither has a symbol.
static void test_a_coroutine_begins_amid_the_frames_of_another(void)
{
    struct stacks stacks = {tree_make(100)};
    struct stack_switch home = {0, 30000, 2, true, 30008};
    struct stack *stack = switch_start(&stacks, 1, home);
    for (uintptr_t base = 9000; base >= 7000; base -= 2000) {
        memory[base / WORD] = 77;
        stack = switch_follow(&stacks, stack,
                              (struct stack_switch){home.to, base, 3, false, base + WORD,
                                                    .may_be_start = true, .target = base});
        CHECK(stack->base == base);
        for (uintptr_t depth = 1; depth < 100; depth++)
            stack_enter(stack, &stacks.tree, 4, base - 48 * depth);
        home.from = stack->top->return_sp - WORD;
        stack = switch_follow(&stacks, stack, home);
    }
    stacks_free(&stacks);
}

static void test_intervals_agree_with_a_search_of_all(uint64_t seed)
{
    struct interval all[200];
    bool added[COUNT_OF(all)] = {0};
    struct intervals set = {0};
    for (int round = 0; round < 2000; round++) {
        size_t pick = check_random(&seed, COUNT_OF(all)), expected = 0, found = 0;
        uintptr_t low = check_random(&seed, 1000), high = low + check_random(&seed, pick + 1);
        for (size_t i = 0; i < COUNT_OF(all); i++)
            expected += added[i] && all[i].low <= high && all[i].high >= low;
        uintptr_t last = 0;
        for (struct interval *at = intervals_first(&set, low, high); at;
             at = intervals_next(at, low, high)) {
            CHECK(added[at - all] && at->low >= last && at->low <= high && at->high >= low);
            last = at->low;
            found++;
        }
        CHECK(found == expected);
        if (added[pick]) {
            intervals_remove(&set, &all[pick]);
        } else {
            all[pick] = (struct interval){low, high};
            intervals_add(&set, &all[pick]);
        }
        added[pick] = !added[pick];
    }
}

int main(void)
{
    for (uint64_t seed = 1; seed <= 50; seed++) {
        for (size_t starts = 1; starts <= 32; starts *= 32) {
            test_random_programs_come_back_exactly(seed, starts, seed % 3 == 0);
            test_a_full_tree_keeps_every_self_cost(seed, starts, seed % 3 == 0);
        }
        test_intervals_agree_with_a_search_of_all(seed);
    }
    test_a_loop_of_tail_calls_stays_bounded();
    test_no_stack_is_too_deep_to_read();
    test_ended_coroutines_take_no_room();
    test_a_coroutine_begins_amid_the_frames_of_another();
    test_a_function_comes_back_from_another_stack();
    return 0;
}
