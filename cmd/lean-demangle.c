#include "base/cli.h"
#include "demangle/lean/symbol.h"
#include "format/collapsed/filter.h"

int main(int argc, char **argv)
{
    struct lean_demangler lean = {0};
    bool mangle = false;
    const struct cli_option options[] = {
        {'r', "raw", NULL, "keep the name parts that the compiler added",
         .flag = &lean.options.raw},
        {'k', "keep-index", NULL, "keep the numbers of lambdas, as in λ0 and λ1",
         .flag = &lean.options.keep_index},
        {'m', "mangle", NULL, "do the reverse: turn each raw name into a symbol", .flag = &mangle},
        {0},
    };
    const struct cli_command command = {
        "lean-demangle", "[name ...]",
        "Demangle Lean 4 symbols, given as arguments or found in any text on stdin.",
        "nm .lake/build/bin/prog | lean-demangle", options};
    struct cli_words names = cli_parse(&command, argc, argv);

    struct output out = output_open(OUTPUT_TEXT);
    struct lean_demangler twin = lean;
    struct scanner first = {{lean_language(&lean)}}, second = {{lean_language(&twin)}};
    struct collapsed_filter filter = {scanner_rewrite, {&first, &second}, SCANNER_SIGN, &out};
    bool ok = mangle ? cli_read_names(names, lean_mangle_lines, &out)
                     : cli_read_names(names, collapsed_filter_text, &filter);
    lean_demangler_free(&lean);
    lean_demangler_free(&twin);
    return output_close(&out, ok);
}
