/* Which memories and beliefs come to mind. Pure. */
#pragma once

#include "core/string_list.h"
#include "knowledge/people/discretion.h"

struct reminder {
    const char *words;
    struct vector embedding; /* of the words; if empty, or a memory's is, keywords are compared */
    int64_t now;
};

/* The share of the reminder's keywords that the text has, from 0 to 1. */
double keyword_relevance(struct arena *arena, const char *reminder, const char *text);

/* The `most` best by relevance, recency and importance, the best first. Every memory is compared. */
recollections recall_memories(struct arena *arena, recollections memories, struct reminder reminder,
                              size_t most);

/* The `most` best by relevance, and then in the order given. */
string_list recall_stories(struct arena *arena, string_list stories, const char *reminder, size_t most);
