/* Times are milliseconds in an int64_t: instants since 1970 in UTC, or durations. */
#pragma once

#include "core/base.h"

#define SECOND INT64_C(1000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* Stands for a NULL or unreadable DATETIME. Far from any real instant, and safe to subtract from one. */
#define NEVER (INT64_MIN / 4)

struct datetime {
    char text[32];
};

/* "2026-01-31 20:15:00.250", as SQL wants it. */
struct datetime clock_to_datetime(int64_t instant);

/* The reverse; the fraction is optional. NEVER if it is no date. */
int64_t clock_from_datetime(const char *text);

/* For timing this process. The time of day comes from the database: see control_now(). */
int64_t clock_monotonic(void);
int64_t clock_microseconds(void); /* the same clock */
