#include "knowledge/people/crowd.h"
#include "knowledge/people/characters.h"
#include "knowledge/world/peoples.h"
#include "knowledge/world/world.h"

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

static int load_bots(struct db *db, struct arena *arena, const struct character *human, struct sql tables,
                     character_list *bots)
{
    enum { MOST = 60 };
    struct rows rows = {0};
    TRY(if_table_exists(db_query(
        db, arena, &rows,
        "SELECT r.guid, r.name, r.race, r.class, r.level, r.bot FROM ?"
        " STRAIGHT_JOIN hearsay_characters r ON r.guid = c.guid AND r.race = c.race AND r.class = c.class"
        " WHERE c.online = 1 AND r.bot ORDER BY c.guid LIMIT ?",
        tables, (int)MOST)));
    *bots = (character_list){0};
    FOR_EACH (row, rows)
        if (faction_of((int)row_int(row, 2)) == faction_of(human->race))
            LIST_ADD(arena, *bots, character_from_row(row));
    return 0;
}

int crowd_guild_mates(struct db *db, struct arena *arena, const struct character *human, character_list *bots)
{
    struct sql tables = sql_new(db, arena);
    sql_add(&tables,
            "guild_member own STRAIGHT_JOIN guild_member mate ON own.guid = ? AND mate.guildid = own.guildid"
            " STRAIGHT_JOIN characters c ON c.guid = mate.guid",
            human->guid);
    return load_bots(db, arena, human, tables, bots);
}

int crowd_locals(struct db *db, struct arena *arena, const struct character *human, uint32_t zone,
                 character_list *bots)
{
    struct sql tables = sql_new(db, arena);
    sql_add(
        &tables,
        "(SELECT guid, race, class, online FROM characters WHERE online = 1 AND zone = ? AND guid NOT IN"
        " (SELECT mate.memberGuid FROM group_member own JOIN group_member mate USING (guid) WHERE own.memberGuid = ?)) AS c",
        zone, human->guid);
    return load_bots(db, arena, human, tables, bots);
}

int crowd_online(struct db *db, struct arena *arena, id_list personas, character_list *bots)
{
    struct rows rows = {0};
    TRY(if_table_exists(
        db_query(db, arena, &rows,
                 "SELECT r.guid, r.name, r.race, r.class, c.level, r.bot FROM hearsay_characters r"
                 " STRAIGHT_JOIN characters c ON r.guid = c.guid AND r.race = c.race AND r.class = c.class"
                 " WHERE r.persona IN (?) AND c.online = 1 AND r.bot ORDER BY c.guid",
                 personas)));
    *bots = (character_list){0};
    FOR_EACH (row, rows)
        LIST_ADD(arena, *bots, character_from_row(row));
    return 0;
}
