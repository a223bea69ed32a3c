#include "harness.h"

#include "base/io/json.h"
#include "base/text/utf8.h"
#include "format/fxprof/scan.h"

static bool scan_one(struct input *in, void *scan)
{
    return fxprof_scan_next(in, scan) && fxprof_check_end(in);
}

static bool quote(void *unused, struct span text, struct buf *out)
{
    (void)unused;
    buf_add(out, text);
    buf_add_string(out, "\"\\");
    return true;
}

static bool is_json(struct span text)
{
    json_t *json = json_loadb(text.data, text.size, JSON_ALLOW_NUL, NULL);
    json_decref(json);
    return json != NULL;
}

// What is accepted is copied whole, and stays JSON when its names change. jansson is the second
// opinion: it refuses more (bad UTF-8, huge numbers), but never less.
void fuzz(struct span input)
{
    struct output copy = {0}, changed = {0}, again = {0};
    struct fxprof_scan copying = {{&copy}}, changing = {{&changed, quote}}, checking = {{&again}};
    bool accepted = check_read(input, scan_one, &copying);
    span_skip(&input, UTF8_BOM);
    if (accepted) {
        CHECK(span_equal(buf_span(&copy.buf), input));
        CHECK(check_read(input, scan_one, &changing));
        CHECK(check_read(buf_span(&changed.buf), scan_one, &checking));
        CHECK(!is_json(input) || is_json(buf_span(&changed.buf)));
    } else if (span_starts(input, "{\"meta\":{},\"threads\":[") && !span_contains(input, "\r")) {
        CHECK(!is_json(input) || span_index(input, '\0') != SPAN_NONE);
    }
    buf_free(&copy.buf);
    buf_free(&changed.buf);
    buf_free(&again.buf);
}
