/* For the few things that outlive any arena. */
#pragma once

#include <stdlib.h>

/* Zeroed, for free(). Running out of memory aborts. */
__attribute__((returns_nonnull)) static inline void *must_allocate(size_t count, size_t size)
{
    void *memory = calloc(count + !count, size);
    if (!memory)
        abort();
    return memory;
}
