#include "view/flame/text.h"

#include "base/text/utf8.h"
#include "base/text/width.h"
#include "base/text/xml.h"
#include "view/amount.h"
#include "view/flame/change.h"

#define ELLIPSIS "\u2026"

// An ellipsis and two letters.
enum { LEAST_CHARACTERS = 3 };

static size_t count_characters(struct span text)
{
    size_t count = 0;
    for (; text.size; count++)
        utf8_next(&text);
    return count;
}

void flame_add_label(struct buf *out, const struct flame *flame, uint32_t id, size_t cells)
{
    const struct flame_name *name = &flame->names.list.at[id];
    size_t room = name->is_wide ? cells / 2 : cells;
    struct buf labels = {0};
    buf_add(&labels, name->text);
    flame_name_add_labels(&labels, &flame->names, name);
    struct span rest = {buf_string(&labels), labels.size}, label;
    size_t needed;
    do
        needed = count_characters(label = span_split(&rest, '\t'));
    while (needed > room && rest.size);
    if (needed <= room) {
        xml_add_escaped(out, label);
        bool is_bare = !rest.size && label.size < name->text.size;
        buf_add_string(out, is_bare && needed < room ? ELLIPSIS : "");
    } else if (room >= LEAST_CHARACTERS && cells > LEAST_CHARACTERS) {
        for (; needed >= room; needed--)
            utf8_next(&label);
        span_skip(&label, ".");
        buf_add_string(out, ELLIPSIS);
        xml_add_escaped(out, label);
    }
    buf_free(&labels);
}

void flame_add_start(struct buf *out, struct span text, size_t cells)
{
    struct span start = width_head(text, cells);
    xml_add_text(out, start);
    buf_add_string(out, start.size < text.size ? ELLIPSIS : "");
}

void flame_add_amount(struct buf *out, const struct flame *flame, uint64_t cost)
{
    amount_add(out, cost, flame->scale);
    if (flame->unit.size) {
        buf_add_char(out, ' ');
        xml_add_text(out, flame->unit);
    }
}

// Titles are read by programs too, so a small share is 0.00% and has no "<".
static void add_percent(struct buf *out, uint64_t part, uint64_t whole)
{
    struct scaler scaler = scaler_make(10000, MAX(whole, 1));
    wide_t hundredths = scaler_once(&scaler, part);
    amount_add_count(out, (uint64_t)MIN(hundredths / 100, UINT64_MAX));
    buf_printf(out, ".%02u%%", (unsigned)(hundredths % 100));
}

void flame_add_change(struct buf *out, const struct flame *flame, uint32_t index)
{
    static const char *const words[] = {
        [FLAME_SAME] = "no change",
        [FLAME_UNCERTAIN] = ", within sampling error",
        [FLAME_PATH_ADDED] = ", path added",
        [FLAME_PATH_REMOVED] = ", path removed",
        [FLAME_FUNCTION_NEW] = "new",
        [FLAME_FUNCTION_GONE] = "gone",
        [FLAME_CHANGED] = "",
    };
    struct flame_cost cost = flame_total(flame, index);
    enum flame_change kind = flame_change(flame, index);
    if (kind != FLAME_SAME && kind != FLAME_FUNCTION_NEW && kind != FLAME_FUNCTION_GONE) {
        char sign = cost.after > cost.before ? '+' : '-';
        buf_add_char(out, sign);
        flame_add_amount(out, flame, flame_cost_change(cost));
        if (kind == FLAME_CHANGED && cost.before) {
            buf_printf(out, ", %c", sign);
            add_percent(out, flame_cost_change(cost), cost.before);
        }
    }
    buf_add_string(out, words[kind]);
}

void flame_add_figures(struct buf *out, const struct flame *flame, uint32_t index)
{
    struct flame_cost cost = flame_total(flame, index);
    buf_add_char(out, '(');
    flame_add_amount(out, flame, cost.after);
    buf_add_string(out, ", ");
    add_percent(out, cost.after, flame_total(flame, 0).after);
    buf_add_char(out, ')');
    if (flame->differential) {
        buf_add_string(out, "\nbefore: ");
        flame_add_amount(out, flame, cost.before);
        buf_add_string(out, "; ");
        flame_add_change(out, flame, index);
    }
}
