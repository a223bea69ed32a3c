// wcwidth is an X/Open extension.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)

#include "base/text/width.h"

#include <locale.h>
#include <wchar.h>

#include "base/text/utf8.h"

// The locale is switched for this one call, since the rest of the library counts on the C locale.
size_t width_of_code(uint32_t code)
{
    if (code < 0x80)
        return 1;
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(previous);
    return width < 0 ? 1 : (size_t)width;
}

size_t width_of(struct span text)
{
    size_t width = 0;
    while (text.size)
        width += width_of_code(utf8_next(&text));
    return width;
}

struct span width_head(struct span text, size_t width)
{
    const char *end = text.data;
    size_t used = 0;
    for (struct span rest = text; rest.size; end = rest.data)
        if ((used += width_of_code(utf8_next(&rest))) > width)
            break;
    return span_between(text.data, end);
}

struct span width_tail(struct span text, size_t width)
{
    size_t whole = width_of(text);
    if (whole <= width)
        return text;
    // What goes includes a wide character that straddles the cut, and any marks on that character.
    struct span rest = span_from(text, width_head(text, whole - width - 1).size);
    utf8_next(&rest);
    return span_from(rest, width_head(rest, 0).size);
}
