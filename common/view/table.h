// Aligned columns for the terminal. The last holds names, so that a demangler further down the pipe
// moves no column.
//
//               self        inclusive  function
//     7.00 ms  48.3%  7.00 ms   48.3%  match
#ifndef VIEW_TABLE_H
#define VIEW_TABLE_H

#include "base/io/output.h"

enum { TABLE_MOST_COLUMNS = 12 };

// With a heading and a last line, this many rows fit a terminal of 24 lines.
enum { TABLE_SCREENFUL = 18 };

// In a cell of the last column, one of these may follow text that is never cut. They are not shown.
#define TABLE_NAME "\t" // a name follows, which is shortened to fit
#define TABLE_CODE "\v" // other text follows, which loses its end

struct table_column {
    const char *heading; // or NULL, if the heading of the next column spans both
    // Unless this is 0, the column is dropped when the names need its room. The lowest go first.
    unsigned spare;
    bool is_text;      // it is aligned to the left
    bool is_essential; // it stays even if no cell has anything but a zero or a dash

    bool is_informative, is_dropped;
    size_t width; // of its cells
};

// It starts as {width, indent}.
struct table {
    size_t width;      // to fit, by dropping spare columns and shortening names; 0 for any
    size_t indent;     // of every row
    size_t name_width; // that the last column should have, if not the usual
    bool follows;      // a line that it belongs to, so that no blank line comes between

    struct buf cells; // row by row, each ended by a newline
    struct table_column columns[TABLE_MOST_COLUMNS];
    size_t count;
};

// All columns come before the first cell.
void table_add_column(struct table *table, struct table_column column);

// Adds a whole cell of any text.
void table_add_text(struct table *table, struct span text);

// Adds `text` to the cell that has been begun. Past `width` columns, only its end is kept.
void table_add_end_of(struct table *table, struct span text, size_t width);

// Adds a printable name to any text, shortened to `room` columns as in a table.
void table_add_name(struct buf *out, struct span name, size_t room);

// Ends a cell that was added to `cells` by hand.
static inline void table_end_cell(struct table *table)
{
    buf_add_char(&table->cells, '\n');
}

// For a writer of another format: sets `is_dropped` on the columns that say nothing, and on the
// spare ones up to `spare`.
void table_drop_columns(struct table *table, unsigned spare);

// Writes a blank line and the table, less the columns that say nothing, and frees the table.
void table_write(struct table *table, struct output *out);

// Says that --top has left out `more` rows, unless there are none.
void table_write_rest(size_t more, size_t indent, struct output *out);

#endif
