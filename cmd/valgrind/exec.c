#include "exec.h"

#include "model/host.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_options.h"
#include "pub_tool_vkiscnums.h"
#include "pub_tool_xarray.h"
// It needs the header above.
#include "pub_tool_clientstate.h"

// The core has this, but does not declare it for tools. It gives 0 for yes.
Int VG_(access)(const HChar *path, Bool read, Bool write, Bool execute);

static struct {
    HChar tool[VKI_PATH_MAX];
    bool unfollowed;
} exec;

void exec_init(void)
{
    VG_(readlink)("/proc/self/exe", exec.tool, sizeof exec.tool - 1);
}

static Bool exists(const HChar *path)
{
    struct vg_stat status;
    return !sr_isError(VG_(stat)(path, &status));
}

Bool exec_is_likely(UInt call, const UWord *args)
{
    const HChar *path = (const HChar *)args[0]; // NOLINT(performance-no-int-to-ptr)
    return call == __NR_execve ? exists(path) : call == __NR_execveat;
}

void exec_pass_option(const HChar *name, const HChar *value)
{
    XArray *options = VG_(args_for_valgrind);
    SizeT size = VG_(strlen)(name);
    for (Word i = VG_(sizeXA)(options); i-- > VG_(args_for_valgrind_noexecpass);) {
        const HChar *old = *(const HChar **)VG_(indexXA)(options, i);
        if (VG_(strncmp)(old, name, size) == 0 && old[size] == '=')
            VG_(removeIndexXA)(options, i);
    }
    HChar *option = host_alloc(size + VG_(strlen)(value) + 2);
    VG_(sprintf)(option, "%s=%s", name, value);
    VG_(addToXA)(options, &option);
}

// stat asks for the effective user, and access for the real one without the capabilities that an
// exec takes away.
static Bool stays_in_reach(const HChar *path)
{
    return exists(path) && VG_(access)(path, False, False, True) == 0;
}

Bool exec_follow_if_possible(void)
{
    Bool possible = stays_in_reach(exec.tool) && stays_in_reach(VG_(libdir));
    if (possible == exec.unfollowed) {
        HChar option[sizeof "--trace-children=yes"];
        VG_(sprintf)(option, "--trace-children=%s", possible ? "yes" : "no");
        VG_(process_dynamic_option)(cloD, option);
    }
    exec.unfollowed = !possible;
    return possible;
}
