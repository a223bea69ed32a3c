// A JSON document in jansson's hands, with the things that profilers write and jansson refuses.
// Bytes that are not UTF-8 are hidden, as bytes.h says. Half a surrogate pair becomes U+FFFD. An
// integer past 63 bits, such as an id of 2^64 - 1, is kept aside as text: a negative number stands
// in for it, and writing puts it back.
#ifndef FORMAT_FXPROF_DOCUMENT_H
#define FORMAT_FXPROF_DOCUMENT_H

#include "base/io/json.h"
#include "base/table/intern.h"

// It starts zeroed.
struct fxprof_document {
    json_t *root;
    struct intern long_integers;
};

// Sets the root from `text`, which must be valid JSON and is spoiled. Fails, blaming `place`, on
// what jansson still refuses.
bool fxprof_document_parse(struct fxprof_document *document, struct buf *text, struct place place);

// The digits that a value stands in for, with any sign and a NUL after them. Empty for any other
// value.
struct span fxprof_document_digits(const struct fxprof_document *document, const json_t *value);

// Writes the root, without spaces.
void fxprof_document_write(const struct fxprof_document *document, struct output *out);

void fxprof_document_free(struct fxprof_document *document);

#endif
