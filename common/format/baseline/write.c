#include "format/baseline/write.h"

#include "base/text/escape.h"
#include "base/text/utf8.h"
#include "format/baseline/layout.h"
#include "format/header.h"
#include "summary/namesakes.h"

static void add_cost(struct buf *out, const char *key, uint64_t cost, const struct summary *summary)
{
    buf_add_string(out, key);
    decimal_add(out, cost, summary->event.decimals);
}

static void add_head(struct buf *out, const struct summary *summary)
{
    buf_add_string(out, BASELINE_MAGIC BASELINE_VERSION "\n");
    header_add_unit(out, "# ", summary->event.unit);
    header_add(out, "# ", HEADER_EVENT, buf_span(&summary->event.name));
    header_add_caveats(out, "# ", &summary->caveats);
    add_cost(out, BASELINE_TOTAL, summary->event.total, summary);
    if (summary->event.decimals)
        buf_printf(out, " " BASELINE_DECIMALS "%u", summary->event.decimals);
    buf_add_char(out, '\n');
}

static void add_function(struct buf *out, const struct summary *summary, size_t id,
                         struct namesake shown)
{
    // Readers drop a byte-order mark at the start of a line.
    while (span_skip(&shown.name, UTF8_BOM))
        buf_add_string(out, "\\xef\\xbb\\xbf");
    escape_add(out, shown.name);
    if (shown.path.size) {
        buf_add_string(out,
                       summary_identity(summary, id).file.size ? BASELINE_FILE : BASELINE_OBJECT);
        escape_add(out, shown.path);
    }
    const struct summary_function *function = &summary->functions.at[id];
    add_cost(out, BASELINE_SELF, function->self, summary);
    add_cost(out, BASELINE_INCLUSIVE, function->inclusive, summary);
    if (function->nested)
        add_cost(out, BASELINE_NESTED, function->nested, summary);
}

static int compare_lines(const void *left, const void *right)
{
    return span_compare(*(const struct span *)left, *(const struct span *)right);
}

static void write_functions(const struct summary *summary, struct output *out)
{
    size_t count = summary->functions.count;
    struct namesake *shown = mem_alloc(count, sizeof *shown);
    for (size_t id = 0; id < count; id++)
        shown[id] = namesake_of(summary_identity(summary, id));
    namesakes_shorten(shown, count);

    struct span *lines = mem_alloc(count, sizeof *lines);
    struct arena arena = {0};
    struct buf line = {0};
    for (size_t id = 0; id < count; id++, line.size = 0) {
        add_function(&line, summary, id, shown[id]);
        lines[id] = arena_copy(&arena, buf_span(&line));
    }
    mem_sort(lines, count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < count; i++) {
        buf_add(&out->buf, lines[i]);
        buf_add_char(&out->buf, '\n');
        output_step(out);
    }
    buf_free(&line);
    arena_free(&arena);
    free(lines);
    free(shown);
}

bool baseline_write(const struct summary *summary, struct output *out)
{
    if (summary->event.total == 0 && !event_is_of_heap(&summary->event))
        return diag_error(NOWHERE, "every cost is zero, so there is nothing to save");
    add_head(&out->buf, summary);
    write_functions(summary, out);
    buf_printf(&out->buf, BASELINE_END "%zu\n", summary->functions.count);
    return true;
}
