// webgrind's preprocessed file, whose layout is in write.h.
#ifndef FORMAT_WEBGRIND_READ_H
#define FORMAT_WEBGRIND_READ_H

#include "base/io/input.h"
#include "summary/summary.h"

// Adds a file of version 5 or 7 to `summary`. `event`, unless NULL, must match the file's one
// event. Fails on any damage, and gives its offset.
bool webgrind_read(struct input *in, const char *event, struct summary *summary);

#endif
