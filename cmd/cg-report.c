#include "base/cli.h"
#include "format/callgrind/read.h"
#include "format/sniff.h"
#include "format/webgrind/read.h"
#include "summary/from_graph.h"
#include "view/report_json.h"
#include "view/report_text.h"

// With the heading, this many fit a terminal of 24 lines.
enum { SCREENFUL = 18 };

static bool read_profile(struct input *in, void *context)
{
    struct callgrind_reader *reader = context;
    if (sniff_is_webgrind(in))
        return webgrind_read(in, reader->event, reader->context);
    return callgrind_read(in, reader);
}

static bool write_report(const struct summary *summary, const struct report_options *options,
                         bool json, struct output *out)
{
    struct report report;
    bool ok = report_make(&report, summary, options);
    if (ok && json)
        ok = report_write_json(&report, out);
    else if (ok)
        report_write_text(&report, out);
    report_free(&report);
    return ok;
}

int main(int argc, char **argv)
{
    struct summary summary = {0};
    struct callgrind_reader reader = {.take = summarize_graph, .context = &summary};
    struct report_options report = {0};
    uint64_t top = UINT64_MAX;
    int sort = REPORT_BY_SELF;
    bool json = false;
    const struct cli_option options[] = {
        {'e', "event", "NAME", "count this event (default: the first)", .text = &reader.event},
        {'f', "function", "PATTERN", "show these functions, with callers and callees",
         .text = &report.pattern},
        {'s', "sort", "self|inclusive|calls|name", "the order (default: self)", .choice = &sort},
        {'n', "top", "N", "show N functions; 0 for all (default: a screenful)", .number = &top,
         .most = UINT32_MAX},
        {'p', "percent", NULL, "show costs in percent of the total", .flag = &report.percent},
        {'r', "raw", NULL, "show times as the profile counts them", .flag = &report.raw},
        {'H', "headers", NULL, "show all the profile's headers", .flag = &report.headers},
        {'j', "json", NULL, "write JSON, of all functions unless --top", .flag = &json},
        {0},
    };
    const struct cli_command command = {
        "cg-report", "[file ...]", "Sum callgrind profiles, or webgrind's files, by function.",
        "cg-report --percent callgrind.out.1 | lean-demangle", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    report.sort = (enum report_sort)sort;
    report.top = top != UINT64_MAX ? top : json ? 0 : SCREENFUL;
    summary.without_links = !json && !report.pattern;

    struct output out = output_open(OUTPUT_TEXT);
    bool ok = cli_read_files(files, read_profile, &reader) && summary_finish(&summary) &&
              write_report(&summary, &report, json, &out);
    callgrind_reader_free(&reader);
    summary_free(&summary);
    return output_close(&out, ok);
}
