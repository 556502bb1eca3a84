/* What can be asked: for each intent, the kinds of thing that it is asked of, and who answers. */
#pragma once

#include "knowledge/answers/answer.h"

enum ability_flag {
    POINTS = 1,   /* it is about where something is, so "it" is what the last answer pointed at */
    AT_LEVEL = 2, /* a number that is no count is a level, in place of the asker's */
    VERBATIM = 4, /* its answer has figures or steps that a model might muddle without our noticing */
    PERSONAL = 8, /* it is about the bot, so it has to be put to one */
};

struct ability {
    const char *intent;
    unsigned subject;    /* the kinds that it may be; 0 for none */
    unsigned qualifiers; /* the kinds of further thing that it heeds. A line with any other is not answered */
    int (*answer)(const struct inquiry *inquiry, struct answer *answer);
    unsigned flags;
    const struct handler *handler; /* these two, if it is a handler's */
    const struct lookup *lookup;
};

typedef LIST_OF(const struct ability *) ability_list;

/* In the order in which to try them. */
ability_list abilities_for(const struct inquiry *inquiry, const char *intent);

/* That of a look-up whose `question` is the words themselves, if the line has them; or NULL. */
const struct ability *ability_by_words(const struct inquiry *inquiry, const char *line);

/* Runs the question's ability, or asks back. Leaves the text NULL if there is nothing to say. */
MUST_CHECK int ability_run(const struct inquiry *inquiry, struct answer *answer);
