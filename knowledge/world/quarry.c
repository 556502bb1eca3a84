#include "knowledge/world/quarry.h"

#include "knowledge/world/hostility.h"
#include "knowledge/world/peoples.h"
#include "knowledge/world/world.h"
#include "pipeline/event.h"

enum { EXTRA_GUARD = 0x8000, EXTRA_IGNORES_FEIGN_DEATH = 0x10000 };

struct quarry {
    uint32_t closed_to;
    bool has_unknown_side;
};

struct loading {
    struct quarries *quarries;
    struct map factions;
};

static uint32_t playable_races(void)
{
    uint32_t races = 0;
    for (int race = 1; race <= LAST_RACE_OR_CLASS; race++)
        races |= faction_template_of(race) ? mask_of(race) : 0;
    return races;
}

static void take_template(void *context, const struct row *row)
{
    struct loading *loading = context;
    uint32_t faction = (uint32_t)row_uint(row, 1), allies = races_allied_with(&loading->factions, faction);
    uint64_t services = row_uint(row, 2), extras = row_uint(row, 3);
    bool is_unknown = !map_get(&loading->factions, KEY(faction));
    /* A script turns some of everyone's friends hostile, and only then can they be killed. */
    allies = allies == playable_races() ? 0 : allies;
    /* Many guards lack their flag. They have nothing to offer but directions, and either belong to a side or,
     * as in neutral towns, leave some people in peace and are not fooled by a hunter who plays dead. */
    bool is_alert = extras & EXTRA_IGNORES_FEIGN_DEATH,
         spares_some = playable_races() & ~races_attacked_by(&loading->factions, faction);
    bool stands_watch =
        is_unknown ? is_alert : (allies || (is_alert && spares_some)) && services <= SERVICE_GOSSIP;
    bool is_guard = row_int(row, 4) == RANK_ELITE && (extras & EXTRA_GUARD || stands_watch);
    struct quarry quarry = {is_guard || services & SERVICE_FLIGHT ? EVERY_RACE : allies,
                            services && is_unknown};
    if (quarry.closed_to || quarry.has_unknown_side)
        *(struct quarry *)map_ensure(&loading->quarries->arena, &loading->quarries->by_entry,
                                     KEY(row_uint(row, 0)), sizeof quarry) = quarry;
}

int quarries_load(const struct settings *settings, struct quarries *quarries)
{
    AUTO_ARENA struct arena scratch = {0};
    AUTO_DB struct db *db = NULL;
    struct loading loading = {.quarries = quarries};
    TRY(world_connect(settings, &db));
    TRY(hostility_load(db, &scratch, settings->realm_data_dir, &loading.factions));
    return db_scan(
        db, take_template, &loading,
        "SELECT entry, faction, npcflag, flags_extra, `rank` FROM creature_template WHERE `rank` > 0");
}

uint32_t quarry_closed_to(const struct quarries *quarries, uint32_t entry, int killer_race)
{
    const struct quarry *quarry = map_get(&quarries->by_entry, KEY(entry));
    uint32_t races = quarry ? quarry->closed_to : 0;
    for (int race = 1; quarry && quarry->has_unknown_side && race <= LAST_RACE_OR_CLASS; race++)
        if (faction_of(race) && faction_of(killer_race) && faction_of(race) != faction_of(killer_race))
            races |= mask_of(race);
    return races;
}
