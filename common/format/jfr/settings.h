// What a recording's jdk.ActiveSetting events say of its samples: which event each is of, and the
// period that it stands for.
#ifndef FORMAT_JFR_SETTINGS_H
#define FORMAT_JFR_SETTINGS_H

#include "format/jfr/kinds.h"
#include "format/jfr/values.h"
#include "stacks/unit.h"

// The JDK's period, from a time on.
struct jfr_period {
    uint64_t ticks, nanoseconds;
};

struct jfr_periods {
    VEC(struct jfr_period) list; // of this chunk
    uint64_t earlier;            // the last of the chunks before, or 0
};

// It starts zeroed.
struct jfr_settings {
    struct jfr_periods periods[JFR_KIND_COUNT];

    // async-profiler's. An interval of 0 is its default.
    bool is_profiler, has_wall;
    struct buf event;
    uint64_t interval, wall_interval, most_frames;

    struct buf name, value;
};

// Readies the settings for a chunk. They are kept if it `continues` the one before, since
// async-profiler writes them only once.
void jfr_settings_begin(struct jfr_settings *settings, bool continues);

// Takes note of one setting.
void jfr_settings_add(struct jfr_settings *settings, struct jfr_values *values,
                      const struct jfr_record *setting);

// Call it after the chunk's last setting, and before the two below.
void jfr_settings_end(struct jfr_settings *settings);

// The name of a kind's event. It lasts until the settings change.
struct span jfr_settings_event(const struct jfr_settings *settings, enum jfr_kind_id kind);

// So many of a unit.
struct jfr_amount {
    uint64_t count;
    struct unit unit;
};

// What one sample stands for, if its kind counts periods and it was taken at this time. That is
// just one sample if the settings do not say.
struct jfr_amount jfr_settings_period(const struct jfr_settings *settings, enum jfr_kind_id kind,
                                      uint64_t ticks);

// Leaves it zeroed.
void jfr_settings_free(struct jfr_settings *settings);

#endif
