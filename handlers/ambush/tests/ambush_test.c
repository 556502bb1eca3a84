#include "tests/fixtures/stories.h"

static const char *stance(void)
{
    return query_text(
        db, "SELECT SUBSTRING_INDEX(SUBSTRING_INDEX(directions, ' ', 4), ' ', -1) FROM hearsay_stories");
}

static void given_a_challenge(void)
{
    given_the_pace("stormy");
    given_a_foe("Skarn", 4);
    ann_types("story start ambush");
    wait_for(SECOND);
    expect_in(news_for_ann(), ".hs peace");
    ck_assert_str_eq(story("profile"), "NULL");
    wait_for(MINUTE);
    match_is("running");
    ck_assert_str_eq(stance(), "1");
    script_reports("met", 0);
    wait_for(6 * SECOND);
    expect_in(news_for_ann(), "/pvp");
    ck_assert_str_eq(stance(), "1");
    wait_for(12 * SECOND);
    ck_assert_str_eq(stance(), "2");
}

TEST_EACH(beating_a_nemesis_pays_once_within_the_cap_and_costs_it_a_rank, 2)
{
    set_setting("handlers.daily_cap", _i ? "30s" : "100g");
    given_a_challenge();
    script_reports("fighting", 0);
    for (int i = 0; i < 2; i++)
        happen("death", death_json(foe("Skarn"), player("Ann"), HERE));
    ck_assert_str_eq(story("state"), "won");
    expect_sql(_i ? "3000" : "10000", "SELECT copper FROM hearsay_commands WHERE kind = 'mail'");
    expect_sql("3", "SELECT rung FROM hearsay_grudges WHERE kills = 4");
    expect_sql("Ann|Skarn", "SELECT doer, object FROM hearsay_facts WHERE kind = 'ambush_won'");
    expect_sql("1", "SELECT stop_asked FROM hearsay_pool_matches");
}

TEST(a_nemesis_whom_a_stranger_kills_pays_nothing)
{
    given_a_challenge();
    happen("death", with(death_json(foe("Skarn"), bot("A"), HERE), format("\"near\":[%s]", player("Ann"))));
    match_is("failed");
    ck_assert_str_eq(story("state"), "called off");
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'mail'");
}

TEST(a_winner_stops_fighting_and_no_second_ambush_comes_that_day)
{
    given_a_challenge();
    ann.busy = "dead";
    happen("death", death_json(player("Ann"), foe("Skarn"), HERE));
    ck_assert_str_eq(stance(), "1");
    wait_for(6 * SECOND);
    ck_assert_str_eq(story("state"), "lost");
    ann.busy = NULL;
    wait_for(23 * HOUR);
    expect_in(ann_types("story start ambush"), "one a day");
    wait_for(HOUR);
    ck_assert_str_eq(story("id"), "2");
}

TEST(it_leaves_if_it_is_ignored)
{
    given_a_challenge();
    wait_for(90 * SECOND);
    wait_for(6 * SECOND);
    ck_assert_str_eq(story("state"), "ignored");
    expect_sql("Skarn|Ann", "SELECT doer, object FROM hearsay_facts WHERE kind = 'ambush_shunned'");
}

TEST_EACH(it_is_called_off_for_a_dungeon_a_slow_tick_or_the_sidecars_absence, 3)
{
    given_a_challenge();
    ann.instance = _i == 0;
    story_time += _i == 2 ? MINUTE : 0;
    script_reports(_i == 1 ? "slow" : "met", 0);
    expect_in(story("reason"), ((const char *[]){"dungeon", "tick", "sidecar"})[_i]);
    expect_sql("0|NULL|NULL", "SELECT live, directions, profile FROM hearsay_stories");
}

TEST(only_a_nemesis_who_is_online_and_near_the_humans_level_comes)
{
    given_the_pace("stormy");
    given_a_foe("Minor", 3);
    expect_in(ann_types("story start ambush"), "Ann has no Nemesis");
    given_a_foe("Skarn", 4);
    must(db_exec(db, "UPDATE characters SET level = 24 WHERE name = 'Skarn'"));
    expect_in(ann_types("story start ambush"), "Skarn is level 24, too far from 20");
    must(db_exec(db, "UPDATE characters SET level = 23, online = 0 WHERE name = 'Skarn'"));
    expect_in(ann_types("story start ambush"), "Skarn is offline");
}
