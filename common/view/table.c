#include "view/table.h"

#include <assert.h>

#include "base/mem.h"
#include "base/text/width.h"
#include "names/shorten.h"
#include "view/amount.h"

#define CUT_MARK "..."

enum {
    GAP = 2,
    CUT_MARK_WIDTH = sizeof CUT_MARK - 1,
    // Spare columns go until names have this much room.
    USUAL_NAME_WIDTH = 32,
    // A name keeps this much, even if its row then overflows.
    LEAST_NAME_WIDTH = 8,
};

void table_add_column(struct table *table, struct table_column column)
{
    assert(table->count < TABLE_MOST_COLUMNS);
    table->columns[table->count++] = column;
}

void table_add_text(struct table *table, struct span text)
{
    buf_add_printable(&table->cells, text);
    table_end_cell(table);
}

void table_add_end_of(struct table *table, struct span text, size_t width)
{
    if (width_of(text) > width) {
        buf_add_string(&table->cells, CUT_MARK);
        text = width_tail(text, width - CUT_MARK_WIDTH);
    }
    buf_add_printable(&table->cells, text);
}

void table_add_name(struct buf *out, struct span name, size_t room)
{
    name_shorten(out, name, MAX(room, LEAST_NAME_WIDTH), CUT_MARK);
}

static bool is_in_zero(char c)
{
    return c == '0' || c == '.' || c == '~';
}

// Whether a cell is empty, a dash, or a zero such as "0", "0 ns" or "~0.0%".
static bool says_nothing(struct span cell, bool is_text)
{
    if (cell.size == 0 || span_is(cell, "-"))
        return true;
    return !is_text && span_skip_while(&cell, is_in_zero).size &&
           (cell.size == 0 || cell.data[0] == ' ' || cell.data[0] == '%');
}

static void measure_columns(struct table *table)
{
    size_t at = 0;
    for (struct span rest = buf_span(&table->cells); rest.size; at = (at + 1) % table->count) {
        struct table_column *column = &table->columns[at];
        struct span cell = span_split(&rest, '\n');
        column->width = MAX(column->width, width_of(cell));
        column->is_informative |= !says_nothing(cell, column->is_text);
    }
}

static void drop_spare_columns(struct table *table, unsigned spare)
{
    for (size_t at = 0; at + 1 < table->count; at++) {
        struct table_column *column = &table->columns[at];
        column->is_dropped = (!column->is_informative && !column->is_essential) ||
                             (column->spare && column->spare <= spare);
    }
}

void table_drop_columns(struct table *table, unsigned spare)
{
    measure_columns(table);
    drop_spare_columns(table, spare);
}

static struct span heading_of(const struct table_column *column)
{
    return span_of(column->heading ? column->heading : "");
}

// Sets where each column that is shown ends, or begins if it is text. Returns where the last
// begins.
static size_t place_columns(const struct table *table, size_t *edges)
{
    size_t start = table->indent, heading_start = start;
    for (size_t at = 0; at + 1 < table->count; at++) {
        const struct table_column *column = &table->columns[at];
        if (!column->is_dropped) {
            size_t end = MAX(start + column->width, heading_start + heading_of(column).size);
            edges[at] = column->is_text ? start : end;
            // Two columns under one heading stay together.
            if (at > 0 && !column[-1].heading)
                edges[at - 1] = end - column->width - GAP;
            start = end + GAP;
        }
        heading_start = column->heading ? start : heading_start;
    }
    return edges[table->count - 1] = start;
}

// Drops spare columns until the names have enough room, and returns that room.
static size_t fit_columns(struct table *table, size_t *edges)
{
    const struct table_column *last = &table->columns[table->count - 1];
    size_t wanted = MIN(MAX(last->width, heading_of(last).size),
                        table->name_width ? table->name_width : USUAL_NAME_WIDTH);
    size_t used = 0;
    for (unsigned spare = 0; spare < TABLE_MOST_COLUMNS; spare++) {
        drop_spare_columns(table, spare);
        used = place_columns(table, edges);
        if (!table->width || used + wanted <= table->width)
            break;
    }
    return table->width ? table->width - MIN(used, table->width) : SIZE_MAX;
}

static void add_last_cell(struct buf *out, struct span cell, size_t room)
{
    size_t mark = MIN(span_index(cell, *TABLE_NAME), span_index(cell, *TABLE_CODE));
    bool is_code = mark != SPAN_NONE && cell.data[mark] == *TABLE_CODE;
    if (mark != SPAN_NONE) {
        buf_add(out, span_head(cell, mark));
        cell = span_from(cell, mark + 1);
        room -= MIN(room, mark);
    }
    room = MAX(room, LEAST_NAME_WIDTH);
    if (width_of(cell) <= room) {
        buf_add(out, cell);
    } else if (is_code) {
        buf_add(out, width_head(cell, room - CUT_MARK_WIDTH));
        buf_add_string(out, CUT_MARK);
    } else {
        table_add_name(out, cell, room);
    }
    while (!cell.size && span_ends(buf_span(out), " "))
        out->size--;
}

// Takes a row off the front of `cells`. If that is NULL, the row is that of the headings.
static void add_row(struct buf *out, const struct table *table, const size_t *edges, size_t room,
                    struct span *cells)
{
    size_t used = 0;
    for (size_t at = 0; at < table->count; at++) {
        const struct table_column *column = &table->columns[at];
        struct span cell = cells ? span_split(cells, '\n') : heading_of(column);
        bool is_last = at + 1 == table->count;
        if (!is_last && (column->is_dropped || !cell.size))
            continue;
        size_t width = is_last ? 0 : width_of(cell);
        size_t start = column->is_text ? edges[at] : edges[at] - width;
        buf_printf(out, "%*s", (int)(start - used), "");
        if (is_last)
            add_last_cell(out, cell, room);
        else
            buf_add(out, cell);
        used = start + width;
    }
    buf_add_char(out, '\n');
}

void table_write(struct table *table, struct output *out)
{
    size_t edges[TABLE_MOST_COLUMNS] = {0};
    measure_columns(table);
    size_t room = fit_columns(table, edges);
    buf_add_string(&out->buf, table->follows ? "" : "\n");
    add_row(&out->buf, table, edges, room, NULL);
    for (struct span rest = buf_span(&table->cells); rest.size; output_step(out))
        add_row(&out->buf, table, edges, room, &rest);
    buf_free(&table->cells);
}

void table_write_rest(size_t more, size_t indent, struct output *out)
{
    if (!more)
        return;
    buf_printf(&out->buf, "%*s... and ", (int)indent, "");
    amount_add_count(&out->buf, more);
    buf_add_string(&out->buf, " more; --top 0 shows all\n");
}
