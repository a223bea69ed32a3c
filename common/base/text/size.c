#include "base/text/size.h"

#include "base/mem.h"
#include "base/text/decimal.h"

// Each is 1024 of the one before. The last is enough for 64 bits.
static const char *const sizes[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

static uint64_t bytes_in(size_t size)
{
    return UINT64_C(1) << 10 * size;
}

uint64_t size_parse_symbol(struct span symbol)
{
    for (size_t size = 0; size < COUNT_OF(sizes); size++)
        if (span_is(span_trim(symbol), sizes[size]))
            return bytes_in(size);
    return 0;
}

// In whole numbers, so that the flame graph's script can round to the same digits.
void size_add(struct buf *out, uint64_t bytes, unsigned decimals)
{
    size_t size = 0;
    wide_t hundredths;
    for (;; size++) {
        struct scaler scaler = scaler_make(100, power_of_ten(decimals) * bytes_in(size));
        hundredths = scaler_once(&scaler, bytes);
        if (hundredths / 100 < 1024)
            break;
    }
    if (size == 0)
        decimal_add(out, bytes, decimals);
    else
        buf_printf(out, "%u.%02u", (unsigned)(hundredths / 100), (unsigned)(hundredths % 100));
    buf_printf(out, " %s", sizes[size]);
}
