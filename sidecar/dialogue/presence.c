#include "sidecar/dialogue/presence.h"

int presences_load(struct db *db, struct arena *arena, int64_t now, presence_list *presences)
{
    struct rows rows;
    TRY(db_query(
        db, arena, &rows,
        "SELECT scene, weather, combat_at, quest_text_at, (SELECT GROUP_CONCAT(persona) FROM hearsay_players"
        " WHERE persona BETWEEN guid * 10000 AND guid * 10000 + 9999 AND quiet) FROM hearsay_presence"
        " WHERE seen_at BETWEEN ? AND ? ORDER BY guid",
        db_time(now - PRESENCE_LIFETIME), db_time(now + PRESENCE_LIFETIME)));
    *presences = (presence_list){0};
    FOR_EACH (row, rows) {
        struct event scene;
        if (event_parse_presence(arena, row_text(row, 0), &scene) < 0 || scene.act.who.bot)
            continue;
        struct presence presence = {
            .human = scene.act.who,
            .place = scene.place,
            .weather = row_text(row, 1),
            .combat_at = row_time(row, 2),
            .quest_text_at = row_time(row, 3),
            .wants_quiet = ids_have(ids_from_text(arena, row_text(row, 4)), persona_of(&scene.act.who))};
        FOR_EACH (bystander, scene.near)
            if (bystander->bot && !presence_includes(&presence, bystander->guid))
                LIST_ADD(arena, presence.bots, *bystander);
        LIST_ADD(arena, *presences, presence);
    }
    return 0;
}

bool presence_includes(const struct presence *presence, uint32_t bot_guid)
{
    FOR_EACH (bot, presence->bots)
        if (bot->guid == bot_guid)
            return true;
    return false;
}
