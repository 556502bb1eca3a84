#include "handlers/wipe/grouping.h"
#include "tests/fixtures/fixture.h"

#define OGRE creature(50, "Big Ogre", RANK_ELITE, 20)
#define REPORTS "SELECT text FROM hearsay_commands WHERE kind = 'mail' AND target_guid = ? ORDER BY id"
#define LAST_REPORT query_text(db, REPORTS " DESC LIMIT 1", guid_of("Ann"))
#define MAIL_COUNT "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'mail'"

static void dies(int64_t at, const char *victim, double x)
{
    given(at, "death", death_json(victim, OGRE, place_json(0, 0, x, 0)));
}

/* Deaths in the order in which their rows arrive: the victim's letter, milliseconds after noon, and x. */
static const struct {
    struct {
        char victim;
        int at;
        double x;
    } deaths[8];
    const char *incidents;
} patterns[] = {
    {{{'A', 0, 0}, {'B', 1000, 0}}, ""},
    {{{'A', 0, 0}, {'B', 1000, 50}, {'C', 30000, 100}}, "ABC"},
    {{{'A', 0, 0}, {'B', 1000, 0}, {'C', 30001, 0}}, ""},
    {{{'A', 0, 0}, {'B', 1000, 0}, {'C', 2000, 100.01}}, ""},
    {{{'A', 0, 0}, {'B', 0, 180}, {'C', 0, 90}}, ""},
    {{{'A', 0, 0}, {'A', 1000, 0}, {'B', 2000, 0}}, ""},
    {{{'A', 0, 0}, {'B', 25000, 0}, {'C', 50000, 0}, {'A', 75000, 0}}, ""},
    {{{'A', 0, 0}, {'B', 25000, 0}, {'C', 40000, 0}, {'D', 50000, 0}}, "BCD"},
    {{{'C', 2000, 0}, {'A', 0, 0}, {'B', 1000, 0}}, "ABC"},
    {{{'B', 1000, 0}, {'C', 2000, 0}, {'D', 3000, 0}, {'A', 0, 0}}, "ABCD"},
    {{{'A', 0, 0}, {'B', 1000, 0}, {'D', 31500, 0}, {'C', 2000, 0}}, "ABCD"},
    {{{'A', 0, 0}, {'B', 0, 0}, {'C', 0, 0}, {'D', 30000, 0}, {'E', 60001, 0}}, "ABCD"},
    {{{'A', 0, 0}, {'B', 1, 90}, {'C', 2, 90}, {'D', 3, 150}}, "ABC"},
    {{{'A', 0, 0}, {'B', 1, 0}, {'C', 2, 0}, {'A', 3, 0}}, "ABC"},
    {{{'A', 0, 0}, {'D', 0, 500}, {'B', 1, 0}, {'E', 1, 500}, {'C', 2, 0}, {'F', 2, 500}}, "ABC DEF"},
    {{{'A', 0, 0}, {'B', 1, 0}, {'C', 2, 0}, {'C', 40000, 0}, {'B', 40001, 0}, {'A', 40002, 0}}, "ABC CBA"},
    {{{'A', 0, 0}, {'B', 20000, 0}, {'D', 30100, 0}, {'E', 30200, 0}, {'C', 29900, 0}}, "ABCDE"},
    {{{'A', 0, 0},
      {'B', 1000, 0},
      {'C', 2000, 0},
      {'E', 32100, 0},
      {'F', 32200, 0},
      {'G', 32300, 0},
      {'D', 31900, 0}},
     "ABCDEFG"},
    {{{'B', 200, 0}, {'C', 400, 50}, {'D', 600, 60}, {'A', 0, -90}, {'E', 5000, 40}}, "BCDE"},
};

static const char *victims_letters(void)
{
    struct text letters = {.arena = &test_arena};
    for (const char *c = listed("incident list", "victims"); *c; c++)
        if (!strchr("[\",]", *c))
            text_add_bytes(&letters, *c == '\n' ? " " : c, 1);
    return text_string(&letters);
}

TEST_EACH(which_deaths_make_an_incident, 2 * COUNT_OF(patterns))
{
    set_setting("feed.batch_size", _i % 2 ? "1" : "500");
    __auto_type pattern = &patterns[_i / 2];
    for (size_t i = 0; i < COUNT_OF(pattern->deaths) && pattern->deaths[i].victim; i++)
        dies(NOON + pattern->deaths[i].at, bot(format("%c", pattern->deaths[i].victim)),
             pattern->deaths[i].x);
    run_at(NOON + HOUR);
    ck_assert_str_eq(victims_letters(), pattern->incidents);
    expect_sql("0", MAIL_COUNT);
}

TEST_EACH(the_third_death_must_share_map_and_instance_and_be_no_battle, 3)
{
    const char *elsewhere[] = {place_json(1, 0, 0, 0), place_json(0, 9, 0, 0),
                               with(HERE, "\"battleground\":true")};
    dies(NOON, bot("A"), 0);
    dies(NOON, bot("B"), 0);
    given(NOON, "death", death_json(bot("C"), OGRE, elsewhere[_i]));
    run_at(NOON + HOUR);
    ck_assert_str_eq(victims_letters(), "");
}

static const struct {
    int second_party, size;
    const char *incidents;
} pairs[] = {{7, 2, "AB"}, {8, 2, ""}, {7, 3, ""}};

TEST_EACH(two_deaths_are_a_wipe_only_for_a_party_of_two, COUNT_OF(pairs))
{
    for (int i = 0; i < 2; i++)
        given(NOON + i, "death",
              with(death_json(bot(i ? "B" : "A"), OGRE, HERE),
                   format("\"group\":{\"id\":%d,\"size\":%d}", i ? pairs[_i].second_party : 7,
                          pairs[_i].size)));
    run_at(NOON + HOUR);
    ck_assert_str_eq(victims_letters(), pairs[_i].incidents);
}

TEST(a_party_of_two_wipes_although_one_had_just_died_alone)
{
    dies(NOON, bot("A"), 0);
    for (int i = 0; i < 2; i++)
        given(NOON + 5000 + i, "death",
              with(death_json(bot(i ? "B" : "A"), OGRE, HERE), "\"group\":{\"id\":7,\"size\":2}"));
    run_at(NOON + HOUR);
    ck_assert_str_eq(victims_letters(), "AB");
}

TEST_EACH(rows_a_little_out_of_order_give_the_same_incidents, 6)
{
    enum { DEATHS = 150 };
    struct {
        int64_t at;
        const char *payload;
    } deaths[DEATHS], moved;
    uint64_t seed = (uint64_t)_i;
    int64_t clock = NOON;
    for (size_t i = 0; i < DEATHS; i++) {
        deaths[i].at = clock += 1 + random_below(&seed, 16000);
        const char *victim = bot(format("Bot%u", random_below(&seed, 8)));
        deaths[i].payload = death_json(victim, OGRE, place_json(0, 0, random_below(&seed, 250), 0));
    }

    const char *groups[2];
    for (int shuffled = 0; shuffled < 2; shuffled++) {
        empty_tables();
        set_setting("feed.batch_size", shuffled && _i % 2 ? "3" : "500");
        for (size_t i = 0; i < DEATHS; i++)
            given(deaths[i].at, "death", deaths[i].payload);
        drain_feed();
        groups[shuffled] =
            query_text(db, "SELECT d.happened_at, i.opened_at, i.closes_at FROM hearsay_deaths d"
                           " LEFT JOIN hearsay_incidents i ON i.id = d.incident_id ORDER BY 1");
        expect_sql(
            "1",
            "SELECT COUNT(*) > 5 AND COUNT(*) = (SELECT COUNT(DISTINCT incident_id) - 1 FROM hearsay_deaths) FROM hearsay_incidents");
        for (size_t i = 0; i + 3 < DEATHS; i += 2) {
            size_t other = i + random_below(&seed, 4);
            moved = deaths[i];
            deaths[i] = deaths[other];
            deaths[other] = moved;
        }
    }
    ck_assert_str_eq(groups[1], groups[0]);
}

enum { SCENE_DEATHS = 60 };

/* For each death, the id of the first death of its incident, or 0. */
static void group_in_memory(const struct casualty *deaths, const size_t *arrivals, uint64_t *openers)
{
    AUTO_ARENA struct arena arena = {0};
    struct scene scene = {.arena = &arena, .settings = &settings};
    struct casualty copies[SCENE_DEATHS];
    memcpy(copies, deaths, sizeof copies);
    for (size_t i = 0; i < SCENE_DEATHS; i++)
        scene_add(&scene, &copies[arrivals[i]]);
    for (size_t i = 0; i < SCENE_DEATHS; i++) {
        openers[i] = 0;
        for (size_t j = 0; copies[i].incident_id && !openers[i]; j++)
            if (copies[j].incident_id == copies[i].incident_id)
                openers[i] = copies[j].id;
    }
}

static const struct {
    const char *longest;
    uint32_t gap, yards, lateness;
} crowds[] = {{"5m", 16000, 250, 20000},  {"5m", 4000, 600, 5000},   {"5m", 8000, 400, 330000},
              {"40s", 9000, 250, 70000},  {"5m", 3000, 2000, 60000}, {"10s", 9000, 250, 40000},
              {"5m", 50000, 250, 390000}, {"5m", 60000, 120, 100000}};

TEST_EACH(rows_within_the_horizon_give_exactly_the_incidents_of_rows_in_order, COUNT_OF(crowds))
{
    enum { SEEDS = 2000 };
    set_setting("wipe.longest", crowds[_i].longest);
    int grouped = 0;
    for (uint64_t run = 0; run < SEEDS; run++) {
        struct casualty deaths[SCENE_DEATHS];
        size_t in_order[SCENE_DEATHS], shuffled[SCENE_DEATHS];
        int64_t arrives_at[SCENE_DEATHS], clock = NOON;
        uint64_t seed = run, expected[SCENE_DEATHS], found[SCENE_DEATHS];
        for (size_t i = 0; i < SCENE_DEATHS; i++) {
            uint32_t who = random_below(&seed, 8);
            deaths[i] = (struct casualty){.id = i + 1, .persona = who + 1, .party = {1, who < 2 ? 2 : 0}};
            if (run % 2 && who >= 2 && who < 7)
                deaths[i].party = (struct party){2, 5};
            deaths[i].by_boss = run % 2 && random_below(&seed, 2);
            deaths[i].at = clock += 1 + random_below(&seed, crowds[_i].gap);
            deaths[i].place.x = random_below(&seed, crowds[_i].yards);
            arrives_at[i] = clock + random_below(&seed, crowds[_i].lateness);
            size_t slot = in_order[i] = i;
            for (; slot && arrives_at[shuffled[slot - 1]] > arrives_at[i]; slot--)
                shuffled[slot] = shuffled[slot - 1];
            shuffled[slot] = i;
        }
        group_in_memory(deaths, in_order, expected);
        group_in_memory(deaths, shuffled, found);
        if (memcmp(expected, found, sizeof found) != 0)
            ck_abort_msg("seed %d gives other incidents", (int)run);
        grouped += expected[SCENE_DEATHS / 2] != 0;
    }
    ck_assert_int_gt(grouped, SEEDS / 10);
}

#define WIPE_FACTS "SELECT object FROM hearsay_facts WHERE kind = 'wipe' ORDER BY id"

static void humans_die(int64_t at, const char *letters, double x)
{
    for (; *letters; letters++)
        dies(at++, human(format("%c", *letters)), x);
}

static const char *readers_of(int incident)
{
    return query_text(db,
                      "SELECT GROUP_CONCAT(reader ORDER BY reader) FROM hearsay_wipe_reports"
                      " JOIN hearsay_deaths USING (persona, event_id) WHERE incident_id = ?",
                      incident);
}

TEST(a_late_row_that_raises_a_wipe_next_to_a_closed_one_does_not_take_its_id)
{
    set_setting("wipe.report_gap", "0");
    humans_die(NOON, "AB", 0);
    humans_die(NOON + 10 * SECOND, "DEF", 150);
    run_at(NOON + HOUR);
    humans_die(NOON + SECOND, "C", 0);
    run_at(NOON + HOUR);
    ck_assert_str_eq(victims_letters(), "DEF ABC");
    expect_sql("D\nA", WIPE_FACTS);
    expect_sql("6|6", "SELECT COUNT(*), COUNT(DISTINCT target_guid) FROM hearsay_commands");
}

TEST_EACH(incidents_that_merge_make_no_second_fact_or_report, 2)
{
    set_setting("wipe.report_gap", "0");
    humans_die(NOON + 40 * SECOND, "EFG", 0);
    run_at(NOON + HOUR);
    humans_die(NOON, "ABC", 0);
    if (_i) /* or the one that is left has never closed */
        run_at(NOON + HOUR);
    humans_die(NOON + 20 * SECOND, "D", 0);
    run_at(NOON + HOUR);
    ck_assert_str_eq(victims_letters(), "ABCDEFG");
    expect_sql(_i ? "E\nA" : "E", WIPE_FACTS);
    expect_sql("7|7", "SELECT COUNT(*), COUNT(DISTINCT target_guid) FROM hearsay_commands");
    ck_assert_str_eq(readers_of(2), "A,B,C,D,E,F,G");
    expect_in(shell("hearsay incident show 2").out, "To G: ");
}

TEST(an_incident_that_splits_makes_no_second_fact_and_its_reports_follow_the_dead)
{
    set_setting("wipe.report_gap", "0");
    humans_die(NOON + SECOND, "BCD", 0);
    humans_die(NOON + 2 * SECOND, "EFG", 90);
    run_at(NOON + HOUR);
    humans_die(NOON, "A", -90);
    run_at(NOON + HOUR);
    ck_assert_str_eq(victims_letters(), "ABCD EFG");
    expect_sql("B", WIPE_FACTS);
    expect_sql("7|7", "SELECT COUNT(*), COUNT(DISTINCT target_guid) FROM hearsay_commands");
    ck_assert_str_eq(readers_of(2), "E,F,G");
}

TEST(an_endless_fight_is_cut_after_five_minutes)
{
    for (int second = 0; second <= 330; second += 10)
        dies(NOON + second * SECOND, bot(format("%c", 'A' + second / 10 % 3)), 0);
    run_at(NOON + HOUR);
    ck_assert_str_eq(listed("incident list", "seconds,closes_at"),
                     "300|2030-01-01T12:05:00.000Z\n20|2030-01-01T12:06:00.000Z");
}

static void party_wipes(int64_t at, int64_t seconds)
{
    dies(at, bot("Grub"), 0);
    dies(at + SECOND, human("Ann"), 0);
    dies(at + seconds * SECOND, bot("Moo"), 0);
}

TEST(the_report_comes_once_the_incident_has_closed)
{
    party_wipes(NOON, 12);
    dies(NOON + 12 * SECOND, human("Bob"), 0);
    run_at(NOON + 47 * SECOND);
    expect_sql("0", MAIL_COUNT);
    run_at(NOON + 47 * SECOND + 1);
    run_at(NOON + HOUR);
    expect_sql("2|0", "SELECT COUNT(DISTINCT target_guid), SUM(copper) FROM hearsay_commands");
    expect_sql("2", MAIL_COUNT);
    expect_in(LAST_REPORT, "Grub, Ann (+1s), Moo (+12s), Bob (+12s)");
    expect_in(LAST_REPORT, "Big Ogre");
    expect_in(LAST_REPORT, "12 seconds");
    ck_assert_str_eq(listed("incident show 1", "state,place,killers"), "closed|Fen Hollow|[\"Big Ogre\"]");
    expect_in(shell("hearsay incident show 1").out, "To Ann: ");
}

TEST(a_pending_death_holds_the_incident_open)
{
    party_wipes(NOON, 2);
    drain_feed();
    dies(NOON + 20 * SECOND, bot("Late"), 0);
    set_clock(NOON + HOUR);
    run_jobs();
    expect_sql("open", "SELECT state FROM hearsay_incidents");
    run_at(NOON + HOUR);
    expect_in(LAST_REPORT, "Late (+20s)");
}

TEST(a_death_that_arrives_after_the_close_joins_and_nobody_gets_two_reports)
{
    set_setting("wipe.report_gap", "0");
    party_wipes(NOON, 2);
    run_at(NOON + HOUR);
    dies(NOON + 3 * SECOND, human("Bob"), 0);
    run_at(NOON + HOUR);
    ck_assert_str_eq(listed("incident list", "state,victims"), "closed|[\"Grub\",\"Ann\",\"Moo\",\"Bob\"]");
    expect_sql(format("%u\n%u", guid_of("Ann"), guid_of("Bob")),
               "SELECT target_guid FROM hearsay_commands ORDER BY id");
}

TEST_EACH(one_report_in_half_an_hour_and_the_next_counts_the_skipped, 2)
{
    const int64_t minutes[] = {0, 10, 20, 31}, seconds[] = {5, 6, 17, 9};
    for (size_t i = 0; i < COUNT_OF(minutes); i++) {
        party_wipes(NOON + minutes[i] * MINUTE, seconds[i]);
        if (_i)
            run_at(NOON + (minutes[i] + 1) * MINUTE);
    }
    run_at(NOON + HOUR);
    expect_sql("2", MAIL_COUNT);
    expect_in(LAST_REPORT, "2 wipes");
    expect_in(LAST_REPORT, "17 seconds");
    expect_in(LAST_REPORT, "3 earlier wipes");
    expect_in(LAST_REPORT, " 4");
}

TEST(the_main_killer_is_the_cause_and_a_fall_blames_nobody)
{
    given(NOON, "death", death_json(human("Ann"), OGRE, HERE));
    given(NOON + 1, "death", death_json(bot("Grub"), "null", HERE));
    given(NOON + 2, "death", death_json(bot("Moo"), bot("Moo"), HERE));
    run_at(NOON + HOUR);
    expect_in(LAST_REPORT, "Root cause: the environment");
    expect_not_in(LAST_REPORT, "Ogre");
}

TEST(a_month_of_daily_wipes_never_opens_or_ends_the_same_way)
{
    for (int day = 0; day < 30; day++)
        party_wipes(NOON + day * DAY, 2 + day % 20);
    run_at(NOON + 30 * DAY);
    expect_sql("30|30", "SELECT COUNT(DISTINCT SUBSTRING_INDEX(text, '\n', 1)),"
                        " COUNT(DISTINCT SUBSTRING_INDEX(text, '\n', -1)) FROM hearsay_commands");
}

TEST(a_raids_report_names_the_first_ten)
{
    dies(NOON, human("Ann"), 0);
    for (int i = 1; i < 25; i++)
        dies(NOON + i * SECOND, bot(format("Raider%d", i)), 0);
    run_at(NOON + HOUR);
    expect_in(LAST_REPORT, "Raider9 (+9s), and 15 more");
}

TEST(only_deaths_outside_incidents_are_pruned)
{
    party_wipes(NOON, 2);
    dies(NOON, bot("Loner"), 5000);
    run_at(NOON);
    run_at(NOON + 13 * DAY);
    expect_sql("4", "SELECT COUNT(*) FROM hearsay_deaths");
    run_at(NOON + 15 * DAY);
    expect_sql("Grub\nAnn\nMoo", "SELECT victim FROM hearsay_deaths ORDER BY id");
}

#define BOSS creature(60, "Big Boss", RANK_BOSS, 20)

/* Each character is a second. x and X are deaths in the party, to the ogre and the boss. The party kills the
 * boss (B), the ogre (O) or a rat (R); or another party kills the boss (S). */
static void given_fight(int64_t at, int size, const char *course)
{
    for (int dead = 0; *course; course++, at += SECOND) {
        const char *group = format("\"group\":{\"id\":%d,\"size\":%d}", *course == 'S' ? 8 : 7, size);
        const char *foe = strchr("XBS", *course) ? BOSS
                          : *course == 'R'       ? creature(1, "Rat", RANK_NORMAL, 1)
                                                 : OGRE;
        if (strchr("xX", *course))
            given(at, "death",
                  with(death_json(dead++ ? bot(format("Bot%d", dead)) : human("Ann"), foe, HERE), group));
        else if (*course != '.')
            given(at, "kill", with(kill_json(bot("Last"), foe, HERE), group));
    }
}

#define TEN ".........."
#define FORTY TEN TEN TEN TEN

static const struct {
    const char *course;
    int size;
    bool is_wipe;
} fights[] = {
    {"xxx", 5, true},
    {"xxx", 6, false},
    {"xxxxx", 10, false},
    {"xxx" TEN TEN "xx" TEN TEN "x", 10, true},
    {"XXXXB", 5, false},
    {"XXXXXB", 5, false},
    {"XXXXXS", 5, true},
    {"XXXS", 5, true},
    {"B.XXX", 5, false},
    {"B" TEN "xxx", 5, true},
    {"XXXB" TEN "x", 5, false},
    {"XXB" TEN "XXX", 5, true},
    {"XB" TEN "XXXXXXXX", 10, true},
    {"XXX" FORTY "B", 5, false},
    {"XXXXX" FORTY "B", 5, true},
    {"xxx" FORTY "B", 5, false},
    {"xxx" FORTY FORTY FORTY "B", 5, true},
    {"XXX" FORTY FORTY FORTY "B", 5, false},
    {"XXX" FORTY FORTY FORTY FORTY FORTY "B", 5, true},
    {"xxx" FORTY "O", 5, false},
    {"XXXXX" FORTY "XXXXX", 10, true},
    {"xxxxx" FORTY "xxxxx", 10, false},
    {"X" TEN TEN "X" TEN TEN "X" TEN TEN "X" TEN TEN "X", 5, true},
    {"XX" FORTY "XX" FORTY "X", 5, true},
    {"XX" FORTY FORTY FORTY "XX", 5, false},
    {"X" FORTY "X" FORTY "X" FORTY "B", 5, false},
    {"xxxxO", 5, false},
    {"xxOxx", 5, true},
    {"xxxxxO", 5, true},
    {"xxxxR", 5, true},
};

TEST_EACH(a_wipe_is_most_of_the_group_in_a_fight_that_was_not_won, 2 * COUNT_OF(fights))
{
    set_setting("feed.batch_size", _i % 2 ? "1" : "500");
    given_fight(NOON, fights[_i / 2].size, fights[_i / 2].course);
    set_clock(NOON + 2 * MINUTE);
    const char *count = fights[_i / 2].is_wipe ? "1" : "0";
    while (must(feed_step(&feed)))
        run_jobs();
    ck_assert_int_eq(*victims_letters() != '\0', fights[_i / 2].is_wipe);
    run_at(NOON + HOUR);
    expect_sql(count, "SELECT COUNT(*) FROM hearsay_incidents");
    expect_sql(count, "SELECT COUNT(*) FROM hearsay_wipe_reports");
    expect_sql(count, "SELECT COUNT(*) FROM hearsay_facts WHERE kind = 'wipe'");
}

TEST(a_slow_wipe_has_all_its_dead_and_a_second_try_is_another)
{
    given_fight(NOON, 5, "XX" FORTY "XXX");
    given_fight(NOON + 2 * MINUTE, 5, "XXXXX");
    run_at(NOON + HOUR);
    expect_sql("5\n5", "SELECT COUNT(*) FROM hearsay_deaths GROUP BY incident_id");
}

TEST(a_raids_won_fight_does_not_use_up_the_report_of_its_wipe)
{
    given_fight(NOON, 40, "xxxB");
    run_at(NOON + MINUTE);
    given_fight(NOON + 10 * MINUTE, 40, "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx");
    run_at(NOON + 12 * MINUTE);
    expect_sql("1", MAIL_COUNT " AND copper = 0");
    expect_in(LAST_REPORT, "30");
}
