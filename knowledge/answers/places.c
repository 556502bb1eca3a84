/* Where places are, whose they are, and for which levels. */
#include "knowledge/answers/guide.h"

#include <math.h>

enum { MOST_ZONES = 3 };

/* The subject, or else the zone that the asker is in. NULL if that is not known. */
static const struct site *site_in_question(const struct inquiry *inquiry)
{
    const struct thing *place = thing_asked(&inquiry->question, THING_PLACE);
    return place           ? place->site
           : inquiry->spot ? zone_site_at(&inquiry->world->geography, *inquiry->spot)
                           : NULL;
}

static bool is_here(const struct inquiry *inquiry, const struct site *site)
{
    return inquiry->spot && (!site->zone || is_zone(site)) &&
           is_in_site(&inquiry->world->geography, *inquiry->spot, site);
}

/* A town's zone, or a zone's continent. NULL if that is not known. */
static const char *surroundings_of(const struct inquiry *inquiry, const struct site *site)
{
    if (!site->zone)
        return NULL;
    if (!is_zone(site))
        return site->zone->name;
    return continent_name(&inquiry->world->geography, site->spot);
}

int locate_place(const struct inquiry *inquiry, struct answer *answer)
{
    const struct site *site = site_in_question(inquiry);
    if (site->is_placed && !is_within(inquiry, site->spot) &&
        !(inquiry->spot && is_within(inquiry, *inquiry->spot)))
        return 0;
    if (is_here(inquiry, site)) {
        SAY("answer.place.here", {"place", answer_name(inquiry, answer, site_thing(site))});
        return 0;
    }
    const char *region = surroundings_of(inquiry, site);
    const char *way = site->is_placed ? answer_bearing(inquiry, answer, site->name, site->spot) : NULL;
    if (!region && !way)
        return tell_route(inquiry, answer);
    const char *name = answer_name(inquiry, answer, site_thing(site));
    const char *land = !is_zone(site) && !way ? continent_name(&inquiry->world->geography, site->spot) : NULL;
    region = land ? WORDS("answer.comma", {"list", region}, {"item", land}) : region;
    SAY(!way     ? "answer.place.far"
        : region ? "answer.place"
                 : "answer.place.bare",
        {"place", name}, {"region", region}, {"way", way});
    return 0;
}

int tell_distance(const struct inquiry *inquiry, struct answer *answer)
{
    struct spot spot;
    struct thing thing;
    if (!spot_of_subject(inquiry, &spot, &thing))
        return 0;
    struct inquiry from = *inquiry;
    const struct site *start = inquiry->within ? inquiry->within->site : NULL;
    if (start && !(inquiry->spot && is_in_site(&inquiry->world->geography, *inquiry->spot, start)))
        return tell_route(inquiry, answer);
    from.within = NULL;
    const char *way = answer_bearing(&from, answer, thing.name, spot);
    if (!way)
        return tell_route(inquiry, answer);
    SAY("answer.distance", {"name", answer_name(inquiry, answer, thing)}, {"way", way});
    return 0;
}

int tell_here(const struct inquiry *inquiry, struct answer *answer)
{
    const struct dungeon *dungeon = dungeon_in_question(inquiry);
    const struct site *zone = site_in_question(inquiry);
    const struct site *town =
        zone ? site_near(&inquiry->world->geography, *inquiry->spot, CLOSE_YARDS) : NULL;
    if (!zone && !dungeon)
        return 0;
    const char *name = answer_name(inquiry, answer, zone ? site_thing(zone) : dungeon_thing(dungeon));
    SAY(town ? "answer.here.near" : "answer.here", {"place", name}, {"town", town ? town->name : NULL});
    return 0;
}

static const char *side_name(const struct inquiry *inquiry, enum faction faction)
{
    return line_word(inquiry->arena, faction == HORDE ? "Horde" : "Alliance");
}

/* A town is its innkeeper's and its flight master's. */
static const struct npc *host_of(const struct inquiry *inquiry, const struct site *site)
{
    enum { TOWN_YARDS = 250 };
    const struct npc *host = NULL;
    double least = TOWN_YARDS;
    for (const char *const *key = STRINGS("inn", "flight"); *key && !host && site->is_placed; key++) {
        npc_list servants = world_servants(inquiry->world, *key);
        FOR_EACH (npc, servants) {
            FOR_EACH (spot, (*npc)->spots) {
                if (spot_distance(*spot, site->spot) < least) {
                    least = spot_distance(*spot, site->spot);
                    host = *npc;
                }
            }
        }
    }
    return host;
}

bool is_enemy_place(const struct inquiry *inquiry, const struct site *site)
{
    const struct npc *host = !site->zone || is_zone(site) ? NULL : host_of(inquiry, site);
    return host ? host->hostile_races & mask_of(inquiry->asker.race)
                : site->zone && site->zone->faction && site->zone->faction != faction_of(inquiry->asker.race);
}

int tell_side(const struct inquiry *inquiry, struct answer *answer)
{
    enum { HUMAN = 1, ORC = 2 };

    const struct site *site = site_in_question(inquiry);
    if (!site || !site->zone)
        return 0;
    const struct npc *host = is_zone(site) ? NULL : host_of(inquiry, site);
    enum faction owner = site->zone->faction;
    if (host)
        owner = host->hostile_races & mask_of(HUMAN) ? HORDE
                : host->hostile_races & mask_of(ORC) ? ALLIANCE
                                                     : NO_FACTION;
    else if (!is_zone(site))
        site = site->zone->site;
    const char *topic = owner == faction_of(inquiry->asker.race) ? "answer.side.ours"
                        : owner                                  ? "answer.side.theirs"
                        : host || is_capital(site->zone)         ? "answer.side.neutral"
                                                                 : "answer.side.contested";
    SAY(topic, {"place", answer_name(inquiry, answer, site_thing(site))},
        {"side", side_name(inquiry, owner)});
    return 0;
}

const char *level_range(const struct inquiry *inquiry, int least, int most)
{
    return least < most
               ? WORDS("answer.range", {"least", figure(inquiry, least)}, {"most", figure(inquiry, most)})
               : figure(inquiry, most);
}

/* NULL if its quests do not tell. */
static const char *levels_of(const struct inquiry *inquiry, const struct site *site)
{
    if (!site || !site->zone || !site->zone->level)
        return NULL;
    return WORDS("answer.place.levels", {"place", site->zone->name},
                 {"levels", level_range(inquiry, site->zone->level, site->zone->top_level)});
}

int tell_place_level(const struct inquiry *inquiry, struct answer *answer)
{
    const struct site *site = site_in_question(inquiry);
    if (!site && dungeon_in_question(inquiry))
        return tell_dungeon_level(inquiry, answer);
    const char *levels = levels_of(inquiry, site);
    if (levels) {
        answer_name(inquiry, answer, site_thing(site->zone->site));
        SAY("answer.bare", {"name", levels});
    }
    return 0;
}

const char *level_verdict(const struct inquiry *inquiry, int least, int most)
{
    int level = inquiry->asker.level;
    return WORDS(level < least  ? "answer.suits.low"
                 : level > most ? "answer.suits.high"
                                : "answer.suits.fit",
                 {"level", figure(inquiry, level)});
}

int judge_place(const struct inquiry *inquiry, struct answer *answer)
{
    const struct site *site = site_in_question(inquiry);
    if (!site && dungeon_in_question(inquiry))
        return judge_dungeon(inquiry, answer);
    const char *levels = levels_of(inquiry, site);
    if (site && site->zone && (is_enemy_place(inquiry, site) || (!levels && is_capital(site->zone))))
        return tell_side(inquiry, answer);
    if (!levels)
        return 0;

    answer_name(inquiry, answer, site_thing(site->zone->site));
    struct inquiry there = *inquiry;
    struct answer work = {0};
    there.within = &answer->spoken_of.items[0];
    there.question.qualifiers.count = 0;
    TRY(advise_new_quests(&there, &work));
    SAY("answer.suits", {"facts", levels},
        {"verdict", level_verdict(inquiry, site->zone->level - 2, site->zone->top_level)});
    if (work.rows.count)
        SAY("answer.suits.start", {"line", answer->text},
            {"quest", answer_mention(inquiry, answer, work.spoken_of.items[0])},
            {"npc", work.rows.items[0].giver});
    return 0;
}

int describe_place(const struct inquiry *inquiry, struct answer *answer)
{
    const struct site *site = site_in_question(inquiry);
    if (!site)
        return dungeon_in_question(inquiry) ? describe_dungeon(inquiry, answer) : 0;
    const char *lore = lore_of(site->name), *region = surroundings_of(inquiry, site);
    const char *facts = is_zone(site) ? levels_of(inquiry, site) : NULL;
    if (!facts && region)
        facts = WORDS("answer.place.far", {"place", site->name}, {"region", region});
    if (lore || facts) {
        answer_name(inquiry, answer, site_thing(site));
        answer_both(inquiry, answer, lore, facts);
    }
    return 0;
}

/* A people or an order, such as the gnomes or the Kirin Tor, is no place, and goes by its words. */
static const char *ruler_of_people(const struct question *question)
{
    enum { MOST_WORDS = 3 };
    for (size_t count = MOST_WORDS; count > 0; count--)
        for (size_t at = 0; at + count <= question->words.count; at++)
            if (ruler_of(question->book, (word_row){question->words.items + at, count}))
                return ruler_of(question->book, (word_row){question->words.items + at, count});
    return NULL;
}

int name_ruler(const struct inquiry *inquiry, struct answer *answer)
{
    const struct question *question = &inquiry->question;
    const char *people = thing_asked(question, THING_PLACE) ? NULL : ruler_of_people(question);
    if (!people && !thing_asked(question, THING_PLACE) &&
        (question->qualifiers.count || question->strays.count))
        return 0;
    const struct site *site = thing_asked(question, THING_PLACE) || question_has(question, "local")
                                  ? site_in_question(inquiry)
                                  : NULL;
    if (!site)
        site = map_get(&inquiry->world->geography.sites_by_id,
                       KEY(capitals[capital_of(inquiry->asker.race)].zone));
    const char *name =
        people || !site ? people : ruler_of(phrasebook(), words_in(inquiry->arena, site->name));
    thing_list namesakes =
        name ? names_exactly(inquiry->arena, &inquiry->world->names, name) : (thing_list){0};
    struct inquiry there = *inquiry;
    there.within = NULL;
    there.spot = site ? &site->spot : NULL;
    struct sighting ruler = {0};
    FOR_EACH (thing, namesakes)
        if (thing->kind == THING_CREATURE && !(ruler.npc && ruler.npc->is_leader))
            keep_nearer(&ruler, sight(&there, thing->npc, false));
    if (ruler.npc)
        SAY(people ? "answer.ruler.people" : "answer.ruler",
            {"npc", answer_sighting(inquiry, answer, ruler)->name},
            {"place", people ? place_name(&inquiry->world->geography, ruler.spot) : site->name});
    return 0;
}

struct prospect {
    const struct zone *zone;
    double merit;
};

static int by_merit(const void *left, const void *right)
{
    const struct prospect *a = left, *b = right;
    return a->merit != b->merit ? COMPARE(b->merit, a->merit) : COMPARE(a->zone->id, b->zone->id);
}

static bool is_work_for(const struct inquiry *inquiry, const struct quest *quest, int level)
{
    if (quest->level < level - 2 || quest->level > level + 3 || quest->is_unusual || quest->is_defunct ||
        !quest_admits(quest, &inquiry->asker))
        return false;
    FOR_EACH (giver, quest->givers)
        if (!(*giver)->is_object && (*giver)->spots.count &&
            !((*giver)->hostile_races & mask_of(inquiry->asker.race)))
            return true;
    return false;
}

/* Of the zone that the asker would be leaving, if the question says so. */
static const struct zone *zone_outgrown(const struct inquiry *inquiry)
{
    const struct site *site = site_in_question(inquiry);
    if (!site || thing_asked(&inquiry->question, THING_NUMBER))
        return NULL;
    return text_equal(inquiry->question.intent, "after") ? site->zone : NULL;
}

int advise_on_zones(const struct inquiry *inquiry, struct answer *answer)
{
    enum { FEWEST_QUESTS = 3, PLENTY = 25, LONG_WAY = 6000 };
    const struct geography *geography = &inquiry->world->geography;
    const struct zone *left = zone_outgrown(inquiry);
    if (text_equal(inquiry->question.intent, "after") && question_has(&inquiry->question, "errand"))
        return 0;
    if (text_equal(inquiry->question.intent, "after") && !inquiry->question.subject &&
        question_has(&inquiry->question, "distant"))
        return 0;
    int level = left && left->top_level ? left->top_level + 1 : inquiry->asker.level;
    struct map counts = {0};
    FOR_EACH (quest, inquiry->world->quests) {
        const struct zone *zone = (*quest)->area > 0 && is_work_for(inquiry, *quest, level)
                                      ? zone_with_id(geography, (uint32_t)(*quest)->area)
                                      : NULL;
        if (zone)
            ++*(int *)map_ensure(inquiry->arena, &counts, KEY(zone->id), sizeof(int));
    }
    const struct site *continent =
        inquiry->within && !inquiry->within->site->zone ? inquiry->within->site : NULL;
    struct inquiry from = *inquiry;
    from.within = NULL;
    LIST_OF(struct prospect) prospects = {0};
    FOR_EACH (frame, geography->frames) {
        const struct zone *zone = frame->zone;
        const int *count = map_get(&counts, KEY(zone->id));
        struct spot middle = zone->site->spot;
        if (!count || *count < FEWEST_QUESTS || zone == left || !zone->level || zone->level > level + 2 ||
            zone->top_level < level + (left ? 2 : -1) || !is_open_world(middle) ||
            (zone->faction && zone->faction != faction_of(inquiry->asker.race)) ||
            (continent && !is_in_site(geography, middle, continent)))
            continue;
        LIST_ADD(
            inquiry->arena, prospects,
            (struct prospect){zone, MIN(*count, PLENTY) / (1 + sight_spot(&from, middle).effort / LONG_WAY)});
    }
    LIST_SORT(prospects, by_merit);
    string_list names = {0};
    FOR_EACH (prospect, prospects) {
        struct thing thing = site_thing(prospect->zone->site);
        if (names.count < MOST_ZONES && !was_told(inquiry, thing))
            LIST_ADD(
                inquiry->arena, names,
                WORDS("answer.zone.range", {"place", answer_name(inquiry, answer, thing)},
                      {"levels", level_range(inquiry, prospect->zone->level, prospect->zone->top_level)}));
    }
    if (names.count)
        SAY("answer.zones", {"zones", answer_list(inquiry, names, "answer.or")});
    return 0;
}
