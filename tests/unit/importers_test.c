// Random stacks, written as each profiler would write them, are read as those stacks.
#include "check.h"

#include <inttypes.h>

#include "format/nimprof/read.h"
#include "format/perf/read.h"
#include "format/pprof/read.h"
#include "format/pprof/write.h"

#define PICK(seed, array) (array)[check_random(seed, COUNT_OF(array))]

// nimprof shortens a stack of more frames.
enum { MOST_DEPTH = 16, SAMPLES = 12 };

struct sample {
    const char *frames[MOST_DEPTH]; // innermost first
    size_t depth;
    uint64_t weight;
};

static struct sample random_sample(uint64_t *seed, const char *const *names, size_t count)
{
    struct sample sample = {.depth = 1 + check_random(seed, 1 + check_random(seed, MOST_DEPTH)),
                            .weight = 2 + check_random(seed, 1000000)};
    for (size_t i = 0; i < sample.depth; i++)
        sample.frames[i] = names[check_random(seed, count)];
    return sample;
}

static void add_stack(struct buf *stacks, const struct sample *sample)
{
    for (size_t i = sample->depth; i-- > 0;)
        buf_printf(stacks, "%s%c", sample->frames[i], i ? ';' : ' ');
    buf_printf(stacks, "%" PRIu64 "\n", sample->weight);
}

// Frees all three.
static void check_outcome(struct stack_tree *tree, struct buf *profile, struct buf *stacks)
{
    struct stack_tree expected = check_tree_of(buf_string(stacks));
    check_same_stacks(tree, &expected);
    buf_free(profile);
    buf_free(stacks);
}

// What `perf script -F` may add to its lines, or leave out.
struct perf_fields {
    bool pid, cpu, time, offset, source;
};

static void add_perf_sample(uint64_t *seed, struct perf_fields fields, const char *command,
                            const struct sample *sample, struct buf *text)
{
    static const char *const objects[] = {"/opt/shop", "/opt/my shop (old)/a.so", "inlined",
                                          "[kernel.kallsyms]", "/tmp/a.so (deleted)"};
    int tid = 1 + (int)check_random(seed, 200000);
    if (fields.pid)
        buf_printf(text, "%s %5d/%-5d ", command, 4711, tid);
    else
        buf_printf(text, "%s %5d ", command, tid);
    buf_printf(text, "%s%s%10" PRIu64 " cycles:u: \n", fields.cpu ? "[001] " : "",
               fields.time ? "   12.500000: " : "", sample->weight);
    for (size_t i = 0; i < sample->depth; i++)
        buf_printf(text, "\t%16" PRIx64 " %s%s (%s)\n%s", check_random(seed, UINT64_MAX) >> i * 4,
                   sample->frames[i], fields.offset ? "+0x1b" : "", PICK(seed, objects),
                   fields.source ? "  shop.c:12\n" : "");
    buf_add_char(text, '\n');
}

static void test_perf(uint64_t *seed)
{
    static const char *const commands[] = {"shop", "Web Content", "kworker/0:1-ev", "a 1 b", "[x]"};
    static const char *const names[] = {"main",
                                        "add",
                                        "face",
                                        "f(int, char (*)())",
                                        "operator()",
                                        "operator+",
                                        "(anonymous)::g",
                                        "a<b c> const",
                                        "main.(*Cart).Add",
                                        "größe",
                                        "LazyCompile:~f /a.js:1:2"};
    uint64_t bits = check_random(seed, 32);
    struct perf_fields fields = {bits & 1, bits & 2, bits & 4, bits & 8, bits & 16};
    struct buf text = {0}, stacks = {0};
    buf_add_string(&stacks, "# unit: cycles:u\n# event: cycles:u\n");
    for (int i = 0; i < SAMPLES; i++) {
        struct sample sample = random_sample(seed, names, COUNT_OF(names));
        const char *command = PICK(seed, commands);
        add_perf_sample(seed, fields, command, &sample, &text);
        buf_printf(&stacks, "%s;", command);
        add_stack(&stacks, &sample);
    }
    struct stack_tree tree = stack_tree_make();
    CHECK(check_read_tree(buf_span(&text), &perf_format, (struct read_options){0}, &tree));
    check_outcome(&tree, &text, &stacks);
}

static void test_nimprof(uint64_t *seed)
{
    static const char *const names[] = {"main", "%%%", "[]=", "/", ":anonymous", "==", "größe"};
    static const char *const files[] = {"/src/shop.nim", "C:\\my shop\\a.nim", "a: b.nim"};
    struct sample samples[SAMPLES];
    uint64_t unlisted = check_random(seed, 3), total = unlisted, sum = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        samples[i] = random_sample(seed, names, COUNT_OF(names));
        total += samples[i].weight;
    }
    struct buf text = {0}, stacks = {0};
    buf_add_string(&text, "total executions of each stack trace:\n");
    buf_printf(&stacks, "# unit: samples\n[other] %" PRIu64 "\n", unlisted);
    for (size_t i = 0; i < SAMPLES; i++) {
        sum += samples[i].weight;
        buf_printf(&text,
                   "Entry: %zu/%d Calls: %" PRIu64 "/%" PRIu64 " = 1.00%% [sum: %" PRIu64
                   "; %" PRIu64 "/%" PRIu64 " = 1.00%%]\n",
                   i + 1, SAMPLES, samples[i].weight, total, sum, sum, total);
        for (size_t j = 0; j < samples[i].depth; j++)
            buf_printf(&text, "  %s: %s 2/%" PRIu64 " = 1.00%%\n", PICK(seed, files),
                       samples[i].frames[j], total);
        add_stack(&stacks, &samples[i]);
    }
    struct stack_tree tree = stack_tree_make();
    CHECK(check_read_tree(buf_span(&text), &nimprof_format, (struct read_options){0}, &tree));
    check_outcome(&tree, &text, &stacks);
}

static void test_pprof(uint64_t *seed)
{
    static const char *const names[] = {"main", "f (a.go:3)", "f (a.go:9)", "f (b.go:3)", "f", "λ"};
    static const char *const threads[] = {"", "[main tid=1];", "[main tid=2];", "[a b tid=1];"};
    static const char *const headers[] = {"bytes\n# event: space", "bytes\n# event: inuse_space",
                                          "ns\n# event: cpu", "samples\n# event: samples",
                                          "Ir\n# event: Ir"};
    struct buf stacks = {0};
    buf_printf(&stacks, "# unit: %s\n", PICK(seed, headers));
    for (int i = 0; i < SAMPLES; i++) {
        struct sample sample = random_sample(seed, names, COUNT_OF(names));
        buf_add_string(&stacks, PICK(seed, threads));
        add_stack(&stacks, &sample);
    }
    struct stack_tree written = check_tree_of(buf_string(&stacks)), tree = stack_tree_make();
    struct output out = {0};
    CHECK(pprof_write(&written, &(struct pprof_options){NULL, true}, &out));
    stack_tree_free(&written);
    struct read_options options = {.threads = true, .lines = true};
    CHECK(check_read_tree(buf_span(&out.buf), &pprof_format, options, &tree));
    check_outcome(&tree, &out.buf, &stacks);
}

int main(void)
{
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        test_perf(&seed);
        test_nimprof(&seed);
        test_pprof(&seed);
    }
    return 0;
}
