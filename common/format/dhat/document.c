#include "format/dhat/document.h"

#include <inttypes.h>

#include "base/io/json_read.h"

enum { VERSION = 2 };

struct dhat_parser {
    const struct reading *reading;
    struct dhat_document *document;
    bool has_points, has_frames;
};

static void read_point(struct json_reader *json, struct dhat_document *document)
{
    static const struct span keys[] = {
        [HEAP_ALLOCS] = SPAN_INIT("tbk"),     [HEAP_ALLOCATED] = SPAN_INIT("tb"),
        [HEAP_PEAK] = SPAN_INIT("gb"),        [HEAP_LEAKED] = SPAN_INIT("eb"),
        [HEAP_EVENT_COUNT] = SPAN_INIT("fs"), {0}};
    struct dhat_point point = {{0}};
    for (size_t key = json_read_object(json); json_read_member(json, keys, &key);) {
        if (key < HEAP_EVENT_COUNT) {
            point.given |= 1U << key;
            point.values[key] = json_read_whole(json);
        } else {
            for (json_read_array(json); json_read_element(json);)
                VEC_PUSH(document->indexes, json_read_index(json));
        }
    }
    point.end = (uint32_t)document->indexes.count;
    VEC_PUSH(document->points, point);
}

static bool read_version(struct json_reader *json)
{
    uint64_t version = json_read_whole(json);
    return !json_read_failed(json) &&
           (version == VERSION || diag_error(json->scan.in->place,
                                             "cannot read version %" PRIu64
                                             " of DHAT's format; only version %d is supported",
                                             version, VERSION));
}

static bool read_members(struct json_reader *json, void *context)
{
    enum { FILE_VERSION, MODE, COMMAND, POINTS, FRAMES };
    static const struct span keys[] = {SPAN_INIT(DHAT_FIRST_KEY), SPAN_INIT("mode"),
                                       SPAN_INIT("cmd"),          SPAN_INIT("pps"),
                                       SPAN_INIT("ftbl"),         {0}};
    struct dhat_parser *parser = context;
    struct dhat_document *document = parser->document;
    for (size_t key = json_read_object(json); json_read_member(json, keys, &key);) {
        parser->has_points |= key == POINTS;
        parser->has_frames |= key == FRAMES;
        if (key == MODE || key == COMMAND)
            buf_set(key == MODE ? &document->mode : &document->command, json_read_string(json));
        else if (key == POINTS)
            for (json_read_array(json); json_read_element(json);)
                read_point(json, document);
        else if (key == FRAMES)
            for (json_read_array(json); json_read_element(json);)
                VEC_PUSH(document->frames,
                         backtrace_parse(parser->reading, json_read_string(json)));
        else if (!read_version(json))
            return false;
    }
    return true;
}

static bool check_whole(const struct dhat_parser *parser, struct place place)
{
    const struct dhat_document *document = parser->document;
    if (!parser->has_points || !parser->has_frames)
        return diag_error(place, "the profile has no \"%s\"; is the file damaged?",
                          parser->has_points ? "ftbl" : "pps");
    for (size_t i = 0; i < document->indexes.count; i++)
        if (document->indexes.at[i] >= document->frames.count)
            return diag_error(
                place, "a stack refers to a frame that is not in \"ftbl\"; is the file damaged?");
    return true;
}

bool dhat_document_read(struct input *in, const struct reading *reading,
                        struct dhat_document *document)
{
    struct dhat_parser parser = {reading, document};
    return json_read_document(in, UINT64_MAX, read_members, &parser) &&
           check_whole(&parser, in->place);
}

void dhat_document_free(struct dhat_document *document)
{
    buf_free(&document->mode);
    buf_free(&document->command);
    free(document->points.at);
    free(document->indexes.at);
    free(document->frames.at);
}
