#include "harness.h"

#include "base/limit.h"
#include "format/collapsed/line.h"
#include "format/collapsed/read.h"
#include "format/collapsed/write.h"
#include "load/probe.h"

// More than the probe looks at first.
enum { LONG_TEXT = 5000 };

static bool probe(struct input *in, void *context)
{
    struct guess *guess = context;
    *guess = probe_input(in, LIMIT_PROBE);
    CHECK(input_offset(in) == 0 && guess->start <= input_pending(in).size);
    CHECK(!probe_refuse(guess, in, &collapsed_format));
    return true;
}

static struct guess guess_of(struct span text)
{
    struct guess guess;
    CHECK(check_read(text, probe, &guess));
    return guess;
}

// It is repeated, so that the probe also sees it with a line cut short.
static void check_taken_for_stacks(struct span stacks)
{
    struct buf text = {0};
    for (size_t least = 1; least <= LONG_TEXT; least *= LONG_TEXT) {
        while (text.size < least)
            buf_add(&text, stacks);
        struct guess guess = guess_of(buf_span(&text));
        CHECK(!probe_is_other(&guess, &collapsed_format));
        CHECK(guess.kind == GUESS_TEXT && guess.start == 0);
    }
    buf_free(&text);
}

// Keeps the lines that collapsed text may have, and says whether any is a stack.
static bool keep_valid_lines(struct span input, struct buf *text)
{
    bool any = false;
    while (input.size) {
        struct span line = span_split(&input, '\n');
        enum collapsed_kind kind = collapsed_line_parse(input_strip_line(line)).kind;
        if (kind == COLLAPSED_NO_STACK || kind == COLLAPSED_NO_WEIGHT ||
            span_index(line, '\0') != SPAN_NONE)
            continue;
        any |= kind == COLLAPSED_STACK;
        buf_add(text, line);
        buf_add_char(text, '\n');
    }
    return any;
}

// Any text can be a name, and so can begin what we write.
static void check_as_names(struct span input)
{
    struct stack_tree tree = stack_tree_make();
    struct output out = {0};
    struct collapsed_options options = {.no_header = input.size % 2};
    event_set_unit(tree.events.at, unit_named(UNIT_SAMPLES));
    do {
        uint32_t frame = frames_add_name(&tree.frames, span_split(&input, '\n'));
        CHECK(stack_tree_add(&tree, 0, stack_tree_child(&tree, STACK_ROOT, frame), 1, NOWHERE));
    } while (input.size);
    CHECK(collapsed_write(&tree, &options, &out));
    check_taken_for_stacks(buf_span(&out.buf));
    buf_free(&out.buf);
    stack_tree_free(&tree);
}

// The probe takes nothing, and never takes valid collapsed text for anything else.
void fuzz(struct span input)
{
    guess_of(input);
    struct buf valid = {0};
    if (keep_valid_lines(input, &valid))
        check_taken_for_stacks(buf_span(&valid));
    buf_free(&valid);
    check_as_names(input);
}
