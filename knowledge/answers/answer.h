/* An answer is rows from a table and a line that says only what is in them. */
#pragma once

#include "knowledge/answers/asker.h"
#include "knowledge/answers/question.h"
#include "knowledge/answers/thread.h"
#include "knowledge/language/lines.h"

struct fact;

struct inquiry {
    struct db *db; /* the characters database */
    struct arena *arena;
    const struct settings *settings;
    const struct world *world; /* if NULL, nothing about the world is known */
    int64_t now;               /* when it was asked */
    struct character asker;
    const struct spot *spot;     /* where the asker is, or NULL */
    struct cell payload;         /* of the event, if there is one */
    const struct character *bot; /* who is asked, or NULL for nobody in particular */
    struct thread thread;
    uint64_t last_fact; /* the fact last told to the asker, or 0 */
    bool follows_story; /* the last answer told that fact, so it is what "that" means */
    bool follows_facts; /* the last answer gave other rows */
    struct choice choice;

    /* Set by question_read. */
    struct question question;
    struct quest_log log;

    const struct thing *within; /* the place or dungeon that the question is narrowed to, or NULL */
    int party_size;             /* if the question gives one */
};

/* What is 0 or NULL does not apply. */
struct answer_row {
    const char *name, *zone;
    const char *title, *giver; /* of a quest: whichever of the two is not the name */
    uint32_t quest, entry, object, item, map;
    uint64_t fact;
};

struct answer {
    const char *text;                /* one line of chat */
    const char *gist;                /* a name in the text that any rewording must keep, or NULL */
    LIST_OF(struct answer_row) rows; /* none if it is not known */
    thing_list spoken_of;            /* what a follow-up may refer to, the foremost first */
    thing_list setting;              /* the zones that those are in */
    thing_list choices;              /* if it is a question back */
    const char *pin_label;           /* NULL for no pin */
    struct spot pin;
    const struct fact *upshot; /* what comes of a bot's saying it, or NULL */
    bool keeps_subject;        /* "that" goes on meaning what it did, unless a row has a fact */
    bool is_verbatim;          /* no model may reword it */
    bool is_voiced;            /* it is in the bot's own voice already */
};

/* Sets the text and the gist, after the rows. What does not fit is left out or cut, the first row last. */
void answer_say(const struct inquiry *inquiry, struct answer *answer, const char *topic,
                const struct slot *slots);

/* For functions that have an `inquiry` and an `answer`: the whole answer, and words for one of its slots. */
#define SAY(topic, ...) answer_say(inquiry, answer, topic, SLOTS(__VA_ARGS__))
#define WORDS(topic, ...) line_for(inquiry->arena, topic, inquiry->choice, SLOTS(__VA_ARGS__))

const char *figure(const struct inquiry *inquiry, int64_t number);

/* Makes the thing a row, and something that was spoken of. Returns its name. */
const char *answer_name(const struct inquiry *inquiry, struct answer *answer, struct thing thing);

/* The same for the first few, as many as leave room in the line. Returns "A, B and C", or NULL for none. */
const char *answer_names(const struct inquiry *inquiry, struct answer *answer, thing_list things,
                         size_t most);

/* Without a row: only so that it is linked, and can be referred to. */
const char *answer_mention(const struct inquiry *inquiry, struct answer *answer, struct thing thing);

/* Says the first, and the second too if there is room. Either may be NULL. Returns whether both are said. */
bool answer_both(const struct inquiry *inquiry, struct answer *answer, const char *first, const char *second);

/* "A, B and C", with the last two joined by that topic. NULL for none. */
const char *answer_list(const struct inquiry *inquiry, string_list items, const char *last_topic);

/* The names of the rows after the first, joined; NULL if there are none. */
const char *answer_others(const struct inquiry *inquiry, const struct answer *answer);

/* Whether the question asks for another answer, and an earlier one gave this. */
bool was_told(const struct inquiry *inquiry, struct thing thing);

/* For the command: see pipeline/links.h. NULL if there are none. */
const char *answer_links(const struct inquiry *inquiry, const struct answer *answer);

json_t *answer_json(const struct inquiry *inquiry, const struct answer *answer);
