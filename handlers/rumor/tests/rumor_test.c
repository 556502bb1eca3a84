#include "handlers/rumor/retelling.h"
#include "knowledge/people/registry.h"
#include "tests/fixtures/society.h"

#include <math.h>

#define RARE creature(100, "Gor'mak", RANK_RARE, 20)
#define NEAR(payload, ...) with(payload, format("\"near\":[%s]", __VA_ARGS__))
#define FACTS                                                                                                                \
    "SELECT kind, (SELECT GROUP_CONCAT(name ORDER BY name) FROM hearsay_beliefs JOIN hearsay_characters ON persona = holder" \
    " WHERE fact_id = id AND confidence = 1 AND hops = 0) FROM hearsay_facts ORDER BY id"

TEST(bots_that_took_part_or_stood_near_believe_it_first_hand)
{
    needs_handler("bounty");
    const char *onlookers = format("%s,%s", bot("Eye"), human("Ann"));
    given(NOON, "kill", NEAR(kill_json(bot("A"), creature(1, "Boar", RANK_NORMAL, 5), HERE), onlookers));
    given(NOON, "kill",
          NEAR(kill_json(bot("A"), creature(2, "Trash", RANK_ELITE, 5), place_json(36, 1, 0, 0)), onlookers));
    given(NOON, "kill", NEAR(kill_json(bot("A"), RARE, HERE), onlookers));
    given(NOON, "kill", kill_json(human("Ann"), RARE, HERE));
    given(NOON, "death", NEAR(death_json(bot("B"), bot("A"), HERE), onlookers));
    given(NOON + 1, "death", death_json(human("Ann"), RARE, HERE));
    given(NOON + 2, "death", NEAR(death_json(bot("C"), RARE, HERE), bot("Late")));
    run_at(NOON + MINUTE);
    expect_sql("kill|A,Eye\nkill|NULL\nbounty|NULL\nslain|NULL\nwipe|A,B,C,Eye,Late", FACTS);

    ck_assert_str_eq(listed("beliefs late", "fact,confidence,hops,told_by"), "5|1.0|0|null");
    const char *wipe = listed("beliefs late", "text");
    expect_in(wipe, "Ann");
    expect_in(wipe, "in Fen Hollow");
    expect_in(wipe, "3");

    given(NOON + 3, "death", death_json(bot("D"), RARE, HERE));
    run_at(NOON + MINUTE);
    expect_sql("1", "SELECT COUNT(*) FROM hearsay_facts WHERE kind = 'wipe'");
}

TEST(the_sixth_hearer_holds_it_at_4_7_percent_and_it_ends_there)
{
    given_bots(8);
    const char *text = "The | mayor's {doer} is 3 gnomes \\";
    ck_assert_str_eq(listed("rumor plant a \"The | mayor's {doer} is 3 gnomes \\\\\"", "fact"), "1");
    for (int hop = 0; hop < 7; hop++)
        ck_assert_str_eq(listed(format("rumor tell %c %c", 'a' + hop, 'b' + hop), "told"),
                         hop < 6 ? "1" : "0");
    ck_assert_str_eq(listed("beliefs B", "confidence,hops,told_by,text"), format("0.6|1|A|%s", text));
    ck_assert_str_eq(listed("beliefs G", "confidence,hops,told_by,text"), format("0.046656|6|F|%s", text));
    ck_assert_str_eq(listed("beliefs H", "text"), "");
    expect_in(shell("hearsay rumor trace 1").out, "└─ A, first hand\n   └─ B, 60.0%\n      └─ C, 36.0%\n");
    expect_in(shell("hearsay rumor trace 1").out, "└─ G, 4.7%, too unsure to repeat it\n");
    ck_assert_str_eq(listed("rumor list", "fact,believers,hops"), "1|7|6");
}

TEST(a_stronger_source_replaces_a_weaker_and_the_trace_still_reaches_the_witness)
{
    given_bots(4);
    plant("A", "news", false);
    ck_assert_int_eq(tell("A", "B") + tell("B", "C") + tell("C", "D"), 3);
    ck_assert_int_eq(tell("A", "C"), 1);
    ck_assert_str_eq(listed("beliefs C", "confidence,hops,told_by"), "0.6|1|A");
    ck_assert_int_eq(tell("B", "C") + tell("D", "A") + tell("A", "A"), 0);

    must(db_exec(db, "DELETE FROM hearsay_beliefs WHERE hops = 0"));
    ck_assert_int_eq(tell("B", "A"), 0);
    const char *trace = shell("hearsay rumor trace 1").out;
    expect_in(trace, "└─ A, who has since forgotten it or heard it better\n");
    expect_in(trace, "└─ C, who has since forgotten it or heard it better\n");
    expect_in(trace, "└─ D, 21.6%");
}

/* Against a model that knows only the rule: 0.6 a hop, nothing retold under 0.05, the strongest wins. */
TEST_EACH(any_order_of_telling_decays_by_the_rule_and_no_loop_adds_anything, 4)
{
    enum { PEOPLE = 14, FACTS_PLANTED = 3 };
    int hops[FACTS_PLANTED][PEOPLE];
    memset(hops, -1, sizeof hops);
    given_bots(PEOPLE);
    uint64_t seed = (uint64_t)_i;
    for (int fact = 0; fact < FACTS_PLANTED; fact++) {
        plant(format("%c", 'A' + fact), "news", false);
        hops[fact][fact] = 0;
    }
    for (int turn = 0; turn < 200; turn++) {
        uint32_t from = random_below(&seed, PEOPLE),
                 to = (from + PEOPLE - 1 + random_below(&seed, turn < 150 ? 3 : PEOPLE)) % PEOPLE;
        int told = 0;
        for (int fact = 0; fact < FACTS_PLANTED; fact++) {
            int *known = hops[fact];
            if (known[from] >= 0 && known[from] < 6 && (known[to] < 0 || known[to] > known[from] + 1)) {
                known[to] = known[from] + 1;
                told++;
            }
        }
        ck_assert_int_eq(tell(format("%c", 'A' + from), format("%c", 'A' + to)), told);
    }
    struct text expected = {.arena = &test_arena};
    for (int fact = 0; fact < FACTS_PLANTED; fact++)
        for (int i = 0; i < PEOPLE; i++)
            if (hops[fact][i] >= 0)
                text_addf(&expected, "%s%d|%c|%d|%.0f", expected.length ? "\n" : "", fact + 1, 'A' + i,
                          hops[fact][i], 1e6 * pow(0.6, hops[fact][i]));
    expect_sql(expected.bytes,
               "SELECT fact_id, name, hops, CAST(ROUND(confidence * 1e6) AS SIGNED) FROM hearsay_beliefs"
               " JOIN hearsay_characters ON persona = holder ORDER BY 1, 2");
}

static const struct {
    const char *temperament;
    int most_often; /* 0 the number, 1 the place, 2 the culprit; -1 for no mistakes */
} tellers[] = {{"boastful", 0}, {"scattered", 1}, {"suspicious", 2}, {"exacting", -1}};

TEST_EACH(the_tellers_temperament_decides_the_mistakes_and_the_seed_repeats_them, COUNT_OF(tellers))
{
    struct belief held[3] = {{.holder = 1,
                              .confidence = 1,
                              .fact = {.id = 1, .kind = fact_kind_named("kill")},
                              .story = {{5, "Ann"}, "Here", 20}},
                             {.holder = 1,
                              .confidence = 1,
                              .fact = {.id = 2, .kind = fact_kind_named("kill")},
                              .story = {{6, "Bob"}, "There", 30}},
                             {.holder = 1,
                              .confidence = 1,
                              .fact = {.id = 3, .secret = true},
                              .story = {{7, "Secret"}, "Secret", 1}}};
    struct quirks quirks = trait_with_key(TEMPERAMENT, tellers[_i].temperament)->quirks;
    int mistakes[3] = {0};
    for (uint64_t listener = 100; listener < 600; listener++) {
        struct sayable sayable = may_say(&test_arena, &settings, (belief_list){held, 3, 3}, 1,
                                         (struct company){.alone = listener});
        struct story story = retell(&test_arena, &settings, &sayable, 0, quirks, listener).story;
        struct story again = retell(&test_arena, &settings, &sayable, 0, quirks, listener).story;
        ck_assert(story.number == again.number && story.place == again.place &&
                  story.doer.name == again.doer.name);
        ck_assert(story.number >= 20 && !text_equal(story.place, "Secret") &&
                  !text_equal(story.doer.name, "Secret"));
        mistakes[0] += story.number > 20;
        mistakes[1] += text_equal(story.place, "There");
        mistakes[2] += text_equal(story.doer.name, "Bob") && story.doer.persona == 6;
    }
    for (int kind = 0; kind < 3; kind++)
        ck_assert(kind == tellers[_i].most_often ? mistakes[kind] > 100
                                                 : mistakes[kind] <= (tellers[_i].most_often < 0 ? 0 : 90));
}

TEST(a_changed_story_travels_on_and_the_fact_stays_as_it_was)
{
    given_bots(3);
    for (uint32_t entry = 1; entry <= 20; entry++)
        given(NOON, "kill", kill_json(bot("A"), creature(entry, "Wolf", RANK_RARE, 20), HERE));
    drain_feed();
    const char *facts = query_text(db, "SELECT * FROM hearsay_facts");
    listed("identity set A temperament boastful", "name");
    listed("identity set B temperament exacting", "name");
    ck_assert_int_eq(tell("A", "B") + tell("B", "C"), 40);
    expect_sql(facts, "SELECT * FROM hearsay_facts");
    ck_assert_str_eq(listed("beliefs C", "fact,text,wrong"), listed("beliefs B", "fact,text,wrong"));

    const char *grown = query_text(db, "SELECT MIN(fact_id) FROM hearsay_beliefs WHERE number > 20");
    const char *trace = shell(format("hearsay rumor trace %s", grown)).out;
    expect_in(trace, "└─ B, 60.0%\n      │ the number changed: ");
    ck_assert_ptr_null(strstr(strstr(trace, "C, 36.0%"), "changed"));

    set_setting("rumor.distort", "off");
    tell("A", "C");
    ck_assert_ptr_null(strstr(listed("beliefs C", "wrong"), "number"));
}

TEST(gossip_reaches_online_bots_of_the_faction_in_the_zone_party_or_guild)
{
    static const char *const names[] = {"Source", "Zone",    "Party", "Guild",
                                        "Far",    "Offline", "Enemy", "Human"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        given_bot(names[i]);
    must(db_exec(db,
                 "UPDATE characters SET zone = 100 + guid % 1000 WHERE name IN ('Party', 'Guild', 'Far')"));
    must(db_exec(db, "UPDATE characters SET online = 0 WHERE name = 'Offline'"));
    must(db_exec(db, "UPDATE characters SET race = 1 WHERE name = 'Enemy'"));
    given(NOON, "login",
          format("{\"who\":%s,\"place\":%s}", character_json(guid_of("Human"), "Human", 2, false), HERE));
    given_party(1, "Source,Party,Offline,Enemy,Human");
    given_guild(1, "Old Guild", 0, "Source,Guild");
    uint64_t fact = plant("Source", "news", false);
    pass_time(30);
    ck_assert_str_eq(believers(fact), "Guild,Party,Source,Zone");
}

TEST(a_round_keeps_to_its_budget_and_waits_for_a_backlog)
{
    set_setting("rumor.gossip_budget", "3");
    given_bots(20);
    for (int i = 0; i < 20; i++)
        plant(format("%c", 'A' + i), "news", false);
    given(NOON, "kill", kill_json(bot("A"), creature(1, "Boar", RANK_NORMAL, 5), HERE));
    run_jobs();
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_beliefs WHERE hops > 0");
    run_at(NOON);
    expect_sql("3", "SELECT COUNT(*) FROM hearsay_beliefs WHERE hops > 0");
}

TEST(the_same_seed_gives_the_same_gossip)
{
    const char *spread[3];
    for (int run = 0; run < 3; run++) {
        empty_tables();
        set_clock(NOON);
        set_setting("rumor.seed", run < 2 ? "1" : "2");
        given_bots(20);
        plant("A", "news", false);
        pass_time(4);
        spread[run] = query_text(db, "SELECT * FROM hearsay_beliefs ORDER BY holder");
    }
    ck_assert_str_eq(spread[0], spread[1]);
    ck_assert_str_ne(spread[0], spread[2]);
}

TEST(beliefs_are_bounded_and_age_away_with_their_facts)
{
    set_setting("rumor.gossip_budget", "0");
    must(db_begin(db));
    for (uint32_t i = 0; i < 600; i++) /* more than one step of the walk */
        given_bot(format("Bot%u", i));
    for (uint32_t i = 0; i < 60; i++)
        given(NOON + i * (15 * SECOND), "kill",
              NEAR(kill_json(bot("Bot1"), creature(i + 1, "Wolf", RANK_RARE, 9), HERE),
                   format("%s,%s,%s", bot("Bot2"), bot("Bot3"), bot("Bot4"))));
    must(db_end(db, 0));
    uint64_t planted = plant("Bot1", "older, but bigger", false);
    run_at(NOON + HOUR);
    expect_sql("40\n40\n40\n40", "SELECT COUNT(*) FROM hearsay_beliefs GROUP BY holder");
    expect_sql("22", "SELECT MIN(fact_id) FROM hearsay_beliefs WHERE fact_id <> ?", planted);
    ck_assert_str_eq(believers(planted), "Bot1");

    run_at(NOON + 3 * DAY + HOUR);
    expect_sql("1|61", "SELECT (SELECT COUNT(*) FROM hearsay_beliefs), (SELECT COUNT(*) FROM hearsay_facts)");
    run_at(NOON + 4 * DAY + HOUR);
    expect_sql("0|0", "SELECT (SELECT COUNT(*) FROM hearsay_beliefs), (SELECT COUNT(*) FROM hearsay_facts)");
    ck_assert_uint_eq(plant("Bot1", "ids are not used again", false), 62);
}

TEST(gossip_spares_a_full_head_what_it_would_forget_at_once)
{
    set_setting("rumor.most_beliefs", "2");
    given_bots(2);
    given(NOON, "kill", kill_json(bot("A"), RARE, HERE));
    for (int i = 0; i < 2; i++) /* B is full of what cannot be passed on */
        plant("B", "fresher", true);
    pass_time(6);
    ck_assert_str_eq(believers(3), "A");
    ck_assert_str_eq(listed("relations B", "name,from_talk"), "");
    ck_assert_int_eq(tell("A", "B"), 1);

    uint64_t fresh = plant("A", "the latest", false);
    pass_time(1);
    ck_assert_str_eq(believers(fresh), "A,B");
}

TEST(a_rumor_that_cannot_be_stored_as_it_is_is_refused)
{
    given_bots(1);
    expect_in(shell("hearsay rumor plant A ' '").err, "from 1 to 1024 characters");
    expect_in(shell("hearsay rumor plant A \"$(printf 'caf\\351')\"").err, "not valid UTF-8");
    expect_in(shell("hearsay rumor plant Nobody hello").err, "no character is named 'Nobody'");
    expect_in(shell("hearsay rumor trace 9").err, "there is no fact 9");
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_facts");
}

TEST(after_a_long_backlog_beliefs_are_pruned_in_bounded_steps)
{
    given_bots(5);
    pass_time(1);
    must(db_exec(db,
                 "INSERT INTO hearsay_beliefs (holder, fact_id, freshness)"
                 " WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 139)"
                 " SELECT persona, 140 * a.i + b.i, ? FROM hearsay_characters, n a, n b",
                 db_time(NOON + DAY)));
    struct persona_range range;
    int steps = 0;
    for (int more = 1; more; steps++) {
        more = must(registry_walk(db, "test", "hearsay_beliefs", &range));
        expect_sql("1",
                   "SELECT COUNT(DISTINCT holder) <= 2 FROM hearsay_beliefs WHERE holder BETWEEN ? AND ?",
                   range.first, range.last);
    }
    ck_assert_int_eq(steps, 3);
    run_at(NOON + DAY);
    expect_sql("200", "SELECT COUNT(*) FROM hearsay_beliefs");
}

TEST_EACH(a_humans_enemy_is_news_from_the_kill_on_and_strangers_only_so_often, 2)
{
    set_setting("feed.batch_size", _i ? "1" : "500");
    given(NOON, "death", death_json(bot("Before"), bot("Foe"), HERE));
    given(NOON, "death", death_json(human("Ann"), bot("Foe"), place_json(0, 0, 1000, 0)));
    given(NOON, "death", death_json(bot("After"), bot("Foe"), place_json(0, 0, 2000, 0)));
    for (int i = 0; i < 52; i++)
        given(NOON + (i == 51) * HOUR, "kill", kill_json(bot("Far"), RARE, HERE));
    drain_feed();
    expect_sql("Ann|2\nAfter|1", "SELECT object, concern FROM hearsay_facts WHERE kind = 'pvp' ORDER BY id");
    expect_sql("51", "SELECT COUNT(*) FROM hearsay_facts WHERE kind = 'kill'");
}
