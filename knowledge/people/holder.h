/* Who holds a guid. The game hands out a deleted character's guid again, and lets a character change name,
 * race and account, so no one of these tells a newcomer from the old holder. */
#pragma once

#include "core/db/db.h"
#include "pipeline/event.h"

/* What only the game's `characters` knows. Each is 0 if it has not told us. */
struct papers {
    uint32_t account;
    int64_t born; /* the creation date, in Unix seconds */
};

struct listing {
    struct character who; /* taken for a bot */
    struct papers papers;
    bool is_online;
};

typedef LIST_OF(struct listing) listing_list;

/* The rows for these guids, or with NULL all, by guid. -ENOENT if the game has no such table. */
MUST_CHECK int listings_load(struct db *db, struct arena *arena, const id_list *guids,
                             listing_list *listings);

/* A character, as seen at one time. */
struct appearance {
    struct character who;
    struct papers papers;
    int64_t at;
    bool is_login;
};

/* Whether the papers are certainly two characters'. */
bool papers_differ(struct papers one, struct papers other);

/* Whether two appearances under one guid are of different characters. */
bool is_someone_else(const struct appearance *known, const struct appearance *seen);
