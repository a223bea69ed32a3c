// The types of event that are samples: what we call each, and what it weighs.
#ifndef FORMAT_JFR_KINDS_H
#define FORMAT_JFR_KINDS_H

#include "format/jfr/metadata.h"

// In the order in which they are taken by default.
enum jfr_kind_id {
    JFR_CPU,
    JFR_CPU_TIME,
    JFR_WALL,
    JFR_NATIVE,
    JFR_ALLOC,
    JFR_IN_NEW_TLAB,
    JFR_OUTSIDE_TLAB,
    JFR_LIVE,
    JFR_MALLOC,
    JFR_LOCK,
    JFR_PARK,
    JFR_NATIVE_LOCK,
    JFR_KIND_COUNT
};

enum jfr_measure { JFR_PERIODS, JFR_TICKS, JFR_BYTES };

struct jfr_kind {
    const char *type;
    const char *event;
    enum jfr_measure measure;
    enum jfr_name weight;       // the field that says how many; JFR_OTHER for just one
    const char *profiler_event; // if async-profiler records the type as part of another; or NULL
};

extern const struct jfr_kind jfr_kinds[JFR_KIND_COUNT];

// The kind of the type with this name, or JFR_KIND_COUNT.
enum jfr_kind_id jfr_find_kind(struct span type);

#endif
