#include "handlers/wipe/verdict.h"

#include "core/map.h"
#include "knowledge/world/peoples.h"

/* A boss's poison and its last adds outlast it by so much. */
#define AFTERMATH (5 * SECOND)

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

/* Whether the victor was of the fallen, or of their party. Where the events do not say, they may be one of
 * its survivors, or an ally of those who fell alone. */
static bool is_theirs(const struct victory *victory, casualty_list deaths, struct toll toll)
{
    FOR_EACH (item, deaths) {
        const struct casualty *death = *item;
        if (victory->victor == death->persona ||
            (!death->party.size  ? same_faction(victory->victor, death->persona)
             : victory->party_id ? victory->party_id == death->party.id
                                 : toll.has_survivors))
            return true;
    }
    return false;
}

/* One of a council may fall before the raid does, and one of a pack before the party does. So a boss's death
 * wins if most of the dying was over, and anything less only if all of it was, and someone is left. */
static bool wins(const struct victory *victory, casualty_list deaths, struct toll toll, int64_t ends_at,
                 const struct settings *settings)
{
    const struct casualty *last = LIST_LAST(deaths);
    if (victory->at > ends_at || !places_within(&victory->place, &last->place, settings->wipe_yards) ||
        !is_theirs(victory, deaths, toll))
        return false;
    /* Later than the window, a victor who had fallen has had time to run back. */
    if (!victory->is_boss)
        return toll.has_survivors && victory->at >= last->at && text_equal(victory->slain, last->killer) &&
               victory->at <= last->at + (has_fallen(victory->victor, deaths) ? settings->wipe_window
                                                                              : longest_lull(settings));
    size_t later = 0;
    FOR_EACH (death, deaths)
        later += (*death)->at > victory->at + AFTERMATH;
    return !later || (toll.has_survivors && 2 * later < deaths.count);
}

int64_t longest_grace(const struct settings *settings)
{
    return 2 * longest_lull(settings) - settings->wipe_window;
}

struct verdict verdict_on(struct arena *arena, casualty_list deaths, victory_list victories,
                          const struct settings *settings)
{
    struct toll toll = count_toll(arena, deaths, settings);
    struct verdict verdict = {toll.has_whole_party || toll.routed >= settings->wipe_victims, 0};
    /* In a dungeon, what killed them may have been a boss's adds. */
    bool may_face_a_boss = false;
    FOR_EACH (death, deaths)
        may_face_a_boss |= (*death)->by_boss || (*death)->place.instance;
    if (toll.has_survivors)
        verdict.grace =
            may_face_a_boss ? longest_grace(settings) : longest_lull(settings) - settings->wipe_window;
    int64_t ends_at = LIST_LAST(deaths)->at + settings->wipe_window + verdict.grace;
    for (size_t i = 0; verdict.is_wipe && i < victories.count; i++)
        verdict.is_wipe = !wins(&victories.items[i], deaths, toll, ends_at, settings);
    return verdict;
}
