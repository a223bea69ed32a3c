// The one rule by which a user's pattern picks frames or functions. Among tax, syntax and []=:
//
//     tax      is a whole name, and so picks only that
//     ta       picks all that hold it: tax and syntax
//     ^[st]    is also tried as an extended regular expression
//     []       is no valid expression, and is only text
#ifndef NAMES_PATTERN_H
#define NAMES_PATTERN_H

#include <regex.h>

#include "base/text/buf.h"

// What a pattern is tried on: a label such as "tax (shop.R:2)", and the name that it begins with.
// A subject whose label is NULL is never picked.
struct pattern_subject {
    struct span label; // with a NUL after it
    size_t name_size;
};

enum pattern_fit { PATTERN_NONE, PATTERN_PART, PATTERN_WHOLE };

// Sets `picked[i]` for each subject that the pattern picks, and leaves the others as they are.
// Notes where brackets, which seem meant as text, pick more.
enum pattern_fit pattern_pick(const char *pattern, const struct pattern_subject *subjects,
                              size_t count, bool *picked);

// Says that no `what`, such as "frame", matches, and then gives the advice. Always fails.
bool pattern_refuse(const char *pattern, const char *what, const char *advice);

// For regfree to free. Exits with a usage error that names `option` if the text is no expression.
void pattern_compile(regex_t *expression, const char *text, const char *option);

// A text_rewriter for `expression`, a regex_t, that cuts out all that it matches. The text has a
// NUL after it.
bool pattern_strip(void *expression, struct span text, struct buf *out);

#endif
