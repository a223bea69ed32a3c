#include "view/flame/flame.h"

enum { MAJOR_SHARE = SHARE_PERCENT / 2 };

void flame_free(struct flame *flame)
{
    free(flame->frames);
    free(flame->totals);
    free(flame->functions);
    free(flame->lines);
    free(flame->line_of_name);
    buf_free(&flame->notes);
    flame_names_free(&flame->names);
}

static bool has_major_share(uint64_t part, uint64_t whole)
{
    return part && part >= share_at_least(whole, MAJOR_SHARE);
}

bool flame_is_major(const struct flame *flame, uint32_t index)
{
    return has_major_share(flame->frames[index].width, flame->frames[0].width) ||
           has_major_share(flame_total(flame, index).after, flame_total(flame, 0).after);
}
