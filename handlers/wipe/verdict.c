#include "handlers/wipe/verdict.h"

#include "core/map.h"

bool avenge(struct casualty *death, const struct event *kill, const struct settings *settings)
{
    if (kill->at < death->at || kill->at > death->at + settings->wipe_window ||
        !places_within(&kill->place, &death->place, settings->wipe_yards))
        return false;
    const struct creature *slain = &kill->kill.victim;
    bool is_killer = death->cause == CAUSE_CREATURE && text_equal(death->killer, slain->name);
    enum vengeance vengeance = slain->boss ? BOSS_SLAIN : is_killer ? KILLER_SLAIN : UNAVENGED;
    if (vengeance <= death->avenged)
        return false;
    death->avenged = vengeance;
    return death->changed = true;
}

struct losses {
    int64_t dead, size;
};

struct toll {
    int64_t routed; /* the dead who were alone, or whose party lost most of its members */
    bool has_whole_party, has_survivors;
};

static struct toll count_toll(struct arena *arena, casualty_list deaths, const struct settings *settings)
{
    struct toll toll = {0};
    struct map counted = {0}, by_party = {0};
    LIST_OF(struct losses *) parties = {0};
    /* Each counts once, in the party of their last death. */
    for (size_t i = deaths.count; i-- > 0;) {
        struct casualty *death = deaths.items[i];
        if (map_get(&counted, KEY(death->persona)))
            continue;
        map_put(arena, &counted, KEY(death->persona), death);
        if (!death->party.size) {
            toll.routed++;
            continue;
        }
        struct losses *losses = map_ensure(arena, &by_party, KEY(death->party.id), sizeof *losses);
        if (!losses->dead++)
            LIST_ADD(arena, parties, losses);
        losses->size = MAX(losses->size, death->party.size);
    }
    FOR_EACH (item, parties) {
        const struct losses *losses = *item;
        toll.routed += 2 * losses->dead > losses->size ? losses->dead : 0;
        toll.has_survivors |= losses->dead < losses->size;
        toll.has_whole_party |= losses->dead >= losses->size && losses->size >= settings->wipe_smallest_party;
    }
    return toll;
}

/* One of a council may fall before the raid does, and one of a pack before the party does. So a boss counts
 * if someone was left or it died last, and anything less only if both hold. */
static bool was_won(casualty_list deaths, bool has_survivors)
{
    bool has_slain_boss = false;
    FOR_EACH (death, deaths)
        has_slain_boss |= (*death)->avenged == BOSS_SLAIN;
    enum vengeance last = LIST_LAST(deaths)->avenged;
    return last == BOSS_SLAIN || (has_survivors && (has_slain_boss || last == KILLER_SLAIN));
}

bool is_wipe(struct arena *arena, casualty_list deaths, const struct settings *settings)
{
    struct toll toll = count_toll(arena, deaths, settings);
    return (toll.has_whole_party || toll.routed >= settings->wipe_victims) &&
           !was_won(deaths, toll.has_survivors);
}
