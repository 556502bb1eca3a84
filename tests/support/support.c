#include "tests/support/support.h"

#include <stdio.h>

struct arena test_arena;

int must_at(int outcome, const char *file, int line)
{
    if (outcome < 0) {
        fprintf(stderr, "%s:%d: %s\n", file, line, error_message());
        abort();
    }
    return outcome;
}

uint32_t random_below(uint64_t *seed, uint32_t below)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * below >> 32);
}
