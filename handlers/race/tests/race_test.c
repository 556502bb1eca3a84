#include "tests/fixtures/stories.h"

#define GERALD creature(80017, "Lesser Gerald", 4, 19)
#define LAIR place_json(0, 0, 5717, -99)

static void given_a_bounty_nearby(void)
{
    needs_handler("bounty");
    given_the_pace("stormy");
    given_bots(2);
    happen("kill", kill_json(bot("A"), GERALD, LAIR));
    expect_in(ann_types("story start race"), "near no open bounty");
    ann.x = 5600;
    ann.y = 0;
    expect_in(ann_types("story start race"), "no band");
    for (int sitting = 0; sitting < 3; sitting++) {
        given_party(1, "A,B");
        wait_for(SECOND);
        must(db_exec(db, "DELETE FROM group_member"));
        wait_for(SECOND);
    }
    ann_types("story start race");
    news_for_ann();
}

TEST_EACH(whoever_wins_the_race_is_talked_of, 2)
{
    given_a_bounty_nearby();
    match_is("running");
    const char *band = query_text(db, "SELECT name FROM hearsay_lineups");
    expect_in(news_for_ann(), band);
    expect_sql("2", "SELECT bots FROM hearsay_pool_matches");
    happen("kill", kill_json(_i ? player("Ann") : bot("B"), GERALD, LAIR));
    ck_assert_str_eq(story("state"), _i ? "won" : "lost");
    expect_sql(_i ? "Ann" : band,
               "SELECT DISTINCT f.doer FROM hearsay_facts f JOIN hearsay_beliefs ON fact_id = id"
               " WHERE kind LIKE 'race%'");
}

TEST(a_band_that_the_pool_cannot_take_never_boasts)
{
    given_a_bounty_nearby();
    match_is("failed");
    ck_assert_str_eq(story("state"), "called off");
    ck_assert_str_eq(news_for_ann(), "");
}
