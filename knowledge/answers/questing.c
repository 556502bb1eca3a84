/* One quest: who gives and takes it, what comes before and after it, and what it pays. */
#include "knowledge/answers/guide.h"

#include "knowledge/language/glossary.h"
#include <math.h>

/* Many quests share a title: one for each faction, or each step of a chain. */
static int relevance(const struct inquiry *inquiry, const struct quest *quest, const struct map *standings,
                     bool wants_giver)
{
    enum quest_standing standing = quest_standing(standings, quest->id);
    bool is_next = wants_giver ? quest_is_open_to(inquiry->world, quest, &inquiry->asker, standings)
                               : standing == IN_LOG;
    return 4 * is_next + 2 * quest_admits(quest, &inquiry->asker) + (standing != REWARDED);
}

static thing_list quests_meant(const struct inquiry *inquiry)
{
    const struct mention *subject = inquiry->question.subject;
    if (subject && subject->kind == THING_QUEST)
        return subject->things;
    thing_list quests = {0};
    const struct quest *quest = quest_in_question(inquiry);
    if (quest)
        LIST_ADD(inquiry->arena, quests, quest_thing(quest));
    return quests;
}

static void add_contact(const struct inquiry *inquiry, struct answer *answer, const struct quest *quest,
                        struct answer_row *row)
{
    row->quest = quest->id;
    row->title = answer_mention(inquiry, answer, quest_thing(quest));
}

/* One who is there only at times, such as in a holiday or after an event, has a name but no place. */
static void name_absent_contact(const struct inquiry *inquiry, struct answer *answer, thing_list quests,
                                bool wants_giver)
{
    FOR_EACH (thing, quests) {
        const struct quest *quest = thing->quest;
        npc_list contacts = wants_giver ? quest->givers : quest->takers;
        if (quest->is_defunct || !quest_admits(quest, &inquiry->asker))
            continue;
        const char *name = contacts.count ? answer_name(inquiry, answer, npc_thing(contacts.items[0])) : NULL;
        FOR_EACH (item, inquiry->world->items)
            if (!name && wants_giver && (*item)->starts_quest == quest->id)
                name = answer_name(inquiry, answer, item_thing(*item));
        if (!name)
            continue;
        add_contact(inquiry, answer, quest, &LIST_LAST(answer->rows));
        SAY(!contacts.count ? "answer.giver.item"
            : wants_giver   ? "answer.giver.absent"
                            : "answer.taker.absent",
            {"quest", quest->title}, {"npc", name}, {"item", name});
        return;
    }
}

static int name_contact(const struct inquiry *inquiry, struct answer *answer, bool wants_giver)
{
    thing_list quests = quests_meant(inquiry);
    struct map standings = {0};
    if (quests.count > 1) /* they only serve to choose */
        TRY(standings_load(inquiry->db, inquiry->arena, inquiry->asker.guid, &inquiry->log, &standings));
    const struct quest *best = NULL;
    struct sighting contact = {0};
    int best_relevance = -1;
    FOR_EACH (thing, quests) {
        npc_list contacts = wants_giver ? thing->quest->givers : thing->quest->takers;
        struct sighting sighting = sight_nearest(inquiry, contacts, true);
        int score = 2 * relevance(inquiry, thing->quest, &standings, wants_giver) + (sighting.npc != NULL);
        if (!sighting.npc)
            sighting = sight_nearest(inquiry, contacts, false);
        if (!thing->quest->is_defunct && sighting.npc &&
            (score > best_relevance || (score == best_relevance && sighting.effort < contact.effort))) {
            best = thing->quest;
            contact = sighting;
            best_relevance = score;
        }
    }
    if (!best) {
        name_absent_contact(inquiry, answer, quests, wants_giver);
        return 0;
    }
    add_contact(inquiry, answer, best, answer_sighting(inquiry, answer, contact));
    bool is_for_others = !quest_admits(best, &inquiry->asker) || !sight(inquiry, contact.npc, true).npc;
    SAY(!wants_giver    ? "answer.taker"
        : is_for_others ? "answer.giver.not_for_you"
                        : "answer.giver",
        {"quest", best->title}, {"npc", contact.npc->name},
        {"way", answer_way(inquiry, answer, contact.npc->name, contact.spot)});
    return 0;
}

int name_giver(const struct inquiry *inquiry, struct answer *answer)
{
    const struct thing *named = thing_asked(&inquiry->question, THING_QUEST);
    if (named && is_wanted(&inquiry->log, *named) && question_has(&inquiry->question, "asking") &&
        !question_has(&inquiry->question, "giving"))
        return locate_objective(inquiry, answer);

    return name_contact(inquiry, answer, true);
}

int name_taker(const struct inquiry *inquiry, struct answer *answer)
{
    return inquiry->question.subject || inquiry->log.entries.count ? name_contact(inquiry, answer, false)
                                                                   : tell_log(inquiry, answer);
}

int locate_quest(const struct inquiry *inquiry, struct answer *answer)
{
    return log_entry_of(&inquiry->log, quest_in_question(inquiry)) ? locate_objective(inquiry, answer)
                                                                   : name_giver(inquiry, answer);
}

static bool leads_to(const struct quest *earlier, const struct quest *later)
{
    FOR_EACH (id, later->prerequisites)
        if ((uint32_t)abs(*id) == earlier->id)
            return true;
    return earlier->next_in_chain == later->id;
}

/* Where a chain forks, the asker's own branch comes first. */
static int aptness(const struct inquiry *inquiry, const struct quest *asked, const struct quest *neighbour)
{
    return 2 * quest_admits(neighbour, &inquiry->asker) + (neighbour->id == asked->next_in_chain);
}

/* Says the quest with its giver, in a topic that also has the one that was asked about. */
static void name_neighbour(const struct inquiry *inquiry, struct answer *answer, const struct quest *asked,
                           bool wants_later, const char *topic)
{
    const struct quest *best = NULL;
    FOR_EACH (item, inquiry->world->quests) {
        const struct quest *quest = *item;
        if ((wants_later ? leads_to(asked, quest) : leads_to(quest, asked)) && !quest->is_defunct &&
            !was_told(inquiry, quest_thing(quest)) &&
            (!best || aptness(inquiry, asked, quest) > aptness(inquiry, asked, best)))
            best = quest;
    }
    if (!best) {
        answer_name(inquiry, answer, quest_thing(asked));
        SAY(arena_printf(inquiry->arena, "%s.none", topic), {"quest", asked->title});
        return;
    }
    const char *title = answer_name(inquiry, answer, quest_thing(best));
    struct sighting giver = sight_nearest(inquiry, best->givers, false);
    SAY(topic, {"quest", title},
        {"asked",
         text_equal(title, asked->title) ? title : answer_mention(inquiry, answer, quest_thing(asked))});
    if (giver.npc)
        SAY("answer.quest.from", {"line", answer->text},
            {"npc", answer_mention(inquiry, answer, npc_thing(giver.npc))},
            {"way", answer_way(inquiry, answer, giver.npc->name, giver.spot)});
}

/* Of a chain whose steps share a title, the step that the asker has reached. */
static int quest_reached(const struct inquiry *inquiry, const struct quest **reached)
{
    struct map standings;
    TRY(standings_load(inquiry->db, inquiry->arena, inquiry->asker.guid, &inquiry->log, &standings));
    *reached = quest_in_question(inquiry);
    FOR_EACH (thing, inquiry->question.subject->things)
        if (quest_standing(&standings, (*reached)->id) != IN_LOG && quest_standing(&standings, thing->id) &&
            (thing->quest->id > (*reached)->id || !quest_standing(&standings, (*reached)->id)))
            *reached = thing->quest;
    return 0;
}

int name_next_quest(const struct inquiry *inquiry, struct answer *answer)
{
    const struct quest *quest;
    TRY(quest_reached(inquiry, &quest));
    name_neighbour(inquiry, answer, quest, true, "answer.quest.next");
    return 0;
}

int name_earlier_quest(const struct inquiry *inquiry, struct answer *answer)
{
    const struct quest *quest = quest_in_question(inquiry);
    if (inquiry->asker.level < quest->least_level)
        return judge_quest(inquiry, answer);
    name_neighbour(inquiry, answer, quest, false, "answer.quest.earlier");
    return 0;
}

static const char *items_named(const struct inquiry *inquiry, struct answer *answer, id_list ids,
                               const char *last_topic)
{
    string_list names = {0};
    FOR_EACH (id, ids) {
        struct thing item = world_thing(inquiry->world, THING_ITEM, (uint32_t)*id);
        if (item.kind)
            LIST_ADD(inquiry->arena, names, answer_mention(inquiry, answer, item));
    }
    return answer_list(inquiry, names, last_topic);
}

int tell_reward(const struct inquiry *inquiry, struct answer *answer)
{
    const struct quest *quest = quest_in_question(inquiry);
    if (!quest || (quest->money <= 0 && !quest->rewards.count && !quest->choices.count))
        return 0;
    const char *title = answer_name(inquiry, answer, quest_thing(quest));
    const char *choice = items_named(inquiry, answer, quest->choices, "answer.or");
    const char *parts[] = {
        quest->money > 0 ? line_money(inquiry->arena, quest->money) : NULL,
        items_named(inquiry, answer, quest->rewards, "answer.and"),
        quest->choices.count > 1 && choice ? WORDS("answer.reward.choice", {"items", choice}) : choice};
    string_list rewards = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            LIST_ADD(inquiry->arena, rewards, parts[i]);
    if (rewards.count)
        SAY("answer.reward", {"quest", title}, {"rewards", answer_list(inquiry, rewards, "answer.and")});
    return 0;
}

int describe_quest(const struct inquiry *inquiry, struct answer *answer)
{
    const struct quest *quest = quest_in_question(inquiry);
    /* A name may stay English, but a sentence may not. */
    if (!*quest->summary ||
        (!is_like_english(language_now()) && local_name(quest->summary) == quest->summary))
        return locate_quest(inquiry, answer);
    SAY("answer.quest.summary", {"quest", answer_name(inquiry, answer, quest_thing(quest))},
        {"summary", quest->summary});
    return 0;
}

int judge_quest(const struct inquiry *inquiry, struct answer *answer)
{
    enum { LEVELS_BELOW = 3, LEVELS_ABOVE = 5 };
    const struct quest *quest = quest_in_question(inquiry);
    int level = quest->level > 0 ? quest->level : MAX(inquiry->asker.level, quest->least_level);
    const char *facts =
        WORDS(quest->is_for_a_group ? "answer.quest.level.group" : "answer.quest.level",
              {"quest", answer_name(inquiry, answer, quest_thing(quest))}, {"level", figure(inquiry, level)},
              {"least", figure(inquiry, MAX(quest->least_level, 1))});
    answer_both(
        inquiry, answer, facts,
        text_equal(inquiry->question.intent, "level")
            ? NULL
            : level_verdict(inquiry, MAX(quest->least_level, level - LEVELS_BELOW), level + LEVELS_ABOVE));
    return 0;
}
