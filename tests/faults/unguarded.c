/* Linked into hearsay-unguarded and nothing else. */
#include <stdbool.h>

const bool feed_is_guarded = false;
