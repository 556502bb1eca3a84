#include "sidecar/talk/director/presence.h"

#include "knowledge/answers/conversation.h"
#include "knowledge/people/players.h"

static int add_what_we_know(struct db *db, struct arena *arena, int64_t talking_since,
                            presence_list presences)
{
    id_list humans = {0}, talking;
    struct players players;
    FOR_EACH (presence, presences)
        LIST_ADD(arena, humans, persona_of(&presence->human));
    TRY(players_load(db, arena, humans, &players));
    TRY(conversations_since(db, arena, humans, talking_since, &talking));
    FOR_EACH (presence, presences) {
        const struct player *player = player_with(&players, persona_of(&presence->human));
        presence->wants_quiet = player->quiet;
        presence->login_at = player->login_at;
        presence->is_talking = ids_have(talking, player->persona);
    }
    return 0;
}

int presences_load(struct db *db, struct arena *arena, const struct settings *settings, int64_t now,
                   presence_list *presences)
{
    struct rows rows;
    TRY(db_query(db, arena, &rows,
                 "SELECT scene, weather, combat_at, quest_text_at FROM hearsay_presence"
                 " WHERE seen_at BETWEEN ? AND ? ORDER BY guid",
                 db_time(now - PRESENCE_LIFETIME), db_time(now + PRESENCE_LIFETIME)));
    *presences = (presence_list){0};
    FOR_EACH (row, rows) {
        struct event scene;
        if (event_parse_presence(arena, row_text(row, 0), &scene) < 0 || scene.actor->bot)
            continue;
        struct presence presence = {.human = *scene.actor,
                                    .place = scene.place,
                                    .weather = row_text(row, 1),
                                    .combat_at = row_time(row, 2),
                                    .quest_text_at = row_time(row, 3)};
        FOR_EACH (bystander, scene.near)
            if (bystander->bot && !presence_includes(&presence, bystander->guid))
                LIST_ADD(arena, presence.bots, *bystander);
        LIST_ADD(arena, *presences, presence);
    }
    return add_what_we_know(db, arena, now - settings->chat_follow_up, *presences);
}

bool presence_includes(const struct presence *presence, uint32_t bot_guid)
{
    FOR_EACH (bot, presence->bots)
        if (bot->guid == bot_guid)
            return true;
    return false;
}

int is_heard_by_the_quiet(struct db *db, const struct settings *settings, int64_t now, uint32_t bot_guid)
{
    AUTO_ARENA struct arena arena = {0};
    presence_list presences;
    TRY(presences_load(db, &arena, settings, now, &presences));
    FOR_EACH (presence, presences)
        if (presence->wants_quiet && presence_includes(presence, bot_guid))
            return 1;
    return 0;
}
