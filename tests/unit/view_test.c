// The figures and names that tables and the flame graph show.
#include "base/text/width.h"
#include "check.h"
#include "names/shorten.h"
#include "view/amount.h"

static void check_amount(uint64_t cost, struct unit_scale scale, const char *expected)
{
    struct buf out = {0};
    amount_add(&out, cost, scale);
    CHECK_TEXT(&out, expected);
    buf_free(&out);
}

static void check_share(uint64_t part, uint64_t whole, unsigned decimals, const char *expected)
{
    struct buf out = {0};
    amount_add_share(&out, part, whole, decimals);
    CHECK_TEXT(&out, expected);
    buf_free(&out);
}

static void test_amounts(void)
{
    check_amount(999, (struct unit_scale){0}, "999");
    check_amount(UINT64_MAX, (struct unit_scale){0}, "18,446,744,073,709,551,615");
    check_amount(12345678, (struct unit_scale){.decimals = 4}, "1,234.5678");
    check_amount(83123456789, (struct unit_scale){.nanoseconds = 1}, "83.12 s");
    check_amount(1234500, (struct unit_scale){.nanoseconds = 1000000}, "1,234.50 s");
    check_amount(804792264, (struct unit_scale){.is_bytes = true}, "767.51 MiB");

    check_share(0, 0, 1, "0.0%");
    check_share(1, 8, 2, "12.50%");
    check_share(1, UINT64_MAX, 1, "<0.1%");
    check_share(9999, 10000, 1, ">99.9%");
    check_share(9999, 10000, 2, "99.99%");
    check_share(UINT64_MAX, UINT64_MAX, 1, "100.0%");
    check_share(25, 2, 2, "1,250.00%");
}

static void test_widths(void)
{
    CHECK(width_of(span_of("a\u7a0e\u03b1e\u0301\xff")) == 6);
    CHECK(span_is(width_head(span_of("a\u7a0eb"), 2), "a"));
    CHECK(span_is(width_tail(span_of("a\u7a0eb"), 2), "b"));
    CHECK(span_is(width_tail(span_of("e\u0301ab"), 2), "ab"));
}

static void check_short(const char *name, size_t width, const char *expected)
{
    struct buf out = {0};
    name_shorten(&out, span_of(name), width, "...");
    CHECK_TEXT(&out, expected);
    buf_free(&out);
}

static void test_names(void)
{
    const char *emplace = "void std::vector<Item, Pool<Item> >::emplace<Price>(Price&&) const";
    check_short(emplace, 66, emplace);
    check_short(emplace, 65, "void std::vector<...>::emplace<...>(Price&&) const");
    check_short(emplace, 45, "std::vector<...>::emplace<...>(...) const");
    check_short(emplace, 30, "std::vector::emplace...");
    check_short(emplace, 12, "...emplace");
    check_short("bool (anonymous namespace)::operator< <Item>(Box<Item> const&)", 14,
                "...operator<");
    check_short("Log& Log::operator<< <Item, (1>2)>(Item const&)", 30,
                "Log::operator<< <...>(...)");
    check_short("sum(Cart&) const::{lambda(Item&)#1}::operator()(Item&) const", 40,
                "sum const::{lambda#1}::operator()...");

    const char *drop = "<alloc::vec::Vec<shop::Item> as core::ops::Drop>::drop::h5f1d2c3b4a596877";
    check_short(drop, 40, "<Vec<...> as Drop>::drop");
    check_short(drop, 19, "<Vec as Drop>::drop");
    check_short("core::ptr::drop_in_place::<fn(u8) -> Item>", 35,
                "core::ptr::drop_in_place::<...>");
    check_short("core::slice::<impl [T]>::sort_by<Compare>", 38,
                "core::slice::<impl [T]>::sort_by<...>");

    check_short("java.util.HashMap.put(java.lang.Object, int)", 30, "java.util.HashMap.put(...)");
    check_short("com/shop/Cart.<init>(Lcom/shop/Item:)V", 14, "...Cart.<init>");
    check_short("shop/pricing.(*Cart).total", 17, "...(*Cart).total");
    check_short("Shop.tax [private] spec at Shop.buy", 24, "Shop.tax [private] sp...");
    check_short("names<-.very.long(", 12, "...ery.long(");
}

// No arrangement of brackets makes a name overflow, or the reader leave the name.
static void test_any_name_fits(void)
{
    static const char *const parts[] = {
        "<", ">", "(", ")", " ", "::", "->", "[", "Ab", "operator", "const", "\u7a0e"};
    uint64_t state = 1;
    for (int round = 0; round < 20000; round++) {
        struct buf name = {0}, out = {0};
        for (uint64_t count = check_random(&state, 20); count > 0; count--)
            buf_add_string(&name, parts[check_random(&state, COUNT_OF(parts))]);
        size_t width = 4 + check_random(&state, 20);
        name_shorten(&out, buf_span(&name), width, "...");
        CHECK(width_of(buf_span(&out)) <= width);
        CHECK(out.size > 0 || name.size == 0);
        buf_free(&name);
        buf_free(&out);
    }
}

int main(void)
{
    test_amounts();
    test_widths();
    test_names();
    test_any_name_fits();
    return 0;
}
