/* Which lines are answered, by whom, and how with no model. */
#include "knowledge/language/traits.h"
#include "knowledge/people/voice.h"
#include "pipeline/control.h"
#include "tests/fixtures/asking.h"
#include "tests/fixtures/talk.h"

#define SPEAKERS \
    "SELECT c.name FROM hearsay_commands JOIN hearsay_characters c ON c.guid = speaker_guid ORDER BY id"
#define PURPOSES_SO_FAR "SELECT GROUP_CONCAT(purpose ORDER BY id) FROM hearsay_requests"

/* Ann's lines: the second after noon, the channel, the text, who heard it, and who answers or "". */
static const struct {
    int second;
    const char *channel, *text, *hearers, *answerer;
} evenings[][5] = {
    {{0, "whisper", "nice hat", "Grub", "Grub"}, {0, "whisper", "and yours", "Moo", "Moo"}},
    {{0, "say", "nice day", "Grub,Moo", ""}, {1, "say", "nice hat, MOO!", "Grub,Moo", "Moo"}},
    {{0, "say", "what a mood, grubby too", "Grub,Moo", ""}, {1, "say", "hi zed", "Grub,Moo", ""}},
    {{0, "say", "铁蹄你好", "Grub,铁蹄", "铁蹄"},
     {100, "say", "你好铁蹄王！", "铁蹄,铁蹄王", "铁蹄王"},
     {200, "say", "Moo你好", "Grub,Moo", "Moo"},
     {300, "say", "你好", "Grub,铁蹄", ""}},
    {{0, "party", "moo, is grub always like this", "Grub,Moo", "Moo"}},
    {{0, "say", "any bounties", "Grub,Moo", "Grub"}, {1, "party", "who is my nemesis", "Grub,Moo", "Grub"}},
    {{0, "say", "hi moo", "Grub,Moo", "Moo"},
     {30, "say", "any bounties", "Grub,Moo", "Moo"},
     {90, "say", "what a shame", "Grub,Moo", "Moo"},
     {151, "say", "well then", "Grub,Moo", ""}},
    {{0, "say", "hi moo", "Grub,Moo", "Moo"}, {5, "say", "what a day", "Grub", ""}},
    {{0, "say", "hi moo", "Moo", "Moo"},
     {5, "whisper", "psst", "Zed", "Zed"},
     {9, "say", "so anyway", "Moo", "Moo"}},
    {{0, "party", "ding!", "Grub", "Grub"},
     {29, "party", "for the horde!", "Moo", ""},
     {30, "party", "for the horde!", "Moo", "Moo"}},
    {{0, "whisper", "stay", "Grub", ""},
     {1, "party", "@ranged flee", "Grub", ""},
     {2, "whisper", "co +aoe", "Grub", ""},
     {3, "whisper", ".gps", "Grub", ""},
     {4, "whisper", "MeterSync\t^7^x", "Grub", ""}},
    {{0, "party", "staying for the boss, grub?", "Grub", "Grub"},
     {1, "whisper", "who sells bread", "Grub", "Grub"}},
    {{0, "say", "how do i get out of this chair", "Grub", ""},
     {1, "say", "anyone seen the new dune movie", "Grub", ""},
     {2, "say", "where's the beef", "Grub", ""},
     {3, "say", "what level are you", "Grub", ""},
     {4, "say", "wheres zorblax", "Grub", "Grub"}},
    {{0, "whisper", "hello", "", ""}, {1, "whisper", "  ", "Grub", ""}},
};

TEST_EACH(one_bot_answers_what_is_meant_for_it_in_the_same_channel, 2 * COUNT_OF(evenings))
{
    needs_handler("bounty");
    set_setting("feed.batch_size", _i % 2 ? "1" : "500");
    set_setting("feed.speech_expiry", "1h");
    struct text expected = {.arena = &test_arena};
    for (size_t i = 0; i < COUNT_OF(evenings[0]) && evenings[_i / 2][i].channel; i++) {
        __auto_type line = &evenings[_i / 2][i];
        uint64_t id =
            given_chat(NOON + line->second * SECOND, "Ann", line->channel, line->text, line->hearers);
        if (*line->answerer)
            text_addf(&expected, "%s%lu|%s|%u|%u", expected.length ? "\n" : "", id, line->channel,
                      guid_of(line->answerer), guid_of("Ann"));
    }
    converse_at(NOON + 3 * MINUTE);
    expect_sql(text_string(&expected),
               "SELECT event_id, kind, speaker_guid, target_guid FROM hearsay_commands ORDER BY id");
}

TEST_EACH(a_party_with_two_humans_is_left_to_talk, 2)
{
    const char *line =
        format("{\"who\":%s,\"channel\":\"party\",\"text\":\"what a dump\",\"to\":[%s],\"place\":%s}",
               player("Ann"), bot("Grub"), HERE);
    if (_i) {
        given(NOON, "login", format("{\"who\":%s,\"place\":%s}", player("Bob"), HERE));
        given_party(1, "Ann,Bob,Grub");
    }
    given(NOON, "chat", _i ? line : with(line, "\"party_humans\":2"));
    converse_at(NOON);
    expect_sql("", SPEAKERS);
    given_chat(NOON, "Ann", "party", "don't you think, grub", "Grub");
    converse_at(NOON);
    expect_sql("Grub", SPEAKERS);
}

TEST(orders_addon_data_and_bots_lines_leave_no_call_memory_or_fact)
{
    struct model_server *model = given_model();
    given(NOON, "chat",
          format("{\"who\":%s,\"channel\":\"whisper\",\"text\":\"hello\",\"to\":[%s],\"place\":%s}",
                 bot("Moo"), bot("Grub"), HERE));
    whisper("Grub", "MeterSync\t^7^x");
    whisper("Grub", "follow");
    expect_sql(
        "0|0|0",
        "SELECT (SELECT COUNT(*) FROM hearsay_requests), (SELECT COUNT(*) FROM hearsay_memories), COUNT(*) FROM hearsay_facts");
    ck_assert_uint_eq(model_server_counts(model).requests, 0);
}

TEST(after_an_outage_old_lines_are_remembered_and_not_answered)
{
    given_chat(NOON, "Ann", "whisper", "are you there", "Grub");
    converse_at(NOON + MINUTE);
    expect_sql("", SPEAKERS);
    expect_sql("are you there", "SELECT text FROM hearsay_memories");
}

TEST(status_counts_the_lines_from_templates_when_there_is_no_model)
{
    whisper("Grub", "hello");
    whisper("Grub", "where is zorblax");
    ck_assert_str_eq(listed("status", "dialogue.lines.from_templates,dialogue.lines.by_model"), "2|0");
}

TEST(with_chat_off_nobody_answers)
{
    set_setting("chat.enabled", "off");
    ck_assert_str_eq(whisper("Grub", "hello"), "");
}

TEST(each_voice_answers_in_its_own_words_and_admits_what_it_does_not_know)
{
    needs_handler("bounty");
    given(NOON, "kill", kill_json(bot("Grub"), creature(7, "Old Wolf", RANK_RARE, 20), HERE));
    drain_feed();
    const trait_list *voices = traits_of_kind(VOICE);
    FOR_EACH (voice, *voices) {
        struct character grub = somebody("Grub");
        must(override_set(db, persona_of(&grub), VOICE, voice));
        expect_in(whisper("Grub", "any bounties"), "Old Wolf");
        const char *shrug = whisper("Grub", "where is zorblax");
        ck_assert_msg(strstr(shrug, "I don't know") || strstr(shrug, "I do not know"), "%s", shrug);
    }
    expect_sql(format("%zu", voices->count),
               "SELECT COUNT(DISTINCT said) FROM hearsay_requests WHERE purpose = 'unknown'");
}

TEST(a_voice_without_lines_speaks_plainly_and_a_long_answer_goes_bare)
{
    struct identity identity = {.traits[VOICE] = &(struct trait){.key = "piratical"}};
    expect_in(voice_line(&test_arena, identity, "unknown", (struct choice){0}, NO_SLOTS), "know");
    const char *full = format("%0254d.", 0);
    identity.traits[VOICE] = trait_with_key(VOICE, "florid");
    ck_assert_str_eq(
        voice_around(&test_arena, identity, "answer", (struct choice){0}, (struct slot){"line", full}), full);
}

TEST(the_same_remark_gets_ten_different_replies)
{
    for (int i = 0; i < 10; i++)
        whisper("Grub", "the road goes uphill from here");
    expect_sql("10", "SELECT COUNT(DISTINCT text) FROM hearsay_commands");
}

TEST(who_told_you_that_is_about_the_news_just_told)
{
    given_bots(3);
    plant("B", "The well is dry.", false);
    set_clock(NOON + MINUTE);
    plant("C", "The miller sings.", false);
    tell("B", "A");
    tell("C", "A");
    expect_in(whisper("A", "any news"), "The miller sings.");
    expect_in(whisper("A", "any news, a"), "The well is dry.");
    const char *source = whisper("A", "who told you that");
    expect_in(source, "The well is dry.");
    expect_in(source, "B");
}

TEST(who_told_you_that_is_not_about_a_rumor_that_was_left_behind)
{
    needs_handler("bounty");
    given_bots(3);
    given(NOON, "kill", kill_json(human("Bob"), creature(7, "Old Wolf", RANK_RARE, 20), HERE));
    drain_feed();
    plant("B", "The well is dry.", false);
    set_clock(NOON + MINUTE);
    plant("C", "The miller sings.", false);
    tell("B", "A");
    tell("C", "A");
    expect_in(whisper("A", "who told you that"), "The miller sings.");
    expect_in(whisper("A", "any news"), "The well is dry.");
    whisper("A", "dear me");
    expect_in(whisper("A", "who told you that"), "The well is dry.");
    expect_in(whisper("A", "any bounties"), "Old Wolf");
    for (int i = 0; i < 2; i++)
        expect_in(whisper("A", "who told you that"), "Nobody had to tell me");

    set_clock(NOON + 10 * MINUTE);
    const char *source = whisper("A", "who told you that");
    expect_in(source, "The miller sings.");
    ck_assert_msg(strstr(source, "the latest") || strstr(source, "freshest"), "%s", source);
}

TEST(planted_words_end_before_the_voice_goes_on)
{
    given_bots(2);
    plant("B", "Dorn fears geese", false);
    tell("B", "A");
    ck_assert_str_eq(listed("beliefs A", "text"), "Dorn fears geese");
    for (int i = 0; i < 8; i++)
        expect_in(whisper("A", "who told you that"), "Dorn fears geese.");
    ck_assert_str_eq(line_sentence(&test_arena, "He said \"geese!\""), "He said \"geese!\"");
}

/* A whisper through `run --once`, each time with a world that has yet to be loaded. */
static const char *whisper_to_a_new_sidecar(const char *text)
{
    int64_t now;
    must(db_exec(db, "SET timestamp = DEFAULT"));
    must(control_now(db, &now));
    uint64_t id = given_chat(now, "Ann", "whisper", text, "Grub");
    listed("run --once", "done");
    return reply_to(id);
}

TEST(a_question_back_is_answered_by_yes_or_a_name)
{
    AUTO_DB struct db *world = given_the_invented_world();
    expect_in(whisper_to_a_new_sidecar("where is damp"), "Ebenezer Damp");
    expect_in(whisper_to_a_new_sidecar("yes please"), "yards");
    expect_in(whisper_to_a_new_sidecar("who sells candles"), "Beeswax Candle");
    expect_in(whisper_to_a_new_sidecar("i mean the beeswax candle, grub"), "Barnaby Tuck");
    expect_in(whisper_to_a_new_sidecar("nearest inn grub"), "Odile Wickmaker");
    expect_sql("unknown,answer,unknown,answer,answer", PURPOSES_SO_FAR);
}

TEST(a_whispered_question_that_is_settled_aloud_stays_a_whisper)
{
    AUTO_DB struct db *world = given_the_invented_world();
    AUTO_WORLD_CACHE struct world_cache *world_cache = feed.world_cache = world_cache_new(&settings);
    expect_in(whisper("Grub", "where is damp"), "Ebenezer Damp");
    uint64_t yes = given_chat(NOON + 5 * SECOND, "Ann", "say", "yes", "Grub");
    given_chat(NOON + 6 * SECOND, "Ann", "say", "nearest inn grub", "Grub");
    converse_at(NOON + 6 * SECOND);
    expect_in(reply_to(yes), "yards");
    expect_sql("whisper,whisper,say", "SELECT GROUP_CONCAT(kind ORDER BY id) FROM hearsay_commands");
}

static const struct {
    const char *first, *second;
    int seconds_between;
    const char *purposes;
} pairs[] = {
    {"where is damp", "yep, grub", 60, "unknown,answer"},
    {"where is damp", "yes", 61, "unknown,talk"},
    {"where is damp", "no", 1, "unknown,talk"},
    {"where is damp", "no, sootmane", 1, "unknown,answer"},
    {"who sells candles", "yes", 1, "unknown,talk"},
    {"who sells candles", "lovely weather", 1, "unknown,talk"},
    {"who sells seed cake", "tallow candle", 1, "answer,answer"},
    {"have you seen sootmane", "have you seen dune", 1, "answer,talk"},
    {"how do i get seed cake", "how do i get out of this chair", 1, "answer,talk"},
    {"what would a respec cost me", "wheres the mailbox", 1, "talk,unknown"},
};

TEST(what_a_line_asks_depends_on_the_world_and_on_the_line_before)
{
    AUTO_DB struct db *world = given_the_invented_world();
    AUTO_WORLD_CACHE struct world_cache *world_cache = world_cache_new(&settings);
    feed.world_cache = world_cache;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        int64_t start = NOON + (int64_t)i * HOUR, later = start + pairs[i].seconds_between * SECOND;
        must(db_exec(db, "DELETE FROM hearsay_requests"));
        given_chat(start, "Ann", "whisper", pairs[i].first, "Grub");
        converse_at(start);
        given_chat(later, "Ann", "whisper", pairs[i].second, "Grub");
        converse_at(later);
        ck_assert_msg(text_equal(query_text(db, PURPOSES_SO_FAR), pairs[i].purposes), "%s; %s: %s",
                      pairs[i].first, pairs[i].second, query_text(db, PURPOSES_SO_FAR));
    }
    feed.world_cache = NULL;
}

TEST(chat_talks_from_the_terminal_and_leaves_no_trace)
{
    given_bot("Grub");
    given_bot("Ann");
    struct model_server *model = given_model();
    model_will(model, .content = "A fine name for a dog.");
    model_will(model, .content = "Ask Zorblax.");
    struct outcome talk =
        shell("printf 'my dog is called biscuit\\n\\nis that silly\\n' | hearsay chat grub --as ann");
    ck_assert_int_eq(talk.status, 0);
    expect_in(talk.out, "Grub: A fine name for a dog.\nGrub: ");
    expect_in(talk.err, "Zorblax");
    expect_not_in(talk.out, "Zorblax");
    expect_in(last_prompt(model), "user: \"my dog is called biscuit\"\nassistant: A fine name for a dog.\n");
    ck_assert_str_eq(listed("chat Grub --as Ann hello there", "answer,by_model"), SCRIPTED_LINE "|true");
    expect_sql(
        "0|0|0",
        "SELECT (SELECT COUNT(*) FROM hearsay_requests), (SELECT COUNT(*) FROM hearsay_memories), COUNT(*) FROM hearsay_commands");

    ck_assert_int_eq(shell("hearsay chat Grub hello").status, 2);
    expect_in(shell("hearsay chat Nobody --as Ann hello").err, "no character is named 'Nobody'");
}

TEST(a_line_without_end_is_refused_at_the_terminal)
{
    given_bot("Grub");
    given_bot("Ann");
    static const char talk[] = "hearsay chat Grub --as Ann";
    ck_assert_int_eq(shell(format("printf '🐗%%.0s' $(seq 1024) | sed 's/$/\\r\\n/' | %s", talk)).status, 0);
    expect_in(shell(format("printf '%%01025d' 0 | %s", talk)).err, "a line has at most 1024 characters");
    struct outcome endless = shell(format("%s </dev/zero", talk));
    ck_assert_int_eq(endless.status, 1);
    expect_in(endless.err, "a line has at most 1024 characters");
}
