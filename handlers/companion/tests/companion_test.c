#include "knowledge/language/glossary.h"
#include "knowledge/language/proviso.h"
#include "knowledge/language/texts.h"
#include "knowledge/language/topics.h"
#include "tests/fixtures/typing.h"

#include <fnmatch.h>

#define LINES "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'party'"
#define ANN player("Ann")
#define HOGGER creature(448, "Hogger", RANK_NORMAL, 11)
#define BOSS with(creature(639, "VanCleef", RANK_ELITE, 20), "\"boss\":true")
#undef HERE
#define HERE "{\"map\":0,\"instance\":0,\"zone\":40,\"name\":\"Westfall\",\"x\":0,\"y\":0,\"z\":0}"
#define MINES place_json(36, 1, 0, 0)
#define RARE_ITEM "\"item\":{\"entry\":5191,\"name\":\"Cruel Barb\",\"quality\":3},\"count\":1"

static const char *of_class(const char *name, int class_id)
{
    return format("{\"guid\":%u,\"name\":\"%s\",\"race\":2,\"class\":%d,\"level\":20,\"bot\":true}",
                  guid_of(name), name, class_id);
}

#define PARTY \
    format("\"party\":[%s,%s,%s]", of_class("Mage", 8), of_class("Priest", 5), of_class("Warrior", 1))

static const char *play_json(const char *more)
{
    return format("{\"who\":%s,\"place\":%s,%s%s%s}", ANN, HERE, PARTY, *more ? "," : "", more);
}

/* Handles it as it happens. Returns the first line that it draws, or "". */
static const char *happens(int64_t at, const char *kind, const char *payload)
{
    uint64_t id = given(at, kind, payload);
    set_clock(at);
    drain_feed();
    expect_sql("done", "SELECT COALESCE(error, state) FROM hearsay_events WHERE id = ?", id);
    return query_text(
        db,
        "SELECT text FROM hearsay_commands WHERE event_id = ? AND speaker_guid AND kind <> 'emote' ORDER BY id LIMIT 1",
        id);
}

static const char *plays(int64_t at, const char *kind, const char *more)
{
    return happens(at, kind, play_json(more));
}

static bool is_of_topic(const char *line, const char *topic)
{
    FOR_EACH (wording, topic_named(topic)->templates) {
        struct text pattern = {.arena = &test_arena};
        for (const char *at = after_proviso(*wording); *at && strncmp(at, " // ", 4) != 0; at++) {
            text_add(&pattern, *at == '{' ? "*" : format("\\%c", *at));
            at = *at == '{' ? strchr(at, '}') : at;
        }
        if (fnmatch(pattern.bytes, line, 0) == 0)
            return *line;
    }
    return false;
}

static void expect_occasion(const char *line, const char *occasion)
{
    ck_assert_msg(is_of_topic(line, format("react.%s", occasion)), "'%s' is not for %s", line, occasion);
}

static const char *last_speaker(void)
{
    return query_text(db, "SELECT name FROM hearsay_commands JOIN hearsay_characters ON guid = speaker_guid"
                          " ORDER BY event_id DESC, id LIMIT 1");
}

static const char *dies(int64_t at, const char *killer)
{
    return happens(at, "death", with(death_json(ANN, killer, HERE), PARTY));
}

static const char *kills(int64_t at, const char *prey)
{
    return happens(at, "kill", with(kill_json(ANN, prey, HERE), PARTY));
}

TEST(each_kind_of_event_is_an_occasion)
{
    const char *const cases[][3] = {
        {"level", "\"from\":1", "level"},
        {"loot", RARE_ITEM, "loot.rare"},
        {"loot", "\"item\":{\"entry\":1,\"name\":\"Cap\",\"quality\":2},\"count\":1", "loot.uncommon"},
        {"loot", "\"item\":{\"entry\":1,\"name\":\"Crown\",\"quality\":4},\"count\":1", "loot.epic"},
        {"loot", format(RARE_ITEM ",\"by\":%s", of_class("Mage", 8)), "loot.mine"},
        {"quest", "\"quest\":7,\"step\":\"accepted\"", "quest.accepted"},
        {"quest", "\"quest\":7,\"step\":\"rewarded\"", "quest.rewarded"},
        {"quest", "\"quest\":7,\"step\":\"abandoned\"", "quest.abandoned"},
        {"zone", "", "zone"},
        {"join", format("\"member\":%s", bot("New")), "join"},
        {"join", format("\"member\":%s", player("Bob")), "join.friend"},
        {"leave", format("\"member\":%s", bot("New")), "leave"},
        {"emote", format("\"emote\":77,\"target\":%s", bot("New")), "emote.rude"},
        {"emote", "\"emote\":34", "emote.dance"},
        {"duel_over", format("\"target\":%s,\"won\":false", bot("New")), "duel.lost"},
        {"achievement", "\"achievement\":6,\"name\":\"Level 10\"", "achievement"},
        {"resurrect", "", "resurrect"},
        {"close_call", "", "close_call"},
        {"weather", "\"weather\":\"snow\"", "weather.snow"},
        {"nightfall", "", "nightfall"},
        {"flight", "\"step\":\"ended\"", "flight.ended"},
        {"idle", "", "idle"},
        {"login", "", "login"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *line = plays(NOON + (int64_t)i * HOUR, cases[i][0], cases[i][1]);
        ck_assert_msg(is_of_topic(line, format("react.%s", cases[i][2])) ||
                          (i == 0 && is_of_topic(line, "react.level.round")),
                      "%s drew '%s'", cases[i][2], line);
    }
    expect_sql("item 5191 3 Cruel Barb",
               "SELECT SUBSTRING_INDEX(links, '\n', 1) FROM hearsay_commands WHERE event_id = 2 LIMIT 1");
}

TEST(the_great_moments_always_draw_a_line_after_twenty_seconds_of_silence)
{
    for (int64_t at = NOON; at < NOON + 10 * MINUTE; at += 100 * SECOND) {
        ck_assert_str_ne(plays(at, "level", "\"from\":1"), "");
        ck_assert_str_eq(plays(at + 20 * SECOND - 1, "loot", RARE_ITEM), "");
        ck_assert_str_ne(plays(at + 20 * SECOND, "loot", RARE_ITEM), "");
        ck_assert_str_ne(kills(at + 40 * SECOND, BOSS), "");
        ck_assert_str_ne(dies(at + 60 * SECOND, "null"), "");
        ck_assert_str_ne(plays(at + 80 * SECOND, "join", format("\"member\":%s", bot("New"))), "");
    }
}

TEST(two_humans_of_one_party_share_its_silence)
{
    plays(NOON, "zone", "");
    ck_assert_str_eq(
        happens(NOON + 1, "zone", format("{\"who\":%s,\"place\":%s,%s}", player("Bob"), HERE, PARTY)), "");
}

TEST_EACH(a_quest_handed_in_does_not_take_the_turn_of_its_level, 2)
{
    set_setting("feed.batch_size", _i ? "1" : "500");
    given(NOON, "quest", play_json("\"quest\":7,\"step\":\"rewarded\""));
    given(NOON + 500, "level", play_json("\"from\":1"));
    plays(NOON + 600, "loot", RARE_ITEM);
    expect_sql("1\n2", "SELECT DISTINCT event_id FROM hearsay_commands ORDER BY 1");
}

TEST(between_two_humans_a_party_speaks_for_its_own)
{
    const char *enemy = human("Foe");
    expect_occasion(
        happens(NOON, "death",
                with(death_json(of_class("Mage", 8), enemy, HERE), format("\"credit\":%s,%s", ANN, PARTY))),
        "death.mine");
    expect_occasion(happens(NOON + HOUR, "death", with(death_json(enemy, ANN, HERE), PARTY)), "pvp");
    ck_assert_str_eq(
        happens(NOON + 2 * HOUR, "death", with(death_json(enemy, of_class("Mage", 8), HERE), PARTY)), "");
    expect_sql(format("%u", guid_of("Ann")),
               "SELECT DISTINCT target_guid FROM hearsay_commands WHERE kind = 'party'");
}

TEST(a_duels_opponent_does_not_speak_of_it_as_an_onlooker)
{
    for (int hour = 0; hour < 8; hour++)
        plays(NOON + hour * HOUR, "duel_over", format("\"target\":%s,\"won\":true", of_class("Mage", 8)));
    expect_sql("1|0", "SELECT COUNT(*) >= 8, SUM(speaker_guid = ?) FROM hearsay_commands", guid_of("Mage"));
}

TEST(forget_takes_what_companions_know)
{
    const char *member = format("\"member\":%s", bot("Grub"));
    plays(NOON - 9 * DAY, "join", member);
    dies(NOON - MINUTE, HOGGER);
    set_clock(NOON);
    typed(".hs forget");
    expect_occasion(dies(NOON + MINUTE, HOGGER), "death");
    expect_occasion(plays(NOON + HOUR, "join", member), "join");
}

static const struct {
    const char *gap;
    int least, most;
} paces[] = {{"160s", 15, 30}, {"10m", 4, 10}};

TEST_EACH(an_hour_of_questing_keeps_its_pace, COUNT_OF(paces))
{
    set_setting("companion.gap", paces[_i].gap);
    for (int step = 0; step < 120; step++) {
        int64_t at = NOON + step * 30 * SECOND;
        if (step % 8)
            kills(at, HOGGER);
        else
            plays(at, "quest", format("\"quest\":7,\"step\":\"%s\"", step % 16 ? "rewarded" : "accepted"));
    }
    int64_t lines;
    must(db_query_int(db, &lines, LINES));
    ck_assert_msg(lines >= paces[_i].least && lines <= paces[_i].most, "%ld lines", lines);
}

TEST(a_lesser_thing_waits_for_the_end_of_the_fight)
{
    const char *fighting = "UPDATE hearsay_presence SET seen_at = ?, combat_at = ?";
    given_presence(NOON, "Ann", "");
    must(db_exec(db, fighting, db_time(NOON), db_time(NOON)));
    ck_assert_str_eq(kills(NOON, HOGGER), "");
    ck_assert_str_eq(plays(NOON + 1, "close_call", ""), "");
    ck_assert_str_eq(kills(NOON + 2, HOGGER), "");
    must(db_exec(db, fighting, db_time(NOON + 8 * SECOND), db_time(NOON + 8 * SECOND)));
    run_at(NOON + 9 * SECOND);
    expect_sql("0", LINES);
    run_at(NOON + 12 * SECOND);
    expect_occasion(query_text(db, "SELECT text FROM hearsay_commands ORDER BY id LIMIT 1"), "close_call");
    run_at(NOON + 15 * SECOND);
    expect_sql("2", "SELECT DISTINCT event_id FROM hearsay_commands");
}

TEST(the_priest_speaks_at_a_death_and_they_count_who_did_it)
{
    expect_occasion(dies(NOON, HOGGER), "death");
    ck_assert_str_eq(last_speaker(), "Priest");
    expect_in(dies(NOON + MINUTE, HOGGER), "econd");
    expect_in(dies(NOON + 2 * MINUTE, HOGGER), "hird");
    expect_occasion(kills(NOON + HOUR, HOGGER), "kill.revenge");
    expect_occasion(plays(NOON + DAY, "zone", ""), "zone.died");
    expect_occasion(plays(NOON + 2 * DAY, "zone", ""), "zone");
}

TEST(one_who_wiped_here_remembers_it)
{
    const char *const fallen[] = {ANN, of_class("Warrior", 1), bot("Gone")};
    const char *entry = format("{\"who\":%s,\"place\":%s,%s}", ANN, MINES, PARTY);
    expect_occasion(happens(NOON, "zone", entry), "dungeon");
    for (size_t i = 0; i < COUNT_OF(fallen); i++)
        given(NOON + MINUTE, "death", death_json(fallen[i], BOSS, MINES));
    run_at(NOON + 10 * MINUTE);
    ck_assert(!is_of_topic(happens(NOON + 20 * MINUTE, "zone", entry), "react.dungeon.wiped"));
    expect_occasion(happens(NOON + DAY, "zone", entry), "dungeon.wiped");
    ck_assert_str_eq(last_speaker(), "Warrior");
    expect_occasion(happens(NOON + 2 * DAY, "zone", entry), "dungeon.again");
}

TEST(a_human_who_falls_last_is_not_mourned_alone)
{
    const char *credit = format("\"credit\":%s,%s", ANN, PARTY);
    given(NOON - 2 * MINUTE, "death", with(death_json(of_class("Warrior", 1), BOSS, MINES), credit));
    given(NOON - 2 * MINUTE, "death", with(death_json(of_class("Mage", 8), BOSS, MINES), credit));
    expect_occasion(dies(NOON - 100 * SECOND, BOSS), "death.wipe");
    expect_occasion(happens(NOON + HOUR, "death", with(death_json(of_class("Mage", 8), BOSS, MINES), credit)),
                    "death.mine");
    expect_occasion(dies(NOON + HOUR + 25 * SECOND, BOSS), "death.again");
}

TEST(a_few_dead_in_a_raid_are_no_wipe)
{
    const char *credit = format("\"credit\":%s,%s", ANN, PARTY);
    given(NOON - 25 * SECOND, "death", with(death_json(of_class("Warrior", 1), BOSS, MINES), credit));
    given(NOON - 25 * SECOND, "death", with(death_json(of_class("Mage", 8), BOSS, MINES), credit));
    expect_occasion(
        happens(NOON, "death",
                with(death_json(ANN, BOSS, MINES), format("%s,\"group\":{\"id\":1,\"size\":40}", PARTY))),
        "death");
}

TEST(a_bot_knows_how_long_it_has_been)
{
    const char *member = format("\"member\":%s", bot("Grub"));
    expect_occasion(plays(NOON, "join", member), "join");
    expect_occasion(plays(NOON + DAY, "join", member), "join.again");
    expect_occasion(plays(NOON + 9 * DAY, "join", member), "join.reunion");
    ck_assert_str_eq(last_speaker(), "Grub");
}

TEST(no_wording_comes_twice_in_a_week_unless_a_line_is_owed)
{
    must(texts_load(
        text_folder_with("lines/a.txt",
                         "[react.idle]\nOne.\nTwo.\n{if priest/mage/warrior} Three.\n{if dwarf} No.\n"
                         "[react.death.accident]\nOops.\nOuch.\n"),
        "character", "English"));
    for (int hour = 0; hour < 5; hour++)
        plays(NOON + hour * HOUR, "idle", "");
    expect_sql("One.\nThree.\nTwo.", "SELECT text FROM hearsay_commands ORDER BY text");
    ck_assert_str_eq(plays(NOON + 7 * DAY, "idle", ""), "");
    ck_assert_str_ne(plays(NOON + 9 * DAY, "idle", ""), "");

    const char *first = dies(NOON + 10 * DAY, "null");
    ck_assert_str_ne(dies(NOON + 11 * DAY, "null"), first);
    ck_assert_str_eq(dies(NOON + 12 * DAY, "null"), first);
}

TEST(quiet_silences_them_for_that_player_alone)
{

    typed(".hs quiet");
    ck_assert_str_eq(plays(NOON + 1, "level", "\"from\":1"), "");
    plays(NOON + MINUTE, "emote", format("\"emote\":101,\"target\":%s", bot("Grub")));
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_commands WHERE speaker_guid");
    ck_assert_str_ne(happens(NOON + HOUR, "level",
                             format("{\"who\":%s,\"place\":%s,%s,\"from\":1}", player("Bob"), HERE, PARTY)),
                     "");
    expect_in(query_text(db, "SELECT links FROM hearsay_commands WHERE speaker_guid"),
              format("except %u\n", guid_of("Ann")));
}

TEST(quiet_reaches_a_line_that_waits_for_the_game_but_not_an_answer)
{
    static const char excepted[] =
        "SELECT DISTINCT LOCATE(?, COALESCE(links, '')) > 0 FROM hearsay_commands WHERE event_id = ?";
    const char *exception = format("except %u\n", guid_of("Ann"));
    uint64_t level = given(NOON, "level", play_json("\"from\":1"));
    uint64_t question = given_chat(NOON, "Ann", "whisper", "hello", "Mage");
    drain_feed();
    expect_sql("0", excepted, exception, level);
    typed("quiet");
    run_jobs();
    expect_sql("1", excepted, exception, level);
    expect_sql("0", excepted, exception, question);
}

static void given_a_line_to_reword(void)
{
    must(texts_load(text_folder_with("lines/a.txt", "[react.loot.rare]\nA fine find, {item}.\n"), "character",
                    "English"));
    model_always(given_model(), .content = "Cruel Barb is a thing to keep.");
    given_presence(NOON, "Ann", "");
    given(NOON, "loot", play_json(RARE_ITEM));
}

TEST(quiet_stops_a_party_line_that_the_model_is_wording)
{
    given_a_line_to_reword();
    typed("quiet");
    converse_at(NOON);
    expect_sql("a player has asked for quiet", "SELECT outcome FROM hearsay_requests");
    expect_sql("0", LINES);
}

TEST(such_a_line_is_kept_from_another_who_has_just_asked_for_quiet)
{
    given_a_line_to_reword();
    given_command(NOON, "Bob", "quiet", false);
    converse_at(NOON);
    expect_in(query_text(db, "SELECT links FROM hearsay_commands WHERE kind = 'party'"),
              format("except %u\n", guid_of("Bob")));
}

TEST(nothing_is_said_of_a_backlog_or_with_no_party)
{
    given(NOON - HOUR, "level", play_json("\"from\":1"));
    happens(NOON, "level", format("{\"who\":%s,\"place\":%s,\"from\":1}", ANN, HERE));
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_commands");
}

TEST(a_gesture_is_returned_and_remembered)
{
    const char *emotes =
        "SELECT GROUP_CONCAT(text ORDER BY id) FROM hearsay_commands WHERE kind = 'emote' AND speaker_guid = ?";
    static const int ids[] = {101, 77, 77, 77, 101};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        plays(NOON + (int64_t)i * MINUTE, "emote", format("\"emote\":%d,\"target\":%s", ids[i], bot("Grub")));
    expect_sql("wave,rude,rude,rude,shrug", emotes, guid_of("Grub"));
    ck_assert_str_eq(listed("relations Grub", "name,feeling"), "Ann|dislikes");
}

TEST(guild_mates_who_are_online_greet_a_login_and_say_grats)
{
    given_bots(3);
    given_guild(1, "Us", 0, "A,B");
    must(db_exec(db, "INSERT INTO guild_member (guildid, guid) VALUES (1, ?)", guid_of("Ann")));
    must(db_exec(db, "UPDATE characters SET online = 0 WHERE name = 'B'"));
    run_at(NOON);
    const char *alone = format("{\"who\":%s,\"place\":%s}", ANN, HERE);
    ck_assert_str_eq(happens(NOON, "login", with(alone, "\"hidden\":true")), "");
    expect_occasion(happens(NOON + 1, "login", alone), "guild.login");
    ck_assert_str_eq(happens(NOON + MINUTE, "login", alone), "");
    expect_occasion(happens(NOON + 2 * MINUTE, "level", with(alone, "\"from\":1")), "guild.level");
    expect_occasion(
        happens(NOON + HOUR, "guild", with(alone, format("\"news\":\"joined\",\"member\":%s", bot("C")))),
        "guild.joined");
    expect_sql(format("guild|%u", guid_of("A")),
               "SELECT DISTINCT kind, speaker_guid FROM hearsay_commands WHERE speaker_guid");
}

TEST(in_the_style_of_players_they_type_as_players_do)
{
    must(texts_load("", "player", "English"));
    const char *line = plays(NOON, "close_call", "");
    ck_assert_msg(is_of_topic(line, "player.react.close_call"), "%s", line);
    ck_assert_str_eq(
        shell("HEARSAY_CHAT_STYLE=Player hearsay lines show voice.gruff.thanks | tail -n +2").out,
        shell("hearsay lines show player.voice.plain.thanks | tail -n +2").out);
    expect_in(shell("HEARSAY_CHAT_STYLE=pirate hearsay lines show").err,
              "'pirate' is none of character, player");
}

TEST(a_model_may_reword_a_line_and_is_told_the_occasion)
{
    must(texts_load(text_folder_with("lines/a.txt", "[react.loot.rare]\nA fine find, {item}.\n"), "character",
                    "English"));
    struct model_server *model = given_model();
    model_always(model, .content = "Now that is a thing to keep, whatever it is.");
    uint64_t id = given(NOON, "loot", play_json(RARE_ITEM));
    converse_at(NOON);
    expect_in(model_server_request(model, 0)->body, "I looted Cruel Barb");
    expect_in(reply_to(id), "Cruel Barb");
}

TEST(a_link_has_the_name_that_the_line_has)
{
    set_language("German");
    AUTO_GLOSSARY struct glossary names = {0};
    glossary_add(&names, THING_ITEM, "Cruel Barb", "Grausamer Widerhaken");
    glossary_use(realm_language(), &names);
    plays(NOON, "loot", RARE_ITEM);
    expect_sql("item 5191 3 Grausamer Widerhaken",
               "SELECT SUBSTRING_INDEX(links, '\n', 1) FROM hearsay_commands LIMIT 1");
}
