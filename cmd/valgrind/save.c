#include "save.h"

#include "allocation.h"
#include "code.h"
#include "follow.h"
#include "journal.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"

// KCachegrind looks for the events in a file's first 2 KB.
enum { COMMAND_SIZE = 1000, NAME_SIZE = 64 };

static struct {
    char *path; // the folder, with room for a name
    char *name; // where that goes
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

void save_init(const char *folder)
{
    const char *start = folder[0] != '/' ? VG_(get_startup_wd)() : NULL;
    files.path = host_alloc(VG_(strlen)(start ? start : "") + VG_(strlen)(folder) + 2 + NAME_SIZE);
    files.name = files.path +
                 VG_(sprintf)(files.path, "%s%s%s/", start ? start : "", start ? "/" : "", folder);
    add_to_command(VG_(args_the_exename));
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_client)); i++)
        add_to_command(*(const char **)VG_(indexXA)(VG_(args_for_client), i));
}

const char *save_command(void)
{
    return files.command;
}

struct save_target {
    Int file;
    UWord error; // as errno
};

// An exec leaves the process its id, and so the name of its first file taken.
static struct save_target create(UInt pid)
{
    for (UInt number = 1;; number++) {
        VG_(sprintf)
        (files.name, number > 1 ? "callgrind.out.%u.%u" : "callgrind.out.%u", pid, number);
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

static void write_file(const struct profile *profile)
{
    struct save_target target = create(profile->pid);
    if (target.file >= 0) {
        if (!profile_write(profile, write_all, &target))
            VG_(unlink)(files.path);
        VG_(close)(target.file);
    }
    if (target.error)
        VG_(umsg)("cannot write %s: error %lu\n", files.path, target.error);
}

static void tell_heap(const struct heap_cost *total)
{
    if (!allocation_was_seen()) {
        journal_tell("no-allocator");
        return;
    }
    journal_tell("heap %llu %llu %llu %llu %llu", (ULong)total->of[HEAP_ALLOCS],
                 (ULong)total->of[HEAP_ALLOCATED], (ULong)total->of[HEAP_PEAK],
                 (ULong)total->of[HEAP_LEAKED], (ULong)allocation_take_mapped());
}

static void deliver(const struct profile *profile)
{
    const struct tree *tree = profile->tree;
    bool has_cost = profile_has_cost(profile, TREE_TOP);
    ULong total = tree->nodes[TREE_TOP].cost,
          folded = tree->folded ? tree->nodes[tree->folded].cost : 0;
    if (journal_is_open()) {
        if (has_cost && !profile_write(profile, journal_send_profile, NULL))
            return;
        if (profile->heap)
            tell_heap(&profile->heap[TREE_TOP]);
        journal_tell("saved %llu %llu", total, folded);
        return;
    }
    if (has_cost)
        write_file(profile);
    if (folded)
        VG_(umsg)
    ("the call tree reached its size limit, so %llu of %llu instructions are under [folded]; "
     "raise --max-nodes\n",
     folded, total);
    if (profile->heap && !allocation_was_seen())
        VG_(umsg)("the heap was not recorded, because the program called no known allocator\n");
}

static void save_tree(struct tree *tree, const uint32_t *images, bool exiting)
{
    tree_sum(tree);
    struct heap_cost *heap =
        allocation_is_recorded() ? heap_sum(&follower.stacks.heap, tree, images, exiting) : NULL;
    deliver(&(struct profile){tree, code_functions(), code_function_count(), follower.thread_count,
                              (UInt)VG_(getpid)(), files.command, code_lines(), heap});
    if (heap)
        heap_free_sums(heap, tree);
}

// The language whose runtime has been entered, as far as the launcher's advice depends on it.
static const char *find_language(void)
{
    for (uint32_t i = 1; i < code_function_count(); i++) {
        const char *name = code_functions()[i].name;
        if (VG_(strncmp)(name, "NimMain", sizeof "NimMain" - 1) == 0)
            return "nim";
        if (VG_(strstr)(name, "std::rt::lang_start"))
            return "rust";
    }
    return "other";
}

void save_profile(bool exiting)
{
    struct tree *tree = &follower.stacks.tree;
    journal_tell("saving");
    if (!code_lines()) {
        save_tree(tree, NULL, exiting);
        return;
    }
    enum code_source source = code_own_source();
    journal_tell("lines %s", source == CODE_LACKS_LINES ? find_language()
                             : source == CODE_HAS_LINES ? "found"
                                                        : "fileless");
    uint32_t *images = allocation_is_recorded() ? host_alloc(tree->count * sizeof *images) : NULL;
    struct tree expanded = lines_expand(code_lines(), tree, images);
    save_tree(&expanded, images, exiting);
    host_free(images);
    tree_free(&expanded);
}
