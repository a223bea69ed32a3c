#include "view/amount.h"

#include "base/mem.h"
#include "base/text/decimal.h"

// Puts commas into the whole part of the number that `out` ends with, which begins at `start`.
static void group_digits(struct buf *out, size_t start)
{
    struct span number = span_from(buf_span(out), start);
    for (size_t digits = span_skip_while(&number, is_digit).size; digits > 3;) {
        digits -= 3;
        buf_add_char(out, ',');
        char *comma = out->data + start + digits;
        memmove(comma + 1, comma, out->size - 1 - start - digits);
        *comma = ',';
    }
}

void amount_add(struct buf *out, uint64_t cost, struct unit_scale scale)
{
    size_t start = out->size;
    unit_add_amount(out, cost, scale);
    group_digits(out, start);
}

void amount_add_share(struct buf *out, uint64_t part, uint64_t whole, unsigned decimals)
{
    uint64_t percent = (uint64_t)power_of_ten(decimals), all = 100 * percent;
    struct scaler scaler = scaler_make(all, MAX(whole, 1));
    wide_t steps = scaler_once(&scaler, part);
    if (steps == 0 && part > 0) {
        buf_add_char(out, '<');
        steps++;
    } else if (steps == all && part < whole) {
        buf_add_char(out, '>');
        steps--;
    }
    amount_add_count(out, (uint64_t)MIN(steps / percent, UINT64_MAX));
    buf_printf(out, ".%0*u%%", (int)decimals, (unsigned)(steps % percent));
}
