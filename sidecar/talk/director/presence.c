#include "sidecar/talk/director/presence.h"

#include "knowledge/answers/conversation.h"
#include "knowledge/people/players.h"
#include "knowledge/people/presence.h"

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
    presence_rows rows;
    TRY(presence_rows_load(db, arena, 0, now, &rows));
    *presences = (presence_list){0};
    FOR_EACH (row, rows) {
        if (row->scene.actor->bot)
            continue;
        struct presence presence = {.human = *row->scene.actor,
                                    .place = row->scene.place,
                                    .weather = row->weather,
                                    .combat_at = row->combat_at,
                                    .quest_text_at = row->quest_text_at};
        FOR_EACH (bystander, row->scene.near)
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

int is_heard_by_the_quiet(struct db *db, const struct settings *settings, int64_t now,
                          const struct command *line)
{
    AUTO_ARENA struct arena arena = {0};
    presence_list presences;
    TRY(presences_load(db, &arena, settings, now, &presences));
    FOR_EACH (presence, presences)
        if (presence->wants_quiet &&
            (presence->human.guid == line->target_guid || presence_includes(presence, line->speaker_guid)))
            return 1;
    return 0;
}
