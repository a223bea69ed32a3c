#include "format/nps/write.h"

#include "format/nps/body.h"
#include "format/nps/comment.h"
#include "format/nps/layout.h"
#include "format/nps/names.h"

// A sampled profile with one clock. Without these, VisualVM calls its hits invocations.
#define SETTINGS                                                                                   \
    "profiler.settings.profiling.type=64\n"                                                        \
    "profiler.settings.cpu.profiling.type=2\n"                                                     \
    "profiler.settings.thread.cpu.timer.on=false\n"

bool nps_add_envelope(struct buf *out, struct deflate_source body)
{
    buf_add_string(out, NPS_MAGIC);
    binary_add_be(out, NPS_FILE_VERSION, 2);
    binary_add_be(out, NPS_TYPE_CPU, 4);
    size_t sizes = out->size;
    binary_add_be(out, 0, 8);
    size_t start = out->size;
    uint64_t size = deflate_add(out, body);
    binary_put_be(out->data + sizes, out->size - start, 4);
    binary_put_be(out->data + sizes + 4, size, 4);
    binary_add_be(out, strlen(SETTINGS), 4);
    buf_add_string(out, SETTINGS);
    return size <= INT32_MAX ||
           diag_error(NOWHERE, "the stacks exceed the snapshot format's limit of 2 GiB; reduce "
                               "them with collapsed-filter first");
}

static void add_comment(struct buf *out, const struct nps_body *body, int shift)
{
    const struct stack_tree *tree = body->tree;
    uint64_t per_hit =
        body->weight_per_invocation / (uint64_t)power_of_ten(tree->events.at->decimals);
    struct buf comment = {0};
    nps_comment_add(&comment, tree, (struct nps_scaling){shift, per_hit});
    nps_add_string(out, buf_span(&comment));
    buf_free(&comment);
}

bool nps_write(struct stack_tree *tree, const struct nps_options *options, struct output *out)
{
    if (!stack_tree_check_weight(tree))
        return false;
    nps_fit_shape(tree, options);
    int shift;
    struct nps_body body = nps_body_make(tree, options, nps_fit_times(tree, &shift));
    bool ok = nps_add_envelope(&out->buf, (struct deflate_source){nps_body_fill, &body});
    if (ok && body.vanished > stack_tree_total(tree) / 100)
        diag_note("%.0f%% of the cost is in stacks that took under a microsecond, so their time "
                  "was added to neighbouring stacks; to keep them, give a larger --unit",
                  100 * (double)body.vanished / (double)stack_tree_total(tree));
    ok = ok && diag_flush();
    if (ok) {
        add_comment(&out->buf, &body, shift);
        if (body.time_done > NPS_LONGEST_SHOWN)
            diag_note("the total is 100,000,000 ms or more, so VisualVM's hot spots table may hide "
                      "leading digits; widen its columns to see them");
    }
    nps_body_free(&body);
    return ok;
}
