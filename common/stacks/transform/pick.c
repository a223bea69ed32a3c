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

static bool is_in_file_name(char c)
{
    return is_symbol_char(c) || c == '.' || c == '-' || c == '/';
}

// Whether the pattern is a file's name, going by the extensions that the profile has. It is then no
// part of another, as "sort.c" is of the C library's "msort.c".
static bool names_file(const struct subjects *subjects, struct span pattern)
{
    struct span rest = pattern, name = span_basename(pattern);
    size_t dot = span_last_index(name, '.');
    span_skip_while(&rest, is_in_file_name);
    if (rest.size || dot == SPAN_NONE || dot == 0)
        return false;
    for (size_t i = 0; i < subjects->list.count; i++) {
        struct pattern_subject path = subjects->list.at[i];
        if (path.is_path && path.label.data && span_ends(path.label, name.data + dot))
            return true;
    }
    return false;
}

// Whether a function's own file is not known, and so may be that of any of its lines. Nim expands
// iterators and templates in place, and may begin a function with a line of one.
static bool is_in_any_file(struct frame frame)
{
    return frame.line &&
           (span_ends(frame.file, ".nim") || (frame.labelled && !frame.function.file.size));
}

static uint32_t name_of(const struct frames *frames, uint32_t id)
{
    return frames->functions.list.at[frames->list.at[id].function].name;
}

// An outermost function of the user's has no caller to take the cost of its other lines, so those
// stay too. It is not done further in, where a library's inlined function often has an instruction
// or two on a line of its caller.
static void complete_outermost(const struct stack_tree *tree, bool *picked)
{
    const struct frames *frames = &tree->frames;
    bool *within = mem_alloc(tree->nodes.count, sizeof *within); // by node, a picked frame
    bool *outermost = mem_alloc(intern_count(&frames->functions.strings), sizeof *outermost);
    for (size_t id = 1; id < tree->nodes.count; id++) {
        struct stack_node node = tree->nodes.at[id];
        within[id] = within[node.parent] || picked[node.frame];
        outermost[name_of(frames, node.frame)] |= within[id] && !within[node.parent];
    }
    for (uint32_t id = 0; id < frames_count(frames); id++)
        picked[id] |= outermost[name_of(frames, id)] && is_in_any_file(frames_get(frames, id));
    free(outermost);
    free(within);
}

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
    enum pattern_fit fit = pattern_pick(pattern, subjects.list.at, subjects.list.count, fits);
    bool any =
        fit == PATTERN_WHOLE || (fit == PATTERN_PART && !names_file(&subjects, span_of(pattern)));
    for (size_t i = 0; any && i < frames.count; i++) {
        struct frame_subjects own = frames.at[i];
        picked[own.frame] |= fits[own.label] || fits[own.file] || fits[own.function_file];
    }
    complete_outermost(tree, picked);
    free(fits);
    free(frames.at);
    free(subjects.list.at);
    intern_free(&subjects.texts);
    idmap_free(&subjects.ids);
    free(used);
    return any;
}
