#include "handlers/city/baseline_store.h"

#include "core/db/bulk.h"
#include "handlers/city/baseline_file.h"

#include <inttypes.h>

enum { PART_BYTES = 256 * 1024 };

int baseline_store_newest(struct db *db, struct arena *arena, const struct city *city, int64_t *number)
{
    return db_query_int(db, number, "SELECT MAX(number) FROM hearsay_city_baselines WHERE city = ?",
                        text_key(arena, city->name));
}

int baseline_store_load(struct db *db, struct arena *arena, const struct city *city, int64_t number,
                        struct baseline *baseline, struct cell *file)
{
    struct rows parts;
    TRY(db_query(db, arena, &parts,
                 "SELECT bytes FROM hearsay_city_parts WHERE city = ? AND number = ? ORDER BY part",
                 text_key(arena, city->name), number));

    struct text bytes = {.arena = arena};
    FOR_EACH (part, parts)
        text_add_bytes(&bytes, part->cells[0].text, part->cells[0].length);
    *file = (struct cell){text_string(&bytes), bytes.length};
    int r = baseline_decode(arena, *file, baseline);
    return r < 0 ? errorf(r, "baseline %" PRId64 " of %s cannot be read: %s", number, city->name,
                          error_message())
                 : 0;
}

int baseline_store_save(struct db *db, struct arena *arena, const struct baseline *baseline, int64_t number)
{
    struct cell file;
    TRY(baseline_encode(arena, baseline, &file));
    const char *key = text_key(arena, baseline->city.name);
    TRY(db_exec(
        db,
        "INSERT INTO hearsay_city_baselines (city, number, name, box, taken_at, spawns) VALUES (?, ?, ?, ?, ?, ?)",
        key, number, baseline->city.name, baseline->city.box, db_time(baseline->taken_at),
        baseline->spawns.rows.count));
    struct bulk parts =
        bulk_new(db, arena, "INSERT INTO hearsay_city_parts (city, number, part, bytes) VALUES ?");
    for (size_t at = 0; at < file.length; at += PART_BYTES)
        bulk_add(&parts, key, number, at / PART_BYTES,
                 db_bytes(file.text + at, MIN(file.length - at, (size_t)PART_BYTES)));
    return bulk_finish(&parts);
}

int baseline_store_cities(struct db *db, struct arena *arena, city_list *cities)
{
    struct rows rows;
    TRY(db_query(db, arena, &rows, "SELECT name, box FROM hearsay_city_baselines ORDER BY city, number"));
    *cities = (city_list){0};
    FOR_EACH (row, rows) {
        struct city city;
        TRY(city_parse(arena, row_text(row, 0), row_text(row, 1), &city));
        city_put(arena, cities, city);
    }
    return 0;
}

int baseline_store_list(struct db *db, struct arena *arena, const struct city *city, json_t **list)
{
    return db_query_json(
        db, list,
        "SELECT name AS city, box, number AS baseline, taken_at, spawns FROM hearsay_city_baselines"
        " WHERE city = ? ORDER BY number",
        text_key(arena, city->name));
}
