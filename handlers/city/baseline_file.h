/* A baseline as bytes, the same in the database and in an exported file. docs/reference/baselines.md has the
 * format. */
#pragma once

#include "handlers/city/baseline.h"

enum { LARGEST_BASELINE = 128 * 1024 * 1024 };

MUST_CHECK int baseline_encode(struct arena *arena, const struct baseline *baseline, struct cell *file);

/* All of it, or -EBADMSG. A NUL follows the bytes of the file. */
MUST_CHECK int baseline_decode(struct arena *arena, struct cell file, struct baseline *baseline);
