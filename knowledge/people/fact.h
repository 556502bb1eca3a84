/* Something that happened: a row of hearsay_facts. */
#pragma once

#include "core/db/db.h"
#include "pipeline/event.h"

/*                doer       object        number     text */
enum fact_kind {
    FACT_KILL,      /* killer     creature      its level */
    FACT_PVP,       /* killer     victim        1 */
    FACT_PROMOTION, /* killer     victim        kills      the rank */
    FACT_WIPE,      /* killer?    first victim  the dead */
    FACT_BOUNTY,    /* collector  creature      copper */
    FACT_GUILD,     /* founder    guild         members */
    FACT_WHISPER,   /* whisperer                           the words */
    FACT_PLANTED,   /*                                     the words */
    FACT_KINDS
};

struct named {
    uint64_t persona; /* 0 for what is no character */
    const char *name;
};

/* The parts that a retelling can get wrong. */
struct story {
    struct named doer;
    const char *place;
    int64_t number;
};

struct fact {
    uint64_t id; /* 0 until stored */
    enum fact_kind kind;
    int64_t at;
    uint64_t event_id;
    bool secret;
    struct story story;
    struct named object;
    const char *text;

    /* Only while it is new; not stored with it. */
    id_list witnesses; /* who believes it first hand, each once */
    id_list fallen;    /* in a wipe */
};

typedef LIST_OF(struct fact) fact_list;

struct named named(const struct character *who);

/* The bots that took part in a kill or a death, or stood near; for chat, those that heard it. */
id_list bots_present(struct arena *arena, const struct event *event);

/* A fact with the event's time, place and witnesses. */
struct fact fact_at(struct arena *arena, enum fact_kind kind, const struct event *event,
                    const struct character *doer, int64_t number);

const char *fact_kind_name(enum fact_kind kind);

/* The fact in a sentence, as this story has it. Planted words come back as they are. */
const char *fact_words(struct arena *arena, const struct fact *fact, const struct story *story);

/* Gives them their ids, in the order of their events. */
MUST_CHECK int facts_store(struct db *db, struct arena *arena, fact_list facts);

/* For a SELECT in which hearsay_facts is `f`. */
#define FACT_COLUMNS \
    "f.id, f.kind, f.happened_at, f.event_id, f.secret, f.doer_persona, f.doer, f.place, f.number, f.object_persona, f.object, f.text"
struct fact fact_from_row(const struct row *row, size_t first);
