/* Who a character is: a pure function of guid, name, race and class, and the admin's overrides on top. */
#pragma once

#include "core/db/db.h"
#include "core/map.h"
#include "knowledge/language/traits.h"
#include "pipeline/event.h"

struct identity {
    const struct trait *traits[TRAIT_KINDS];
    bool overridden[TRAIT_KINDS];
};

/* The same on every machine and in every release; tests/knowledge/identities.golden pins it. */
struct identity identity_of(const struct character *who);

/* The overrides of these personas, or with NULL of everyone. */
MUST_CHECK int overrides_load(struct db *db, struct arena *arena, const id_list *personas,
                              struct map *overrides);

/* An override whose key is no longer in the tables is passed over. */
struct identity identity_with(const struct map *overrides, const struct character *who);

/* overrides_load and identity_with, for one character. */
MUST_CHECK int identity_load(struct db *db, struct arena *arena, const struct character *who,
                             struct identity *identity);

/* With a NULL trait, the override is dropped. */
MUST_CHECK int override_set(struct db *db, uint64_t persona, enum trait_kind kind, const struct trait *trait);

/* The identity as a prompt tells it, in at most 120 words. */
const char *identity_card(struct arena *arena, const struct character *who, struct identity identity);

json_t *identity_json(const struct character *who, struct identity identity);

/* The game's number; or null, as on an English realm for someone who has not been seen. */
json_t *gender_json(const char *name);
