#include "base/cli.h"
#include "demangle/nim/symbol.h"

int main(int argc, char **argv)
{
    struct nim_demangler nim = {0};
    const struct cli_option options[] = {
        {'k', "keep-ids", NULL, "tell overloads apart, as in add#131", .flag = &nim.keep_ids},
        {0},
    };
    const struct cli_command command = {
        "nim-demangle", "[name ...]",
        "Make Nim symbols readable, in the names given or in any text on stdin.",
        "nim-demangle < callgrind.out.1 > callgrind.out.readable", options};
    struct cli_words names = cli_parse(&command, argc, argv);

    struct output out = output_open(OUTPUT_TEXT);
    struct scanner scanner = {{nim_language(&nim)}, &out};
    bool ok = cli_read_names(names, scanner_filter, &scanner);
    scanner_free(&scanner);
    return output_close(&out, ok);
}
