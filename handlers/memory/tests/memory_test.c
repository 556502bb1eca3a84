#include "knowledge/people/recall.h"
#include "tests/fixtures/talk.h"
#include <time.h>

#define MEMORIES \
    "SELECT c.name, kind, importance FROM hearsay_memories JOIN hearsay_characters c ON c.persona = holder ORDER BY id"

static void given_shared_kill(int64_t at, uint32_t entry, const char *name)
{
    given(at, "kill",
          with(kill_json(player("Ann"), creature(entry, name, RANK_RARE, 20), HERE),
               format("\"near\":[%s]", bot("Grub"))));
}

TEST(a_deed_is_one_memory_for_each_bot_that_shared_it_with_a_human)
{
    given_shared_kill(NOON, 1, "Old Wolf");
    given(NOON, "kill", kill_json(bot("Moo"), creature(2, "Nobody Saw", RANK_RARE, 20), HERE));
    given(NOON + HOUR, "death", death_json(player("Ann"), bot("Foe"), HERE));
    const char *victims[] = {player("Ann"), bot("Grub"), bot("Moo")};
    for (size_t i = 0; i < COUNT_OF(victims); i++)
        given(NOON + 2 * HOUR, "death", death_json(victims[i], "null", HERE));
    run_at(NOON + 3 * HOUR);
    expect_sql("Grub|deed|4\nFoe|deed|7\nGrub|deed|9\nMoo|deed|9", MEMORIES);
}

TEST(with_no_model_a_bot_brings_up_the_deed_that_it_is_asked_about)
{
    given_shared_kill(NOON - HOUR, 1, "Old Wolf");
    given_shared_kill(NOON, 2, "Marsh Hag");
    expect_in(whisper("Grub", "remember those wolves? that wolf!"), "Old Wolf");
    expect_in(whisper("Grub", "do you remember"), "Marsh Hag");
    expect_not_in(whisper("Grub", "lovely weather"), "Ann ");
    expect_not_in(whisper("Moo", "remember the wolf"), "Wolf");
}

static const char *best_of(struct memory a, struct memory b, const char *words, struct vector meaning)
{
    const struct memory *both[] = {&a, &b};
    return recall_memories(&test_arena, (recollections){both, 2, 2}, (struct reminder){words, meaning, NOON},
                           1)
        .items[0]
        ->text;
}

TEST(relevance_recency_and_importance_each_decide_when_the_rest_is_equal)
{
    struct memory plain = {.text = "plain", .at = NOON - 2 * DAY, .importance = 5}, other = plain;
    other.text = "the wipe";
    ck_assert_str_eq(best_of(plain, other, "when we wiped", (struct vector){0}), "the wipe");
    other.at += DAY;
    ck_assert_str_eq(best_of(plain, other, "hello", (struct vector){0}), "the wipe");
    plain.importance = 9;
    ck_assert_str_eq(best_of(plain, other, "hello", (struct vector){0}), "plain");

    other.at = NOON - 100 * DAY;
    plain.embedding = (struct vector){(float[]){1, 0}, 2};
    other.embedding = (struct vector){(float[]){1, 3}, 2};
    ck_assert_str_eq(best_of(plain, other, "plain", (struct vector){(float[]){0, 1}, 2}), "the wipe");
}

static void given_old_talk(void)
{
    given_chat(NOON - 9 * DAY, "Ann", "whisper", "my sister keeps bees", "Grub");
    for (int i = 0; i < 10; i++)
        given_chat(NOON - HOUR + i, "Ann", "whisper", format("idle chatter number %d", i), "Grub");
    given_chat(NOON - DAY, "Ann", "whisper", "bees frighten me", "Moo");
    drain_feed();
}

TEST_EACH(an_old_memory_comes_up_when_it_is_relevant, 3)
{
    enum { BY_KEYWORDS, BY_MEANING, EMBEDDING_FAILS };
    struct model_server *model = given_model();
    set_setting("model.embed_name", _i == BY_KEYWORDS ? "" : "embedder");
    if (_i == EMBEDDING_FAILS)
        model_server_default(model, EMBED_CALL,
                             (struct scripted_reply){.status = 404, .body = "{\"error\":\"no model\"}"});
    given_old_talk();
    ck_assert_str_eq(whisper("Grub", "bees again"), SCRIPTED_LINE);
    expect_in(last_prompt(model), "my sister keeps bees");
    expect_not_in(last_prompt(model), "frighten");
    whisper("Grub", "idle chatter");
    expect_not_in(last_prompt(model), "my sister");
    expect_in(last_prompt(model), "user: \"bees again\"\nassistant: " SCRIPTED_LINE "\n");

    expect_sql(
        _i == BY_MEANING ? "12" : "0",
        "SELECT COUNT(*) FROM hearsay_memories WHERE LENGTH(embedding) = ? AND embedded_by = 'embedder'",
        4 * SCRIPTED_DIMENSIONS);
    if (_i == BY_MEANING)
        ck_assert_uint_eq(json_array_size(json_object_get(model_server_request(model, 2)->json, "input")), 2);
}

TEST(memories_are_bounded_and_the_important_outlast_the_idle)
{
    set_setting("memory.most", "3");
    set_setting("memory.keep", "30d");
    given_shared_kill(NOON - 40 * DAY, 1, "Too Old");
    given_shared_kill(NOON - 10 * DAY, 2, "Old Wolf");
    given_old_talk();
    run_at(NOON);
    expect_sql("Grub|deed|4\nGrub|whisper|2\nGrub|whisper|2\nMoo|whisper|2", MEMORIES);
    expect_sql("1", "SELECT COUNT(*) FROM hearsay_memories WHERE text LIKE '%Old Wolf%'");
}

TEST(a_prompt_holds_a_whisper_only_when_its_whisperer_is_alone_with_that_bot)
{
    struct model_server *model = given_model();
    given_bots(2);
    plant("A", "SECRET plant about the crush", true);
    whisper("A", "SECRET crush on the miller");
    whisper("A", "about that crush");
    expect_in(last_prompt(model), "SECRET crush");
    expect_not_in(last_prompt(model), "SECRET plant");

    tell("A", "B");
    static const char *const askers[][3] = {{"Ann", "say", "A"},
                                            {"Ann", "party", "A"},
                                            {"Ann", "whisper", "B"},
                                            {"Bob", "whisper", "A"},
                                            {"Bob", "say", "A"}};
    for (size_t i = 0; i < COUNT_OF(askers); i++) {
        given_chat(NOON + 9 * SECOND, askers[i][0], askers[i][1],
                   format("%s, what about the miller crush", askers[i][2]), askers[i][2]);
        given_chat(NOON + 9 * SECOND, askers[i][0], askers[i][1], "any news", askers[i][2]);
        converse_at(NOON + 9 * SECOND);
        ck_assert_uint_eq(model_server_counts(model).requests, 3 + i);
        ck_assert_msg(!strstr(last_prompt(model), "SECRET"), "%s", last_prompt(model));
    }
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_commands WHERE text LIKE '%SECRET%'");
}

TEST(a_stranger_with_the_guid_inherits_no_memory)
{
    whisper("Grub", "SECRET crush");
    given(NOON + MINUTE, "login",
          format("{\"who\":%s,\"place\":%s}", character_json(guid_of("Ann"), "Heir", 3, false), HERE));
    run_at(NOON + 2 * DAY);
    expect_sql("0|0", "SELECT COUNT(*), (SELECT COUNT(*) FROM hearsay_conversations) FROM hearsay_memories");
}

TEST(a_party_line_comes_back_in_the_party_and_never_aloud)
{
    struct model_server *model = given_model();
    static const char *const channels[] = {"party", "say", "party", "whisper"};
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        given_chat(NOON, "Ann", channels[i], i ? "grub, about that" : "grub, I like PARTYONLY", "Grub");
        converse_at(NOON);
        ck_assert_int_eq(strstr(last_prompt(model), "PARTYONLY") != NULL, i != 1);
    }
}

TEST(a_bot_says_what_was_killed_yesterday_and_when_they_met)
{
    setenv("TZ", "UTC", 1);
    tzset();
    expect_in(whisper("A", "what did we kill yesterday"), "Nothing");
    const char *kill = kill_json(player("Ann"), creature(1, "Sootmane", RANK_RARE, 51), HERE);
    given(NOON - DAY, "kill", format("%.*s,\"near\":[%s]}", (int)strlen(kill) - 1, kill, bots_json("A")));
    const char *death = death_json(player("Ann"), character_json(guid_of("Foe"), "Foe", 1, true), HERE);
    given(NOON - DAY + HOUR, "death",
          format("%.*s,\"near\":[%s]}", (int)strlen(death) - 1, death, bots_json("A")));
    given(NOON, "death", format("%.*s,\"near\":[%s]}", (int)strlen(death) - 1, death, bots_json("A")));
    const char *reply = whisper("A", "what did we kill yesterday");
    expect_in(reply, "Sootmane");
    expect_in(reply, "1 day ago");
    expect_in(whisper("A", "what did we do today"), "Foe");
    expect_in(whisper("A", "when did we meet"), "Sootmane");
    expect_not_in(whisper("B", "when did we meet"), "Sootmane");
}
