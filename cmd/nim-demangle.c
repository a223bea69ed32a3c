#include "base/cli.h"
#include "demangle/nim/symbol.h"
#include "format/collapsed/filter.h"

int main(int argc, char **argv)
{
    struct nim_demangler nim = {0};
    const struct cli_option options[] = {
        {'k', "keep-ids", NULL, "keep the ids that tell overloads apart (add#131)",
         .flag = &nim.keep_ids},
        {0},
    };
    const struct cli_command command = {
        "nim-demangle", "[name ...]",
        "Demangle Nim symbols, given as arguments or found in any text on stdin.",
        "nim-demangle < callgrind.out.1 > callgrind.out.readable", options};
    struct cli_words names = cli_parse(&command, argc, argv);

    struct output out = output_open(OUTPUT_TEXT);
    struct scanner scanner = {{nim_language(&nim)}};
    struct collapsed_filter filter = {scanner_rewrite, {&scanner, &scanner}, SCANNER_SIGN, &out};
    bool ok = cli_read_names(names, collapsed_filter_text, &filter);
    return output_close(&out, ok);
}
