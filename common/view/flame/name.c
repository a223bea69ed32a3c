#include "view/flame/name.h"

#include <zlib.h>

#include "base/text/xml.h"
#include "names/syntax.h"

// Unlike the tables' hashes, this is the same on every machine and in every version.
static uint32_t checksum(struct span text)
{
    return (uint32_t)crc32_z(0, (const Bytef *)text.data, text.size);
}

// The hues at which the style's warm ones end. Names without a module get those.
enum { WARM_HUES = 4 };
// Of the end of a name, which pick its shade. More would only take longer.
enum { SHADE_BYTES = 16 };

// `text` has a NUL after it, and begins with `name`. `file` is that of its position, if it has one.
static struct flame_name describe(struct span text, struct span name, struct span file)
{
    struct span core = name_core(name);
    struct span module = name_module(core, span_from(name, core.size));
    if (file.size)
        module = span_basename(file);
    uint32_t own = checksum(span_from(core, core.size - MIN(core.size, SHADE_BYTES)));
    uint32_t hue = module.size ? checksum(module) % FLAME_HUES : own / FLAME_SHADES % WARM_HUES;
    if (span_starts(name, "[") && span_ends(name, "]"))
        hue = FLAME_HUES;
    return (struct flame_name){text, (uint32_t)(text.size - core.size),
                               (uint32_t)(text.size - name.size), hue, own % FLAME_SHADES};
}

struct flame_names flame_names_make(const struct frames *frames)
{
    struct flame_names names = {0};
    VEC_PUSH(names.list, (struct flame_name){SPAN_INIT("all"), .hue = FLAME_HUES});
    VEC_PUSH(names.list, (struct flame_name){SPAN_INIT(FRAME_LEFT_OUT), .hue = FLAME_HUES});
    struct buf clean = {0};
    for (uint32_t id = 0; id < frames_count(frames); id++) {
        struct span text = frames_label(frames, id), name = frames_name(frames, id);
        struct span file = name.size < text.size ? frames_get(frames, id).file : span_of("");
        bool is_plain = xml_is_plain(text);
        if (!is_plain) {
            clean.size = 0;
            xml_add_clean(&clean, name);
            size_t name_size = clean.size;
            xml_add_clean(&clean, span_from(text, name.size));
            text = arena_copy(&names.cleaned, buf_span(&clean));
            name.size = name_size;
        }
        VEC_PUSH(names.list, describe(text, span_head(text, name.size), file));
        VEC_LAST(names.list).is_ascii = is_plain;
    }
    buf_free(&clean);
    return names;
}

void flame_names_free(struct flame_names *names)
{
    free(names->list.at);
    arena_free(&names->cleaned);
}
