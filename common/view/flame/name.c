#include "view/flame/name.h"

#include <zlib.h>

#include "base/xml.h"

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

// A tag such as " [boxed]" follows a blank, unlike the brackets of "operator[]".
static bool chop_tag(struct span *text, struct span *tag)
{
    struct span rest = *text;
    if (!chop_group(&rest, '[', ']') || text->data[rest.size] != ' ')
        return false;
    *tag = span_trim(span_from(*text, rest.size));
    *text = rest;
    return true;
}

// Less its tags, parameters and template arguments. Sets `tag` to the first of the tags, if any.
static struct span core_of(struct span name, struct span *tag)
{
    struct span core = name;
    while (chop_tag(&core, tag))
        continue;
    if (span_ends(core, ") const"))
        span_chop(&core, " const");
    chop_group(&core, '(', ')');
    chop_group(&core, '<', '>');
    return core;
}

static bool is_qualifying(char c)
{
    return c == '.' || c == ':' || c == '/' || c == '\\' || c == '-' || c == '>' || c == '`';
}

static bool is_in_path(char c)
{
    return c != ' ' && c != '(' && c != '<';
}

// What stands before the last separator, but no more than `most` parts of that.
static struct span qualifier_of(struct span path, bool (*separates)(char), int most)
{
    size_t end = 0;
    for (size_t at = 1; at + 1 < path.size && most; at++) {
        if (separates(path.data[at]) && !separates(path.data[at - 1])) {
            end = at;
            most--;
        }
    }
    return span_head(path, end);
}

static bool is_underscore(char c)
{
    return c == '_';
}

static struct span module_of(struct span core)
{
    struct span path = span_skip_while(&core, is_in_path);
    // One part would make all of Lean, or of java.*, one module.
    struct span module = qualifier_of(path, is_qualifying, 2);
    if (module.size)
        return module;
    // Lean's mangled names all begin with l_.
    return qualifier_of(path, is_underscore, span_starts(path, "l_") ? 3 : 1);
}

// Unlike the tables' hashes, this is the same on every machine and in every version.
static uint32_t checksum(struct span text)
{
    return (uint32_t)crc32_z(0, (const Bytef *)text.data, text.size);
}

// The hues at which the style's warm ones end. Names without a module get those.
enum { WARM_HUES = 4 };

// `frame` is from before `text` was cleaned.
static struct flame_name describe(struct span text, struct frame frame)
{
    struct span name = frame_without_position(text), tag = {0}, core = core_of(name, &tag);
    struct span module = module_of(core);
    if (frame_is_address(core) && tag.size) {
        module = tag;
        core = name;
    }
    if (frame.file.size)
        module = span_basename(frame.file);
    uint32_t own = checksum(core);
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
        clean.size = 0;
        xml_add_clean(&clean, frame.label);
        struct span text = span_equal(buf_span(&clean), frame.label)
                               ? frame.label
                               : arena_copy(&names.cleaned, buf_span(&clean));
        VEC_PUSH(names.list, describe(text, frame));
    }
    buf_free(&clean);
    return names;
}

void flame_names_free(struct flame_names *names)
{
    free(names->list.at);
    arena_free(&names->cleaned);
}
