#include "record/journal.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>

static uint64_t take_number(struct span *line)
{
    uint64_t number = 0;
    span_to_number(span_split(line, ' '), &number);
    return number;
}

static struct journal_process *process_of(struct journal *journal, uint32_t pid)
{
    uint32_t id = idmap_add(&journal->ids, (struct idmap_key){0, pid}, journal->processes.count);
    if (id == journal->processes.count)
        VEC_PUSH(journal->processes, (struct journal_process){pid, false, span_of("")});
    return &journal->processes.at[id];
}

bool journal_read(struct input *in, void *context)
{
    struct journal *journal = context;
    for (struct span line; input_line(in, &line);) {
        struct span kind = span_split(&line, ' ');
        struct journal_process *process = process_of(journal, (uint32_t)take_number(&line));
        // A quick child may have ended before its parent tells of its start.
        process->ended |= span_is(kind, "end");
        if (span_is(kind, "start")) {
            process->command = arena_copy(&journal->text, line);
        } else if (span_is(kind, "failed")) {
            journal->error = (int)take_number(&line);
        } else if (span_is(kind, "wrote")) {
            journal->total += take_number(&line);
            journal->folded += take_number(&line);
            VEC_PUSH(journal->files, arena_copy(&journal->text, line));
        }
    }
    return !in->failed;
}

void journal_warn(const struct journal *journal)
{
    for (size_t i = 0; i < journal->processes.count; i++) {
        struct journal_process process = journal->processes.at[i];
        if (process.ended)
            continue;
        if (kill((pid_t)process.pid, 0) == 0 || errno == EPERM)
            diag_warn(NOWHERE,
                      "process %" PRIu32 " (%.*s) is still running, and is left out; make the "
                      "command wait for it",
                      process.pid, SPAN_SHOW(process.command));
        else
            diag_warn(NOWHERE,
                      "process %" PRIu32 " (%.*s) is left out: it was ended by SIGKILL, changed "
                      "its user, or Valgrind failed or skipped it",
                      process.pid, SPAN_SHOW(process.command));
    }
    if (journal->folded)
        diag_warn(NOWHERE,
                  "the tree passed its limit of nodes or of depth, so %.3g%% of the cost has lost "
                  "its callers, and is under [folded]; self costs stay exact, and --max-nodes "
                  "allows more nodes",
                  100 * (double)journal->folded / (double)journal->total);
}

void journal_free(struct journal *journal)
{
    free(journal->processes.at);
    free(journal->files.at);
    idmap_free(&journal->ids);
    arena_free(&journal->text);
}
