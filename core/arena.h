/* Memory that is freed all at once. A zeroed struct is an empty arena. Running out of memory aborts. */
#pragma once

#include "core/base.h"

#include <stdarg.h>

struct arena {
    struct arena_block *blocks;
    struct arena_duty *duties;
};

#define AUTO_ARENA __attribute__((cleanup(arena_reset)))

/* Zeroed, and aligned for any type. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))

/* The copy ends with a NUL. */
char *arena_copy(struct arena *arena, const void *bytes, size_t length);
char *arena_strdup(struct arena *arena, const char *text);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(struct arena *arena, const char *format, va_list values) PRINTF_LIKE(2, 0);

/* For what lives as long as the arena, and is not its memory. */
void arena_on_reset(struct arena *arena, void (*release)(void *thing), void *thing);

/* Frees everything. The arena can be used again. */
void arena_reset(struct arena *arena);

/* Swaps the contents, so that a long-lived arena takes new data and a scoped one frees the old. */
static inline void arena_swap(struct arena *a, struct arena *b)
{
    struct arena kept = *a;
    *a = *b;
    *b = kept;
}
