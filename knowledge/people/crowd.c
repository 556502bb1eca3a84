#include "knowledge/people/crowd.h"

int crowd_load(struct db *db, struct arena *arena, enum crowd_choice choice, crowd *faces)
{
    struct sql wanted = sql_new(db, arena);
    sql_add(&wanted,
            choice == ONLINE_BOTS ? "c.online = 1 AND r.bot" : "p.guid IS NOT NULL OR g.guildid IS NOT NULL");
    struct rows rows;
    TRY(db_query(
        db, arena, &rows,
        "SELECT r.persona, r.bot, c.online, c.map, c.zone, p.guid, g.guildid, r.temperament"
        " FROM hearsay_characters r LEFT JOIN characters c ON c.guid = r.guid"
        " LEFT JOIN group_member p ON p.memberGuid = r.guid LEFT JOIN guild_member g ON g.guid = r.guid"
        " WHERE (c.guid IS NULL OR c.race = r.race AND c.class = r.class) AND (?) ORDER BY r.guid",
        wanted));
    *faces = (crowd){0};
    FOR_EACH (row, rows)
        LIST_ADD(arena, *faces,
                 (struct face){.persona = row_uint(row, 0),
                               .bot = row_int(row, 1),
                               .online = row_int(row, 2),
                               .map = (uint32_t)row_uint(row, 3),
                               .zone = (uint32_t)row_uint(row, 4),
                               .party = (uint32_t)row_uint(row, 5),
                               .guild = (uint32_t)row_uint(row, 6),
                               .temperament = row_text(row, 7)});
    return 0;
}
