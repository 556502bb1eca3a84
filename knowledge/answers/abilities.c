#include "knowledge/answers/abilities.h"

#include "knowledge/answers/conditions.h"
#include "knowledge/answers/guide.h"
#include "knowledge/language/plain.h"
#include "pipeline/handler.h"

enum {
    PLACE = THING_PLACE,
    DUNGEON = THING_DUNGEON,
    CREATURE = THING_CREATURE,
    ITEM = THING_ITEM,
    QUEST = THING_QUEST,
    GOODS = THING_GOODS,
    SERVICE = THING_SERVICE,
    TRADE = THING_PROFESSION,
    CLASS = THING_CLASS,
    NUMBER = THING_NUMBER,
    CHARACTER = THING_CHARACTER,
    WHERE = PLACE | DUNGEON,
    WARE = ITEM | GOODS,
};

static const struct ability abilities[] = {
    {"whereabouts", CREATURE, WHERE, locate_creature, POINTS},
    {"whereabouts", PLACE, PLACE, locate_place, POINTS},
    {"whereabouts", DUNGEON, PLACE, locate_dungeon, POINTS},
    {"whereabouts", WARE, WHERE | NUMBER, name_any_source, POINTS | AT_LEVEL},
    {"whereabouts", QUEST, 0, locate_quest, POINTS | VERBATIM},
    {"whereabouts", QUEST, CREATURE, locate_objective, POINTS | VERBATIM},
    {"whereabouts", SERVICE | TRADE, PLACE | SERVICE | TRADE | CLASS, locate_service, POINTS},
    {"service", SERVICE | TRADE | CLASS, PLACE | SERVICE | TRADE | CLASS | GOODS, locate_service, POINTS},
    {"service", CREATURE, WHERE, locate_creature, POINTS},
    {"service", 0, PLACE | GOODS, locate_service},
    {"route", WHERE | CREATURE | QUEST, PLACE | SERVICE, tell_route, POINTS | VERBATIM},
    {"route", SERVICE, SERVICE | TRADE | CLASS, locate_service, POINTS},
    {"distance", WHERE | CREATURE | QUEST, PLACE, tell_distance, POINTS | VERBATIM},
    {"distance", SERVICE, PLACE | SERVICE | TRADE | CLASS, locate_service, POINTS},
    {"here", 0, 0, tell_here},
    {"side", CREATURE, 0, tell_temper, VERBATIM},
    {"side", PLACE, 0, tell_side, VERBATIM},
    {"side", 0, 0, tell_side, VERBATIM},
    {"zone", 0, PLACE | NUMBER, advise_on_zones, AT_LEVEL | VERBATIM},
    {"after", QUEST, 0, name_next_quest},
    {"after", PLACE, 0, advise_on_zones, VERBATIM},
    {"after", DUNGEON, 0, advise_on_dungeons},
    {"after", 0, NUMBER, advise_on_zones, AT_LEVEL | VERBATIM},
    {"lessons", 0, CLASS | NUMBER | SERVICE, tell_lessons, AT_LEVEL | VERBATIM},
    {"mount", 0, GOODS | NUMBER | SERVICE | PLACE, tell_riding, VERBATIM},

    {"advice", DUNGEON, 0, name_dungeon_quests, VERBATIM},
    {"advice", CREATURE, 0, name_quests_of, VERBATIM},
    {"advice", 0, PLACE | CLASS | NUMBER, advise, AT_LEVEL},
    {"dailies", 0, PLACE | TRADE, name_dailies, VERBATIM},
    {"log", 0, 0, tell_log, VERBATIM},
    {"progress", QUEST | ITEM | CREATURE, ITEM | CREATURE | NUMBER, tell_progress, VERBATIM},
    {"progress", 0, 0, tell_progress, VERBATIM},
    {"objective", QUEST | ITEM | CREATURE, ITEM | CREATURE, locate_objective, VERBATIM},
    {"objective", 0, 0, locate_objective, VERBATIM},
    {"taker", QUEST | ITEM | CREATURE, ITEM | NUMBER, name_taker},
    {"taker", 0, 0, name_taker},
    {"giver", QUEST | ITEM | CREATURE, 0, name_giver},
    {"before", QUEST, 0, name_earlier_quest},
    {"reward", QUEST | ITEM | CREATURE, 0, tell_reward, VERBATIM},
    {"reward", 0, 0, tell_reward, VERBATIM},

    {"dungeon", 0, PLACE | NUMBER, advise_on_dungeons, AT_LEVEL},
    {"heroics", 0, PLACE | NUMBER, advise_on_dungeons, AT_LEVEL},
    {"raids", 0, PLACE | NUMBER, advise_on_dungeons, AT_LEVEL},
    {"bosses", DUNGEON, 0, name_bosses, VERBATIM},
    {"bosses", 0, 0, name_bosses, VERBATIM},
    {"last_boss", DUNGEON, 0, name_bosses},
    {"last_boss", 0, 0, name_bosses},
    {"first_boss", DUNGEON, 0, name_bosses},
    {"first_boss", 0, 0, name_bosses},
    {"loot", CREATURE | DUNGEON, WARE | DUNGEON, name_loot, VERBATIM},
    {"loot", 0, 0, name_loot, VERBATIM},

    {"level", CREATURE, WHERE | NUMBER, tell_creature_level, VERBATIM},
    {"level", DUNGEON, NUMBER, tell_dungeon_level, VERBATIM},
    {"level", PLACE, NUMBER, tell_place_level, VERBATIM},
    {"level", QUEST, NUMBER, judge_quest, VERBATIM},
    {"level", ITEM, NUMBER, describe_item, VERBATIM},
    {"level", CHARACTER, 0, tell_character, VERBATIM},
    {"level", 0, 0, tell_place_level, VERBATIM},
    {"suits", CREATURE, WHERE | NUMBER, judge_creature, AT_LEVEL | VERBATIM},
    {"suits", DUNGEON, NUMBER, judge_dungeon, AT_LEVEL | VERBATIM},
    {"suits", PLACE, NUMBER, judge_place, AT_LEVEL | VERBATIM},
    {"suits", QUEST, NUMBER, judge_quest, AT_LEVEL | VERBATIM},
    {"suits", ITEM, NUMBER, describe_item, VERBATIM},
    {"suits", 0, NUMBER, judge_place, AT_LEVEL | VERBATIM},
    {"about", CREATURE, WHERE, describe_creature, VERBATIM},
    {"about", DUNGEON, 0, describe_dungeon, VERBATIM},
    {"about", PLACE, 0, describe_place, VERBATIM},
    {"about", QUEST, 0, describe_quest, VERBATIM},
    {"about", ITEM, 0, describe_item, VERBATIM},
    {"about", CHARACTER, 0, tell_character, VERBATIM},
    {"about", SERVICE | TRADE, PLACE | SERVICE | TRADE | CLASS, locate_service},
    {"about", 0, 0, describe_place, VERBATIM},
    {"ruler", PLACE, CREATURE, name_ruler},
    {"ruler", DUNGEON, 0, name_bosses},
    {"ruler", 0, CREATURE, name_ruler},
    {"rares", 0, WHERE, name_rares, VERBATIM},

    {"seller", WARE | TRADE, PLACE | NUMBER | SERVICE | GOODS, name_sellers, AT_LEVEL},
    {"seller", 0, PLACE | SERVICE, name_sellers},
    {"wares", CREATURE, WARE, name_wares, VERBATIM},
    {"price", WARE, PLACE | NUMBER | SERVICE, tell_price, VERBATIM},
    {"worth", ITEM, NUMBER | SERVICE, tell_worth, VERBATIM},
    {"dropper", WARE, WHERE | NUMBER | GOODS | TRADE, name_droppers},
    {"dropper", CREATURE, WHERE, locate_creature},
    {"supplier", WARE, WHERE | NUMBER | GOODS | TRADE, name_any_source, AT_LEVEL},
    {"supplier", QUEST, 0, name_giver},
    {"supplier", CREATURE, WHERE, locate_creature},
    {"gather", WARE, PLACE | NUMBER | TRADE, name_gathering},
    {"spend", ITEM, PLACE | NUMBER | SERVICE, name_token_takers},
    {"use", ITEM, NUMBER, tell_use},

    {"self", 0, CLASS | CHARACTER | CREATURE, tell_self, PERSONAL},
    {"self_level", 0, NUMBER, tell_own_level, PERSONAL | VERBATIM},
    {"self_home", 0, PLACE, tell_home, PERSONAL},
    {"self_pet", 0, CREATURE | CLASS, tell_pet, PERSONAL},
    {"self_gear", 0, WARE, tell_gear, PERSONAL | VERBATIM},
    {"self_guild", 0, 0, tell_guild, PERSONAL},
    {"self_trades", 0, TRADE, tell_trades, PERSONAL | VERBATIM},
    {"me", 0, CLASS | NUMBER, tell_asker, VERBATIM},
    {"hearth", 0, PLACE | ITEM, tell_hearth},
};

static const struct ability *ability_of(const struct inquiry *inquiry, struct offered_lookup offered)
{
    struct ability *ability = ARENA_NEW(inquiry->arena, struct ability);
    *ability = (struct ability){
        offered.lookup->question,   0,
        offered.lookup->heeds,      .flags = offered.lookup->reach & ASKED_OF_ONE_BOT ? PERSONAL : 0,
        .handler = offered.handler, .lookup = offered.lookup};
    return ability;
}

ability_list abilities_for(const struct inquiry *inquiry, const char *intent)
{
    ability_list found = {0};
    for (size_t i = 0; i < COUNT_OF(abilities); i++)
        if (text_equal(abilities[i].intent, intent))
            LIST_ADD(inquiry->arena, found, &abilities[i]);
    lookup_list lookups =
        found.count ? (lookup_list){0} : lookups_of(inquiry->arena, inquiry->settings->handlers);
    FOR_EACH (offered, lookups)
        if (text_equal(offered->lookup->question, intent))
            LIST_ADD(inquiry->arena, found, ability_of(inquiry, *offered));
    return found;
}

const struct ability *ability_by_words(const struct inquiry *inquiry, const char *line)
{
    struct arena *arena = inquiry->arena;
    lookup_list lookups = lookups_of(arena, inquiry->settings->handlers);
    FOR_EACH (offered, lookups) {
        const char *words = offered->lookup->question;
        if (words && strchr(words, ' ') && handler_is_on(offered->handler, inquiry->settings) &&
            find_phrase(plain_words(arena, line), plain_words(arena, words)))
            return ability_of(inquiry, *offered);
    }
    return NULL;
}

static void ask_which(const struct inquiry *inquiry, const struct mention *mention, struct answer *answer)
{
    enum { MOST_CHOICES = 3 };
    string_list names = {0};
    FOR_EACH (thing, mention->things) {
        if (names.count < MOST_CHOICES && !strings_have(names, thing->name)) {
            LIST_ADD(inquiry->arena, names, thing->name);
            LIST_ADD(inquiry->arena, answer->choices, *thing);
        }
    }
    const char *choices = answer_list(inquiry, names, "answer.or");
    SAY(names.count == 1 ? "answer.which.one" : "answer.which", {"name", choices}, {"choices", choices});
}

static bool is_lacking(const struct mention *mention)
{
    return mention && !mention->things.count;
}

/* Takes the place, the level and the size of the party from the qualifiers. False if one is not known. */
static bool narrow(struct inquiry *inquiry)
{
    enum { HIGHEST_LEVEL = 255 };
    struct question *question = &inquiry->question;
    mention_list all = question->qualifiers;
    question->qualifiers = (mention_list){0};
    FOR_EACH (mention, all) {
        if (is_lacking(mention))
            return false;
        const struct thing *thing = mention->things.items;
        bool may_be_level = thing->kind == THING_NUMBER && question->ability->flags & AT_LEVEL && thing->id;
        if (may_be_level && is_a_count(question, mention)) {
            inquiry->party_size = (int)thing->id;
            continue;
        }
        if (may_be_level)
            inquiry->asker.level = (int)MIN(thing->id, (uint32_t)HIGHEST_LEVEL);
        if (thing->kind & WHERE)
            inquiry->within = thing;
        LIST_ADD(inquiry->arena, question->qualifiers, *mention);
    }
    return true;
}

/* Only those for whom there is an answer are worth asking about. */
static int ask_back(struct inquiry inquiry, struct answer *answer)
{
    thing_list things = inquiry.question.subject->things;
    struct mention rivals = {0}, one = *inquiry.question.subject;
    inquiry.question.subject = &one;
    FOR_EACH (thing, things) {
        struct answer trial = {0};
        one.things = (thing_list){thing, 1, 1};
        if (rivals.things.count < 3)
            TRY(inquiry.question.ability->answer(&inquiry, &trial));
        if (trial.rows.count)
            LIST_ADD(inquiry.arena, rivals.things, *thing);
    }
    if (rivals.things.count)
        ask_which(&inquiry, &rivals, answer);
    return 0;
}

/* "Where are Hogger and Goldtooth" */
static int add_second_answer(const struct inquiry *inquiry, struct answer *answer)
{
    struct inquiry other = *inquiry;
    struct answer second = {0};
    other.question.subject = inquiry->question.second;
    if (!is_lacking(other.question.subject) && !other.question.subject->is_unclear)
        TRY(inquiry->question.ability->answer(&other, &second));
    answer->is_verbatim = true;
    if (!second.rows.count || !answer_both(inquiry, answer, answer->text, second.text)) {
        answer_both(inquiry, answer, answer->text, WORDS("answer.first_only", {0}));
        return 0;
    }
    FOR_EACH (row, second.rows)
        LIST_ADD(inquiry->arena, answer->rows, *row);
    FOR_EACH (thing, second.spoken_of)
        answer_mention(inquiry, answer, *thing);
    return 0;
}

int ability_run(const struct inquiry *inquiry, struct answer *answer)
{
    const struct question *question = &inquiry->question;
    const struct ability *ability = question->ability;
    struct inquiry narrowed = *inquiry;
    bool needs_world = !(ability->flags & PERSONAL) && ability->answer != tell_asker;
    if (is_lacking(question->subject) || (needs_world && !inquiry->world) || !narrow(&narrowed) ||
        has_unheeded_condition(inquiry))
        return 0;
    answer->is_verbatim = ability->flags & VERBATIM;
    if (question->subject && question->subject->is_unclear)
        return ask_back(narrowed, answer);
    TRY(ability->answer(&narrowed, answer));
    if (answer->rows.count && names_a_wing(question) && !(ability->flags & POINTS))
        answer_both(inquiry, answer, answer->text, WORDS("answer.all_wings", {0}));
    return answer->rows.count && question->second ? add_second_answer(&narrowed, answer) : 0;
}
