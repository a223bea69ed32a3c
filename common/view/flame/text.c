#include "view/flame/text.h"

#include "base/text/utf8.h"
#include "base/text/xml.h"

#define ELLIPSIS "\u2026"

// An ellipsis and three letters; and " …R:123)".
enum { LEAST_CELLS = 4, LEAST_TAIL = 8 };

// Returns its cells: one for the alphabets before Devanagari, and from the phonetic letters to the
// mathematical operators. Otherwise it errs towards two, which costs a letter, where one too few
// would overlap the next frame.
static size_t take_character(struct span *text)
{
    uint32_t code = utf8_next(text);
    return code < 0x900 || (code >= 0x1d00 && code < 0x2300) ? 1 : 2;
}

static size_t cells_of(struct span text)
{
    size_t cells = 0;
    while (text.size)
        cells += take_character(&text);
    return cells;
}

// Adds an ellipsis, and as much of the end of the text as fits with it.
static void add_end(struct buf *out, struct span text, size_t cells)
{
    for (size_t needed = cells_of(text); needed >= cells;)
        needed -= take_character(&text);
    span_skip(&text, ".");
    buf_add_string(out, ELLIPSIS);
    xml_add_escaped(out, text);
}

void flame_add_label(struct buf *out, struct flame_name name, size_t cells)
{
    struct span core = span_head(name.text, name.text.size - name.tail);
    size_t needed = cells_of(core);
    if (cells_of(name.text) <= cells) {
        xml_add_escaped(out, name.text);
    } else if (needed <= cells) {
        xml_add_escaped(out, core);
        if (name.text.data[core.size] == ' ' && needed + LEAST_TAIL <= cells) {
            buf_add_char(out, ' ');
            add_end(out, span_from(name.text, core.size), cells - needed - 1);
        } else if (needed < cells) {
            buf_add_string(out, ELLIPSIS);
        }
    } else if (cells >= LEAST_CELLS) {
        add_end(out, core, cells);
    }
}

void flame_add_start(struct buf *out, struct span text, size_t cells)
{
    struct span rest = text;
    for (size_t used = 0; rest.size && used < cells;)
        used += take_character(&rest);
    xml_add_text(out, span_head(text, text.size - rest.size));
    buf_add_string(out, rest.size ? ELLIPSIS : "");
}

// Adds a number that is in units of 10^-decimals, with commas, and with `least_decimals` at least.
static void add_grouped(struct buf *out, wide_t number, unsigned decimals, unsigned least_decimals)
{
    for (; decimals > least_decimals && number % 10 == 0; decimals--)
        number /= 10;
    char digits[sizeof "340,282,366,920,938,463,463,374,607,431,768,211.455"];
    char *end = digits + sizeof digits, *first = end;
    for (unsigned place = 0; number || place <= decimals; place++, number /= 10) {
        if (place > 0 && place >= decimals && (place - decimals) % 3 == 0)
            *--first = place == decimals ? '.' : ',';
        *--first = (char)('0' + number % 10);
    }
    buf_add(out, span_between(first, end));
}

void flame_add_amount(struct buf *out, const struct flame *flame, uint64_t cost)
{
    if (span_is(flame->unit.of, UNIT_BYTES)) {
        unit_add_amount(out, cost,
                        (struct unit_scale){.decimals = flame->decimals, .is_bytes = true});
        return;
    }
    add_grouped(out, (wide_t)cost * flame->unit.count, flame->decimals, 0);
    buf_add_char(out, ' ');
    xml_add_text(out, flame->unit.of);
}

static void add_percent(struct buf *out, uint64_t part, uint64_t whole)
{
    struct scaler hundredths = scaler_make(10000, MAX(whole, 1));
    add_grouped(out, scaler_once(&hundredths, part), 2, 2);
    buf_add_char(out, '%');
}

void flame_add_change(struct buf *out, const struct flame *flame, struct flame_cost cost)
{
    uint64_t change = flame_cost_change(cost);
    if (!change || !cost.before || !cost.after) {
        buf_add_string(out, !change ? "no change" : cost.after ? "new" : "gone");
        return;
    }
    char sign = cost.after > cost.before ? '+' : '-';
    buf_add_char(out, sign);
    flame_add_amount(out, flame, change);
    buf_printf(out, ", %c", sign);
    add_percent(out, change, cost.before);
}

void flame_add_figures(struct buf *out, const struct flame *flame, struct flame_cost cost)
{
    buf_add_char(out, '(');
    flame_add_amount(out, flame, cost.after);
    buf_add_string(out, ", ");
    add_percent(out, cost.after, flame_total(flame, 0).after);
    buf_add_char(out, ')');
    if (flame->differential) {
        buf_add_string(out, "\nbefore: ");
        flame_add_amount(out, flame, cost.before);
        buf_add_string(out, "; ");
        flame_add_change(out, flame, cost);
    }
}
