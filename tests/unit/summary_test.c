// A summary made from stacks, and the report of it.
#include "check.h"

#include "summary/from_stacks.h"
#include "view/report_write.h"

static void check_report(const char *stacks, struct report_options options, const char *expected)
{
    struct stack_tree tree = check_tree_of(stacks);
    struct summary summary = {
        {.without_links = !report_needs_links(&options), .pattern = options.pattern}};
    struct output out = {0};
    CHECK(summarize_stacks(&summary, &tree));
    CHECK(report_write(&summary, &options, &out));
    CHECK_TEXT(&out.buf, expected);
    buf_free(&out.buf);
    summary_free(&summary);
    stack_tree_free(&tree);
}

static void test_reports(void)
{
    const char *timed =
        "# unit: ms\n[w tid=1];f (a.R:3);g 2.5\n[w tid=1];f (a.R:4);g;f (a.R:4);g 1\nidle 0\n";
    check_report(timed, (struct report_options){0},
                 "total: 3.50 ms in 3 functions\n\n"
                 "           self        inclusive  file  function\n"
                 "3.50 ms  100.0%  3.50 ms  100.0%  -     g\n"
                 "   0 ns    0.0%  3.50 ms  100.0%  -     [w tid=1]\n"
                 "   0 ns    0.0%  3.50 ms  100.0%  a.R   f\n");
    check_report(timed, (struct report_options){.pattern = "g", .raw = true},
                 "total: 3.5 ms in 3 functions\n\n"
                 "       self    inclusive  function\n"
                 "3.5  100.0%  3.5  100.0%  g\n\n"
                 "          cost  line  file  caller\n"
                 "    2.5  71.4%     3  a.R   f\n"
                 "      1  28.6%     4  a.R   f\n\n"
                 "        cost  file  callee\n"
                 "    1  28.6%  a.R   f\n");
    check_report("a 7\n", (struct report_options){0},
                 "total: 7 in 1 function\n\n"
                 "     self  inclusive  function\n"
                 "7  100.0%  7  100.0%  a\n");
    check_report("# unit: Ir\na 1.5\na;b 1\n", (struct report_options){.top = 1, .json = true},
                 "{\"event\":\"Ir\",\"unit\":\"Ir\",\"caveats\":[],\"total\":2.5,\"headers\":{},"
                 "\"functions\":[\n"
                 "{\"name\":\"a\",\"file\":\"\",\"object\":\"\",\"self\":1.5,\"inclusive\":2.5,"
                 "\"callers\":[],"
                 "\"callees\":[{\"name\":\"b\",\"line\":0,\"cost\":1,\"inclusive\":1}]}]}\n");
}

enum { NAMES = 4 };

// Costs counted line by line.
struct naive {
    uint64_t self[NAMES], inclusive[NAMES], links[NAMES][NAMES];
};

static void add_random_stack(uint64_t *seed, struct buf *text, struct naive *naive)
{
    uint64_t weight = 1 + check_random(seed, 1000), name = NAMES;
    bool seen[NAMES] = {0}, linked[NAMES][NAMES] = {{0}};
    for (uint64_t depth = 1 + check_random(seed, 9); depth; depth--) {
        uint64_t caller = name;
        name = check_random(seed, NAMES);
        buf_printf(text, "%c%c", (char)('a' + name), depth > 1 ? ';' : ' ');
        naive->inclusive[name] += seen[name] ? 0 : weight;
        seen[name] = true;
        if (caller < NAMES && !linked[caller][name]) {
            naive->links[caller][name] += weight;
            linked[caller][name] = true;
        }
        naive->self[name] += depth == 1 ? weight : 0;
    }
    buf_add_number(text, weight);
    buf_add_char(text, '\n');
}

static int letter_of(const struct summary *summary, size_t function)
{
    return summary_identity(summary, function).name.data[0] - 'a';
}

static void test_against_a_naive_count(uint64_t seed)
{
    struct buf text = {0};
    struct naive naive = {{0}};
    for (uint64_t lines = 1 + check_random(&seed, 30); lines; lines--)
        add_random_stack(&seed, &text, &naive);
    struct stack_tree tree = check_tree_of(buf_string(&text));
    struct summary summary = {0};
    CHECK(summarize_stacks(&summary, &tree));
    for (size_t i = 0; i < summary.functions.count; i++) {
        naive.self[letter_of(&summary, i)] -= summary.functions.at[i].self;
        naive.inclusive[letter_of(&summary, i)] -= summary.functions.at[i].inclusive;
    }
    for (size_t i = 0; i < summary.links.count; i++) {
        struct summary_link link = summary.links.at[i];
        CHECK(link.inclusive == link.cost);
        naive.links[letter_of(&summary, link.caller)][letter_of(&summary, link.callee)] -=
            link.cost;
    }
    CHECK(memcmp(&naive, &(struct naive){{0}}, sizeof naive) == 0);
    summary_free(&summary);
    stack_tree_free(&tree);
    buf_free(&text);
}

int main(void)
{
    test_reports();
    for (uint64_t seed = 1; seed <= 300; seed++)
        test_against_a_naive_count(seed);
    return 0;
}
