/* hearsay_characters: everyone in the game's `characters`, and everyone seen in an event. */
#pragma once

#include "core/map.h"
#include "knowledge/people/holder.h"
#include "knowledge/people/identity.h"

struct resident {
    struct character who;
    int64_t seen_at;    /* last, under this name; or up to ten minutes before */
    uint64_t listed_as; /* the persona that the game's table last showed for the guid, or 0 */
    int64_t missed_at;  /* if it has shown none: the first census since they were last seen, or NEVER */
    struct papers papers;
    const char *trait_keys[TRAIT_KINDS];
    bool changed, deleted;
    bool needs_traits; /* to be worked out again when stored */
};

struct departure {
    uint64_t persona;
    const char *name;
    struct papers papers;
    int64_t left_at, forget_at;
    bool changed, cancelled;
};

struct persona_move {
    uint64_t from, to;
};

/* Some or all of the table, in memory. */
struct registry {
    struct db *db;
    struct arena *arena;
    LIST_OF(struct resident *) residents;
    struct map by_guid;
    LIST_OF(struct departure *) departures;
    struct map departure_of;      /* by persona */
    struct map vacated, listings; /* by guid: whether someone has left it, and the game's row if asked for */
    id_list usurped;              /* personas whose history is not that of whoever has their guid now */
    id_list taken_over;           /* guids that have gone to a stranger */
    LIST_OF(struct persona_move) moves; /* of those who have changed race */
    int64_t census_at;                  /* of the last one, or NEVER */
    bool took_census;
};

/* Loads these guids, or with NULL everyone. */
MUST_CHECK int registry_load(struct db *db, struct arena *arena, const id_list *guids,
                             struct registry *registry);

/* Whether it would take the game's own row to say who this is. */
bool registry_has_doubts(const struct registry *registry, const struct character *who);
MUST_CHECK int registry_ask_game(struct registry *registry, id_list guids);

/* Notes that `who` held their guid at that time, as the holder changed or as a stranger: see holder.h. Old
 * news from before the holder was last confirmed changes nothing, unless the game bears it out. NULL for old
 * news of someone who has left the guid vacant. */
struct resident *registry_see(struct registry *registry, const struct character *who, int64_t at,
                              bool is_login);

/* Follows the game's table: new, renamed, replaced and deleted characters. Needs everyone loaded. */
MUST_CHECK int registry_follow_game(struct registry *registry, int64_t now, int64_t deleted_grace);

/* The personas that a stranger has taken over. The caller must drop what is filed under them, before storing.
 * If nobody asks, that is left to the roster's job. */
id_list registry_take_usurped(struct registry *registry);

MUST_CHECK int registry_store(struct registry *registry);

/* Loads one character's guid, and sees them. Their traits are worked out again when stored. */
MUST_CHECK int registry_meet(struct db *db, struct arena *arena, const struct character *who, int64_t now,
                             struct registry *registry, const struct resident **resident);

/* registry_meet, and stores. */
MUST_CHECK int registry_enrol(struct db *db, struct arena *arena, const struct character *who, int64_t now,
                              const struct resident **resident);

/* For those who only read: 1 if what is filed under the persona is that of someone who has left, and not of
 * the character that the game's table has for it. */
MUST_CHECK int registry_has_left(struct db *db, struct arena *arena, uint64_t persona);

/* From persona to name, or to the struct quirks of their temperament, for those who hold their guid. */
MUST_CHECK int registry_names(struct db *db, struct arena *arena, id_list personas, struct map *names);
MUST_CHECK int registry_quirks(struct db *db, struct arena *arena, id_list personas, struct map *quirks);

/* No quirks for a temperament that is no longer in the tables. */
struct quirks quirks_of(const char *temperament);

/* A job that works on every character takes them a few hundred at a time. This gives the next range of
 * personas of the named walk, and returns 1 if it is not the last. The range is shorter where they are the
 * `holder` of very many rows of the table, as after a long backlog. */
struct persona_range {
    uint64_t first, last;
};
MUST_CHECK int registry_walk(struct db *db, const char *walk, const char *table, struct persona_range *range);
