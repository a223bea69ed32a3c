#include "names/pattern.h"

#define EXPRESSION_SIGNS "\\^$.[|()*+?{"

static bool pick_whole(struct span pattern, const struct pattern_subject *subjects, size_t count,
                       bool *picked)
{
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        struct span label = subjects[i].label, name = span_head(label, subjects[i].name_size);
        if (label.data && (span_equal(name, pattern) || span_equal(label, pattern)))
            any = picked[i] = true;
    }
    return any;
}

// The name is tried on its own too, so that a position does not stand in the way of a $.
static bool is_expressed(const regex_t *expression, struct pattern_subject subject,
                         struct buf *name)
{
    if (regexec(expression, subject.label.data, 0, NULL, 0) == 0)
        return true;
    if (subject.name_size == subject.label.size)
        return false;
    buf_set(name, span_head(subject.label, subject.name_size));
    return regexec(expression, buf_string(name), 0, NULL, 0) == 0;
}

enum pattern_fit pattern_pick(const char *pattern, const struct pattern_subject *subjects,
                              size_t count, bool *picked)
{
    if (pick_whole(span_of(pattern), subjects, count, picked))
        return PATTERN_WHOLE;
    regex_t expression;
    bool is_expression = strpbrk(pattern, EXPRESSION_SIGNS) &&
                         regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB) == 0;
    size_t as_text = 0, as_expression = 0;
    struct buf name = {0};
    for (size_t i = 0; i < count; i++) {
        if (!subjects[i].label.data)
            continue;
        if (!*pattern || span_contains(subjects[i].label, pattern))
            as_text++;
        else if (is_expression && is_expressed(&expression, subjects[i], &name))
            as_expression++;
        else
            continue;
        picked[i] = true;
    }
    buf_free(&name);
    if (is_expression)
        regfree(&expression);
    // Tags such as [boxed] are classes of characters too, which match nearly all.
    if (as_text && as_expression && strchr(pattern, '['))
        diag_note("'%s' matches %zu name%s as text, and %zu more as an expression; for the text "
                  "alone, write \\[ for [",
                  pattern, as_text, plural(as_text), as_expression);
    return as_text || as_expression ? PATTERN_PART : PATTERN_NONE;
}

bool pattern_refuse(const char *pattern, const char *what, const char *advice)
{
    regex_t expression;
    bool is_expression = regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB) == 0;
    if (is_expression)
        regfree(&expression);
    return diag_error(NOWHERE, "no %s matches '%s'%s; %s", what, pattern,
                      is_expression ? "" : ", which is no valid expression and so only text",
                      advice);
}

void pattern_compile(regex_t *expression, const char *text, const char *option)
{
    int fault = regcomp(expression, text, REG_EXTENDED);
    if (fault) {
        char reason[200];
        regerror(fault, expression, reason, sizeof reason);
        diag_exit(EXIT_USAGE, "--%s takes an extended regular expression, not '%s': %s", option,
                  text, reason);
    }
}

bool pattern_strip(void *expression, struct span text, struct buf *out)
{
    bool changed = false;
    regmatch_t match;
    for (int flags = 0; text.size && regexec(expression, text.data, 1, &match, flags) == 0;
         flags = REG_NOTBOL) {
        size_t start = (size_t)match.rm_so, end = (size_t)match.rm_eo;
        changed |= end > start;
        // After a match of nothing, the search goes on a byte further.
        if (end == start && end < text.size)
            start = ++end;
        buf_add(out, span_head(text, start));
        text = span_from(text, end);
    }
    buf_add(out, text);
    return changed;
}
