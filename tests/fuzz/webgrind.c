#include "harness.h"

#include "base/io/json.h"
#include "format/webgrind/read.h"
#include "view/report_json.h"
#include "view/report_text.h"

static void check_reports(const struct summary *summary, size_t choice)
{
    struct report_options options = {(enum report_sort)(choice % 4),
                                     .pattern = choice % 3 ? NULL : ""};
    struct report report;
    struct output out = {0};
    CHECK(report_make(&report, summary, &options) && report_write_json(&report, &out));
    json_t *json = json_loadb(out.buf.data, out.buf.size, JSON_ALLOW_NUL, NULL);
    const json_t *functions = json_object_get(json, "functions");
    uint64_t total = 0;
    for (size_t i = 0; i < json_array_size(functions); i++)
        total += json_index(json_object_get(json_array_get(functions, i), "self"));
    CHECK(json && (options.pattern || total == summary->event.total));
    report_write_text(&report, &out);
    json_decref(json);
    buf_free(&out.buf);
    report_free(&report);
}

void fuzz(struct span input)
{
    struct summary summary = {0};
    if (check_read_summary(input, &webgrind_format, &summary)) {
        CHECK(summary_finish(&summary));
        check_reports(&summary, input.size);
        struct read_options options = {.lines = input.size % 2, .budget = 3000};
        CHECK(check_read_total(input, &webgrind_format, options) == summary.event.total);
    }
    summary_free(&summary);
}
