#include "knowledge/answers/salience.h"

#include "knowledge/answers/directions.h"

#include <math.h>

#define IN_THE_LOG 5.0
#define SPOKEN_OF 4.0
#define FAMOUS 2.5
#define AT_HAND 1.5

/* 3.5 at 100 yards, 1.5 at 700, and nothing from about 2,000 on. */
static double nearness(double yards)
{
    return fmax(4.5 - log2(1 + yards / 100), 0);
}

static double suitability(const struct inquiry *inquiry, int level)
{
    return level > 0 ? fmax(1.5 - abs(level - inquiry->asker.level) / 12.0, 0) : 0.5;
}

static double yards_to_nearest(const struct inquiry *inquiry, const struct spot *spots, size_t count)
{
    double least = INFINITY;
    for (size_t i = 0; inquiry->spot && i < count; i++)
        if (spots[i].map == inquiry->spot->map)
            least = fmin(least, spot_distance(*inquiry->spot, spots[i]));
    return least;
}

static struct salience of_creature(const struct inquiry *inquiry, const struct name *name)
{
    const struct npc *npc = name->thing.npc;
    const struct dungeon *dungeon = npc->boss_of;
    double near = nearness(yards_to_nearest(inquiry, npc->spots.items, npc->spots.count));
    if (dungeon)
        near = fmax(near, nearness(500 + yards_to_nearest(inquiry, dungeon->entrances.items,
                                                          dungeon->entrances.count)));
    double fame = (dungeon ? 2 : 0) + (npc->is_leader ? 4 : 0);
    bool has_a_part = npc->services > SERVICE_GOSSIP || npc->loot_id || npc->has_quests || npc->sought_for;
    bool is_out_of_the_way = name->role == TITLE && npc->services > SERVICE_TRAINER &&
                             (!near || npc->hostile_races & mask_of(inquiry->asker.race));
    bool is_outdoors = npc->spots.count && is_open_world(npc->spots.items[0]);
    return (struct salience){near + fame + (npc->spots.count ? 1.5 : 0) + 0.5 * is_outdoors +
                                 0.7 * has_a_part - 8 * is_out_of_the_way +
                                 (npc->loot_id ? suitability(inquiry, npc->level) : 0.5),
                             near >= AT_HAND || fame > 0,
                             (!npc->spots.count && !has_a_part && !dungeon) ||
                                 (is_out_of_the_way && ends_in(npc->title, " Vendor"))};
}

static struct salience of_place(const struct inquiry *inquiry, const struct site *site)
{
    double size = !site->zone ? 2.5 : !is_zone(site) ? 0 : is_capital(site->zone) ? 4 : 2.5;
    double near = site->is_placed ? nearness(300 + yards_to_nearest(inquiry, &site->spot, 1)) : 0;
    bool is_here = inquiry->spot && site->zone && site->zone->id == inquiry->spot->zone;
    return (struct salience){size + near + site->is_placed + is_here +
                             suitability(inquiry, site->zone ? site->zone->level : 0)};
}

static struct salience of_item(const struct inquiry *inquiry, const struct item *item)
{
    enum { TRADE_GOODS = 7, RECIPE = 9 };
    bool has_a_source = item->sources;
    return (struct salience){1.5 * has_a_source + (item->class_id == TRADE_GOODS ? 1.5 : 0) -
                             (item->class_id == RECIPE) + suitability(inquiry, item->least_level)};
}

static struct salience of_quest(const struct inquiry *inquiry, const struct quest *quest)
{
    bool is_here = inquiry->spot && quest->area == inquiry->spot->zone && !quest->is_defunct;
    return (struct salience){quest_admits(quest, &inquiry->asker) + 1.5 * suitability(inquiry, quest->level) +
                                 1.5 * is_here - 3 * quest->is_defunct,
                             is_here, quest->is_defunct};
}

static struct salience by_kind(const struct inquiry *inquiry, const struct name *name)
{
    struct thing thing = name->thing;
    switch (thing.kind) {
    case THING_CREATURE:
        return of_creature(inquiry, name);
    case THING_PLACE:
        return of_place(inquiry, thing.site);
    case THING_ITEM:
        return of_item(inquiry, thing.item);
    case THING_DUNGEON:
        return (struct salience){2.5 + 2 * suitability(inquiry, thing.dungeon->typical_level) +
                                 nearness(500 + yards_to_nearest(inquiry, thing.dungeon->entrances.items,
                                                                 thing.dungeon->entrances.count))};
    default:
        return of_quest(inquiry, thing.quest);
    }
}

struct salience salience_of(const struct inquiry *inquiry, const struct name *name)
{
    struct thing thing = name->thing;
    struct salience salience = by_kind(inquiry, name);
    bool is_recent = things_have(inquiry->thread.about, thing.kind, thing.id) ||
                     things_have(inquiry->thread.told, thing.kind, thing.id) ||
                     things_have(inquiry->thread.choices, thing.kind, thing.id);
    bool is_famous = thing.kind & (THING_CREATURE | THING_PLACE) && !salience.is_idle && lore_of(thing.name);
    double context =
        IN_THE_LOG * is_wanted(&inquiry->log, thing) + SPOKEN_OF * is_recent + FAMOUS * is_famous;
    salience.total += context - 2 * salience.is_idle;
    salience.is_at_hand |= context > 0;
    return salience;
}
