// The source of the costliest functions, with the costs beside their lines.
#ifndef VIEW_REPORT_SOURCE_H
#define VIEW_REPORT_SOURCE_H

#include "summary/annotation.h"
#include "view/report.h"
#include "view/source_file.h"

struct report_source_options {
    // Of the total, under which a line is shown only as context; or REPORT_SHARE_UNSET.
    uint64_t share;
    struct cli_words folders; // to look for files in
    time_t profile_time;      // 0 if it is not known
};

// Fails as report_make does. What is wrong with a source file is said in the output.
bool report_write_source(const struct annotation *annotation, const struct report_options *options,
                         struct report_source_options source_options, struct output *out);

#endif
