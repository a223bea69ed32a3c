// The JSON that a report and a difference share: an object that ends in its functions, one a line.
//
//     {"event":"Ir","total":9,"functions":[
//     {"name":"tax",...},
//     {"name":"main",...}]}
//
// Functions are built and written one at a time: all of a large profile as jansson's objects would
// take ten times the memory.
#ifndef VIEW_LISTING_H
#define VIEW_LISTING_H

#include "base/io/json.h"

// A new value for the function at `index`.
typedef json_t *listing_function(const void *context, size_t index);

// Writes the members of `head`, an object that has some, and then `count` functions. Releases all.
void listing_write(json_t *head, size_t count, listing_function *function, const void *context,
                   struct output *out);

#endif
