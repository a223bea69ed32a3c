#include "check.h"

#include <zlib.h>

#include "base/io/binary.h"
#include "base/io/deflate.h"
#include "base/io/output.h"
#include "base/text/utf8.h"

static void test_tables_through_growth(void)
{
    struct intern strings = {0};
    struct idmap map = {0};
    struct buf text = {0};
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < 20000; i++) {
            text.size = 0;
            buf_printf(&text, "%*u", (int)(i % 40), i);
            CHECK(intern_add(&strings, buf_span(&text)) == i);
            CHECK(idmap_add(&map, (struct idmap_key){i % 7, i / 7, 3}, map.count) == i);
        }
    }
    CHECK(intern_find(&strings, span_of("absent")) == NO_ID);
    CHECK(idmap_find(&map, (struct idmap_key){1, 1, 4}) == NO_ID);
    buf_free(&text);
    idmap_free(&map);
    intern_free(&strings);
}

static void test_setting_replaces_an_id(void)
{
    struct idmap map = {0};
    const uint64_t numbers[] = {1, (uint64_t)1 << 32, ((uint64_t)1 << 32) + 1, UINT64_MAX};
    for (uint32_t base = 0; base <= 10; base += 10) {
        for (uint32_t i = 0; i < COUNT_OF(numbers); i++)
            idmap_set(&map, idmap_wide_key(0, numbers[i]), base + i);
        for (uint32_t i = 0; i < COUNT_OF(numbers); i++)
            CHECK(idmap_find(&map, idmap_wide_key(0, numbers[i])) == base + i);
    }
    CHECK(map.count == COUNT_OF(numbers));
    idmap_free(&map);
}

static void test_split_does_not_trust_its_guess(void)
{
    struct intern table = {0};
    struct span text = span_of("a;b;a;bc;a;b");
    uint32_t id = NO_ID;
    const uint32_t expected[] = {0, 1, 0, 2, 0, 1};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        id = intern_split(&table, &text, ';', id);
        CHECK(id == expected[i]);
    }
    CHECK(text.size == 0);
    intern_free(&table);
}

static void test_scaling_keeps_the_sum(void)
{
    struct scaler scaler = scaler_make(3, 1000);
    uint64_t sum = 0;
    for (int i = 0; i < 5000; i++)
        sum += scaler_next(&scaler, 7);
    CHECK(sum == 105);
}

static void test_bad_utf8_is_replaced_bytewise(void)
{
    struct buf out = {0};
    utf8_add_valid(&out, span_of("𝕜\xc0\x80|\xed\xa0\x80|\xf4\x90\x80\x80|\xe2\x82"));
    CHECK(span_is(buf_span(&out), "𝕜��|���|����|��"));
    buf_free(&out);
}

static void test_cursor_stays_in_bounds(void)
{
    struct cursor cursor = {span_of("\1\2ab\nc")};
    CHECK(cursor_be(&cursor, 2) == 0x102);
    CHECK(span_is(cursor_line(&cursor), "ab"));
    CHECK(cursor_line(&cursor).size == 0 && cursor.overrun && cursor.at == 5);
    CHECK(cursor_le(&cursor, 1) == 0);
}

// Its output is checked by the caller.
static void test_more_kinds_of_warning_than_are_held(void)
{
    static const char texts[] = "................................................#";
    diag_setup("test", false, true);
    for (int i = 0; i < 40; i++)
        diag_warn_loss(NOWHERE, (struct loss){texts + i, i}, "kind");
    CHECK(!diag_flush() && diag_flush());
}

static void test_a_late_warning_is_fatal_too(void)
{
    struct output out = {0};
    diag_setup("test", true, true);
    diag_warn(NOWHERE, "late");
    CHECK(output_close(&out, true) == EXIT_BAD);
}

static void test_pieces_make_one_zlib_stream(void)
{
    // Around the ends of the first pieces, and more pieces than are ever under way.
    static const size_t sizes[] = {0, 1, 63999, 64000, 64001, 128000, 2000000};
    uint64_t seed = 1;
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        struct buf plain = {0}, packed = {0}, back = {0};
        // Bytes that repeat, and bytes that cannot be compressed.
        while (plain.size < sizes[i / 2])
            buf_add_char(&plain, (char)check_random(&seed, i % 2 ? 3 : 256));
        struct span rest = buf_span(&plain);
        CHECK(deflate_add(&packed, (struct deflate_source){check_fill, &rest}) == plain.size);
        uLongf size = plain.size + 1;
        CHECK(uncompress((Bytef *)buf_room(&back, size), &size, (Bytef *)packed.data,
                         packed.size) == Z_OK);
        CHECK(span_equal((struct span){back.data, size}, buf_span(&plain)));
        buf_free(&plain);
        buf_free(&packed);
        buf_free(&back);
    }
}

int main(void)
{
    test_pieces_make_one_zlib_stream();
    test_a_late_warning_is_fatal_too();
    test_more_kinds_of_warning_than_are_held();
    test_tables_through_growth();
    test_setting_replaces_an_id();
    test_split_does_not_trust_its_guess();
    test_scaling_keeps_the_sum();
    test_bad_utf8_is_replaced_bytewise();
    test_cursor_stays_in_bounds();
    return 0;
}
