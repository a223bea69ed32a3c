// Any bytes as text in Markdown, as GitHub and GitLab read it.
#ifndef BASE_TEXT_MARKDOWN_H
#define BASE_TEXT_MARKDOWN_H

#include "base/text/buf.h"

// Adds text as code on one line, which is safe in a table too. No markup, tag or mention in it has
// any effect. A control character becomes a space, and a byte that is not UTF-8 U+FFFD.
void markdown_add_code(struct buf *out, struct span text);

#endif
