/* Finding fixed marks in a model's text. */
#pragma once

#include "core/base.h"

#include <string.h>

enum { LONGEST_TAG = 80 };

/* The length of the first of the NULL-ended choices that the text starts with, in any case, or 0. */
static inline size_t starts_with_any(const char *text, const char *const *choices)
{
    for (; *choices; choices++)
        if (strncasecmp(text, *choices, strlen(*choices)) == 0)
            return strlen(*choices);
    return 0;
}

#define STARTS_WITH(text, ...) starts_with_any(text, (const char *const[]){__VA_ARGS__, NULL})

/* The length up to and with `end`, if that comes within `limit` bytes, or 0. */
static inline size_t length_through(const char *text, const char *end, size_t limit)
{
    const char *at = memmem(text, strnlen(text, limit), end, strlen(end));
    return at ? (size_t)(at - text) + strlen(end) : 0;
}
