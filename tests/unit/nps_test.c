// Snapshots that no writer would make: one thread of two nodes, with one field wrong.
#include "check.h"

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
    nps_add_envelope(&file, buf_span(&body), span_of(""));
    struct stack_tree tree = stack_tree_make();
    struct nps_reader reader = {&tree};
    bool accepted = check_read(buf_span(&file), nps_read, &reader);
    CHECK(!accepted || tree.total == 7);
    stack_tree_free(&tree);
    buf_free(&file);
    buf_free(&body);
    return accepted;
}

int main(void)
{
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
