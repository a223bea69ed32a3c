#include "format/v8/function.h"

#include <inttypes.h>

// The path of a URL that names a local file, in `path`; or else the URL.
static struct span file_of(struct span url, struct buf *path)
{
    if (!span_starts(url, "file:///"))
        return url;
    span_skip(&url, "file://");
    if (url.size > 2 && is_alpha(url.data[1]) && url.data[2] == ':') // a drive of Windows
        span_skip(&url, "/");
    path->size = 0;
    for (size_t i = 0; i < url.size; i++) {
        const char *p = &url.data[i];
        bool is_escape = *p == '%' && i + 2 < url.size && is_hex_digit(p[1]) && is_hex_digit(p[2]);
        buf_add_char(path, (char)(is_escape ? hex_value(p[1]) * 16 + hex_value(p[2]) : *p));
        i += is_escape ? 2 : 0;
    }
    return buf_span(path);
}

// Folders and queries are left out, since they differ between checkouts and releases.
static struct span name_anonymous(struct span file, struct v8_function function, struct buf *name)
{
    if (span_contains(file, "://"))
        file = span_split(&file, '?');
    if (!span_starts(file, "node:"))
        file = span_basename(file);
    buf_set(name, span_of("(anonymous"));
    if (file.size || function.line)
        buf_printf(name, " %.*s", SPAN_SHOW(file));
    else if (function.script)
        buf_printf(name, " script %" PRIu32, function.script);
    if (function.line)
        buf_printf(name, ":%" PRIu32, function.line);
    if (function.line && function.column)
        buf_printf(name, ":%" PRIu32, function.column);
    buf_add_char(name, ')');
    return buf_span(name);
}

// A heap profile gives a module's top-level code no URL, though other functions there may have it.
static struct idmap find_urls(const struct v8_document *document)
{
    struct idmap urls = {0};
    for (size_t i = 0; i < document->nodes.count; i++) {
        struct v8_function function = document->nodes.at[i].function;
        if (function.script && function.url)
            idmap_add(&urls, (struct idmap_key){0, function.script}, function.url);
    }
    return urls;
}

uint32_t *v8_function_frames(const struct v8_document *document, struct frames *frames)
{
    uint32_t *by_node = mem_alloc(document->nodes.count, sizeof *by_node);
    struct intern known = {0};
    struct id_table by_known = {0};
    struct idmap urls = find_urls(document);
    struct buf path = {0}, anonymous = {0};
    for (size_t i = 0; i < document->nodes.count; i++) {
        struct v8_function own = document->nodes.at[i].function;
        uint32_t id = intern_add(&known, (struct span){(const char *)&own, sizeof own});
        if (id_table_get(&by_known, id) == NO_ID) {
            uint32_t url = own.url ? own.url : idmap_find(&urls, (struct idmap_key){0, own.script});
            struct span name = intern_get(&document->strings, own.name);
            struct span file =
                file_of(intern_get(&document->strings, url == NO_ID ? 0 : url), &path);
            struct function function = {name.size ? name : name_anonymous(file, own, &anonymous),
                                        file, .number = (uint64_t)own.line << 32 | own.column,
                                        own.line};
            id_table_set(&by_known, id, frames_add(frames, (struct frame){function}));
        }
        by_node[i] = by_known.at[id];
    }
    intern_free(&known);
    idmap_free(&urls);
    free(by_known.at);
    buf_free(&path);
    buf_free(&anonymous);
    return by_node;
}
