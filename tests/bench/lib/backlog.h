/* The benchmarks' events: a third each of notable kills, PvP deaths and other deaths. */
#pragma once

#include "tests/support/support.h"

/* They are named Char1 and so on, after their guids. */
enum { BACKLOG_CHARACTERS = 650 };

/* `gap` apart, and ending now. It resets test_arena. */
void given_a_backlog(struct db *db, int count, int64_t gap);
