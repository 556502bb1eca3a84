/* When the storyteller begins something, and why it refuses. The story at hand is an ambush. */
#include "tests/fixtures/stories.h"

#define expect_stories(count) expect_sql(count, "SELECT COUNT(*) FROM hearsay_stories")

static void given_a_nemesis(const char *pace)
{
    needs_handler("ambush");
    given_the_pace(pace);
    given_a_foe("Skarn", 4);
}

TEST(something_happens_after_a_quiet_hour_and_not_before)
{
    given_a_nemesis("stormy");
    wait_for(59 * MINUTE);
    expect_stories("0");
    wait_for(MINUTE);
    ck_assert_str_eq(story("kind"), "ambush");
}

TEST(by_default_nobody_is_attacked_and_the_pool_stays_off)
{
    given_a_nemesis("gentle");
    wait_for(2 * HOUR);
    expect_stories("0");
    ck_assert(!settings.pool_enabled);
    expect_in(ann_types("story start ambush Ann"), "story.pace is gentle, and this story needs stormy");
}

static const struct {
    struct whereabouts ann;
    const char *refusal;
} obstacles[] = {
    {{.instance = 3, .level = 20}, "Ann is in a dungeon"},
    {{.busy = "flight", .level = 20}, "Ann is on a flight"},
    {{.busy = "away", .level = 20}, "Ann is away"},
    {{.busy = "hurt", .level = 20}, "Ann is low on health"},
    {{.busy = "dead", .level = 20}, "Ann is dead"},
    {{.level = 9}, "Ann is below level 10"},
    {{.is_offline = true, .level = 20}, "Ann is not in the game"},
};

TEST_EACH(nothing_begins_at_a_bad_moment_and_a_gm_is_told_why, COUNT_OF(obstacles))
{
    given_a_nemesis("stormy");
    ann = obstacles[_i].ann;
    ann.near = "";
    wait_for(2 * HOUR);
    expect_in(ann_types("story start ambush Ann"), obstacles[_i].refusal);
    expect_stories("0");
}

TEST(nothing_follows_a_wipe_for_an_hour)
{
    given_a_nemesis("stormy");
    given_bot("A");
    given_party(5, "Ann,A");
    wait_for(50 * MINUTE);
    for (int i = 0; i < 2; i++)
        happen("death", with(death_json(i ? bot("A") : player("Ann"), creature(7, "Ogre", 1, 22), HERE),
                             "\"group\":{\"id\":5,\"size\":2}"));
    wait_for(5 * MINUTE);
    expect_sql("1", "SELECT COUNT(*) FROM hearsay_facts WHERE kind = 'wipe'");
    wait_for(45 * MINUTE);
    expect_stories("0");
    wait_for(20 * MINUTE);
    expect_stories("1");
}

TEST(peace_ends_a_story_and_keeps_others_away_until_it_is_taken_back)
{
    given_a_nemesis("stormy");
    ann_types("story start ambush");
    ann_types("peace");
    ann_types("peace");
    ck_assert_str_eq(story("state"), "declined");
    wait_for(2 * DAY);
    expect_in(ann_types("story start ambush ann"), "Ann has asked for peace");
    expect_stories("1");
    ann_types("peace off");
    wait_for(10 * MINUTE);
    expect_stories("2");
}

TEST(a_story_ends_when_the_pace_is_lowered)
{
    given_a_nemesis("stormy");
    ann_types("story start ambush");
    set_setting("story.pace", "gentle");
    wait_for(SECOND);
    ck_assert_str_eq(story("state"), "stopped");
}

TEST(the_command_line_starts_lists_and_stops)
{
    given_a_nemesis("stormy");
    use_real_clock();
    must(db_exec(db, "UPDATE hearsay_presence SET seen_at = UTC_TIMESTAMP(3) + INTERVAL 9 SECOND"));
    ck_assert_str_eq(listed("story start Ambush ann", "id,kind,state,about"), "1|ambush|beginning|Skarn");
    static const char *const refusals[][2] = {
        {"start ambush Ann", "Ann is in story 1 already"},
        {"start ambush Skarn", "Skarn is a bot"},
        {"start ambush Nobody", "no character is named 'Nobody'"},
        {"start picnic Ann", "there are ambush, "},
        {"stop 2", "story 2 is not under way"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        struct outcome refused = shell(format("hearsay story %s", refusals[i][0]));
        ck_assert_int_ne(refused.status, 0);
        expect_in(refused.err, refusals[i][1]);
    }
    ck_assert_str_eq(listed("story stop 1", "state"), "stopped");
    ck_assert_str_eq(listed("story list", "id,live,human,reason"), "1|false|Ann|by an admin");
    expect_in(shell("HEARSAY_STORY_PACE=wild hearsay story list").err,
              "story.pace: 'wild' is none of gentle, ");
}
