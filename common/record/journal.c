// SO_PASSCRED is Linux's.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "record/journal.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/diag.h"
#include "record/limit.h"

// How long processes get to end after a signal has ended the command, and how long one that is
// saving may send nothing.
#define PATIENCE_SECONDS 2.0
#define SAVING_SECONDS 10.0

enum { POLL_MS = 100 };

bool journal_open(struct journal *journal)
{
    *journal = (struct journal){-1, -1};
    if (!spool_open(&journal->spool))
        return false;
    int ends[2], on = 1;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0 ||
        setsockopt(ends[0], SOL_SOCKET, SO_PASSCRED, &on, sizeof on) != 0)
        return diag_error(NOWHERE, "cannot make a socket: %s", strerror(errno));
    journal->socket = ends[0];
    journal->tool_socket = ends[1];
    return true;
}

static uint64_t take_number(struct span *message)
{
    uint64_t number = 0;
    span_to_number(span_split(message, ' '), &number);
    return number;
}

static struct journal_process *process_of(struct journal *journal, uint32_t pid,
                                          struct span command)
{
    uint32_t id = idmap_add(&journal->ids, (struct idmap_key){0, pid}, journal->processes.count);
    if (id == journal->processes.count)
        VEC_PUSH(journal->processes, (struct journal_process){pid, JOURNAL_RUNNING, command});
    return &journal->processes.at[id];
}

static void take_piece(struct journal *journal, struct journal_process *process, struct span bytes)
{
    int error = spool_add(&journal->spool, bytes, &process->arriving);
    if (error) {
        journal->error = error;
        process->lost_piece = true;
    }
}

static void take_profile(struct journal *journal, struct journal_process *process, struct span sums)
{
    if (process->arriving.count && !process->lost_piece) {
        journal->profile_count++;
        journal->total += take_number(&sums);
        journal->folded += take_number(&sums);
        for (size_t i = 0; i < process->arriving.count; i++)
            VEC_PUSH(journal->profiles, process->arriving.at[i]);
    }
    process->state = JOURNAL_RUNNING;
}

static void take_heap(struct journal_heap *heap, struct span totals)
{
    heap->seen++;
    heap->allocs += take_number(&totals);
    heap->allocated += take_number(&totals);
    uint64_t peak = take_number(&totals);
    heap->peak += peak;
    heap->largest_peak = MAX(heap->largest_peak, peak);
    heap->leaked += take_number(&totals);
    heap->mapped += take_number(&totals);
}

static void take_lines(struct journal *journal, struct span word)
{
    static const char *const words[] = {[JOURNAL_NO_LINES] = "other",
                                        [JOURNAL_NO_RUST_LINES] = "rust",
                                        [JOURNAL_NO_NIM_LINES] = "nim",
                                        [JOURNAL_HAS_LINES] = "found",
                                        [JOURNAL_LACKS_FILES] = "fileless"};
    for (enum journal_lines lines = journal->lines; lines < COUNT_OF(words); lines++)
        if (span_is(word, words[lines]))
            journal->lines = lines;
}

static void take_message(struct journal *journal, uint32_t pid, struct span message)
{
    struct journal_process *process = process_of(journal, pid, span_of(""));
    struct span kind = span_split(&message, ' ');
    if (span_is(kind, "data")) {
        take_piece(journal, process, message);
    } else if (span_is(kind, "start")) {
        process->command = arena_copy(&journal->text, message);
        process->state = JOURNAL_RUNNING;
    } else if (span_is(kind, "fork")) {
        // In a namespace of its own, a process has other ids.
        if (take_number(&message) == pid)
            process_of(journal, (uint32_t)take_number(&message), process->command);
    } else if (span_is(kind, "saving")) {
        process->state = JOURNAL_SAVING;
        process->arriving.count = 0;
        process->lost_piece = false;
    } else if (span_is(kind, "saved")) {
        take_profile(journal, process, message);
    } else if (span_is(kind, "heap")) {
        take_heap(&journal->heap, message);
    } else if (span_is(kind, "no-allocator")) {
        if (journal->heap.unseen++ == 0)
            journal->heap.first_unseen = process->command;
    } else if (span_is(kind, "lines")) {
        take_lines(journal, message);
    } else if (span_is(kind, "exec")) {
        process->state = JOURNAL_EXEC;
    } else if (span_is(kind, "unreachable")) {
        process->state = JOURNAL_UNREACHABLE;
    } else if (span_is(kind, "unpaused")) {
        journal->unpaused += take_number(&message);
    } else if (span_is(kind, "threads")) {
        process->thread_limit = take_number(&message);
    } else if (span_is(kind, "end")) {
        process->state = JOURNAL_ENDED;
        process->has_failed |= span_is(message, "failed");
    }
}

bool journal_receive(struct journal *journal)
{
    char bytes[RECORD_MESSAGE_SIZE];
    struct ucred sender;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof sender)];
    struct msghdr message = {.msg_iov = &(struct iovec){bytes, sizeof bytes},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    ssize_t size = recvmsg(journal->socket, &message, MSG_DONTWAIT);
    const struct cmsghdr *credentials = size > 0 ? CMSG_FIRSTHDR(&message) : NULL;
    if (!credentials)
        return false;
    memcpy(&sender, CMSG_DATA(credentials), sizeof sender);
    take_message(journal, (uint32_t)sender.pid, (struct span){bytes, (size_t)size});
    return true;
}

static bool is_alive(const struct journal_process *process)
{
    return kill((pid_t)process->pid, 0) == 0 || errno == EPERM;
}

static bool is_any_alive(const struct journal *journal, enum journal_state state)
{
    for (size_t i = 0; i < journal->processes.count; i++)
        if (journal->processes.at[i].state == state && is_alive(&journal->processes.at[i]))
            return true;
    return false;
}

void journal_drain(struct journal *journal, bool patient)
{
    double start = clock_seconds(), last_message = start;
    for (;;) {
        while (journal_receive(journal))
            last_message = clock_seconds();
        bool ending =
            patient && clock_seconds() - start < PATIENCE_SECONDS &&
            (is_any_alive(journal, JOURNAL_RUNNING) || is_any_alive(journal, JOURNAL_EXEC));
        bool saving = clock_seconds() - last_message < SAVING_SECONDS &&
                      is_any_alive(journal, JOURNAL_SAVING);
        if (!ending && !saving)
            break;
        poll(&(struct pollfd){journal->socket, POLLIN}, 1, POLL_MS);
    }
    // Those that go on must not wait for us to read.
    shutdown(journal->socket, SHUT_RD);
    while (journal_receive(journal))
        continue;
}

#define PROCESS "process %" PRIu32 " (%.*s) "
#define PROCESS_SHOW(process) (process)->pid, SPAN_SHOW((process)->command)

static void warn_of_process(const struct journal_process *process)
{
    if (process->thread_limit)
        diag_warn(NOWHERE,
                  PROCESS "exceeded the limit of %" PRIu64
                          " threads and was terminated, so its profile stops there; to allow more, "
                          "set VALGRIND_OPTS=--max-threads=N",
                  PROCESS_SHOW(process), process->thread_limit);
    else if (process->state == JOURNAL_UNREACHABLE)
        diag_warn(
            NOWHERE,
            PROCESS
            "executed a program that was not recorded: after changing its user or root directory, "
            "the process could not access Valgrind or cg-record's libexec directory",
            PROCESS_SHOW(process));
    else if (is_alive(process))
        diag_warn(NOWHERE,
                  PROCESS
                  "is still running, so it is not in the profile; make the command wait for it",
                  PROCESS_SHOW(process));
    else if (process->state == JOURNAL_EXEC)
        diag_warn(
            NOWHERE,
            PROCESS
            "executed a program that was not recorded: Valgrind skipped it or could not start it",
            PROCESS_SHOW(process));
    else
        diag_warn(NOWHERE,
                  PROCESS "is not in the profile: it was killed by SIGKILL, or Valgrind failed",
                  PROCESS_SHOW(process));
}

static bool has_ended_well(const struct journal_process *process)
{
    return process->state == JOURNAL_ENDED && !process->thread_limit;
}

bool journal_is_complete(const struct journal *journal)
{
    for (size_t i = 0; i < journal->processes.count; i++)
        if (!has_ended_well(&journal->processes.at[i]))
            return false;
    return !journal->error;
}

size_t journal_failed_children(const struct journal *journal)
{
    size_t count = 0;
    for (size_t i = 1; i < journal->processes.count; i++)
        count += journal->processes.at[i].has_failed;
    return count;
}

void journal_warn(const struct journal *journal)
{
    for (size_t i = 0; i < journal->processes.count; i++)
        if (!has_ended_well(&journal->processes.at[i]))
            warn_of_process(&journal->processes.at[i]);
    if (journal->folded)
        diag_warn(NOWHERE,
                  "the call tree reached its limit on nodes or depth, so %.3g%% of the cost is "
                  "shown under [folded], without its callers; self costs are still exact; to allow "
                  "more nodes, raise --max-nodes",
                  100 * (double)journal->folded / (double)journal->total);
}

void journal_free(struct journal *journal)
{
    close(journal->socket);
    close(journal->tool_socket);
    close(journal->spool.file);
    for (size_t i = 0; i < journal->processes.count; i++)
        free(journal->processes.at[i].arriving.at);
    free(journal->processes.at);
    free(journal->profiles.at);
    idmap_free(&journal->ids);
    arena_free(&journal->text);
}
