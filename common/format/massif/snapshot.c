#include "format/massif/snapshot.h"

static bool add_figure(struct massif_snapshot *snapshot, struct span line)
{
    static const char *const keys[MASSIF_KIND] = {
        "snapshot=", "time=", "mem_heap_B=", "mem_heap_extra_B=", "mem_stacks_B="};
    uint64_t figure;
    if (!span_skip(&line, keys[snapshot->due]) || !span_to_number(line, &figure))
        return false;
    snapshot->figures[snapshot->due++] = figure;
    return true;
}

static bool add_kind(struct massif_snapshot *snapshot, struct span line)
{
    static const char *const kinds[] = {"empty", "detailed", "peak"};
    if (!span_skip(&line, "heap_tree=") || !span_is_one_of(line, kinds, COUNT_OF(kinds)))
        return false;
    snapshot->is_peak = span_is(line, "peak");
    snapshot->due = span_is(line, "empty") ? MASSIF_WHOLE : MASSIF_NODES;
    return true;
}

static bool add_node(struct massif_snapshot *snapshot, struct span line)
{
    struct massif_node node = {.parent = NO_ID};
    size_t indent = span_skip_while(&line, is_blank).size;
    if (!span_skip(&line, "n") || !span_skip_number(&line, &node.children_left) ||
        !span_skip(&line, ": ") || !span_skip_number(&line, &node.own) || !span_skip(&line, " "))
        return false;
    if (snapshot->nodes.count) {
        struct massif_node *parent = &snapshot->nodes.at[snapshot->open];
        if (indent != parent->depth + 1 || node.own > parent->own)
            return false;
        parent->own -= node.own;
        parent->children_left--;
        node.parent = snapshot->open;
        node.depth = parent->depth + 1;
    } else if (indent) {
        return false;
    }
    buf_add(&snapshot->text, line);
    node.text_end = snapshot->text.size;
    snapshot->open = (uint32_t)snapshot->nodes.count;
    VEC_PUSH(snapshot->nodes, node);
    while (snapshot->open != NO_ID && snapshot->nodes.at[snapshot->open].children_left == 0)
        snapshot->open = snapshot->nodes.at[snapshot->open].parent;
    if (snapshot->open == NO_ID)
        snapshot->due = MASSIF_WHOLE;
    return true;
}

bool massif_snapshot_add(struct massif_snapshot *snapshot, struct span line)
{
    if (snapshot->due < MASSIF_KIND)
        return add_figure(snapshot, line);
    if (snapshot->due == MASSIF_KIND)
        return add_kind(snapshot, line);
    return snapshot->due == MASSIF_NODES && add_node(snapshot, line);
}

bool massif_line_seems_whole(struct span line)
{
    static const char *const endings[] = {")", "???", "=empty", "etc.", "Bytes", "Blocks"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_ends(line, endings[i]))
            return true;
    return false;
}

struct span massif_snapshot_text(const struct massif_snapshot *snapshot, size_t node)
{
    const struct massif_node *nodes = snapshot->nodes.at;
    return span_from(span_head(buf_span(&snapshot->text), nodes[node].text_end),
                     node ? nodes[node - 1].text_end : 0);
}

void massif_snapshot_clear(struct massif_snapshot *snapshot)
{
    *snapshot = (struct massif_snapshot){.nodes = snapshot->nodes, .text = snapshot->text};
    snapshot->nodes.count = snapshot->text.size = 0;
}

void massif_snapshot_free(struct massif_snapshot *snapshot)
{
    free(snapshot->nodes.at);
    buf_free(&snapshot->text);
}
