/* Seeded chance. The same seed gives the same sequence on every machine. */
#pragma once

#include "core/base.h"

/* Moves the seed on, and returns a number from 0 up to `below`. */
uint32_t random_below(uint64_t *seed, uint32_t below);

/* Stirs two numbers into one that resembles neither. Stored values depend on it, so it cannot change. */
uint64_t random_mix(uint64_t a, uint64_t b);
