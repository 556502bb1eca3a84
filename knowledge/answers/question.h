/* What a line asks, by the patterns in knowledge/language/english/questions/. */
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
    ASKS_LOOKUP, /* one of a handler's */
    INTENTS
};

struct question {
    enum intent intent;
    const char *lookup;           /* for ASKS_LOOKUP: its `question` */
    const char *subject;          /* in plain words; for advice or a service, the zone if one is named */
    const char *subject_and_rest; /* what looked like the end of the line may be more of a name */
    uint32_t linked_item, linked_quest; /* if the subject was a link */
    uint32_t service;                   /* a SERVICE_ bit */
    int trainer_class;                  /* 0 for the asker's */
    bool is_loose;    /* worded like small talk, which it is unless the world has the name */
    bool seeks_facts; /* even if it is not understood, it is about what only rows may answer */
};

enum { LONGEST_QUESTION = 1024 }; /* bytes; a longer line asks nothing */

struct question question_parse(struct arena *arena, const char *line);

/* The same, for a line that may end in the name of whoever is asked: "where is the bank borin". */
struct question question_parse_to(struct arena *arena, const char *line, const char *addressee);

/* A line that follows a question back: a name, or "yes" to the one name `offered`, which may be NULL. */
struct question question_resumed(struct arena *arena, const char *line, const char *addressee,
                                 enum intent intent, const char *offered);

/* The same question about something else, which may be a service. */
struct question question_about(struct arena *arena, struct question question, const char *subject);

/* "Tough jerky" for "5 tough jerky" or "a stack of tough jerky". NULL if there is no count. */
const char *without_count(struct arena *arena, const char *subject);

const char *intent_name(enum intent intent);
const char *question_name(struct question question);
enum intent intent_named(const char *name);
bool is_about_the_world(enum intent intent);
