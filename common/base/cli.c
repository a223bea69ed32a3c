#include "base/cli.h"

#include <assert.h>
#include <getopt.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>

#include "base/io/output.h"
#include "base/text/decimal.h"

#define VERSION "0.2.0"

enum { FIRST_LONG_CODE = 256, HELP_WIDTH = 80 };

struct cli_parser {
    const struct cli_command *command;
    VEC(struct cli_option) options; // the command's, then the shared ones
};

static int code_of(const struct cli_parser *parser, size_t index)
{
    char letter = parser->options.at[index].letter;
    return letter ? letter : FIRST_LONG_CODE + (int)index;
}

static const struct cli_option *option_with(const struct cli_parser *parser, int code)
{
    for (size_t i = 0; i < parser->options.count; i++)
        if (code_of(parser, i) == code)
            return &parser->options.at[i];
    return NULL;
}

static void add_spelling(struct buf *text, const struct cli_option *option)
{
    if (option->letter)
        buf_printf(text, "-%c, ", option->letter);
    buf_printf(text, "--%s", option->name);
    if (option->argument)
        buf_printf(text, "=%s", option->argument);
}

static void add_shared_options(struct buf *text, const struct cli_parser *parser)
{
    buf_add_string(text, "common options (see 'man profpipe'):");
    struct buf spelling = {0};
    for (size_t i = 0, column = HELP_WIDTH; i < parser->options.count; i++, spelling.size = 0) {
        if (parser->options.at[i].help)
            continue;
        buf_add_string(&spelling, "  ");
        add_spelling(&spelling, &parser->options.at[i]);
        if ((column += spelling.size) > HELP_WIDTH) {
            buf_add_char(text, '\n');
            column = spelling.size;
        }
        buf_add(text, buf_span(&spelling));
    }
    buf_free(&spelling);
}

static void add_help(struct buf *text, const struct cli_parser *parser)
{
    const struct cli_command *command = parser->command;
    buf_printf(text, "usage: %s [options] %s\n%s\n\n", command->name, command->operands,
               command->summary);
    for (size_t i = 0; i < parser->options.count; i++) {
        const struct cli_option *option = &parser->options.at[i];
        size_t start = text->size;
        if (!option->help)
            continue;
        buf_add_string(text, option->letter ? "  " : "      ");
        add_spelling(text, option);
        int width = (int)(text->size - start);
        if (width > 24)
            buf_add_char(text, '\n');
        buf_printf(text, "%*s%s\n", width > 24 ? 26 : 26 - width, "", option->help);
    }
    add_shared_options(text, parser);
    buf_printf(text, "\n\nexample:\n  %s\n", command->example);
}

static int parse_choice(const struct cli_option *option, const char *value)
{
    struct span choices = span_of(option->argument);
    for (int index = 0; choices.size; index++)
        if (span_is(span_split(&choices, '|'), value))
            return index;
    diag_exit(EXIT_USAGE, "--%s takes %s, not '%s'", option->name, option->argument, value);
}

static uint64_t parse_number(const struct cli_option *option, const char *value)
{
    struct span text = span_of(value);
    if (span_ends(span_of(option->argument), "%"))
        span_chop(&text, "%");
    struct decimal exact = {0};
    bool valid =
        option->decimals ? decimal_parse(text, &exact) : span_to_number(text, &exact.digits);
    wide_t number = decimal_in_units(exact, option->decimals), one = power_of_ten(option->decimals);
    assert(option->most * one <= UINT64_MAX);
    if (!valid || number < option->least * one || number > option->most * one)
        diag_exit(EXIT_USAGE, "--%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                  option->name, option->least, option->most, value);
    return (uint64_t)number;
}

static void store(const struct cli_parser *parser, const struct cli_option *option,
                  const char *value)
{
    struct cli_step step = {(size_t)(option - parser->options.at), option->argument ? value : NULL};
    if (option->argument && strchr(option->argument, '|'))
        step.choice = parse_choice(option, value);
    else if (option->argument && option->most)
        step.number = parse_number(option, value);

    if (option->flag)
        *option->flag = true;
    else if (option->negated_flag)
        *option->negated_flag = false;
    else if (option->text)
        *option->text = value;
    else if (option->list)
        VEC_PUSH(*option->list, value);
    else if (option->choice)
        *option->choice = step.choice;
    else if (option->number)
        *option->number = step.number;
    else
        VEC_PUSH(*option->steps, step);
}

_Noreturn static void reject(const struct cli_parser *parser, int code, const char *word)
{
    const struct cli_option *option = option_with(parser, optopt);
    const char *tool = parser->command->name;
    if (option)
        diag_exit(EXIT_USAGE, "--%s %s; see %s --help", option->name,
                  code == ':' ? "needs a value" : "takes no value", tool);
    if (optopt)
        diag_exit(EXIT_USAGE, "unknown option -%c; see %s --help", optopt, tool);
    diag_exit(EXIT_USAGE, "unknown or ambiguous option %s; see %s --help", word, tool);
}

static void add_option(struct cli_parser *parser, struct cli_option option)
{
    // getopt would take the first of two alike, in silence.
    for (size_t i = 0; i < parser->options.count; i++) {
        assert(strcmp(option.name, parser->options.at[i].name) != 0);
        assert(!option.letter || option.letter != parser->options.at[i].letter);
    }
    VEC_PUSH(parser->options, option);
}

static void parse_options(const struct cli_parser *parser, int argc, char **argv)
{
    struct option *longs = mem_alloc(parser->options.count + 1, sizeof *longs);
    struct buf letters = {0};
    buf_add_string(&letters, parser->command->runs_command ? "+:" : ":");
    for (size_t i = 0; i < parser->options.count; i++) {
        const struct cli_option *option = &parser->options.at[i];
        longs[i] = (struct option){option->name, option->argument ? required_argument : no_argument,
                                   NULL, code_of(parser, i)};
        if (option->letter)
            buf_printf(&letters, "%c%s", option->letter, option->argument ? ":" : "");
    }
    for (int code; (code = getopt_long(argc, argv, buf_string(&letters), longs, NULL)) != -1;) {
        const struct cli_option *option = option_with(parser, code);
        if (!option)
            reject(parser, code, argv[optind - 1]);
        store(parser, option, optarg);
    }
    buf_free(&letters);
    free(longs);
}

struct cli_words cli_parse(const struct cli_command *command, int argc, char **argv)
{
    bool quiet = false, strict = false, help = false, version = false;
    const struct cli_option shared[] = {
        {'q', "quiet", NULL, NULL, .flag = &quiet},
        {0, "strict", NULL, NULL, .flag = &strict},
        {'h', "help", NULL, NULL, .flag = &help},
        {'V', "version", NULL, NULL, .flag = &version},
    };
    struct cli_parser parser = {.command = command};
    for (const struct cli_option *option = command->options; option->name; option++)
        add_option(&parser, *option);
    for (const struct cli_option *more = command->more_options; more && more->name; more++)
        add_option(&parser, *more);
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        add_option(&parser, shared[i]);

    diag_setup(command->name, false, false);
    parse_options(&parser, argc, argv);
    diag_setup(command->name, quiet, strict);
    if (help || version) {
        struct output out = output_open(OUTPUT_TEXT);
        if (help)
            add_help(&out.buf, &parser);
        else
            buf_printf(&out.buf, "%s (profpipe) " VERSION "\n", command->name);
        _Exit(output_close(&out, true));
    }
    free(parser.options.at);
    if (command->one_operand && argc - optind > 1)
        diag_exit(EXIT_USAGE, "give one profile at a time; see %s --help", command->name);
    return (struct cli_words){(void *)(argv + optind), (size_t)(argc - optind), 0};
}

bool cli_read_files(struct cli_words files, cli_reader *read, void *context)
{
    for (size_t i = 0; i < MAX(files.count, 1); i++) {
        struct input in;
        if (!input_open(&in, files.count ? files.at[i] : "-"))
            return false;
        in.one_of_several = files.count > 1;
        bool ok = read(&in, context);
        if (!input_close(&in) || !ok)
            return false;
    }
    return diag_flush();
}

bool cli_read_names(struct cli_words names, cli_reader *read, void *context)
{
    if (names.count == 0 || (names.count == 1 && strcmp(names.at[0], "-") == 0))
        return cli_read_files(names, read, context);
    struct buf lines = {0};
    for (size_t i = 0; i < names.count; i++) {
        struct stat status;
        if (strpbrk(names.at[i], "./") && stat(names.at[i], &status) == 0 &&
            S_ISREG(status.st_mode))
            diag_note("arguments are treated as names, not files; to read the file, use: < %s",
                      names.at[i]);
        buf_printf(&lines, "%s\n", names.at[i]);
    }
    struct input in;
    input_open_bytes(&in, "operands", buf_span(&lines));
    bool ok = read(&in, context);
    buf_free(&lines);
    return input_close(&in) && ok;
}

uint64_t cli_timestamp(void)
{
    const char *epoch = getenv("SOURCE_DATE_EPOCH");
    uint64_t seconds;
    if (!epoch || !*epoch)
        return (uint64_t)time(NULL);
    if (!span_to_number(span_of(epoch), &seconds) || seconds > INT64_MAX / 1000)
        diag_exit(EXIT_USAGE, "SOURCE_DATE_EPOCH must be a number of seconds since 1970, not '%s'",
                  epoch);
    return seconds;
}
