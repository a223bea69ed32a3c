#include "command/convert.h"
#include "format/callgrind/read.h"
#include "format/webgrind/write.h"

int main(int argc, char **argv)
{
    static const unsigned versions[] = {7, 5};
    struct load_options load = converter_for(&callgrind_format);
    struct cli_words proxies = {0};
    int format = 0;
    const struct cli_option options[] = {
        {'e', "event", "NAME", "use this event (default: the first that has a cost)",
         .text = &load.read.event},
        // Scripts rely on the abbreviation --format.
        {'F', "format-version", "7|5", "write this version of webgrind's format (default: 7)",
         .choice = &format},
        {'p', "proxy", "NAME", "link NAME's callers to its callees; may be repeated",
         .list = &proxies},
        {0},
    };
    const struct cli_command command = {
        "cg2webgrind", "[file ...]",
        "Convert callgrind profiles to the preprocessed file that webgrind reads.",
        "cg2webgrind --proxy php::call_user_func cachegrind.out.1 > out.webgrind", options};
    struct cli_words files = cli_parse(&command, argc, argv);

    struct summary summary = {{proxies.at, proxies.count}};
    struct output out = output_open(OUTPUT_BINARY);
    bool ok =
        load_summary(files, &load, &summary) && webgrind_write(&summary, versions[format], &out);
    free(proxies.at);
    summary_free(&summary);
    return output_close(&out, ok);
}
