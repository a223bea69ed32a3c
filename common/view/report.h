// A summary for the terminal, or as JSON.
#ifndef VIEW_REPORT_H
#define VIEW_REPORT_H

#include "base/output.h"
#include "summary/summary.h"

enum report_sort { REPORT_BY_SELF, REPORT_BY_INCLUSIVE, REPORT_BY_CALLS, REPORT_BY_NAME };

struct report_options {
    enum report_sort sort;
    size_t top;          // functions, and in text the links of each; 0 for all
    const char *pattern; // picks functions, and in text shows their links; or NULL
    bool percent;        // of the total
    bool raw;            // no time units
    bool headers;        // all of them
};

// How many of `count` rows are shown.
static inline size_t report_shown(const struct report_options *options, size_t count)
{
    return options->top ? MIN(count, options->top) : count;
}

// The functions that a report shows, in order.
struct report {
    const struct summary *summary;
    const struct report_options *options;
    VEC(uint32_t) functions;
    size_t matches; // before `top` cut them
    struct summary_links links;
};

// A pattern picks the functions of exactly that name, or else those whose name holds it as text or
// as an extended regular expression. Fails if it picks none. Either way, call report_free.
bool report_make(struct report *report, const struct summary *summary,
                 const struct report_options *options);

void report_free(struct report *report);

// One end of a link, seen from the other.
struct report_link {
    const struct graph_call *link;
    const struct summary_function *function;
};

// The callers or the callees of a function, the costliest first. The caller frees the array.
struct report_link *report_links(const struct report *report, uint32_t function, bool callers,
                                 size_t *count);

#endif
