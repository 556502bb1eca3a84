#include "handlers/chronicle/entry.h"

int entries_load(struct db *db, struct arena *arena, struct sql source, struct sql rest, entry_list *entries)
{
    struct rows rows;
    TRY(db_query(
        db, arena, &rows,
        "SELECT e.happened_at, e.mark, kind, concern, doer_persona, COALESCE(d.name, doer), place, number, object_persona,"
        " COALESCE(o.name, object), text, map, zone, x, y, first_of, d.bot, o.bot FROM ?"
        " LEFT JOIN hearsay_characters d ON d.persona = doer_persona"
        " LEFT JOIN hearsay_characters o ON o.persona = object_persona ?",
        source, rest));
    *entries = (entry_list){0};
    FOR_EACH (row, rows) {
        struct fact fact = {
            .kind = fact_kind_named(row_text(row, 2)),
            .at = row_time(row, 0),
            .concern = (enum concern)row_int(row, 3),
            .story = {{row_uint(row, 4), row_text(row, 5)}, row_text(row, 6), row_int(row, 7)},
            .object = {row_uint(row, 8), row_text(row, 9)},
            .text = row_text(row, 10),
            .where = {(uint32_t)row_uint(row, 11), .zone = (uint32_t)row_uint(row, 12), row_real(row, 13),
                      row_real(row, 14), .is_given = row_text(row, 11)}};
        if (!fact.kind->is_quote)
            LIST_ADD(arena, *entries,
                     (struct entry){fact, row_uint(row, 1), row_text(row, 15), row_text(row, 16),
                                    row_text(row, 17), text_equal(row_text(row, 17), "0")});
    }
    return 0;
}

const char *entry_words(struct arena *arena, const struct entry *entry)
{
    const char *words = fact_words(arena, &entry->fact, &entry->fact.story);
    const char *first_of = entry->first_of ? entry->first_of : "";
    const char *feat = after_prefix(first_of, "level ")  ? "chronicle.first.level"
                       : after_prefix(first_of, "boss ") ? "chronicle.first.boss"
                                                         : NULL;
    return feat ? line_for(arena, feat, (struct choice){entry->mark}, SLOTS({"story", words})) : words;
}

json_t *entry_json(struct arena *arena, const struct entry *entry)
{
    const struct fact *fact = &entry->fact;
    json_t *names = json_array();
    if (entry->has_doer)
        json_array_append_new(names, json_string(fact->story.doer.name));
    if (entry->has_object)
        json_array_append_new(names, json_string(fact->object.name));
    return json_pack("{s:o, s:s, s:s, s:o, s:s?, s:b, s:i, s:o?}", "at",
                     json_time(clock_to_datetime(fact->at).text), "kind", fact->kind->name, "text",
                     entry_words(arena, entry), "names", names, "place", fact->story.place, "of_humans",
                     fact->concern == OF_HUMANS, "importance", fact->kind->importance, "spot",
                     fact->where.is_given
                         ? json_pack("{s:i, s:i, s:i, s:i}", "map", fact->where.map, "zone", fact->where.zone,
                                     "x", (int)fact->where.x, "y", (int)fact->where.y)
                         : NULL);
}

int entry_cast(struct db *db, struct arena *arena, const struct entry *entry, string_list *names)
{
    struct rows rows;
    TRY(db_query(db, arena, &rows,
                 "SELECT name FROM hearsay_chronicle_cast STRAIGHT_JOIN hearsay_characters USING (persona)"
                 " WHERE happened_at = ? AND mark = ? ORDER BY name",
                 db_time(entry->fact.at), entry->mark));
    *names = (string_list){0};
    FOR_EACH (row, rows)
        LIST_ADD(arena, *names, row_text(row, 0));
    return 0;
}
