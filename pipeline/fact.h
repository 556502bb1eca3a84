/* Something that happened: a row of hearsay_facts. */
#pragma once

#include "core/clock.h"
#include "core/db/db.h"
#include "pipeline/event.h"

struct fact_kind {
    const char *name; /* its wording is the topic fact.NAME: see fact_words */
    int importance;   /* from 1 to 10, among memories and news */
    /* Its text is someone's own words, which need not be true. They are never news, and never garbled. */
    bool is_quote;
    /* It stays fresh for this much longer than it would. With `scales_to`, times its number, up to that. */
    int64_t head_start, scales_to;
    /* What it does to the liking for the doer: among the doer's faction, and among the object's. */
    int approval, outrage;
    int64_t keep; /* at least this long, and longer if a handler needs it: see `needs_facts` */
};

/* No kind's head start is longer. */
#define LARGEST_HEAD_START DAY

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

/* Whom a fact is about. What is kept and told first goes by this. */
enum concern { OF_STRANGERS, OF_THEIR_CIRCLE /* a human's companions and enemies */, OF_HUMANS };

/* The text of a fact whose human stands for their whole party. */
#define WITH_PARTY "party"

struct fact {
    uint64_t id; /* 0 until stored */
    const struct fact_kind *kind;
    int64_t at;
    uint64_t event_id;
    bool secret;
    enum concern concern; /* the witness handler raises it to what its characters earn */
    struct story story;
    struct named object;
    const char *text;

    /* Only while it is new; not stored with it. */
    id_list witnesses;   /* who believes it first hand, each once */
    id_list humans;      /* who was there, for the witnesses to remember it by */
    id_list fallen;      /* who died in it together */
    id_list party;       /* the bots who did it together with its human */
    bool is_commonplace; /* it is no news, unless the witness handler finds that it concerns a human */
    /* Who has it wrong from the start, with the scapegoat for its doer: the first from the first witness, and
     * the rest from the first. */
    id_list misled;
    struct named scapegoat;
    struct place where;                      /* if it is known; the story has its name */
    enum { ANY_FOE, PLAIN_ELITE, BOSS } foe; /* what kind of creature had a part in it */
};

typedef LIST_OF(struct fact) fact_list;

static inline bool fact_is(const struct fact *fact, const char *kind)
{
    return text_equal(fact->kind->name, kind);
}

struct named named(const struct character *who);

/* The bots that took part in the event, or looked on. */
id_list bots_present(struct arena *arena, const struct event *event);

/* A fact with the event's time, place and witnesses. It is secret unless the event is public. */
struct fact fact_at(struct arena *arena, const struct fact_kind *kind, const struct event *event,
                    const struct character *doer, int64_t number);

/* Those that the built-in handlers declare. */
typedef LIST_OF(const struct fact_kind *) fact_kind_list;
fact_kind_list fact_kinds(struct arena *arena);
/* A name that no handler declares gives a kind without a wording. */
const struct fact_kind *fact_kind_named(const char *name);

/* Puts them in the order of their events. Stores those of a kind that is kept, and with `all` any that is
 * news, and gives those ids. */
MUST_CHECK int facts_store(struct db *db, struct arena *arena, fact_list facts, bool all);

/* For a SELECT in which hearsay_facts is `f`. */
#define FACT_COLUMNS \
    "f.id, f.kind, f.happened_at, f.event_id, f.secret, f.doer_persona, f.doer, f.place, f.number, f.object_persona, f.object, f.text, f.concern"
struct fact fact_from_row(const struct row *row, size_t first);

/* The whole of a new fact, for a handler that has to wait for it. */
const char *fact_to_text(struct arena *arena, const struct fact *fact);
MUST_CHECK int fact_from_text(struct arena *arena, const char *text, struct fact *fact);
