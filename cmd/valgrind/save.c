#include "save.h"

#include "code.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "threads.h"

// KCachegrind looks for the events in a file's first 2 KB.
enum { COMMAND_SIZE = 1000, LINE_SIZE = COMMAND_SIZE + 100, NAME_SIZE = 64 };

static struct {
    char *path; // the folder, with room for a name
    char *name; // where that goes
    const char *journal;
    char command[COMMAND_SIZE];
} files;

static void add_to_command(const char *word)
{
    size_t size = VG_(strlen)(files.command);
    VG_(snprintf)(files.command + size, (Int)(COMMAND_SIZE - size), size ? " %s" : "%s", word);
    for (char *c = files.command + size; *c; c++)
        if (*c == '\n')
            *c = ' ';
}

void save_init(const char *folder, const char *journal)
{
    const char *start = folder[0] != '/' ? VG_(get_startup_wd)() : NULL;
    files.path = host_alloc(VG_(strlen)(start ? start : "") + VG_(strlen)(folder) + 2 + NAME_SIZE);
    files.name = files.path +
                 VG_(sprintf)(files.path, "%s%s%s/", start ? start : "", start ? "/" : "", folder);
    files.journal = journal;
    add_to_command(VG_(args_the_exename));
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_client)); i++)
        add_to_command(*(const char **)VG_(indexXA)(VG_(args_for_client), i));
}

// One write, so that the lines of processes do not mix. The journal is gone if the launcher is.
static void tell_journal(const char *format, ...) PRINTF_CHECK(1, 2);
static void tell_journal(const char *format, ...)
{
    Int file = files.journal ? VG_(fd_open)(files.journal, VKI_O_WRONLY | VKI_O_APPEND, 0) : -1;
    if (file < 0)
        return;
    char line[LINE_SIZE];
    va_list args;
    va_start(args, format);
    VG_(write)(file, line, (Int)VG_(vsnprintf)(line, sizeof line, format, args));
    va_end(args);
    VG_(close)(file);
}

void save_start(int pid)
{
    tell_journal("start %d %s\n", pid, files.command);
}

struct save_target {
    Int file;
    UWord error; // as errno
};

// An exec leaves the process its id, and so the name of its first file taken.
static struct save_target create(int pid)
{
    for (UInt number = 1;; number++) {
        VG_(sprintf)
        (files.name, number > 1 ? "callgrind.out.%d.%u" : "callgrind.out.%d", pid, number);
        SysRes opened = VG_(open)(files.path, VKI_O_WRONLY | VKI_O_CREAT | VKI_O_EXCL, 0666);
        if (!sr_isError(opened))
            return (struct save_target){(Int)sr_Res(opened)};
        if (sr_Err(opened) != VKI_EEXIST)
            return (struct save_target){-1, sr_Err(opened)};
    }
}

static bool write_all(void *context, const char *bytes, size_t size)
{
    struct save_target *target = context;
    for (Int written; size; bytes += written, size -= (size_t)written) {
        if ((written = VG_(write)(target->file, bytes, (Int)size)) < 0) {
            target->error = (UWord)-written;
            return false;
        }
    }
    return true;
}

void save_profile(struct tree *tree, bool last)
{
    int pid = VG_(getpid)();
    tree_sum(tree);
    struct profile profile = {tree,      code_functions(), code_function_count(), threads_count(),
                              (UInt)pid, files.command};
    ULong total = tree->nodes[TREE_TOP].cost,
          folded = tree->folded ? tree->nodes[tree->folded].cost : 0;
    struct save_target target = create(pid);
    if (target.file >= 0) {
        if (!profile_write(&profile, write_all, &target))
            VG_(unlink)(files.path);
        VG_(close)(target.file);
    }
    if (files.journal) {
        if (target.error)
            tell_journal("failed %d %lu\n", pid, target.error);
        else
            tell_journal("wrote %d %llu %llu %s\n", pid, total, folded, files.name);
        if (last)
            tell_journal("end %d\n", pid);
    } else if (target.error) {
        VG_(umsg)("cannot write %s: error %lu\n", files.path, target.error);
    } else if (folded) {
        VG_(umsg)("%llu of %llu instructions are under [folded]; see --max-nodes\n", folded, total);
    }
}
