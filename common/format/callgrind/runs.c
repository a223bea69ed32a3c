#include "format/callgrind/runs.h"

#include <inttypes.h>

#include "format/callgrind/part.h"

// Whether a run that has no marker of its own is a profile, and not the output of the program whose
// profile follows.
static bool is_credible(const struct callgrind_run *run)
{
    const struct callgrind_origin *origin = &run->origin;
    if (origin->creator == CREATOR_CACHEGRIND)
        return origin->junk == 0 || run->part.has_summary;
    if (origin->marked || origin->creator >= CREATOR_VALGRIND)
        return true;
    return origin->creator && origin->junk + run->damage.bad_lines.count == 0;
}

// Fails if the run holds pieces of several processes. Each gives its ids a meaning of its own, so
// no part of such a run can be trusted.
static bool check_unmixed(const struct callgrind_runs *runs)
{
    const struct callgrind_run *run = &runs->run;
    const struct callgrind_damage *damage = &run->damage;
    struct place place = {runs->in->place.file, 0};
    bool garbled = damage->bad_lines.count || damage->unknown_ids.count || damage->disorder.count ||
                   damage->extra_ends.count || (run->forks.repeating && run->part.ended);
    if (garbled && intern_count(&run->forks.lines))
        return diag_error(place,
                          "the processes of a pcntl_fork wrote into each other's lines; have "
                          "the parent wait for each child before it goes on, or profile "
                          "the child's work in a script of its own");
    if (runs->interrupted && (damage->extra_ends.count || damage->wrong_totals.count))
        return diag_error(place,
                          "processes wrote into each other's lines, as after a fork; give "
                          "each a file, by %s",
                          run->origin.creator == CREATOR_XDEBUG
                              ? "%p in xdebug.profiler_output_name"
                              : "%p in Valgrind's out-file option, or record with cg-record");
    return true;
}

static void hand_over(struct callgrind_runs *runs)
{
    struct callgrind_run *run = &runs->run;
    if (!runs->reader->take) {
        runs->found = true;
        for (struct span names = buf_span(&run->events), name; (name = span_word(&names)).size;)
            intern_add(&runs->reader->events, name);
        return;
    }
    // An overflow has left costs out of the total that are still in the records.
    if (!run->damage.overflows.count && !php_finish(&run->forks, &run->fibers, &run->graph))
        callgrind_damage_note(&run->damage, &run->damage.recordless, 0);
    if (!check_unmixed(runs)) {
        runs->failed = true;
    } else if (run->graph.nodes.count) {
        runs->found = true;
        runs->failed = !callgrind_reader_take(runs->reader, run, runs->in);
    } else if (run->damage.cut_off) {
        callgrind_damage_report(&run->damage, runs->in, 0);
    } else {
        runs->saw_idle_part = true;
    }
}

static void end_run(struct callgrind_runs *runs, bool before_marker)
{
    struct callgrind_run *run = &runs->run;
    if (run->open && !runs->failed) {
        if (!before_marker || is_credible(run))
            hand_over(runs);
        else if (run->graph.total)
            diag_note("%s: took all before '" CALLGRIND_MARKER "' for the program's own output",
                      runs->in->place.file);
    }
    if (run->forks.later && !runs->failed)
        diag_note("%s: the calls before pcntl_fork count once; up to %" PRIu64 " of the self cost "
                  "of the functions that were running then counts more than once",
                  runs->in->place.file, run->forks.shared);
    callgrind_run_close(run);
}

bool callgrind_runs_fork(struct callgrind_runs *runs)
{
    callgrind_part_end(&runs->run);
    if (!runs->failed)
        hand_over(runs);
    if (runs->failed)
        return false;
    callgrind_run_fork(&runs->run);
    callgrind_header_clear(&runs->header);
    return true;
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
        bool unfinished = run->open && callgrind_part_awaits_end(run);
        end_run(runs, header->origin.marked || header->origin.creator == CREATOR_VALGRIND);
        runs->interrupted |= unfinished;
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
