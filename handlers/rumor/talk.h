/* Characters telling each other things: in a round of gossip, or at the admin's word. */
#pragma once

#include "handlers/rumor/belief.h"
#include "handlers/rumor/retelling.h"
#include "knowledge/people/relations.h"

struct talk {
    struct db *db;
    struct arena *arena;
    const struct settings *settings;
    belief_list beliefs;    /* the tellers', as they were before anyone spoke */
    struct map by_holder;   /* to their part of `beliefs` */
    struct map confidences; /* the listeners', as they are now */
    struct map stalest;     /* of the listeners whose heads are full */
    bool skips_stale;
    int64_t too_old;                /* a freshness */
    belief_list learned, replacing; /* the second are those of the first that oust a weaker version */
    struct feelings feelings;
};

MUST_CHECK int talk_begin(struct db *db, struct arena *arena, const struct settings *settings,
                          id_list tellers, id_list listeners, struct talk *talk);

/* From now on, the listeners are told nothing new that the next pruning would take from them. */
void talk_skip_stale(struct talk *talk, int64_t now);

/* Tells up to `most` things that are new or stronger for the listener, freshest first. Returns how many. */
size_t talk_tell(struct talk *talk, uint64_t teller, struct quirks quirks, uint64_t listener, size_t most);

/* One thing, where anyone may hear, and just as the teller has it. */
void talk_tell_aloud(struct talk *talk, uint64_t teller, uint64_t fact_id, uint64_t listener);

/* To those whom a new fact misleads. They have to be among the listeners. */
void talk_tell_wrongly(struct talk *talk, const struct fact *fact);

MUST_CHECK int talk_store(struct talk *talk);
