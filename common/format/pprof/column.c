#include "format/pprof/column.h"

#include "base/limit.h"
#include "base/text/choice.h"
#include "stacks/event.h"

bool pprof_column_read(const struct pprof_tables *tables, size_t index, struct pprof_column *column)
{
    struct wire_numbers type;
    struct span unit;
    *column = (struct pprof_column){index};
    if (!pprof_tables_numbers(tables, tables->types.at[index], &type) ||
        !pprof_tables_string(tables, type.of[TYPE_NAME], &column->name) ||
        !pprof_tables_string(tables, type.of[TYPE_UNIT], &unit))
        return false;
    column->unit = unit_parse(unit);
    if (!unit_is_known(column->unit) || span_is(unit, PPROF_COUNT))
        column->unit = (struct unit){0, span_trim(column->name)};
    if (!unit_is_known(column->unit))
        column->unit = unit_named(UNIT_SAMPLES);
    return true;
}

void pprof_column_add_names(struct buf *out, const struct pprof_tables *tables, size_t except)
{
    struct pprof_column column;
    for (size_t i = 0, start = out->size; i < tables->types.count; i++)
        if (i != except && pprof_column_read(tables, i, &column))
            buf_printf(out, "%s%.*s", out->size > start ? ", " : "", SPAN_SHOW(column.name));
}

static bool refuse_choice(const struct pprof_tables *tables, const struct choice *choice)
{
    struct buf names = {0};
    pprof_column_add_names(&names, tables, SPAN_NONE);
    choice_refuse(choice, tables->place, buf_string(&names));
    buf_free(&names);
    return false;
}

bool pprof_column_choose(const struct pprof_tables *tables, const char *wanted, struct span earlier,
                         struct pprof_column *column)
{
    if (tables->types.count > LIMIT_COLUMNS)
        return diag_error(tables->place, "the sample types exceed the limit of %d", LIMIT_COLUMNS);
    struct span preferred;
    if (!pprof_tables_string(tables, tables->default_type, &preferred))
        return false;
    struct choice choice = choice_begin_option(wanted);
    size_t usual = tables->types.count - 1, same = SPAN_NONE;
    for (size_t i = 0; i < tables->types.count; i++) {
        if (!pprof_column_read(tables, i, column))
            return false;
        choice_offer(&choice, column->name, i);
        if (preferred.size && span_equal(column->name, preferred))
            usual = i;
        if (earlier.size && span_equal(column->name, earlier))
            same = i;
    }
    if (wanted && choice.index == SPAN_NONE)
        return refuse_choice(tables, &choice);
    pprof_column_read(tables, wanted ? choice.index : same != SPAN_NONE ? same : usual, column);
    struct pprof_column other;
    for (size_t i = 0; i < tables->types.count; i++)
        if (i != column->index && pprof_column_read(tables, i, &other))
            column->has_twin |= unit_equal(other.unit, column->unit);
    return true;
}

static void list_name(struct pprof_column column, struct intern *names)
{
    struct event event = {.unit = column.unit};
    buf_set(&event.name, column.name);
    event_list_title(&event, names);
    event_free(&event);
}

bool pprof_column_list(const struct pprof_tables *tables, struct intern *names)
{
    struct pprof_column column;
    if (!pprof_column_choose(tables, NULL, span_of(""), &column))
        return false;
    list_name(column, names);
    for (size_t i = 0; i < tables->types.count && pprof_column_read(tables, i, &column); i++)
        list_name(column, names);
    return true;
}
