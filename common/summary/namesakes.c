#include "summary/namesakes.h"

// The functions with one name, whose paths end in one file name.
struct namesake_group {
    struct span shared; // the start of all those paths
    uint32_t name;
};

void namesakes_shorten(struct namesake *functions, size_t count)
{
    struct intern names = {0}, files = {0};
    struct idmap ids = {0};
    struct namesake_group *groups = mem_alloc(count, sizeof *groups);
    uint32_t *group_ids = mem_alloc(count, sizeof *group_ids);
    uint32_t *name_uses = mem_alloc(count, sizeof *name_uses);
    for (size_t i = 0; i < count; i++) {
        struct span path = functions[i].path;
        struct idmap_key key = {intern_add(&names, functions[i].name),
                                intern_add(&files, span_basename(path))};
        size_t fresh = ids.count;
        if ((group_ids[i] = idmap_add(&ids, key, fresh)) == fresh)
            groups[fresh] = (struct namesake_group){path, key.index};
        struct span *shared = &groups[group_ids[i]].shared;
        shared->size = span_shared_prefix(*shared, path);
        name_uses[key.index]++;
    }
    for (size_t i = 0; i < count; i++) {
        struct namesake_group group = groups[group_ids[i]];
        size_t folders = group.shared.size - span_basename(group.shared).size;
        functions[i].path = span_from(functions[i].path, folders);
        functions[i].is_alone = name_uses[group.name] == 1;
    }
    free(name_uses);
    free(group_ids);
    free(groups);
    idmap_free(&ids);
    intern_free(&files);
    intern_free(&names);
}
