/* From a profile to a plan, with a realm's characters and bounties, as the user of least privilege. */
#include "pool/profile/plans.h"
#include "tests/fixtures/fixture.h"

enum { HUMAN = 1, ORC = 2, WARRIOR = 1, ROGUE = 4, PRIEST = 5, MAGE = 8 };

#define HUNTING_GROUND "r2_hunting_ground"

/* Online, and on an account of its own. */
static void given_bot(int guid, int race, int class_id, int level)
{
    must(db_exec(
        db,
        "INSERT INTO characters (guid, account, name, race, class, level, online) VALUES (?, ?, ?, ?, ?, ?, 1)",
        guid, guid, format("Bot%d", guid), race, class_id, level));
}

static void given_mages(int first, int last, int race, int level)
{
    for (int guid = first; guid <= last; guid++)
        given_bot(guid, race, MAGE, level);
}

static void given_seen(int guid, bool is_bot)
{
    must(db_exec(
        db,
        "INSERT INTO hearsay_characters (guid, name, race, class, level, bot, archetype, voice, temperament,"
        " motivation, habit, seen_at, persona) VALUES (?, 'Seen', 1, 8, 10, ?, '', '', '', '', '', NOW(), guid * 10000 + 108)",
        guid, is_bot));
}

static void given_lease(int guid, bool is_live)
{
    must(db_exec(db, "INSERT IGNORE INTO hearsay_pool_leases (bot, live) VALUES (?, ?)", guid, is_live));
}

static void given_bounty(int entry, const char *name, int level, const char *grade, int copper)
{
    must(db_exec(
        db,
        "INSERT INTO hearsay_bounties (id, entry, creature, level, grade, state, copper, posted_at,"
        " first_killer, expires_at, open_entry) VALUES (?, ?, ?, ?, ?, 'open', ?, ?, 'Brom', ?, entry)",
        entry, entry, name, level, grade, copper, db_time(NOON - HOUR), db_time(NOON + HOUR)));
}

/* A shipped profile's name, or the text of my.json with ' for ". */
static int try_plan(const char *profile, pb_plan **plan)
{
    char *json = arena_strdup(&test_arena, profile);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    const char *name, *source = *json == '{' ? file_with("my.json", json, strlen(json)) : profile;
    TRY(plan_from_profile(feed.db, &test_arena, &settings, source, &name, plan));
    ck_assert_str_eq(name, *json == '{' ? "my" : profile);
    return 0;
}

static pb_plan *plan_of(const char *profile)
{
    pb_plan *plan;
    must(try_plan(profile, &plan));
    return pb_copy(&test_arena, plan);
}

static const char *refusal_of(const char *profile)
{
    pb_plan *plan;
    int r = try_plan(profile, &plan);
    ck_assert_msg(r < 0 && r != -EINVAL, "%d for %s", r, profile);
    return arena_strdup(&test_arena, error_message());
}

/* "1 2 3|2 1 3". */
static const char *cast_of(const char *profile, size_t most)
{
    const pb_plan *plan = plan_of(profile);
    struct text text = {.arena = &test_arena};
    for (size_t slot = 0; slot < plan->n_slots; slot++)
        for (size_t i = 0; i < MIN(plan->slots[slot]->n_candidates, most); i++)
            text_addf(&text, "%s%u", i ? " " : slot ? "|" : "", plan->slots[slot]->candidates[i]);
    return text_string(&text);
}

#define expect_cast(profile, expected) ck_assert_str_eq(cast_of(profile, SIZE_MAX), expected)
#define expect_firsts(profile, expected) ck_assert_str_eq(cast_of(profile, 1), expected)

#define PROFILE(roster, more) \
    "{'map': 0, 'tasks': [{'do': 'walk', 'to': [0, 0, 0]}], 'roster': [" roster "]" more "}"
#define A_MAGE "{'class': 'mage'}"
#define IN_A_PARTY ", 'setup': [{'do': 'party'}]"

TEST(a_profile_is_a_shipped_name_or_a_file)
{
    ck_assert_str_eq(refusal_of("partie"),
                     "'partie' is neither a file nor a shipped profile (hunt, party, patrol)");
    expect_in(refusal_of(PROFILE(A_MAGE, ", 'lap': 2")),
              "/my.json: lap: unknown key; did you mean \"laps\"?");
    set_setting("pool.max_bots", "4");
    expect_in(refusal_of("party"), "party: roster[2]: this makes 5 bots");
}

TEST(humans_their_alts_and_their_parties_are_left_alone)
{
    given_mages(1, 12, HUMAN, 10);
    given_seen(1, false);
    must(db_exec(db, "UPDATE characters SET online = 0 WHERE guid IN (1, 7)"));
    must(db_exec(db, "UPDATE characters SET account = 1 WHERE guid = 2"));
    given_seen(4, true);
    must(db_exec(db, "INSERT IGNORE INTO hearsay_players (persona) VALUES (40108)"));
    must(db_exec(db, "INSERT INTO hearsay_presence (guid, seen_at, scene) VALUES (6, NOW(), '{}')"));
    must(db_exec(db, "INSERT INTO group_member VALUES (1, 2), (1, 3), (2, 4), (2, 5), (3, 9), (3, 10)"));
    must(db_exec(db, "UPDATE characters SET deleteDate = 1 WHERE guid = 8"));
    given_seen(11, true);
    expect_cast(PROFILE(A_MAGE, ""), "11 12 9 10");

    expect_in(refusal_of(PROFILE("{'name': 'bot1'}", "")), "roster[0].name: Bot1 is a human's character");
    expect_in(refusal_of(PROFILE("{'name': 'bot2'}", "")), "roster[0].name: Bot2 is on a human's account");
    expect_in(refusal_of(PROFILE("{'name': 'bot3'}", "")), "roster[0].name: Bot3 is in a human's party");
    expect_in(refusal_of(PROFILE("{'name': 'bot7'}", "")), "roster[0].name: Bot7 is offline");
    expect_in(refusal_of(PROFILE(A_MAGE ", {'name': 'bot8'}", "")),
              "roster[1].name: no character is named 'bot8'");
}

TEST(a_named_bot_fills_no_other_slot)
{
    given_mages(1, 3, HUMAN, 10);
    must(db_exec(db, "UPDATE characters SET name = 'Éowyn' WHERE guid = 1"));
    expect_cast(PROFILE(A_MAGE ", {'name': 'éOWYN'}", ""), "2 3|1");
    ck_assert_str_eq(plan_of(PROFILE("{'name': 'éOWYN'}", ""))->slots[0]->label, "Éowyn");
}

TEST(the_leased_come_last_and_those_far_away_before_them)
{
    given_mages(1, 4, HUMAN, 10);
    given_lease(1, true);
    given_lease(4, false);
    must(db_exec(db, "UPDATE characters SET map = 1 WHERE guid = 2"));
    must(db_exec(db, "UPDATE characters SET position_x = 900 WHERE guid = 3"));
    expect_cast(PROFILE(A_MAGE, ""), "4 3 2 1");
    expect_cast(PROFILE(A_MAGE, ", 'setup': [{'do': 'teleport', 'to': [0, 0, 0]}]"), "2 3 4 1");
}

TEST(first_choices_make_a_full_cast_without_the_leased)
{
    given_bot(1, HUMAN, PRIEST, 10);
    given_bot(2, HUMAN, PRIEST, 10);
    given_bot(3, HUMAN, MAGE, 10);
    given_lease(2, true);
    expect_firsts(PROFILE("{'level': 10}, {'class': 'priest'}", ""), "3|1");
    expect_in(refusal_of(PROFILE(A_MAGE ", {'class': 'priest', 'count': 3}", "")),
              "roster[1]: no bot that is online and free of humans is a priest, beyond the 2 that");
    expect_in(refusal_of(PROFILE("{'class': 'mage', 'level': [11, 20]}", "")),
              "roster[0]: no bot that is online and free of humans is a mage of level 11 to 20");
}

TEST(like_slots_have_candidates_of_their_own)
{
    given_mages(1, 30, HUMAN, 10);
    expect_cast(PROFILE("{'class': 'mage', 'count': 2}", ""),
                "1 3 5 7 9 11 13 15 17 19 21 23|2 4 6 8 10 12 14 16 18 20 22 24");
}

TEST(a_party_is_of_one_faction)
{
    given_mages(1, 1, HUMAN, 10);
    given_mages(2, 3, ORC, 10);
    expect_firsts(PROFILE(A_MAGE "," A_MAGE, ""), "1|2");
    expect_cast(PROFILE(A_MAGE "," A_MAGE, IN_A_PARTY), "2 3|3 2");
    expect_in(refusal_of(PROFILE(A_MAGE "," A_MAGE, IN_A_PARTY ", 'faction': 'Alliance'")),
              "roster[1]: no Alliance bot");
    expect_in(refusal_of(PROFILE(A_MAGE "," A_MAGE "," A_MAGE, IN_A_PARTY)), "; roster[2]: no Horde bot");
    given_mages(4, 4, HUMAN, 10);
    expect_cast(PROFILE(A_MAGE ", {'name': 'Bot3'}", IN_A_PARTY), "2|3");
    expect_in(refusal_of(PROFILE("{'name': 'Bot1'}, {'name': 'Bot3'}", IN_A_PARTY)),
              "roster[1].name: Bot3 is not of the Alliance, as the party is");
}

TEST(the_shipped_party_and_patrol_are_cast)
{
    given_bot(1, HUMAN, ROGUE, 3);
    given_bot(2, HUMAN, PRIEST, 6);
    given_bot(3, HUMAN, WARRIOR, 9);
    given_mages(4, 6, HUMAN, 5);
    given_mages(7, 8, HUMAN, 60);
    given_mages(9, 9, ORC, 6);
    expect_firsts("party", "3|2|4|5|6");
    expect_firsts("patrol", "3|7");
}

/* Gnasher wanders at 1000, 0 on Kalimdor. Of its neighbours only the hare at 1050 will do to land on. */
static void given_hunting_ground(bool has_id1)
{
    AUTO_DB struct db *world = fresh_database(HUNTING_GROUND);
    run_sql_file(HUNTING_GROUND, "tests/realm/world.sql");
    must(db_exec(world, "DELETE FROM creature"));
    must(db_exec(world, "DELETE FROM game_event_creature"));
    must(db_exec(world, "REPLACE INTO creature_template (entry, name, maxlevel, `rank`, type) VALUES"
                        " (901, 'Gnasher', 20, 1, 1), (902, 'Warden', 20, 1, 7), (903, 'Tyrant', 20, 3, 7),"
                        " (904, 'Colossus', 60, 1, 5), (905, 'Yeti', 20, 1, 7), (910, 'Hare', 1, 0, 8),"
                        " (911, 'Bear', 40, 0, 1), (912, 'Gull', 1, 0, 8)"));
    must(db_exec(
        world,
        "INSERT INTO creature (guid, id1, map, position_x, position_z, wander_distance) VALUES"
        " (1, 901, 1, 1000, 7, 15), (2, 902, 36, 0, 0, 0), (3, 903, 0, 0, 0, 0), (4, 904, 0, 500, 0, 0),"
        " (5, 905, 0, 0, 0, 0), (6, 910, 1, 1010, 7, 0), (7, 910, 1, 1040, 70, 0),"
        " (8, 911, 1, 1036, 7, 0), (9, 912, 1, 1040, 9, 0), (10, 910, 1, 1050, 8, 0),"
        " (11, 901, 1, 3000, 7, 0)"));
    must(db_exec(world, "INSERT INTO game_event_creature VALUES (2, 5)"));
    must(db_exec(
        world,
        "CREATE TABLE creature_template_movement AS SELECT 912 AS CreatureId, 1 AS Ground, 1 AS Flight"));
    if (!has_id1)
        must(db_exec(world, "ALTER TABLE creature RENAME COLUMN id1 TO id"));
    use_world_database(HUNTING_GROUND);
    given_mages(1, 3, HUMAN, 22);
    given_bounty(901, "Gnasher", 20, "elite", 100);
    given_bounty(902, "Warden", 20, "elite", 200);
    given_bounty(903, "Tyrant", 20, "boss", 300);
    given_bounty(904, "Colossus", 60, "elite", 400);
    given_bounty(905, "Yeti", 20, "elite", 500);
}

#define HUNT(bounty, more) \
    "{'roster': [{'class': 'mage', 'count': 3}], 'tasks': [{'do': 'hunt'" bounty "}]" more "}"

TEST_EACH(the_shipped_hunt_takes_the_richest_bounty_that_will_do, 2)
{
    needs_handler("bounty");
    given_hunting_ground(_i);
    const pb_plan *plan = plan_of("hunt");
    const pb_task *hunt = plan->stages[0]->task;
    ck_assert(hunt->kind == TASK(HUNT) && hunt->n_entries == 1 && hunt->entries[0] == 901);
    ck_assert(plan->map == 1 && hunt->at->x == 1000 && hunt->at->z == 7 && hunt->yards == 35);
    ck_assert_uint_eq(plan->setup[1]->level, 23);
    ck_assert_float_eq(plan->setup[2]->to->x, 1050);
    ck_assert_str_eq(plan->slots[2]->label, "a bot of level 20 to 26");

    given_mages(4, 6, ORC, 61);
    plan = plan_of("hunt");
    ck_assert(plan->map == 0 && plan->stages[0]->task->entries[0] == 904 && plan->setup[1]->level == 63);
    ck_assert_float_eq(plan->setup[2]->to->x, 500);
    expect_firsts("hunt", "4|5|6");
}

TEST(a_named_bounty_is_hunted_whatever_the_odds)
{
    needs_handler("bounty");
    given_hunting_ground(true);
    ck_assert_uint_eq(plan_of(HUNT("", ""))->stages[0]->task->entries[0], 901);
    ck_assert_uint_eq(plan_of(HUNT(", 'bounty': 'COLOSSUS'", ""))->stages[0]->task->entries[0], 904);
    ck_assert_uint_eq(plan_of(HUNT(", 'bounty': 903", ""))->stages[0]->task->entries[0], 903);
    ck_assert_uint_eq(plan_of(HUNT(", 'bounty': 902", ", 'map': 36"))->map, 36);
    const pb_plan *plan = plan_of(HUNT("", ", 'map': 1, 'setup': [{'do': 'teleport', 'to': [2900, 0, 0]}]"));
    ck_assert_float_eq(plan->stages[0]->task->at->x, 3000);
}

TEST(a_hunt_that_cannot_be_says_why)
{
    needs_handler("bounty");
    expect_in(refusal_of("hunt"), "hunt: tasks[0]: no bounty is open");
    given_bounty(900, "Nobody", 20, "rare", 1);
    expect_in(refusal_of("hunt"),
              "hunt: tasks[0]: a hunt needs the world database: no world database is configured");
    given_hunting_ground(true);
    expect_in(refusal_of(HUNT(", 'bounty': 'Hogger'", "")), "tasks[0].bounty: no bounty is open on Hogger");
    expect_in(refusal_of(HUNT(", 'bounty': 902", "")),
              "tasks[0]: cannot hunt Warden: the world database has no lasting spawn of it on a continent");
    expect_in(
        refusal_of(HUNT(", 'bounty': 901", ", 'map': 1, 'setup': [{'do': 'teleport', 'to': [0, 0, 0]}]")),
        "1000 yards from the teleport");
    must(db_exec(
        db, "UPDATE hearsay_bounties SET state = 'collected', open_entry = NULL WHERE entry IN (901, 905)"));
    expect_in(refusal_of(HUNT("", "")),
              "tasks[0]: none of 4 open bounties will do; the richest is on Colossus: "
              "this roster would need level 62 for it, and has 22");
    set_clock(NOON + HOUR);
    expect_in(refusal_of("hunt"), "no bounty is open");
}

TEST(in_the_real_world_a_rare_with_several_haunts_is_hunted_only_by_name)
{
    needs_handler("bounty");
    AUTO_DB struct db *world = real_world("a hunt for Gruff Swiftbite");
    use_world_database(REAL_WORLD);
    given_mages(1, 3, HUMAN, 14);
    given_bounty(100, "Gruff Swiftbite", 12, "rare", 100);
    expect_in(refusal_of("hunt"), "cannot hunt Gruff Swiftbite: it appears at one of several places");
    ck_assert_uint_eq(plan_of(HUNT(", 'bounty': 100", ", 'setup': [{'do': 'teleport', 'to': 'bounty'}]"))
                          ->stages[0]
                          ->task->entries[0],
                      100);
}

TEST(in_the_real_world_hogger_is_hunted_and_a_guard_only_by_the_other_side)
{
    needs_handler("bounty");
    AUTO_DB struct db *world = real_world("a hunt for Hogger");
    use_world_database(REAL_WORLD);
    given_mages(1, 3, HUMAN, 14);
    given_bounty(448, "Hogger", 11, "elite", 100);
    given_bounty(1423, "Stormwind Guard", 11, "elite", 200);
    const pb_plan *plan = plan_of("hunt");
    const pb_task *hunt = plan->stages[0]->task;
    ck_assert(plan->map == 0 && hunt->entries[0] == 448);
    ck_assert_float_eq_tol(hunt->at->x, -10107.2, 0.1);
    double away = point_distance(hunt->at, plan->setup[2]->to);
    ck_assert_msg(away >= 20 && away <= 120, "%g yards away", away);

    given_mages(4, 6, ORC, 14);
    ck_assert_uint_eq(plan_of("hunt")->stages[0]->task->entries[0], 1423);
    expect_firsts("hunt", "4|5|6");
}
