/* For the few things that outlive any arena. Running out of memory aborts. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

/* For what malloc() or realloc() returned. */
__attribute__((returns_nonnull)) static inline void *must_have(void *memory)
{
    if (!memory) {
        fputs("hearsay: out of memory\n", stderr);
        abort();
    }
    return memory;
}

/* Zeroed, for free(). */
static inline void *must_allocate(size_t count, size_t size)
{
    return must_have(calloc(count + !count, size));
}
