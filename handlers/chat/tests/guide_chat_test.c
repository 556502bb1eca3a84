/* Questions as they come through the feed: links, follow-ups, `.hs ask`, misses and the model's part. */
#include "knowledge/world/cache.h"
#include "tests/fixtures/asking.h"
#include "tests/fixtures/talk.h"
#include "tests/fixtures/typing.h"

static void given_the_world(void)
{
    AUTO_DB struct db *world = given_the_invented_world();
    static struct world_cache *world_cache;
    feed.world_cache = world_cache = world_cache_new(&settings);
}

static const char *last_command(const char *column)
{
    return query_text(db, "SELECT ? FROM hearsay_commands ORDER BY id DESC LIMIT 1", db_name(column));
}

static void ann_says(int64_t at, const char *channel, const char *line)
{
    given_chat(at, player("Ann"), channel, line, "A");
    converse_at(at);
}

TEST(a_reply_carries_its_links_and_its_pin_and_a_follow_up_goes_no_further_than_the_question)
{
    given_the_world();
    ann_says(NOON, "whisper", "what drops boar bristle");
    expect_in(last_command("links"), "item 60006 0 Boar Bristle\npin 0 ");
    expect_not_in(last_command("text"), "|");
    ann_says(NOON + SECOND, "say", "what level are they");
    expect_in(last_command("text"), "Burdock Boar");
    ck_assert_str_eq(last_command("kind"), "whisper");

    /* Nor does it come out after other talk. */
    ann_says(NOON + 2 * SECOND, "say", "nice weather");
    ann_says(NOON + 3 * SECOND, "say", "what level are they");
    expect_not_in(last_command("text"), "Boar");
    ann_says(NOON + 4 * SECOND, "whisper", "where is sootmane");
    ann_says(NOON + 6 * MINUTE, "whisper", "what level is he");
    expect_not_in(last_command("text"), "Sootmane");
}

TEST(a_whisper_does_not_settle_what_a_name_means_aloud)
{
    given_the_world();
    ann_says(NOON, "whisper", "who sells beeswax candle");
    ann_says(NOON + SECOND, "say", "who sells candles");
    expect_in(last_command("text"), "Tallow Candle or Beeswax Candle");
}

TEST(a_bot_that_is_not_spoken_to_lets_chatter_pass)
{
    given_the_world();
    const char *const *lines =
        STRINGS("my flight is at 6", "i dont need the trainer", "nice loot", "need healer",
                "steve where did you park", "dont tell me where sootmane is");
    for (int64_t at = NOON; *lines; lines++, at += 10 * MINUTE) {
        ann_says(at, "say", *lines);
        ck_assert_str_eq(query_text(db, "SELECT GROUP_CONCAT(text) FROM hearsay_commands"), "NULL");
    }
}

TEST(hs_ask_needs_no_bot_and_keeps_a_thread_of_its_own)
{
    given_the_world();
    expect_in(typed("ask"), ".hs ask QUESTION");
    expect_in(typed("ask what drops |cffffffff|Hitem:60006:0|h[Boar Bristle]|h|r"), "Burdock Boar");
    expect_in(last_command("links"), "item 60006");
    expect_in(typed("ask what level are they"), "Burdock Boar is level");
    expect_in(typed("ask where is zorblax"), "I don't know");
    set_setting("chat.enabled", "false");
    expect_in(typed("ask where is sootmane"), "switched off");
}

TEST(what_is_asked_aloud_and_not_understood_is_listed_until_it_is_forgotten)
{
    given_the_world();
    ann_says(NOON, "say", "whats the respawn timer on sootmane");
    ann_says(NOON + SECOND, "say", "where is zorblax");
    ann_says(NOON + 2 * SECOND, "say", "Where is Zorblax?");
    ann_says(NOON + 3 * SECOND, "whisper", "where is quuxley");
    ann_says(NOON + 3 * SECOND, "party", "where is quuxley");
    ann_says(NOON + 4 * SECOND, "say", "where is sootmane");
    ann_says(NOON + 5 * SECOND, "say", "good morning");
    ck_assert_str_eq(listed("dialogue misses", "times,reading"),
                     "2|where is zorblax\n1|what is the respawn timer on {creature}");
    given_command(NOON + 6 * SECOND, player("Ann"), "forget", false);
    converse_at(NOON + 6 * SECOND);
    ck_assert_str_eq(listed("dialogue misses", "times"), "");
}

TEST(explain_shows_what_was_recognised)
{
    given_the_world();
    must(db_exec(db, "INSERT INTO characters (guid, name, race, class, level) VALUES (7, 'Wren', 3, 3, 34)"));
    const char *shown = shell("hearsay ask Wren wheres sootmnae --explain").out;
    expect_in(shown, "where is {creature}");
    expect_in(shown, "sootmnae  creature  subject  Sootmane");
}

#define UNCLEAR_LINE "burdock boar anywhere handy?"

TEST(a_model_may_pick_only_a_look_up_that_we_offer_with_the_arguments_that_we_found)
{
    given_the_world();
    struct model_server *model = given_model();
    model_will(model, .content = "{\"lookup\": \"whereabouts\", \"arguments\": [\"Burdock Boar\"]}");
    expect_in(whisper("A", UNCLEAR_LINE), "Burdock Boar");
    expect_in(last_command("links"), "pin ");
    expect_in(model_server_chat(model, 0)->body, "\"format\":{\"type\":\"object\"");
    static const char *const bad_picks[] = {"{\"lookup\": \"none\", \"arguments\": []}",
                                            "{\"lookup\": \"seller\", \"arguments\": [\"Burdock Boar\"]}",
                                            "{\"lookup\": \"whereabouts\", \"arguments\": [\"Hogger\"]}",
                                            "Burdock Boar is to the north."};
    for (size_t i = 0; i < COUNT_OF(bad_picks); i++) {
        model_will(model, .content = bad_picks[i]);
        expect_in(whisper("A", UNCLEAR_LINE), "know");
    }

    /* A name that we lack is no matter of opinion. */
    whisper("A", "where is purple burdock boar");
    ck_assert_uint_eq(model_server_counts(model).of_kind[CHAT_CALL], 1 + COUNT_OF(bad_picks));
}

TEST(free_talk_with_a_model_may_use_what_is_known_of_the_names_in_it)
{
    given_the_world();
    struct model_server *model = given_model();
    model_will(model, .content = "Sootmane has a temper, they say.");
    ck_assert_str_eq(whisper("A", "i really hate sootmane"), "Sootmane has a temper, they say.");
    expect_in(last_prompt(model), "Sootmane is a level");
    model_will(model, .content = "Worse than Old Gristlejaw.");
    expect_not_in(whisper("A", "i really hate sootmane"), "Gristlejaw");
    whisper("A", "ding!");
    expect_in(last_prompt(model), "congratulated");
}
