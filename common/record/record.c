// realpath is an XSI function.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)

#include "record/record.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/output.h"
#include "record/child.h"
#include "record/journal.h"
#include "record/locate.h"

#define JOURNAL "journal"

// As shells have them.
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

struct recording {
    struct cli_words command;
    uint64_t most_nodes;
    int output;      // the profile's descriptor
    struct buf tool; // Valgrind's option for it
    char folder[PATH_MAX];
};

static bool make_folder(struct recording *recording)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    struct buf path = {0};
    buf_printf(&path, "%s/cg-record.XXXXXX", parent);
    // A process may change its directory.
    bool ok = (mkdtemp(path.data) && realpath(path.data, recording->folder)) ||
              diag_error((struct place){parent}, "cannot make a temporary folder: %s; set TMPDIR",
                         strerror(errno));
    buf_free(&path);
    return ok;
}

// A process that is still running may add a file meanwhile.
static void remove_folder(const char *path)
{
    bool removed_any = true;
    for (DIR *folder; removed_any && rmdir(path) != 0 && (folder = opendir(path));) {
        removed_any = false;
        for (const struct dirent *entry; (entry = readdir(folder));)
            removed_any |= unlinkat(dirfd(folder), entry->d_name, 0) == 0;
        closedir(folder);
    }
}

static int run_valgrind(void *context)
{
    struct recording *recording = context;
    struct buf folder = {0}, journal = {0}, nodes = {0};
    buf_printf(&folder, "--out-dir=%s", recording->folder);
    buf_printf(&journal, "--journal=%s/" JOURNAL, recording->folder);
    buf_printf(&nodes, "--max-nodes=%" PRIu64, recording->most_nodes);
    const char *fixed[] = {"valgrind",
                           buf_string(&recording->tool),
                           "--quiet",
                           "--vgdb=no",
                           "--trace-children=yes",
                           folder.data,
                           journal.data,
                           nodes.data,
                           "--"};
    struct cli_words words = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        VEC_PUSH(words, fixed[i]);
    for (size_t i = 0; i < recording->command.count; i++)
        VEC_PUSH(words, recording->command.at[i]);
    VEC_PUSH(words, NULL);

    bool ready = close(creat(strchr(journal.data, '=') + 1, 0600)) == 0 &&
                 (recording->output != STDOUT_FILENO || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0);
    if (ready)
        execvp(words.at[0], (void *)words.at);
    diag_exit(EXIT_BAD, "cannot start valgrind: %s", strerror(errno));
}

static bool copy_profile(struct input *in, void *context)
{
    struct output *out = context;
    for (struct span bytes; (bytes = input_peek(in, 1)).size; input_take(in, bytes.size)) {
        buf_add(&out->buf, bytes);
        output_step(out);
    }
    return !in->failed;
}

static bool read_file(const char *name, cli_reader *read, void *context)
{
    return cli_read_files((struct cli_words){&name, 1}, read, context);
}

static bool join_profiles(const struct journal *journal, struct output *out)
{
    for (size_t i = 0; i < journal->files.count; i++)
        if (!read_file(journal->files.at[i].data, copy_profile, out))
            return false;
    // callgrind_annotate takes the last summary for that of the file.
    if (journal->files.count > 1)
        buf_printf(&out->buf, "summary: %" PRIu64 "\n", journal->total);
    output_flush(out);
    return true;
}

// What could be saved is written even if that is not all.
static int collect(void *context)
{
    const struct recording *recording = context;
    if (chdir(recording->folder) != 0 || dup2(recording->output, STDOUT_FILENO) < 0)
        diag_exit(EXIT_BAD, "cannot collect the profile from %s: %s", recording->folder,
                  strerror(errno));
    struct output out = output_open(OUTPUT_TEXT);
    struct journal journal = {0};
    bool ok = read_file(JOURNAL, journal_read, &journal) && join_profiles(&journal, &out);
    if (ok && journal.error)
        ok = diag_error((struct place){recording->folder},
                        "a process could not save its profile: %s; set TMPDIR",
                        strerror(journal.error));
    else if (ok && journal.files.count == 0)
        ok = diag_error(NOWHERE, "there is no profile: Valgrind failed, or was ended by SIGKILL");
    else if (ok)
        journal_warn(&journal);
    journal_free(&journal);
    return output_close(&out, ok);
}

static int open_output(const char *path)
{
    int file = path ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : STDOUT_FILENO;
    if (file < 0)
        diag_print_error((struct place){path}, "cannot open: %s", strerror(errno));
    return file;
}

// The status of the command, or else of a failure to collect its profile, as waitpid gives them.
// Collecting has a process of its own, so that nothing that ends it leaves the folder behind.
static int record(struct recording *recording, const struct child_signals *signals)
{
    int ran = child_run(signals, run_valgrind, recording);
    int collected = child_run(signals, collect, recording);
    if (collected != CHILD_FAILED && WIFSIGNALED(collected) && WTERMSIG(collected) != SIGPIPE)
        diag_print_error(NOWHERE, "the profile is cut off, by a signal while it was written: %s",
                         strsignal(WTERMSIG(collected)));
    return ran ? ran : collected;
}

int record_command(struct cli_words command, const struct record_options *options)
{
    if (command.count == 0)
        diag_exit(EXIT_USAGE, "give a command to record; see cg-record --help");
    const char *path =
        options->output && strcmp(options->output, "-") != 0 ? options->output : NULL;
    if (!path && isatty(STDOUT_FILENO))
        diag_exit(EXIT_USAGE, "the profile is large, and stdout is a terminal; add -o FILE, or "
                              "| cg2collapsed");
    int error = locate_command(command.at[0]);
    if (error) {
        diag_print_error((struct place){command.at[0]}, "%s",
                         error == ENOENT ? "no such command" : strerror(error));
        return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    }
    if (locate_command("valgrind") != 0)
        diag_exit(EXIT_BAD, "there is no valgrind on PATH; install the package of that name");

    struct recording recording = {command, options->most_nodes};
    struct child_signals signals = child_hold_signals();
    int status = CHILD_FAILED;
    if (locate_tool(&recording.tool) && make_folder(&recording)) {
        if ((recording.output = open_output(path)) >= 0)
            status = record(&recording, &signals);
        remove_folder(recording.folder);
    }
    buf_free(&recording.tool);
    return child_pass_on(status);
}
