#include "base/text/span.h"

size_t span_last_index(struct span s, char byte)
{
    // POSIX has no memrchr, but memchr can rule out the end, a stretch at a time.
    for (size_t stretch; (stretch = s.size < 64 ? s.size : 64); s.size -= stretch)
        if (memchr(s.data + s.size - stretch, byte, stretch))
            break;
    for (size_t i = s.size; i-- > 0;)
        if (s.data[i] == byte)
            return i;
    return SPAN_NONE;
}

size_t span_find(struct span s, const char *needle)
{
    for (size_t at = 0;; at++) {
        size_t step = span_index(span_from(s, at), needle[0]);
        if (step == SPAN_NONE)
            return SPAN_NONE;
        at += step;
        if (span_starts(span_from(s, at), needle))
            return at;
    }
}

bool span_equal_any_case(struct span a, struct span b)
{
    for (size_t i = 0; a.size == b.size && i < a.size; i++)
        if (a.data[i] != b.data[i] &&
            !(is_alpha(a.data[i]) && (a.data[i] ^ b.data[i]) == 'a' - 'A'))
            return false;
    return a.size == b.size;
}

bool span_is_one_of(struct span s, const char *const *strings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_is(s, strings[i]))
            return true;
    return false;
}

int span_compare(struct span a, struct span b)
{
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

size_t span_shared_prefix(struct span a, struct span b)
{
    size_t most = a.size < b.size ? a.size : b.size, shared = 0;
    while (shared + 256 <= most && memcmp(a.data + shared, b.data + shared, 256) == 0)
        shared += 256;
    while (shared + 8 <= most && memcmp(a.data + shared, b.data + shared, 8) == 0)
        shared += 8;
    while (shared < most && a.data[shared] == b.data[shared])
        shared++;
    return shared;
}

struct span span_trim(struct span s)
{
    span_skip_while(&s, is_blank);
    span_chop_while(&s, is_blank);
    return s;
}

struct span span_word(struct span *s)
{
    span_skip_while(s, is_blank);
    return span_skip_while(s, is_not_blank);
}

static bool is_not_slash(char c)
{
    return c != '/' && c != '\\';
}

struct span span_basename(struct span path)
{
    return span_chop_while(&path, is_not_slash);
}

bool span_is_digits(struct span s)
{
    return span_skip_while(&s, is_digit).size > 0 && s.size == 0;
}

bool span_to_number(struct span s, uint64_t *number)
{
    uint64_t value;
    if (!span_skip_number(&s, &value) || s.size)
        return false;
    *number = value;
    return true;
}
