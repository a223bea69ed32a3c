#include "names/expression.h"

#include "base/mem.h"
#include "base/text/utf8.h"

// glibc copies what is repeated once for each time, takes memory by the square of the copies, and
// recurses into groups.
enum { MOST_COPIES = 1000, MOST_NESTING = 100, MOST_IN_RANGES = 100000 };

// Goes through an expression to measure it, and writes it out again for regcomp.
struct expression_scan {
    const char *whole;
    struct span rest;
    struct buf out;
    uint64_t sizes[MOST_NESTING + 1]; // of the open groups so far, in atoms with their copies
    size_t depth;
    uint64_t last; // the size of what a repeat would apply to
    uint64_t copies, in_ranges;
};

_Noreturn static void refuse(const struct expression_scan *scan, const char *what, int limit)
{
    diag_exit(EXIT_USAGE, "the expression '%.200s' passes the limit of %d %s", scan->whole, limit,
              what);
}

static void copy(struct expression_scan *scan, size_t size)
{
    buf_add(&scan->out, span_head(scan->rest, size));
    scan->rest = span_from(scan->rest, size);
}

static uint32_t copy_character(struct expression_scan *scan)
{
    struct span after = scan->rest;
    uint32_t code = utf8_next(&after);
    copy(scan, scan->rest.size - after.size);
    return code;
}

// glibc's C.UTF-8 knows no order of characters past ASCII, so such a range is spelled out.
static void copy_range(struct expression_scan *scan, uint32_t first)
{
    struct span after = scan->rest;
    uint32_t last = span_skip(&after, "-") && after.size ? utf8_next(&after) : 0;
    if (last < 0x80 || last < first)
        return;
    if ((scan->in_ranges += last - first) > MOST_IN_RANGES)
        refuse(scan, "characters in ranges", MOST_IN_RANGES);
    if (first < 0x7f)
        buf_add_string(&scan->out, "-\x7f");
    for (uint32_t code = MAX(first + 1, 0x80); code <= last; code++)
        if (utf8_is_scalar(code))
            utf8_add(&scan->out, code);
    scan->rest = after;
}

// What follows the [ of a list.
static void copy_list(struct expression_scan *scan)
{
    copy(scan, span_starts(scan->rest, "^"));
    copy(scan, span_starts(scan->rest, "]"));
    while (scan->rest.size && !span_starts(scan->rest, "]")) {
        size_t class_end = span_starts(scan->rest, "[:") ? span_find(scan->rest, ":]") : SPAN_NONE;
        if (class_end != SPAN_NONE)
            copy(scan, class_end + strlen(":]"));
        else
            copy_range(scan, copy_character(scan));
    }
    copy(scan, scan->rest.size > 0);
}

// The most copies that the bounds after a { ask for.
static uint64_t copies_in_bounds(struct span bounds)
{
    uint64_t least = 0, most = 0;
    span_skip_number(&bounds, &least);
    if (span_skip(&bounds, ",") && !span_skip_number(&bounds, &most))
        most = MIN(least, MOST_COPIES) + 1;
    return MAX(MAX(least, most), 1);
}

static void repeat(struct expression_scan *scan, uint64_t times)
{
    uint64_t more = scan->last * MIN(times - 1, MOST_COPIES + 1);
    if ((scan->copies += more) > MOST_COPIES)
        refuse(scan, "repeated characters; use * or +", MOST_COPIES);
    scan->last += more + 1;
    scan->sizes[scan->depth] += more + 1;
}

static void scan_next(struct expression_scan *scan)
{
    uint32_t code = copy_character(scan);
    if (code == '(') {
        if (scan->depth == MOST_NESTING)
            refuse(scan, "nested groups", MOST_NESTING);
        scan->sizes[++scan->depth] = scan->last = 0;
    } else if (code == '{') {
        repeat(scan, copies_in_bounds(scan->rest));
        size_t end = span_index(scan->rest, '}');
        copy(scan, end != SPAN_NONE && end == strspn(scan->rest.data, "0123456789,") ? end + 1 : 0);
    } else if (code == '*' || code == '+' || code == '?') {
        // A repeat of a repeat nests as a group does.
        scan->copies += scan->rest.size && strchr("*+?", scan->rest.data[0]);
        repeat(scan, code == '+' ? 2 : 1);
    } else {
        uint32_t escaped = code == '\\' && scan->rest.size ? copy_character(scan) : 0;
        if (escaped >= '1' && escaped <= '9')
            diag_exit(EXIT_USAGE,
                      "the expression '%.200s' has a back-reference, which is not supported; for "
                      "a backslash, write \\\\",
                      scan->whole);
        if (code == '[')
            copy_list(scan);
        scan->last = code == ')' && scan->depth ? scan->sizes[scan->depth--] + 1 : 1;
        scan->sizes[scan->depth] += scan->last;
    }
}

bool expression_compile(struct expression *expression, const char *text)
{
    struct expression_scan scan = {text, span_of(text)};
    while (scan.rest.size)
        scan_next(&scan);
    expression->subject = (struct buf){0};
    // Without that locale this is null, which makes uselocale change nothing.
    expression->locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(expression->locale);
    int fault = regcomp(&expression->regex, buf_string(&scan.out), REG_EXTENDED);
    regerror(fault, &expression->regex, expression->fault, sizeof expression->fault);
    uselocale(before);
    buf_free(&scan.out);
    if (fault && expression->locale)
        freelocale(expression->locale);
    return !fault;
}

void expression_of_option(struct expression *expression, const char *text, const char *option)
{
    if (!expression_compile(expression, text))
        diag_exit(EXIT_USAGE, "--%s takes an extended regular expression, not '%s': %s", option,
                  text, expression->fault);
}

void expression_of_bytes(struct expression *expression, const char *text)
{
    *expression = (struct expression){0};
    if (regcomp(&expression->regex, text, REG_EXTENDED | REG_NOSUB) != 0)
        diag_exit(EXIT_BAD, "cannot compile the expression '%s'", text);
}

// `match` may be NULL.
static bool search(const struct expression *expression, const char *text, regmatch_t *match,
                   int flags)
{
    locale_t before = uselocale(expression->locale);
    bool found = regexec(&expression->regex, text, match != NULL, match, flags) == 0;
    uselocale(before);
    return found;
}

bool expression_matches(struct expression *expression, struct span text)
{
    expression->subject.size = 0;
    (expression->locale ? utf8_add_valid : buf_add)(&expression->subject, text);
    return search(expression, buf_string(&expression->subject), NULL, 0);
}

bool expression_strip(void *expression, struct span text, struct buf *out)
{
    bool changed = false;
    regmatch_t match;
    for (int flags = 0; text.size && search(expression, text.data, &match, flags);
         flags = REG_NOTBOL) {
        struct span rest = span_from(text, (size_t)match.rm_eo);
        bool is_empty = match.rm_eo == match.rm_so;
        // After a match of nothing, the search goes on a character further.
        if (is_empty && rest.size)
            utf8_next(&rest);
        buf_add(out, span_head(text, is_empty ? text.size - rest.size : (size_t)match.rm_so));
        changed |= !is_empty;
        text = rest;
    }
    buf_add(out, text);
    return changed;
}

void expression_free(struct expression *expression)
{
    buf_free(&expression->subject);
    regfree(&expression->regex);
    if (expression->locale)
        freelocale(expression->locale);
}
