#include "view/report.h"

#include "names/pattern.h"
#include "view/table.h"

struct report_candidate {
    uint64_t key, second_key;
    struct span name;
    uint32_t id;
};

static int compare_candidates(const void *left, const void *right)
{
    const struct report_candidate *a = left, *b = right;
    if (a->key != b->key)
        return compare_numbers(b->key, a->key);
    int order = a->second_key != b->second_key ? compare_numbers(b->second_key, a->second_key)
                                               : span_compare(a->name, b->name);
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

// Tries the pattern on the functions' names, or on those that demangling changes.
static enum pattern_fit pick(const struct report *report, bool demangled, bool *picked)
{
    const struct summary *summary = report->summary;
    const struct report_options *options = report->options;
    struct pattern_subject *subjects = mem_alloc(summary->functions.count, sizeof *subjects);
    struct arena names = {0};
    struct buf readable = {0};
    for (size_t id = 0; id < summary->functions.count; id++) {
        readable.size = 0;
        struct span name = summary_identity(summary, id).name;
        if (!demangled)
            subjects[id] = (struct pattern_subject){name, name.size};
        else if (options->demangle(options->demangler, name, &readable))
            subjects[id] =
                (struct pattern_subject){arena_copy(&names, buf_span(&readable)), readable.size};
    }
    enum pattern_fit fit =
        pattern_pick(options->pattern, subjects, summary->functions.count, picked);
    buf_free(&readable);
    arena_free(&names);
    free(subjects);
    return fit;
}

// Demangled names add to what the profile's own spelling picks only where they fit better.
static void pick_by_name(const struct report *report, bool *picked)
{
    enum pattern_fit fit = pick(report, false, picked);
    if (fit == PATTERN_WHOLE || !report->options->demangle)
        return;
    size_t count = report->summary->functions.count;
    bool *readable = mem_alloc(count, sizeof *readable);
    if (pick(report, true, readable) > fit)
        for (size_t id = 0; id < count; id++)
            picked[id] |= readable[id];
    free(readable);
}

// Moves those that match to the front, and returns how many they are.
static size_t keep_matches(const struct report *report, struct report_candidate *candidates,
                           size_t count)
{
    bool *picked = mem_alloc(count, sizeof *picked);
    bool has_picked = false;
    for (size_t id = 0; id < count; id++)
        has_picked |= report->summary->functions.at[id].picked;
    if (!has_picked || report->summary->has_graphs)
        pick_by_name(report, picked);
    size_t kept = 0;
    for (size_t id = 0; id < count; id++)
        if (picked[id] || report->summary->functions.at[id].picked)
            candidates[kept++] = candidates[id];
    free(picked);
    return kept;
}

static size_t keep_rows(const struct summary *summary, struct report_candidate *candidates,
                        size_t count)
{
    size_t kept = 0;
    for (size_t id = 0; id < count; id++)
        if (report_is_row(summary, id))
            candidates[kept++] = candidates[id];
    return kept;
}

size_t report_shown(const struct report_options *options, size_t count)
{
    if (options->top == REPORT_TOP_UNSET)
        return options->json ? count : MIN(count, TABLE_SCREENFUL);
    return options->top ? MIN(count, options->top) : count;
}

// Puts the first `top` in order. Most of a large profile is turned away by one comparison with the
// last of the best so far.
static void sort_top(struct report_candidate *candidates, size_t count, size_t top)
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
    if (options->sort == REPORT_BY_CALLS && summary->lacks_calls)
        return diag_error(NOWHERE, "cannot sort by calls: this profile does not count them");
    size_t count = summary->functions.count;
    struct report_candidate *candidates = mem_alloc(count, sizeof *candidates);
    for (uint32_t id = 0; id < count; id++) {
        const struct summary_function *function = &summary->functions.at[id];
        bool by_both = options->by_line && options->sort == REPORT_BY_SELF;
        candidates[id] = (struct report_candidate){sort_key(function, options->sort),
                                                   by_both ? function->inclusive : 0,
                                                   summary_identity(summary, id).name, id};
    }
    if (options->pattern)
        count = keep_matches(report, candidates, count);
    else if (!options->json)
        count = keep_rows(summary, candidates, count);
    report->matches = count;
    size_t shown = report_shown(options, report->matches);
    sort_top(candidates, report->matches, shown);
    for (size_t i = 0; i < shown; i++)
        VEC_PUSH(report->functions, candidates[i].id);
    free(candidates);
    if (options->pattern && report->matches == 0)
        return pattern_refuse(options->pattern, "function", "--top 0 lists all functions");
    return true;
}

void report_free(struct report *report)
{
    free(report->functions.at);
    summary_links_free(&report->links);
}

static int compare_links(const void *left, const void *right)
{
    const struct report_link *a = left, *b = right;
    return a->cost != b->cost ? compare_numbers(b->cost, a->cost)
                              : (a->link > b->link) - (a->link < b->link);
}

struct report_link *report_links(const struct report *report, uint32_t function, bool callers,
                                 size_t *count)
{
    const struct summary *summary = report->summary;
    const struct groups *groups = callers ? &report->links.callers : &report->links.callees;
    *count = groups->start[function + 1] - groups->start[function];
    struct report_link *links = mem_alloc(*count, sizeof *links);
    for (size_t i = 0; i < *count; i++) {
        const struct summary_link *link =
            &summary->links.at[groups->members[groups->start[function] + i]];
        links[i] = (struct report_link){link, callers ? link->caller : link->callee,
                                        report->options->json ? link->cost : link->inclusive};
    }
    mem_sort(links, *count, sizeof *links, compare_links);
    return links;
}
