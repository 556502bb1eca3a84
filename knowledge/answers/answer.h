/* An answer is rows from a table and a line that says only what is in them. */
#pragma once

#include "knowledge/answers/question.h"
#include "knowledge/language/lines.h"
#include "knowledge/world/world.h"
#include "pipeline/event.h"

struct inquiry {
    struct db *db; /* the characters database */
    struct arena *arena;
    const struct settings *settings;
    const struct world *world; /* if NULL, nothing about the world is known */
    int64_t now;               /* when it was asked */
    struct question question;
    struct character asker;
    const struct spot *spot; /* where the asker is, or NULL */
    uint64_t speaker;        /* the persona who is asked, or 0 for nobody in particular */
    uint64_t last_fact;      /* the fact last told to the asker, or 0 */
    bool follows_story;      /* the last answer told that fact, so it is what "that" means */
    bool follows_facts;      /* the last answer gave other rows */
    struct choice choice;
    struct area within; /* set by answer_from_world, if the question names one */
};

/* What is 0 or NULL does not apply. */
struct answer_row {
    const char *name, *zone;
    const char *title, *giver; /* of a quest: whichever of the two is not the name */
    uint32_t quest, entry, object, item, map;
    uint64_t fact;
};

struct answer {
    const char *text;                /* one line of chat, which holds the first row's name */
    const char *gist;                /* a name in the text that any rewording must keep, or NULL */
    LIST_OF(struct answer_row) rows; /* none if it is not known */
    bool asks_back;
    bool keeps_subject;  /* "that" goes on meaning what it did, unless a row has a fact */
    const char *offered; /* the name, if a question back has just one */
};

/* Sets the text and the gist, after the rows. What does not fit is left out or cut, the first row last. */
void answer_say(const struct inquiry *inquiry, struct answer *answer, const char *topic,
                const struct slot *slots);

/* "A", "A and B", "A, B and C": the list so far, with the item at this place of `count`. */
const char *answer_join(const struct inquiry *inquiry, const char *list, const char *item, size_t place,
                        size_t count);

/* The names of the rows after the first, joined; NULL if there are none. */
const char *answer_others(const struct inquiry *inquiry, const struct answer *answer);

/* A loose question about nothing that the world has becomes no question. Runs no SQL. */
struct question question_settled(const struct inquiry *inquiry);

/* Leaves the text NULL if there is nothing to say. */
MUST_CHECK int answer_from_world(const struct inquiry *inquiry, struct answer *answer);

json_t *answer_json(const struct inquiry *inquiry, const struct answer *answer);
