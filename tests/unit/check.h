// What the unit tests and the fuzzers share: assertions, and the promises that hold on any input.
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include "base/cli.h"
#include "demangle/lean/name.h"
#include "demangle/scanner.h"
#include "format/callgrind/runs.h"
#include "format/format.h"

// Aborts, which a fuzzer sees too.
#define CHECK(condition) ((condition) ? (void)0 : check_failed(#condition, __FILE__, __LINE__))

_Noreturn void check_failed(const char *condition, const char *file, int line);

// The buffer holds this text. A failure shows what it does hold.
#define CHECK_TEXT(buf, text)                                                                      \
    (span_is(buf_span(buf), text) ? (void)0 : check_failed(buf_string(buf), __FILE__, __LINE__))

// All that a profile can hold.
#define CHECK_EVERYTHING                                                                           \
    ((struct read_options){.all_events = true, .calls = true, .threads = true, .lines = true})

// Runs a reader on bytes, and drops its warnings.
bool check_read(struct span bytes, cli_reader *read, void *context);

// Reads bytes as the only input in a format, and adds them to `tree`. Damage marks that, as the
// loader would.
bool check_read_tree(struct span bytes, const struct format *format, struct read_options options,
                     struct stack_tree *tree);

// The same, with a check of the stacks' text. Returns their total, or 0 if the bytes are refused.
uint64_t check_read_total(struct span bytes, const struct format *format,
                          struct read_options options);

// The same for a summary, which is not finished.
bool check_read_summary(struct span bytes, const struct format *format, struct summary *summary);

// Hands over each graph of a callgrind file. It is a reader, for a struct callgrind_options.
bool check_read_graphs(struct input *in, void *options);

// Reads a Firefox Profiler profile as stacks, and checks their text. False if it is refused.
bool check_fxprof_total(struct span profile, bool threads, uint64_t *total);

// The `fill` of a deflate_source, for a struct span that it uses up.
bool check_fill(void *bytes, struct buf *piece, size_t size);

// Adds a snapshot with this body and no comment.
void check_add_snapshot(struct buf *out, struct span body);

// A seeded generator: the next number below `bound`.
uint64_t check_random(uint64_t *state, uint64_t bound);

// The tree of these collapsed stacks.
struct stack_tree check_tree_of(const char *text);

// The tree's text is this, with its header, threads and lines. Frees the tree.
void check_text_of(struct stack_tree *tree, const char *text);

// The two have the same text and header. Frees both.
void check_same_stacks(struct stack_tree *tree, struct stack_tree *expected);

// The tree's text has the tree's total, and reads back as the same text. Its labels are escaped.
void check_collapsed_output(struct stack_tree *tree);

// The two agree in all but their ids, and the nodes that have no value at or below them.
void check_same_model(const struct stack_tree *a, const struct stack_tree *b);

// The tree, which has weight, is written in a form that the probe knows, and reads back the same.
void check_tree_form(struct stack_tree *tree);

// Its flame graph has no markup from the input, and no character that XML does not allow. `choice`
// varies the options.
void check_flame(struct stack_tree *tree, size_t choice);

// The input, which is a profile with weight, has lines that add up to its total, or none.
void check_lines(struct span input, const struct format *format);

// The same input keeps its total through each writer and view.
void check_writers(struct span input, const struct format *format);

// The input has one total whatever else is read, and its lines add up to that.
void check_heap_profile(struct span input, const struct format *format);

// A DIFFERENCE_SUMMARY with weight differs in nothing from its own baseline. Frees it.
void check_baseline(struct summary *summary);

// The outline fits its room, each row stands where it says it does, and all that is heavier than
// what was left out is in a row or is counted as skipped.
void check_outline(const struct stack_tree *tree, size_t room, uint64_t least);

// The frame that a node of the graph has in a tree of names only.
uint32_t check_frame_of(struct stack_tree *tree, const struct call_graph *graph, uint32_t node);

// Unfolded within `budget`, the graph keeps its total and every self cost, and gains no call.
void check_unfolding(const struct call_graph *graph, uint64_t budget);

// Summed, the graph keeps its total, no inclusive cost of an exact graph exceeds that, and
// webgrind's file of it reads back.
void check_summary(const struct call_graph *graph);

// Demangled, a text has as many lines as before; a line without an underscore is unchanged; and a
// line of collapsed stacks keeps its weight and its number of frames. `twin` is for the second
// thread.
void check_filter(struct language language, struct language twin, struct span text);

void check_same_lean_name(const struct lean_name *a, const struct lean_name *b);

#endif
