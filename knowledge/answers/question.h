/* What a line is after, once its names are found and its intent is told. */
#pragma once

#include "knowledge/language/readings.h"

#include <jansson.h>

enum { LONGEST_QUESTION = 1024 }; /* bytes; a longer line asks nothing */

enum aim {
    CHATS,       /* small talk */
    ASKS,        /* something that we can look up */
    ASKS_BEYOND, /* something that we know we cannot */
    IS_UNCLEAR,  /* it seems to ask, and we would only be guessing what */
};

struct question {
    enum aim aim;
    const char *intent;            /* a heading of the examples, such as "seller" or "talk.ding" */
    const char *term;              /* what that heading implies, such as "repair"; or NULL */
    const struct ability *ability; /* that answers it, if one does */
    const struct mention *subject; /* NULL if the ability takes none */
    const struct mention *second;  /* a further subject, after "and"; or NULL */
    mention_list qualifiers;

    bool follows_thread;    /* part of it comes from an earlier line */
    thing_list passed_over; /* what it rules out, and what earlier answers gave if it asks for another */

    /* How it was read. */
    const struct phrasebook *book; /* of the language that it is in */
    word_row words;
    const struct label *label; /* that the classifier gave it */
    token_list tokens;
    token_list clause;               /* those of them that ask: the rest is chatter */
    string_list strays;              /* words that are no name, and no part of such a question */
    bool has_strange_name;           /* one of those is no ordinary word */
    double confidence;               /* the classifier's score */
    const char *doubt;               /* why it is unclear */
    LIST_OF(struct question) rivals; /* if it is unclear: what else it could well be */
};

struct inquiry;

/* Sets inquiry->question, and loads the asker's quest log for that. With no database it runs no SQL, and does
 * without the log and the names of characters. */
MUST_CHECK int question_read(struct inquiry *inquiry, const char *line);

/* The intent, or "none" for small talk. */
const char *question_name(const struct question *question);

/* The best guess at the subject or qualifier of one of these kinds, or NULL. */
const struct thing *thing_asked(const struct question *question, unsigned kinds);

/* The same for all of them, the subject first. */
thing_list things_asked(struct arena *arena, const struct question *question);

/* The intent and its term: "service repair". */
const char *question_heading(struct arena *arena, const struct question *question);

/* Whether it asks something that we did not understand, or have no look-up for. */
bool is_missed(const struct question *question);

static inline bool is_in_clause(const struct question *question, const struct token *token)
{
    return token >= question->clause.items && token < question->clause.items + question->clause.count;
}

/* Whether its clause has a word from that list under [roles] or [conditions] in terms.txt. */
bool question_has(const struct question *question, const char *role);

/* All that was recognised, for `ask --explain`. */
json_t *question_json(struct arena *arena, const struct question *question);
