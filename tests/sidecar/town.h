/* Tallowmere, the invented world's town, for the city tests. */
#pragma once

#include "tests/sidecar/fixture.h"

#define TOWN_BOX "map 0, x 1000..1200, y 400..600"
#define IN_TOWN "guid BETWEEN 5001 AND 5040"

extern struct db *world;

/* A fresh world, which `hearsay` in a shell will use. */
void given_a_town(void);

/* The same with its first snapshot taken. Returns the world's checksums. */
const char *given_a_baseline(void);

/* Runs `hearsay --json city ARGUMENTS`, expects the exit status, and gives these keys of the output. */
const char *city(const char *arguments, int status, const char *keys);

/* One statement on the world, as its root. */
void change(const char *statement);
#define expect_world(expected, sql) ck_assert_str_eq(query_text(world, sql), expected)
