/* A moment at which the host asks every handler what it has: for a scene, a greeting, a character or a
 * prompt. */
#pragma once

#include "knowledge/helpers/notice.h"
#include "knowledge/people/discretion.h"
#include "knowledge/people/heard.h"

enum occasion_kind {
    FOR_SCENE,     /* `bots` are about to talk near `human`: add talking points */
    FOR_ENCOUNTER, /* the same for one bot of any faction, who will not stay for long */
    FOR_GENERAL,   /* the same for one of `bots`, who are anywhere in the zone, to say in its channel */
    FOR_GREETING,  /* `human` is back since `left_at`: add lines to the notice */
    FOR_WHO,       /* `human` has typed `.hs who` of `about`: add lines to the notice */
    FOR_CARD, /* `about` is shown to the admin or on the site: add keys to the card. Handlers that are off too
               */
    FOR_NAME, /* `about` is to be named: set the epithet */
    FOR_PROMPT, /* the bot `about` is to reply in this company: add the stories that it may tell */
};

struct occasion;

/* Something true for bots to talk about. */
struct talking_point {
    const char *topic;        /* its slots first, second, player and place are filled in for it */
    const struct slot *slots; /* any others */
    const char *gist;         /* the name that the opening speech has to hold, or NULL */
    const char *row;          /* what it rests on, for the prompt; NULL if that is the scene itself */
    const struct character *first, *second; /* who has to speak, or NULL for anyone */

    uint64_t about[2];     /* personas who would not answer it as bystanders do */
    const char *condition; /* one more that its wordings may ask for, or NULL */
    enum gossip gossip;    /* a human is told such a story once */

    uint64_t key; /* a human does not hear the same point again within `rest` */
    int64_t rest;
    uint32_t weight; /* a handler's first point that is not resting takes part in a draw... */
    bool is_urgent;  /* ...unless one is this */

    /* Called if it is chosen, in the scene's transaction. */
    int (*spoken)(const struct occasion *occasion, const void *subject, character_list cast);
    const void *subject;
    const struct handler *handler; /* set for it */
};

/* Which members are set depends on the kind. */
struct occasion {
    enum occasion_kind kind;
    struct batch *batch;
    const struct character *human, *about;

    character_list bots;
    struct place place;
    bool is_at_work; /* the human has lately been fighting, so what their companions saw is no news among
                        those */
    LIST_OF(struct talking_point) points;

    struct notice
        *notice; /* set its rank first: in a greeting, 10 is the reader's own affair and 60 mere news */
    int64_t left_at;
    id_list covered_personas; /* whoever has had a line in the notice, and so is no news after it */
    string_list covered_names;

    json_t *card;
    const char *epithet; /* what follows their name: "the Unlucky" */

    struct company company;
    string_list stories;
};

/* Asks each handler. One that fails adds nothing, and is put on record. */
MUST_CHECK int occasion_gather(struct occasion *occasion);

/* Their name, and their epithet if they have one. */
MUST_CHECK int known_as(struct batch *batch, const struct character *who, const char **name);

/* `identity` is the same whenever the point is. */
uint64_t story_key(const char *identity, const struct character *human);
void occasion_add_point(struct occasion *occasion, const char *identity, struct talking_point point);

/* For a greeting: the weightiest public fact from the absence, in words, or NULL. It involves `persona`; or
 * with 0 it is of a kind whose importance is in that range, and involves nobody who is covered. With `about`,
 * it is as that bot would tell it. */
MUST_CHECK int occasion_find_news(const struct occasion *occasion, uint64_t persona, int least, int most,
                                  const char **story);
