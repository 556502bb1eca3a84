#include "tests/fixtures/stories.h"

static const char *ask_source(const char *name)
{
    uint64_t id = given_chat(story_time + SECOND, "Ann", "whisper", "who told you that?", name);
    story_time += SECOND;
    converse_at(story_time);
    return query_text(db, "SELECT text FROM hearsay_commands WHERE event_id = ? AND speaker_guid = ?", id,
                      guid_of(name));
}

static const char *dislikers(void)
{
    return query_text(
        db,
        "SELECT COALESCE(GROUP_CONCAT(name ORDER BY name), '') FROM hearsay_relations"
        " JOIN hearsay_characters ON persona = holder WHERE liking <= -10 AND other DIV 10000 = ?",
        guid_of("Ann"));
}

TEST(a_rumor_blames_a_human_who_follows_it_to_the_witness_and_is_cleared)
{
    given_the_pace("gentle");
    static const char *const names[] = {"Borin", "Cade", "Dara"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        given_bot(names[i]);
    expect_in(ann_types("story start slander"), "has lately died");
    happen("death", death_json(bot("Borin"), creature(7, "Hogger", 1, 11), HERE));
    ann.near = "Dara";
    wait_for(HOUR);
    wait_for(SECOND);
    expect_in(news_for_ann(), "who told you that?");
    ck_assert_str_eq(dislikers(), "Cade,Dara");
    expect_sql("Hogger|Borin", "SELECT doer, object FROM hearsay_facts WHERE kind = 'blame'");

    expect_in(ask_source("Dara"), "Cade");
    expect_in(ask_source("Cade"), "Borin");
    ck_assert_str_eq(story("state"), "blamed");
    expect_in(ask_source("Borin"), "Hogger");
    ck_assert_str_eq(story("state"), "cleared");
    ck_assert_str_eq(dislikers(), "Dara");
    wait_for(5 * MINUTE);
    ck_assert_str_eq(dislikers(), "");
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_beliefs WHERE doer IS NOT NULL");
    ask_source("Borin");
    expect_sql("1|3",
               "SELECT COUNT(DISTINCT id), COUNT(*) FROM hearsay_facts JOIN hearsay_beliefs ON fact_id = id"
               " WHERE kind = 'cleared'");
}

TEST(a_believer_who_hears_the_witness_stops_holding_it_against_the_human)
{
    given_the_pace("gentle");
    given_bots(3);
    happen("death", death_json(bot("A"), creature(7, "Hogger", 1, 11), HERE));
    ann.near = "C";
    ann_types("story start slander");
    wait_for(SECOND);
    ck_assert_str_eq(dislikers(), "B,C");
    set_setting("rumor.distort", "off");
    tell("A", "C");
    ck_assert_str_eq(dislikers(), "B");
}

TEST_EACH(a_slander_that_is_declined_stopped_or_left_alone_leaves_no_blame_and_no_dislike, 4)
{
    given_the_pace("gentle");
    given_bots(3);
    happen("death", death_json(bot("A"), creature(7, "Hogger", 1, 11), HERE));
    ann_types("story start slander");
    wait_for(SECOND);
    ck_assert_str_eq(dislikers(), "B,C");
    if (_i < 2)
        ann_types(_i ? "story stop 1" : "peace");
    if (_i == 2)
        ck_assert_int_eq(shell("hearsay story stop 1").status, 0);
    wait_for(_i == 3 ? 3 * DAY : SECOND);
    ck_assert_str_eq(story("live"), "0");
    ck_assert_str_eq(dislikers(), "");
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_beliefs WHERE doer IS NOT NULL");
    expect_sql("", "SELECT id FROM hearsay_facts WHERE kind = 'retraction'");
}
