#include "tests/fixtures/stories.h"

#define GERALD creature(80017, "Lesser Gerald", 4, 19)

static void visit(const char *kind)
{
    ann.is_offline = text_equal(kind, "logout");
    happen(kind, format("{\"who\":%s,\"place\":%s}", player("Ann"), HERE));
}

#define expect_letters(count)                                                                           \
    expect_sql(count, "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'mail' AND speaker_guid = ?", \
               guid_of("Borin"))

TEST(a_friend_writes_only_with_news_and_at_most_twice_a_week)
{
    given_the_pace("gentle");
    given_a_friend("Borin", 60);
    set_setting("relation.half_life", "365d");
    visit("logout");
    wait_for(2 * DAY);
    expect_letters("0");
    for (int day = 0; day < 7; day++) {
        happen("kill", kill_json(bot("Borin"), GERALD, HERE));
        wait_for(DAY - MINUTE);
    }
    expect_letters("2");
    expect_sql(
        "2",
        "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'mail' AND text LIKE '%Lesser Gerald%Borin'");
}

TEST_EACH(only_a_friend_greets_and_not_a_human_who_wants_quiet_or_peace, 4)
{
    given_the_pace("gentle");
    given_a_friend("Borin", _i == 1 ? 5 : 30);
    if (_i > 1)
        ann_types(_i == 2 ? "quiet" : "peace");
    for (int i = 0; i < 2; i++) {
        visit("logout");
        visit("login");
    }
    expect_sql(_i ? "0" : "1", "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'whisper'");
}

TEST(an_invitation_that_is_taken_up_becomes_a_fact)
{
    needs_handler("bounty");
    given_the_pace("gentle");
    given_a_friend("Borin", 30);
    expect_in(ann_types("story start invitation"), "knows of something to do");
    happen("kill", kill_json(bot("Borin"), GERALD, HERE));
    news_for_ann();
    wait_for(HOUR);
    wait_for(SECOND);
    expect_in(news_for_ann(), "Lesser Gerald");
    happen("kill", kill_json(player("Ann"), GERALD, HERE));
    ck_assert_str_eq(story("state"), "invited");
    happen("kill", with(kill_json(player("Ann"), GERALD, HERE), format("\"party\":[%s]", bot("Borin"))));
    ck_assert_str_eq(story("state"), "taken up");
    expect_sql("Ann|Borin|Lesser Gerald",
               "SELECT doer, object, text FROM hearsay_facts WHERE kind = 'outing'");
}
