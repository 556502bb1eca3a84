#include "knowledge/characters.h"

struct character character_from_row(const struct row *row)
{
    return (struct character){.guid = (uint32_t)row_uint(row, 0),
                              .name = row_text(row, 1),
                              .race = (int)row_int(row, 2),
                              .class_id = (int)row_int(row, 3),
                              .level = (int)row_int(row, 4),
                              .gender = -1,
                              .bot = row_int(row, 5)};
}

/* The server's collations either heed case or also ignore accents, so they only narrow the search. */
static int search(struct db *db, struct arena *arena, const char *query, const char *name,
                  struct character *who)
{
    struct rows rows;
    int r = db_query(db, arena, &rows, query, text_plain(arena, name));
    if (r < 0)
        return r == -ENOENT ? 0 : r;
    const char *wanted = text_fold(arena, name);
    FOR_EACH (row, rows) {
        if (!text_equal(text_fold(arena, row_text(row, 1)), wanted))
            continue;
        *who = character_from_row(row);
        return 1;
    }
    return 0;
}

int character_named(struct db *db, struct arena *arena, const char *name, struct character *who)
{
    static const char *const queries[] = {
        "SELECT c.guid, c.name, c.race, c.class, c.level, COALESCE(seen.bot, TRUE) FROM characters c"
        " LEFT JOIN hearsay_characters seen ON seen.guid = c.guid"
        " WHERE c.name <> '' AND CONVERT(c.name USING utf8mb4) COLLATE utf8mb4_general_ci = ?",
        "SELECT guid, name, race, class, level, bot FROM hearsay_characters"
        " WHERE name COLLATE utf8mb4_general_ci = ? ORDER BY guid DESC",
    };
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        int found = search(db, arena, queries[i], name, who);
        if (found)
            return MIN(found, 0);
    }
    return errorf(-ESRCH, "no character is named '%s'", name);
}

int saved_spot(struct db *db, struct arena *arena, uint32_t guid, const struct spot **spot)
{
    struct rows rows;
    int found =
        db_query(db, arena, &rows,
                 "SELECT position_x, position_y, position_z, map, zone FROM characters WHERE guid = ?", guid);
    *spot = NULL;
    if (found <= 0)
        return found == -ENOENT ? 0 : found;
    const struct row *row = rows.items;
    struct spot *saved = ARENA_NEW(arena, struct spot);
    *saved = (struct spot){(float)row_real(row, 0), (float)row_real(row, 1), (float)row_real(row, 2),
                           (uint16_t)row_uint(row, 3), (uint16_t)row_uint(row, 4)};
    *spot = saved;
    return 0;
}
