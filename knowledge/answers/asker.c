#include "knowledge/answers/asker.h"

#include "knowledge/people/characters.h"

#include <errno.h>

int if_readable(int outcome)
{
    return outcome == -ENOENT || outcome == -EACCES ? 0 : outcome;
}

static struct log_entry *add_entry(struct arena *arena, const struct world *world, struct quest_log *log,
                                   int64_t id, bool is_complete)
{
    const struct quest *quest = map_get(&world->quests_by_id, KEY((uint64_t)id));
    if (!quest || log_entry_of(log, quest))
        return NULL;
    LIST_ADD(arena, log->entries, (struct log_entry){quest, is_complete});
    return &LIST_LAST(log->entries);
}

static int count_of(const json_t *number)
{
    return (int)MIN(MAX(json_integer_value(number), 0), UINT16_MAX);
}

static void read_live(struct arena *arena, const struct world *world, const json_t *payload,
                      struct quest_log *log)
{
    size_t i, j;
    const json_t *item, *stack;
    json_array_foreach (json_object_get(payload, "log"), i, item) {
        struct log_entry *entry =
            add_entry(arena, world, log, json_integer_value(json_object_get(item, "quest")),
                      json_is_true(json_object_get(item, "complete")));
        for (size_t at = 0; entry && at < KILL_OBJECTIVES; at++)
            entry->done[at] = count_of(json_array_get(json_object_get(item, "kills"), at));
        for (size_t at = KILL_OBJECTIVES; entry && at < OBJECTIVES; at++)
            json_array_foreach (json_object_get(payload, "bags"), j, stack)
                if (json_integer_value(json_array_get(stack, 0)) == entry->quest->objectives[at].entry)
                    entry->done[at] = count_of(json_array_get(stack, 1));
    }
}

static int read_saved(struct db *characters, struct arena *arena, const struct world *world, uint32_t guid,
                      struct quest_log *log)
{
    enum { COMPLETE = 1, IN_PROGRESS = 3 };
    AUTO_JSON json_t *rows = NULL;
    TRY(if_readable(db_query_json(
        characters, &rows,
        "SELECT * FROM character_queststatus WHERE guid = ? AND status IN (?, ?) ORDER BY quest", guid,
        (int)COMPLETE, (int)IN_PROGRESS)));
    size_t i;
    const json_t *row;
    json_array_foreach (rows, i, row) {
        const json_t *status = json_object_get(row, "status");
        struct log_entry *entry =
            add_entry(arena, world, log, json_integer_value(json_object_get(row, "quest")),
                      json_is_true(status) || json_integer_value(status) == COMPLETE);
        for (size_t at = 0; entry && at < OBJECTIVES; at++)
            entry->done[at] = count_of(json_object_get(
                row, at < KILL_OBJECTIVES ? arena_printf(arena, "mobcount%zu", at + 1)
                                          : arena_printf(arena, "itemcount%zu", at - KILL_OBJECTIVES + 1)));
    }
    return 0;
}

static void want(struct arena *arena, struct quest_log *log, struct thing thing)
{
    map_put(arena, &log->wanted, PAIR_KEY(thing.kind, thing.id), log);
}

static void want_objective(struct arena *arena, const struct world *world, struct quest_log *log,
                           int32_t entry, bool is_item)
{
    want(arena, log, (struct thing){is_item ? THING_ITEM : THING_CREATURE, (uint32_t)entry});
    stock_list rows = is_item ? stock_with(&world->stock[LOOT], entry) : (stock_list){0};
    FOR_EACH (row, rows) {
        const npc_list *droppers = map_get(&world->stock[LOOT].holders, KEY(row->list));
        for (size_t i = 0; droppers && i < droppers->count; i++)
            want(arena, log, npc_thing(droppers->items[i]));
    }
}

int quest_log_load(struct db *characters, struct arena *arena, const struct world *world, uint32_t guid,
                   struct cell payload, struct quest_log *log)
{
    *log = (struct quest_log){0};
    AUTO_JSON json_t *live = payload.text ? json_loadb(payload.text, payload.length, 0, NULL) : NULL;
    if (json_is_array(json_object_get(live, "log")))
        read_live(arena, world, live, log);
    else
        TRY(read_saved(characters, arena, world, guid, log));
    FOR_EACH (entry, log->entries) {
        want(arena, log, quest_thing(entry->quest));
        FOR_EACH (taker, entry->quest->takers)
            want(arena, log, npc_thing(*taker));
        for (size_t i = 0; i < OBJECTIVES; i++)
            if (entry->quest->objectives[i].entry > 0)
                want_objective(arena, world, log, entry->quest->objectives[i].entry, i >= KILL_OBJECTIVES);
    }
    return 0;
}

const struct log_entry *log_entry_of(const struct quest_log *log, const struct quest *quest)
{
    FOR_EACH (entry, log->entries)
        if (entry->quest == quest)
            return entry;
    return NULL;
}

bool is_wanted(const struct quest_log *log, struct thing thing)
{
    return map_get(&log->wanted, PAIR_KEY(thing.kind, thing.id));
}

int standings_load(struct db *characters, struct arena *arena, uint32_t guid, const struct quest_log *log,
                   struct map *standings)
{
    static enum quest_standing in_log = IN_LOG, rewarded = REWARDED;
    id_list finished = {0};
    TRY(if_readable(db_query_ids(
        characters, arena, &finished,
        "SELECT quest FROM character_queststatus_rewarded WHERE guid = ? AND active = 1", guid)));
    *standings = (struct map){0};
    FOR_EACH (id, finished)
        map_put(arena, standings, KEY(*id), &rewarded);
    FOR_EACH (entry, log->entries)
        map_put(arena, standings, KEY(entry->quest->id), &in_log);
    return 0;
}

int party_load(struct db *characters, struct arena *arena, uint32_t guid, character_list *party)
{
    struct rows rows = {0};
    TRY(if_readable(db_query(
        characters, arena, &rows,
        "SELECT c.guid, c.name, c.race, c.class, c.level, COALESCE(seen.bot, TRUE) FROM group_member own"
        " JOIN group_member other ON other.guid = own.guid AND other.memberGuid <> own.memberGuid"
        " JOIN characters c ON c.guid = other.memberGuid LEFT JOIN hearsay_characters seen ON seen.guid = c.guid"
        " WHERE own.memberGuid = ? ORDER BY c.guid",
        guid)));
    *party = (character_list){0};
    FOR_EACH (row, rows)
        LIST_ADD(arena, *party, character_from_row(row));
    return 0;
}
