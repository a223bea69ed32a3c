// Sampling stacks, and fitting their text to a budget.
#include "check.h"

#include <inttypes.h>

#include "format/collapsed/write.h"
#include "stacks/transform/sample.h"

static void check_written(const char *text, struct collapsed_options options, const char *fitted)
{
    struct stack_tree tree = check_tree_of(text);
    struct output out = {0};
    CHECK(collapsed_write(&tree, &options, &out));
    CHECK_TEXT(&out.buf, fitted);
    CHECK(out.buf.size <= options.budget);
    CHECK(tree.caveats.has[CAVEAT_SAMPLED] == (strcmp(text, fitted) != 0));
    buf_free(&out.buf);
    stack_tree_free(&tree);
}

static void check_fitted(const char *text, uint64_t budget, const char *fitted)
{
    check_written(text, (struct collapsed_options){.no_header = true, budget}, fitted);
}

#define LONG_NAME "a_name_that_takes_more_room_than_the_caveat_which_is_written_if_it_is_dropped"

static void test_the_header_counts(void)
{
    const char *text = "# unit: Ir\n" LONG_NAME ";f 1\nb;f 1\n";
    check_written(text, (struct collapsed_options){.budget = strlen(text)}, text);
    check_written(text, (struct collapsed_options){.budget = strlen(text) - 1},
                  "# unit: Ir\n# caveat: sampled at a grain of 2, so inclusive costs are "
                  "approximate\nb;f 2\n");
}

static void test_text_that_just_fits_is_left_alone(void)
{
    const char *text = "a;f 1000\nb;f 1\nc;f 0.5\n";
    check_fitted(text, strlen(text), text);
}

// Giving them to the heaviest would leave only a.
static void test_light_stacks_get_their_share(void)
{
    check_fitted("a;f 2\nb;f 1\nc;f 1\nd;f 1\ne;f 1\n", 18, "a;f 2\nc;f 2\ne;f 2\n");
}

static void test_no_cost_changes_its_thread(void)
{
    check_fitted("[t tid=1];a;f 1\n[t tid=1];b;f 5\n[t tid=2];a;f 1\n", 32,
                 "[t tid=1];b;f 6\n[t tid=2];a;f 1\n");
}

static void test_the_lightest_give_way_first(void)
{
    const char *text = "[t tid=1];a;b;c;d;e 1\nu;v;w;x;y 8\n";
    check_fitted(text, 33, "[t tid=1];c;d;e 1\nu;v;w;x;y 8\n");
    check_fitted(text, 26, "[t tid=1];e 1\nu;v;w;x;y 8\n");
    check_fitted(text, 22, "[t tid=1];e 1\nw;x;y 8\n");
    check_fitted(text, 17, "[other] 1\ny 8\n");
    check_fitted(text, 10, "[other] 9\n");
}

static struct stack_tree random_tree(uint64_t *seed, uint64_t functions)
{
    struct stack_tree tree = stack_tree_make();
    struct buf name = {0};
    uint64_t bound = (uint64_t)1 << check_random(seed, 54);
    for (int i = 0; i < 500; i++) {
        name.size = 0;
        buf_printf(&name, "f%" PRIu64, check_random(seed, functions));
        uint32_t node = stack_tree_child(&tree, (uint32_t)check_random(seed, tree.nodes.count),
                                         frames_add_name(&tree.frames, buf_span(&name)));
        CHECK(stack_tree_add(&tree, 0, node, 1 + check_random(seed, bound), NOWHERE));
    }
    buf_free(&name);
    return tree;
}

// A share is under two grains.
static void test_every_subtree_is_right_to_a_share(uint64_t seed)
{
    uint64_t functions = 1 + seed % 3;
    struct stack_tree tree = random_tree(&seed, functions);
    uint64_t *truth = stack_tree_totals(&tree),
             grain = 1 + stack_tree_total(&tree) / (1 + check_random(&seed, 300));
    struct stack_sampler sampler = stack_sampler_make(&tree);
    stack_sampler_pick(&sampler, grain);
    CHECK(sampler.picks.count <= stack_tree_total(&tree) / grain + functions);

    uint64_t self[3] = {0};
    for (uint32_t node = 1; node < tree.nodes.count; node++) {
        self[tree.nodes.at[node].frame] += stack_tree_self(&tree, node);
        *event_slot(tree.events.at, node) = 0;
    }
    for (size_t i = 0; i < sampler.picks.count; i++) {
        struct stack_pick pick = sampler.picks.at[i];
        self[tree.nodes.at[pick.node].frame] -= *event_slot(tree.events.at, pick.node) =
            pick.weight;
    }
    CHECK(self[0] == 0 && self[1] == 0 && self[2] == 0);
    uint64_t *found = stack_tree_totals(&tree);
    for (uint32_t node = 0; node < tree.nodes.count; node++)
        CHECK(MAX(found[node], truth[node]) - MIN(found[node], truth[node]) <
              2 * grain * functions);
    free(found);
    free(truth);
    stack_sampler_free(&sampler);
    stack_tree_free(&tree);
}

static void test_any_budget_is_kept(uint64_t seed)
{
    struct stack_tree tree = random_tree(&seed, 1 + seed);
    uint64_t total = stack_tree_total(&tree),
             budget = 30 + check_random(&seed, (uint64_t)1 << (4 + seed % 11));
    struct output out = {0};
    CHECK(collapsed_write(&tree, &(struct collapsed_options){true, budget}, &out));
    struct stack_tree again = check_tree_of(buf_string(&out.buf));
    CHECK(out.buf.size <= budget && stack_tree_total(&again) == total);
    stack_tree_free(&again);
    buf_free(&out.buf);
    stack_tree_free(&tree);
}

int main(void)
{
    test_the_header_counts();
    test_text_that_just_fits_is_left_alone();
    test_light_stacks_get_their_share();
    test_no_cost_changes_its_thread();
    test_the_lightest_give_way_first();
    for (uint64_t seed = 1; seed <= 300; seed++) {
        test_every_subtree_is_right_to_a_share(seed);
        test_any_budget_is_kept(seed);
    }
    return 0;
}
