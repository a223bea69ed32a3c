// Any bytes as text in an XML document.
#ifndef BASE_TEXT_XML_H
#define BASE_TEXT_XML_H

#include "base/text/buf.h"

// Whether text is printable ASCII, which needs no cleaning.
bool xml_is_plain(struct span text);

// Adds text on one line, in characters that XML allows. A control character becomes a space, and
// whatever else is not allowed U+FFFD.
void xml_add_clean(struct buf *out, struct span text);

// Adds text that is clean, escaped for an element or for an attribute in double quotes. A NUL
// comes after it, at once or later.
void xml_add_escaped(struct buf *out, struct span clean);

// Does both.
void xml_add_text(struct buf *out, struct span text);

#endif
