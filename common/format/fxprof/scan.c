// Names stand only in string tables, whose place depends on the layout:
//
//     {"threads": [{"stringArray": [...]}]}                          processed, to version 55
//     {"shared": {"stringArray": [...]}}                             from 56
//     {"threads": [{"stringTable": [...]}], "processes": [{...}]}    Gecko, nested to any depth
//     {"profile": {...}}                                             any of those, from DevTools
#include "format/fxprof/scan.h"

#include <inttypes.h>

#include "base/io/json_bytes.h"
#include "base/io/json_scan.h"
#include "base/limit.h"
#include "base/mem.h"
#include "names/syntax.h"

// What a value is to a profile.
enum scan_role { OTHER, PROCESS, PROCESSES, THREADS, TABLES, TABLE, STRINGS, META, SYMBOLICATED };

static const struct {
    enum scan_role parent;
    const char *key; // NULL in an array
    enum scan_role role;
    enum json_token token;
} places[] = {
    {PROCESS, "profile", PROCESS, TOKEN_OBJECT},
    {PROCESS, "threads", THREADS, TOKEN_ARRAY},
    {PROCESS, "processes", PROCESSES, TOKEN_ARRAY},
    {PROCESS, "shared", TABLES, TOKEN_OBJECT},
    {PROCESS, "meta", META, TOKEN_OBJECT},
    {PROCESSES, NULL, PROCESS, TOKEN_OBJECT},
    {THREADS, NULL, TABLES, TOKEN_OBJECT},
    {TABLES, "stringArray", STRINGS, TOKEN_ARRAY},
    {TABLES, "stringTable", STRINGS, TOKEN_ARRAY},
    {META, "symbolicated", SYMBOLICATED, TOKEN_SCALAR},
};

// This much is looked at to see whether a document follows.
enum { OPENING_SIZE = 4096 };

// Until it shows itself a profile, this much of a document is held back.
#define HELD_BYTES (16 * MIB)

struct scan_walker {
    struct fxprof_scan *scan;
    struct json_scan json;
    uint8_t roles[JSON_SCAN_DEPTH + 1]; // by depth
    size_t place;                       // that the last key or the open array leads to
    bool has_meta, has_threads, has_strings;
    struct buf decoded, name;
};

static size_t find_place(enum scan_role parent, struct span key)
{
    size_t i = 0;
    while (i < COUNT_OF(places) &&
           (places[i].parent != parent || (places[i].key && !span_is(key, places[i].key))))
        i++;
    return i;
}

// A string token without its quotes, and not decoded.
static struct span text_of(struct span token)
{
    return (struct span){token.data + 1, token.size - 2};
}

static enum fxprof_mark mark_of(struct span token)
{
    if (span_is(token, "true"))
        return FXPROF_SYMBOLICATED;
    return span_is(token, "false") ? FXPROF_UNSYMBOLICATED : FXPROF_UNMARKED;
}

static void visit_string(struct scan_walker *w)
{
    struct fxprof_scan *scan = w->scan;
    struct span token = w->json.token, text = text_of(token);
    scan->strings++;
    scan->addresses += name_is_address(text);
    if (!scan->options.rewrite)
        return;
    // One with half a surrogate pair is no symbol and stays as it is.
    bool escaped = span_contains(text, "\\");
    if (escaped && !json_bytes_decode(token, &w->decoded, &text))
        return;
    w->name.size = 0;
    if (scan->options.rewrite(scan->options.context, text, &w->name)) {
        struct span name = buf_span(&w->name);
        scan->changed++;
        json_scan_drop_token(&w->json);
        if (escaped || span_contains(name, "\"") || span_contains(name, "\\")) {
            json_bytes_quote(&scan->options.out->buf, name);
        } else {
            buf_add_char(&scan->options.out->buf, '"');
            buf_add(&scan->options.out->buf, name);
            buf_add_char(&scan->options.out->buf, '"');
        }
    }
}

// Returns the role of a value, or of the object or array that it opens.
static enum scan_role visit_value(struct scan_walker *w, enum json_token token, size_t depth)
{
    if (depth == 0)
        return token == TOKEN_OBJECT ? PROCESS : OTHER;
    enum scan_role parent = w->roles[depth];
    if (parent == STRINGS && token == TOKEN_STRING)
        visit_string(w);
    size_t place =
        parent == THREADS || parent == PROCESSES ? find_place(parent, span_of("")) : w->place;
    w->place = COUNT_OF(places);
    enum scan_role role =
        place < COUNT_OF(places) && places[place].token == token ? places[place].role : OTHER;
    if (role == OTHER && parent == TABLES && token == TOKEN_OBJECT && w->scan->options.keys)
        role = TABLE;
    w->has_meta |= role == META;
    w->has_threads |= role == THREADS;
    w->has_strings |= role == STRINGS;
    // That of the whole profile, wrapped or not; a nested process's lies deeper.
    if (role == SYMBOLICATED && depth <= 3)
        w->scan->mark = mark_of(w->json.token);
    return role;
}

static bool is_profile(const struct scan_walker *w)
{
    return w->has_strings || (w->has_meta && w->has_threads);
}

static bool visit_key(struct scan_walker *w, enum scan_role parent)
{
    const struct fxprof_scan *scan = w->scan;
    struct span key = text_of(w->json.token);
    w->place = find_place(parent, key);
    bool unwanted = scan->options.keys && (parent == TABLES || parent == TABLE) &&
                    !span_is_one_of(key, scan->options.keys, scan->options.key_count);
    return !unwanted || json_scan_null_value(&w->json);
}

static bool walk(struct scan_walker *w)
{
    for (size_t depth = 0;;) {
        enum json_token token = json_scan_next(&w->json, depth);
        if (token == TOKEN_END || token == TOKEN_ERROR)
            return token == TOKEN_END;
        if (token == TOKEN_KEY) {
            if (!visit_key(w, w->roles[depth]))
                return false;
        } else if (token == TOKEN_CLOSE) {
            depth = w->json.depth;
        } else {
            // What has no role is passed over at full speed.
            enum scan_role role = visit_value(w, token, depth);
            if (role != OTHER && w->json.depth > depth)
                w->roles[++depth] = (uint8_t)role;
            w->json.hold = is_profile(w) ? 0 : HELD_BYTES;
        }
    }
}

bool fxprof_follows(struct input *in)
{
    struct span head = input_peek(in, OPENING_SIZE);
    return json_scan_opens(head) || (input_strip_head(head).size == 0 && head.size >= OPENING_SIZE);
}

bool fxprof_scan_next(struct input *in, struct fxprof_scan *scan)
{
    if (!fxprof_follows(in))
        return input_reject(in);
    json_setup();
    struct scan_walker *w = mem_alloc(1, sizeof *w);
    w->scan = scan;
    json_scan_begin(&w->json, in, scan->options.most_bytes ? scan->options.most_bytes : UINT64_MAX,
                    scan->options.out);
    bool ok =
        walk(w) &&
        (is_profile(w) ||
         diag_error(
             in->place,
             "this is JSON, but not a Firefox Profiler profile: it lacks \"meta\" or \"threads\""));
    buf_free(&w->decoded);
    buf_free(&w->name);
    free(w);
    return ok;
}

bool fxprof_check_end(struct input *in)
{
    if (input_peek(in, 1).size)
        return diag_error(in->place,
                          "there is extra data after the profile, at offset %" PRIu64
                          "; pass one profile at a time",
                          input_offset(in));
    return !in->failed;
}

void fxprof_warn_of_addresses(const struct fxprof_scan *scan, struct place place)
{
    bool raw = (scan->mark == FXPROF_UNSYMBOLICATED && scan->addresses > 0) ||
               (scan->mark == FXPROF_UNMARKED && scan->addresses > scan->strings / 2);
    if (raw && !scan->changed)
        diag_warn(place, "the profile has only addresses; add names with fxprof-symbolicate first, "
                         "or record it with lean-profile");
    else if (scan->mark == FXPROF_UNSYMBOLICATED && scan->changed)
        diag_warn(place, "the profile is marked as not symbolicated, so the viewer will replace "
                         "these names; pass it through fxprof-symbolicate first");
}
