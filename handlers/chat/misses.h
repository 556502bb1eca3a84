/* hearsay_misses: questions that were asked aloud and not understood, from which an admin can add examples.
 */
#pragma once

#include "knowledge/answers/question.h"
#include "pipeline/handler.h"

struct miss {
    const struct event *line;
    const char *reading;
};

typedef LIST_OF(struct miss) miss_list;

/* Adds the line if it is one. A whisper never is. */
void misses_note(struct arena *arena, miss_list *misses, const struct event *line,
                 const struct question *question);

MUST_CHECK int misses_store(struct db *db, struct arena *arena, miss_list misses);
int misses_list(const struct asking *asking, json_t **rows);
int misses_prune(struct batch *batch, int64_t feed_time);
