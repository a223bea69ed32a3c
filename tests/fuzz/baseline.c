#include "harness.h"

#include "format/baseline/read.h"
#include "summary/difference.h"

void fuzz(struct span input)
{
    struct summary summary = DIFFERENCE_SUMMARY;
    if (check_read_summary(input, &baseline_format, &summary) && summary_finish(&summary) &&
        summary.event.total)
        check_baseline(&summary);
    else
        summary_free(&summary);
}
