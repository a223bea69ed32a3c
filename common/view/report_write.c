#include "view/report_write.h"

#include "view/report_json.h"
#include "view/report_text.h"

bool report_write(const struct summary *summary, const struct report_options *options,
                  struct output *out)
{
    struct report report;
    bool ok = report_make(&report, summary, options);
    if (ok && options->json)
        ok = report_write_json(&report, out);
    else if (ok)
        report_write_text(&report, out);
    report_free(&report);
    return ok;
}
