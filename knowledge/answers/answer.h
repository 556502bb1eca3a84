/* An answer is rows from a table and a line that says only what is in them. */
#pragma once

#include "core/event.h"
#include "knowledge/answers/question.h"
#include "knowledge/lines.h"
#include "knowledge/world/world.h"

struct inquiry {
    struct db *db; /* the characters database */
    struct arena *arena;
    const struct settings *settings;
    const struct world *world; /* needed if is_about_the_world */
    struct question question;
    struct character asker;
    const struct spot *spot; /* where the asker is, or NULL */
    uint64_t speaker;        /* the persona who is asked, or 0 for nobody in particular */
    struct choice choice;
};

/* What is 0 or NULL does not apply. */
struct answer_row {
    const char *name, *zone;
    uint32_t quest, entry, object, item, map;
    uint64_t fact;
};

struct answer {
    const char *text;
    LIST_OF(struct answer_row) rows; /* none if it is not known */
};

void answer_say(const struct inquiry *inquiry, struct answer *answer, const char *topic,
                const struct slot *slots);

/* "A", "A and B", "A, B and C": the list so far, with the item at this place of `count`. */
const char *answer_join(const struct inquiry *inquiry, const char *list, const char *item, size_t place,
                        size_t count);

/* Leaves the text NULL if there is nothing to say. */
MUST_CHECK int answer_from_world(const struct inquiry *inquiry, struct answer *answer);

json_t *answer_json(const struct inquiry *inquiry, const struct answer *answer);
