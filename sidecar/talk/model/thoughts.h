/* The reasoning that some models leave in the text of a reply, and the tags round it. */
#pragma once

#include "core/arena.h"
#include "core/string_list.h"

struct thoughtless {
    const char *text; /* NULL if a thought is never closed */
    bool has_thought; /* an empty block is how some models say that they had none */
};

struct thoughtless without_thoughts(struct arena *arena, const char *text);

enum { LONGEST_TAG = 80 };

/* The length up to and with `end`, if that comes within `limit` bytes, or 0. */
size_t length_through(const char *text, const char *end, size_t limit);
