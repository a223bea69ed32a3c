// A sample, as `jfr print` shows it. chunk.h and metadata.c say how it is stored.
//
//     jdk.ExecutionSample {
//       sampledThread = "main" (javaThreadId = 1)
//       stackTrace = [
//         shop.Shop.tax(long) line: 20
//         shop.Shop.main(String[]) line: 55
//       ]
//     }
#include "format/jfr/read.h"

#include <inttypes.h>

#include "base/limit.h"
#include "format/jfr/samples.h"

// The work that an input may take is the first, and the second for each of its bytes.
#define LEAST_ALLOWANCE (256 * MIB)
enum { MOST_GROWTH = 256 };

// One input.
struct jfr_parser {
    struct input *in;
    struct place place;
    const struct reading *reading;
    struct jfr_settings settings;
    uint64_t allowance;
    uint64_t end;        // the time at which the last chunk did
    const char *trouble; // with the first chunk that was not whole, or NULL
};

#define CUT_OFF "is cut off; copy it again"
#define UNFINISHED                                                                                 \
    "was not finished; stop or dump the recording, and use the file that the JVM then writes"
#define DAMAGED "is damaged"

static void note_trouble(struct jfr_parser *parser, const char *trouble)
{
    parser->in->damaged = true;
    if (!parser->trouble)
        parser->trouble = trouble;
}

static void warn_not_whole(struct jfr_parser *parser, const struct jfr_header *header,
                           struct loss loss)
{
    note_trouble(parser, header->is_unfinished ? UNFINISHED : CUT_OFF);
    if (header->is_unfinished)
        diag_warn_loss(parser->place, loss, "the recording was not finished");
    else
        input_warn_cut_off(parser->in, 0, loss);
}

static void warn_damaged(struct jfr_parser *parser, uint64_t offset, uint64_t size)
{
    note_trouble(parser, DAMAGED);
    diag_warn_loss(parser->place, (struct loss){"left out # byte(s)", size},
                   "the recording is damaged in the chunk at offset %" PRIu64, offset);
}

// Takes all that is left of the input, and returns its size.
static uint64_t skip_rest(struct input *in)
{
    uint64_t start = input_offset(in);
    for (struct span bytes; (bytes = input_peek(in, 1)).size;)
        input_take(in, bytes.size);
    return input_offset(in) - start;
}

static void warn_of_losses(struct jfr_parser *parser, const struct jfr_samples *samples)
{
    const struct jfr_chunk *chunk = samples->chunk;
    if (chunk->is_cut)
        warn_not_whole(parser, &chunk->header,
                       (struct loss){"left out the rest, including the stacks of # sample(s)",
                                     samples->left_out});
    if (samples->lost_bytes) {
        parser->in->damaged = true;
        diag_warn_loss(parser->place, (struct loss){"lost # byte(s)", samples->lost_bytes},
                       "the JVM could not write all its events");
    }
}

static bool check_limits(const struct jfr_values *values, struct place place)
{
    if (values->too_deep)
        return diag_error(place, "a value exceeds the limit of %d levels of nesting",
                          JFR_LIMIT_NESTING);
    return values->allowance > 0 ||
           diag_error(place, "the recording's stacks expand past the limit of %d times its size",
                      MOST_GROWTH);
}

static bool read_chunk(struct jfr_parser *parser, struct jfr_header header, struct span bytes)
{
    uint64_t allowance = add_saturating(parser->allowance, (uint64_t)bytes.size * MOST_GROWTH);
    struct jfr_chunk chunk = {header, {bytes, allowance}, bytes.size < header.size};
    struct jfr_samples samples = {&chunk, &parser->settings};
    jfr_settings_begin(&parser->settings, header.start == parser->end);
    parser->end = header.start + header.duration;
    bool ok = true;
    if (jfr_chunk_index(&chunk) && jfr_samples_read(&samples)) {
        ok = jfr_samples_add(&samples, parser->reading, parser->reading->state, parser->place);
        warn_of_losses(parser, &samples);
    } else if (chunk.is_cut) {
        warn_not_whole(parser, &header, (struct loss){"left out # byte(s)", bytes.size});
    } else {
        warn_damaged(parser, input_offset(parser->in), bytes.size);
    }
    ok = ok && check_limits(&chunk.values, parser->place);
    parser->allowance = chunk.values.allowance;
    free(samples.list.at);
    jfr_values_free(&chunk.values);
    return ok;
}

// Takes a chunk, or else all that is left.
static bool take_chunk(struct jfr_parser *parser, struct span head)
{
    struct input *in = parser->in;
    uint64_t offset = input_offset(in);
    struct jfr_header header = jfr_parse_header(head);
    if (head.size < JFR_HEADER_SIZE && jfr_opens_chunk(head)) {
        warn_not_whole(parser, &(struct jfr_header){0},
                       (struct loss){"left out # byte(s)", skip_rest(in)});
        return true;
    }
    if (jfr_opens_chunk(head) && header.major != 1 && header.major != 2)
        return diag_error(
            parser->place,
            "the recording has format version %u.%u, but only versions 1 and 2 are supported%s",
            header.major, header.minor,
            header.major ? "" : "; record with OpenJDK 8u262 or any later JDK");
    if (jfr_opens_chunk(head) && header.metadata == 0) {
        warn_not_whole(parser, &header, (struct loss){"left out # byte(s)", skip_rest(in)});
        return true;
    }
    if (!jfr_opens_chunk(head) || header.size < JFR_HEADER_SIZE) {
        warn_damaged(parser, offset, skip_rest(in));
        return true;
    }
    if (header.size > LIMIT_DOCUMENT)
        return diag_error(parser->place, "a chunk exceeds the limit of %zu MiB",
                          LIMIT_DOCUMENT / MIB);
    struct span bytes = input_peek(in, header.size);
    bytes.size = MIN(bytes.size, header.size);
    if (in->failed || !read_chunk(parser, header, bytes))
        return false;
    input_take(in, bytes.size);
    // The JVM has written more since its last flush, but not the pools for it.
    if (header.is_unfinished && bytes.size == header.size) {
        bool is_last = !jfr_opens_chunk(input_peek(in, JFR_HEADER_SIZE));
        warn_not_whole(parser, &header,
                       (struct loss){"read up to its last flush, and left out # byte(s)",
                                     is_last ? skip_rest(in) : 0});
    }
    return true;
}

static bool read_file(struct input *in, struct reading *reading)
{
    if (!jfr_opens_chunk(input_peek(in, JFR_HEADER_SIZE)))
        return input_reject(in);
    struct jfr_parser parser = {in, {in->place.file}, reading, .allowance = LEAST_ALLOWANCE};
    struct jfr_events *events = reading->state;
    jfr_events_use(events, reading->options);
    bool ok = true;
    for (struct span head; ok && (head = input_peek(in, JFR_HEADER_SIZE)).size;)
        ok = take_chunk(&parser, head);
    jfr_settings_free(&parser.settings);
    // Among several, such a file is as one chunk among several.
    if (ok && !in->failed && parser.trouble && !events->tallies.count && !in->one_of_several)
        return diag_error(parser.place, "cannot read any samples, because the recording %s",
                          parser.trouble);
    return ok && !in->failed;
}

static void advise_on_depth(const struct stack_tree *tree)
{
    uint64_t *totals = stack_tree_totals(tree), truncated = 0;
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        if (tree->nodes.at[node].depth == 1 &&
            span_is(stack_tree_label(tree, node), FRAME_TRUNCATED))
            truncated += totals[node];
    free(totals);
    unsigned percent = whole_percent(truncated, stack_tree_total(tree));
    if (percent > 0)
        diag_note(
            "%u%% of the cost is in stacks that were cut off, and is shown under " FRAME_TRUNCATED
            "; record with -XX:FlightRecorderOptions=stackdepth=2048, or give "
            "async-profiler a larger jstackdepth",
            percent);
}

static bool finish(struct reading *reading)
{
    struct jfr_events *events = reading->state;
    if (events->tallies.count == 0)
        return diag_error(NOWHERE, "the recording has no samples; record a longer run, with "
                                   "-XX:StartFlightRecording=settings=profile");
    if (!jfr_events_finish(events, reading->tree))
        return false;
    advise_on_depth(reading->tree);
    return true;
}

static void free_state(void *state)
{
    jfr_events_free(state);
}

const struct format jfr_format = {
    .name = "jfr",
    .description = "a JDK Flight Recorder file",
    .advice = "record one with java -XX:StartFlightRecording=filename=FILE",
    .probe = jfr_opens_chunk,
    .state_size = sizeof(struct jfr_events),
    .read = read_file,
    .finish = finish,
    .free = free_state,
};
