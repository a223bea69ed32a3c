// The JSON that a report and a difference share: an object that ends in its functions, one a line.
//
//     {"event":"Ir","unit":"Ir","caveats":[],"total":9,"functions":[
//     {"name":"tax",...},
//     {"name":"main",...}]}
//
// Functions are built and written one at a time: all of a large profile as jansson's objects would
// take ten times the memory.
#ifndef VIEW_LISTING_H
#define VIEW_LISTING_H

#include "base/io/json.h"
#include "stacks/caveats.h"
#include "stacks/event.h"

// A new value for the function at `index`.
typedef json_t *listing_function(const void *context, size_t index);

// A new object with "event", "unit" and "caveats", for more members to be added to.
json_t *listing_head(const struct event *event, const struct caveats *caveats);

// Writes the members of `head`, an object that has some, and then `count` functions. Releases all.
void listing_write(json_t *head, size_t count, listing_function *function, const void *context,
                   struct output *out);

#endif
