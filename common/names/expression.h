// Extended regular expressions from the command line. They match the characters of UTF-8, whatever
// the user's locale is.
#ifndef NAMES_EXPRESSION_H
#define NAMES_EXPRESSION_H

#include <locale.h>
#include <regex.h>

#include "base/text/buf.h"

struct expression {
    regex_t regex;
    locale_t locale;
    struct buf subject;
    char fault[200]; // why it did not compile
};

// False, in silence, if the text is no expression; otherwise call expression_free. Exits with a
// usage error on one that the C library cannot be trusted with: it has a back-reference, or passes
// a limit on repeats or on nesting.
bool expression_compile(struct expression *expression, const char *text);

// The same, but exits with a usage error that names `option` if the text is no expression.
void expression_of_option(struct expression *expression, const char *text, const char *option);

// For one of our own that needs no characters past ASCII. It matches bytes, which is much faster.
void expression_of_bytes(struct expression *expression, const char *text);

// A byte that is not UTF-8 counts as one character.
bool expression_matches(struct expression *expression, struct span text);

// A text_rewriter for a struct expression, that cuts out all that it matches. The text has a NUL
// after it.
bool expression_strip(void *expression, struct span text, struct buf *out);

void expression_free(struct expression *expression);

#endif
