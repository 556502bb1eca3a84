#include "pool/profile/casting.h"

#include "core/map.h"
#include "pipeline/event.h"

enum { GUID, NAME, RACE, CLASS, LEVEL, MAP, X, Y, ONLINE, ACCOUNT, GROUP, LEASED, HUMAN };

/* The census takes everyone for a bot, and `bot` turns true again when a human runs their character as one.
 * So only the signs of a human count, and they count for the whole account. */
static int load_rows(struct db *db, struct arena *arena, struct rows *rows)
{
    id_list players = {0};
    TRY(db_query(db, arena, rows, "SELECT persona FROM hearsay_players"));
    FOR_EACH (row, *rows)
        LIST_ADD(arena, players, guid_of_persona(row_uint(row, 0)));
    return db_query(
        db, arena, rows,
        "SELECT c.guid, c.name, c.race, c.class, c.level, c.map, c.position_x, c.position_y, c.online, c.account,"
        " member.guid, lease.live, human.guid IS NOT NULL OR c.guid IN (?) FROM characters c"
        " LEFT JOIN group_member member ON member.memberGuid = c.guid"
        " LEFT JOIN hearsay_pool_leases lease ON lease.bot = c.guid"
        " LEFT JOIN (SELECT guid FROM hearsay_characters WHERE NOT bot UNION SELECT guid FROM hearsay_presence)"
        " human ON human.guid = c.guid"
        " WHERE c.name <> '' AND c.deleteDate IS NULL",
        players);
}

struct humans {
    struct map accounts, groups;
};

static bool is_on_their_account(const struct humans *humans, const struct row *row)
{
    return map_get(&humans->accounts, KEY(row_uint(row, ACCOUNT)));
}

static struct humans find_humans(struct arena *arena, struct rows rows)
{
    struct humans humans = {0};
    FOR_EACH (row, rows)
        if (row_int(row, HUMAN) && row_uint(row, ACCOUNT))
            map_put(arena, &humans.accounts, KEY(row_uint(row, ACCOUNT)), row);
    FOR_EACH (row, rows)
        if (row_text(row, GROUP) && (row_int(row, HUMAN) || is_on_their_account(&humans, row)))
            map_put(arena, &humans.groups, KEY(row_uint(row, GROUP)), row);
    return humans;
}

static const char *objection_to(const struct humans *humans, const struct row *row)
{
    if (row_int(row, HUMAN))
        return "is a human's character";
    if (is_on_their_account(humans, row))
        return "is on a human's account";
    if (row_text(row, GROUP) && map_get(&humans->groups, KEY(row_uint(row, GROUP))))
        return "is in a human's party";
    return row_int(row, ONLINE) ? NULL : "is offline";
}

int bots_load(struct db *db, struct arena *arena, bot_list *bots)
{
    struct rows rows;
    TRY(load_rows(db, arena, &rows));
    struct humans humans = find_humans(arena, rows);
    *bots = (bot_list){0};
    FOR_EACH (row, rows)
        LIST_ADD(arena, *bots,
                 (struct saved_bot){.guid = (uint32_t)row_uint(row, GUID),
                                    .class_id = (uint32_t)row_uint(row, CLASS),
                                    .level = (uint32_t)row_uint(row, LEVEL),
                                    .map = (uint32_t)row_uint(row, MAP),
                                    .race = (int)row_int(row, RACE),
                                    .name = row_text(row, NAME),
                                    .at = {.x = (float)row_real(row, X), .y = (float)row_real(row, Y)},
                                    .is_leased = row_int(row, LEASED),
                                    .is_grouped = row_text(row, GROUP),
                                    .objection = objection_to(&humans, row)});
    return 0;
}
