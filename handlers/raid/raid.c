/* Rumors, then waves from a camp, then their leader. The town holds if the leader dies in time. */
#include "handlers/handler.h"
#include "handlers/raid/casting.h"
#include "knowledge/language/glossary.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/crowd.h"
#include "knowledge/people/readers.h"
#include "knowledge/stories/narration.h"

#define BETWEEN_WAVES (20 * SECOND)
#define DESERTED_AFTER (2 * MINUTE)

enum { LEADER = 0 };                               /* its number among the raiders, who count from 1 */
enum { RAIDER_HEALTH = 100, LEADER_HEALTH = 300 }; /* percent */
enum { STRAGGLERS = 1, MOST_WITNESSES = 12, FIELD_YARDS = 60 };

enum { FEARED, HELD, FELL, AVENGED };
static const struct fact_kind facts[] = {
    [FEARED] = {"raid_feared", .importance = 5},
    [HELD] = {"raid_held", .importance = 9, .head_start = 8 * HOUR, .approval = 15},
    [FELL] = {"raid_fell", .importance = 8, .head_start = 8 * HOUR},
    [AVENGED] = {"raid_avenged", .importance = 9, .head_start = 8 * HOUR, .approval = 15},
    {0},
};

static id_list note_ids(struct arena *arena, const struct episode *episode, const char *key)
{
    return ids_from_text(arena, note_text(episode, key));
}

static void note_add_id(struct arena *arena, struct episode *episode, const char *key, uint64_t id)
{
    id_list ids = note_ids(arena, episode, key);
    ids_add_once(arena, &ids, id);
    note_set(arena, episode, key, ids_to_text(arena, ids));
}

static const struct slot *slots_of(struct arena *arena, const struct episode *episode,
                                   const struct slot *more)
{
    return slots_joined(arena, more,
                        SLOTS({"town", episode->town}, WORD_SLOT("host", note_text(episode, "host")),
                              {"chief", note_text(episode, "chief")}));
}

/* Its own human, wherever they are, and the others who are there. */
static bool follows_raid(struct arena *arena, const struct episode *episode, const struct presence_row *human)
{
    return human->scene.actor->guid == episode->human.guid || is_at_raid(arena, episode, human);
}

/* `pin` names a note, or is NULL. */
static void tell_all(struct batch *batch, const struct episode *episode, presence_rows present,
                     const char *topic, const struct slot *more, const char *pin)
{
    struct spot spot = spot_of_direction(pin ? note_text(episode, pin) : NULL);
    FOR_EACH (presence, present)
        if (follows_raid(batch->arena, episode, presence))
            narrate(batch, episode, presence->scene.actor, topic, slots_of(batch->arena, episode, more),
                    pin ? &spot : NULL);
}

/* The bots around the humans saw it, and word gets round the zone at once. */
static int add_fact(struct batch *batch, const struct episode *episode, presence_rows present, size_t kind,
                    struct named hero)
{
    struct fact fact =
        fact_of_story(batch, episode, &facts[kind], hero, (struct named){.name = episode->town});
    character_list locals;
    TRY(crowd_locals(batch->db, batch->arena, &episode->human, (uint32_t)note_number(episode, "zone"),
                     &locals));
    FOR_EACH (presence, present)
        FOR_EACH (bot, presence->scene.near)
            if (is_at_raid(batch->arena, episode, presence))
                ids_add_once(batch->arena, &fact.witnesses, persona_of(bot));
    FOR_EACH (local, locals)
        if (fact.witnesses.count < MOST_WITNESSES)
            ids_add_once(batch->arena, &fact.witnesses, persona_of(local));
    fact.text = note_text(episode, "host");
    fact.story.place = NULL;
    struct spot gate = spot_of_direction(note_text(episode, "gate"));
    fact.where = (struct place){gate.map, .zone = (uint32_t)note_number(episode, "zone"), gate.x, gate.y,
                                .is_given = true};
    fact.humans = kind == FEARED ? (id_list){0} : note_ids(batch->arena, episode, "defenders");
    batch_add_fact(batch, fact);
    if (kind != FEARED || !locals.count)
        return 0;
    return narrate_as(batch, episode, locals.items[episode->id % locals.count], command_in("general"),
                      "raid.rumor", slots_of(batch->arena, episode, NULL));
}

/* Returns the one whom gossip credits: the raid's own human if they fought, or else the first who did. */
static int pay_defenders(struct batch *batch, const struct episode *episode, const char *topic, int percent,
                         struct named *hero)
{
    int64_t level = note_number(episode, "level");
    struct rows defenders;
    TRY(db_query(batch->db, batch->arena, &defenders,
                 "SELECT guid, name, race, class, level, bot FROM hearsay_characters WHERE persona IN (?)"
                 " ORDER BY guid <> ?, guid",
                 note_ids(batch->arena, episode, "defenders"), episode->human.guid));
    FOR_EACH (row, defenders) {
        struct character defender = character_from_row(row);
        *hero = hero->name ? *hero : named(&defender);
        TRY(reward(batch, episode, &defender, topic, slots_of(batch->arena, episode, NULL),
                   batch->settings->raid_reward * level * level * percent / 100));
    }
    return 0;
}

static int conclude(struct batch *batch, struct episode *episode, presence_rows present)
{
    bool had_fallen = episode_is(episode, "fallen");
    struct named hero = {0};
    TRY(pay_defenders(batch, episode, had_fallen ? "raid.mail.avenged" : "raid.mail.held",
                      had_fallen ? 50 : 100, &hero));
    tell_all(batch, episode, present, had_fallen ? "raid.avenged" : "raid.held", NULL, NULL);
    episode_end(episode, had_fallen ? "avenged" : "held", NULL, batch->now);
    return add_fact(batch, episode, present, had_fallen ? AVENGED : HELD, hero);
}

static void tell_of_missing(struct batch *batch, const struct episode *episode,
                            const struct character *reader, string_list names)
{
    WRITING_TO(batch, persona_of(reader), reader->name);
    struct text missing = {.arena = batch->arena};
    FOR_EACH (name, names)
        text_addf(&missing, "%s%s", missing.length ? ", " : "", local_name(*name));
    narrate(
        batch, episode, reader, "raid.missing",
        slots_of(batch->arena, episode,
                 SLOTS({"missing", missing.bytes}, DURATION_SLOT("wait", batch->settings->raid_recovery))),
        NULL);
}

static int fall(struct batch *batch, struct episode *episode, presence_rows present)
{
    string_list directions = {0}, names = {0};
    struct text lines = {.arena = batch->arena};
    TRY(choose_the_missing(batch, episode, &directions, &names));
    FOR_EACH (direction, directions)
        text_addf(&lines, "%s%s", lines.length ? "\n" : "", *direction);
    note_set(batch->arena, episode, "missing", lines.bytes);
    tell_all(batch, episode, present, "raid.fell", NULL, NULL);
    FOR_EACH (presence, present)
        if (names.count && follows_raid(batch->arena, episode, presence))
            tell_of_missing(batch, episode, presence->scene.actor, names);
    tell_all(batch, episode, present, "raid.hunt", SLOTS({"chief", note_text(episode, "chief")}), "camp");
    TRY(pay_defenders(batch, episode, "raid.mail.fell", 50, &(struct named){0}));
    TRY(add_fact(batch, episode, present, FELL, (struct named){0}));
    /* Only tests/faults/verdict.py reads this, to check who was paid. */
    note_set(batch->arena, episode, "paid_at_fall", note_text(episode, "defenders"));
    note_set(batch->arena, episode, "defenders", NULL);
    episode_hire(batch->arena, episode, NULL);
    episode_step(episode, "fallen", batch->now);
    return 0;
}

/* The wave after the last is the leader alone. A straggler holds nothing up, since it may be stuck. */
static void send_wave(struct batch *batch, struct episode *episode, presence_rows present)
{
    int64_t wave = note_number(episode, "wave"), waves = note_number(episode, "waves");
    int64_t alive =
        wave * note_number(episode, "wave_size") - (int64_t)note_ids(batch->arena, episode, "slain").count;
    if (wave > waves ||
        (wave && (alive > STRAGGLERS || batch->now - note_number(episode, "wave_at") < BETWEEN_WAVES)))
        return;
    note_set_number(batch->arena, episode, "wave", ++wave);
    note_set_number(batch->arena, episode, "wave_at", batch->now);
    int64_t left = episode->stepped_at + batch->settings->raid_length - batch->now;
    if (wave > waves)
        tell_all(batch, episode, present, "raid.leader",
                 SLOTS({"chief", note_text(episode, "chief")}, DURATION_SLOT("wait", left)), "camp");
    else
        tell_all(batch, episode, present, wave == 1 ? "raid.attack" : "raid.wave",
                 SLOTS({"town", episode->town}, DURATION_SLOT("wait", left),
                       {"wave", arena_printf(batch->arena, "%" PRId64, wave)},
                       {"waves", note_text(episode, "waves")}),
                 wave == 1 ? "gate" : NULL);
}

static void direct_raider(struct text *lines, const struct episode *episode, int64_t number, uint64_t entry)
{
    text_addf(lines, "raider %" PRId64 " %" PRIu64 " %d %s %s\n", number, entry,
              number == LEADER ? LEADER_HEALTH : RAIDER_HEALTH, note_text(episode, "camp"),
              note_text(episode, number == LEADER ? "camp" : "gate"));
}

static void direct_attack(struct text *lines, const struct episode *episode)
{
    id_list entries = note_ids(lines->arena, episode, "raiders"),
            slain = note_ids(lines->arena, episode, "slain");
    int64_t wave = note_number(episode, "wave"), waves = note_number(episode, "waves");
    for (int64_t number = 1; entries.count && number <= MIN(wave, waves) * note_number(episode, "wave_size");
         number++)
        if (!ids_have(slain, (uint64_t)number))
            direct_raider(lines, episode, number, entries.items[(size_t)number % entries.count]);
    if (wave > waves)
        direct_raider(lines, episode, LEADER, (uint64_t)note_number(episode, "leader"));
}

/* The missing come back at even steps, the last as the recovery ends. */
static void direct_ruin(struct text *lines, const struct episode *episode, int64_t so_far, int64_t recovery)
{
    string_list missing = {0};
    id_list spared = note_ids(lines->arena, episode, "spared");
    const char *all = note_text(episode, "missing");
    for (char *rest = all ? arena_strdup(lines->arena, all) : NULL; rest;)
        LIST_ADD(lines->arena, missing, strsep(&rest, "\n"));
    for (size_t i = (size_t)(MAX(so_far, 0) * (int64_t)missing.count / recovery); i < missing.count; i++)
        if (!ids_have(spared, strtoull(strchr(missing.items[i], ' '), NULL, 10)))
            text_addf(lines, "%s\n", missing.items[i]);
    direct_raider(lines, episode, LEADER, (uint64_t)note_number(episode, "leader"));
}

/* A defender is a human of the town's side who fights where the raiders are: on the line of their march, or
 * once the town has fallen, at their camp. */
static void count_fighter(struct arena *arena, struct episode *episode, const struct character *human,
                          const struct place *place)
{
    struct spot here = *spot_of(arena, place), camp = spot_of_direction(note_text(episode, "camp"));
    struct spot goal = episode_is(episode, "fallen") ? camp : spot_of_direction(note_text(episode, "gate"));
    double detour = spot_distance(camp, here) + spot_distance(here, goal) - spot_distance(camp, goal);
    enum faction side = (enum faction)note_number(episode, "side");
    if (detour <= 2 * FIELD_YARDS && (!side || side == faction_of(human->race)))
        note_add_id(arena, episode, "defenders", persona_of(human));
}

/* Returns whether anyone is there at all. Only the fight in which the leader dies avenges a fallen town. */
static bool watch_humans(struct batch *batch, struct episode *episode, presence_rows present)
{
    bool has_anyone = false;
    bool counts = episode_is(episode, "attacking") || note_text(episode, "leader_slain");
    FOR_EACH (presence, present) {
        const struct event *scene = &presence->scene;
        has_anyone |= follows_raid(batch->arena, episode, presence);
        if (counts && presence->combat_at > MAX(episode->stepped_at, batch->now - PRESENCE_LIFETIME) &&
            !text_equal(event_text(scene, "busy"), "dead"))
            count_fighter(batch->arena, episode, scene->actor, &scene->place);
    }
    return has_anyone;
}

static int move_on(struct batch *batch, struct episode *episode, presence_rows present)
{
    const struct settings *settings = batch->settings;
    int64_t waited = batch->now - episode->stepped_at;
    if (episode_is(episode, FIRST_STEP)) {
        TRY(add_fact(batch, episode, present, FEARED, (struct named){0}));
        tell_all(batch, episode, present, "raid.warning",
                 SLOTS(DURATION_SLOT("wait", settings->raid_warning)), NULL);
        note_set(batch->arena, episode, "warned", "1");
        episode_step(episode, "rumored", batch->now);
    } else if (episode_is(episode, "rumored") && waited >= settings->raid_warning) {
        episode_step(episode, "attacking", batch->now);
        TRY(call_militia(batch, episode));
    } else if (note_text(episode, "leader_slain")) {
        return conclude(batch, episode, present);
    } else if (episode_is(episode, "attacking") && waited >= settings->raid_length) {
        return fall(batch, episode, present);
    } else if (episode_is(episode, "fallen") && waited >= settings->raid_recovery) {
        tell_all(batch, episode, present, "raid.recovered", NULL, NULL);
        episode_end(episode, "fell", NULL, batch->now);
    }
    if (episode_is(episode, "attacking"))
        send_wave(batch, episode, present);
    return 0;
}

static int tend(struct batch *batch, struct episode *episode, presence_rows present)
{
    bool is_watched = watch_humans(batch, episode, present);
    int64_t deserted_at = note_number(episode, "deserted_at");
    note_set_number(batch->arena, episode, "deserted_at",
                    is_watched    ? 0
                    : deserted_at ? deserted_at
                                  : batch->now);
    int r = check_bystanders(batch, episode, present);
    if (r >= 0 && !episode_is(episode, "fallen") && deserted_at && batch->now - deserted_at >= DESERTED_AFTER)
        r = errorf(-ESRCH, "no human was left to see it");
    if (r == -ESRCH) {
        episode_call_off(batch, episode, "called off", arena_strdup(batch->arena, error_message()));
        return 0;
    }
    TRY(r);
    TRY(move_on(batch, episode, present));

    struct text lines = {.arena = batch->arena};
    if (episode_is(episode, "attacking"))
        direct_attack(&lines, episode);
    if (episode_is(episode, "fallen"))
        direct_ruin(&lines, episode, batch->now - episode->stepped_at, batch->settings->raid_recovery);
    episode->directions = episode->is_live && !episode_is(episode, "rumored") ? text_string(&lines) : NULL;
    return 0;
}

static int hear(struct batch *batch, struct episode *episode, const struct event *event)
{
    uint64_t part = (uint64_t)event_number(event, "part");
    if (is_report_of(event, "slain") && part == LEADER)
        note_set(batch->arena, episode, "leader_slain", "1");
    else if (is_report_of(event, "slain") || is_report_of(event, "spared"))
        note_add_id(batch->arena, episode, is_report_of(event, "slain") ? "slain" : "spared", part);
    /* A fight can be over between two looks at the humans. */
    const struct character *human = event_is(event, "kill") ? event_human(event) : NULL;
    if (human && episode->directions &&
        (event->creature->entry == note_number(episode, "leader") ||
         (episode_is(episode, "attacking") &&
          ids_have(note_ids(batch->arena, episode, "raiders"), event->creature->entry))))
        count_fighter(batch->arena, episode, human, &event->place);
    return 0;
}

static const struct plot plot = {
    "raid", .is_stormy = true, .takes_town = true, .gap = 2 * DAY, cast_raid, tend, hear};

HANDLER(raid, .plot = &plot, .facts = facts, .on = HOOKS({"story"}, {"kill"}), .store = plot_hear,
        .jobs = PLOT_JOBS(),
        .lookups = LOOKUPS(
            {"raid list", "List the towns that can be raided, and check their files.", ON_COMMAND_LINE,
             .run = list_raids,
             .columns = TABLE_COLUMNS({"TOWN", "town"}, {"FILE", "file"}, {"STATE", "state", AS_STATE},
                                      {"ERROR", "error"}, {"RAIDERS (LEVEL)", "hosts"}),
             .about = "Raids on towns",
             .examples = EXAMPLES({"",
                                   "See which towns lack a baseline, and whether your own raids load"})}));
