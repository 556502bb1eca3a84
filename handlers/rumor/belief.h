/* What a character thinks happened: a row of hearsay_beliefs. */
#pragma once

#include "core/clock.h"
#include "core/map.h"
#include "knowledge/people/discretion.h"
#include "pipeline/fact.h"

struct belief {
    uint64_t holder;
    struct fact fact;
    struct story story; /* as the holder has it */
    double confidence;
    int hops;
    bool took_part;    /* see struct telling */
    id_list lineage;   /* whom it came through, from the witness (or the whisperer) to the teller */
    int64_t freshness; /* the stalest is forgotten first, and the freshest told first */
    uint32_t heard_in; /* a zone, or 0 */
};

typedef LIST_OF(struct belief) belief_list;

enum { WHISPERED, PLANTED, TOLD, CLEARED };
extern const struct fact_kind rumor_facts[];

static inline bool is_whisper(const struct fact *fact)
{
    return fact->kind == &rumor_facts[WHISPERED];
}

/* What it does to the holder's liking for whoever is said to have done it. */
int opinion_of(const struct belief *belief);

/* Whether it lays on the human something that their own side would hold against them, and they did not do. */
bool blames(const struct belief *belief, uint64_t human);

int64_t freshness_of(const struct fact *fact, int hops);

/* As the holder would put it to the listener. */
const char *belief_told(struct arena *arena, const struct belief *belief, uint64_t listener);

/* The doer's name or else the object's, if those words have it; or NULL. */
const char *name_in_story(const struct belief *belief, const char *words);

/* By holder, freshest first. */
MUST_CHECK int beliefs_of(struct db *db, struct arena *arena, id_list holders, belief_list *beliefs);

/* The last belief that pruning leaves to a holder who has as many as they may. */
struct stalest {
    int64_t freshness;
    uint64_t fact_id;
};

/* How sure these holders are of what, from PAIR_KEY(holder, fact id) to a double; and a map from holder to a
 * struct stalest for those who hold `most` beliefs or more. */
MUST_CHECK int heads_of(struct db *db, struct arena *arena, id_list holders, int64_t most,
                        struct map *confidences, struct map *stalest);

MUST_CHECK int beliefs_about(struct db *db, struct arena *arena, uint64_t fact_id, belief_list *beliefs);

/* The witnesses of these stored facts believe them. */
MUST_CHECK int beliefs_witness(struct db *db, struct arena *arena, fact_list facts);

/* Each is added, or replaces a weaker one. */
MUST_CHECK int beliefs_learn(struct db *db, struct arena *arena, belief_list beliefs);

MUST_CHECK int beliefs_name_true_doer(struct db *db, uint64_t fact_id, id_list holders);

/* Beliefs are written and dropped only here, since hearsay_spread has to follow them. */

/* `beliefs` is SQL to put after FROM, in which `b` is hearsay_beliefs. */
MUST_CHECK int beliefs_drop(struct db *db, struct arena *arena, struct sql beliefs);

/* Those that have one of these values in the column. */
MUST_CHECK int beliefs_drop_with(struct db *db, struct arena *arena, const char *column, id_list values);

/* The facts, and every belief in them. */
MUST_CHECK int facts_drop(struct db *db, id_list facts);

/* How much a story is in the air, over its beliefs `b`: the freshest, and ten minutes more for each. */
#define BUZZ "MAX(b.freshness) + INTERVAL 10 * COUNT(*) MINUTE"

struct sayable {
    uint64_t speaker;
    LIST_OF(const struct belief *) beliefs; /* in the order given */
};

/* Those of the speaker's beliefs that they may say to this audience. `beliefs` may hold others' too. */
struct sayable may_say(struct arena *arena, const struct settings *settings, belief_list beliefs,
                       uint64_t speaker, struct company audience);
