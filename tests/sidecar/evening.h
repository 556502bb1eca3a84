/* A seeded stretch of realm life, for tests that compare two ways of handling the same events. */
#pragma once

#include "tests/sidecar/fixture.h"

/* Kills, PvP and other deaths among a few characters in a few spots, a little out of order. */
void given_an_evening(uint64_t seed, int64_t start, int events);

/* Everything that the handlers have stored and ordered. */
const char *everything_handled(void);
