#include "view/report.h"

#include <regex.h>

struct candidate {
    uint64_t key;
    struct span name;
    uint32_t id;
};

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = a->key != b->key ? compare_numbers(b->key, a->key) : span_compare(a->name, b->name);
    return order ? order : compare_numbers(a->id, b->id);
}

static uint64_t sort_key(const struct summary_function *function, enum report_sort sort)
{
    const uint64_t keys[] = {
        [REPORT_BY_SELF] = function->self,
        [REPORT_BY_INCLUSIVE] = function->inclusive,
        [REPORT_BY_CALLS] = function->calls,
        [REPORT_BY_NAME] = 0,
    };
    return keys[sort];
}

// Moves those that match to the front, and returns how many they are.
static size_t keep_matches(struct candidate *candidates, size_t count, const char *pattern)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (span_is(candidates[i].name, pattern))
            candidates[kept++] = candidates[i];
    if (kept)
        return kept;
    // PHP's and C++'s names are full of signs that make no valid expression.
    regex_t regex;
    bool is_regex = regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) == 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = candidates[i].name.data;
        if (strstr(name, pattern) || (is_regex && regexec(&regex, name, 0, NULL, 0) == 0))
            candidates[kept++] = candidates[i];
    }
    if (is_regex)
        regfree(&regex);
    return kept;
}

// Puts the first `top` in order. Most of a large profile is turned away by one comparison with the
// last of the best so far.
static void sort_top(struct candidate *candidates, size_t count, size_t top)
{
    size_t kept = top;
    mem_sort(candidates, kept, sizeof *candidates, compare_candidates);
    for (size_t i = kept; i < count; i++) {
        if (compare_candidates(&candidates[i], &candidates[top - 1]) < 0)
            candidates[kept++] = candidates[i];
        if (kept == 2 * top || i + 1 == count) {
            mem_sort(candidates, kept, sizeof *candidates, compare_candidates);
            kept = top;
        }
    }
}

bool report_make(struct report *report, const struct summary *summary,
                 const struct report_options *options)
{
    *report = (struct report){summary, options, .links = summary_links_make(summary)};
    size_t count = summary->functions.count;
    struct candidate *candidates = mem_alloc(count, sizeof *candidates);
    for (uint32_t id = 0; id < count; id++) {
        const struct summary_function *function = &summary->functions.at[id];
        candidates[id] = (struct candidate){sort_key(function, options->sort),
                                            summary_name(summary, function->name), id};
    }
    report->matches = options->pattern ? keep_matches(candidates, count, options->pattern) : count;
    size_t shown = report_shown(options, report->matches);
    sort_top(candidates, report->matches, shown);
    for (size_t i = 0; i < shown; i++)
        VEC_PUSH(report->functions, candidates[i].id);
    free(candidates);
    if (options->pattern && report->matches == 0)
        return diag_error(NOWHERE,
                          "no function matches '%s'; --top 0 lists them all, as the "
                          "profile spells them",
                          options->pattern);
    return true;
}

void report_free(struct report *report)
{
    free(report->functions.at);
    summary_links_free(&report->links);
}

static int compare_links(const void *left, const void *right)
{
    const struct graph_call *a = ((const struct report_link *)left)->link;
    const struct graph_call *b = ((const struct report_link *)right)->link;
    return a->cost != b->cost ? compare_numbers(b->cost, a->cost) : (a > b) - (a < b);
}

struct report_link *report_links(const struct report *report, uint32_t function, bool callers,
                                 size_t *count)
{
    const struct summary *summary = report->summary;
    const struct groups *groups = callers ? &report->links.callers : &report->links.callees;
    *count = groups->start[function + 1] - groups->start[function];
    struct report_link *links = mem_alloc(*count, sizeof *links);
    for (size_t i = 0; i < *count; i++) {
        const struct graph_call *link =
            &summary->links.at[groups->members[groups->start[function] + i]];
        links[i] = (struct report_link){
            link, &summary->functions.at[callers ? link->caller : link->callee]};
    }
    mem_sort(links, *count, sizeof *links, compare_links);
    return links;
}
