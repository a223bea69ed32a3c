#include "format/header.h"

#include <inttypes.h>

#include "base/mem.h"

#define QUOTED "\" (quoted)"
#define GRAIN " at a grain of "
#define MOVES_INCLUSIVE ", so inclusive costs are approximate"
#define MOVES_ALL ", so all costs are approximate"

static bool needs_quotes(struct span value)
{
    struct span rest = value, word = span_chop_while(&rest, is_not_blank);
    struct span start = span_head(word, MIN(word.size, 3));
    return word.size == 0 || span_ends(value, QUOTED) || strchr("0123456789+-.", word.data[0]) ||
           span_equal_any_case(start, span_of("inf")) || span_equal_any_case(start, span_of("nan"));
}

void header_add(struct buf *out, const char *prefix, const char *key, struct span value)
{
    struct buf text = {0};
    buf_add_one_line(&text, value);
    bool quoted = needs_quotes(buf_span(&text));
    if (value.size)
        buf_printf(out, "%s%s: %s%s%s\n", prefix, key, quoted ? "\"" : "", buf_string(&text),
                   quoted ? QUOTED : "");
    buf_free(&text);
}

void header_add_unit(struct buf *out, const char *prefix, struct unit unit)
{
    struct unit_multiple multiple = unit_as_multiple(unit);
    if (multiple.count == 1)
        header_add(out, prefix, HEADER_UNIT, multiple.of);
    else
        buf_printf(out, "%s" HEADER_UNIT ": %" PRIu64 " %s\n", prefix, multiple.count,
                   multiple.of.data);
}

void header_add_caveats(struct buf *out, const char *prefix, const struct caveats *caveats)
{
    const char *moved = caveats->moves_self ? MOVES_ALL : MOVES_INCLUSIVE;
    for (int caveat = 0; caveat < CAVEAT_COUNT; caveat++) {
        if (!caveats->has[caveat])
            continue;
        buf_printf(out, "%scaveat: %s", prefix, caveat_names[caveat]);
        if (caveat == CAVEAT_SAMPLED && caveats->grain)
            buf_printf(out, GRAIN "%" PRIu64, caveats->grain);
        buf_printf(out, "%s\n", caveat == CAVEAT_INCOMPLETE ? ", so cost is missing" : moved);
    }
    if (caveats->end.kind != COMMAND_UNKNOWN)
        buf_printf(out, "%sexit: %s=%" PRIu64 "\n", prefix,
                   caveats->end.kind == COMMAND_EXITED ? "status" : "signal", caveats->end.number);
    if (caveats->failed_children)
        buf_printf(out, "%schildren: failed=%" PRIu64 "\n", prefix, caveats->failed_children);
}

bool header_is_version(struct span line, const char *magic)
{
    span_chop_while(&line, is_blank);
    return span_chop_while(&line, is_digit).size && span_ends(line, magic);
}

bool header_parse(struct span line, const char *key, struct span *value)
{
    if (!span_skip(&line, key) || !span_skip(&line, ":"))
        return false;
    *value = line = span_trim(line);
    if (span_skip(&line, "\"") && span_chop(&line, QUOTED))
        *value = line;
    return true;
}

bool header_take_caveat(struct span line, struct caveats *caveats)
{
    struct caveats found = {0};
    struct span value;
    bool known = false;
    if (header_parse(line, "caveat", &value)) {
        struct span name = span_skip_while(&value, is_lower);
        for (int caveat = 0; caveat < CAVEAT_COUNT; caveat++)
            known |= found.has[caveat] = span_is(name, caveat_names[caveat]);
        found.moves_self = span_ends(value, MOVES_ALL);
        if (span_skip(&value, GRAIN))
            span_skip_number(&value, &found.grain);
    } else if (header_parse(line, "exit", &value)) {
        bool exited = span_skip(&value, "status=");
        known =
            (exited || span_skip(&value, "signal=")) && span_to_number(value, &found.end.number);
        found.end.kind = exited ? COMMAND_EXITED : COMMAND_SIGNALLED;
    } else if (header_parse(line, "children", &value)) {
        known = span_skip(&value, "failed=") && span_to_number(value, &found.failed_children);
    }
    if (known)
        caveats_merge(caveats, &found);
    return known;
}
