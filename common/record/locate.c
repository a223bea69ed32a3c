#include "record/locate.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// More than Valgrind's own folder is deep.
enum { STEPS_TO_ROOT = 32 };

static int try_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, X_OK) != 0)
        return errno;
    return S_ISDIR(status.st_mode) ? EISDIR : 0;
}

int locate_command(const char *name)
{
    if (strchr(name, '/'))
        return try_file(name);
    const char *folders = getenv("PATH");
    struct buf list = {0}, path = {0};
    buf_printf(&list, "%s:", folders ? folders : "/bin:/usr/bin");
    int error = ENOENT;
    for (struct span rest = buf_span(&list); error && rest.size;) {
        struct span folder = span_split(&rest, ':');
        buf_set(&path, folder.size ? folder : span_of("."));
        buf_printf(&path, "/%s", name);
        if (access(buf_string(&path), F_OK) == 0)
            error = try_file(path.data);
    }
    buf_free(&list);
    buf_free(&path);
    return error;
}

// Valgrind looks for a tool in its own folder, so the name climbs out of that. VALGRIND_LIB would
// do too, but ends up in LD_PRELOAD, where a path cannot hold a blank or a colon.
bool locate_tool(struct buf *option)
{
    char self[PATH_MAX];
    ssize_t size = readlink("/proc/self/exe", self, sizeof self);
    if (size < 0)
        return diag_error(NOWHERE, "cannot read /proc/self/exe: %s", strerror(errno));
    struct span prefix = {self, (size_t)size};
    for (int i = 0; i < 2 && prefix.size; i++)
        prefix.size = span_last_index(prefix, '/');

    buf_add_string(option, "--tool=..");
    for (int i = 1; i < STEPS_TO_ROOT; i++)
        buf_add_string(option, "/..");
    size_t start = option->size;
    buf_add(option, prefix);
    buf_add_string(option, "/libexec/profpipe");
    const char *folder = buf_string(option) + start;
    if (access(folder, X_OK) != 0)
        return diag_error((struct place){folder},
                          "cannot find the Valgrind tool: %s; the bin and libexec directories must "
                          "be installed side by side",
                          strerror(errno));
    buf_add_string(option, "/cg-record");
    return true;
}
