#include "format/fxprof/write_meta.h"

#include "format/fxprof/layout.h"
#include "format/header.h"

// The first to have all that we write. The viewer upgrades any older version as it loads.
enum { PROCESSED_VERSION = 66, GECKO_VERSION = 34 };

// The others are in the viewer's menu of tracks.
enum { MOST_VISIBLE_TRACKS = 15 };

#define NO_TIMELINE "none; the profile has the total cost of each stack, and not when it ran"
#define ONE_TRACK                                                                                  \
    "select one at a time; for several, the viewer ignores the costs and counts the stacks"

// Each takes the contents of `text`, and leaves it empty.
static json_t *take_string(struct buf *text)
{
    json_t *string = json_from_span(buf_span(text));
    buf_free(text);
    return string;
}

static json_t *take_lines(struct buf *text)
{
    json_t *lines = json_array();
    for (struct span rest = buf_span(text); rest.size;)
        json_array_append_new(lines, json_from_span(span_split(&rest, '\n')));
    buf_free(text);
    return lines;
}

// The viewer calls every count "samples", and folds away its panel, so the title has the most
// important words, as in "Ir (estimated), no timeline".
static json_t *make_title(const struct stack_tree *tree)
{
    struct buf title = {0};
    const struct event *event = tree->events.at;
    if (event->unit.nanoseconds && !event->name.size)
        buf_add_string(&title, EVENT_TIME);
    else
        event_add_title(&title, event);
    if (title.size == 0)
        buf_add_string(&title, "cost");
    for (int caveat = 0; caveat < CAVEAT_COUNT; caveat++)
        if (tree->caveats.has[caveat])
            buf_printf(&title, " (%s)", caveat_names[caveat]);
    buf_add_string(&title, ", no timeline");
    return take_string(&title);
}

static json_t *make_header(const struct stack_tree *tree)
{
    struct buf lines = {0};
    header_add_unit(&lines, "", tree->events.at->unit);
    header_add(&lines, "", HEADER_EVENT, buf_span(&tree->events.at->name));
    header_add_caveats(&lines, "", &tree->caveats);
    return take_lines(&lines);
}

// Adds a row to the panel, unless `text` is empty. Takes its contents.
static void add_entry(json_t *entries, const char *label, struct buf *text)
{
    bool is_list = span_contains(buf_span(text), "\n");
    if (text->size)
        json_array_append_new(entries, json_pack("{ss ss so}", "label", label, "format",
                                                 is_list ? "list" : "string", "value",
                                                 is_list ? take_lines(text) : take_string(text)));
}

static void describe_total(struct buf *text, const struct event *event)
{
    struct unit_scale scale = event_scale(event);
    unit_add_amount(text, event->total, scale);
    if (scale.nanoseconds || scale.is_bytes || span_is(event->unit.name, UNIT_SAMPLES))
        return;
    buf_add_char(text, ' ');
    unit_add(text, unit_is_known(event->unit) ? event->unit : unit_named("units"));
    buf_add_string(text, ", which the viewer calls samples");
}

static json_t *make_entries(const struct stack_tree *tree, struct span notes, bool has_threads)
{
    json_t *entries = json_array();
    struct buf text = {0};
    for (uint32_t i = 0; i < intern_count(&tree->headers) && text.size == 0; i++) {
        struct span command;
        if (header_parse(intern_get(&tree->headers, i), "cmd", &command))
            buf_add(&text, command);
    }
    add_entry(entries, "Command", &text);
    describe_total(&text, tree->events.at);
    add_entry(entries, "Total", &text);
    buf_add(&text, notes);
    add_entry(entries, "Event", &text);
    caveats_describe(&text, &tree->caveats, "");
    add_entry(entries, "Caveats", &text);
    buf_add_string(&text, NO_TIMELINE);
    add_entry(entries, "Timeline", &text);
    buf_add_string(&text, has_threads ? ONE_TRACK : "");
    add_entry(entries, "Tracks", &text);
    buf_free(&text);
    return entries;
}

static json_t *make_category(const char *name, const char *color)
{
    return json_pack("{ss ss s[s]}", "name", name, "color", color, "subcategories", "Other");
}

// The viewer would choose by the number of samples, which here says nothing of the cost.
static json_t *make_visible_tracks(size_t tracks)
{
    json_t *visible = json_array();
    for (size_t i = 0; i < MIN(tracks, MOST_VISIBLE_TRACKS); i++)
        json_array_append_new(visible, json_integer((json_int_t)i));
    return visible;
}

json_t *fxprof_meta_make(const struct stack_tree *tree, struct span notes, size_t tracks)
{
    json_t *meta = json_pack(
        "{si si ss si sf si si s[] sb sb sb sb sb s[i]}", //
        "preprocessedProfileVersion", PROCESSED_VERSION,  //
        "version", GECKO_VERSION,                         //
        "importedFrom", "profpipe",                       //
        "startTime", 0,                                   //
        "interval", 1e-6, // the whole timeline is this many milliseconds long, and 0 is not allowed
        "processType", 0, //
        "stackwalk", 1,   //
        "markerSchema",   //
        "symbolicated", true,               //
        "symbolicationNotSupported", true,  //
        "usesOnlyOneStackType", true,       //
        "sourceCodeIsNotOnSearchfox", true, //
        "keepProfileThreadOrder", true,     //
        "initialSelectedThreads", 0);
    json_object_set_new(meta, "product", make_title(tree));
    // The viewer needs a grey one.
    json_object_set_new(
        meta, "categories",
        json_pack("[oo]", make_category("Other", "grey"), make_category("Code", "yellow")));
    json_object_set_new(
        meta, "extra",
        json_pack("[{ss so}]", "label", "Costs", "entries", make_entries(tree, notes, tracks > 1)));
    json_object_set_new(meta, "initialVisibleThreads", make_visible_tracks(tracks));
    json_object_set_new(meta, FXPROF_HEADER, make_header(tree));
    return meta;
}
