/* The realm's characters as the game last saved them, and which of them the pool must leave alone. */
#pragma once

#include "core/db/db.h"
#include "pool/common/protocol.h"

struct bot {
    uint32_t guid, class_id, level, map;
    int race;
    const char *name;
    pb_point at;
    bool is_leased, is_grouped;
    const char *objection; /* such as "is offline"; NULL for one that may be cast */
};

typedef LIST_OF(struct bot) bot_list;

MUST_CHECK int bots_load(struct db *db, struct arena *arena, bot_list *bots);
