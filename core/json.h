/* What jansson lacks. */
#pragma once

#include "core/arena.h"

#include <jansson.h>

#define AUTO_JSON __attribute__((cleanup(json_decrefp)))

/* Of a real number in what we print or serve, so that 0.6 does not come out as 0.59999999999999998. */
enum { REAL_DIGITS = 12 };

/* A DATETIME's text as ISO 8601, in UTC. */
json_t *json_time(const char *datetime);

/* Any value, compact and on one line. */
const char *json_text(struct arena *arena, const json_t *value);

/* A member by its keys with dots between, such as "events.pending". NULL if there is none. */
json_t *json_at(const json_t *object, const char *path);

/* NULL unless that member is a string. */
const char *json_string_at(const json_t *object, const char *path);
