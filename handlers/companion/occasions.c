/* What each event is an occasion for. lines.txt has a topic for each. */
#include "handlers/companion/history.h"
#include "handlers/companion/reaction.h"
#include "knowledge/language/glossary.h"
#include "knowledge/world/peoples.h"
#include "knowledge/world/quests.h"
#include "pipeline/links.h"

#include <inttypes.h>

#define HEALERS "priest paladin druid shaman"
#define WEEK (7 * DAY)
#define LOADING_SCREEN (7 * SECOND)

/* Slots that outlive the function which gives them. */
#define WITH(...) .slots = slots_joined(batch->arena, SLOTS(__VA_ARGS__), NULL)

static const char *digits(struct batch *batch, int64_t number)
{
    return arena_printf(batch->arena, "%" PRId64, number);
}

/* NULL for the first time, and once nobody would still be counting. */
static const char *nth_time(struct batch *batch, const struct event *event)
{
    const char *topic = arena_printf(batch->arena, "ordinal.%" PRId64, times_so_far(batch, event));
    return topic_named(topic) ? line_for(batch->arena, topic, (struct choice){0}, NO_SLOTS) : NULL;
}

static struct reaction to_level(struct batch *batch, const struct event *event)
{
    enum { HIGHEST = 80 };
    int level = event->actor->level;
    return (struct reaction){"level",
                             level == HIGHEST ? "level.top"
                             : level % 10     ? NULL
                                              : "level.round",
                             ALWAYS, WITH({"level", digits(batch, level)})};
}

enum { WEAPON = 2, ARMOR = 4 }; /* classes of item */

static const char *who_would_use(const struct item *item)
{
    static const char *const weapons[] = {[0] = "warrior deathknight hunter shaman",
                                          [1] = "warrior deathknight paladin",
                                          [2] = "hunter",
                                          [3] = "hunter",
                                          [4] = "paladin shaman warrior priest",
                                          [5] = "paladin warrior shaman druid",
                                          [6] = "warrior hunter druid",
                                          [7] = "warrior rogue paladin deathknight",
                                          [8] = "warrior paladin deathknight",
                                          [10] = "mage priest warlock druid",
                                          [13] = "rogue shaman",
                                          [15] = "rogue warlock mage",
                                          [16] = "rogue warrior",
                                          [18] = "hunter",
                                          [19] = "mage warlock priest"};
    static const char *const armor[] = {[1] = "mage priest warlock",
                                        [2] = "rogue druid",
                                        [3] = "hunter shaman warrior",
                                        [4] = "warrior paladin deathknight",
                                        [6] = "warrior paladin shaman"};
    if (item->class_id == WEAPON && item->subclass < COUNT_OF(weapons))
        return weapons[item->subclass];
    return item->class_id == ARMOR && item->subclass < COUNT_OF(armor) ? armor[item->subclass] : NULL;
}

static struct reaction to_loot(struct batch *batch, const struct event *event)
{
    enum { UNCOMMON = 2, RARE = 3 };
    const struct loot *loot = event->item;
    if (loot->quality < (event->target ? RARE : UNCOMMON))
        return (struct reaction){0};
    const struct item *item = batch->world ? map_get(&batch->world->items_by_entry, KEY(loot->entry)) : NULL;
    struct text links = {.arena = batch->arena};
    if (is_safe_to_link(THING_ITEM, loot->name))
        links_add_item(&links, loot->entry, loot->quality, local_name(loot->name));
    if (event->target)
        return (struct reaction){"loot.mine", NULL,         OFTEN, WITH({"item", loot->name}),
                                 links.bytes, event->target};
    return (struct reaction){loot->quality > RARE    ? "loot.epic"
                             : loot->quality == RARE ? "loot.rare"
                                                     : "loot.uncommon",
                             item && item->class_id == WEAPON && who_would_use(item) && loot->quality <= RARE
                                 ? "loot.weapon"
                                 : NULL,
                             loot->quality >= RARE ? ALWAYS : SOMETIMES,
                             WITH({"item", loot->name}),
                             links.bytes,
                             .cares = item ? who_would_use(item) : NULL};
}

static struct reaction to_kill(struct batch *batch, const struct event *event)
{
    enum { MANY = 20, WORTH_COUNTING = 4 };
    const struct creature *prey = event->creature;
    int64_t times = times_so_far(batch, event);
    const char *nth = prey->boss && times <= WORTH_COUNTING ? nth_time(batch, event) : NULL;
    struct reaction reaction = {
        "kill", WITH({"creature", prey->name}, {"nth", nth}, {"number", digits(batch, times)})};
    if (prey->boss) {
        reaction.occasion = "boss";
        reaction.urge = ALWAYS;
        reaction.particular = nth ? "boss.again" : NULL;
    } else if (is_notable_kill(event)) {
        reaction.occasion = is_plain_elite(prey) ? "kill.elite" : "kill.rare";
        reaction.urge = is_plain_elite(prey) || times > 1 ? SOMETIMES : ALWAYS;
    } else if (times >= MANY && times % 10 == 0) {
        reaction.particular = "kill.many";
    }
    if (is_revenge(batch, event, prey->name)) {
        reaction.particular = "kill.revenge";
        reaction.urge = MAX(reaction.urge, OFTEN);
    }
    return reaction;
}

static struct reaction to_death(struct batch *batch, const struct event *event)
{
    const char *creature = event->creature ? event->creature->name : NULL;
    bool is_rout = event->place.battleground; /* where all die all the time */
    if (event_human(event) == event->actor)
        return (struct reaction){"pvp", is_revenge(batch, event, event->target->name) ? "pvp.revenge" : NULL,
                                 is_rout ? RARELY : OFTEN, WITH({"rival", event->target->name})};
    if (event->target->bot)
        return (struct reaction){is_companion(event, event->target) ? "death.mine" : NULL, NULL,
                                 is_rout ? RARELY : SOMETIMES, WITH({"creature", creature}),
                                 .speaker = event->target};
    if (!is_rout && is_party_falling(batch, event))
        return (struct reaction){"death.wipe", NULL, ALWAYS};
    const char *occasion = creature       ? "death"
                           : event->actor ? "death.pvp"
                                          : "death.accident",
               *nth = nth_time(batch, event);
    return (struct reaction){
        occasion, nth ? arena_printf(batch->arena, "%s.again", occasion) : NULL, is_rout ? SOMETIMES : ALWAYS,
        WITH({"creature", creature}, {"rival", event->actor ? event->actor->name : NULL}, {"nth", nth}),
        .cares = creature ? HEALERS : NULL};
}

static struct reaction to_join(struct batch *batch, const struct event *event)
{
    const struct character *member = event->target;
    if (!member->bot)
        return (struct reaction){member->guid == event->actor->guid ? NULL : "join.friend", NULL, OFTEN,
                                 WITH({"member", member->name})};
    int64_t apart = time_apart(batch, event, member);
    return (struct reaction){"join",
                             apart >= WEEK                   ? "join.reunion"
                             : apart >= 0 && apart < 4 * DAY ? "join.again"
                                                             : NULL,
                             ALWAYS, WITH({"time", line_duration(batch->arena, apart)}), .speaker = member};
}

static struct reaction to_leave(struct batch *batch, const struct event *event)
{
    (void)batch;
    return (struct reaction){event->target->bot ? "leave" : NULL, NULL, ALWAYS, .speaker = event->target,
                             .channel = IN_A_WHISPER};
}

static struct reaction to_login(struct batch *batch, const struct event *event)
{
    if (!event->companions.count || event->audience != AUDIENCE_PUBLIC)
        return (struct reaction){0};
    int64_t apart = INT64_MAX;
    FOR_EACH (companion, event->companions)
        apart = MIN(apart, time_apart(batch, event, companion));
    return (struct reaction){"login", apart >= WEEK ? "login.reunion" : NULL, OFTEN,
                             WITH({"time", line_duration(batch->arena, apart)}), .delay = LOADING_SCREEN};
}

static struct reaction to_quest(struct batch *batch, const struct event *event)
{
    enum { WELL_ABOVE = 4, A_HANDFUL = 5 };
    const struct quest *quest =
        batch->world ? map_get(&batch->world->quests_by_id, KEY((uint64_t)event_number(event, "quest")))
                     : NULL;
    const char *step = event_text(event, "step");
    int64_t done = times_so_far(batch, event);
    bool is_hard = quest && text_equal(step, "accepted") &&
                   (quest->is_for_a_group || quest->level >= event->actor->level + WELL_ABOVE);
    struct text links = {.arena = batch->arena};
    if (quest && is_safe_to_link(THING_QUEST, quest->title))
        links_add_quest(&links, quest->id, quest->level, local_name(quest->title));
    return (struct reaction){arena_printf(batch->arena, "quest.%s", step),
                             is_hard                         ? "quest.hard"
                             : done && done % A_HANDFUL == 0 ? "quest.many"
                                                             : NULL,
                             SOMETIMES,
                             WITH({"quest", quest ? quest->title : NULL}, {"number", digits(batch, done)}),
                             links.bytes};
}

static bool is_home_of(int race, uint32_t zone)
{
    static const uint32_t cradles[] = {0, 12, 14, 1, 141, 85, 215, 1, 14, 0, 3430, 3524}; /* by race */
    return (size_t)race < COUNT_OF(cradles) && cradles[race] &&
           (zone == cradles[race] || zone == capitals[capital_of(race)].zone);
}

static const char *kind_of_ground(const struct event *event)
{
    enum faction side = faction_of(event->actor->race);
    for (int race = 1; race <= LAST_RACE_OR_CLASS; race++)
        if (is_home_of(race, event->place.zone) && faction_of(race) != side)
            return "zone.enemy";
    FOR_EACH_UNTIL (capital, capitals, name)
        if (capital->zone == event->place.zone)
            return "zone.capital";
    return NULL;
}

static struct reaction to_zone(struct batch *batch, const struct event *event)
{
    if (!event->place.name)
        return (struct reaction){0};
    const char *killer = killer_last_time(batch, event), *nth = nth_time(batch, event);
    struct reaction reaction = {"zone", kind_of_ground(event), OFTEN,
                                WITH({"creature", killer}, {"nth", nth})};
    if (event->place.battleground) {
        reaction.occasion = "battleground";
    } else if (event->place.instance) {
        reaction.occasion = "dungeon";
        reaction.speaker = fellow_in_last_wipe(batch, event);
        reaction.particular = reaction.speaker ? "dungeon.wiped" : nth ? "dungeon.again" : NULL;
    } else if (killer) {
        reaction.particular = "zone.died";
    } else {
        FOR_EACH (companion, event->companions)
            reaction.speaker = is_home_of(companion->race, event->place.zone) ? companion : reaction.speaker;
        reaction.particular = reaction.speaker ? "zone.home" : reaction.particular;
    }
    return reaction;
}

static struct reaction to_the_rest(struct batch *batch, const struct event *event)
{
    if (event_is(event, "duel_over"))
        return (struct reaction){event_number(event, "won") ? "duel.won" : "duel.lost", NULL, OFTEN,
                                 WITH({"rival", event->target->name})};
    if (event_is(event, "achievement"))
        return (struct reaction){"achievement", NULL, SOMETIMES,
                                 WITH({"achievement", event_text(event, "name")})};
    if (event_is(event, "weather"))
        return (struct reaction){arena_printf(batch->arena, "weather.%s", event_text(event, "weather")), NULL,
                                 SOMETIMES, .cares = "shaman druid"};
    if (event_is(event, "flight"))
        return (struct reaction){arena_printf(batch->arena, "flight.%s", event_text(event, "step")), NULL,
                                 SOMETIMES};
    if (event_is(event, "emote"))
        return reaction_to_emote(event);
    if (event_is(event, "close_call"))
        return (struct reaction){event->kind, NULL, OFTEN, .cares = HEALERS};
    return (struct reaction){IS_ONE_OF(event->kind, "resurrect", "nightfall", "idle") ? event->kind : NULL,
                             NULL, event_is(event, "nightfall") ? OFTEN : SOMETIMES};
}

struct reaction reaction_to(struct batch *batch, const struct event *event)
{
    static const struct {
        const char *kind;
        struct reaction (*react)(struct batch *batch, const struct event *event);
    } by_kind[] = {{"level", to_level}, {"loot", to_loot},   {"kill", to_kill},
                   {"death", to_death}, {"join", to_join},   {"leave", to_leave},
                   {"login", to_login}, {"quest", to_quest}, {"zone", to_zone}};
    size_t i = 0;
    while (i < COUNT_OF(by_kind) && !event_is(event, by_kind[i].kind))
        i++;
    struct reaction reaction =
        i < COUNT_OF(by_kind) ? by_kind[i].react(batch, event) : to_the_rest(batch, event);
    return reaction.speaker || event->companions.count ? reaction : (struct reaction){0};
}
