// The one rule by which a user's pattern picks frames or functions. Among tax [shop], syntax
// and []=:
//
//     tax      is a whole name less its tags, and so picks only that
//     ta       picks all that hold it: tax and syntax
//     ^[st]    is also tried as an extended regular expression
//     []       is no valid expression, and is only text
#ifndef NAMES_PATTERN_H
#define NAMES_PATTERN_H

#include "base/text/buf.h"

// What a pattern is tried on: a label such as "tax (shop.R:2)", and the name that it begins with.
// A subject whose label is NULL is never picked.
struct pattern_subject {
    struct span label;
    size_t name_size;
    bool is_path; // of a file; its last parts, as "R/shop.R" of "/src/R/shop.R", are whole names
};

enum pattern_fit { PATTERN_NONE, PATTERN_PART, PATTERN_WHOLE };

// Sets `picked[i]` for each subject that the pattern picks, and leaves the others as they are.
// Notes where brackets, which seem meant as text, pick more. Exits as expression_compile does,
// unless the pattern is a whole name.
enum pattern_fit pattern_pick(const char *pattern, const struct pattern_subject *subjects,
                              size_t count, bool *picked);

// Says that no `what`, such as "frame", matches, and then gives the advice. Always fails.
bool pattern_refuse(const char *pattern, const char *what, const char *advice);

#endif
