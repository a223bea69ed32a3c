#include "names/pattern.h"

#include "names/expression.h"
#include "names/syntax.h"

#define EXPRESSION_SIGNS "\\^$.[|()*+?{"

static bool is_whole(struct pattern_subject subject, const char *pattern)
{
    struct span label = subject.label;
    if (subject.is_path)
        return span_chop(&label, pattern) && span_basename(label).size == 0;
    return span_is(label, pattern) ||
           name_is(span_head(label, subject.name_size), span_of(pattern));
}

static bool pick_whole(const char *pattern, const struct pattern_subject *subjects, size_t count,
                       bool *picked)
{
    bool any = false;
    for (size_t i = 0; i < count; i++)
        if (subjects[i].label.data && is_whole(subjects[i], pattern))
            any = picked[i] = true;
    return any;
}

// The name is tried on its own too, so that a position does not stand in the way of a $.
static bool is_expressed(struct expression *expression, struct pattern_subject subject)
{
    return expression_matches(expression, subject.label) ||
           (subject.name_size < subject.label.size &&
            expression_matches(expression, span_head(subject.label, subject.name_size)));
}

enum pattern_fit pattern_pick(const char *pattern, const struct pattern_subject *subjects,
                              size_t count, bool *picked)
{
    if (pick_whole(pattern, subjects, count, picked))
        return PATTERN_WHOLE;
    struct expression expression;
    bool is_expression =
        strpbrk(pattern, EXPRESSION_SIGNS) && expression_compile(&expression, pattern);
    size_t as_text = 0, as_expression = 0;
    for (size_t i = 0; i < count; i++) {
        if (!subjects[i].label.data)
            continue;
        if (!*pattern || span_contains(subjects[i].label, pattern))
            as_text++;
        else if (is_expression && is_expressed(&expression, subjects[i]))
            as_expression++;
        else
            continue;
        picked[i] = true;
    }
    if (is_expression)
        expression_free(&expression);
    // Tags such as [boxed] are classes of characters too, which match nearly all.
    if (as_text && as_expression && strchr(pattern, '['))
        diag_note("'%s' matches %zu name%s as text, and %zu more as a regular expression; to match "
                  "only the text, write \\[ for [",
                  pattern, as_text, plural(as_text), as_expression);
    return as_text || as_expression ? PATTERN_PART : PATTERN_NONE;
}

bool pattern_refuse(const char *pattern, const char *what, const char *advice)
{
    struct expression expression;
    bool is_expression = expression_compile(&expression, pattern);
    if (is_expression)
        expression_free(&expression);
    return diag_error(
        NOWHERE, "no %s matches '%s'%s; %s", what, pattern,
        is_expression
            ? ""
            : ", which was taken as plain text because it is not a valid regular expression",
        advice);
}
