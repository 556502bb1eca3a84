/* A row of hearsay_deaths. */
#pragma once

#include "handlers/handler.h"

enum cause { CAUSE_CREATURE, CAUSE_CHARACTER, CAUSE_ENVIRONMENT };

struct casualty {
    uint64_t id, event_id;
    uint64_t incident_id; /* 0 while it is in none */
    int64_t at;
    struct place place;
    uint64_t persona;
    const char *victim;
    bool bot;
    struct party party;
    enum cause cause;
    const char *killer;    /* NULL for the environment */
    uint64_t culprit;      /* the killer, if a character */
    const char *onlookers; /* the bots that were there, as ids_to_text gives them */
    bool by_boss;
    bool changed;

    /* For grouping.c. */
    struct incident *incident, *former; /* they differ only while a death is being added */
    bool is_pending;
};

typedef LIST_OF(struct casualty *) casualty_list;

/* Deaths and incidents store a place in the same columns. */
#define PLACE_COLUMNS "map, instance, zone, x, y, z, place"
#define PLACE_VALUES(p) (p).map, (p).instance, (p).zone, (p).x, (p).y, (p).z, (p).name
struct place place_from_row(const struct row *row, size_t first);

bool places_within(const struct place *a, const struct place *b, int64_t yards);

const char *cause_name(enum cause cause);

struct casualty *casualty_from_event(struct arena *arena, const struct event *event, uint64_t id);

/* Those that meet the SQL condition, by incident and then in order of death. */
MUST_CHECK int casualties_load(struct batch *batch, struct sql condition, casualty_list *casualties);

/* Writes those that changed. */
MUST_CHECK int casualties_store(struct batch *batch, casualty_list casualties);

/* A job: drops old deaths that never became part of an incident. */
MUST_CHECK int casualties_prune(struct batch *batch, int64_t feed_time);

bool has_fallen(uint64_t persona, casualty_list deaths);

/* How long a party's survivors may fight on with nothing happening that we hear of. */
static inline int64_t longest_lull(const struct settings *settings)
{
    return 3 * settings->wipe_window;
}
