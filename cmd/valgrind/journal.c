#include "journal.h"

#include "exec.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "record/limit.h"

static struct {
    Int socket;
    char message[RECORD_MESSAGE_SIZE];
} journal = {-1};

// The core keeps the last few descriptors for itself, and lets the program neither close nor
// replace them. It uses them from the lowest, and they move up at each exec.
void journal_open(Int socket)
{
    struct vki_rlimit limit;
    VG_(getrlimit)(VKI_RLIMIT_NOFILE, &limit);
    journal.socket = (Int)limit.rlim_cur - 1;
    if (sr_isError(VG_(dup2)(socket, journal.socket)))
        journal.socket = socket;
    else if (socket != journal.socket)
        VG_(close)(socket);
    VG_(sprintf)(journal.message, "%d", journal.socket);
    exec_pass_option("--journal-fd", journal.message);
}

bool journal_is_open(void)
{
    return journal.socket >= 0;
}

// The core offers no fcntl, but a copy of a descriptor has no flags.
void journal_keep_across_exec(void)
{
    SysRes copy = VG_(dup)(journal.socket);
    if (sr_isError(copy))
        return;
    VG_(dup2)((Int)sr_Res(copy), journal.socket);
    VG_(close)((Int)sr_Res(copy));
}

static bool send(size_t size)
{
    return VG_(write)(journal.socket, journal.message, (Int)size) >= 0;
}

void journal_tell(const char *format, ...)
{
    if (!journal_is_open())
        return;
    va_list args;
    va_start(args, format);
    send(VG_(vsnprintf)(journal.message, sizeof journal.message, format, args));
    va_end(args);
}

bool journal_send_profile(void *context, const char *bytes, size_t size)
{
    (void)context;
    size_t start = VG_(sprintf)(journal.message, "data "), room = sizeof journal.message - start;
    for (size_t part; size; bytes += part, size -= part) {
        part = size < room ? size : room;
        VG_(memcpy)(journal.message + start, bytes, part);
        if (!send(start + part))
            return false;
    }
    return true;
}
