#include "view/flame/name.h"

#include <inttypes.h>
#include <zlib.h>

#include "base/text/utf8.h"
#include "base/text/xml.h"
#include "names/shorten.h"
#include "names/stable.h"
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

// A NUL follows `function` sooner or later. `file` is that of the name's position, if it has one.
static void choose_colour(struct flame_name *name, struct span function, struct span file)
{
    struct span core = name_core(function);
    struct span module = name_module(core, span_from(function, core.size));
    if (file.size)
        module = span_basename(file);
    uint32_t own = checksum(span_from(core, core.size - MIN(core.size, SHADE_BYTES)));
    name->hue =
        (uint8_t)(module.size ? checksum(module) % FLAME_HUES : own / FLAME_SHADES % WARM_HUES);
    if (span_starts(function, "[") && span_ends(function, "]"))
        name->hue = FLAME_HUES;
    name->shade = (uint8_t)(own % FLAME_SHADES);
}

// A browser takes what its monospaced font lacks from other fonts, so wcwidth does not tell. One
// cell is sure only for the alphabets before Devanagari, and from the phonetic letters to the
// mathematical operators.
static bool has_wide_character(struct span text)
{
    while (text.size) {
        uint32_t code = utf8_next(&text);
        if (code >= 0x900 && (code < 0x1d00 || code >= 0x2300))
            return true;
    }
    return false;
}

// `text` is the frame's label, or only the name of its function.
static void add_name(struct flame_names *names, uint32_t frame, struct span text)
{
    struct span function = frames_name(names->frames, frame);
    struct span file =
        function.size < text.size ? frames_get(names->frames, frame).file : span_of("");
    struct flame_name name = {text, .frame = frame, .is_ascii = xml_is_plain(text)};
    if (!name.is_ascii) {
        struct buf clean = {0};
        xml_add_clean(&clean, function);
        size_t function_size = clean.size;
        xml_add_clean(&clean, span_from(text, function.size));
        name.text = arena_copy(&names->cleaned, buf_span(&clean));
        name.is_wide = has_wide_character(name.text);
        function.size = function_size;
        buf_free(&clean);
    }
    name.position = (uint32_t)(name.text.size - function.size);
    name.function = (uint32_t)names->list.count;
    choose_colour(&name, span_head(name.text, function.size), file);
    VEC_PUSH(names->list, name);
}

static void find_functions(struct flame_names *names)
{
    const struct frames *frames = names->frames;
    uint32_t *by_function = mem_alloc_ids(functions_count(&frames->functions));
    for (uint32_t id = frames_count(frames); id--;)
        if (!names->list.at[FLAME_NAME_FIRST + id].position)
            by_function[frames->list.at[id].function] = FLAME_NAME_FIRST + id;
    for (uint32_t id = 0; id < frames_count(frames); id++) {
        uint32_t *function = &by_function[frames->list.at[id].function];
        if (*function == NO_ID) {
            *function = (uint32_t)names->list.count;
            add_name(names, id, frames_name(frames, id));
        }
        names->list.at[FLAME_NAME_FIRST + id].function = *function;
    }

    uint32_t *by_text = mem_alloc_ids(intern_count(&frames->functions.strings));
    for (uint32_t id = 0; id < functions_count(&frames->functions); id++) {
        uint32_t name = by_function[id], *other = &by_text[frames->functions.list.at[id].name];
        if (name == NO_ID)
            continue;
        if (*other != NO_ID)
            names->list.at[name].has_namesake = names->list.at[*other].has_namesake = true;
        *other = name;
    }
    free(by_function);
    free(by_text);
}

struct flame_names flame_names_make(const struct frames *frames)
{
    static const char *const own[] = {"all", FRAME_LEFT_OUT};
    struct flame_names names = {frames};
    for (uint32_t id = 0; id < FLAME_NAME_FIRST; id++)
        VEC_PUSH(names.list, (struct flame_name){span_of(own[id]), 0, id, NO_ID, FLAME_HUES});
    for (uint32_t id = 0; id < frames_count(frames); id++)
        add_name(&names, id, frames_label(frames, id));
    find_functions(&names);
    return names;
}

void flame_names_free(struct flame_names *names)
{
    free(names->list.at);
    arena_free(&names->cleaned);
}

struct span flame_name_place(const struct flame_names *names, const struct flame_name *name)
{
    struct function function = frames_get(names->frames, name->frame).function;
    struct span path = name_is_known_path(function.file) ? function.file : function.object;
    return name_is_known_path(path) ? span_basename(path) : span_of("");
}

// The label that has just been added begins at `start`, with its tab. It is taken back unless it is
// shorter than the one before, whose size is `*longer`.
static void keep_if_shorter(struct buf *out, size_t start, size_t *longer)
{
    size_t size = out->size - start - 1;
    if (size && size < *longer)
        *longer = size;
    else
        out->size = start;
}

static void add_bare(struct buf *out, struct span function, bool is_word)
{
    buf_add_char(out, '\t');
    size_t start = out->size;
    if (is_word)
        buf_add(out, function);
    else
        name_add_form(out, function, NAME_BARE, "");
    out->size = start + name_without_clones(span_from(buf_span(out), start)).size;
}

void flame_name_add_labels(struct buf *out, const struct flame_names *names,
                           const struct flame_name *name)
{
    struct span function = span_head(name->text, name->text.size - name->position);
    size_t longer = name->text.size, start = out->size;
    // Most names are one word, and need no parsing.
    bool is_word = strcspn(function.data, " (<:") >= function.size;
    if (!is_word && strcspn(function.data, "(<:") < function.size) {
        buf_add_char(out, '\t');
        name_add_form(out, function, NAME_WITHOUT_TYPES, "\u2026");
        if (out->size - start - 1 < function.size)
            keep_if_shorter(out, start, &longer);
        else
            out->size = start;
    }
    if (name->position) {
        start = out->size;
        add_bare(out, function, is_word);
        buf_printf(out, ":%" PRIu64, names->frames->list.at[name->frame].line);
        keep_if_shorter(out, start, &longer);
    }
    start = out->size;
    add_bare(out, function, is_word);
    keep_if_shorter(out, start, &longer);
}
