#include "knowledge/world/hostility.h"

#include "knowledge/world/dbc.h"
#include "knowledge/world/world.h"
#include "pipeline/event.h"

enum {
    ID,
    FACTION,
    OWN_MASK = 3,
    FRIEND_MASK,
    ENEMY_MASK,
    FIRST_ENEMY,
    FIRST_FRIEND = 10,
    FIELDS = 14,
    LISTED = 4
};

struct loading {
    struct arena *arena;
    struct map *templates;
};

static uint32_t *fields_of(struct loading *loading, uint32_t id)
{
    return map_ensure(loading->arena, loading->templates, KEY(id), FIELDS * sizeof(uint32_t));
}

static void take_template(void *context, const struct row *row)
{
    uint32_t *fields = fields_of(context, (uint32_t)row_uint(row, ID));
    for (size_t i = 0; i < FIELDS; i++)
        fields[i] = (uint32_t)row_int(row, i);
}

int hostility_read_file(struct arena *arena, const char *data_dir, struct map *templates)
{
    struct loading loading = {arena, templates};
    struct dbc dbc;
    TRY(dbc_read_if_there(arena, data_dir, "FactionTemplate", FIELDS, &dbc));
    for (uint32_t record = 0; record < dbc.count; record++)
        for (uint32_t i = 0; i < FIELDS; i++)
            fields_of(&loading, dbc_uint(&dbc, record, ID))[i] = dbc_uint(&dbc, record, i);
    return 0;
}

int hostility_load(struct db *world, struct arena *arena, const char *data_dir, struct map *templates)
{
    struct loading loading = {arena, templates};
    TRY(hostility_read_file(arena, data_dir, templates));
    return world_scan(
        world, take_template, &loading,
        "SELECT ID, Faction, Flags, FactionGroup, FriendGroup, EnemyGroup, Enemies_1, Enemies_2, Enemies_3, Enemies_4,"
        " Friend_1, Friend_2, Friend_3, Friend_4 FROM factiontemplate_dbc");
}

static bool lists(const uint32_t *factions, uint32_t faction)
{
    for (size_t i = 0; i < LISTED; i++)
        if (faction && factions[i] == faction)
            return true;
    return false;
}

static bool is_hostile(const uint32_t *one, const uint32_t *other)
{
    return lists(one + FIRST_ENEMY, other[FACTION]) ||
           (!lists(one + FIRST_FRIEND, other[FACTION]) && one[ENEMY_MASK] & other[OWN_MASK]);
}

static const uint32_t *fields_of_race(const struct map *templates, int race)
{
    uint32_t id = faction_template_of(race);
    return id ? map_get(templates, KEY(id)) : NULL;
}

uint32_t races_attacked_by(const struct map *templates, uint32_t template_id)
{
    const uint32_t *npc = map_get(templates, KEY(template_id));
    uint32_t races = UINT32_MAX;
    for (int race = 1; npc && race <= LAST_RACE_OR_CLASS; race++) {
        const uint32_t *player = fields_of_race(templates, race);
        if (player && !is_hostile(npc, player) && !is_hostile(player, npc))
            races &= ~mask_of(race);
    }
    return races;
}

uint32_t races_allied_with(const struct map *templates, uint32_t template_id)
{
    const uint32_t *npc = map_get(templates, KEY(template_id));
    uint32_t races = 0;
    for (int race = 1; npc && race <= LAST_RACE_OR_CLASS; race++) {
        const uint32_t *player = fields_of_race(templates, race);
        if (player && !is_hostile(npc, player) &&
            (npc[FRIEND_MASK] & player[OWN_MASK] || npc[OWN_MASK] & player[FRIEND_MASK]))
            races |= mask_of(race);
    }
    return races;
}
