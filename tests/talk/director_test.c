#include "knowledge/answers/conversation.h"
#include "knowledge/language/texts.h"
#include "sidecar/talk/director/director.h"
#include "sidecar/talk/request_queue.h"
#include "tests/fixtures/typing.h"
#include "tests/support/redis_server.h"

#include <signal.h>

#define SPEAKERS "SELECT GROUP_CONCAT(speaker_guid ORDER BY id) FROM hearsay_commands WHERE kind = 'say'"
#define SAID "SELECT text FROM hearsay_commands WHERE kind = 'say' ORDER BY id"
#define SCENES "SELECT COUNT(*) FROM hearsay_requests WHERE purpose = 'scene'"
#define ENEMY character_json(guid_of("Foe"), "Foe", 1, true)

/* Each round has a director that knows only the database, as after a restart. Returns the gates. */
static const char *direct_at(int64_t now, bool model_is_busy)
{
    struct expiring *expiring;
    presence_list presences;
    set_clock(now);
    must(db_exec(db, "UPDATE hearsay_presence SET seen_at = ?", db_time(now)));
    must(expiring_open(settings.redis_url, &expiring));
    must(presences_load(db, &test_arena, &settings, now, &presences));
    int started =
        must(director_round(&(struct cooldowns){db, expiring, &settings, now}, presences, model_is_busy));
    expiring_close(&expiring);
    converse_at(now);
    return started ? "scene" : query_text(db, "SELECT gate FROM hearsay_gates ORDER BY gate");
}

#define expect_gate(at, gate) ck_assert_str_eq(direct_at(at, false), gate)

static const char *guids(const char *names_with_commas)
{
    struct text list = {.arena = &test_arena};
    for (char *rest = format("%s", names_with_commas); rest;)
        text_addf(&list, "%s%u", list.length ? "," : "", guid_of(strsep(&rest, ",")));
    return text_string(&list);
}

TEST(the_three_closest_talk_by_name_about_where_they_are)
{
    given_presence(NOON, "Ann", bots_json("Grub,Moo,Zed,Kip"));
    expect_gate(NOON, "scene");
    expect_sql(guids("Grub,Moo,Zed"), SPEAKERS);
    expect_sql(guids("Grub,Moo,Zed"),
               "SELECT DISTINCT REPLACE(SUBSTRING(subject, 7), ' ', ',') FROM hearsay_commands");
    const char *opening = query_text(db, SAID " LIMIT 1");
    expect_in(opening, "Moo");
    expect_in(opening, "Fen Hollow");
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_commands WHERE text LIKE '%//%' OR target_guid <> ?",
               guid_of("Ann"));
}

TEST(a_player_rests_ninety_seconds_and_a_bot_ten_minutes)
{
    given_presence(NOON, "Ann", bots_json("A,B,C,D,E"));
    expect_gate(NOON, "scene");
    expect_gate(NOON + 90 * SECOND - 1, "cooldown");
    expect_gate(NOON + 90 * SECOND, "scene");
    expect_gate(NOON + 10 * MINUTE - 1, "cooldown");
    expect_gate(NOON + 10 * MINUTE, "scene");
    expect_sql(guids("A,B,C,D,E,A,B,C"), SPEAKERS);
}

TEST(each_gate_is_named)
{
    set_setting("director.scenes_per_hour", "1");
    given_presence(NOON, "Ann", format("%s,%s,%s", bot("A"), ENEMY, character_json(99, "Other", 1, true)));
    expect_gate(NOON, "range");
    given_presence(NOON, "Ann", bots_json("A,B"));
    must(db_exec(db, "UPDATE hearsay_presence SET combat_at = ?, quest_text_at = ?", db_time(NOON),
                 db_time(NOON + SECOND)));
    expect_gate(NOON + 45 * SECOND - 1, "combat");
    expect_gate(NOON + 45 * SECOND, "quest");
    ck_assert_str_eq(direct_at(NOON + MINUTE, true), "model");
    expect_gate(NOON + MINUTE, "scene");
    expect_gate(NOON + HOUR, "cap");
    expect_sql("1", SCENES);

    use_real_clock();
    must(db_exec(db, "UPDATE hearsay_presence SET seen_at = UTC_TIMESTAMP(3) + INTERVAL 9 SECOND"));
    expect_in(shell("hearsay status").out, "Ann waits on cap: director.scenes_per_hour is reached");
    expect_gate(NOON + HOUR + MINUTE, "scene");
}

TEST(no_scene_starts_just_after_a_login_or_in_a_conversation)
{
    given(NOON, "login", format("{\"who\":%s,\"place\":%s}", player("Ann"), HERE));
    converse_at(NOON);
    given_presence(NOON, "Ann", bots_json("A,B"));
    expect_gate(NOON + SECOND, "login");
    given_chat(NOON + 44 * SECOND, "Ann", "whisper", "hello", "Far");
    expect_gate(NOON + 45 * SECOND - 1, "login");
    expect_gate(NOON + 104 * SECOND - 1, "talk");
    expect_gate(NOON + 106 * SECOND, "scene");
}

TEST(a_question_back_outlasts_a_rumor_that_is_overheard)
{
    static const char state[] =
        "SELECT last_reply, TIMESTAMPDIFF(SECOND, ?, answered_at) FROM hearsay_conversations";
    must(db_exec(db,
                 "INSERT INTO hearsay_conversations (human, bot, spoke_at, last_reply, answered_at)"
                 " VALUES (1, 2, ?, 'question', ?)",
                 db_time(NOON), db_time(NOON)));
    must(conversation_note_rumor(db, 1, 2, 7, NOON + MINUTE, MINUTE));
    expect_sql("question|0", state, db_time(NOON));
    must(conversation_note_rumor(db, 1, 2, 7, NOON + 61 * SECOND, MINUTE));
    expect_sql("rumor|61", state, db_time(NOON));
}

TEST(a_stale_or_broken_presence_is_nobody)
{
    presence_list presences;
    given_presence(NOON - 11 * SECOND, "Ann", bots_json("A,B"));
    given_presence(NOON, "Bob", "{");
    given_presence(NOON, "Cat", bots_json("A,A"));
    must(presences_load(db, &test_arena, &settings, NOON, &presences));
    ck_assert(presences.count == 1 && presences.items[0].bots.count == 1);
}

TEST(humans_who_stand_together_share_a_scene_and_a_silence)
{
    given_presence(NOON, "Ann", bots_json("A,B,C,D,E,F"));
    given_presence(NOON, "Bob", bots_json("F,E,D,C,B,A"));
    must(db_exec(db, "UPDATE hearsay_presence SET combat_at = ? WHERE guid = ?", db_time(NOON),
                 guid_of("Bob")));
    expect_gate(NOON, "combat\ncompany");
    expect_gate(NOON + MINUTE, "scene");
    expect_gate(NOON + MINUTE + SECOND, "cooldown\ncooldown");
}

TEST(one_death_seen_by_thirty_is_one_scene)
{
    set_setting("director.bot_cooldown", "1h");
    struct text names = {.arena = &test_arena};
    for (int i = 0; i < 30; i++)
        text_addf(&names, "%sBot%d", i ? "," : "", i);
    given(NOON, "death",
          with(death_json(player("Poor"), ENEMY, HERE), format("\"near\":[%s]", bots_json(names.bytes))));
    drain_feed();
    given_presence(NOON, "Ann", bots_json(names.bytes));
    for (int round = 0; round < 6; round++)
        expect_gate(NOON + round * 5 * MINUTE, "scene");
    expect_in(query_text(db, SAID " LIMIT 1"), "Poor");
    expect_sql(
        "1|1",
        "SELECT SUM(text LIKE '%Poor%'), COUNT(*) = COUNT(DISTINCT speaker_guid) FROM hearsay_commands WHERE kind = 'say'");
}

TEST(a_rumor_told_aloud_spreads_and_a_secret_is_never_told)
{
    given_bots(4);
    run_at(NOON);
    plant("B", "SECRET of the well.", true);
    uint64_t rumor = plant("D", "The miller sings // badly", false);
    tell("D", "B");
    given_presence(NOON, "Ann", bots_json("A,B,C"));
    struct model_server *model = given_model();
    expect_gate(NOON, "scene");
    expect_sql(guids("B,A,C"), SPEAKERS);
    expect_in(query_text(db, SAID " LIMIT 1"), "The miller sings");
    expect_in(query_text(db, SAID " LIMIT 1"), "badly.");
    ck_assert_str_eq(believers(rumor), "A,B,C,D");
    ck_assert_str_eq(listed("beliefs A", "told_by,hops"), "B|2");

    uint64_t question = given_chat(NOON, "Ann", "say", "who told you that", "A,B,C");
    converse_at(NOON);
    expect_sql(guids("B"), "SELECT speaker_guid FROM hearsay_commands WHERE event_id = ?", question);
    expect_in(reply_to(question), "D");
    for (int round = 1; round < 5; round++)
        expect_gate(NOON + round * 10 * MINUTE, "scene");
    for (size_t i = 0; i < model_server_counts(model).requests; i++)
        ck_assert_ptr_null(strstr(model_server_request(model, i)->body, "SECRET"));
}

TEST(an_evening_comes_round_to_the_place_the_weather_a_bounty_and_the_band)
{
    needs_handler("bounty");
    set_setting("rumor.enabled", "off");
    set_setting("director.player_cooldown", "10s");
    set_setting("director.bot_cooldown", "0");
    given_bots(2);
    for (int sitting = 0; sitting < 5; sitting++) {
        must(db_exec(db, "DELETE FROM group_member"));
        if (sitting % 2 == 0)
            given_party(1, "A,B");
        pass_time(1);
    }
    given(NOON, "kill", kill_json(bot("A"), creature(7, "Old Wolf", RANK_RARE, 20), HERE));
    drain_feed();
    given_presence(NOON, "Ann", bots_json("A,B"));
    must(db_exec(db, "UPDATE hearsay_presence SET weather = 'rain'"));
    for (int round = 0; round < 5; round++)
        expect_gate(NOON + HOUR + round * 2 * MINUTE, "scene");
    expect_sql(
        "1|1|1|5",
        "SELECT SUM(brief LIKE '%\"gist\":\"Fen Hollow\"%'), SUM(said LIKE '%Old Wolf%' AND said LIKE '%60s%'),"
        " SUM(LOCATE(?, said) > 0), COUNT(*) FROM hearsay_requests",
        listed("band list", "name"));
    expect_sql("4", "SELECT COUNT(*) FROM hearsay_cooldowns WHERE kind = 'topic'");
}

TEST(a_nemesis_who_meets_their_victim_says_so_once_an_hour)
{
    for (int i = 0; i < 4; i++)
        given(NOON - HOUR + i * MINUTE, "death", death_json(player("Ann"), ENEMY, HERE));
    drain_feed();
    given_presence(NOON, "Ann", ENEMY);
    given_presence(NOON, "Bob", character_json(99, "Other", 1, true));
    expect_gate(NOON, "scene");
    expect_sql(guids("Foe"), SPEAKERS);
    expect_in(query_text(db, SAID), "Nemesis");
    expect_in(query_text(db, SAID), "Ann");
    expect_gate(NOON + HOUR - 1, "range\nrange");
    expect_gate(NOON + HOUR, "scene");
}

static const struct {
    const char *reply, *said; /* NULL for the template */
} scripts[] = {
    {"Here it is:\n\n**Grub:** Fen Hollow again, Moo.\nMoo: \"So it is.\"\nGrub: More.",
     "Fen Hollow again, Moo.\nSo it is."},
    {"Moo: Fen Hollow again, Moo.\nGrub: So it is.", NULL},
    {"Grub: Fen Hollow again, Moo.", NULL},
    {"Grub: Here again, Moo.\nMoo: So it is.", NULL},
    {"Grub: Fen Hollow again, Moo.\nMoo: Zorblax lives here.", NULL},
};

TEST_EACH(a_scene_is_one_call_and_is_used_whole_or_not_at_all, COUNT_OF(scripts))
{
    struct model_server *model = given_model();
    model_always(model, .content = scripts[_i].reply);
    given_presence(NOON, "Ann", bots_json("Grub,Moo"));
    expect_gate(NOON, "scene");
    expect_sql(scripts[_i].said ? scripts[_i].said : query_text(db, "SELECT template FROM hearsay_requests"),
               SAID);
    expect_sql(guids("Grub,Moo"), SPEAKERS);
    ck_assert_uint_eq(model_server_counts(model).requests, 1);
}

TEST(gossip_is_said_as_it_was_written)
{
    given_bots(2);
    plant("A", "The well is dry.", false);
    struct model_server *model = given_model();
    given_presence(NOON, "Ann", bots_json("A,B"));
    expect_gate(NOON, "scene");
    expect_in(query_text(db, SAID), "The well is dry.");
    ck_assert_uint_eq(model_server_counts(model).requests, 0);
}

TEST(the_speeches_are_paced)
{
    AUTO_REQUEST_QUEUE struct request_queue queue = {0};
    begin_scene(&queue);
    static const int64_t times[] = {3999, 4000, 7999, 8000, 9000};
    static const char *const said[] = {"A", "A,B", "A,B", "A,B,C", "A,B,C"};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        must(request_queue_send_cues(&queue, db, NOON + times[i]));
        expect_sql(guids(said[i]), SPEAKERS);
    }
}

TEST(a_later_speech_that_needs_two_lines_is_said_whole)
{
    struct text speech = {.arena = &test_arena};
    while (speech.length < 300)
        text_add(&speech, "So it is. ");
    const char *scene = format("[scene.place]\nWell, {second}. // %sThe end.\n", speech.bytes);
    must(texts_load(text_folder_with("lines/long.txt", scene), "character", "English"));
    AUTO_REQUEST_QUEUE struct request_queue queue = {0};
    begin_scene(&queue);
    must(request_queue_send_cues(&queue, db, NOON + 9 * SECOND));
    expect_sql(guids("A,B,B"), SPEAKERS);
    expect_in(query_text(db, SAID), "The end.");
}

TEST(a_fight_breaks_a_scene_off)
{
    AUTO_REQUEST_QUEUE struct request_queue queue = {0};
    begin_scene(&queue);
    must(db_exec(db, "UPDATE hearsay_presence SET combat_at = ?", db_time(NOON + SECOND)));
    must(request_queue_send_cues(&queue, db, NOON + 9 * SECOND));
    expect_sql(guids("A"), SPEAKERS);
}

TEST(on_a_redis_cooldowns_are_shared_and_its_outage_loses_none)
{
    struct redis_server redis = {0};
    redis_server_start(&redis, "");
    set_setting("redis.url", redis.url);
    set_setting("director.scenes_per_hour", "1");
    given_presence(NOON, "Ann", bots_json("A,B"));
    expect_gate(NOON, "scene");

    must(db_exec(db, "CREATE TEMPORARY TABLE kept AS SELECT * FROM hearsay_cooldowns"));
    must(db_exec(db, "DELETE FROM hearsay_cooldowns"));
    expect_gate(NOON, "cooldown");
    settings.realm_characters_database.database = "another_realm";
    expect_gate(NOON, "cap");

    redis_server_stop(&redis);
    must(db_exec(db, "INSERT INTO hearsay_cooldowns SELECT * FROM kept"));
    expect_gate(NOON, "cooldown");
    expect_gate(NOON + HOUR, "scene");
}

TEST(the_daemon_plays_a_scene_and_run_once_does_not)
{
    setenv("HEARSAY_DIRECTOR_PACE", "100ms", 1);
    given_presence(NOON, "Ann", bots_json("A,B,C"));
    use_real_clock();
    must(db_exec(db, "UPDATE hearsay_presence SET seen_at = UTC_TIMESTAMP(3) + INTERVAL 9 SECOND"));
    listed("run --once", "done");
    expect_sql("0", SCENES);
    struct process sidecar = process_start("exec hearsay run");
    wait_for_sql(guids("A,B,C"), SPEAKERS);
    kill(sidecar.pid, SIGTERM);
    ck_assert_int_eq(process_finish(sidecar).status, 0);
}

TEST(a_sidecar_that_stops_during_a_scene_finishes_it)
{
    setenv("HEARSAY_DIRECTOR_PACE", "30s", 1);
    given_presence(NOON, "Ann", bots_json("A,B,C"));
    use_real_clock();
    must(db_exec(db, "UPDATE hearsay_presence SET seen_at = UTC_TIMESTAMP(3) + INTERVAL 9 SECOND"));
    struct process sidecar = process_start("exec hearsay run");
    wait_for_sql(guids("A"), SPEAKERS);
    stop_sidecar(sidecar);
    expect_sql(guids("A,B,C"), SPEAKERS);
}

TEST(nothing_is_said_where_a_quiet_player_would_hear_it)
{
    given(NOON - HOUR, "death", death_json(player("Ann"), ENEMY, HERE));
    typed(".hs quiet");
    given_presence(NOON, "Ann", format("%s,%s", bots_json("A,B"), ENEMY));
    given_presence(NOON, "Bob", bots_json("A,B"));
    expect_gate(NOON, "company\nquiet");
    given_presence(NOON, "Bob", bots_json("A,B,C,D"));
    expect_gate(NOON, "scene");
    expect_sql(guids("C,D"), SPEAKERS);
    typed(".hs quiet off");
    expect_gate(NOON, "scene");
    expect_sql(guids("C,D,Foe"), SPEAKERS);
}

#define GENERAL "SELECT text FROM hearsay_commands WHERE kind = 'channel' AND subject = 'general' ORDER BY id"

static void given_rare_kill(const char *killer, uint32_t entry, const char *more)
{
    given(NOON, "kill",
          with(kill_json(killer, creature(entry, format("Beast%u", entry), RANK_RARE, 20), HERE), more));
}

TEST(general_has_the_zones_news_where_no_bot_stands_still)
{
    if (built_in("bounty"))
        set_setting("bounty.enabled", "off");
    given_bots(2);
    given_rare_kill(bot("A"), 1, "\"near\":[]");
    given_rare_kill(bot("A"), 2, "\"near\":[]");
    run_at(NOON);
    given_presence(NOON, "Ann", "");
    for (int minute = 0; minute < 45; minute += 5) {
        direct_at(NOON + minute * MINUTE, false);
        ck_assert_uint_eq(lines_in(query_text(db, GENERAL)), minute < 15 ? 1 : 2);
    }
    expect_in(query_text(db, GENERAL), "Beast1");
    expect_in(query_text(db, GENERAL), "I ");
}

TEST(most_gossip_is_about_humans_and_a_companion_says_we)
{
    if (built_in("bounty"))
        set_setting("bounty.enabled", "off");
    set_setting("director.bot_cooldown", "0");
    for (uint32_t i = 0; i < 20; i++)
        given_rare_kill(bot("Far"), 100 + i, format("\"near\":[%s]", bot("A")));
    for (uint32_t i = 0; i < 6; i++)
        given_rare_kill(bot("Mate"), 200 + i,
                        format("\"credit\":%s,\"party\":[%s]", player("Ann"), bots_json("Mate,A")));
    given(NOON, "death", with(death_json(bot("Poor"), ENEMY, HERE), format("\"near\":[%s]", bot("A"))));
    drain_feed();
    given_presence(NOON, "Ann", bots_json("A,B"));
    for (int round = 0; round < 25; round++)
        direct_at(NOON + HOUR + round * 5 * MINUTE, false);
    expect_sql(
        "6|6|4|0",
        "SELECT SUM(text LIKE '%Beast2%'), SUM(text LIKE '%Beast2%' AND text LIKE '%Ann%'"
        " AND text REGEXP '\\\\b(I|[Ww]e|us|me|[Oo]ur)\\\\b'), SUM(text LIKE '%Beast1%'), SUM(text LIKE '%Poor%') FROM hearsay_commands WHERE kind = 'say'");
}

TEST(an_innkeeper_passes_on_what_is_said_of_the_player_first_and_once)
{
    const char *seen = format("\"near\":[%s]", bot("A"));
    const char *meeting = format("{\"who\":%s,\"place\":%s,\"role\":\"innkeeper\",\"npc\":%s}", player("Ann"),
                                 HERE, creature(295, "Farley", RANK_NORMAL, 30));
    given_rare_kill(player("Ann"), 1, seen);
    given_rare_kill(player("Bob"), 2, seen);
    given_rare_kill(player("Ann"), 3, "\"near\":[]");
    given_rare_kill(bot("B"), 4, seen);
    const char *said[4];
    for (size_t i = 0; i < COUNT_OF(said); i++) {
        int64_t at = NOON + HOUR + (int64_t)i * 10 * MINUTE + (i == 3) * HOUR;
        uint64_t id = given(at, "townsfolk", meeting);
        run_at(at);
        said[i] = query_text(
            db,
            "SELECT text FROM hearsay_commands WHERE kind = 'townsfolk' AND subject = 295 AND event_id = ?",
            id);
    }
    expect_in(said[0], "Beast1");
    ck_assert(strcasestr(said[0], "you") && !*said[1] && !*said[3]);
    expect_in(said[2], "Bob");
}

TEST(scenes_slow_down_in_a_long_stay_and_between_fights)
{
    set_setting("director.bot_cooldown", "0");
    given_presence(NOON, "Ann", bots_json("A,B,C"));
    for (int64_t at = NOON; at < NOON + 30 * MINUTE; at += 90 * SECOND)
        direct_at(at, false);
    expect_sql("8", SCENES);
    expect_gate(NOON + HOUR, "scene");
    must(db_exec(db, "UPDATE hearsay_presence SET combat_at = ?", db_time(NOON + HOUR + 3 * MINUTE)));
    expect_gate(NOON + HOUR + 5 * MINUTE, "cooldown");
    expect_gate(NOON + HOUR + 6 * MINUTE, "scene");
}
