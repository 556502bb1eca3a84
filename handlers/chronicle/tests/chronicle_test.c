#include "tests/fixtures/stories.h"

#include <time.h>

#define ENTRIES "SELECT kind, doer, object FROM hearsay_chronicle ORDER BY happened_at, kind"
#define BOSS(name) creature(9, name, 3, 60)

static void given_a_rough_day(void)
{
    given_the_pace("off");
    happen("kill", kill_json(player("Ann"), creature(7, "Hogger", 4, 11), HERE));
    given_a_foe("Skarn", 2);
    happen("death", death_json(player("Ann"), "null", HERE));
}

TEST(what_concerns_a_human_outlives_the_facts_and_is_read_in_three_places)
{
    given_a_rough_day();
    wait_for(40 * DAY);
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_facts");
    ck_assert_str_eq(listed("chronicle Ann", "kind"), "slain\npromotion\npromotion\nkill");
    ck_assert_str_eq(listed("chronicle Skarn --with Ann --limit 1", "names"), "[\"Skarn\",\"Ann\"]");
    const char *story = ann_types("story");
    expect_in(story, "Hogger");
    expect_in(story, "40 days ago");
    expect_not_in(ann_types("story Skarn"), "Hogger");
    expect_in(ann_types("story Nobody"), ".hs story NAME");
    expect_sql(
        "trophy|Hogger|1\ndeath||1\ndeath||2",
        "SELECT sort, name, times FROM hearsay_chronicle_tallies WHERE persona DIV 10000 = ? AND sort <> 'shared' ORDER BY sort, other",
        guid_of("Ann"));
}

TEST(since_counts_days_back_from_now)
{
    use_real_clock();
    int64_t now = (int64_t)time(NULL) * SECOND;
    given(now - 3 * DAY, "kill", kill_json(player("Ann"), creature(7, "Hogger", 4, 11), HERE));
    given(now - HOUR, "death", death_json(player("Ann"), "null", HERE));
    drain_feed();
    ck_assert_str_eq(listed("chronicle --since 2", "kind"), "slain");
    ck_assert_str_eq(listed("chronicle --since 9223372036854775807", "kind"), "slain\nkill");
    expect_in(shell("hearsay chronicle --limit 20001").err, "20000 at most");
}

TEST_EACH(of_strangers_only_a_first_is_kept_and_no_plain_elite_or_battleground, 2)
{
    set_setting("feed.batch_size", _i ? "1" : "500");
    given(NOON, "kill", kill_json(bot("A"), creature(7, "Hogger", 4, 11), HERE));
    given(NOON + 1, "kill", kill_json(bot("A"), BOSS("Onyxia"), HERE));
    given(NOON + 2, "kill", kill_json(bot("B"), BOSS("Onyxia"), HERE));
    given(NOON + 3, "death", death_json(bot("A"), bot("B"), HERE));
    given(NOON + 4, "kill", kill_json(player("Ann"), creature(8, "Whelp", 1, 11), place_json(249, 3, 0, 0)));
    given(NOON + 5, "death",
          death_json(player("Ann"), bot("B"), with(place_json(489, 2, 0, 0), "\"battleground\":true")));
    drain_feed();
    expect_sql("kill|A|Onyxia", ENTRIES);
    expect_in(listed("chronicle", "text"), " on record");
}

TEST(forget_erases_a_life_from_every_table)
{
    set_setting("chronicle.webhook", "http://127.0.0.1:1/");
    given_a_rough_day();
    happen("kill", kill_json(player("Ann"), BOSS("Onyxia"), HERE));
    expect_sql("1", "SELECT COUNT(*) FROM hearsay_chronicle_posts");
    ann_types("forget");
    static const char *const tables[] = {"", "_cast", "_tallies", "_posts"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        expect_sql("0", "SELECT COUNT(*) FROM ?", db_name(format("hearsay_chronicle%s", tables[i])));
}

TEST(a_race_change_keeps_the_life_and_a_reused_guid_inherits_none)
{
    given_a_rough_day();
    must(db_exec(db, "UPDATE characters SET race = 8, name = 'Annika' WHERE name = 'Ann'"));
    ann.is_offline = true;
    wait_for(DAY);
    ck_assert_str_eq(listed("chronicle Annika --limit 1", "names"), "[\"Annika\"]");
    must(db_exec(db, "UPDATE characters SET class = 3, name = 'Newt' WHERE name = 'Annika'"));
    wait_for(DAY);
    wait_for(DAY);
    ck_assert_str_eq(listed("chronicle Newt", "kind"), "");
    ck_assert_str_eq(listed("chronicle --limit 1", "names"), "[]");
}

TEST(an_older_realm_starts_from_what_the_other_handlers_have_and_only_once)
{
    needs_handler("bounty");
    set_setting("chronicle.enabled", "off");
    given_a_rough_day();
    happen("kill", kill_json(bot("A"), BOSS("Onyxia"), HERE));
    wait_for(DAY);
    happen("kill", kill_json(player("Ann"), BOSS("Onyxia"), HERE));
    set_setting("chronicle.enabled", "on");
    for (int hour = 0; hour < 2; hour++) {
        wait_for(HOUR);
        expect_sql("promotion|Skarn|Ann\nkill|A|Onyxia\nbounty|Ann|Onyxia", ENTRIES);
    }
}

TEST(the_paper_tells_the_week_and_is_mailed_once_to_those_who_played)
{
    given_a_rough_day();
    happen("death", death_json(foe("Skarn"), player("Ann"), HERE));
    happen("login", format("{\"who\":%s,\"place\":%s}", player("Bea"), HERE));
    happen("command", format("{\"who\":%s,\"text\":\".hs quiet\",\"gm\":false}", player("Bea")));
    const char *paper = shell("hearsay paper 2030-01-06").out;
    static const char *const parts[] = {
        "week of 2029-12-31", "Tuesday", "Hogger", "Obituaries", " 3 ", "Feuds", "Menace"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        expect_in(paper, parts[i]);
    expect_in(shell("hearsay paper 2030-01-07").out, "Nothing happened");
    expect_in(shell("hearsay paper 2030-02-30").err, "a date is written like");
    for (int day = 0; day < 16; day++)
        wait_for(DAY);
    expect_sql(
        format("%u", guid_of("Ann")),
        "SELECT target_guid FROM hearsay_commands WHERE subject LIKE 'The Weekly%' AND text LIKE '%Skarn%'");
}

#define TALLIES \
    "SELECT sort, name, times FROM hearsay_chronicle_tallies WHERE persona DIV 10000 = ? AND sort <> 'shared' ORDER BY sort"

TEST(a_human_who_looks_on_gains_no_trophy_and_a_forgotten_killers_victim_still_died)
{
    given(NOON, "kill",
          with(kill_json(player("Ann"), creature(7, "Hogger", 4, 11), HERE),
               format("\"near\":[%s],\"party\":[%s]", player("Bea"), bot("Pal"))));
    given(NOON, "death", death_json(player("Bea"), player("Ann"), HERE));
    given(NOON, "command", format("{\"who\":%s,\"text\":\".hs forget\",\"gm\":false}", player("Ann")));
    drain_feed();
    expect_sql("death|Someone long gone|1", TALLIES, guid_of("Bea"));
}

static void reaches(const char *name, int level)
{
    given(
        NOON + level, "level",
        format(
            "{\"who\":{\"guid\":%u,\"name\":\"%s\",\"race\":2,\"class\":1,\"level\":%d,\"bot\":false},\"place\":%s,\"from\":%d}",
            guid_of(name), name, level, HERE, level - 2));
}

TEST_EACH(a_level_is_a_first_only_if_no_other_human_is_there_already, 2)
{
    set_setting("feed.batch_size", _i ? "1" : "500");
    reaches("Ann", 21);
    reaches("Bea", 20);
    reaches("Bea", 30);
    reaches("Ann", 30);
    drain_feed();
    expect_sql("Bea|level 30", "SELECT doer, first_of FROM hearsay_chronicle WHERE first_of IS NOT NULL");
}

TEST(a_feud_is_told_by_its_worst)
{
    given_the_pace("off");
    given_a_foe("Skarn", 6);
    expect_in(strtok(strstr(format("%s", shell("hearsay paper 2030-01-01").out), "Tuesday"), "\n"),
              "Archnemesis");
}
