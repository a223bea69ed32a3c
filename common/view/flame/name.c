#include "view/flame/name.h"

#include <zlib.h>

#include "base/text/xml.h"
#include "stacks/transform/stable.h"

// Takes a group such as "(int, f(x))" off the end, unless that would leave nothing.
static bool chop_group(struct span *text, char open, char close)
{
    if (text->size == 0 || text->data[text->size - 1] != close)
        return false;
    size_t depth = 0;
    for (size_t at = text->size; at-- > 1;) {
        depth += text->data[at] == close;
        if (text->data[at] == open && --depth == 0) {
            text->size = at;
            span_chop_while(text, is_blank);
            return true;
        }
    }
    return false;
}

// Less its tags, parameters and template arguments, and less the places that Lean has specialized
// it for. The brackets of "operator[]" are no tag, since no blank comes before them.
static struct span core_of(struct span name)
{
    name.size = MIN(span_find(name, " spec at "), name.size);
    chop_group(&name, '(', ')');
    for (struct span rest = name; chop_group(&rest, '[', ']') && name.data[rest.size] == ' ';)
        name = rest;
    if (span_ends(name, ") const"))
        span_chop(&name, " const");
    chop_group(&name, '(', ')');
    chop_group(&name, '<', '>');
    // Rust's older mangling ends each name with a hash of 16 digits.
    struct span path = name;
    if (span_chop_while(&path, is_hex_digit).size == 16 && span_chop(&path, "::h") && path.size)
        return path;
    return stack_stable_without_clones(name);
}

// The first parts of a path, up to `most` of them, and never its last. A NUL follows the path
// sooner or later.
static struct span qualifier_of(struct span path, const char *separators, int most)
{
    size_t end = 0;
    for (size_t at = strspn(path.data, separators); most-- > 0;) {
        size_t part_end = at + strcspn(path.data + at, separators);
        at = part_end + strspn(path.data + part_end, separators);
        if (at >= path.size)
            break;
        end = part_end;
    }
    return span_head(path, end);
}

static struct span module_of(struct span core, struct span tail)
{
    struct span path = span_head(core, MIN(strcspn(core.data, " (<"), core.size));
    // One part would make all of Lean one module, and two all of github.com.
    int parts = span_index(path, '/') == SPAN_NONE ? 2 : 4;
    struct span module = qualifier_of(path, ".:/\\->`", parts);
    if (module.size)
        return module;
    // The tag of a plain name is its library, or its module in Nim.
    if (span_skip(&tail, " ["))
        return span_split(&tail, ']');
    // Lean's mangled names all begin with l_.
    return qualifier_of(path, "_", span_starts(path, "l_") ? 3 : 1);
}

// Unlike the tables' hashes, this is the same on every machine and in every version.
static uint32_t checksum(struct span text)
{
    return (uint32_t)crc32_z(0, (const Bytef *)text.data, text.size);
}

// The hues at which the style's warm ones end. Names without a module get those.
enum { WARM_HUES = 4 };
// Of the end of a name, which pick its shade. More would only take longer.
enum { SHADE_BYTES = 16 };

// `text` has a NUL after it. `frame` is from before it was cleaned.
static struct flame_name describe(struct span text, struct frame frame)
{
    struct span name = frame_without_position(text), core = core_of(name);
    struct span module = module_of(core, span_from(name, core.size));
    if (frame.file.size)
        module = span_basename(frame.file);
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
    VEC_PUSH(names.list, (struct flame_name){SPAN_INIT("[left out]"), .hue = FLAME_HUES});
    struct buf clean = {0};
    for (uint32_t id = 0; id < frames_count(frames); id++) {
        struct frame frame = frames_get(frames, id);
        struct span text = frame.label;
        bool is_plain = xml_is_plain(text);
        if (!is_plain) {
            clean.size = 0;
            xml_add_clean(&clean, text);
            text = arena_copy(&names.cleaned, buf_span(&clean));
        }
        VEC_PUSH(names.list, describe(text, frame));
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
