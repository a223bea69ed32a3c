#include "format/webgrind/write.h"

#include <inttypes.h>

#include "base/io/binary.h"
#include "format/header.h"

struct webgrind_writer {
    const struct summary *summary;
    struct summary_links links;
    unsigned version;
    struct scaler scaler;
    struct buf *out;
};

// webgrind takes every cost for microseconds, unless the event is Time_(10ns). A scaled time must
// land on one of the two to show right.
static uint64_t choose_divisor(const struct summary *summary)
{
    uint64_t divisor = 1, nanoseconds = summary->event.unit.nanoseconds;
    while (summary->event.total / divisor >= UINT32_MAX ||
           (divisor > 1 && nanoseconds && nanoseconds < 1000 && nanoseconds * divisor == 100))
        divisor *= 10;
    return divisor;
}

static struct buf scaled_event(const struct summary *summary, uint64_t divisor)
{
    struct buf event = {0};
    uint64_t nanoseconds = summary->event.unit.nanoseconds;
    // Times of several profilers have lost their names, and a name must state the unit.
    bool is_named = !span_is(buf_span(&summary->event.name), EVENT_TIME) || !nanoseconds;
    if (divisor == 1 && is_named) {
        buf_add(&event, buf_span(&summary->event.name));
        if (nanoseconds && nanoseconds != 10 && nanoseconds != 1000)
            diag_note("webgrind will label these costs as microseconds; they are %s",
                      buf_string(&event));
    } else if (nanoseconds && !__builtin_mul_overflow(nanoseconds, divisor, &nanoseconds)) {
        buf_add_string(&event, "Time_(");
        unit_add_duration(&event, nanoseconds);
        buf_add_char(&event, ')');
        if (nanoseconds > 1000)
            diag_warn(NOWHERE,
                      "the run is longer than webgrind's limit of 71 minutes; the percentages that "
                      "webgrind shows are right, but multiply its times by %" PRIu64,
                      nanoseconds / 1000);
        else
            diag_note("to fit 32 bits, costs are written as %s", buf_string(&event));
    } else {
        buf_add(&event, buf_span(&summary->event.name));
        buf_printf(&event, "_(x%" PRIu64 ")", divisor);
        diag_note("to fit 32 bits, costs are divided by %" PRIu64, divisor);
    }
    return event;
}

static void add_number(const struct webgrind_writer *w, uint64_t number)
{
    binary_add_le(w->out, number, 4);
}

static void add_count(const struct webgrind_writer *w, uint64_t count)
{
    if (count > UINT32_MAX)
        diag_warn_loss(
            NOWHERE, (struct loss){"the call counts fall short by #", count - UINT32_MAX},
            "a count of %" PRIu64 " calls was lowered to webgrind's limit of 2^32 - 1", count);
    add_number(w, MIN(count, UINT32_MAX));
}

static void add_line(const struct webgrind_writer *w, struct span text)
{
    buf_add_one_line(w->out, text);
    buf_add_char(w->out, '\n');
}

static void add_links(const struct webgrind_writer *w, const struct groups *groups,
                      uint32_t function)
{
    for (uint32_t i = groups->start[function]; i < groups->start[function + 1]; i++) {
        const struct summary_link *link = &w->summary->links.at[groups->members[i]];
        if (i + PREFETCH_AHEAD < w->summary->links.count)
            PREFETCH_ITEM(&w->summary->links.at[groups->members[i + PREFETCH_AHEAD]]);
        add_number(w, link->caller == function ? link->callee : link->caller);
        add_number(w, link->line);
        add_count(w, link->count);
        add_number(w, (uint64_t)scaler_once(&w->scaler, link->cost));
    }
}

static void add_function(struct webgrind_writer *w, uint32_t id)
{
    const struct summary_function *function = &w->summary->functions.at[id];
    struct function identity = summary_identity(w->summary, id);
    uint64_t self = scaler_next(&w->scaler, function->self);
    uint64_t inclusive = (uint64_t)scaler_once(&w->scaler, function->inclusive);
    if (w->version == 7)
        add_number(w, identity.line);
    add_number(w, self);
    add_number(w, MAX(inclusive, self));
    add_count(w, function->calls);
    add_number(w, w->links.callers.start[id + 1] - w->links.callers.start[id]);
    if (w->version == 7)
        add_number(w, w->links.callees.start[id + 1] - w->links.callees.start[id]);
    add_links(w, &w->links.callers, id);
    if (w->version == 7)
        add_links(w, &w->links.callees, id);
    add_line(w, identity.file);
    add_line(w, identity.name);
}

// webgrind counts the summary lines as runs, and adds them up to the total.
static void add_headers(const struct webgrind_writer *w, struct span event)
{
    const struct summary *summary = w->summary;
    for (uint32_t i = 0; i < intern_count(&summary->headers); i++)
        if (!span_starts(intern_get(&summary->headers, i), "events:"))
            add_line(w, intern_get(&summary->headers, i));
    header_add_caveats(w->out, "", &summary->caveats);
    buf_add_string(w->out, "events: ");
    add_line(w, event);
    struct scaler scaler = scaler_make(1, w->scaler.divisor);
    for (size_t run = 0; run < summary->run_totals.count; run++)
        buf_printf(w->out, "summary: %" PRIu64 "\n",
                   scaler_next(&scaler, summary->run_totals.at[run]));
}

bool webgrind_write(const struct summary *summary, unsigned version, struct output *out)
{
    uint64_t divisor = choose_divisor(summary);
    struct buf event = scaled_event(summary, divisor), functions = {0};
    struct webgrind_writer w = {summary, summary_links_make(summary), version,
                                scaler_make(1, divisor), &functions};
    size_t count = summary->functions.count, first = 4 * (3 + count);
    size_t *offsets = mem_alloc(count, sizeof *offsets);
    for (uint32_t id = 0; id < count; id++) {
        offsets[id] = first + functions.size;
        add_function(&w, id);
    }
    bool ok =
        first + functions.size <= UINT32_MAX
            ? diag_flush()
            : diag_error(NOWHERE, "the output would be larger than webgrind's limit of 4 GiB");
    if (ok) {
        w.out = &out->buf;
        add_number(&w, version);
        add_number(&w, first + functions.size);
        add_number(&w, count);
        for (size_t id = 0; id < count; id++)
            add_number(&w, offsets[id]);
        buf_add(w.out, buf_span(&functions));
        add_headers(&w, buf_span(&event));
    }
    free(offsets);
    summary_links_free(&w.links);
    buf_free(&functions);
    buf_free(&event);
    return ok;
}
