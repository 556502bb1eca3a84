/* The reasoning that some models leave in the text of a reply. */
#pragma once

#include "core/arena.h"

struct thoughtless {
    const char *text; /* NULL if a thought is never closed */
    bool has_thought; /* an empty block is how some models say that they had none */
};

struct thoughtless without_thoughts(struct arena *arena, const char *text);
