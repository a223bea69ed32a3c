#include "view/table.h"

#include <assert.h>

#include "base/mem.h"
#include "base/text/utf8.h"

#define CUT_MARK "..."

enum {
    GAP = 2,
    CUT_MARK_WIDTH = sizeof CUT_MARK - 1,
    // Spare columns go until names have this much room.
    GOOD_NAME_WIDTH = 32,
    // A name keeps this much, even if its row then overflows.
    LEAST_NAME_WIDTH = 8,
};

static size_t width_of(struct span text)
{
    size_t width = 0;
    for (; text.size; width++)
        utf8_next(&text);
    return width;
}

// Takes `width` characters off the front, and returns them.
static struct span skip_width(struct span *text, size_t width)
{
    const char *start = text->data;
    for (; width && text->size; width--)
        utf8_next(text);
    return span_between(start, text->data);
}

static void add_end_of(struct buf *out, struct span text, size_t width)
{
    size_t whole = width_of(text);
    if (whole > width) {
        buf_add_string(out, CUT_MARK);
        skip_width(&text, whole - width + CUT_MARK_WIDTH);
    }
    buf_add_printable(out, text);
}

void table_add_column(struct table *table, const char *heading, unsigned kind)
{
    assert(table->columns < TABLE_MOST_COLUMNS);
    table->kinds[table->columns++] = kind;
    table_add_text(table, span_of(heading));
}

void table_add_text(struct table *table, struct span text)
{
    buf_add_printable(&table->cells, text);
    table_end_cell(table);
}

void table_add_end_of(struct table *table, struct span text, size_t width)
{
    add_end_of(&table->cells, text, width);
}

static bool is_in_first_word(char c)
{
    return c != ' ' && c != '(';
}

// A name says most just before its parameters or flags, so the cut keeps that part:
//
//     Shop.tax [private] spec at...        ...Tactic.Omega.evalOmega
void table_add_name(struct buf *out, struct span name, size_t room)
{
    room = MAX(room, LEAST_NAME_WIDTH);
    if (width_of(name) <= room) {
        buf_add(out, name);
        return;
    }
    struct span rest = name, word = span_skip_while(&rest, is_in_first_word);
    if (width_of(word) + CUT_MARK_WIDTH <= room) {
        buf_add(out, skip_width(&name, room - CUT_MARK_WIDTH));
        buf_add_string(out, CUT_MARK);
    } else {
        add_end_of(out, word, room - (rest.size ? CUT_MARK_WIDTH : 0));
        buf_add_string(out, rest.size ? CUT_MARK : "");
    }
}

static void add_last_cell(struct buf *out, struct span cell, size_t room)
{
    if (span_index(cell, '\t') != SPAN_NONE) {
        struct span kept = span_split(&cell, '\t');
        buf_add(out, kept);
        room -= MIN(room, kept.size);
    }
    table_add_name(out, cell, room);
    while (!cell.size && span_ends(buf_span(out), " "))
        out->size--;
    buf_add_char(out, '\n');
}

// Gives the spare columns that must go a width of 0, and returns the room of the last.
static size_t fit_columns(const struct table *table, size_t *widths)
{
    if (!table->width)
        return SIZE_MAX;
    size_t last = table->columns - 1, used = table->indent;
    for (size_t column = 0; column < last; column++)
        used += widths[column] + GAP;
    for (size_t column = 0; column < last; column++) {
        if (table->kinds[column] & TABLE_SPARE &&
            used + MIN(widths[last], GOOD_NAME_WIDTH) > table->width) {
            used -= widths[column] + GAP;
            widths[column] = 0;
        }
    }
    return table->width - MIN(used, table->width);
}

void table_write(struct table *table, struct output *out)
{
    size_t widths[TABLE_MOST_COLUMNS] = {0}, column = 0, columns = table->columns;
    for (struct span rest = buf_span(&table->cells); rest.size; column = (column + 1) % columns) {
        size_t width = width_of(span_split(&rest, '\n'));
        widths[column] = MAX(widths[column], width);
    }
    size_t room = fit_columns(table, widths);
    buf_add_string(&out->buf, table->follows ? "" : "\n");
    for (struct span rest = buf_span(&table->cells); rest.size; column = (column + 1) % columns) {
        struct span cell = span_split(&rest, '\n');
        if (column == 0)
            buf_printf(&out->buf, "%*s", (int)table->indent, "");
        if (column == columns - 1) {
            add_last_cell(&out->buf, cell, room);
            output_step(out);
        } else if (widths[column]) {
            int padding = (int)(widths[column] - width_of(cell));
            bool left = table->kinds[column] & TABLE_TEXT;
            buf_printf(&out->buf, "%*s", left ? 0 : padding, "");
            buf_add(&out->buf, cell);
            buf_printf(&out->buf, "%*s", (left ? padding : 0) + GAP, "");
        }
    }
    buf_free(&table->cells);
}

void table_write_rest(size_t more, size_t indent, struct output *out)
{
    if (more)
        buf_printf(&out->buf, "%*s... and %zu more; --top 0 shows all\n", (int)indent, "", more);
}
