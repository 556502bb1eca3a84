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
