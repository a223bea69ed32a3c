#include "format/massif/run.h"

#include "base/limit.h"

#define COMMAND "cmd:"
#define END_OF_HEADER "time_unit: "

struct massif_parser {
    struct massif_run *run;
    struct input *in;
    struct massif_snapshot snapshot; // being read
    bool has_snapshots, is_skipping; // the rest of a damaged one
};

// Cachegrind's files begin with the same two keys.
bool massif_opens_run(struct span line, struct span rest)
{
    if (!span_starts(line, MASSIF_OPENING))
        return false;
    while (rest.size) {
        line = input_strip_line(span_split(&rest, '\n'));
        if (span_starts(line, MASSIF_OPENING) || span_starts(line, END_OF_HEADER))
            break;
    }
    return span_starts(line, END_OF_HEADER);
}

static void read_header(struct massif_run *run, struct input *in, struct span line)
{
    span_skip(&line, MASSIF_OPENING);
    buf_set(&run->description, span_trim(line));
    run->is_xtree = span_starts(span_trim(line), "xtree.");
    while (input_line(in, &line) && !span_starts(line, END_OF_HEADER)) {
        if (run->command.size == 0)
            span_skip(&line, COMMAND);
        else if (span_trim(line).size)
            buf_add_char(&run->command, ' ');
        buf_add(&run->command, span_trim(line));
    }
}

// Massif looks for a peak only when memory is freed, so a heap that grows until the program ends
// leaves the mark on an earlier and smaller snapshot.
static bool is_better(const struct massif_snapshot *later, const struct massif_snapshot *kept)
{
    uint64_t size = massif_snapshot_size(later), kept_size = massif_snapshot_size(kept);
    if (kept->is_peak)
        return massif_outgrows(size, kept_size);
    return later->is_peak ? !massif_outgrows(kept_size, size) : size > kept_size;
}

static bool end_snapshot(struct massif_parser *parser)
{
    struct massif_run *run = parser->run;
    struct massif_snapshot *snapshot = &parser->snapshot;
    run->largest = MAX(run->largest, massif_snapshot_size(snapshot));
    if (snapshot->nodes.count && (run->is_xtree || run->kept.count == 0)) {
        VEC_PUSH(run->kept, *snapshot);
        *snapshot = (struct massif_snapshot){0};
    } else if (snapshot->nodes.count && is_better(snapshot, run->kept.at)) {
        struct massif_snapshot worse = *run->kept.at;
        *run->kept.at = *snapshot;
        *snapshot = worse;
    }
    massif_snapshot_clear(snapshot);
    return run->kept.count <= LIMIT_COLUMNS ||
           diag_error(parser->in->place, "the events exceed the limit of %d", LIMIT_COLUMNS);
}

static bool read_line(struct massif_parser *parser, struct span line)
{
    struct massif_snapshot *snapshot = &parser->snapshot;
    if (massif_snapshot_add(snapshot, line)) {
        parser->has_snapshots = true;
        parser->is_skipping = false;
        return snapshot->due != MASSIF_WHOLE || end_snapshot(parser);
    }
    if (!parser->is_skipping)
        diag_warn(parser->in->place,
                  "unexpected line; skipped everything from here to the next snapshot");
    parser->in->damaged = parser->run->is_damaged = true;
    if (!end_snapshot(parser))
        return false;
    parser->is_skipping = !massif_snapshot_add(snapshot, line);
    return true;
}

bool massif_run_read(struct massif_run *run, struct input *in, struct span *next)
{
    struct massif_parser parser = {run, in};
    run->place = (struct place){in->place.file};
    read_header(run, in, *next);
    *next = span_of("");
    bool ok = true, is_cut = false;
    for (struct span line; ok && next->size == 0 && input_line(in, &line);) {
        span_chop_while(&line, is_blank);
        if (span_starts(line, MASSIF_OPENING)) {
            *next = line;
        } else if (line.size) {
            // A comment announces a snapshot, and so is never the last line.
            is_cut = span_starts(line, "#") || (in->unterminated && !massif_line_seems_whole(line));
            ok = is_cut || read_line(&parser, line);
        }
    }
    if (is_cut || parser.snapshot.due != MASSIF_NUMBER || !parser.has_snapshots) {
        input_warn_cut_off(in, in->place.line,
                           (struct loss){"# run(s) may be missing the snapshot needed", 1});
        run->is_damaged = true;
    }
    ok = ok && end_snapshot(&parser) && !in->failed;
    massif_snapshot_free(&parser.snapshot);
    return ok;
}

void massif_run_free(struct massif_run *run)
{
    for (size_t i = 0; i < run->kept.count; i++)
        massif_snapshot_free(&run->kept.at[i]);
    free(run->kept.at);
    buf_free(&run->description);
    buf_free(&run->command);
}
