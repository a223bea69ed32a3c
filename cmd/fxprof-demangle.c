#include <inttypes.h>

#include "base/cli.h"
#include "base/table/memo.h"
#include "demangle/lean/symbol.h"
#include "demangle/nim/symbol.h"
#include "format/fxprof/read.h"
#include "format/fxprof/scan.h"
#include "load/load.h"

enum { BOTH, LEAN, NIM };

struct job {
    struct fxprof_scan scan;
    bool plain;
};

static bool demangle_profile(struct input *in, void *context)
{
    struct job *job = context;
    input_peek(in, 1);
    if (input_is_gzip(in) && !job->plain)
        output_set_kind(job->scan.options.out, OUTPUT_GZIP);
    if (!fxprof_scan_next(in, &job->scan) || !fxprof_check_end(in))
        return false;
    fxprof_warn_of_addresses(&job->scan, in->place);
    return true;
}

int main(int argc, char **argv)
{
    struct lean_demangler lean = {0};
    struct nim_demangler nim = {0};
    struct job job = {0};
    int language = BOTH;
    bool gzip = false;
    const struct cli_option options[] = {
        {'l', "language", "both|lean|nim", "demangle only this language's names (default: both)",
         .choice = &language},
        {'r', "raw", NULL, "Lean: keep the name parts that the compiler added",
         .flag = &lean.options.raw},
        {'k', "keep-index", NULL, "Lean: keep the numbers of lambdas, as in λ0 and λ1",
         .flag = &lean.options.keep_index},
        {0, "keep-ids", NULL, "Nim: keep the ids that tell overloads apart (add#131)",
         .flag = &nim.keep_ids},
        {'z', "gzip", NULL, "compress the output (default: if the input is gzip)", .flag = &gzip},
        {0, "no-gzip", NULL, "do not compress the output", .flag = &job.plain},
        {0},
    };
    const struct cli_command command = {
        "fxprof-demangle",
        "[file]",
        "Demangle the Lean and Nim function names in a Firefox Profiler profile.",
        "fxprof-demangle profile.json.gz > readable.json.gz",
        options,
        .one_operand = true};
    struct cli_words files = cli_parse(&command, argc, argv);
    if (gzip && job.plain)
        diag_exit(EXIT_USAGE, "give --gzip or --no-gzip, not both");

    struct scanner scanner = {{language == NIM ? nim_language(&nim) : lean_language(&lean)}};
    if (language == BOTH)
        scanner.languages[1] = nim_language(&nim);
    struct output out = output_open(gzip ? OUTPUT_GZIP : OUTPUT_TEXT);
    struct memo memo = {scanner_rewrite, &scanner};
    job.scan = (struct fxprof_scan){{&out, memo_rewrite, &memo}};
    int status = output_close(&out, load_each(files, &fxprof_format, demangle_profile, &job));
    if (status == EXIT_DONE)
        diag_note("changed %" PRIu64 " name%s", job.scan.changed, plural(job.scan.changed));
    memo_free(&memo);
    lean_demangler_free(&lean);
    return status;
}
