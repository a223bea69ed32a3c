#include "command/options.h"
#include "format/fxprof/write.h"
#include "view/meaning.h"
#include "view/source_file.h"

struct sources {
    struct cli_words folders;
    time_t profile_time;
    struct source_file file;
    size_t wanted, missing;
};

static struct span read_source(void *context, struct span path)
{
    struct sources *sources = context;
    struct source_file *file = &sources->file;
    source_file_load(file, path, sources->folders);
    sources->wanted++;
    sources->missing += file->fault && file->is_missing;
    if (file->fault && !file->is_missing)
        diag_note("left out the source file %s: %s", buf_string(&file->path), file->fault);
    else if (!file->fault && sources->profile_time && file->changed > sources->profile_time)
        diag_note("%s is newer than the profile, so its line numbers may not match",
                  buf_string(&file->path));
    return file->fault ? span_of("") : buf_span(&file->text);
}

int main(int argc, char **argv)
{
    struct load_options load = {.read = {.threads = true, .lines = true}};
    struct sources sources = {0};
    bool with_source = false, gzip = false;
    const struct cli_option options[] = {
        {0, "source", NULL, "embed the source files, for the viewer's source view",
         .flag = &with_source},
        {'D', "source-dir", "DIR", "also look for source files in DIR; may be repeated",
         .list = &sources.folders},
        {'z', "gzip", NULL, "compress the output; give the file a .gz name", .flag = &gzip},
        {0},
    };
    const struct cli_command command = {
        "collapsed2fxprof", "[file ...]",
        "Convert profiles of any supported format for the Firefox Profiler.",
        "collapsed2fxprof callgrind.out.1 > profile.json", options};
    struct cli_words files = command_parse(command, &load, false, argc, argv);
    if (sources.folders.count && !with_source)
        diag_exit(EXIT_USAGE, "--source-dir needs --source");
    sources.profile_time = source_profile_time(files);

    struct stack_tree tree = stack_tree_make();
    struct output out = output_open(gzip ? OUTPUT_GZIP : OUTPUT_TEXT);
    bool ok = source_check_folders(sources.folders) && load_stacks(files, &load, &tree);
    struct buf notes = {0};
    meaning_add(&notes, tree.events.at, &tree.headers);
    struct fxprof_options fxprof = {buf_span(&notes), {with_source ? read_source : NULL, &sources}};
    ok = ok && fxprof_write(&tree, &fxprof, &out);
    if (ok && with_source && sources.wanted == 0)
        diag_note("the profile names no source files, so --source has nothing to embed");
    else if (sources.missing)
        diag_note(
            "cannot find %zu of the %zu source files; if they have moved, give --source-dir DIR",
            sources.missing, sources.wanted);
    buf_free(&notes);
    source_file_free(&sources.file);
    free(sources.folders.at);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
