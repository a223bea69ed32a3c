#include "format/dhat/document.h"

#include <inttypes.h>

#include "base/io/json_bytes.h"
#include "base/io/json_scan.h"

enum { VERSION = 2 };

struct dhat_parser {
    struct json_scan scan;
    const struct reading *reading;
    struct dhat_document *document;
    struct buf scratch;
    bool has_points, has_frames;
};

// Reads what begins with `token`, the last that was scanned.
typedef bool dhat_reader(struct dhat_parser *parser, enum json_token token);

static enum json_token next(struct dhat_parser *parser)
{
    return json_scan_next(&parser->scan, parser->scan.depth);
}

static bool expect(const struct dhat_parser *parser, enum json_token token, bool holds,
                   const char *what)
{
    if (holds || token == TOKEN_ERROR)
        return token != TOKEN_ERROR;
    const struct input *in = parser->scan.in;
    return diag_error(in->place, "expected %s at offset %" PRIu64 "; is the profile damaged?", what,
                      input_offset(in) +
                          (uint64_t)(parser->scan.token.data - input_pending(in).data));
}

static bool read_number(struct dhat_parser *parser, enum json_token token, uint64_t *number)
{
    return expect(parser, token,
                  token == TOKEN_SCALAR && span_to_number(parser->scan.token, number),
                  "a whole number of at most 64 bits");
}

// The text lasts until the next token.
static bool read_string(struct dhat_parser *parser, enum json_token token, struct span *text)
{
    if (!expect(parser, token, token == TOKEN_STRING, "a string"))
        return false;
    *text = json_bytes_unquote(parser->scan.token, &parser->scratch);
    return true;
}

static bool keep_string(struct dhat_parser *parser, struct buf *kept)
{
    struct span text;
    if (!read_string(parser, next(parser), &text))
        return false;
    buf_set(kept, text);
    return true;
}

static bool skip_value(struct dhat_parser *parser)
{
    size_t depth = parser->scan.depth;
    enum json_token token = next(parser);
    if (token == TOKEN_OBJECT || token == TOKEN_ARRAY)
        token = json_scan_next(&parser->scan, depth);
    return token != TOKEN_ERROR;
}

// Gives `read` each element of the open array, or each key of the open object.
static bool read_each(struct dhat_parser *parser, dhat_reader *read)
{
    for (enum json_token token; (token = next(parser)) != TOKEN_CLOSE;)
        if (token == TOKEN_ERROR || !read(parser, token))
            return false;
    return true;
}

static bool read_array(struct dhat_parser *parser, dhat_reader *read)
{
    enum json_token token = next(parser);
    return expect(parser, token, token == TOKEN_ARRAY, "an array") && read_each(parser, read);
}

static bool read_object(struct dhat_parser *parser, enum json_token token, dhat_reader *read)
{
    return expect(parser, token, token == TOKEN_OBJECT, "an object") && read_each(parser, read);
}

static bool read_index(struct dhat_parser *parser, enum json_token token)
{
    uint64_t index = 0;
    if (!read_number(parser, token, &index))
        return false;
    VEC_PUSH(parser->document->indexes, (uint32_t)MIN(index, NO_ID));
    return true;
}

static bool read_point_member(struct dhat_parser *parser, enum json_token token)
{
    static const char *const keys[] = {
        [HEAP_ALLOCS] = "tbk", [HEAP_ALLOCATED] = "tb", [HEAP_PEAK] = "gb", [HEAP_LEAKED] = "eb"};
    (void)token;
    struct span key = json_bytes_unquote(parser->scan.token, &parser->scratch);
    struct dhat_point *point = &VEC_LAST(parser->document->points);
    for (unsigned i = 0; i < COUNT_OF(keys); i++) {
        if (span_is(key, keys[i])) {
            point->given |= 1U << i;
            return read_number(parser, next(parser), &point->values[i]);
        }
    }
    return span_is(key, "fs") ? read_array(parser, read_index) : skip_value(parser);
}

static bool read_point(struct dhat_parser *parser, enum json_token token)
{
    struct dhat_document *document = parser->document;
    VEC_PUSH(document->points, (struct dhat_point){{0}});
    bool ok = read_object(parser, token, read_point_member);
    VEC_LAST(document->points).end = (uint32_t)document->indexes.count;
    return ok;
}

static bool read_frame(struct dhat_parser *parser, enum json_token token)
{
    struct span text;
    if (!read_string(parser, token, &text))
        return false;
    VEC_PUSH(parser->document->frames, backtrace_parse(parser->reading, text));
    return true;
}

static bool read_version(struct dhat_parser *parser)
{
    uint64_t version = 0;
    return read_number(parser, next(parser), &version) &&
           (version == VERSION ||
            diag_error(parser->scan.in->place,
                       "cannot read version %" PRIu64 " of DHAT's format, but only version %d",
                       version, VERSION));
}

static bool read_member(struct dhat_parser *parser, enum json_token token)
{
    (void)token;
    struct span key = json_bytes_unquote(parser->scan.token, &parser->scratch);
    if (span_is(key, DHAT_FIRST_KEY))
        return read_version(parser);
    if (span_is(key, "mode"))
        return keep_string(parser, &parser->document->mode);
    if (span_is(key, "cmd"))
        return keep_string(parser, &parser->document->command);
    if (span_is(key, "pps"))
        return parser->has_points = read_array(parser, read_point);
    if (span_is(key, "ftbl"))
        return parser->has_frames = read_array(parser, read_frame);
    return skip_value(parser);
}

static bool check_whole(const struct dhat_parser *parser, struct place place)
{
    const struct dhat_document *document = parser->document;
    if (!parser->has_points || !parser->has_frames)
        return diag_error(place, "the profile has no \"%s\"; is it damaged?",
                          parser->has_points ? "ftbl" : "pps");
    for (size_t i = 0; i < document->indexes.count; i++)
        if (document->indexes.at[i] >= document->frames.count)
            return diag_error(place, "a stack has a frame that \"ftbl\" lacks; is it damaged?");
    return true;
}

bool dhat_document_read(struct input *in, const struct reading *reading,
                        struct dhat_document *document)
{
    struct dhat_parser parser = {.reading = reading, .document = document};
    json_setup();
    json_scan_begin(&parser.scan, in, UINT64_MAX, NULL);
    bool ok = read_object(&parser, next(&parser), read_member) && next(&parser) == TOKEN_END &&
              check_whole(&parser, in->place);
    buf_free(&parser.scratch);
    return ok;
}

void dhat_document_free(struct dhat_document *document)
{
    buf_free(&document->mode);
    buf_free(&document->command);
    free(document->points.at);
    free(document->indexes.at);
    free(document->frames.at);
}
