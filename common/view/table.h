// Aligned columns for the terminal. The last holds names, so that a demangler further down the pipe
// moves no column.
#ifndef VIEW_TABLE_H
#define VIEW_TABLE_H

#include "base/io/output.h"

enum { TABLE_MOST_COLUMNS = 8 };

// With a heading and a last line, this many rows fit a terminal of 24 lines.
enum { TABLE_SCREENFUL = 18 };

enum table_column {
    TABLE_NUMBER = 0,
    TABLE_TEXT = 1,  // it is aligned to the left
    TABLE_SPARE = 2, // it goes where the names need its room, the leftmost first
};

// It starts as {width, indent}.
struct table {
    size_t width;  // to fit, by dropping spare columns and cutting names; 0 for any
    size_t indent; // of every row
    bool follows;  // a line that it belongs to, so that no blank line comes between

    // Row by row, each ended by a newline. What comes before a tab in a name is never cut, and the
    // tab is not shown.
    struct buf cells;
    unsigned kinds[TABLE_MOST_COLUMNS];
    size_t columns;
};

// `kind` has any of enum table_column. All columns come before the first cell.
void table_add_column(struct table *table, const char *heading, unsigned kind);

// Adds a whole cell of any text.
void table_add_text(struct table *table, struct span text);

// Adds `text` to the cell that has been begun. Past `width` characters, only its end is kept.
void table_add_end_of(struct table *table, struct span text, size_t width);

// Adds a name that is printable to any text, cut to `room` characters as in a table.
void table_add_name(struct buf *out, struct span name, size_t room);

// Ends a cell that was added to `cells` by hand.
static inline void table_end_cell(struct table *table)
{
    buf_add_char(&table->cells, '\n');
}

// Writes a blank line and the table, and frees that.
void table_write(struct table *table, struct output *out);

// Says that --top has left out `more` rows, unless there are none.
void table_write_rest(size_t more, size_t indent, struct output *out);

#endif
