// A summary for the terminal, or as JSON.
#ifndef VIEW_REPORT_H
#define VIEW_REPORT_H

#include "base/io/output.h"
#include "names/runtime.h"
#include "summary/summary.h"

enum report_sort { REPORT_BY_SELF, REPORT_BY_INCLUSIVE, REPORT_BY_CALLS, REPORT_BY_NAME };

struct report_options {
    enum report_sort sort;
    uint64_t top;        // functions, and in text the links of each; 0 for all
    const char *pattern; // picks functions, and in text shows their links; or NULL
    bool percent;        // shares without the costs themselves
    bool raw;            // plain numbers, without units or commas
    bool headers;        // all of them
    bool json;
    bool by_line; // most lines only call, so inclusive cost breaks ties in self cost
    size_t width; // of text, as for a table

    // If not NULL, it gives names a second spelling, which the pattern is also tried on.
    text_rewriter *demangle;
    void *demangler;

    // If not NULL, it ends a sentence with the command that hides a runtime from this report.
    void (*advise)(const void *adviser, const struct runtime *runtime, struct buf *out);
    const void *adviser;
};

// The `top` of options before the command line has had its say.
#define REPORT_TOP_UNSET UINT64_MAX

// The same for the share that --min gives.
#define REPORT_SHARE_UNSET UINT64_MAX

// The rows of a command's options that the report and the difference share.
#define REPORT_TOP_OPTION(report)                                                                  \
    {                                                                                              \
        'n', "top", "N", "show N functions, or all for 0 (default: one screen)",                   \
            .number = &(report).top, .most = UINT32_MAX                                            \
    }
#define REPORT_RAW_OPTION(report)                                                                  \
    {                                                                                              \
        'r', "raw", NULL, "show plain numbers, without units or commas", .flag = &(report).raw     \
    }
#define REPORT_JSON_OPTION(report)                                                                 \
    {                                                                                              \
        'j', "json", NULL, "write JSON for scripts, with all functions by default",                \
            .flag = &(report).json                                                                 \
    }

// Whether the report will show callers and callees. If not, its summary can be `without_links`.
static inline bool report_needs_links(const struct report_options *options)
{
    return options->json || options->pattern;
}

// How many of `count` rows are shown. Unless `top` is set, that is a screenful, or all in JSON.
size_t report_shown(const struct report_options *options, size_t count);

// The functions that a report shows, in order.
struct report {
    const struct summary *summary;
    const struct report_options *options;
    VEC(uint32_t) functions;
    size_t matches; // before `top` cut them
    struct summary_links links;
};

// A summary that has a pattern has picked the functions of its stacks already. Fails if there is a
// pattern, and it picks none. Either way, call report_free.
bool report_make(struct report *report, const struct summary *summary,
                 const struct report_options *options);

void report_free(struct report *report);

// One end of a link, seen from the other.
struct report_link {
    const struct summary_link *link;
    uint32_t function;
    uint64_t cost; // as the report shows it
};

// The callers or the callees of a function, the costliest first. The caller frees the array.
struct report_link *report_links(const struct report *report, uint32_t function, bool callers,
                                 size_t *count);

// Whether a table lists a function. Most allocate nothing, and in a heap's would only hide the
// rest.
static inline bool report_is_row(const struct summary *summary, size_t function)
{
    return summary->functions.at[function].inclusive || !event_is_of_heap(&summary->event);
}

#endif
