/* The wide channels, requests, small talk, and what liking does to a reply. */
#include "tests/fixtures/talk.h"
#include "tests/fixtures/typing.h"

#define COMMANDS \
    "SELECT GROUP_CONCAT(CONCAT_WS(' ', kind, subject) ORDER BY id) FROM hearsay_commands WHERE event_id = ?"

static uint64_t says(const char *channel, const char *text, const char *hearers)
{
    static int64_t at = NOON;
    uint64_t id = given_chat(at += 5 * MINUTE, "Ann", channel, text, hearers);
    converse_at(at);
    return id;
}

static const char *const channels[][2] = {
    {"guild", "guild"},         {"yell", "yell"},       {"general", "channel general"},
    {"trade", "channel trade"}, {"lfg", "channel lfg"}, {"battleground", "channel battleground"}};

TEST(a_greeting_or_a_question_is_answered_where_it_was_put_and_the_rest_is_not)
{
    size_t by_two = 0;
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        const char *kind = channels[i][1],
                   *hello = query_text(db, COMMANDS, says(channels[i][0], "hello everyone", "A,B,C"));
        by_two += text_equal(hello, format("%s,%s", kind, kind));
        ck_assert_msg(text_equal(hello, kind) || text_equal(hello, format("%s,%s", kind, kind)), "%s", hello);
        expect_sql(kind, COMMANDS, says(channels[i][0], "where is zorblax?", "A,B,C"));
        expect_sql("NULL", COMMANDS, says(channels[i][0], "wts linen cloth cheap", "A,B,C"));
    }
    ck_assert(by_two > 0 && by_two < COUNT_OF(channels));
    expect_sql("0", "SELECT COUNT(*) - COUNT(DISTINCT text) FROM hearsay_commands");
}

TEST(a_question_beyond_them_is_shrugged_at_once_and_an_advertisement_never)
{
    expect_sql("NULL", COMMANDS, says("trade", "WTS Linen Cloth 5g, anyone?", "A,B"));
    expect_sql("NULL", COMMANDS, says("lfg", "LF2M deadmines, any healer?", "A,B"));
    for (int i = 0; i < 5; i++) {
        given_chat(NOON + HOUR + i * (8 * SECOND), "Ann", "general", "anyone want to go fishing tonight?",
                   "A,B");
        converse_at(NOON + HOUR + i * (8 * SECOND));
    }
    expect_sql("1", "SELECT COUNT(*) FROM hearsay_commands");
}

TEST(bots_keep_out_of_what_one_human_says_to_another)
{
    given_chat(NOON, "Bob", "guild", "wts cloth", "A");
    expect_sql("NULL", COMMANDS, says("guild", "bob, are you coming tonight?", "A"));
    expect_sql("NULL", COMMANDS, says("guild", "hi Bob", "A"));
}

TEST(what_is_said_in_the_guild_is_not_public)
{
    says("guild", "hello A", "A");
    says("general", "hello A", "A");
    expect_sql("guild\npublic", "SELECT audience FROM hearsay_feed ORDER BY id");
    expect_sql("whisper\nsay", "SELECT kind FROM hearsay_memories ORDER BY id");
    ck_assert_str_eq(listed("dialogue list", "state"), "done\ndone");
}

static const char *const requests[][4] = {{"party", "Wait here, please!", "wait", "A,B"},
                                          {"party", "b, can you buff me?", "buff", "B"},
                                          {"party", "ok guys come with me", "follow", "A,B"},
                                          {"party", "run away!!", "retreat", "A,B"},
                                          {"party", "should we wait here", "", ""},
                                          {"party", "don't wait here", "", ""},
                                          {"say", "wait here", "", ""},
                                          {"whisper", "wait here", "", ""},
                                          {"guild", "wait here", "", ""}};

TEST(a_request_may_be_in_the_players_own_language)
{
    static const char orders[] = "SELECT text FROM hearsay_commands WHERE kind = 'order' AND event_id = ?";
    expect_sql("", orders, says("party", "стойте", "A"));
    typed(".hs language Russian");
    expect_sql("wait", orders, says("party", "стойте", "A"));
}

TEST(a_plain_request_becomes_an_order_for_the_party_alone)
{
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        uint64_t id = says(requests[i][0], requests[i][1], "A,B");
        expect_sql(
            format("%s|%s", requests[i][2], requests[i][3]),
            "SELECT COALESCE(MAX(text), ''), COALESCE(GROUP_CONCAT(name ORDER BY name), '') FROM hearsay_commands"
            " JOIN hearsay_characters ON guid = speaker_guid WHERE kind = 'order' AND event_id = ?",
            id);
        if (*requests[i][2])
            expect_sql("1", "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'party' AND event_id = ?",
                       id);
    }
}

TEST(small_talk_answers_what_was_said_or_says_nothing)
{
    static const char *const lines[][2] = {
        {"ding!", "ding"}, {"for the horde!", "cheer"}, {"my dog died today", "grief"}, {"brb", "afk"}};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        expect_sql(
            lines[i][1],
            "SELECT JSON_VALUE(brief, '$.recognised') FROM hearsay_requests WHERE event_id = ? AND said <> ''",
            says("party", lines[i][0], "A"));
    expect_sql("NULL", COMMANDS, says("party", "the floor here is made of planks", "A"));
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_requests WHERE purpose = 'unknown' AND event_id = ?",
               says("party", "ugh, so many adds", "A"));
    expect_sql("whisper", COMMANDS, says("whisper", "the floor here is made of planks", "A"));
}

TEST(thirty_greetings_get_thirty_wordings)
{
    for (int i = 0; i < 30; i++)
        says("whisper", "hello", "A");
    expect_sql("30", "SELECT COUNT(DISTINCT text) FROM hearsay_commands");
}

TEST(insults_cost_a_bots_help_and_an_apology_counts)
{
    given(NOON, "death", death_json(bot("A"), player("Ann"), HERE));
    for (int i = 0; i < 4; i++)
        says("whisper", "you are an idiot", "A");
    ck_assert_str_eq(listed("relations A", "feeling"), "loathes");
    const char *recognised =
        "SELECT JSON_VALUE(brief, '$.recognised') FROM hearsay_requests WHERE event_id = ?";
    expect_sql("refusal", recognised, says("whisper", "any news?", "A"));
    says("whisper", "i'm sorry", "A");
    ck_assert_str_eq(listed("relations A", "feeling"), "dislikes");
    expect_sql("NULL", recognised, says("whisper", "any news?", "A"));
}
