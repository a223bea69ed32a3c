#include "load/formats.h"

#include <stdio.h>

#include "format/baseline/read.h"
#include "format/callgrind/read.h"
#include "format/collapsed/read.h"
#include "format/dhat/read.h"
#include "format/fxprof/read.h"
#include "format/jfr/read.h"
#include "format/massif/read.h"
#include "format/nimprof/read.h"
#include "format/nps/read.h"
#include "format/perf/read.h"
#include "format/pprof/read.h"
#include "format/rprof/read.h"
#include "format/speedscope/read.h"
#include "format/tree/read.h"
#include "format/v8/read.h"
#include "format/webgrind/read.h"

const struct format *const formats[] = {
    &nps_format,        //
    &jfr_format,        //
    &pprof_format,      //
    &callgrind_format,  //
    &webgrind_format,   //
    &v8_format,         // before fxprof, which takes any object with a "profile"
    &speedscope_format, //
    &fxprof_format,     //
    &dhat_format,       //
    &massif_format,     //
    &tree_format,       //
    &baseline_format,   //
    &rprof_format,      //
    &nimprof_format,    //
    &perf_format,       //
    &collapsed_format,  // what no probe claims
    NULL,
};

const struct format *formats_find(const char *name)
{
    char names[200] = "";
    for (const struct format *const *format = formats; *format; format++) {
        if (strcmp((*format)->name, name) == 0)
            return *format;
        size_t size = strlen(names);
        snprintf(names + size, sizeof names - size, "%s%s", size ? ", " : "", (*format)->name);
    }
    diag_exit(EXIT_USAGE, "--format takes one of %s, not '%s'", names, name);
}
