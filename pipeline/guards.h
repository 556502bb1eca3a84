/* The lock, the fence and the replay guard are off in one test program, which shows that the fault test can
 * fail. Only tests/faults/unguarded.c defines the symbol, so `hearsay` does not link with this switch. */
#pragma once

#include <stdbool.h>

#ifdef HEARSAY_UNGUARDED
extern const bool feed_is_guarded;
#else
static const bool feed_is_guarded = true;
#endif
