#include "handlers/band/comrades.h"

#include "knowledge/world/peoples.h"
#include "pipeline/lately.h"

enum { KILLS_CONSIDERED = 1000, LARGEST_BAND = 5 };

struct fighter {
    uint64_t persona;
    id_list seen_by; /* at its kills */
    bool is_placed;
};

struct fighters {
    LIST_OF(struct fighter *) all;
    struct map by_persona;
};

static void note_kill(struct arena *arena, struct fighters *fighters, const struct event *kill)
{
    uint64_t killer = persona_of(kill->actor);
    struct fighter *fighter = map_ensure(arena, &fighters->by_persona, KEY(killer), sizeof *fighter);
    if (!fighter->persona)
        LIST_ADD(arena, fighters->all, fighter);
    fighter->persona = killer;
    FOR_EACH (onlooker, kill->near)
        if (onlooker->bot && same_faction(persona_of(onlooker), killer))
            ids_add_once(arena, &fighter->seen_by, persona_of(onlooker));
}

/* One who only looks on is no comrade, so each has to have seen the other kill. */
static id_list comrades_of(struct arena *arena, const struct fighters *fighters, struct fighter *first)
{
    id_list members = {0};
    first->is_placed = true;
    LIST_ADD(arena, members, first->persona);
    for (size_t i = 0; i < members.count; i++) {
        const struct fighter *member = map_get(&fighters->by_persona, KEY(members.items[i]));
        FOR_EACH (onlooker, member->seen_by) {
            struct fighter *other = map_get(&fighters->by_persona, KEY(*onlooker));
            if (!other || other->is_placed || !ids_have(other->seen_by, member->persona))
                continue;
            other->is_placed = true;
            LIST_ADD(arena, members, other->persona);
        }
    }
    ids_sort(members);
    return members;
}

int comrades_add(struct batch *batch, int64_t since, crowd *faces, party_list *parties)
{
    struct map known = {0};
    struct fighters fighters = {0};
    event_list kills;
    TRY(events_lately(batch, "kill", since, KILLS_CONSIDERED, &kills));
    FOR_EACH (face, *faces)
        *(uint32_t *)map_ensure(batch->arena, &known, KEY(face->persona), sizeof(uint32_t)) = face->party;
    FOR_EACH (kill, kills) {
        const uint32_t *party = map_get(&known, KEY(persona_of(kill->actor)));
        if (kill->actor->bot && !kill->credit && !kill->place.battleground && !(party && *party))
            note_kill(batch->arena, &fighters, kill);
    }
    FOR_EACH (fighter, fighters.all) {
        id_list members =
            (*fighter)->is_placed ? (id_list){0} : comrades_of(batch->arena, &fighters, *fighter);
        if (members.count < 2 || members.count > LARGEST_BAND)
            continue;
        LIST_ADD(batch->arena, *parties, (struct seen_party){members, members});
        FOR_EACH (member, members)
            if (!map_get(&known, KEY(*member)))
                LIST_ADD(batch->arena, *faces, (struct face){*member, .bot = true, .online = true});
    }
    return 0;
}
