#include "knowledge/people/relations.h"

#include "core/db/bulk.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/registry.h"
#include "knowledge/world/peoples.h"

struct feeling {
    uint64_t holder, other;
    int amounts[REASONS];
};

/* No one reason can outweigh all the others, except killing. */
static const int limits[REASONS] = {[FOR_KILLS] = 100, [FOR_WIPES] = 40, [FOR_PARTY] = 60, [FOR_TALK] = 40};
static const char *const columns[REASONS] = {"from_kills", "from_wipes", "from_party", "from_talk"};

void feelings_move(struct arena *arena, struct feelings *feelings, uint64_t holder, uint64_t other,
                   enum reason reason, int amount)
{
    if (holder == other || !amount)
        return;
    struct feeling *feeling = map_ensure(arena, &feelings->by_pair, PAIR_KEY(holder, other), sizeof *feeling);
    if (!feeling->holder) {
        *feeling = (struct feeling){.holder = holder, .other = other};
        LIST_ADD(arena, feelings->list, feeling);
    }
    feeling->amounts[reason] = MAX(MIN(feeling->amounts[reason] + amount, limits[reason]), -limits[reason]);
}

int feelings_store(struct db *db, struct arena *arena, const struct settings *settings,
                   const struct feelings *feelings)
{
    if (!settings->relation_enabled)
        return 0;
    struct sql sums = sql_new(db, arena);
    for (size_t reason = 0; reason < REASONS; reason++) {
        struct db_value column = db_name(columns[reason]);
        sql_add_item(&sums, "? = GREATEST(-?, LEAST(?, ? + VALUES(?)))", column, limits[reason],
                     limits[reason], column, column);
    }
    struct bulk rows = bulk_new(
        db, arena,
        arena_printf(arena,
                     "INSERT INTO hearsay_relations (holder, other, from_kills, from_wipes, from_party,"
                     " from_talk, liking) VALUES ? ON DUPLICATE KEY UPDATE %s, " SET_LIKING,
                     text_string(&sums.text)));
    FOR_EACH (item, feelings->list) {
        const int *amounts = (*item)->amounts;
        int sum = amounts[FOR_KILLS] + amounts[FOR_WIPES] + amounts[FOR_PARTY] + amounts[FOR_TALK];
        bulk_add(&rows, (*item)->holder, (*item)->other, amounts[FOR_KILLS], amounts[FOR_WIPES],
                 amounts[FOR_PARTY], amounts[FOR_TALK], MAX(-100, MIN(100, sum)));
    }
    return bulk_finish(&rows);
}

int friends_of(struct db *db, struct arena *arena, uint64_t human, character_list *friends)
{
    enum { FOND = 20, MOST = 20 };
    struct rows rows;
    TRY(db_query(
        db, arena, &rows,
        "SELECT guid, name, race, class, level, bot FROM hearsay_relations"
        " STRAIGHT_JOIN hearsay_characters ON persona = holder WHERE other = ? AND liking >= ? AND bot"
        " ORDER BY liking DESC, holder LIMIT ?",
        human, (int)FOND, (int)MOST));
    *friends = (character_list){0};
    FOR_EACH (row, rows)
        if (faction_of((int)row_int(row, 2)) == faction_of(race_of_persona(human)))
            LIST_ADD(arena, *friends, character_from_row(row));
    return 0;
}

int likings_load(struct db *db, struct arena *arena, struct sql pairs, struct map *likings)
{
    struct rows rows;
    TRY(db_query(
        db, arena, &rows,
        "SELECT holder, other, liking FROM hearsay_relations FORCE INDEX (PRIMARY) WHERE (holder, other) IN (?)",
        pairs));
    FOR_EACH (row, rows)
        *(int64_t *)map_ensure(arena, likings, PAIR_KEY(row_uint(row, 0), row_uint(row, 1)),
                               sizeof(int64_t)) = row_int(row, 2);
    return 0;
}

int64_t liking_in(const struct map *likings, uint64_t holder, uint64_t other)
{
    const int64_t *liking = map_get(likings, PAIR_KEY(holder, other));
    return liking ? *liking : 0;
}

enum regard regard_of(int64_t liking)
{
    enum { NOTICEABLE = 10 };
    if (llabs(liking) < NOTICEABLE)
        return INDIFFERENT;
    if (liking < 0)
        return liking <= LOATHING ? LOATHES : DISLIKES;
    return liking >= -LOATHING ? DEVOTED : LIKES;
}

const char *feeling_name(int64_t liking)
{
    static const char *const names[] = {"loathes", "dislikes", "indifferent", "likes", "devoted"};
    return names[regard_of(liking)];
}

static json_t *in_a_word(const json_t *relation, const char *key)
{
    return json_string(feeling_name(json_integer_value(json_object_get(relation, key))));
}

#define WHOLE(column) " CAST(ROUND(mine." #column ") AS SIGNED) AS " #column

int relations_list(struct db *db, uint64_t persona, struct view view, json_t **list)
{
    AUTO_ARENA struct arena arena = {0};
    int has_left = registry_has_left(db, &arena, persona);
    TRY(has_left);
    struct rows weakest;
    id_list others;
    TRY(characters_gone(db, &arena, &others));
    TRY(db_query_ids(db, &arena, &others, "SELECT other FROM hearsay_relations WHERE holder = ?", persona));

    /* Thousands may have a feeling that is not returned. Those come by its strength, so only the first are
     * read. */
    struct sql unreturned = sql_new(db, &arena);
    sql_add(&unreturned, "other = ? AND holder NOT IN (?)", persona, others);
    TRY(db_query(
        db, &arena, &weakest,
        "SELECT liking FROM hearsay_relations FORCE INDEX (by_other) WHERE ? ORDER BY liking DESC LIMIT 1 OFFSET ?",
        unreturned, MIN(view.limit, INT32_MAX) + view.offset));
    // clang-format off
    TRY(db_query_json(db, list,
        "SELECT c.name, mine.liking, COALESCE(theirs.liking, 0) AS their_liking,"
        WHOLE(from_kills) "," WHOLE(from_wipes) "," WHOLE(from_party) "," WHOLE(from_talk)
        " FROM hearsay_relations mine STRAIGHT_JOIN hearsay_characters c ON c.persona = mine.other"
        " LEFT JOIN hearsay_relations theirs ON theirs.holder = mine.other AND theirs.other = mine.holder"
        " WHERE mine.holder = ?"
        " UNION ALL SELECT c.name, 0, liking, 0, 0, 0, 0 FROM hearsay_relations FORCE INDEX (by_other)"
        " STRAIGHT_JOIN hearsay_characters c ON c.persona = holder WHERE ? AND liking >= ?"
        " ORDER BY 2 DESC, 3 DESC, 1 LIMIT ? OFFSET ?",
        persona, unreturned, weakest.count ? row_int(weakest.items, 0) : INT16_MIN, has_left ? 0 : view.limit, view.offset));
    // clang-format on
    size_t i;
    json_t *relation;
    json_array_foreach (*list, i, relation) {
        json_object_set_new(relation, "feeling", in_a_word(relation, "liking"));
        json_object_set_new(relation, "their_feeling", in_a_word(relation, "their_liking"));
    }
    return 0;
}
