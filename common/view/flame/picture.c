#include "view/flame/picture.h"

#include <inttypes.h>

#include "base/text/xml.h"
#include "view/flame/change.h"
#include "view/flame/text.h"

// In pixels.
enum {
    MARGIN = 10,
    ROW = 18,
    BASELINE = 13,
    INSET = 3,     // of a label
    NARROWEST = 2, // frame that is drawn by itself
    SWATCH = 14,
};

// The advance of the style's monospaced font, rounded up, and a generous one of its title's.
#define CELL 7.25
#define TITLE_CELL 10.5

// About the bytes of a frame's elements and figures, without its name.
enum { FRAME_MARKUP = 200 };

// While the picture is too large, the narrowest frame that is drawn grows by this factor. That ends
// at this part of the width, by when only the major frames are left.
#define COARSENING 1.5
#define COARSEST_IN_WIDTH 100

// What the callees of a frame need to know of it.
struct picture_level {
    uint32_t frame;
    uint64_t next;   // where its next callee begins, in cost
    uint64_t bottom; // in pixels
};

struct picture {
    struct buf *out;
    const struct flame *flame;
    struct flame_picture_options options;
    double scale;     // pixels for a cost of 1
    double narrowest; // frame that is drawn although it is not major
    uint64_t height;
    struct buf band_labels; // which go over the frames
};

struct picture_box {
    uint64_t start, width; // in cost
    uint64_t top, height;  // in pixels
};

void flame_add_measures(struct buf *out)
{
    buf_printf(out,
               " data-margin=\"%d\" data-row=\"%d\" data-baseline=\"%d\" data-inset=\"%d\""
               " data-narrowest=\"%d\" data-cell=\"%g\" data-shades=\"%d\"",
               MARGIN, ROW, BASELINE, INSET, NARROWEST, CELL, FLAME_SHADES);
}

static double pixels(const struct picture *p, uint64_t cost)
{
    return (double)cost * p->scale;
}

static size_t cells_in(const struct picture *p, struct picture_box box)
{
    return (size_t)(MAX(pixels(p, box.width) - 2 * INSET, 0) / CELL);
}

static void add_rect(struct picture *p, struct picture_box box)
{
    buf_printf(p->out, "<rect x=\"%.2f\" y=\"%" PRIu64 "\" width=\"%.2f\" height=\"%" PRIu64 "\"/>",
               (double)MARGIN + pixels(p, box.start), box.top, pixels(p, box.width), box.height);
    p->height = MAX(p->height, box.top + box.height);
}

static void open_text(struct buf *out, const struct picture *p, struct picture_box box)
{
    buf_printf(out, "<text x=\"%.2f\" y=\"%" PRIu64 "\">",
               (double)MARGIN + pixels(p, box.start) + (double)INSET, box.top + BASELINE);
}

static bool is_folded(const struct picture *p, uint32_t index)
{
    return index < p->flame->count && p->flame->frames[index].folded && !p->options.unfolded;
}

static void add_frame(struct picture *p, uint32_t index, struct picture_box box)
{
    struct flame_name name = p->flame->names.list.at[p->flame->frames[index].name];
    struct buf *out = p->out;
    buf_printf(out, "<g class=\"%s", is_folded(p, index) ? "strip " : "");
    if (p->flame->differential)
        buf_add_string(out, flame_change_class(p->flame, index));
    else
        buf_printf(out, "h%d s%d", name.hue, name.shade);
    buf_add_string(out, "\"><title>");
    xml_add_escaped(out, name.text);
    buf_add_char(out, ' ');
    flame_add_figures(out, p->flame, index);
    buf_add_string(out, "</title>");
    add_rect(p, box);
    if (!is_folded(p, index) && cells_in(p, box)) {
        open_text(out, p, box);
        flame_add_label(out, p->flame, p->flame->frames[index].name, cells_in(p, box));
        buf_add_string(out, "</text>");
    }
    buf_add_string(out, "</g>\n");
}

// Labels the run of folded frames that begins at `first`, and returns its length.
static uint32_t label_band(struct picture *p, uint32_t first, struct picture_box box)
{
    uint32_t length = 1;
    while (is_folded(p, first + length))
        length++;
    struct buf label = {0};
    buf_printf(&label, "%" PRIu32 " folded frames", length);
    if (label.size <= cells_in(p, box)) {
        box.top += (MAX(length, ROW) - ROW) / 2;
        open_text(&p->band_labels, p, box);
        buf_printf(&p->band_labels, "%s</text>\n", buf_string(&label));
    }
    buf_free(&label);
    return length;
}

static bool is_drawn(const struct picture *p, uint32_t index)
{
    return pixels(p, p->flame->frames[index].width) >= p->narrowest ||
           flame_is_major(p->flame, index);
}

// Adds one block for the callees from `first` on that are not drawn, and returns where they end.
static uint32_t add_rest(struct picture *p, uint32_t first, struct picture_level *caller)
{
    const struct flame_frame *frames = p->flame->frames;
    struct picture_box box = {caller->next, 0, caller->bottom, ROW};
    uint32_t next = first, count = 0;
    for (; next < frames[caller->frame].end && !is_drawn(p, next); next = frames[next].end, count++)
        box.width += frames[next].width;
    caller->next += box.width;
    if (pixels(p, box.width) >= (double)NARROWEST) {
        buf_printf(p->out, "<g class=\"rest\"><title>%" PRIu32 " narrow frame%s</title>", count,
                   plural(count));
        add_rect(p, box);
        buf_add_string(p->out, "</g>\n");
    }
    return next;
}

static void add_frames(struct picture *p, uint64_t top)
{
    const struct flame_frame *frames = p->flame->frames;
    VEC(struct picture_level) path = {0};
    VEC_PUSH(path, (struct picture_level){0, 0, top + ROW});
    add_frame(p, 0, (struct picture_box){0, frames->width, top, ROW});
    for (uint32_t index = 1, band = 1, place = 0; index < p->flame->count;) {
        path.count = frames[index].depth;
        struct picture_level *caller = &VEC_LAST(path);
        if (!is_drawn(p, index)) {
            index = add_rest(p, index, caller);
            continue;
        }
        struct picture_box box = {caller->next, frames[index].width, caller->bottom, ROW};
        caller->next += box.width;
        if (is_folded(p, index)) {
            if (!is_folded(p, index - 1)) {
                band = label_band(p, index, box);
                place = 0;
            }
            // The strips of a band share a row, but each gets a pixel at least.
            box.height = band >= ROW ? 1 : (ROW + place++) / band;
        }
        add_frame(p, index, box);
        VEC_PUSH(path, (struct picture_level){index, box.start, box.top + box.height});
        index++;
    }
    free(path.at);
}

struct legend_key {
    const char *class, *text;
};

// Adds one of the legend's parts at `x`, and returns its width. The list ends without a class.
static double add_keys(struct buf *out, const struct legend_key *keys, double left, uint64_t top)
{
    struct buf inside = {0};
    double x = 1;
    for (; keys->class; keys++) {
        buf_printf(&inside,
                   "<g class=\"%s\"><rect x=\"%g\" y=\"2\" width=\"%d\" height=\"%d\"/></g>",
                   keys->class, x, SWATCH, SWATCH);
        x += (double)SWATCH;
        if (*keys->text) {
            buf_printf(&inside, "<text x=\"%g\" y=\"%d\">%s</text>", x + (double)INSET, BASELINE,
                       keys->text);
            x += CELL * (double)strlen(keys->text) + (double)SWATCH;
        }
    }
    buf_printf(out,
               "<svg class=\"legend frames\" x=\"%g\" y=\"%" PRIu64
               "\" width=\"%g\" height=\"%d\">%s</svg>\n",
               left, top, x, ROW, buf_string(&inside));
    buf_free(&inside);
    return x;
}

// Returns its bottom.
static uint64_t add_legend(struct picture *p, uint64_t top)
{
    enum { MOST_KEYS = 8 };
    const double widest_part = 270;
    static const struct legend_key parts[][MOST_KEYS] = {
        {{"less c3", ""},
         {"less c2", ""},
         {"less c1", "less"},
         {"same", "same"},
         {"more c1", ""},
         {"more c2", ""},
         {"more c3", "more"}},
        {{"gone", "function gone"}, {"new", "function new"}},
        {{"removed", "path removed"}, {"added", "path added"}},
    };
    double x = MARGIN;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (x + widest_part > (double)p->options.width) {
            x = MARGIN;
            top += ROW;
        }
        x += add_keys(p->out, parts[i], x, top);
    }
    return top + ROW;
}

// Adds the notes beneath the line at `y`, wrapped at blanks, and returns their last line. The
// script shows the same text.
static uint64_t add_notes(struct picture *p, uint64_t y)
{
    size_t room = (size_t)((double)(p->options.width - 2 * (uint64_t)MARGIN) / CELL);
    for (struct span lines = buf_span(&p->flame->notes); lines.size;) {
        buf_add_string(p->out, "<text class=\"caveat\">");
        for (struct span rest = span_split(&lines, '\n'); rest.size;) {
            size_t blank =
                rest.size > room ? span_last_index(span_head(rest, room), ' ') : SPAN_NONE;
            struct span row = span_head(rest, blank == SPAN_NONE ? rest.size : blank + 1);
            buf_printf(p->out, "<tspan x=\"%d\" y=\"%" PRIu64 "\">", MARGIN, y += ROW);
            xml_add_text(p->out, row);
            buf_add_string(p->out, "</tspan>");
            rest = span_from(rest, row.size);
        }
        buf_add_string(p->out, "</text>\n");
    }
    return y;
}

// Returns its bottom.
static uint64_t add_heading(struct picture *p)
{
    struct buf *out = p->out;
    struct flame_cost total = flame_total(p->flame, 0);
    uint64_t y = MARGIN + BASELINE;
    buf_printf(out, "<text class=\"title\" x=\"%d\" y=\"%" PRIu64 "\">", MARGIN, y);
    flame_add_start(out, span_of(p->options.title),
                    (size_t)((double)(p->options.width - 2 * (uint64_t)MARGIN) / TITLE_CELL));
    y += ROW;
    buf_printf(out, "</text>\n<text x=\"%d\" y=\"%" PRIu64 "\">Total: ", MARGIN, y);
    flame_add_amount(out, p->flame, total.after);
    if (p->flame->differential) {
        buf_add_string(out, " (");
        flame_add_change(out, p->flame, 0);
        buf_add_char(out, ')');
    }
    buf_add_string(out, "</text>\n");
    y = add_notes(p, y);
    if (p->options.has_script) {
        y += ROW;
        buf_printf(out,
                   "<text x=\"%d\" y=\"%" PRIu64
                   "\">Open this file in a browser to click, zoom and search.</text>\n",
                   MARGIN, y);
    }
    y += ROW - BASELINE;
    return (p->flame->differential ? add_legend(p, y) : y) + ROW - BASELINE;
}

static uint64_t draw(struct picture p)
{
    buf_add_string(p.out, "<g id=\"picture\">\n");
    uint64_t top = add_heading(&p);
    buf_add_string(p.out, "<g class=\"frames\">\n");
    add_frames(&p, top);
    buf_add_string(p.out, "<g class=\"band\">\n");
    buf_add(p.out, buf_span(&p.band_labels));
    buf_add_string(p.out, "</g></g></g>\n");
    buf_free(&p.band_labels);
    return p.height + MARGIN;
}

// About the bytes of the frames that would be drawn.
static size_t estimate_size(const struct picture *p)
{
    size_t size = 0;
    for (uint32_t index = 0; index < p->flame->count;) {
        const struct flame_frame *frame = &p->flame->frames[index];
        if (is_drawn(p, index)) {
            size += FRAME_MARKUP + p->flame->names.list.at[frame->name].text.size;
            index++;
        } else {
            index = frame->end;
        }
    }
    return size;
}

uint64_t flame_add_picture(struct buf *out, const struct flame *flame,
                           struct flame_picture_options options)
{
    double span = (double)(options.width - 2 * (uint64_t)MARGIN);
    struct picture p = {out, flame, options, span / (double)flame->frames->width, NARROWEST};
    while (p.narrowest < span / COARSEST_IN_WIDTH && estimate_size(&p) > options.room)
        p.narrowest *= COARSENING;
    return draw(p);
}
