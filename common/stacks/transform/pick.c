#include "stacks/transform/pick.h"

#include "names/pattern.h"
#include "names/syntax.h"
#include "stacks/label.h"

bool *stack_pick_frames(const struct stack_tree *tree, const char *pattern)
{
    uint32_t count = frames_count(&tree->frames);
    bool *used = stack_tree_used_frames(tree), *picked = mem_alloc(count, sizeof *picked);
    struct pattern_subject *subjects = mem_alloc(count, sizeof *subjects);
    for (uint32_t id = 0; id < count; id++) {
        if (used[id])
            subjects[id] = (struct pattern_subject){frames_label(&tree->frames, id),
                                                    frames_name(&tree->frames, id).size};
    }
    enum pattern_fit fit = pattern_pick(pattern, subjects, count, picked);
    free(subjects);
    free(used);
    if (fit != PATTERN_NONE)
        return picked;
    free(picked);
    return NULL;
}

// Distinct labels and files, which are far fewer than the frames that have them.
struct subjects {
    VEC(struct pattern_subject) list;
    struct intern texts;
    struct idmap ids;
};

// The index of a subject, which is added if it is new. One without a label is never picked.
static uint32_t add_subject(struct subjects *subjects, struct pattern_subject subject)
{
    struct idmap_key key = {intern_add(&subjects->texts, subject.label),
                            (uint32_t)subject.name_size, subject.is_path};
    uint32_t id = idmap_add(&subjects->ids, key, subjects->list.count);
    if (subject.is_path && !name_is_known_path(subject.label))
        subject.label.data = NULL;
    if (id == subjects->list.count)
        VEC_PUSH(subjects->list, subject);
    return id;
}

static uint32_t add_path(struct subjects *subjects, struct span path)
{
    return add_subject(subjects, (struct pattern_subject){path, path.size, true});
}

struct frame_subjects {
    uint32_t frame, label, file, function_file;
};

bool stack_pick_code(const struct stack_tree *tree, const char *pattern, bool *picked)
{
    bool *used = stack_tree_used_frames(tree);
    struct subjects subjects = {0};
    VEC(struct frame_subjects) frames = {0};
    for (uint32_t id = 0; id < frames_count(&tree->frames); id++) {
        struct frame frame = frames_get(&tree->frames, id);
        if (!used[id] || frame.function.kind == FUNCTION_THREAD ||
            frame.function.kind == FUNCTION_COMMAND)
            continue;
        if (frame.labelled)
            label_parse_foreign(frames_label(&tree->frames, id), &frame);
        struct pattern_subject label = {frames_label(&tree->frames, id), frame.function.name.size};
        struct frame_subjects own = {id, add_subject(&subjects, label)};
        own.file = add_path(&subjects, frame.file);
        own.function_file = add_path(&subjects, frame.function.file);
        VEC_PUSH(frames, own);
    }
    bool *fits = mem_alloc(subjects.list.count, sizeof *fits);
    bool any = pattern_pick(pattern, subjects.list.at, subjects.list.count, fits) != PATTERN_NONE;
    for (size_t i = 0; i < frames.count; i++) {
        struct frame_subjects own = frames.at[i];
        picked[own.frame] |= fits[own.label] || fits[own.file] || fits[own.function_file];
    }
    free(fits);
    free(frames.at);
    free(subjects.list.at);
    intern_free(&subjects.texts);
    idmap_free(&subjects.ids);
    free(used);
    return any;
}
