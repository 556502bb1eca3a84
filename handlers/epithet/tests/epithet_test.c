#include "knowledge/language/lines.h"
#include "tests/fixtures/stories.h"

static const char *epithet_of(const char *name)
{
    return query_text(db,
                      "SELECT text FROM hearsay_values WHERE handler = 'epithet' AND name = 'epithet'"
                      " AND persona DIV 10000 = ?",
                      guid_of(name));
}

static void expect_epithet(const char *name, const char *topic)
{
    const struct slot *slots = SLOTS({"object", "Ogre"}, {"place", "Fen Hollow"}, {"who", name});
    string_list wordings = wordings_for(&test_arena, topic, (string_list){0}, slots);
    FOR_EACH (wording, wordings)
        *wording = line_fill(&test_arena, *wording, slots);
    ck_assert_msg(strings_have(wordings, epithet_of(name)), "'%s' is not of %s", epithet_of(name), topic);
}

TEST_EACH(deeds_earn_an_epithet_that_townsfolk_and_bots_use_until_the_human_is_forgotten, 2)
{
    given_the_pace("gentle");
    set_setting("feed.batch_size", _i ? "3" : "500");
    given_bot("A");
    for (int i = 0; i < 12; i++)
        given(story_time, "death",
              with(death_json(player("Ann"), creature(7, "Ogre", 0, 22), HERE),
                   format("\"near\":[%s]", bot("A"))));
    wait_for(SECOND);
    expect_sql("11", "SELECT event_id FROM hearsay_facts WHERE kind = 'epithet'");
    expect_epithet("Ann", "epithet.slain");
    const char *title = format("Ann %s", epithet_of("Ann"));
    expect_in(news_for_ann(), title);
    expect_in(ann_types("who Ann"), title);
    news_for_ann();
    for (int i = 0; i < 8; i++)
        whisper("A", "hello");
    expect_in(news_for_ann(), title);
    ann_types("forget");
    ck_assert_str_eq(epithet_of("Ann"), "");
}

TEST_EACH(a_nemesis_is_named_for_how_it_killed, 2)
{
    given_the_pace("gentle");
    given_a_foe("Skarn", 3);
    ck_assert_str_eq(epithet_of("Skarn"), "");
    wait_for(_i ? HOUR : MINUTE);
    happen("death", death_json(player("Ann"), foe("Skarn"), HERE));
    expect_epithet("Skarn", _i ? "epithet.nemesis.warrior" : "epithet.nemesis.camping");
}

TEST(with_the_pace_off_nobody_gets_one)
{
    given_the_pace("off");
    given_a_foe("Skarn", 4);
    ck_assert_str_eq(epithet_of("Skarn"), "");
}
