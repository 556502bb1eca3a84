/* Which quests to do: those in the log first, and then those on offer. */
#include "knowledge/answers/guide.h"

#include <math.h>

enum { LEVELS_BELOW = 4, LEVELS_ABOVE = 2, QUESTS_A_ZONE = 3, ENOUGH_QUESTS = 8, MOST_LISTED = 4 };

struct lead {
    const struct quest *quest;
    struct sighting giver;
    const struct zone *zone; /* NULL without the DBC files */
};

struct region {
    uint32_t area;
    const struct zone *zone; /* NULL without the DBC files */
    LIST_OF(struct lead) leads;
    double merit;
};

static int by_distance(const void *left, const void *right)
{
    const struct lead *a = left, *b = right;
    return a->giver.effort != b->giver.effort ? COMPARE(a->giver.effort, b->giver.effort)
                                              : COMPARE(a->quest->id, b->quest->id);
}

static int by_merit(const void *left, const void *right)
{
    const struct region *a = *(struct region *const *)left, *b = *(struct region *const *)right;
    return a->merit != b->merit ? COMPARE(b->merit, a->merit) : COMPARE(a->area, b->area);
}

/* An object shows no side, so only a creature will do. */
static struct sighting willing_giver(const struct inquiry *inquiry, const struct quest *quest)
{
    struct sighting best = {0};
    FOR_EACH (npc, quest->givers)
        if ((*npc)->services & SERVICE_QUESTS)
            keep_nearer(&best, sight(inquiry, *npc, true));
    return best;
}

static bool can_hand_in(const struct inquiry *inquiry, const struct quest *quest)
{
    struct inquiry anywhere = *inquiry;
    anywhere.within = NULL;
    return sight_nearest(&anywhere, quest->takers, true).npc;
}

/* What advice goes by. */
struct circumstances {
    struct map standings;
    character_list party;
};

static int load_circumstances(const struct inquiry *inquiry, struct circumstances *known)
{
    TRY(party_load(inquiry->db, inquiry->arena, inquiry->asker.guid, &known->party));
    return standings_load(inquiry->db, inquiry->arena, inquiry->asker.guid, &inquiry->log, &known->standings);
}

/* Bots go along with anything, but a friend wants the quest too. */
static bool leaves_a_friend_out(const struct circumstances *known, const struct quest *quest)
{
    FOR_EACH (member, known->party)
        if (!member->bot && (!quest_admits(quest, member) || member->level < quest->least_level))
            return true;
    return false;
}

/* Only a quest of a zone that is given in that zone, or one of the asker's class. */
static struct lead lead_to(const struct inquiry *inquiry, const struct quest *quest,
                           const struct circumstances *known)
{
    enum { DETOUR_FOR_A_FRIEND = 600 };
    const struct geography *geography = &inquiry->world->geography;
    int level = inquiry->asker.level;
    bool is_of_class = quest_is_of_class(quest, inquiry->asker.class_id);
    if (quest->level < MAX(level - LEVELS_BELOW, 1) || quest->level > level + LEVELS_ABOVE ||
        quest->is_unusual || (quest->area <= 0 && !is_of_class) || was_told(inquiry, quest_thing(quest)) ||
        !quest_is_open_to(inquiry->world, quest, &inquiry->asker, &known->standings))
        return (struct lead){0};
    struct lead lead = {.quest = quest, .giver = willing_giver(inquiry, quest)};
    if (!lead.giver.npc || !is_within_reach(inquiry, lead.giver.spot))
        return (struct lead){0};
    lead.giver.effort += leaves_a_friend_out(known, quest) ? DETOUR_FOR_A_FRIEND : 0;
    lead.zone = zone_at(geography, lead.giver.spot);
    if (geography->has_files &&
        (!lead.zone || (quest->area > 0 && lead.zone != zone_with_id(geography, (uint32_t)quest->area))))
        return (struct lead){0};
    return can_hand_in(inquiry, quest) ? lead : (struct lead){0};
}

static void add_lead(const struct inquiry *inquiry, struct answer *answer, struct lead lead)
{
    answer_mention(inquiry, answer, quest_thing(lead.quest));
    struct answer_row *row = answer_sighting(inquiry, answer, lead.giver);
    row->quest = lead.quest->id;
    row->giver = row->name;
    row->name = lead.quest->title;
}

typedef LIST_OF(struct region *) region_list;

/* The best first: plenty to do, and not far to go. Another continent counts as a long way, and the asker's
 * zone as none. */
static region_list regions_with_work(const struct inquiry *inquiry, const struct circumstances *known)
{
    struct arena *arena = inquiry->arena;
    struct map by_area = {0};
    region_list regions = {0};
    FOR_EACH (quest, inquiry->world->quests) {
        struct lead lead = lead_to(inquiry, *quest, known);
        if (!lead.quest)
            continue;
        uint32_t area = lead.zone ? lead.zone->id : (uint32_t)lead.quest->area;
        struct region *region = map_ensure(arena, &by_area, KEY(area), sizeof *region);
        if (!region->leads.count)
            LIST_ADD(arena, regions, region);
        region->area = area;
        region->zone = lead.zone;
        LIST_ADD(arena, region->leads, lead);
    }
    FOR_EACH (region, regions) {
        LIST_SORT((*region)->leads, by_distance);
        bool is_here = inquiry->spot && inquiry->spot->zone == (*region)->area;
        double yards = is_here ? 0 : (*region)->leads.items[0].giver.effort;
        (*region)->merit = (double)MIN((*region)->leads.count, (size_t)ENOUGH_QUESTS) / (yards + 1500);
    }
    LIST_SORT(regions, by_merit);
    return regions;
}

static void tell_regions(const struct inquiry *inquiry, struct answer *answer, region_list regions)
{
    size_t count = regions.count > 1 && regions.items[1]->merit > regions.items[0]->merit / 8
                       ? 2
                       : MIN(regions.count, 1U);
    for (size_t i = 0; i < count; i++)
        for (size_t lead = 0; lead < MIN(regions.items[i]->leads.count, (size_t)QUESTS_A_ZONE); lead++)
            add_lead(inquiry, answer, regions.items[i]->leads.items[lead]);
    if (!count)
        return;
    const struct lead *first = regions.items[0]->leads.items;
    const struct zone *second =
        count > 1 &&
                first->zone != (inquiry->spot ? zone_at(&inquiry->world->geography, *inquiry->spot) : NULL)
            ? regions.items[1]->zone
            : NULL;
    SAY("answer.advice", {"quest", first->quest->title}, {"npc", first->giver.npc->name},
        {"way", answer_way(inquiry, answer, first->giver.npc->name, first->giver.spot)},
        {"elsewhere", second ? second->name : NULL});
}

int advise_new_quests(const struct inquiry *inquiry, struct answer *answer)
{
    struct circumstances known;
    TRY(load_circumstances(inquiry, &known));
    tell_regions(inquiry, answer, regions_with_work(inquiry, &known));
    return 0;
}

/* Names those that pass the test and are not done, the ones that the asker could take now first. */
static int list_quests(const struct inquiry *inquiry, struct answer *answer,
                       bool (*is_meant)(const struct inquiry *, const struct quest *), const char *topic,
                       const char *about)
{
    enum { NOT_YET = 100000, YARDS_A_LEVEL = 1500, SOON = 10 };
    struct map standings;
    TRY(standings_load(inquiry->db, inquiry->arena, inquiry->asker.guid, &inquiry->log, &standings));
    struct inquiry anywhere = *inquiry;
    anywhere.within = NULL;
    LIST_OF(struct lead) leads = {0};
    FOR_EACH (item, inquiry->world->quests) {
        const struct quest *quest = *item;
        if (quest->is_defunct || !quest_admits(quest, &inquiry->asker) || !is_meant(inquiry, quest) ||
            (!quest->is_daily && quest_standing(&standings, quest->id) == REWARDED) ||
            was_told(inquiry, quest_thing(quest)))
            continue;
        struct lead lead = {quest, sight_nearest(&anywhere, quest->givers, true)};
        bool is_open = quest_standing(&standings, quest->id) == IN_LOG ||
                       (inquiry->asker.level >= quest->least_level && !quest->has_terms &&
                        quest_has_prerequisite(inquiry->world, quest, &standings));
        lead.giver.effort +=
            (is_open ? 0 : NOT_YET) +
            (quest->level > 0 ? abs(quest->level - inquiry->asker.level) * YARDS_A_LEVEL : 0) +
            (quest->is_daily && quest->level <= 0) * YARDS_A_LEVEL;
        if (lead.giver.npc)
            LIST_ADD(inquiry->arena, leads, lead);
    }
    LIST_SORT(leads, by_distance);
    thing_list quests = {0};
    FOR_EACH (lead, leads)
        if (lead->quest->least_level <= MAX(inquiry->asker.level, leads.items->quest->least_level) + SOON)
            LIST_ADD(inquiry->arena, quests, quest_thing(lead->quest));
    const char *titles = answer_names(inquiry, answer, quests, MOST_LISTED);
    if (!titles || !leads.items)
        return 0;
    struct lead first = leads.items[0];
    answer->is_verbatim = true;
    SAY(topic, {"quests", titles}, {"name", about},
        {"level", figure(inquiry, MAX(first.quest->level, first.quest->least_level))});
    const char *name = answer_mention(inquiry, answer, npc_thing(first.giver.npc));
    if (!text_equal(name, about))
        answer_both(inquiry, answer, answer->text,
                    WORDS(answer->rows.count > 1 ? "answer.quests.first" : "answer.quests.only",
                          {"npc", name}, {"way", answer_way(&anywhere, answer, name, first.giver.spot)}));
    return 0;
}

static bool is_in_dungeon(const struct inquiry *inquiry, const struct quest *quest)
{
    return quest->dungeon == dungeon_in_question(inquiry) && !quest->has_terms;
}

int name_dungeon_quests(const struct inquiry *inquiry, struct answer *answer)
{
    return list_quests(inquiry, answer, is_in_dungeon, "answer.quests.for",
                       dungeon_in_question(inquiry)->name);
}

static bool is_given_by_subject(const struct inquiry *inquiry, const struct quest *quest)
{
    FOR_EACH (giver, quest->givers)
        if (things_have(inquiry->question.subject->things, THING_CREATURE, npc_thing(*giver).id))
            return true;
    return false;
}

static bool is_against_subject(const struct inquiry *inquiry, const struct quest *quest)
{
    struct thing creature = inquiry->question.subject->things.items[0];
    return quest == creature.npc->sought_for || quest_wants(quest, creature);
}

int name_quests_of(const struct inquiry *inquiry, struct answer *answer)
{
    const char *name = inquiry->question.subject->things.items[0].name;
    TRY(list_quests(inquiry, answer, is_given_by_subject, "answer.quests.of", name));
    return answer->text ? 0 : list_quests(inquiry, answer, is_against_subject, "answer.quests.for", name);
}

static bool is_given_within(const struct inquiry *inquiry, const struct quest *quest)
{
    FOR_EACH (giver, quest->givers)
        FOR_EACH (spot, (*giver)->spots)
            if (is_within(inquiry, *spot))
                return true;
    return false;
}

static bool is_daily(const struct inquiry *inquiry, const struct quest *quest)
{
    const struct thing *trade = thing_asked(&inquiry->question, THING_PROFESSION);
    return quest->is_daily && quest->least_level <= inquiry->asker.level &&
           (!trade || quest_is_of_trade(quest, trade->name)) && is_given_within(inquiry, quest);
}

int name_dailies(const struct inquiry *inquiry, struct answer *answer)
{
    return list_quests(inquiry, answer, is_daily, "answer.quests.daily", NULL);
}

static bool is_of_class(const struct inquiry *inquiry, const struct quest *quest)
{
    return quest_is_of_class(quest, inquiry->asker.class_id) && !quest->has_terms &&
           is_given_within(inquiry, quest);
}

static bool is_of_place(const struct inquiry *inquiry, const struct quest *quest)
{
    const struct zone *zone = inquiry->within->site->zone;
    return zone && quest->area > 0 && !quest->is_unusual &&
           zone_with_id(&inquiry->world->geography, (uint32_t)quest->area) == zone &&
           is_given_within(inquiry, quest);
}

/* Lists each quest once for every member of the party who has it. */
static int list_shared_quests(const struct inquiry *inquiry, character_list party, id_list *quests)
{
    id_list guids = {0};
    FOR_EACH (member, party)
        LIST_ADD(inquiry->arena, guids, member->guid);
    return guids.count
               ? if_readable(db_query_ids(
                     inquiry->db, inquiry->arena, quests,
                     "SELECT quest FROM character_queststatus WHERE guid IN (?) AND status <> 0", guids))
               : 0;
}

/* The quest of the log that is least trouble, and how much that is in yards. */
static int choose_from_log(const struct inquiry *inquiry, const struct circumstances *known,
                           struct lead *best)
{
    enum { YARDS_A_LEVEL = 400, YARDS_A_SHARER = 400, TO_HAND_IN = 300, FULL_GROUP = 3 };
    id_list shared = {0};
    TRY(list_shared_quests(inquiry, known->party, &shared));
    struct inquiry anywhere = *inquiry;
    anywhere.within = NULL;
    FOR_EACH (entry, inquiry->log.entries) {
        const struct quest *quest = entry->quest;
        struct step_in_quest step = next_step(&anywhere, quest);
        if (!step.is_placed || !is_within(inquiry, step.where.spot) || was_told(inquiry, quest_thing(quest)))
            continue;
        int too_hard = quest->level - inquiry->asker.level - LEVELS_ABOVE - (int)known->party.count +
                       (quest->is_for_a_group && known->party.count + 1 < FULL_GROUP ? FULL_GROUP : 0);
        step.where.effort += entry->is_complete ? -TO_HAND_IN : MAX(too_hard, 0) * YARDS_A_LEVEL;
        FOR_EACH (id, shared)
            step.where.effort -= *id == quest->id ? YARDS_A_SHARER : 0;
        if (!best->quest || step.where.effort < best->giver.effort)
            *best = (struct lead){quest, step.where};
    }
    return 0;
}

int advise(const struct inquiry *inquiry, struct answer *answer)
{
    enum { WORTH_GOING_BACK = 2500, BESIDE = 150 };
    const struct question *question = &inquiry->question;
    const struct thing *class = thing_asked(question, THING_CLASS);
    struct inquiry of_class = *inquiry;
    of_class.asker.class_id = class ? (int)class->id : inquiry->asker.class_id;
    if (question_has(question, "calling") || (class && !thing_asked(question, THING_NUMBER)))
        return list_quests(&of_class, answer, is_of_class, "answer.quests.class",
                           line_word(inquiry->arena, class_name(of_class.asker.class_id)));

    struct circumstances known;
    struct lead own = {0};
    TRY(load_circumstances(inquiry, &known));
    if (!thing_asked(question, THING_NUMBER) && !question_has(question, "fresh"))
        TRY(choose_from_log(inquiry, &known, &own));
    const struct dungeon *here = inquiry->within ? NULL : dungeon_in_question(inquiry);
    if (here && (!own.quest || own.quest->dungeon != here))
        TRY(name_dungeon_quests(inquiry, answer));
    if (answer->text)
        return 0;
    region_list regions = here && own.quest ? (region_list){0} : regions_with_work(inquiry, &known);
    const struct lead *new = regions.count ? regions.items[0]->leads.items : NULL;
    if (own.quest && (!new || own.giver.effort < new->giver.effort + WORTH_GOING_BACK)) {
        answer->is_verbatim = true;
        tell_step(inquiry, answer, own.quest);
        if (new && answer->text &&
            (new->giver.yards <= BESIDE || inquiry->within || question_has(question, "local"))) {
            add_lead(inquiry, answer, *new);
            answer_both(
                inquiry, answer, answer->text,
                WORDS("answer.advice.also", {"npc", new->giver.npc->name}, {"quest", new->quest->title},
                      {"way", answer_bearing(inquiry, answer, new->giver.npc->name, new->giver.spot)}));
        }
        return 0;
    }
    tell_regions(inquiry, answer, regions);
    return answer->text || !inquiry->within ? 0
                                            : list_quests(inquiry, answer, is_of_place,
                                                          "answer.quests.other_level", inquiry->within->name);
}
