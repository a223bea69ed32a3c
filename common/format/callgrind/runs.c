#include "format/callgrind/runs.h"

#include "format/callgrind/part.h"

// Whether a run that has no marker of its own is a profile, and not the output of the program whose
// profile follows.
static bool is_credible(const struct callgrind_run *run)
{
    if (run->origin.marked || run->origin.creator >= CREATOR_VALGRIND)
        return true;
    return run->origin.creator == CREATOR_OTHER &&
           run->origin.junk + run->damage.bad_lines.count == 0;
}

static void end_run(struct callgrind_runs *runs, bool before_marker)
{
    struct callgrind_run *run = &runs->run;
    if (run->open && !runs->failed) {
        if (before_marker && !is_credible(run)) {
            if (run->graph.total)
                diag_note("%s: took all before '" CALLGRIND_MARKER "' for the program's own output",
                          runs->in->place.file);
        } else if (!runs->reader->take) {
            runs->found = true;
            for (struct span names = buf_span(&run->events), name; (name = span_word(&names)).size;)
                intern_add(&runs->reader->events, name);
        } else if (run->graph.nodes.count) {
            runs->found = true;
            runs->failed = !callgrind_reader_take(runs->reader, run, runs->in);
        } else if (run->damage.cut_off) {
            callgrind_damage_report(&run->damage, runs->in, 0);
        } else {
            runs->saw_idle_part = true;
        }
    }
    callgrind_run_close(run);
}

// Valgrind repeats its whole header for each thread, with the same process and other numbers.
static bool continues_run(const struct callgrind_header *header, const struct callgrind_run *run)
{
    const struct callgrind_origin *first = &run->origin;
    bool other_creator = header->origin.creator && header->origin.creator != first->creator;
    bool other_process = header->origin.pid && header->origin.pid != first->pid;
    bool other_part = header->origin.numbered && (header->origin.part != first->part ||
                                                  header->origin.thread != first->thread);
    if (!run->open || other_creator || other_process)
        return false;
    // cg-record opens each run once, and an exec begins another with the same numbers.
    if (first->creator == CREATOR_RECORDER)
        return !header->opens;
    if (header->opens)
        return other_part && first->numbered;
    // A known writer numbers its parts, so new events without a number are another writer's.
    return other_part || !header->has_events || first->creator < CREATOR_VALGRIND;
}

bool callgrind_runs_apply_header(struct callgrind_runs *runs)
{
    struct callgrind_header *header = &runs->header;
    struct callgrind_run *run = &runs->run;
    bool continues = continues_run(header, run);
    bool new_part = callgrind_begins_part(header);
    if (continues ? run->part.closed && !new_part : !header->has_events)
        return false;
    if (run->open && new_part)
        callgrind_part_end(run);
    if (!continues) {
        end_run(runs, header->origin.marked || header->origin.creator == CREATOR_VALGRIND);
        callgrind_run_open(run, header->origin);
    }
    callgrind_part_apply(run, header, runs->reader);
    callgrind_header_clear(header);
    return true;
}

void callgrind_runs_end(struct callgrind_runs *runs, bool in_body)
{
    struct callgrind_run *run = &runs->run;
    // A header that announces a run or a part, and has nothing after it.
    bool dangling =
        runs->header.origin.marked || runs->header.origin.creator || runs->header.origin.numbered;
    if (!in_body && !runs->failed)
        callgrind_runs_apply_header(runs);
    run->damage.cut_off |= dangling && (run->graph.nodes.count || !run->part.has_summary);
    run->damage.cut_off |= input_is_cut_gzip(runs->in);
    if (run->open)
        callgrind_part_end(run);
    end_run(runs, false);
    callgrind_header_clear(&runs->header);
}
