#include "base/cli.h"
#include "format/callgrind/read.h"
#include "format/webgrind/write.h"
#include "summary/from_graph.h"

int main(int argc, char **argv)
{
    static const unsigned versions[] = {7, 5};
    struct summary summary = {0};
    struct callgrind_reader reader = {.take = summarize_graph, .context = &summary};
    struct cli_words proxies = {0};
    int format = 0;
    const struct cli_option options[] = {
        {'e', "event", "NAME", "count this event (default: the first)", .text = &reader.event},
        {'F', "format", "7|5", "the file's version (default 7, today's webgrind)",
         .choice = &format},
        {'p', "proxy", "NAME", "look through this function; may be repeated", .list = &proxies},
        {0},
    };
    const struct cli_command command = {
        "cg2webgrind", "[file ...]", "Turn callgrind profiles into webgrind's preprocessed file.",
        "cg2webgrind --proxy php::call_user_func cachegrind.out.1 > out.webgrind", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    for (size_t i = 0; i < proxies.count; i++)
        intern_add(&summary.proxies, span_of(proxies.at[i]));
    free(proxies.at);

    struct output out = output_open(OUTPUT_BINARY);
    bool ok = cli_read_files(files, callgrind_read, &reader) && summary_finish(&summary) &&
              webgrind_write(&summary, versions[format], &out);
    callgrind_reader_free(&reader);
    summary_free(&summary);
    return output_close(&out, ok);
}
