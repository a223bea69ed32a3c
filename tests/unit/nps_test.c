// The fields of a snapshot that nps2collapsed does not read, and snapshots that no writer would
// make: one thread of two nodes, with one field wrong.
#include "check.h"

#include <inttypes.h>
#include <zlib.h>

#include "format/nps/layout.h"
#include "format/nps/names.h"
#include "format/nps/read.h"
#include "format/nps/write.h"

enum { CHILD = NPS_NODE_SIZE + 3 };

static void add_node(struct buf *body, unsigned method, unsigned self, unsigned children)
{
    binary_add_be(body, method, 2);
    binary_add_be(body, 1, 4);
    binary_add_be(body, 7, NPS_TIME_WIDTH);
    binary_add_be(body, self, NPS_TIME_WIDTH);
    binary_add_be(body, children, 2);
}

static bool is_accepted(unsigned offset, unsigned method, unsigned grandchildren, unsigned size)
{
    struct buf body = {0};
    binary_add_be(&body, NPS_BODY_VERSION, 4);
    buf_add(&body, (struct span){(char[17]){0}, 17});
    binary_add_be(&body, 2, 4);
    nps_add_method(&body, span_of("Thread"));
    nps_add_method(&body, span_of("Shop.tax"));
    binary_add_be(&body, 1, 4);
    binary_add_be(&body, 1, 4);
    nps_add_string(&body, span_of("main"));
    binary_add_be(&body, false, 1);
    binary_add_be(&body, size, 4);
    add_node(&body, 0, 0, 1);
    binary_add_be(&body, offset, 3);
    add_node(&body, method, 7, grandchildren);
    buf_add(&body, (struct span){(char[77]){0}, 77});

    struct buf file = {0};
    check_add_snapshot(&file, buf_span(&body));
    struct stack_tree tree = stack_tree_make();
    bool accepted = check_read_tree(buf_span(&file), &nps_format, (struct read_options){0}, &tree);
    CHECK(!accepted || stack_tree_total(&tree) == 7);
    stack_tree_free(&tree);
    buf_free(&file);
    buf_free(&body);
    return accepted;
}

// Lists the methods of a snapshot with one thread, and the hits, time and self time of each node.
static void describe(struct span file, struct buf *text)
{
    char body[1000];
    uLongf size = sizeof body;
    struct span packed = span_from(file, strlen(NPS_MAGIC) + 2 + 4 + 4 + 4);
    CHECK(uncompress((Bytef *)body, &size, (const Bytef *)packed.data, packed.size) == Z_OK);
    struct cursor cursor = {{body, size}, 4 + 8 + 8 + 1};
    for (uint64_t strings = 3 * cursor_be(&cursor, 4); strings; strings--) {
        nps_read_string(&cursor, text);
        buf_add_char(text, strings % 3 == 1 ? '\n' : ',');
    }
    cursor_bytes(&cursor, 4 + 4 + 2 + strlen(NPS_SHARED_THREAD_NAME) + 1);
    struct cursor nodes = {cursor_bytes(&cursor, cursor_be(&cursor, 4))};
    while (nodes.at < nodes.bytes.size && !nodes.overrun) {
        cursor_be(&nodes, 2);
        buf_printf(text, "%" PRIu64, cursor_be(&nodes, 4));
        buf_printf(text, " %" PRIu64, cursor_be(&nodes, NPS_TIME_WIDTH));
        buf_printf(text, " %" PRIu64 "\n", cursor_be(&nodes, NPS_TIME_WIDTH));
        cursor_bytes(&nodes, 3 * cursor_be(&nodes, 2));
    }
}

static void check_fields(const char *stacks, const char *expected)
{
    struct stack_tree tree = check_tree_of(stacks);
    struct output out = {0};
    struct buf text = {0};
    CHECK(nps_write(&tree, &(struct nps_options){.max_depth = 9}, &out));
    describe(buf_span(&out.buf), &text);
    CHECK_TEXT(&text, expected);
    buf_free(&text);
    buf_free(&out.buf);
    stack_tree_free(&tree);
}

int main(void)
{
    check_fields("a 1\na;B.f(LC|)V 2\na;B.f(LC|)V;a 4\n",
                 "Thread,,\na,,\nB,f,(LC;)V\n7 7000 0\n7 7000 1000\n6 6000 2000\n4 4000 4000\n");
    check_fields("# unit: us\na 5000000000\n",
                 "Thread,,\na,,\n500000000 5000000000 0\n500000000 5000000000 5000000000\n");
    unsigned size = CHILD + NPS_NODE_SIZE;
    CHECK(is_accepted(CHILD, 1, 0, size));
    CHECK(!is_accepted(0, 1, 0, size));
    CHECK(!is_accepted(size, 1, 0, size));
    CHECK(!is_accepted(size - 1, 1, 0, size));
    CHECK(!is_accepted(CHILD, 2, 0, size));
    CHECK(!is_accepted(CHILD, 1, 9, size));
    CHECK(!is_accepted(CHILD, 1, 0, UINT32_MAX));
    return 0;
}
