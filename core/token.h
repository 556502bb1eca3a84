/* The secret that a worker or a visitor shows. No message repeats any of it. */
#pragma once

#include "core/arena.h"

enum { SHORTEST_TOKEN = 16, LONGEST_TOKEN = 256 };

MUST_CHECK int token_read(struct arena *arena, const char *path, const char **token);

/* Compares in constant time, so that the time says nothing of how much was right. */
bool token_matches(const char *token, const char *shown);
