/* libcurl's URL parser, with what it allocates left to a scope and an arena. */
#pragma once

#include "core/arena.h"

#include <curl/curl.h>

static inline void url_free(CURLU **url)
{
    curl_url_cleanup(*url);
}

#define AUTO_URL __attribute__((cleanup(url_free)))

/* NULL if the URL has no such part. */
static inline char *url_part(struct arena *arena, CURLU *url, CURLUPart part, unsigned flags)
{
    char *text;
    if (curl_url_get(url, part, &text, flags) != CURLUE_OK)
        return NULL;
    char *copy = arena_strdup(arena, text);
    curl_free(text);
    return copy;
}
