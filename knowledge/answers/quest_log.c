/* The quests that the asker has: what is left of each, and where to go for it. */
#include "knowledge/answers/guide.h"

#include <math.h>

static struct thing target_of(const struct inquiry *inquiry, const struct quest *quest, int objective)
{
    int32_t entry = objective >= 0 && objective < OBJECTIVES ? quest->objectives[objective].entry : 0;
    if (entry < 0)
        return npc_thing(map_get(&inquiry->world->objects_by_entry, KEY((uint64_t) - (int64_t)entry)));
    return world_thing(inquiry->world, objective < KILL_OBJECTIVES ? THING_CREATURE : THING_ITEM,
                       (uint32_t)entry);
}

static int still_needed(const struct inquiry *inquiry, const struct quest *quest, int objective)
{
    const struct log_entry *entry = log_entry_of(&inquiry->log, quest);
    if (!quest->objectives[objective].entry || (entry && entry->is_complete))
        return 0;
    return MAX(MAX(quest->objectives[objective].count, 1) - (entry ? entry->done[objective] : 0), 0);
}

/* The quest's own mark says where, and what stands there says who. */
static struct step_in_quest step_for(const struct inquiry *inquiry, const struct quest *quest, int objective,
                                     bool names_source)
{
    enum { BY_THE_MARK = 400 };
    struct step_in_quest step = {objective};
    FOR_EACH (mark, quest->marks) {
        bool is_errand = objective == OBJECTIVES && mark->objective != TURN_IN;
        struct sighting there = sight_spot(inquiry, mark->spot);
        if ((mark->objective == objective || is_errand) &&
            (!step.is_placed || there.effort < step.where.effort))
            step = (struct step_in_quest){objective, there, true};
    }
    struct thing target = target_of(inquiry, quest, objective);
    struct sighting source = {0};
    if (target.kind == THING_CREATURE)
        source = sight(inquiry, target.npc, false);
    else if (target.kind && (names_source || !step.is_placed))
        source = source_near(inquiry, target.item, step.is_placed ? &step.where.spot : inquiry->spot);
    if (source.npc && (!step.is_placed || target.kind == THING_CREATURE || !is_open_world(source.spot)))
        step = (struct step_in_quest){objective, sight_spot(inquiry, source.spot), true};
    if (source.npc &&
        (spot_distance(source.spot, step.where.spot) <= BY_THE_MARK || source.npc->spots.count > 1))
        step.where.npc = source.npc;
    return step;
}

/* If the question names an item or a creature, it is about that objective. */
static bool is_objective_meant(const struct inquiry *inquiry, const struct quest *quest, int objective)
{
    const struct thing *named = thing_asked(&inquiry->question, THING_ITEM | THING_CREATURE);
    return !named || !quest_wants(quest, *named) || quest->objectives[objective].entry == (int32_t)named->id;
}

static struct step_in_quest find_step(const struct inquiry *inquiry, const struct quest *quest,
                                      bool names_source)
{
    const struct log_entry *entry = log_entry_of(&inquiry->log, quest);
    struct step_in_quest best = {TURN_IN};
    bool has_objectives = false;
    for (int i = 0; i < OBJECTIVES; i++) {
        has_objectives |= quest->objectives[i].entry != 0;
        if (!still_needed(inquiry, quest, i) || !is_objective_meant(inquiry, quest, i))
            continue;
        struct step_in_quest step = step_for(inquiry, quest, i, names_source);
        if (best.objective == TURN_IN ||
            (step.is_placed && (!best.is_placed || step.where.effort < best.where.effort)))
            best = step;
    }
    if (!has_objectives && !(entry && entry->is_complete))
        best = step_for(inquiry, quest, OBJECTIVES, false);
    if (best.is_placed)
        return best;

    /* A letter to deliver is an objective with no place of its own. */
    struct sighting taker = sight_nearest(inquiry, quest->takers, false);
    bool is_delivery = best.objective == TURN_IN || best.objective == OBJECTIVES ||
                       (best.objective >= KILL_OBJECTIVES && quest->objectives[best.objective].count <= 1 &&
                        !quest->dungeon);
    return is_delivery ? (struct step_in_quest){TURN_IN, taker, taker.npc} : best;
}

struct step_in_quest next_step(const struct inquiry *inquiry, const struct quest *quest)
{
    return find_step(inquiry, quest, false);
}

/* "4 Gold Dust". NULL if the objective has no name. */
static const char *need_words(const struct inquiry *inquiry, struct answer *answer, const struct quest *quest,
                              int objective)
{
    struct thing target = target_of(inquiry, quest, objective);
    if (!target.kind)
        return NULL;
    int count = still_needed(inquiry, quest, objective);
    const struct log_entry *entry = log_entry_of(&inquiry->log, quest);
    const char *topic = entry && entry->done[objective] ? "answer.need.more"
                        : count > 1                     ? "answer.need"
                                                        : "answer.bare";
    return WORDS(topic, {"number", figure(inquiry, count)},
                 {"name", answer_mention(inquiry, answer, target)});
}

void tell_step(const struct inquiry *inquiry, struct answer *answer, const struct quest *quest)
{
    struct step_in_quest step = find_step(inquiry, quest, true);
    if (!step.is_placed && !*quest->summary)
        return;
    const char *title = answer_name(inquiry, answer, quest_thing(quest));
    const struct npc *npc = step.where.npc;
    const char *name = answer_mention(inquiry, answer, npc_thing(npc)),
               *need = need_words(inquiry, answer, quest, step.objective);
    const char *way =
        step.is_placed ? answer_way(inquiry, answer, npc ? name : title, step.where.spot) : NULL;
    const struct log_entry *entry = log_entry_of(&inquiry->log, quest);
    const char *topic = !way ? "answer.quest.summary"
                        : step.objective == TURN_IN
                            ? (entry && entry->is_complete ? "answer.step.hand_in" : "answer.step.visit")
                        : !need                                    ? "answer.step.go"
                        : npc && step.objective >= KILL_OBJECTIVES ? "answer.step.loot"
                                                                   : "answer.step.find";
    SAY(topic, {"quest", title}, {"npc", name}, {"need", need}, {"way", way}, {"summary", quest->summary});
}

/* One that the item or creature is wanted for, itself or as what drops an item. */
static bool is_after(const struct inquiry *inquiry, const struct quest *quest, struct thing thing)
{
    bool drops = false;
    for (int i = KILL_OBJECTIVES; thing.kind == THING_CREATURE && i < OBJECTIVES; i++) {
        stock_list rows = quest->objectives[i].entry
                              ? stock_with(&inquiry->world->stock[LOOT], quest->objectives[i].entry)
                              : (stock_list){0};
        FOR_EACH (row, rows)
            drops |= row->list == thing.npc->loot_id;
    }
    return drops || quest_wants(quest, thing);
}

static const struct quest *quest_after(const struct inquiry *inquiry, thing_list things)
{
    FOR_EACH (thing, things)
        FOR_EACH (entry, inquiry->log.entries)
            if (is_after(inquiry, entry->quest, *thing))
                return entry->quest;
    struct thing thing = things.items[0];
    if (thing.kind == THING_CREATURE)
        return thing.npc->sought_for;
    FOR_EACH (quest, inquiry->world->quests)
        if (quest_wants(*quest, thing) && !(*quest)->is_defunct && quest_admits(*quest, &inquiry->asker))
            return *quest;
    return NULL;
}

/* What is to be handed in comes first for that question, and last for any other. */
static const struct quest *nearest_in_log(const struct inquiry *inquiry)
{
    enum { OTHER_STATE = 1000000 };
    bool wants_complete = text_equal(inquiry->question.intent, "taker");
    const struct quest *best = NULL;
    double least = INFINITY;
    FOR_EACH (entry, inquiry->log.entries) {
        struct step_in_quest step = next_step(inquiry, entry->quest);
        double effort = (step.is_placed ? step.where.effort : OTHER_STATE / 2.0) +
                        (entry->is_complete == wants_complete ? 0 : OTHER_STATE);
        if (effort < least && !was_told(inquiry, quest_thing(entry->quest))) {
            least = effort;
            best = entry->quest;
        }
    }
    return best;
}

const struct quest *quest_in_question(const struct inquiry *inquiry)
{
    const struct mention *subject = inquiry->question.subject;
    return !subject                       ? nearest_in_log(inquiry)
           : subject->kind == THING_QUEST ? subject->things.items[0].quest
                                          : quest_after(inquiry, subject->things);
}

int locate_objective(const struct inquiry *inquiry, struct answer *answer)
{
    const struct mention *subject = inquiry->question.subject;
    if (subject && subject->kind == THING_CREATURE)
        return locate_creature(inquiry, answer);
    const struct quest *quest = quest_in_question(inquiry);
    if (quest)
        tell_step(inquiry, answer, quest);
    return subject ? 0 : answer->text ? 0 : tell_log(inquiry, answer);
}

int tell_log(const struct inquiry *inquiry, struct answer *answer)
{
    enum { MOST_NAMED = 6 };
    thing_list open = {0}, ready = {0};
    FOR_EACH (entry, inquiry->log.entries)
        LIST_ADD(inquiry->arena, *(entry->is_complete ? &ready : &open), quest_thing(entry->quest));
    const char *to_hand_in = answer_names(inquiry, answer, ready, open.count ? MOST_NAMED / 3 : MOST_NAMED);
    const char *to_do = answer_names(inquiry, answer, open, MOST_NAMED - answer->rows.count);
    const char *count = line_count(inquiry->arena, (int64_t)inquiry->log.entries.count, "quest");
    const char *topic = to_do && to_hand_in ? "answer.log.both"
                        : to_do             ? "answer.log.open"
                        : to_hand_in        ? "answer.log.ready"
                                            : "answer.log.empty";
    if (answer->rows.count || !inquiry->log.entries.count)
        SAY(topic, {"quests", count}, {"open", to_do}, {"ready", to_hand_in});
    return 0;
}

int tell_progress(const struct inquiry *inquiry, struct answer *answer)
{
    if (!inquiry->question.subject && inquiry->log.entries.count != 1 &&
        !question_has(&inquiry->question, "local"))
        return tell_log(inquiry, answer);
    const struct quest *quest = quest_in_question(inquiry);
    FOR_EACH (mention, inquiry->question.qualifiers)
        if (quest && mention->kind & WORLD_THINGS && !is_after(inquiry, quest, mention->things.items[0]))
            quest = NULL;
    if (!quest)
        return 0;
    struct answer counted = {0};
    const char *title = answer_name(inquiry, &counted, quest_thing(quest));
    string_list needs = {0};
    for (int i = 0; i < OBJECTIVES; i++) {
        const char *need = still_needed(inquiry, quest, i) ? need_words(inquiry, &counted, quest, i) : NULL;
        if (need)
            LIST_ADD(inquiry->arena, needs, need);
    }
    if (!needs.count) {
        tell_step(inquiry, answer, quest);
        return 0;
    }
    counted.is_verbatim = true;
    *answer = counted;
    SAY(log_entry_of(&inquiry->log, quest) ? "answer.progress" : "answer.progress.not_taken",
        {"quest", title}, {"needs", answer_list(inquiry, needs, "answer.and")});
    return 0;
}
