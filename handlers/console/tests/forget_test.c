#include "knowledge/helpers/erasure.h"
#include "sidecar/talk/request_queue.h"
#include "tests/fixtures/typing.h"

#define ANN (guid_of("Ann") * UINT64_C(10000) + 201)

/* Each column of each table and view of ours that holds the word, with the number of rows. */
static const char *places_of(const char *word)
{
    struct rows columns;
    must(db_query(
        db, &test_arena, &columns,
        "SELECT TABLE_NAME, COLUMN_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE()"
        " AND TABLE_NAME LIKE 'hearsay%' ORDER BY CAST(TABLE_NAME AS BINARY), ORDINAL_POSITION"));
    struct text places = {.arena = &test_arena};
    FOR_EACH (column, columns) {
        int64_t count;
        must(db_query_int(db, &count,
                          "SELECT COUNT(*) FROM ? WHERE LOCATE(CAST(? AS BINARY), CAST(? AS BINARY))",
                          db_name(row_text(column, 0)), word, db_name(row_text(column, 1))));
        if (count)
            text_addf(&places, "%s.%s:%d ", row_text(column, 0) + strlen("hearsay_"), row_text(column, 1),
                      (int)count);
    }
    return text_string(&places);
}

/* The model repeats the word: once in a line that is said, and once in one that is rejected. */
static void given_talk(struct model_server *model, const char *who, const char *word)
{
    const char *const replies[] = {format("A fine thing, %s.", word),
                                   format("I sold 731 %s to Zorblax.", word)};
    for (size_t i = 0; i < COUNT_OF(replies); i++) {
        model_server_queue(model, CHAT_CALL, (struct scripted_reply){.content = replies[i]});
        given_chat(NOON, who, i ? "party" : "whisper", format("Grub, I am fond of %s", word), "Grub");
        converse_at(NOON);
    }
    given_chat(NOON, who, "say", format("nobody needs %s", word), "");
    given_chat(NOON, who, "shout", word, "Grub");
    given(NOON, "chat", format("{\"who\":%s,\"text\":%s", player(who), word));
    given(NOON, "chat", format("{\"who\":%s,\"text\":\"\",\"raw\":\"%s\"}", player(who), word));
    given_command(NOON, who, format(".hs who %s", word), false);
    given_command(NOON, who, format(".hs %s", word), false);
    drain_feed();
    must(db_exec(db, "UPDATE hearsay_commands SET state = 'done'"));
}

TEST(my_words_are_nowhere_after_one_run_and_anothers_are_untouched)
{
    struct model_server *model = given_model();
    given_talk(model, "Ann", "marmalade");
    given_talk(model, "Bob", "porridge");
    const char *mine = places_of("marmalade"), *theirs = places_of("porridge");
    const char *const kept_in[] = {"commands.text",  "events.payload", "events.error",
                                   "facts.text",     "feed.what",      "memories.text",
                                   "requests.brief", "requests.said",  "requests.rejected"};
    for (size_t i = 0; i < COUNT_OF(kept_in); i++)
        expect_in(mine, kept_in[i]);

    /* Far more ids than one step reads, and more of her lines than one step changes. */
    must(db_exec(db, "UPDATE hearsay_events SET id = id + 1000 * id + 5000"));
    must(db_exec(db, "UPDATE hearsay_feed SET id = id + 1000 * id + 5000"));
    const char *row = "INSERT INTO hearsay_events (id, kind, payload) VALUES (?, ?, ?)";
    const char *line =
        format("{\"who\":%s,\"channel\":\"whisper\",\"text\":\"more marmalade\",\"to\":[%s],\"place\":%s}",
               player("Ann"), bot("Grub"), HERE);
    must(db_begin(db));
    for (int i = 0; i < 450; i++)
        must(db_exec(db,
                     "INSERT INTO hearsay_events (id, kind, payload, state) VALUES (?, 'chat', ?, 'done')",
                     100 + i, line));
    must(db_exec(db, row, 90000, "chat", line));
    must(db_exec(db, row, 90001, "command",
                 format("{\"who\":%s,\"text\":\".hs forget marmalade\",\"gm\":false}", player("Ann"))));
    must(db_exec(db, row, 90002, "command",
                 format("{\"who\":%s,\"text\":\".hs forget me\",\"gm\":false}", player("Ann"))));
    must(db_end(db, 0));

    ck_assert_int_eq(shell("HEARSAY_RUMOR_ENABLED=off hearsay run --once").status, 0);
    ck_assert_str_eq(places_of("marmalade"), "");
    ck_assert_str_eq(places_of("porridge"), theirs);
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_erasures");
    expect_in(reply_to(90002), "scoreboard");
}

TEST(stories_about_me_go_and_the_scoreboard_stays)
{
    needs_handler("bounty");
    given_bots(2);
    const char *witnesses = format("\"near\":[%s,%s]", bot("A"), player("Bob"));
    given(NOON, "death", with(death_json(player("Ann"), bot("B"), HERE), witnesses));
    given(NOON, "death", with(death_json(bot("B"), player("Ann"), HERE), witnesses));
    given(NOON, "kill", with(kill_json(player("Ann"), creature(1, "Boar", RANK_RARE, 9), HERE), witnesses));
    given(NOON, "kill",
          with(kill_json(player("Annika"), creature(2, "Wolf", RANK_RARE, 9), HERE), witnesses));
    given(NOON, "kill", with(kill_json(bot("B"), creature(3, "Toad", RANK_RARE, 9), HERE), witnesses));
    given_chat(NOON, "Bob", "whisper", "I think Ann is nice", "A");
    given_chat(NOON, "Ann", "whisper", "hello", "A");
    drain_feed();
    plant("A", "Ann's boots squeak", false);
    must(db_exec(
        db,
        "UPDATE hearsay_beliefs SET doer_persona = ?, doer = 'Ann'"
        " WHERE fact_id = (SELECT id FROM hearsay_facts WHERE object = 'Toad') ORDER BY holder LIMIT 1",
        ANN));
    must(db_exec(
        db,
        "INSERT INTO hearsay_deeds VALUES (1, 0, NOW(), 'kill', 'Ann killed it.', ?, NULL), (1, 1, NOW(), 'kill', 'Annika did.', 1, NULL),"
        " (1, 2, NOW(), 'pvp', 'Annika killed Ann.', 1, ?)",
        ANN, ANN));
    expect_sql("2", "SELECT COUNT(*) FROM hearsay_relations WHERE other = ?", ANN);

    typed(".hs forget");
    expect_sql("Annika|Wolf\nB|Toad\nBob|NULL", "SELECT doer, object FROM hearsay_facts ORDER BY id");
    expect_sql("3|0", "SELECT COUNT(*), COUNT(doer) FROM hearsay_beliefs");
    expect_sql("Annika did.", "SELECT text FROM hearsay_deeds");
    expect_sql("I think Ann is nice", "SELECT text FROM hearsay_memories WHERE text REGEXP 'Ann([^i]|$)'");
    expect_sql("2", "SELECT COUNT(*) FROM hearsay_memories WHERE text LIKE '%Wolf%'");
    expect_sql(
        "0|0|0",
        "SELECT COUNT(*), (SELECT COUNT(*) FROM hearsay_relations WHERE other = ?),"
        " (SELECT COUNT(*) FROM hearsay_conversations WHERE human = ?) FROM hearsay_memories WHERE human = ?",
        ANN, ANN, ANN);
    expect_sql("2|3", "SELECT COUNT(*), (SELECT COUNT(*) FROM hearsay_bounties) FROM hearsay_grudges");
}

TEST(forget_with_a_word_after_it_erases_nothing)
{
    given_chat(NOON, "Ann", "whisper", "marmalade", "Grub");
    given_command(NOON, "Ann", "forget Grub", false);
    run_at(NOON);
    expect_sql("marmalade", "SELECT text FROM hearsay_memories");
    expect_in(reply_to(2), ".hs forget");
}

TEST(what_i_say_afterwards_is_kept_until_i_ask_again)
{
    given_chat(NOON, "Ann", "whisper", "marmalade", "Grub");
    given_command(NOON, "Ann", "forget", false);
    given_chat(NOON, "Ann", "whisper", "porridge", "Grub");
    run_at(NOON);
    ck_assert_str_eq(places_of("marmalade"), "");
    ck_assert_str_eq(places_of("porridge"),
                     "events.payload:1 facts.text:1 feed.what:1 memories.text:1 requests.brief:1 ");
    given_command(NOON, "Ann", "forget", false);
    run_at(NOON);
    ck_assert_str_eq(places_of("porridge"), "");
}

TEST(a_reply_in_flight_does_not_write_my_words_back)
{
    model_server_default(given_model(), CHAT_CALL,
                         (struct scripted_reply){.content = "A fine thing, marmalade."});
    uint64_t line = given_chat(NOON, "Ann", "whisper", "I am fond of marmalade", "Grub");
    drain_feed();
    AUTO_REQUEST_QUEUE struct request_queue queue = {0};
    must(writer_open(&settings, NULL, &queue.writer));
    ck_assert_int_eq(request_queue_collect(&queue, db, NOON), 1);
    typed("forget");
    run_jobs();
    while (queue.writer.drafts)
        must(request_queue_deliver(&queue, db, SECOND));
    ck_assert_str_eq(places_of("marmalade"), "");
    ck_assert_str_eq(reply_to(line), "");
}

TEST(an_answer_to_a_typed_line_goes_with_its_links)
{
    typed("who marmalade");
    must(db_exec(db, "UPDATE hearsay_commands SET state = 'done', links = 'item 1 1 marmalade'"));
    expect_in(places_of("marmalade"), "commands.links");
    must(db_exec(db, "UPDATE hearsay_commands SET text = 'Nobody is called marmalade.'"));
    typed("forget");
    run_jobs();
    ck_assert_str_eq(places_of("marmalade"), "");
}

TEST(a_line_that_the_game_has_yet_to_say_is_erased_and_never_said)
{
    model_server_default(given_model(), CHAT_CALL,
                         (struct scripted_reply){.content = "A fine thing, marmalade."});
    whisper("Grub", "I am fond of marmalade");
    typed("forget");
    run_jobs();
    expect_sql("whisper|dropped\nnotice|pending", "SELECT kind, state FROM hearsay_commands ORDER BY id");
    ck_assert_str_eq(places_of("marmalade"), "");
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_erasures");
}

/* It stands for a sidecar that freezes after a step, while the script writes to the same rows. */
static int step_and_write_as_the_script(struct batch *batch, int64_t feed_time)
{
    int more = must(erasure_step(batch, feed_time));
    AUTO_DB struct db *game = open_database(TEST_DATABASE);
    must(db_exec(game, "SET innodb_lock_wait_timeout = 1"));
    must(db_exec(game, "UPDATE hearsay_commands SET outcome = 'said'"));
    must(db_exec(game, "UPDATE hearsay_events SET dedupe_key = id"));
    return more;
}

TEST(erasing_holds_no_lock_that_the_script_could_wait_on)
{
    uint64_t line = given_chat(NOON, "Ann", "whisper", "marmalade", "Grub");
    typed("forget");
    must(db_exec(db, "UPDATE hearsay_commands SET state = 'done'"));
    struct job jobs[2] = {built_in("console")->jobs[0]};
    jobs[0].run = step_and_write_as_the_script;
    settings.handlers =
        (const struct handler *const[]){&(struct handler){.name = "frozen", .jobs = jobs}, NULL};
    run_jobs();
    expect_sql("|said", "SELECT text, outcome FROM hearsay_commands WHERE event_id = ?", line);
}

TEST(a_wipe_report_that_is_owed_still_comes)
{
    given_model();
    const char *const victims[] = {bot("Grub"), bot("Moo"), player("Ann")};
    for (size_t i = 0; i < COUNT_OF(victims); i++)
        given(NOON - MINUTE, "death", death_json(victims[i], "null", HERE));
    run_at(NOON);
    expect_sql("report|pending", "SELECT purpose, state FROM hearsay_requests");
    typed("forget");
    converse_at(NOON);
    expect_sql("1", "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'mail' AND text <> ''");
}

TEST(a_wipe_that_closes_after_i_am_forgotten_is_told_without_me)
{
    const char *const victims[] = {player("Ann"), bot("Grub"), bot("Moo")};
    for (size_t i = 0; i < COUNT_OF(victims); i++)
        given(NOON, "death", death_json(victims[i], "null", HERE));
    typed("forget");
    run_at(NOON + MINUTE);
    expect_sql("Grub", "SELECT object FROM hearsay_facts WHERE kind = 'wipe'");
    expect_sql("0|1", "SELECT (SELECT COUNT(*) FROM hearsay_memories), COUNT(*) FROM hearsay_wipe_reports");
}
