#include "view/flame/fold.h"

#include "summary/landmark.h"
#include "view/flame/change.h"

enum {
    // Two screens, which take less to scroll than to unfold.
    SHORT_DEPTH = 80,
    // Folding fewer frames into one row gains too little.
    LEAST_RUN = 3,
};

// A chain ends at a frame that keeps or hands elsewhere more than a tenth of its cost, and where
// smaller losses have come to a quarter.
#define LEAST_OF_CALLER 0.9
#define LEAST_OF_FIRST 0.75

static bool is_short(const struct flame *flame)
{
    for (uint32_t i = 0; i < flame->count;) {
        if (!flame_is_major(flame, i))
            i = flame->frames[i].end;
        else if (flame->frames[i++].depth > SHORT_DEPTH)
            return false;
    }
    return true;
}

// A band has one colour, so it must not hide where that changes.
static bool changes_alike(const struct flame *flame, uint32_t a, uint32_t b)
{
    return !flame->differential ||
           strcmp(flame_change_class(flame, a), flame_change_class(flame, b)) == 0;
}

// The widest callee comes next in the array, so a chain is a run of it.
static uint32_t chain_length(const struct flame *flame, uint32_t first)
{
    const struct flame_frame *frames = flame->frames;
    uint32_t next = first + 1;
    while (next < frames[next - 1].end && changes_alike(flame, first, next) &&
           (double)frames[next].width >= LEAST_OF_CALLER * (double)frames[next - 1].width &&
           (double)frames[next].width >= LEAST_OF_FIRST * (double)frames[first].width)
        next++;
    return next - first;
}

static void fold_chain(struct flame_frame *chain, const double *prominences, size_t length)
{
    size_t shown[LANDMARKS_IN_CHAIN], count = landmarks_choose(prominences, length, shown);
    for (size_t i = 1; i < count; i++)
        if (shown[i - 1] - shown[i] > LEAST_RUN)
            for (size_t place = shown[i] + 1; place < shown[i - 1]; place++)
                chain[place].folded = true;
}

void flame_fold(struct flame *flame)
{
    if (is_short(flame))
        return;
    VEC(double) prominences = {0};
    for (uint32_t first = 1, length; first < flame->count; first += length) {
        length = chain_length(flame, first);
        if (length <= LANDMARKS_IN_CHAIN)
            continue;
        prominences.count = 0;
        for (uint32_t i = first; i < first + length; i++)
            VEC_PUSH(prominences, flame->frames[i].prominence);
        fold_chain(&flame->frames[first], prominences.at, length);
    }
    free(prominences.at);
}
