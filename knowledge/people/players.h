/* What is kept for each human's own sake: the rows of hearsay_players. */
#pragma once

#include "core/db/db.h"
#include "core/map.h"

struct player {
    uint64_t persona;
    bool quiet, peace;
    const char *language;        /* see language_chosen; may be NULL */
    int64_t login_at, logout_at; /* NEVER if none was seen */
    uint64_t notices;
    int64_t window_at, window_lines;
    uint64_t forgot_event, forgot_command;
};

/* Zeroed, it holds nobody, and storing it costs no statement. */
struct players {
    LIST_OF(struct player *) all;
    struct map by_persona;
};

/* Someone without a row gets a new one. */
MUST_CHECK int players_load(struct db *db, struct arena *arena, id_list personas, struct players *players);
MUST_CHECK int players_store(struct db *db, struct arena *arena, const struct players *players);

/* NULL unless loaded. */
struct player *player_with(const struct players *players, uint64_t persona);

/* The personas of all who have asked for quiet. */
MUST_CHECK int players_quiet(struct db *db, struct arena *arena, id_list *personas);
