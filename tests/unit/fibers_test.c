// Seeded random programs whose fibers take turns, timed by one clock as Xdebug times them.
#include "check.h"

#include <inttypes.h>

#include "format/callgrind/read.h"
#include "format/collapsed/write.h"

enum { FIBERS = 5, MOST_DEPTH = 6 };

struct running {
    const char *name;
    uint32_t stack;          // in the truth
    uint64_t start, callees; // by the clock
    struct buf calls;
};

// Fiber 0 is {main}.
struct fiber {
    struct running stack[MOST_DEPTH + 1];
    size_t depth;
    struct fiber *resumer; // NULL unless it runs, or has resumed another
};

struct program {
    struct buf text;
    struct stack_tree truth;
    uint64_t clock, seed;
    struct fiber fibers[FIBERS], *current;
};

static void call(struct program *p, const char *name)
{
    struct fiber *f = p->current;
    uint32_t caller = f->depth ? f->stack[f->depth - 1].stack : STACK_ROOT;
    f->stack[f->depth++] = (struct running){
        name, stack_tree_child(&p->truth, caller, frames_add_name(&p->truth.frames, span_of(name))),
        p->clock};
}

static void leave(struct program *p)
{
    struct fiber *f = p->current;
    struct running done = f->stack[--f->depth];
    uint64_t cost = p->clock - done.start;
    buf_printf(&p->text, "fn=%s\n1 %" PRIu64 "\n%s", done.name, cost - done.callees,
               buf_string(&done.calls));
    buf_free(&done.calls);
    if (f->depth) {
        f->stack[f->depth - 1].callees += cost;
        buf_printf(&f->stack[f->depth - 1].calls, "cfn=%s\ncalls=1 0 0\n1 %" PRIu64 "\n", done.name,
                   cost);
    }
}

static void work(struct program *p)
{
    uint64_t time = 1 + check_random(&p->seed, 1000000000);
    p->clock += time;
    CHECK(stack_tree_add(&p->truth, 0, p->current->stack[p->current->depth - 1].stack, time,
                         NOWHERE));
}

static void resume(struct program *p, struct fiber *fiber)
{
    call(p, fiber->depth ? "php::Fiber->resume" : "php::Fiber->start");
    fiber->resumer = p->current;
    p->current = fiber;
    if (fiber->depth)
        leave(p);
    else
        call(p, "job");
}

static void switch_back(struct program *p)
{
    struct fiber *fiber = p->current;
    p->current = fiber->resumer;
    fiber->resumer = NULL;
    leave(p);
}

// The running fiber's innermost function returns.
static void step_out(struct program *p)
{
    leave(p);
    if (p->current->depth == 0)
        switch_back(p);
}

static void step_at_random(struct program *p)
{
    static const char *const names[] = {"buy", "sell", "tax"};
    struct fiber *other = &p->fibers[1 + check_random(&p->seed, FIBERS - 1)];
    bool in_main = p->current == p->fibers;
    uint64_t choice = check_random(&p->seed, 6);
    if (choice < 2 && p->current->depth < MOST_DEPTH) {
        call(p, names[check_random(&p->seed, COUNT_OF(names))]);
    } else if (choice == 2 && !other->resumer) {
        resume(p, other);
    } else if (choice == 3 && !in_main) {
        call(p, "php::Fiber::suspend");
        switch_back(p);
    } else if (p->current->depth > in_main) {
        step_out(p);
    }
}

static void return_to_main(struct program *p)
{
    while (p->current != p->fibers || p->current->depth > 1) {
        work(p);
        step_out(p);
    }
}

static void test_fibers_give_their_true_stacks(uint64_t seed)
{
    struct program p = {.truth = stack_tree_make(), .seed = seed};
    p.current = p.fibers;
    buf_add_string(&p.text, "creator: xdebug 3\nevents: Ir\n");
    call(&p, "{main}");
    for (int step = 0; step < 300; step++) {
        work(&p);
        step_at_random(&p);
    }
    return_to_main(&p);
    for (size_t i = 1; i < FIBERS; i++) {
        if (p.fibers[i].depth)
            resume(&p, &p.fibers[i]);
        return_to_main(&p);
    }
    leave(&p);
    buf_add_string(&p.text, "summary: 0\n");

    struct stack_tree tree = stack_tree_make();
    CHECK(check_read_tree(buf_span(&p.text), &callgrind_format, (struct read_options){0}, &tree));
    CHECK(stack_tree_total(&tree) == p.clock);
    struct output expected = {0};
    buf_add_string(&expected.buf, "# unit: Ir\n# event: Ir\n");
    CHECK(collapsed_write(&p.truth, &(struct collapsed_options){0}, &expected));
    check_text_of(&tree, buf_string(&expected.buf));
    buf_free(&expected.buf);
    stack_tree_free(&p.truth);
    buf_free(&p.text);
}

int main(void)
{
    for (uint64_t seed = 1; seed <= 300; seed++)
        test_fibers_give_their_true_stacks(seed);
    return 0;
}
