#include "source.h"

#include "pub_tool_basics.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_deduppoolalloc.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"

// The core has these, but does not declare them for tools.
extern Bool VG_(clo_read_inline_info);
void VG_(demangle)(Bool cxx, Bool z_encoded, const HChar *symbol, const HChar **name);

#define NAMELESS "[inlined from %s]"

static struct {
    DedupPoolAlloc *strings;
    struct source_frame *frames;
    size_t frame_capacity;
    char *text;
    size_t text_capacity;
} source;

void source_init(bool reads_inlined)
{
    source.strings = VG_(newDedupPA)(HOST_POOL_SIZE, 1, VG_(malloc), "cg-record", VG_(free));
    VG_(clo_read_inline_info) = reads_inlined;
}

const char *source_intern(const char *text)
{
    return VG_(allocEltDedupPA)(source.strings, VG_(strlen)(text) + 1, text);
}

static const char *intern_path(const char *folder, const char *file)
{
    if (folder[0] == '\0' || file[0] == '/')
        return source_intern(file);
    size_t size = VG_(strlen)(folder);
    source.text =
        host_make_room(source.text, &source.text_capacity, size + 1 + VG_(strlen)(file), 1);
    VG_(strcpy)(source.text, folder);
    source.text[size] = '/';
    VG_(strcpy)(source.text + size + 1, file);
    return source_intern(source.text);
}

// The text of the element that `tag` opens, or "" if there is none. The core escapes only &, < and
// >.
static const char *element(const char *xml, const char *tag)
{
    const char *p = VG_(strstr)(xml, tag);
    if (!p)
        return "";
    source.text = host_make_room(source.text, &source.text_capacity, VG_(strlen)(p), 1);
    char *end = source.text;
    for (p += VG_(strlen)(tag); *p != '<'; p++) {
        *end++ = (char)(*p != '&' ? *p : p[1] == 'l' ? '<' : p[1] == 'g' ? '>' : '&');
        p = *p == '&' ? VG_(strchr)(p, ';') : p;
    }
    *end = '\0';
    return source_intern(source.text);
}

// The core gives tools an inlined call only as text, and of its two forms only XML is unambiguous.
static const char *describe(uintptr_t address, const InlIPCursor *cursor)
{
    Bool before = VG_(clo_xml);
    VG_(clo_xml) = True;
    const char *xml = VG_(describe_IP)(VG_(current_DiEpoch)(), address, cursor);
    VG_(clo_xml) = before;
    return xml;
}

static void add_frame(size_t index, const char *folder, const char *file, uint32_t line)
{
    source.frames =
        host_make_room(source.frames, &source.frame_capacity, index, sizeof *source.frames);
    source.frames[index] = (struct source_frame){NULL, intern_path(folder, file), line};
}

// The core may fail to follow a name into another unit of compilation. It does not demangle one,
// and Nim names its C functions as C++ symbols.
static const char *inlined_name(const char *text, const char *file)
{
    const char *name, *slash = VG_(strrchr)(file, '/');
    if (VG_(strcmp)(text, "UnknownInlinedFun") != 0) {
        VG_(demangle)(True, False, text, &name);
        return source_intern(name);
    }
    source.text =
        host_make_room(source.text, &source.text_capacity, sizeof NAMELESS + VG_(strlen)(file), 1);
    VG_(sprintf)(source.text, NAMELESS, slash ? slash + 1 : file);
    return source_intern(source.text);
}

// Adds the callers of the first frame, and returns the number of all.
static size_t add_inlined_calls(uintptr_t address, InlIPCursor *cursor)
{
    size_t count = 1;
    for (const char *xml = describe(address, cursor); VG_(next_IIPC)(cursor); count++) {
        source.frames[count - 1].name =
            inlined_name(element(xml, "<fn>"), source.frames[count - 1].file);
        xml = describe(address, cursor);
        add_frame(count, element(xml, "<dir>"), element(xml, "<file>"),
                  (uint32_t)VG_(strtoull10)(element(xml, "<line>"), NULL));
    }
    return count;
}

size_t source_frames(uintptr_t address, const struct source_frame **frames)
{
    const char *file, *folder;
    UInt line;
    if (!VG_(get_filename_linenum)(VG_(current_DiEpoch)(), address, &file, &folder, &line))
        return 0;
    add_frame(0, folder, file, line);
    InlIPCursor *cursor = VG_(new_IIPC)(VG_(current_DiEpoch)(), address);
    size_t count = cursor ? add_inlined_calls(address, cursor) : 1;
    VG_(delete_IIPC)(cursor);
    *frames = source.frames;
    return count;
}
