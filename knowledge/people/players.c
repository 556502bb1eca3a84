#include "knowledge/people/players.h"

#include "core/clock.h"
#include "core/db/bulk.h"

#define COLUMNS \
    "persona, quiet, login_at, logout_at, notices, window_at, window_lines, forgot_event, forgot_command, peace, language"

struct player *player_with(const struct players *players, uint64_t persona)
{
    return map_get(&players->by_persona, KEY(persona));
}

int players_load(struct db *db, struct arena *arena, id_list personas, struct players *players)
{
    *players = (struct players){0};
    if (!personas.count)
        return 0;
    FOR_EACH (persona, personas) {
        if (player_with(players, *persona))
            continue;
        struct player *player = map_ensure(arena, &players->by_persona, KEY(*persona), sizeof *player);
        *player =
            (struct player){.persona = *persona, .login_at = NEVER, .logout_at = NEVER, .window_at = NEVER};
        LIST_ADD(arena, players->all, player);
    }
    struct rows rows;
    TRY(db_query(db, arena, &rows, "SELECT " COLUMNS " FROM hearsay_players WHERE persona IN (?)", personas));
    FOR_EACH (row, rows)
        *player_with(players, row_uint(row, 0)) = (struct player){.persona = row_uint(row, 0),
                                                                  .quiet = row_int(row, 1),
                                                                  .login_at = row_time(row, 2),
                                                                  .logout_at = row_time(row, 3),
                                                                  .notices = row_uint(row, 4),
                                                                  .window_at = row_time(row, 5),
                                                                  .window_lines = row_int(row, 6),
                                                                  .forgot_event = row_uint(row, 7),
                                                                  .forgot_command = row_uint(row, 8),
                                                                  .peace = row_int(row, 9),
                                                                  .language = row_text(row, 10)};
    return 0;
}

int players_store(struct db *db, struct arena *arena, const struct players *players)
{
    struct bulk rows = bulk_new(db, arena, "REPLACE INTO hearsay_players (" COLUMNS ") VALUES ?");
    FOR_EACH (item, players->all) {
        const struct player *p = *item;
        bulk_add(&rows, p->persona, p->quiet, db_time(p->login_at), db_time(p->logout_at), p->notices,
                 db_time(p->window_at), p->window_lines, p->forgot_event, p->forgot_command, p->peace,
                 p->language ? p->language : "");
    }
    return bulk_finish(&rows);
}

int players_quiet(struct db *db, struct arena *arena, id_list *personas)
{
    *personas = (id_list){0};
    return db_query_ids(db, arena, personas, "SELECT persona FROM hearsay_players WHERE quiet");
}
