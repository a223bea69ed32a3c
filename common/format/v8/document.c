#include "format/v8/document.h"

#include <inttypes.h>

#include "base/table/idmap.h"

// JavaScript's own limit on whole numbers. Sums of two are far from overflowing.
#define MOST_TIME ((int64_t)1 << 53)

// Two nodes, by their ids.
struct v8_link {
    uint32_t parent, child;
};

struct v8_parser {
    struct json_reader *json;
    struct place place;
    struct v8_document *document;
    VEC(struct v8_link) links;
    struct idmap indexes; // of nodes, by id
    uint32_t id_mask;     // keeps that table small, whatever the ids are
    int64_t start, end;
};

// Those of a call frame come first.
enum { NAME, SCRIPT, URL, LINE, COLUMN, ID, CALL_FRAME, HITS, BYTES, CHILDREN, TICKS, PARENT };

#define FRAME_KEYS                                                                                 \
    SPAN_INIT("functionName"), SPAN_INIT("scriptId"), SPAN_INIT("url"), SPAN_INIT("lineNumber"),   \
        SPAN_INIT("columnNumber")

static const struct span frame_keys[] = {FRAME_KEYS, {0}};
static const struct span node_keys[] = {FRAME_KEYS,
                                        SPAN_INIT("id"),
                                        SPAN_INIT("callFrame"),
                                        SPAN_INIT("hitCount"),
                                        SPAN_INIT("selfSize"),
                                        SPAN_INIT("children"),
                                        SPAN_INIT("positionTicks"),
                                        SPAN_INIT("parent"),
                                        {0}};

// `first` is what the file calls the first line or column.
static uint32_t read_position(struct json_reader *json, uint32_t first)
{
    uint32_t number = json_read_index(json);
    return number == NO_ID ? 0 : number + 1 - first;
}

// Node writes it as a string, and Chrome at times as a number.
static uint32_t read_script(struct json_reader *json)
{
    uint64_t id = 0;
    if (json->token == TOKEN_STRING)
        span_to_number(json_read_string(json), &id);
    else
        id = json_read_index(json);
    return id < NO_ID ? (uint32_t)id : 0;
}

static void read_frame_member(struct v8_parser *p, size_t key, struct v8_function *function,
                              uint32_t first)
{
    if (key == NAME || key == URL)
        *(key == NAME ? &function->name : &function->url) =
            intern_add(&p->document->strings, json_read_string(p->json));
    else if (key == SCRIPT)
        function->script = read_script(p->json);
    else
        *(key == LINE ? &function->line : &function->column) = read_position(p->json, first);
}

static void read_ticks(struct v8_parser *p, struct v8_node *node)
{
    static const struct span keys[] = {SPAN_INIT("line"), SPAN_INIT("ticks"), {0}};
    struct json_reader *json = p->json;
    node->first_tick = (uint32_t)p->document->ticks.count;
    node->tick_count = 0;
    for (json_read_array(json); json_read_element(json);) {
        uint32_t numbers[2] = {0};
        for (size_t key = json_read_object(json); json_read_member(json, keys, &key);)
            numbers[key] = read_position(json, 1);
        if (numbers[0] && numbers[1]) {
            VEC_PUSH(p->document->ticks, (struct v8_tick){numbers[0], numbers[1]});
            node->tick_count++;
        }
    }
}

static uint32_t read_id(struct json_reader *json)
{
    uint32_t id = json_read_index(json);
    json_read_expect(json, id != NO_ID, "an id from 0 to the limit of 2^32 - 2");
    return id;
}

// Any but its links to others.
static void read_node_member(struct v8_parser *p, size_t key, struct v8_node *node)
{
    struct json_reader *json = p->json;
    switch (key) {
    case ID:
        node->id = read_id(json);
        break;
    case CALL_FRAME:
        for (size_t part = json_read_object(json); json_read_member(json, frame_keys, &part);)
            read_frame_member(p, part, &node->function, 0);
        break;
    case HITS:
        node->hits = json_read_whole(json);
        break;
    case BYTES:
        node->bytes = json_read_whole(json);
        p->document->is_heap = true;
        break;
    case TICKS:
        read_ticks(p, node);
        break;
    default:
        read_frame_member(p, key, &node->function, 1);
    }
}

static void read_listed_node(struct v8_parser *p)
{
    struct json_reader *json = p->json;
    struct v8_node node = {.id = NO_ID, .parent = NO_ID};
    size_t first_link = p->links.count;
    for (size_t key = json_read_object(json); json_read_member(json, node_keys, &key);) {
        if (key == PARENT)
            VEC_PUSH(p->links, (struct v8_link){read_id(json), NO_ID});
        else if (key == CHILDREN)
            for (json_read_array(json); json_read_element(json);)
                VEC_PUSH(p->links, (struct v8_link){NO_ID, read_id(json)});
        else
            read_node_member(p, key, &node);
    }
    json_read_expect(json, node.id != NO_ID, "the node's id");
    for (size_t i = first_link; i < p->links.count; i++) {
        struct v8_link *link = &p->links.at[i];
        *(link->parent == NO_ID ? &link->parent : &link->child) = node.id;
    }
    VEC_PUSH(p->document->nodes, node);
}

// The links to parents stand in for a stack of the nodes that are open.
static void read_nested_nodes(struct v8_parser *p)
{
    struct json_reader *json = p->json;
    struct v8_document *document = p->document;
    uint32_t open = NO_ID;
    size_t key = CHILDREN;
    do {
        if (key == CHILDREN && (open == NO_ID || json_read_element(json))) {
            VEC_PUSH(document->nodes, (struct v8_node){.id = NO_ID, .parent = open});
            open = (uint32_t)document->nodes.count - 1;
            key = json_read_object(json);
        }
        if (!json_read_member(json, node_keys, &key)) {
            open = document->nodes.at[open].parent;
            key = CHILDREN;
        } else if (key == CHILDREN) {
            json_read_array(json);
        } else if (key == PARENT) {
            json_read_skip(json);
        } else {
            read_node_member(p, key, &document->nodes.at[open]);
        }
    } while (open != NO_ID);
}

// The microseconds that a number comes to, after `base`.
static int64_t read_time(struct json_reader *json, int64_t base)
{
    json_fixed_t time = base;
    if (json->form == JSON_WHOLE) {
        time += json->whole;
    } else {
        json_fixed_t exact = json_read_fixed(json);
        time += (exact + (exact < 0 ? -JSON_FIXED_ONE : JSON_FIXED_ONE) / 2) / JSON_FIXED_ONE;
    }
    if (time >= -MOST_TIME && time <= MOST_TIME)
        return (int64_t)time;
    json_read_expect(json, false, "a time within the limit of 2^53 microseconds");
    return 0;
}

static void read_times(struct v8_parser *p, bool are_deltas)
{
    int64_t time = 0;
    p->document->times.count = 0;
    for (json_read_array(p->json); json_read_element(p->json);) {
        time = read_time(p->json, are_deltas ? time : 0);
        VEC_PUSH(p->document->times, time);
    }
}

// A heap's samples are objects, and only repeat the sizes of its nodes.
static void read_samples(struct v8_parser *p)
{
    struct json_reader *json = p->json;
    for (json_read_array(json); json_read_element(json);) {
        if (json->token == TOKEN_OBJECT)
            json_read_skip(json);
        else
            VEC_PUSH(p->document->samples, json_read_index(json));
    }
}

// The inspector's answer to Profiler.stop has all this in its member "profile".
static void read_members(struct v8_parser *p)
{
    enum { NODES, HEAD, START, END, SAMPLES, DELTAS, STAMPS, PROFILE };
    static const struct span keys[] = {
        SPAN_INIT("nodes"),      SPAN_INIT("head"),    SPAN_INIT("startTime"),
        SPAN_INIT("endTime"),    SPAN_INIT("samples"), SPAN_INIT("timeDeltas"),
        SPAN_INIT("timestamps"), SPAN_INIT("profile"), {0}};
    struct json_reader *json = p->json;
    for (size_t key = json_read_object(json); json->scan.depth && !json_read_failed(json);) {
        if (!json_read_member(json, keys, &key))
            continue;
        if (key == NODES)
            for (json_read_array(json); json_read_element(json);)
                read_listed_node(p);
        else if (key == HEAD)
            read_nested_nodes(p);
        else if (key == START || key == END)
            *(key == START ? &p->start : &p->end) = read_time(json, 0);
        else if (key == SAMPLES)
            read_samples(p);
        else if (key == PROFILE)
            json_read_object(json);
        else
            read_times(p, key == DELTAS);
    }
}

static struct idmap_key key_of(const struct v8_parser *p, uint32_t id)
{
    return (struct idmap_key){id & p->id_mask, id};
}

static bool index_nodes(struct v8_parser *p)
{
    const struct v8_document *document = p->document;
    while (p->id_mask < document->nodes.count)
        p->id_mask = p->id_mask << 1 | 1;
    for (uint32_t i = 0; i < document->nodes.count; i++) {
        uint32_t id = document->nodes.at[i].id;
        if (id != NO_ID && idmap_add(&p->indexes, key_of(p, id), i) != i)
            return diag_error(p->place, "damaged profile: two nodes have the id %" PRIu32, id);
    }
    return true;
}

// A child that is missing does no harm here; its samples show the loss.
static bool link_nodes(const struct v8_parser *p)
{
    for (size_t i = 0; i < p->links.count; i++) {
        struct v8_link link = p->links.at[i];
        uint32_t parent = idmap_find(&p->indexes, key_of(p, link.parent));
        uint32_t child = idmap_find(&p->indexes, key_of(p, link.child));
        if (child == NO_ID)
            continue;
        struct v8_node *node = &p->document->nodes.at[child];
        if (parent == NO_ID || (node->parent != NO_ID && node->parent != parent))
            return diag_error(p->place, "damaged profile: node %" PRIu32 " has %s", link.child,
                              parent == NO_ID ? "a parent that is missing" : "two parents");
        node->parent = parent;
    }
    return true;
}

static bool resolve_ids(struct v8_parser *p)
{
    struct v8_document *document = p->document;
    if (!index_nodes(p) || !link_nodes(p))
        return false;
    for (size_t i = 0; i < document->samples.count; i++)
        document->samples.at[i] = idmap_find(&p->indexes, key_of(p, document->samples.at[i]));
    return true;
}

bool v8_document_read(struct json_reader *json, struct v8_document *document)
{
    struct v8_parser p = {json, json->scan.in->place, document};
    intern_add(&document->strings, span_of("")); // what a missing name or URL is
    read_members(&p);
    document->duration = MAX(p.end - p.start, 0);
    bool ok = !json_read_failed(json) &&
              (document->nodes.count ? resolve_ids(&p) : input_reject(json->scan.in));
    free(p.links.at);
    idmap_free(&p.indexes);
    return ok;
}

void v8_document_free(struct v8_document *document)
{
    intern_free(&document->strings);
    free(document->nodes.at);
    free(document->ticks.at);
    free(document->samples.at);
    free(document->times.at);
}
