/* Durations and money, as people write and read them. */
#pragma once

#include "core/arena.h"

#define SILVER INT64_C(100)
#define GOLD (100 * SILVER)

/* "250ms", "30s", "1h 30m", "1.5 hours", "7d". A number without a unit is refused, except 0. */
MUST_CHECK int duration_parse(const char *text, int64_t *milliseconds);

/* "5c", "1g 50s", "2.5 gold", by the same rule. */
MUST_CHECK int money_parse(const char *text, int64_t *copper);

/* In its largest whole unit, from "second" to "day": as a count, or as "7 days". */
int64_t duration_in_largest_unit(int64_t milliseconds, const char **unit_word);
const char *duration_words(struct arena *arena, int64_t milliseconds);

/* "12g 5s". */
const char *money_words(struct arena *arena, int64_t copper);
/* Without the odd copper, which nobody mentions. */
int64_t money_as_said(int64_t copper);

/* "1 kill", "3 kills", for nouns that take an s. */
const char *count_words(struct arena *arena, int64_t count, const char *noun);
