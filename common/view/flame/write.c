#include "view/flame/write.h"

#include <inttypes.h>

#include "base/text/xml.h"
#include "view/flame/budget.h"
#include "view/flame/build.h"
#include "view/flame/change.h"
#include "view/flame/fold.h"
#include "view/flame/picture.h"

// The Makefile makes these from style.css and script/.
static const unsigned char style[] = {
#include <flame_style.inc>
};
static const unsigned char script[] = {
#include <flame_script.inc>
};

// The second element has the least cost of a function that is sure to be in the data.
#define AFTER_DATA "</metadata>\n<desc id=\"least\">%" PRIu64 "</desc>\n"
#define END "</svg>\n"

// The picture may take a quarter of the budget, and gains nothing from more than this. Frames that
// narrow cannot be read, and a browser takes longer to open the file.
enum { PICTURE_PARTS = 4, MOST_PICTURE = 1000000 };

static void add_opening(struct buf *out, const struct flame *flame,
                        const struct flame_options *options, const char *title, uint64_t height)
{
    // In the order of FLAME_THEMES.
    static const char *const themes[] = {"auto", "light", "dark"};
    buf_printf(out,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
               "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"%s %s\" width=\"%" PRIu64
               "\" height=\"%" PRIu64 "\" viewBox=\"0 0 %" PRIu64 " %" PRIu64 "\">\n<title>",
               themes[options->theme], flame->differential ? "differential" : "plain",
               options->width, height, options->width, height);
    xml_add_text(out, span_of(title));
    buf_add_string(out, "</title>\n<style><![CDATA[\n");
    buf_add(out, (struct span){(const char *)style, sizeof style});
    buf_add_string(out, "]]></style>\n"
                        "<defs><pattern id=\"hatch\" width=\"4\" height=\"4\" "
                        "patternUnits=\"userSpaceOnUse\"><path d=\"M1 0v4\"/></pattern></defs>\n"
                        "<rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n");
}

static void add_script(struct buf *out)
{
    buf_add_string(out, "<script><![CDATA[\n(() => {\n'use strict';\n");
    buf_add(out, (struct span){(const char *)script, sizeof script});
    buf_add_string(out, "})();\n]]></script>\n");
}

static void note_losses(const struct flame *flame, struct flame_losses losses)
{
    if (losses.cut.frames)
        diag_note(
            "to keep the file small, %" PRIu32 " of %" PRIu32 " frames, with %.3g%% of the cost, "
            "are merged into [left out] frames%s; the costs of the functions in the file are not "
            "affected, and a larger --budget keeps more",
            losses.cut.frames, flame->count - 1,
            100 * (double)losses.cut.width / (double)flame->frames->width,
            losses.least_function ? ", and the cheapest functions and calls are left out" : "");
}

static void add_data(struct buf *out, const struct flame *flame,
                     const struct flame_options *options)
{
    buf_add_string(out, "<metadata data-unit=\"");
    xml_add_text(out, flame->unit);
    buf_printf(out, "\" data-nanoseconds=\"%" PRIu64 "\" data-decimals=\"%u\"%s%s",
               flame->scale.nanoseconds, flame->scale.decimals,
               flame->scale.is_bytes ? " data-bytes=\"\"" : "",
               options->unfolded ? " data-unfolded=\"\"" : "");
    buf_printf(out, " data-approximate=\"%s %s\"", flame->approximate_self ? "self" : "",
               flame->approximate_inclusive ? "inclusive" : "");
    flame_add_measures(out);
    flame_add_change_rules(out, flame);
    buf_add_char(out, '>');
    size_t taken = out->size + sizeof AFTER_DATA END "18446744073709551615";
    struct flame_losses losses =
        flame_add_data(out, flame, options->budget - MIN(taken, options->budget));
    note_losses(flame, losses);
    buf_printf(out, AFTER_DATA, losses.least_function);
}

bool flame_write(struct stack_tree *tree, const struct flame_options *options, struct output *out)
{
    if (!stack_tree_check_weight(tree))
        return false;
    struct flame flame = flame_build(tree);
    flame_fold(&flame);
    const char *title = flame.differential ? "Differential flame graph" : "Flame graph";
    if (options->title)
        title = options->title;

    struct buf picture = {0};
    uint64_t height =
        flame_add_picture(&picture, &flame,
                          (struct flame_picture_options){
                              title, options->width, !options->picture_only, options->unfolded,
                              MIN(options->budget / PICTURE_PARTS, MOST_PICTURE)});
    add_opening(&out->buf, &flame, options, title, height);
    if (!options->picture_only)
        add_script(&out->buf);
    buf_add(&out->buf, buf_span(&picture));
    buf_free(&picture);
    if (!options->picture_only)
        add_data(&out->buf, &flame, options);
    buf_add_string(&out->buf, END);
    if (out->buf.size > options->budget)
        diag_note("the file takes %.1f MB, which is over the budget, because every frame with at "
                  "least 0.5%% of the cost is drawn; "
                  "to shorten the stacks, use collapsed-filter --fold-recursion",
                  (double)out->buf.size / 1e6);
    flame_free(&flame);
    return true;
}
