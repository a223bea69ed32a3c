#include "format/speedscope/document.h"

struct speedscope_parser {
    struct json_reader *json;
    struct functions *functions;
    struct speedscope_document *document;
    VEC(uint32_t) stack; // of the last sample
};

static uint32_t read_string(const struct speedscope_parser *p)
{
    return functions_add_string(p->functions, json_read_string(p->json));
}

static uint32_t read_position(struct json_reader *json)
{
    uint32_t number = json_read_index(json);
    return number == NO_ID ? 0 : number;
}

static void read_frame(const struct speedscope_parser *p)
{
    enum { NAME, FILE_NAME, LINE, COLUMN };
    static const struct span keys[] = {
        SPAN_INIT("name"), SPAN_INIT("file"), SPAN_INIT("line"), SPAN_INIT("col"), {0}};
    uint32_t parts[COLUMN + 1] = {0};
    for (size_t key = json_read_object(p->json); json_read_member(p->json, keys, &key);)
        parts[key] = key < LINE ? read_string(p) : read_position(p->json);
    VEC_PUSH(p->document->frames,
             (struct speedscope_frame){parts[NAME], parts[FILE_NAME], parts[LINE], parts[COLUMN]});
}

static void read_shared(const struct speedscope_parser *p)
{
    static const struct span keys[] = {SPAN_INIT("frames"), {0}};
    for (size_t key = json_read_object(p->json); json_read_member(p->json, keys, &key);)
        for (json_read_array(p->json); json_read_element(p->json);)
            read_frame(p);
}

static void read_sample(struct speedscope_parser *p, struct speedscope_profile *profile)
{
    struct json_reader *json = p->json;
    size_t depth = 0, shared = 0;
    for (json_read_array(json); json_read_element(json); depth++) {
        uint32_t index = json_read_index(json);
        if (depth == shared && depth < p->stack.count && p->stack.at[depth] == index) {
            shared++;
        } else {
            p->stack.count = depth;
            VEC_PUSH(p->stack, index);
            VEC_PUSH(profile->indexes, index);
        }
    }
    p->stack.count = depth;
    VEC_PUSH(profile->samples,
             (struct speedscope_sample){(uint32_t)shared, (uint32_t)profile->indexes.count});
}

// Says whether the string is the first of two that it may be.
static inline bool read_either(struct json_reader *json, const char *first, const char *second,
                               const char *what)
{
    struct span text = json_read_string(json);
    json_read_expect(json, span_is(text, first) || span_is(text, second), what);
    return span_is(text, first);
}

static void read_event(struct json_reader *json, struct speedscope_profile *profile)
{
    enum { TYPE, FRAME, AT, ALL = (1 << (AT + 1)) - 1 };
    static const struct span keys[] = {SPAN_INIT("type"), SPAN_INIT("frame"), SPAN_INIT("at"), {0}};
    struct speedscope_event event = {0};
    json_fixed_t time = 0;
    unsigned given = 0;
    for (size_t key = json_read_object(json); json_read_member(json, keys, &key);) {
        given |= 1U << key;
        if (key == TYPE)
            event.opens = read_either(json, "O", "C", "\"O\" or \"C\"");
        else if (key == FRAME)
            event.frame = json_read_index(json);
        else
            time = json_read_fixed(json);
    }
    json_read_expect(json, given == ALL, "an event's \"type\", \"frame\" and \"at\"");
    VEC_PUSH(profile->events, event);
    VEC_PUSH(profile->times, time);
}

static void read_profile(struct speedscope_parser *p)
{
    enum { TYPE, NAME, UNIT, END, SAMPLES, WEIGHTS, EVENTS };
    static const struct span keys[] = {
        SPAN_INIT("type"),    SPAN_INIT("name"),    SPAN_INIT("unit"),   SPAN_INIT("endValue"),
        SPAN_INIT("samples"), SPAN_INIT("weights"), SPAN_INIT("events"), {0}};
    struct json_reader *json = p->json;
    struct speedscope_profile profile = {0};
    bool has_type = false;
    p->stack.count = 0;
    for (size_t key = json_read_object(json); json_read_member(json, keys, &key);) {
        has_type |= key == TYPE;
        if (key == TYPE)
            profile.is_evented =
                read_either(json, "evented", "sampled", "\"evented\" or \"sampled\"");
        else if (key == NAME || key == UNIT)
            *(key == NAME ? &profile.name : &profile.unit) = read_string(p);
        else if (key == END && json->token == TOKEN_STRING)
            json_read_skip(json); // older dotnet-trace, which closes every frame before the end
        else if (key == END)
            profile.end = json_read_fixed(json);
        else if (key == SAMPLES)
            for (json_read_array(json); json_read_element(json);)
                read_sample(p, &profile);
        else if (key == WEIGHTS)
            for (json_read_array(json); json_read_element(json);)
                VEC_PUSH(profile.weights, json_read_fixed(json));
        else
            for (json_read_array(json); json_read_element(json);)
                read_event(json, &profile);
    }
    json_read_expect(json, has_type, "the profile's \"type\"");
    VEC_PUSH(p->document->profiles, profile);
}

static bool check_counts(const struct speedscope_document *document, struct place place)
{
    for (size_t i = 0; i < document->profiles.count; i++) {
        const struct speedscope_profile *profile = &document->profiles.at[i];
        size_t samples = profile->samples.count, weights = profile->weights.count;
        if (samples != weights)
            return diag_error(place, "damaged file: profile %zu has %zu sample%s and %zu weight%s",
                              i + 1, samples, plural(samples), weights, plural(weights));
        if (profile->is_evented ? samples : profile->events.count)
            return diag_error(place, "damaged file: profile %zu is %s", i + 1,
                              profile->is_evented ? "evented, but has samples"
                                                  : "sampled, but has events");
    }
    return true;
}

bool speedscope_document_read(struct json_reader *json, struct functions *functions,
                              struct speedscope_document *document)
{
    enum { PROFILES, SHARED };
    static const struct span keys[] = {SPAN_INIT("profiles"), SPAN_INIT("shared"), {0}};
    struct speedscope_parser p = {json, functions, document};
    bool has_profiles = false;
    functions_add_string(functions, span_of("")); // what a missing string is
    for (size_t key = json_read_object(json); json_read_member(json, keys, &key);) {
        has_profiles |= key == PROFILES;
        if (key == SHARED)
            read_shared(&p);
        else
            for (json_read_array(json); json_read_element(json);)
                read_profile(&p);
    }
    free(p.stack.at);
    if (json_read_failed(json))
        return false;
    return has_profiles ? check_counts(document, json->scan.in->place)
                        : input_reject(json->scan.in);
}

void speedscope_document_free(struct speedscope_document *document)
{
    for (size_t i = 0; i < document->profiles.count; i++) {
        struct speedscope_profile *profile = &document->profiles.at[i];
        free(profile->samples.at);
        free(profile->indexes.at);
        free(profile->events.at);
        free(profile->weights.at);
        free(profile->times.at);
    }
    free(document->profiles.at);
    free(document->frames.at);
}
