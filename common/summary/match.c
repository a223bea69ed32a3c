#include "summary/match.h"

#include "summary/namesakes.h"

// Paths that agree in this many parts at their ends are taken for equal.
enum { MOST_PATH_PARTS = 16 };

// A function of one of the summaries.
struct member_id {
    uint32_t id, side;
    uint32_t family; // over both sides
};

struct candidate {
    struct function function;
    uint32_t id, side;
    struct span path_end; // that is being compared
};

// The candidates of one family. Those that have no match yet come first.
struct family {
    struct matching *matching;
    struct candidate *members;
    size_t count, unmatched;
    bool is_vague; // some member's path has too few parts to pick one of the other side
};

static uint32_t add_match(struct matching *matching, struct match match)
{
    VEC_PUSH(matching->matches, match);
    return (uint32_t)matching->matches.count - 1;
}

static void assign(struct matching *matching, const struct candidate *member, uint32_t match)
{
    matching->of_function[member->side][member->id] = match;
}

static struct span last_parts(struct span path, size_t parts)
{
    struct span folders = path;
    for (size_t i = 0; i < parts && folders.size; i++) {
        folders.size -= i > 0;
        folders.size -= span_basename(folders).size;
    }
    return span_from(path, folders.size);
}

static int compare_keys(const struct candidate *a, const struct candidate *b)
{
    int order = span_compare(a->function.name, b->function.name);
    return order ? order : span_compare(a->path_end, b->path_end);
}

// Moving a checkout keeps the order of its paths.
static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = compare_keys(a, b);
    if (!order)
        order = compare_numbers(a->side, b->side);
    if (!order)
        order = span_compare(namesake_path(a->function), namesake_path(b->function));
    return order ? order : compare_numbers(a->id, b->id);
}

// The members from `run` on that have its key. Returns how many they are on each side.
static size_t count_run(const struct candidate *run, size_t most, size_t counts[2])
{
    size_t size = 0;
    for (counts[0] = counts[1] = 0; size < most && compare_keys(run, &run[size]) == 0; size++)
        counts[run[size].side]++;
    return size;
}

static bool is_vague(const struct candidate *member, size_t parts)
{
    return parts ? member->path_end.size == namesake_path(member->function).size
                 : member->function.file.size == 0;
}

// Pairs the members whose names, and that many parts at the ends of their paths, agree.
static void match_by(struct family *family, size_t parts)
{
    struct candidate *members = family->members;
    for (size_t i = 0; i < family->unmatched; i++)
        members[i].path_end = last_parts(namesake_path(members[i].function), parts);
    mem_sort(members, family->unmatched, sizeof *members, compare_candidates);
    size_t kept = 0, counts[2];
    for (size_t at = 0, size; at < family->unmatched; at += size) {
        size = count_run(&members[at], family->unmatched - at, counts);
        bool pairs = counts[0] == counts[1] && (parts > 0 || size == 2);
        for (size_t i = at; pairs && i < at + counts[0]; i++) {
            const struct candidate *later = &members[i + counts[0]];
            uint32_t match = add_match(family->matching, (struct match){later->function});
            assign(family->matching, &members[i], match);
            assign(family->matching, later, match);
        }
        for (size_t i = at; !pairs && i < at + size; i++) {
            struct candidate member = members[i];
            family->is_vague |= counts[0] && counts[1] && is_vague(&member, parts);
            members[i] = members[kept];
            members[kept++] = member;
        }
    }
    family->unmatched = kept;
}

// Whether any of these members is of each side.
static bool spans_sides(const struct candidate *members, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (members[i].side != members[0].side)
            return true;
    return false;
}

static void match_family(struct family family, struct span name)
{
    struct matching *matching = family.matching;
    size_t before = matching->matches.count;
    for (size_t parts = family.count > 2 ? MOST_PATH_PARTS + 1 : 1; parts-- && family.unmatched;)
        match_by(&family, parts);
    bool is_numbered = family.count && !span_equal(name, family.members->function.name);
    if (is_numbered ? family.unmatched && spans_sides(family.members, family.count)
                    : family.is_vague && spans_sides(family.members, family.unmatched)) {
        matching->matches.count = before;
        uint32_t match = add_match(matching, (struct match){{name}, true});
        for (size_t i = 0; i < family.count; i++)
            assign(matching, &family.members[i], match);
        return;
    }
    for (size_t i = 0; i < family.unmatched; i++)
        assign(matching, &family.members[i],
               add_match(matching, (struct match){family.members[i].function}));
}

struct matching matching_make(const struct summary summaries[2])
{
    struct matching matching = {{0}};
    VEC(struct member_id) all = {0};
    VEC(struct candidate) members = {0};
    VEC(struct span) names = {0};
    for (uint32_t side = 0; side < 2; side++) {
        const struct summary *summary = &summaries[side];
        uint32_t *families = mem_alloc(intern_count(&summary->families), sizeof *families);
        for (uint32_t i = 0; i < intern_count(&summary->families); i++) {
            struct span name = intern_get(&summary->families, i);
            families[i] = side ? intern_find(&summaries[0].families, name) : NO_ID;
            if (families[i] == NO_ID) {
                families[i] = (uint32_t)names.count;
                VEC_PUSH(names, name);
            }
        }
        for (uint32_t id = 0; id < summary->functions.count; id++)
            VEC_PUSH(all, (struct member_id){id, side, families[summary->functions.at[id].family]});
        matching.of_function[side] = mem_alloc_ids(summary->functions.count);
        free(families);
    }
    struct groups groups = GROUPS_BY(all, struct member_id, family, names.count);
    for (size_t family = 0; family < names.count; family++, members.count = 0) {
        for (uint32_t i = groups.start[family]; i < groups.start[family + 1]; i++) {
            struct member_id member = all.at[groups.members[i]];
            VEC_PUSH(members,
                     (struct candidate){summary_identity(&summaries[member.side], member.id),
                                        member.id, member.side});
        }
        match_family((struct family){&matching, members.at, members.count, members.count},
                     names.at[family]);
    }
    groups_free(&groups);
    free(names.at);
    free(members.at);
    free(all.at);
    return matching;
}

void matching_free(struct matching *matching)
{
    free(matching->matches.at);
    free(matching->of_function[0]);
    free(matching->of_function[1]);
}
