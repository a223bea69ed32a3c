#include "view/source_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limit.h"
#include "base/text/utf8.h"

#define QUOTE(number) #number
#define TOO_LARGE(mib) "it passes the limit of " QUOTE(mib) " MiB"

// No system opens a longer one, and each of its ends is tried.
enum { LONGEST_PATH = 4096 };

bool source_check_folders(struct cli_words folders)
{
    for (size_t i = 0; i < folders.count; i++) {
        struct stat status;
        int error = stat(folders.at[i], &status) ? errno : S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
        if (error)
            return diag_error(NOWHERE, "--source-dir '%s': %s", folders.at[i], strerror(error));
    }
    return true;
}

time_t source_profile_time(struct cli_words profiles)
{
    time_t oldest = 0;
    for (size_t i = 0; i < MAX(profiles.count, 1); i++) {
        struct stat status;
        bool is_stdin = !profiles.count || strcmp(profiles.at[i], "-") == 0;
        if ((is_stdin ? fstat(STDIN_FILENO, &status) : stat(profiles.at[i], &status)) == 0 &&
            S_ISREG(status.st_mode) && (!oldest || status.st_mtime < oldest))
            oldest = status.st_mtime;
    }
    return oldest;
}

time_t source_object_time(struct span object)
{
    struct stat status;
    return span_starts(object, "/") && stat(object.data, &status) == 0 ? status.st_mtime : 0;
}

static const char *fault_of(const struct stat *status)
{
    if (!S_ISREG(status->st_mode))
        return "it is not a regular file";
    return (uint64_t)status->st_size > SOURCE_LIMIT_MIB * MIB ? TOO_LARGE(SOURCE_LIMIT_MIB) : NULL;
}

// Reads no more than the stated size. That is 0 for the files under /proc, some of which block.
static const char *read_text(struct source_file *file, int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return strerror(errno);
    if (fault_of(&status))
        return fault_of(&status);
    file->changed = status.st_mtime;
    file->text.size = 0;
    for (size_t left = (size_t)status.st_size; left;) {
        ssize_t count = read(fd, buf_room(&file->text, left), left);
        if (count < 0)
            return strerror(errno);
        file->text.size += (size_t)count;
        left = count ? left - (size_t)count : 0;
    }
    return span_index(buf_span(&file->text), '\0') == SPAN_NONE ? NULL : "it is binary, or UTF-16";
}

// Says whether the file was read. Of those that exist and cannot be, the first is remembered.
static bool try_path(struct source_file *file, struct buf *path)
{
    // Merely opening a device can have effects, so its kind is checked before as well as after.
    struct stat status;
    if (stat(buf_string(path), &status) != 0)
        return false;
    const char *fault = fault_of(&status);
    if (!fault) {
        int fd = open(buf_string(path), O_RDONLY | O_NONBLOCK | O_NOCTTY);
        fault = fd < 0 ? strerror(errno) : read_text(file, fd);
        if (fd >= 0)
            close(fd);
    }
    if (!fault || file->is_missing) {
        buf_set(&file->path, buf_span(path));
        file->fault = fault;
        file->is_missing = false;
    }
    return !fault;
}

static bool try_folders(struct source_file *file, struct span recorded, struct cli_words folders)
{
    struct buf ends = {0}, path = {0};
    buf_add(&ends, recorded);
    buf_replace(&ends, 0, '\\', '/');
    bool found = false;
    for (struct span end = buf_span(&ends); !found && end.size; span_split(&end, '/')) {
        for (size_t i = 0; !found && end.data[0] != '/' && i < folders.count; i++) {
            buf_set(&path, span_of(folders.at[i]));
            buf_add_string(&path, span_ends(buf_span(&path), "/") ? "" : "/");
            buf_add(&path, end);
            found = try_path(file, &path);
        }
    }
    buf_free(&ends);
    buf_free(&path);
    return found;
}

static bool find(struct source_file *file, struct span recorded, struct cli_words folders)
{
    if (recorded.size > LONGEST_PATH || span_index(recorded, '\0') != SPAN_NONE)
        return false;
    span_skip(&recorded, "file://");
    struct buf path = {0};
    buf_add(&path, recorded);
    bool found = span_starts(recorded, "/")
                     ? try_path(file, &path) || try_folders(file, recorded, folders)
                     : try_folders(file, recorded, folders) || try_path(file, &path);
    buf_free(&path);
    return found;
}

void source_file_load(struct source_file *file, struct span recorded, struct cli_words folders)
{
    if (file->recorded.size && span_equal(recorded, buf_span(&file->recorded)))
        return;
    buf_set(&file->recorded, recorded);
    buf_set(&file->path, recorded);
    file->fault = "no such file";
    file->is_missing = true;
    file->starts.count = 0;
    if (!find(file, recorded, folders))
        return;
    struct span rest = buf_span(&file->text);
    for (span_skip(&rest, UTF8_BOM); rest.size; span_split(&rest, '\n'))
        VEC_PUSH(file->starts, (uint32_t)(file->text.size - rest.size));
}

struct span source_file_line(const struct source_file *file, uint32_t number)
{
    if (number == 0 || number > file->starts.count)
        return span_of("");
    struct span rest = span_from(buf_span(&file->text), file->starts.at[number - 1]);
    struct span line = span_split(&rest, '\n');
    span_chop_while(&line, is_space);
    return line;
}

void source_file_free(struct source_file *file)
{
    buf_free(&file->recorded);
    buf_free(&file->path);
    buf_free(&file->text);
    free(file->starts.at);
}
