/* Where everyone is and whom they are with, by the game's own tables. */
#pragma once

#include "core/db/db.h"
#include "pipeline/event.h"

struct face {
    uint64_t persona;
    bool bot, online;
    uint32_t map, zone;    /* as last saved, up to a quarter of an hour ago */
    uint32_t party, guild; /* 0 for none. The game reuses both, so they mean nothing beyond this moment */
    const char *temperament;
};

typedef LIST_OF(struct face) crowd;

enum crowd_choice { ONLINE_BOTS, IN_PARTY_OR_GUILD };

/* In order of persona. -ENOENT if the database lacks the game's tables. */
MUST_CHECK int crowd_load(struct db *db, struct arena *arena, enum crowd_choice choice, crowd *faces);

/* Those of these bots who are online, with the levels that the game last saved. */
MUST_CHECK int crowd_online(struct db *db, struct arena *arena, id_list personas, character_list *bots);

/* Some of the bots who are online: in the human's guild, and of their side in this zone but not in their
 * party. A database that lacks the game's tables has none. */
MUST_CHECK int crowd_guild_mates(struct db *db, struct arena *arena, const struct character *human,
                                 character_list *bots);
MUST_CHECK int crowd_locals(struct db *db, struct arena *arena, const struct character *human, uint32_t zone,
                            character_list *bots);
