#include "base/cli.h"
#include "format/fxprof/read.h"
#include "format/fxprof/symbols.h"
#include "load/load.h"

int main(int argc, char **argv)
{
    const char *answer = NULL;
    bool query = false, gzip = false;
    const struct cli_option options[] = {
        {'Q', "query", NULL, "print the request to send to samply's symbol server", .flag = &query},
        {'s', "symbols", "ANSWER", "add the names from the server's reply, a JSON file",
         .text = &answer},
        {'z', "gzip", NULL, "compress the output", .flag = &gzip},
        {0},
    };
    const struct cli_command command = {
        "fxprof-symbolicate",
        "[file]",
        "Add function names to a raw samply profile: first --query, then --symbols.",
        "fxprof-symbolicate --symbols answer.json raw.json.gz > named.json",
        options,
        .one_operand = true};
    struct cli_words files = cli_parse(&command, argc, argv);
    if (query == (answer != NULL))
        diag_exit(EXIT_USAGE, "give either --query or --symbols ANSWER; see %s --help",
                  command.name);

    struct output out = output_open(gzip ? OUTPUT_GZIP : OUTPUT_TEXT);
    struct fxprof_symbolicator symbolicator = {&out};
    bool ok = (query ||
               cli_read_files((struct cli_words){&answer, 1}, fxprof_read_answer, &symbolicator)) &&
              load_each(files, &fxprof_format, fxprof_symbolicate, &symbolicator);
    json_decref(symbolicator.answer);
    return output_close(&out, ok);
}
