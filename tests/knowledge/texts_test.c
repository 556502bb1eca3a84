/* A realm's own lines, presets and the mechanics mode. */
#include "knowledge/language/lines.h"
#include "knowledge/language/texts.h"
#include "tests/fixtures/talk.h"

TEST(a_translation_replaces_its_topics_and_leaves_the_rest)
{
    must(texts_load(
        text_folder_with(
            "lines/de.txt",
            "\xef\xbb\xbf# Deutsch\r\n[Grudge.Rung2] whatever\r\n  {rival} ist dein {rank}: {kills}.\r\n"
            "[word.menace]\r\nPlagegeist\r\n[count.kill.many]\r\n{number} Siege\r\n"),
        "character", "English"));
    for (int i = 0; i < 2; i++)
        given(NOON, "death", death_json(human("Ann"), bot("Grub"), HERE));
    drain_feed();
    expect_in(reply_to(1), "Rival");
    ck_assert_str_eq(reply_to(2), "Grub ist dein Plagegeist: 2 Siege.");
    ck_assert_str_eq(listed("grudge list", "rank"), "Menace");
}

TEST(a_voice_that_the_realm_adds_can_have_lines_of_its_own)
{
    const char *folder = text_folder_with("lines/pirate.txt", "[voice.pirate.greeting]\nAhoy, {player}!\n");
    file_with("text/traits/voice.txt", "pirate | Piratical\n", strlen("pirate | Piratical\n"));
    setenv("HEARSAY_TEXT_FOLDER", folder, 1);
    given_bot("Grub");
    given_bot("Ann");
    listed("identity set Grub voice pirate", "name");
    ck_assert_str_eq(listed("chat Grub --as Ann hello", "answer"), "Ahoy, Ann!");
    expect_in(listed("chat Grub --as Ann any news", "answer"), "know");
}

static const struct {
    const char *file, *text, *error;
} bad_files[] = {
    {"lines/a.txt", "Hello\n", "a.txt:1: a wording comes before the first [topic]"},
    {"lines/a.txt", "\n[bounty.postd]\nx\n",
     "a.txt:2: there is no topic 'bounty.postd'; did you mean bounty.posted?"},
    {"lines/a.txt", "[voice.pirate.shanty]\nx\n", "there is no topic"},
    {"lines/a.txt", "[bounty.posted\nx\n", "lacks its ]"},
    {"lines/a.txt", "[bounty.posted]\n{monster} dies\n",
     "a.txt:2: [bounty.posted] has no slot {monster}; it has {creature}"},
    {"lines/a.txt", "[bounty.posted]\n{creature dies\n", "a { lacks its }"},
    {"lines/a.txt", "[bounty.posted]\n|cffff0000red\n", "can crash"},
    {"lines/a.txt", "[bounty.posted]\n[wipe.subject]\nx\n", "a.txt:1: [bounty.posted] needs a wording"},
    {"lines/a.txt", "[bounty.posted]\nIn {place}.\n", "needs a wording that uses no slot marked with ?"},
    {"lines/a.txt", "[wipe.subject]\nx\n[wipe.subject]\ny\n", "a.txt:3: [wipe.subject] comes twice"},
    {"lines/a.txt", "[wipe.subject]\ncaf\xe9\n", "a.txt:2: the line is not UTF-8"},
    {"bounty.txt", "[wipe.subject]\nx\n", "it belongs in lines/, questions/ or traits/"},
};

TEST_EACH(a_bad_line_file_is_named_and_changes_nothing, COUNT_OF(bad_files))
{
    needs_handler("bounty");
    must(texts_load(text_folder_with("lines/a.txt", "[wipe.action]\nKept.\n"), "character", "English"));
    ck_assert_int_lt(
        texts_load(text_folder_with(bad_files[_i].file, bad_files[_i].text), "character", "English"), 0);
    expect_in(error_message(), bad_files[_i].error);
    ck_assert_str_eq(topic_named("wipe.action")->templates.items[0], "Kept.");
}

/* In a process of its own, since the fixture has loaded the traits. */
TEST(the_first_lines_that_are_read_may_ask_for_a_shipped_trait)
{
    setenv("HEARSAY_TEXT_FOLDER",
           text_folder_with("lines/a.txt", "[+react.idle]\n{if voice:gruff} Harrumph.\n"), 1);
    expect_in(shell("hearsay settings show").out, "text.folder");
}

TEST(the_shipped_files_pass_as_a_realms_own)
{
    size_t topics = line_topics()->count;
    must(texts_load("knowledge", "character", "English"));
    ck_assert_uint_eq(line_topics()->count, topics);
}

TEST(a_preset_only_takes_the_place_of_defaults)
{
    setenv("HEARSAY_REALM_PRESET", "Quiet", 1);
    setenv("HEARSAY_DIRECTOR_SCENES_PER_HOUR", "30", 1);
    const char *shown = listed("settings show", "name,value,from");
    expect_in(shown, "director.player_cooldown|5m|realm.preset = quiet\n");
    expect_in(shown, "director.scenes_per_hour|30|HEARSAY_DIRECTOR_SCENES_PER_HOUR\n");
    setenv("HEARSAY_REALM_PRESET", "lively", 1);
    expect_in(listed("settings show", "name,value"), "director.player_cooldown|40s\n");
    expect_in(shell("HEARSAY_REALM_PRESET=loud hearsay settings show").err,
              "HEARSAY_REALM_PRESET: realm.preset: 'loud' is none of normal, quiet, lively");
}

TEST(in_mechanics_mode_no_bot_speaks_and_the_mechanics_go_on)
{
    setenv("HEARSAY_REALM_MODE", "mechanics", 1);
    struct model_server *model = given_model();
    given_chat(NOON, "Ann", "whisper", "hello", "Grub");
    given(NOON, "death", death_json(player("Ann"), bot("Grub"), HERE));
    listed("run --once", "done");
    expect_sql("notice", "SELECT kind FROM hearsay_commands");
    expect_sql("0\n0\n0\n0", "SELECT value FROM hearsay_control WHERE name LIKE 'script.wants%'");
    ck_assert_uint_eq(model_server_counts(model).requests, 0);
}
