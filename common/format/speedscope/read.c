#include "format/speedscope/read.h"

#include "base/limit.h"
#include "format/speedscope/document.h"
#include "format/speedscope/sums.h"

// After a program's output, this much of what may be a profile is looked at.
enum { OPENING_SIZE = 128 };

// A frame on the stack that a profile has reached.
struct speedscope_level {
    uint32_t node, index;
};

struct speedscope_file {
    const struct reading *reading;
    struct input *in;
    struct speedscope_document document;
    struct speedscope_sums sums;
    uint32_t *frames[2]; // of the tree by index, for sampled and for evented profiles; or NO_ID
    uint32_t self_name;  // the string "[self]", or NO_ID
    const struct speedscope_profile *profile;
    size_t number;                      // of that, from 1
    VEC(struct speedscope_level) stack; // which begins with its root
};

// The format does not say what a frame's line is. Samplers, such as py-spy and rbspy, write the one
// that was running, and so have many frames for a function. An event opens a whole call, and its
// line is where the function begins, which tells it from others of its name.
static uint32_t add_frame(const struct speedscope_file *file, struct speedscope_frame own)
{
    struct frames *frames = &file->reading->tree->frames;
    struct function_record function = {.name = own.name, .file = own.file};
    struct frame_record frame = {0};
    if (!own.name)
        function.name = functions_add_string(&frames->functions, span_of(FRAME_UNKNOWN));
    if (file->profile->is_evented) {
        function.line = own.line;
        function.number = (uint64_t)own.line << 32 | own.column;
    } else if (file->reading->options->lines && own.line) {
        frame = (struct frame_record){own.line, .file = own.file};
    }
    frame.function = functions_add_record(&frames->functions, function);
    return frames_add_record(frames, frame);
}

// pyinstrument writes the self time of a function that also calls others as a callee without a
// file.
static bool is_self_time(const struct speedscope_file *file, uint32_t index)
{
    const struct speedscope_frame *frame = &file->document.frames.at[index];
    return frame->name == file->self_name && !frame->file && file->stack.count > 1;
}

static bool push(struct speedscope_file *file, uint32_t index)
{
    if (index >= file->document.frames.count)
        return diag_error(file->in->place,
                          "damaged file: profile %zu refers to a frame that is not in \"shared\"",
                          file->number);
    if (file->stack.count > LIMIT_DEPTH)
        return stack_tree_check_depth(file->stack.count, file->in->place);
    uint32_t node = VEC_LAST(file->stack).node;
    if (!is_self_time(file, index)) {
        uint32_t *frame = &file->frames[file->profile->is_evented][index];
        if (*frame == NO_ID)
            *frame = add_frame(file, file->document.frames.at[index]);
        node = stack_tree_child(file->reading->tree, node, *frame);
    }
    VEC_PUSH(file->stack, (struct speedscope_level){node, index});
    return true;
}

static bool add_weight(struct speedscope_file *file, json_fixed_t weight)
{
    if (weight < 0) {
        file->in->damaged = true;
        diag_warn_loss(file->in->place, (struct loss){"left out # sample(s)", 1},
                       "a sample's weight is negative");
    }
    if (weight <= 0)
        return true;
    uint32_t node = stack_tree_descend(file->reading->tree, VEC_LAST(file->stack).node, NULL, 0);
    return speedscope_sums_add(&file->sums, node, (wide_t)weight, file->in->place);
}

static bool add_samples(struct speedscope_file *file)
{
    const struct speedscope_profile *profile = file->profile;
    for (size_t i = 0, at = 0; i < profile->samples.count; i++) {
        struct speedscope_sample sample = profile->samples.at[i];
        for (file->stack.count = 1 + sample.shared; at < sample.end; at++)
            if (!push(file, profile->indexes.at[at]))
                return false;
        if (!add_weight(file, profile->weights.at[i]))
            return false;
    }
    return true;
}

static bool refuse_event(const struct speedscope_file *file, size_t index, const char *fault)
{
    return diag_error(file->in->place, "damaged file: event %zu of profile %zu %s", index + 1,
                      file->number, fault);
}

// While no frame is open, the thread is idle.
static bool add_events(struct speedscope_file *file)
{
    const struct speedscope_profile *profile = file->profile;
    for (size_t i = 0; i < profile->events.count; i++) {
        struct speedscope_event event = profile->events.at[i];
        json_fixed_t lapse = i ? profile->times.at[i] - profile->times.at[i - 1] : 0;
        bool is_busy = file->stack.count > 1;
        if (lapse < 0)
            return refuse_event(file, i, "is earlier than the one before it");
        if (!event.opens && (!is_busy || VEC_LAST(file->stack).index != event.frame))
            return refuse_event(file, i, "closes a frame that is not the innermost open one");
        if ((is_busy && !add_weight(file, lapse)) || (event.opens && !push(file, event.frame)))
            return false;
        file->stack.count -= !event.opens;
    }
    if (file->stack.count == 1)
        return true;
    file->in->damaged = true;
    diag_warn_loss(file->in->place,
                   (struct loss){"closed # frame(s) at the profile's end", file->stack.count - 1},
                   "a frame is never closed");
    return add_weight(file, MAX(profile->end - VEC_LAST(profile->times), 0));
}

// py-spy's names hold the ids, as in: Process 70 Thread 71 "MainThread". Others are numbered.
static uint32_t add_thread(const struct speedscope_file *file)
{
    struct stack_tree *tree = file->reading->tree;
    struct span name = intern_get(&tree->frames.functions.strings, file->profile->name);
    struct span rest = name, process = span_head(name, 0);
    uint64_t tid;
    if (span_skip(&rest, "Process ") && span_skip_number(&rest, &tid) && span_skip(&rest, " "))
        process = span_between(name.data, rest.data - 1);
    if (span_skip(&rest, "Thread ") && span_skip_number(&rest, &tid) && span_skip(&rest, " \"") &&
        span_chop(&rest, "\"")) {
        name = rest;
    } else {
        tid = file->number;
        process.size = 0;
    }
    return stack_tree_thread(tree, name.size ? name : span_of("Thread"), tid, process);
}

static bool add_profiles(struct speedscope_file *file)
{
    const struct reading *reading = file->reading;
    while (file->number < file->document.profiles.count) {
        file->profile = &file->document.profiles.at[file->number++];
        struct span unit =
            intern_get(&reading->tree->frames.functions.strings, file->profile->unit);
        uint32_t root = reading->options->threads ? add_thread(file) : STACK_ROOT;
        file->stack.count = 0;
        VEC_PUSH(file->stack, (struct speedscope_level){root, NO_ID});
        if (!speedscope_sums_begin(&file->sums, unit, file->in->place) ||
            !(file->profile->is_evented ? add_events(file) : add_samples(file)))
            return false;
    }
    return speedscope_sums_commit(&file->sums, reading, file->in->place);
}

static bool read_file(struct json_reader *json, void *reading)
{
    struct speedscope_file file = {reading, json->scan.in};
    struct functions *functions = &file.reading->tree->frames.functions;
    bool ok = speedscope_document_read(json, functions, &file.document);
    file.self_name = intern_find(&functions->strings, span_of("[self]"));
    for (size_t i = 0; i < COUNT_OF(file.frames); i++)
        file.frames[i] = mem_alloc_ids(file.document.frames.count);
    ok = ok && add_profiles(&file);
    for (size_t i = 0; i < COUNT_OF(file.frames); i++)
        free(file.frames[i]);
    free(file.stack.at);
    speedscope_sums_free(&file.sums);
    speedscope_document_free(&file.document);
    return ok;
}

static bool read_files(struct input *in, struct reading *reading)
{
    return json_read_documents(in, LIMIT_DOCUMENT, read_file, reading);
}

static bool has_schema(struct span head)
{
    struct span schema = json_scan_find_value(head, "$schema");
    return span_skip(&schema, "\"") && span_contains(span_split(&schema, '"'), "speedscope");
}

static bool probe(struct span head)
{
    static const char *const keys[] = {"startValue", "endValue", "samples", "weights", "events"};
    struct span profile = json_scan_find_value(head, "profiles");
    return has_schema(head) ||
           json_scan_find_value(json_scan_find_value(head, "shared"), "frames").size ||
           (span_skip(&profile, "[") &&
            json_scan_find_key(profile, keys, COUNT_OF(keys)) != SPAN_NONE);
}

static bool opens_file(struct span line, struct span rest)
{
    size_t size = (size_t)(rest.data + rest.size - line.data);
    return json_scan_opens_with_key(line, rest, "$schema") &&
           has_schema((struct span){line.data, MIN(size, OPENING_SIZE)});
}

const struct format speedscope_format = {
    .name = "speedscope",
    .description = "a speedscope profile",
    .advice = "record one with py-spy record --format speedscope, for example",
    .lines_advice = "only sampled profiles, such as those of py-spy and rbspy, have lines",
    .probe = probe,
    .probe_line = opens_file,
    .begins_at_probe = true,
    .read = read_files,
};
