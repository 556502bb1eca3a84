/* Repeated measurements of one thing. */
#pragma once

#include "core/list.h"

typedef LIST_OF(double) samples;

void samples_add(samples *list, double value);

/* By nearest rank: 50 is the median, and 100 the largest. It sorts the list. */
double percentile(samples list, int percent);

/* Of the monotonic clock, with a fraction. */
double milliseconds_now(void);

/* On the heap. */
double megabytes_in_use(void);
