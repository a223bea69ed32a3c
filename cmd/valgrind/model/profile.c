#include "profile.h"

#include "record/limit.h"

enum { BUFFER_SIZE = 1 << 17, MOST_DIGITS = 20, MOST_TEXT = 100 };

struct profile_writer {
    const struct profile *profile;
    uint32_t parts;
    uint32_t *defined_in;      // by function, the last part that has named it
    struct map objects, files; // by the name's address, its id in this part
    const char *object, *file; // of the last record; the file is NULL once it has named another
    const char *line_file;     // of the last line

    profile_sink *sink;
    void *context;
    bool failed;
    size_t size;
    char buffer[BUFFER_SIZE];
};

static void flush(struct profile_writer *w)
{
    w->failed = w->failed || !w->sink(w->context, w->buffer, w->size);
    w->size = 0;
}

static inline void add_char(struct profile_writer *w, char c)
{
    if (w->size == BUFFER_SIZE)
        flush(w);
    w->buffer[w->size++] = c;
}

// The text is a literal of MOST_TEXT bytes at most.
static inline void add_text(struct profile_writer *w, const char *text)
{
    if (w->size + MOST_TEXT > BUFFER_SIZE)
        flush(w);
    char *end = w->buffer + w->size;
    while (*text)
        *end++ = *text++;
    w->size = (size_t)(end - w->buffer);
}

// A control character could break the line.
static void add_name(struct profile_writer *w, const char *name)
{
    for (; *name; name++)
        add_char(w, (char)((unsigned char)*name < ' ' ? ' ' : *name));
}

static void add_digits(struct profile_writer *w, uint64_t number)
{
    if (w->size + MOST_DIGITS > BUFFER_SIZE)
        flush(w);
    size_t count = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        count++;
    char *start = w->buffer + w->size;
    w->size += count;
    for (; count; number /= 10)
        start[--count] = (char)('0' + number % 10);
}

static inline void add_number(struct profile_writer *w, const char *before, uint64_t number)
{
    add_text(w, before);
    add_digits(w, number);
}

// `name` is NULL if the id is defined already. KCachegrind forgets the ids at each part, so each
// part defines its own.
static inline void add_alias(struct profile_writer *w, const char *key, uint32_t id,
                             const char *name)
{
    add_number(w, key, id);
    add_char(w, ')');
    if (name) {
        add_char(w, ' ');
        add_name(w, name);
    }
}

static inline void add_place(struct profile_writer *w, const char *key, struct map *ids,
                             const char *name)
{
    uint32_t id = map_get(ids, (uintptr_t)name);
    bool defined = id != 0;
    if (!defined) {
        id = (uint32_t)ids->used + 1;
        map_set(ids, (uintptr_t)name, id);
    }
    add_alias(w, key, id, defined ? NULL : name);
}

// What a fork hands down, and the child never comes back to, has neither.
static bool has_run(const struct tree_node *node)
{
    return node->cost || node->calls;
}

static bool has_heap_cost(const struct profile *profile, uint32_t node)
{
    return profile->heap && !heap_cost_is_zero(&profile->heap[node]);
}

// The first that is to be written, of a node and its later siblings. One that has not run may have
// leaked a block of an earlier run.
static uint32_t first_written(const struct profile *profile, uint32_t node)
{
    const struct tree_node *nodes = profile->tree->nodes;
    while (node && !has_run(&nodes[node]) && !has_heap_cost(profile, node))
        node = nodes[node].next_sibling;
    return node;
}

static uint32_t first_child(const struct profile *profile, uint32_t node)
{
    return first_written(profile, profile->tree->nodes[node].first_child);
}

static uint32_t next_sibling(const struct profile *profile, uint32_t node)
{
    return first_written(profile, profile->tree->nodes[node].next_sibling);
}

static void add_heap_cost(struct profile_writer *w, struct heap_cost cost)
{
    size_t count = HEAP_EVENT_COUNT;
    while (count && cost.of[count - 1] == 0)
        count--;
    for (size_t event = 0; event < count; event++)
        add_number(w, " ", cost.of[event]);
}

static inline void add_inclusive_cost(struct profile_writer *w, const char *before, uint32_t node)
{
    add_number(w, before, w->profile->tree->nodes[node].cost);
    if (w->profile->heap)
        add_heap_cost(w, w->profile->heap[node]);
}

static struct heap_cost self_heap_cost(const struct profile *profile, uint32_t node)
{
    struct heap_cost self = profile->heap[node];
    for (uint32_t child = first_child(profile, node); child; child = next_sibling(profile, child))
        for (size_t event = 0; event < HEAP_EVENT_COUNT; event++)
            self.of[event] -= profile->heap[child].of[event];
    return self;
}

// A record begins with a cost even if that is 0, to give its function's line.
static void add_self_cost(struct profile_writer *w, uint32_t node, uint32_t line)
{
    const struct tree_node *nodes = w->profile->tree->nodes;
    uint64_t self = nodes[node].cost;
    for (uint32_t child = nodes[node].first_child; child; child = nodes[child].next_sibling)
        self -= nodes[child].cost;
    struct heap_cost heap = {0};
    if (has_heap_cost(w->profile, node))
        heap = self_heap_cost(w->profile, node);
    if (nodes[node].function >= TREE_POSITION && self == 0 && heap_cost_is_zero(&heap))
        return;
    add_number(w, "\n", line);
    add_number(w, " ", self);
    add_heap_cost(w, heap);
}

static void add_call(struct profile_writer *w, uint32_t node, uint32_t line)
{
    const struct tree_node *call = &w->profile->tree->nodes[node];
    const struct profile_function *callee = &w->profile->functions[call->function];
    if (callee->object != w->object)
        add_place(w, "\ncob=(", &w->objects, callee->object);
    if (callee->file != w->file)
        add_place(w, "\ncfi=(", &w->files, callee->file);
    add_alias(w, "\ncfn=(", call->function, NULL);
    // A call that was under way still needs a count: callgrind_annotate takes 0 for no call.
    add_number(w, "\ncalls=", call->calls ? call->calls : 1);
    add_number(w, " ", callee->line);
    add_number(w, "\n", line);
    add_inclusive_cost(w, " ", node);
    if (!call->calls && (call->continued || !call->cost))
        add_text(w, "\n# continued");
}

// A function has lines in other files than its `own` by an #include, a #line or a Nim template.
static void add_position(struct profile_writer *w, uint32_t node, const char *own)
{
    const struct profile *profile = w->profile;
    struct position at =
        profile->lines->positions[profile->tree->nodes[node].function - TREE_POSITION];
    if (at.file != w->line_file) {
        add_place(w, at.file == own ? "\nfe=(" : "\nfi=(", &w->files, w->line_file = at.file);
        w->file = NULL;
    }
    add_self_cost(w, node, at.line);
    for (uint32_t child = first_child(profile, node); child; child = next_sibling(profile, child))
        add_call(w, child, at.line);
}

static void add_record(struct profile_writer *w, uint32_t node)
{
    const struct profile *profile = w->profile;
    const struct tree_node *nodes = profile->tree->nodes;
    uint32_t number = nodes[node].function;
    const struct profile_function *function = &profile->functions[number];
    if (function->object != w->object)
        add_place(w, "\nob=(", &w->objects, function->object);
    if (function->file != w->file)
        add_place(w, "\nfl=(", &w->files, function->file);
    w->object = function->object;
    w->file = w->line_file = function->file;
    bool defined = w->defined_in[number] == w->parts;
    w->defined_in[number] = w->parts;
    add_alias(w, "\nfn=(", number, defined ? NULL : function->name);

    add_self_cost(w, node, function->line);
    for (uint32_t child = first_child(profile, node); child; child = next_sibling(profile, child)) {
        if (nodes[child].function < TREE_POSITION)
            add_call(w, child, 0);
        else
            add_position(w, child, function->file);
    }
    if (function->inlined)
        add_text(w, "\n# inlined");
}

static void add_records(struct profile_writer *w, uint32_t thread)
{
    const struct tree_node *nodes = w->profile->tree->nodes;
    uint32_t node = thread, next = first_child(w->profile, thread);
    for (;;) {
        for (; next; next = first_child(w->profile, node))
            node = next;
        if (node == thread)
            return;
        if (nodes[node].function < TREE_POSITION)
            add_record(w, node);
        next = next_sibling(w->profile, node);
        node = nodes[node].parent;
    }
}

static void add_part(struct profile_writer *w, uint32_t thread, uint32_t number)
{
    if (thread == TREE_TOP || !profile_has_cost(w->profile, thread))
        return;
    add_number(w, "pid: ", w->profile->pid);
    add_number(w, "\npart: 1\nthread: ", number);
    add_text(w, "\npositions: line\nevents: Ir");
    for (enum heap_event event = 0; w->profile->heap && event < HEAP_EVENT_COUNT; event++) {
        add_char(w, ' ');
        add_text(w, heap_event_name(event));
    }
    if (w->parts++ == 0)
        add_inclusive_cost(w, "\nsummary: ", TREE_TOP);
    w->object = w->file = NULL;
    add_records(w, thread);
    add_inclusive_cost(w, "\ntotals: ", thread);
    add_char(w, '\n');
    map_free(&w->objects);
    map_free(&w->files);
}

bool profile_has_cost(const struct profile *profile, uint32_t node)
{
    return profile->tree->nodes[node].cost || has_heap_cost(profile, node);
}

bool profile_write(const struct profile *profile, profile_sink *sink, void *context)
{
    struct profile_writer *w = host_alloc(sizeof *w);
    w->profile = profile;
    w->defined_in = host_alloc(profile->function_count * sizeof *w->defined_in);
    w->sink = sink;
    w->context = context;
    add_text(w, RECORD_FIRST_LINE "version: 1\ncreator: cg-record");
    add_text(w, profile->lines ? " --lines\ncmd: " : "\ncmd: ");
    add_name(w, profile->command);
    add_char(w, '\n');
    for (uint32_t thread = 1; thread <= profile->thread_count; thread++)
        add_part(w, tree_find(profile->tree, TREE_TOP, thread), thread);
    add_part(w, tree_find(profile->tree, TREE_TOP, TREE_FOLDED_THREAD), profile->thread_count + 1);
    flush(w);
    bool ok = !w->failed;
    host_free(w->defined_in);
    host_free(w);
    return ok;
}
