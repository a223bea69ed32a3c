#include "base/cli.h"
#include "demangle/lean/symbol.h"
#include "demangle/nim/symbol.h"
#include "format/callgrind/read.h"
#include "format/sniff.h"
#include "format/webgrind/read.h"
#include "summary/from_graph.h"
#include "view/report_write.h"

static bool read_profile(struct input *in, void *context)
{
    struct callgrind_reader *reader = context;
    if (sniff_is_webgrind(in))
        return webgrind_read(in, reader->event, reader->context);
    return callgrind_read(in, reader);
}

int main(int argc, char **argv)
{
    struct summary summary = {0};
    struct callgrind_reader reader = {.take = summarize_graph, .context = &summary};
    struct lean_demangler lean = {0};
    struct nim_demangler nim = {0};
    struct scanner scanner = {{lean_language(&lean), nim_language(&nim)}};
    struct report_options report = {
        .top = REPORT_TOP_UNSET, .demangle = scanner_rewrite, .demangler = &scanner};
    int sort = REPORT_BY_SELF;
    const struct cli_option options[] = {
        {'e', "event", "NAME", "count this event (default: the first)", .text = &reader.event},
        REPORT_FUNCTION_OPTION(report),
        {'s', "sort", "self|inclusive|calls|name", "the order (default: self)", .choice = &sort},
        REPORT_TOP_OPTION(report),
        REPORT_PERCENT_OPTION(report),
        REPORT_RAW_OPTION(report),
        {'H', "headers", NULL, "show all the profile's headers", .flag = &report.headers},
        REPORT_JSON_OPTION(report),
        {0},
    };
    const struct cli_command command = {
        "cg-report", "[file ...]", "Sum callgrind profiles, or webgrind's files, by function.",
        "cg-report --percent callgrind.out.1 | lean-demangle", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    report.sort = (enum report_sort)sort;
    summary.without_links = !report_needs_links(&report);

    struct output out = output_open(OUTPUT_TEXT);
    bool ok = cli_read_files(files, read_profile, &reader) && summary_finish(&summary) &&
              report_write(&summary, &report, &out);
    callgrind_reader_free(&reader);
    lean_demangler_free(&lean);
    summary_free(&summary);
    return output_close(&out, ok);
}
