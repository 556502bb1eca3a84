/* Where to quest, and who gives or takes a quest. */
#include "knowledge/answers/directions.h"
#include "knowledge/answers/subjects.h"
#include "knowledge/world/quests.h"

enum { LEVELS_BELOW = 4, LEVELS_ABOVE = 2, QUESTS_A_ZONE = 3, ENOUGH_QUESTS = 8 };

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
    anywhere.within = (struct area){0};
    return sight_nearest(&anywhere, quest->takers, true).npc;
}

/* Only a quest of a zone that is given in that zone, or one of the asker's class, at about the asker's level.
 */
static struct lead lead_to(const struct inquiry *inquiry, const struct quest *quest, const struct map *log)
{
    const struct geography *geography = &inquiry->world->geography;
    int level = inquiry->asker.level;
    if ((quest->area <= 0 && !quest_is_of_class(quest, inquiry->asker.class_id)) ||
        quest->level < MAX(level - LEVELS_BELOW, 1) || quest->level > level + LEVELS_ABOVE ||
        !quest_is_open_to(inquiry->world, quest, &inquiry->asker, log))
        return (struct lead){0};
    struct lead lead = {.quest = quest, .giver = willing_giver(inquiry, quest)};
    if (!lead.giver.npc || !is_within_reach(inquiry, lead.giver.spot))
        return (struct lead){0};
    lead.zone = zone_at(geography, lead.giver.spot);
    if (geography->has_files &&
        (!lead.zone || (quest->area > 0 && lead.zone != zone_with_id(geography, (uint32_t)quest->area))))
        return (struct lead){0};
    return can_hand_in(inquiry, quest) ? lead : (struct lead){0};
}

static void advise_region(const struct inquiry *inquiry, const struct region *region, struct answer *answer)
{
    FOR_EACH (lead, region->leads) {
        if (lead - region->leads.items == QUESTS_A_ZONE)
            break;
        struct answer_row row = row_for(inquiry, lead->giver);
        row.quest = lead->quest->id;
        row.giver = row.name;
        row.name = lead->quest->title;
        LIST_ADD(inquiry->arena, answer->rows, row);
    }
}

int advise_on_quests(const struct inquiry *inquiry, struct answer *answer)
{
    struct arena *arena = inquiry->arena;
    struct map log, by_area = {0};
    TRY(quest_log_load(inquiry->db, arena, inquiry->asker.guid, &log));
    LIST_OF(struct region *) regions = {0};
    FOR_EACH (quest, inquiry->world->quests) {
        struct lead lead = lead_to(inquiry, *quest, &log);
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
    if (!regions.count)
        return 0;

    /* Plenty to do, and not far to go. Another continent counts as a long way, and the asker's zone as none.
     */
    FOR_EACH (region, regions) {
        LIST_SORT((*region)->leads, by_distance);
        bool is_here = inquiry->spot && inquiry->spot->zone == (*region)->area;
        double yards = is_here ? 0 : (*region)->leads.items[0].giver.effort;
        (*region)->merit = (double)MIN((*region)->leads.count, (size_t)ENOUGH_QUESTS) / (yards + 1500);
    }
    LIST_SORT(regions, by_merit);
    bool has_second = regions.count > 1 && regions.items[1]->merit > regions.items[0]->merit / 8;
    advise_region(inquiry, regions.items[0], answer);
    if (has_second)
        advise_region(inquiry, regions.items[1], answer);

    const struct lead *first = regions.items[0]->leads.items;
    const struct zone *second = has_second ? regions.items[1]->zone : NULL;
    answer_say(inquiry, answer, "answer.advice",
               SLOTS({"quest", first->quest->title}, {"npc", first->giver.npc->name},
                     {"way", directions_to(inquiry, first->giver)},
                     {"elsewhere", second ? second->name : NULL}));
    return 0;
}

npc_list contacts_for(const struct inquiry *inquiry, const struct quest *quest)
{
    return inquiry->question.intent == ASKS_TAKER ? quest->takers : quest->givers;
}

/* Many quests share a title: one for each faction, or each step of a chain. */
static int relevance(const struct inquiry *inquiry, const struct quest *quest, const struct map *log)
{
    enum quest_standing standing = quest_standing(log, quest->id);
    bool is_next = inquiry->question.intent == ASKS_TAKER
                       ? standing == IN_LOG
                       : quest_is_open_to(inquiry->world, quest, &inquiry->asker, log);
    return 4 * is_next + 2 * quest_admits(quest, &inquiry->asker) + (standing != REWARDED);
}

/* One who is there only at times, such as in a holiday or after an event, has a name but no place. */
static void name_absent_contact(const struct inquiry *inquiry, name_index quests, struct answer *answer)
{
    bool asks_taker = inquiry->question.intent == ASKS_TAKER;
    FOR_EACH (entry, quests) {
        const struct quest *quest = entry->thing;
        npc_list contacts = contacts_for(inquiry, quest);
        if (quest->is_defunct || !contacts.count || !quest_admits(quest, &inquiry->asker))
            continue;
        const struct npc *npc = contacts.items[0];
        LIST_ADD(inquiry->arena, answer->rows,
                 (struct answer_row){.name = npc->name,
                                     .title = quest->title,
                                     .quest = quest->id,
                                     .entry = npc->is_object ? 0 : npc->entry,
                                     .object = npc->is_object ? npc->entry : 0});
        answer_say(inquiry, answer, asks_taker ? "answer.taker.absent" : "answer.giver.absent",
                   SLOTS({"quest", quest->title}, {"npc", npc->name}));
        return;
    }
}

int name_quest_contact(const struct inquiry *inquiry, name_index quests, struct answer *answer)
{
    const struct question *question = &inquiry->question;
    struct map log = {0};
    if (quests.count > 1) /* it only serves to choose */
        TRY(quest_log_load(inquiry->db, inquiry->arena, inquiry->asker.guid, &log));
    struct lead best = {0};
    int best_relevance = -1;
    FOR_EACH (entry, quests) {
        const struct quest *quest = entry->thing;
        npc_list contacts = contacts_for(inquiry, quest);
        struct lead lead = {.quest = quest, .giver = sight_nearest(inquiry, contacts, true)};
        int score = 2 * relevance(inquiry, quest, &log) + (lead.giver.npc != NULL);
        if (!lead.giver.npc)
            lead.giver = sight_nearest(inquiry, contacts, false);
        if (!quest->is_defunct && lead.giver.npc &&
            (score > best_relevance || (score == best_relevance && lead.giver.effort < best.giver.effort))) {
            best = lead;
            best_relevance = score;
        }
    }
    if (!best.quest) {
        name_absent_contact(inquiry, quests, answer);
        return 0;
    }
    struct answer_row row = row_for(inquiry, best.giver);
    row.quest = best.quest->id;
    row.title = best.quest->title;
    LIST_ADD(inquiry->arena, answer->rows, row);
    bool is_for_others =
        !quest_admits(best.quest, &inquiry->asker) || !sight(inquiry, best.giver.npc, true).npc;
    const char *topic = question->intent == ASKS_TAKER ? "answer.taker"
                        : is_for_others                ? "answer.giver.not_for_you"
                                                       : "answer.giver";
    answer_say(inquiry, answer, topic,
               SLOTS({"quest", best.quest->title}, {"npc", best.giver.npc->name},
                     {"way", directions_to(inquiry, best.giver)}));
    return 0;
}
