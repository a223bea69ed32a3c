// Borrowed runs of bytes, and ASCII classes that no locale changes.
#ifndef BASE_TEXT_SPAN_H
#define BASE_TEXT_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// A span owns nothing, may hold NUL, and is not terminated.
struct span {
    const char *data;
    size_t size;
};

// A string literal as an initializer.
#define SPAN_INIT(literal)                                                                         \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }
// The two arguments of "%.*s", cut to a length that suits a message.
#define SPAN_SHOW(s) (int)((s).size < 200 ? (s).size : 200), (s).data
// What the searches return when they find nothing.
#define SPAN_NONE SIZE_MAX

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static inline bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool is_alpha(char c)
{
    return is_lower((char)(c | 0x20));
}

static inline bool is_alnum(char c)
{
    // Without a branch, since names mix the two at random.
    return (int)is_alpha(c) | is_digit(c);
}

static inline bool is_symbol_char(char c)
{
    return (int)is_alnum(c) | (c == '_');
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_not_blank(char c)
{
    return !is_blank(c);
}

static inline bool is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static inline bool is_control(char c)
{
    return (unsigned char)c < ' ' || c == 0x7f;
}

// The value of a hexadecimal digit in either case, or -1.
static inline int hex_value(char c)
{
    if (is_digit(c))
        return c - '0';
    int lower = c | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static inline bool is_hex_digit(char c)
{
    return hex_value(c) >= 0;
}

static inline struct span span_of(const char *string)
{
    return (struct span){string, strlen(string)};
}

static inline struct span span_between(const char *begin, const char *end)
{
    return (struct span){begin, (size_t)(end - begin)};
}

// The first `size` bytes, which must exist.
static inline struct span span_head(struct span s, size_t size)
{
    return (struct span){s.data, size};
}

// All but the first `skip` bytes, which must exist.
static inline struct span span_from(struct span s, size_t skip)
{
    return (struct span){s.data + skip, s.size - skip};
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool span_is(struct span s, const char *string)
{
    return span_equal(s, span_of(string));
}

static inline bool span_starts(struct span s, const char *prefix)
{
    size_t size = strlen(prefix);
    return s.size >= size && span_is(span_head(s, size), prefix);
}

static inline bool span_ends(struct span s, const char *suffix)
{
    size_t size = strlen(suffix);
    return s.size >= size && span_is(span_from(s, s.size - size), suffix);
}

// Takes `prefix` off the front if it is there, and says whether it was.
static inline bool span_skip(struct span *s, const char *prefix)
{
    if (!span_starts(*s, prefix))
        return false;
    *s = span_from(*s, strlen(prefix));
    return true;
}

// Takes `suffix` off the end if it is there, and says whether it was.
static inline bool span_chop(struct span *s, const char *suffix)
{
    if (!span_ends(*s, suffix))
        return false;
    s->size -= strlen(suffix);
    return true;
}

// Takes the leading bytes of a class off the front, and returns them.
static inline struct span span_skip_while(struct span *s, bool (*in_class)(char))
{
    size_t size = 0;
    while (size < s->size && in_class(s->data[size]))
        size++;
    struct span taken = span_head(*s, size);
    *s = span_from(*s, size);
    return taken;
}

// Takes the trailing bytes of a class off the end, and returns them.
static inline struct span span_chop_while(struct span *s, bool (*in_class)(char))
{
    struct span whole = *s;
    while (s->size > 0 && in_class(s->data[s->size - 1]))
        s->size--;
    return span_from(whole, s->size);
}

// The index of the first `byte`, or SPAN_NONE.
static inline size_t span_index(struct span s, char byte)
{
    const char *found = s.size ? memchr(s.data, byte, s.size) : NULL;
    return found ? (size_t)(found - s.data) : SPAN_NONE;
}

// Takes everything up to and including the first `separator` off the front, or all if there is
// none, and returns it without the separator.
static inline struct span span_split(struct span *s, char separator)
{
    size_t at = span_index(*s, separator);
    struct span field = span_head(*s, at == SPAN_NONE ? s->size : at);
    *s = span_from(*s, at == SPAN_NONE ? s->size : at + 1);
    return field;
}

// Takes `field` and a `separator` off the front if both are there, and says whether they were.
static inline bool span_skip_field(struct span *s, struct span field, char separator)
{
    if (field.size >= s->size || s->data[field.size] != separator ||
        !span_equal(field, span_head(*s, field.size)))
        return false;
    *s = span_from(*s, field.size + 1);
    return true;
}

// The index of the last `byte`, or SPAN_NONE.
size_t span_last_index(struct span s, char byte);

// The index of the first `needle`, which is not empty, or SPAN_NONE.
size_t span_find(struct span s, const char *needle);

static inline bool span_contains(struct span s, const char *needle)
{
    return span_find(s, needle) != SPAN_NONE;
}

// Whether the two differ at most in the case of ASCII letters.
bool span_equal_any_case(struct span a, struct span b);

bool span_is_one_of(struct span s, const char *const *strings, size_t count);

// Orders bytewise, as memcmp does; a prefix comes first.
int span_compare(struct span a, struct span b);

// The number of leading bytes that the two share.
size_t span_shared_prefix(struct span a, struct span b);

// Without the blanks at both ends.
struct span span_trim(struct span s);

// Takes the next blank-separated word off the front. It is empty when none is left.
struct span span_word(struct span *s);

// What follows the last slash or backslash.
struct span span_basename(struct span path);

// Whether `s` is one or more decimal digits.
bool span_is_digits(struct span s);

// Takes a decimal number off the front. Fails, in silence and taking nothing, if there is none or
// it passes 64 bits.
static inline bool span_skip_number(struct span *s, uint64_t *number)
{
    uint64_t value = 0;
    size_t size = 0;
    for (; size < s->size && is_digit(s->data[size]); size++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, s->data[size] - '0', &value))
            return false;
    if (size > 0)
        *number = value;
    *s = span_from(*s, size);
    return size > 0;
}

// Reads all of `s` as a decimal number. Fails, in silence, on anything else, and past 64 bits.
bool span_to_number(struct span s, uint64_t *number);

#endif
