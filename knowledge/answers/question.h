/* What a line asks, by the patterns in knowledge/questions/. */
#pragma once

#include "core/arena.h"

enum intent {
    NO_QUESTION,
    ASKS_ADVICE,
    ASKS_GIVER,
    ASKS_TAKER,
    ASKS_WHEREABOUTS,
    ASKS_SERVICE,
    ASKS_SELLER,
    ASKS_DROPPER,
    ASKS_SUPPLIER, /* a seller or a dropper, or the giver of a quest */
    ASKS_DUNGEON,
    ASKS_BOUNTIES,
    ASKS_NEWS,
    ASKS_SOURCE,
    ASKS_NEMESIS,
    INTENTS
};

struct question {
    enum intent intent;
    const char *subject;          /* in plain words; for advice or a service, the zone if one is named */
    const char *subject_and_rest; /* what looked like the end of the line may be more of a name */
    uint32_t linked_item, linked_quest; /* if the subject was a link */
    uint32_t service;                   /* a SERVICE_ bit */
    int trainer_class;                  /* 0 for the asker's */
};

enum { LONGEST_QUESTION = 1024 }; /* bytes; a longer line asks nothing */

struct question question_parse(struct arena *arena, const char *line);

/* The same, for a line that may end in the name of whoever is asked: "where is the bank borin". */
struct question question_parse_to(struct arena *arena, const char *line, const char *addressee);

const char *intent_name(enum intent intent);
bool is_about_the_world(enum intent intent);
