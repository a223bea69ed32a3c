#include "record/record.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io/output.h"
#include "base/text/size.h"
#include "record/child.h"
#include "record/journal.h"
#include "record/locate.h"

// As shells have them.
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

// Bytes. The C library and the dynamic linker map less than this for their own use.
enum { LEAST_NOTED_MAPPINGS = 500000 };

struct recording {
    struct cli_words command;
    const struct record_options *options;
    int output;      // the profile's descriptor
    struct buf tool; // Valgrind's option for it
    struct journal journal;
    int status; // of the command, as waitpid gives it
};

// The text is never freed, since an exec follows.
static const char *number_option(const char *name, uint64_t number)
{
    struct buf option = {0};
    buf_printf(&option, "%s=%" PRIu64, name, number);
    return option.data;
}

static int run_valgrind(void *context)
{
    struct recording *recording = context;
    int socket = recording->journal.tool_socket;
    const char *fixed[] = {"valgrind", buf_string(&recording->tool), "--quiet", "--vgdb=no",
                           "--trace-children=yes",
                           // Or else a thread that spins can keep out the one that it waits for.
                           "--fair-sched=try", number_option("--journal-fd", (uint64_t)socket),
                           number_option("--max-nodes", recording->options->most_nodes),
                           recording->options->paused ? "--paused=yes" : "--paused=no",
                           recording->options->lines ? "--lines=yes" : "--lines=no",
                           recording->options->heap ? "--heap=yes" : "--heap=no"};
    struct cli_words words = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        VEC_PUSH(words, fixed[i]);
    // Valgrind's command line would override the user's choice.
    const char *users = getenv("VALGRIND_OPTS");
    if (!users || !strstr(users, "--max-threads="))
        VEC_PUSH(words,
                 number_option("--max-threads", RECORD_USUAL_THREADS + RECORD_SPARE_THREADS));
    VEC_PUSH(words, "--");
    for (size_t i = 0; i < recording->command.count; i++)
        VEC_PUSH(words, recording->command.at[i]);
    VEC_PUSH(words, NULL);

    if (fcntl(socket, F_SETFD, 0) == 0 &&
        (recording->output != STDOUT_FILENO || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0))
        execvp(words.at[0], (void *)words.at);
    diag_exit(EXIT_BAD, "cannot start valgrind: %s", strerror(errno));
}

static void receive(void *recording)
{
    journal_receive(&((struct recording *)recording)->journal);
}

static const char *why_empty(const struct recording *recording)
{
    if (recording->journal.processes.count == 0)
        return "Valgrind failed to start, or was stopped by a signal";
    if (!journal_is_complete(&recording->journal))
        return "no process saved its data";
    return recording->options->paused
               ? "counting started paused, and the command never turned it on; mark a region as "
                 "described in cg-record(1), or run without --paused"
               : "the command turned counting off and reset the counts to zero";
}

static void note_missing_lines(enum journal_lines lines)
{
    static const char *const flags[] = {[JOURNAL_NO_LINES] = "-g",
                                        [JOURNAL_NO_NIM_LINES] = "--debugger:native",
                                        [JOURNAL_NO_RUST_LINES] =
                                            "-g, or with debug = true in Cargo's profile"};
    if (lines == JOURNAL_LACKS_FILES)
        diag_warn(NOWHERE, "Valgrind cannot tell which file some inlined calls are in, so their "
                           "file is shown as ???; with clang, compile with -gdwarf-4");
    else if (lines != JOURNAL_HAS_LINES)
        diag_note("the program has no debug information, so its own code has no lines; "
                  "compile it with %s, and do not strip it",
                  flags[lines]);
}

static void note_sum_of_peaks(const struct journal_heap *heap)
{
    struct buf text = {0};
    size_add(&text, heap->peak, 0);
    buf_add_string(&text, " in total, and ");
    size_add(&text, heap->largest_peak, 0);
    diag_note("the peak is the sum of several processes or dumps, which peaked at different times: "
              "%s in the largest",
              buf_string(&text));
    buf_free(&text);
}

static void note_mappings(const struct journal_heap *heap)
{
    struct buf size = {0};
    size_add(&size, heap->mapped, 0);
    diag_note(
        "the command also mapped %s directly, which is more than the heap's peak and is not in the "
        "profile; the program may be stripped, or use an allocator that cg-record(1) does not list",
        buf_string(&size));
    buf_free(&size);
}

static void note_heap(const struct journal_heap *heap)
{
    if (heap->seen == 0)
        diag_warn(
            NOWHERE,
            "no known allocator was called, so the profile has no heap data; the program allocates "
            "nothing, is stripped, or uses an allocator that cg-record(1) does not list");
    else if (heap->unseen)
        diag_note("no known allocator was called in %zu of the programs, so they have no heap "
                  "data; the first is %.*s",
                  heap->unseen, SPAN_SHOW(heap->first_unseen));
    if (heap->mapped > MAX(heap->peak, LEAST_NOTED_MAPPINGS))
        note_mappings(heap);
    if (heap->largest_peak < heap->peak)
        note_sum_of_peaks(heap);
}

static bool check_complete(const struct recording *recording)
{
    const struct journal *journal = &recording->journal;
    if (journal->error)
        return diag_error(
            (struct place){journal->spool.folder},
            "a process could not save its profile: %s; set TMPDIR to another directory",
            strerror(journal->error));
    journal_warn(journal);
    if (journal->unpaused && !recording->options->paused)
        diag_note("the command turns counting on after %" PRIu64
                  " instructions, but it was on from the start; to count only the marked region, "
                  "use --paused",
                  journal->unpaused);
    if (journal->profile_count && recording->options->lines)
        note_missing_lines(journal->lines);
    if (journal->profile_count && recording->options->heap)
        note_heap(&journal->heap);
    if (journal->profile_count)
        return true;
    // The warnings name the cause, and an error would drop them.
    diag_flush();
    return diag_error(NOWHERE, "no profile was recorded: %s", why_empty(recording));
}

static void add_heap_totals(const struct journal_heap *heap, struct buf *out)
{
    buf_printf(out, " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64, heap->allocs, heap->allocated,
               heap->peak, heap->leaked);
}

// How the run went, in the lines of format/header.h. They come first, so that a file that is cut
// off has them too.
static void add_opening(const struct recording *recording, struct buf *out)
{
    const struct journal *journal = &recording->journal;
    int status = recording->status;
    bool exited = status != CHILD_FAILED && WIFEXITED(status);
    buf_printf(out, RECORD_FIRST_LINE "# instructions: %" PRIu64 "\n", journal->total);
    if (journal->heap.seen) {
        buf_add_string(out, "# heap:");
        add_heap_totals(&journal->heap, out);
        buf_add_string(out, "\n");
    } else if (recording->options->heap) {
        buf_add_string(out, "# heap: no allocator\n");
    }
    if (status != CHILD_FAILED)
        buf_printf(out, "# exit: %s=%d\n", exited ? "status" : "signal",
                   exited ? WEXITSTATUS(status) : WTERMSIG(status));
    size_t failed = journal_failed_children(journal);
    if (failed)
        buf_printf(out, "# children: failed=%zu\n", failed);
    if (!exited || !journal_is_complete(journal))
        buf_add_string(out, "# caveat: incomplete, so cost is missing\n");
    if (journal->folded)
        buf_add_string(out, "# caveat: sampled, so inclusive costs are approximate\n");
}

// callgrind_annotate takes the last summary for that of the file.
static void add_summary(const struct recording *recording, struct buf *out)
{
    buf_printf(out, "summary: %" PRIu64, recording->journal.total);
    if (recording->options->heap)
        add_heap_totals(&recording->journal.heap, out);
    buf_add_string(out, "\n");
}

// What could be saved is written even if that is not all.
static int write_profile(void *context)
{
    struct recording *recording = context;
    struct journal *journal = &recording->journal;
    if (dup2(recording->output, STDOUT_FILENO) < 0)
        diag_exit(EXIT_BAD, "cannot write the profile: %s", strerror(errno));
    struct output out = output_open(OUTPUT_TEXT);
    if (journal->profile_count) {
        add_opening(recording, &out.buf);
        journal->profiles.at->offset += strlen(RECORD_FIRST_LINE);
        journal->profiles.at->size -= strlen(RECORD_FIRST_LINE);
    }
    bool ok = spool_copy(&journal->spool, &journal->profiles, &out);
    if (ok && journal->profile_count > 1)
        add_summary(recording, &out.buf);
    output_flush(&out);
    return output_close(&out, ok && check_complete(recording));
}

// Our own files must not take the place of a standard one that is closed. The command finds it so.
static void hold_standard_files(void)
{
    int file;
    while ((file = open("/dev/null", O_RDONLY | O_CLOEXEC)) >= 0 && file <= STDERR_FILENO)
        continue;
    close(file);
}

static int open_output(const char *path)
{
    int file = path ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : STDOUT_FILENO;
    if (file < 0)
        diag_print_error((struct place){path}, "cannot open: %s", strerror(errno));
    return file;
}

// The status of the command, or else of a failure to write its profile, as waitpid gives them.
// Writing has a process of its own, so that this one can say if a signal ends it.
static int record(struct recording *recording)
{
    struct child_signals signals = child_hold_signals();
    int ran = child_run(
        &signals, (struct child_work){run_valgrind, receive, recording->journal.socket, recording});
    // A signal to the process group, as from timeout or Ctrl-C, is ending a server's workers too.
    journal_drain(&recording->journal, signals.seen);
    child_absorb_signals(&signals);
    recording->status = ran;
    int wrote = child_run(&signals, (struct child_work){write_profile, .context = recording});
    if (wrote != CHILD_FAILED && WIFSIGNALED(wrote) && WTERMSIG(wrote) != SIGPIPE)
        diag_print_error(
            NOWHERE,
            "the profile is cut off, because a signal arrived while it was being written: %s",
            strsignal(WTERMSIG(wrote)));
    return ran ? ran : wrote;
}

int record_command(struct cli_words command, const struct record_options *options)
{
    if (command.count == 0)
        diag_exit(EXIT_USAGE, "no command to record; see cg-record --help");
    const char *path =
        options->output && strcmp(options->output, "-") != 0 ? options->output : NULL;
    if (!path && isatty(STDOUT_FILENO))
        diag_exit(EXIT_USAGE, "will not write a large profile: stdout is a terminal; use -o FILE, "
                              "or pipe it to collapsed-report");
    int error = locate_command(command.at[0]);
    if (error) {
        diag_print_error((struct place){command.at[0]}, "%s",
                         error == ENOENT ? "command not found" : strerror(error));
        return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    }
    if (locate_command("valgrind") != 0)
        diag_exit(EXIT_BAD, "cannot find valgrind on PATH; install the valgrind package");

    struct recording recording = {command, options};
    int status = CHILD_FAILED;
    hold_standard_files();
    if (locate_tool(&recording.tool)) {
        if (journal_open(&recording.journal) && (recording.output = open_output(path)) >= 0)
            status = record(&recording);
        journal_free(&recording.journal);
    }
    buf_free(&recording.tool);
    return child_pass_on(status);
}
