#include "core/file.h"
#include "knowledge/language/dictionary.h"
#include "sidecar/talk/checker/checker.h"
#include "tests/fixtures/fixture.h"

#include <stdio.h>

static const struct lexicon *invented_lexicon(void)
{
    static const char *const npcs[] = {"Marshal Dughan",   "Brenna Tallow", "Osric Penn",  "Warden Holt",
                                       "Innkeeper Farley", "Snagtooth",     "Bog Crawler", "Kobold Miner",
                                       "Young Wolf",       "Wolf",          "Stitches",    "Drowned King",
                                       "Spirit Healer",    "Gor'mak"};
    static const char *const items[] = {"Linen Cloth", "Copper Ore",   "Tallow Candle", "Bread",
                                        "Fresh Bread", "Rusty Dagger", "Mug of Ale",    "Peacebloom"};
    static const char *const quests[] = {"A New Friend", "The End", "Rats in the Cellar",
                                         "Wolves Across the Border", "Bad Luck"};
    static struct zone zones[] = {{.id = 1, .name = "Harrow Vale"},
                                  {.id = 2, .name = "Westmarch"},
                                  {.id = 4000, .name = "The Gloomfen"}};
    static struct game_map raid = {.name = "Molten Core"};

    AUTO_WORLD struct world world = {0};
    for (size_t i = 0; i < COUNT_OF(npcs); i++)
        names_add(&world.arena, &world.names, npcs[i], OWN_NAME,
                  (struct thing){THING_CREATURE, .name = npcs[i]});
    for (size_t i = 0; i < COUNT_OF(items); i++)
        names_add(&world.arena, &world.names, items[i], OWN_NAME,
                  (struct thing){THING_ITEM, .name = items[i]});
    for (size_t i = 0; i < COUNT_OF(quests); i++)
        names_add(&world.arena, &world.names, quests[i], OWN_NAME,
                  (struct thing){THING_QUEST, .name = quests[i]});
    for (size_t i = 0; i < COUNT_OF(zones); i++)
        map_put(&world.arena, &world.geography.zones, KEY(zones[i].id), &zones[i]);
    map_put(&world.arena, &world.geography.maps, KEY(409), &raid);
    names_add(&world.arena, &world.names, "The Sunken Vault", OWN_NAME,
              (struct thing){THING_DUNGEON, .name = "The Sunken Vault"});
    return lexicon_new(&test_arena, &world);
}

struct score {
    int good, bad, good_passed, bad_passed;
    struct text mistakes;
};

static char *with_line_breaks(char *text)
{
    for (char *at; (at = strstr(text, "\\n"));) {
        *at = '\n';
        memmove(at + 1, at + 2, strlen(at + 1));
    }
    return text;
}

static struct score score_file(const char *path, const struct lexicon *lexicon)
{
    struct score score = {.mistakes = {.arena = &test_arena}};
    struct grounds grounds = {0};
    char *rest;
    must(file_read_text(&test_arena, path, 1 << 20, &rest));
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *label = strsep(&line, " "), *text = line ? with_line_breaks(line) : NULL;
        if (text_equal(label, "private"))
            grounds.private = text;
        if (text_equal(label, "given"))
            grounds.given = text;
        if (text_equal(label, "given") || text_equal(label, "first")) {
            grounds.is_free = text_equal(label, "given");
            grounds.first_row = grounds.is_free ? NULL : text;
        }
        bool is_good = text_equal(label, "+");
        if (!is_good && !text_equal(label, "-"))
            continue;
        const char *objection = checker_objection(&test_arena, lexicon, &grounds, text);
        *(is_good ? &score.good : &score.bad) += 1;
        *(is_good ? &score.good_passed : &score.bad_passed) += !objection;
        if (is_good != !objection)
            text_addf(&score.mistakes, "%s %s (%s)\n", label, text, objection ? objection : "passed");
    }
    if (getenv("VERBOSE"))
        printf("%s: %d of %d good and %d of %d bad lines pass\n%s", path, score.good_passed, score.good,
               score.bad_passed, score.bad, text_string(&score.mistakes));
    fflush(stdout);
    return score;
}

static void expect_no_bad_and_nine_in_ten_good(struct score score)
{
    ck_assert_msg(score.good > 0 && score.bad > 0 && score.bad_passed == 0 &&
                      score.good_passed * 10 >= score.good * 9,
                  "%s", text_string(&score.mistakes));
}

TEST(no_bad_line_passes_and_nine_in_ten_good_ones_do)
{
    struct score score = score_file("tests/talk/checker_lines.txt", invented_lexicon());
    ck_assert_int_eq(score.good, 100);
    ck_assert_int_eq(score.bad, 100);
    expect_no_bad_and_nine_in_ten_good(score);
}

TEST(the_same_holds_for_other_voices)
{
    expect_no_bad_and_nine_in_ten_good(score_file("tests/talk/checker_more_lines.txt", invented_lexicon()));
}

static const char *const other_languages[] = {"german", "french", "spanish", "russian", "chinese"};

/* Only known words pass there, so more harmless lines are lost. */
TEST_EACH(in_another_language_no_bad_line_passes_and_most_good_ones_do, COUNT_OF(other_languages))
{
    set_language(other_languages[_i]);
    struct score score =
        score_file(format("tests/talk/checker/%s.txt", other_languages[_i]), invented_lexicon());
    ck_assert_msg(score.bad == 50 && !score.bad_passed && 2 * score.good_passed > score.good, "%s",
                  text_string(&score.mistakes));
}

/* These have names made of everyday words, which no list can catch. */
TEST_EACH(in_another_language_few_fresh_bad_lines_pass, COUNT_OF(other_languages))
{
    set_language(other_languages[_i]);
    struct score score =
        score_file(format("tests/talk/checker/%s_fresh.txt", other_languages[_i]), invented_lexicon());
    ck_assert_msg(score.bad == 50 && 5 * score.bad_passed < score.bad && 3 * score.good_passed > score.good,
                  "%s", text_string(&score.mistakes));
}

static void expect_verdict(struct grounds grounds, const char *text, const char *expected)
{
    static const struct lexicon *lexicon;
    if (!lexicon)
        lexicon = invented_lexicon();
    const char *objection = checker_objection(&test_arena, lexicon, &grounds, text);
    ck_assert_msg(text_equal(objection, expected), "%s: %s", text, objection ? objection : "passed");
}

TEST(an_objection_names_the_culprit)
{
    static const char *const verdicts[][2] = {
        {"I have twenty-one gold.", "holds the number \"twenty-one gold\""},
        {"I have ４ of them.", "holds the number \"４\""},
        {"Two kobold miners.", "holds the number \"Two\""},
        {"Those kobold miners again.", "names \"kobold miners\""},
        {"It's marshal dughan's fault.", "names \"marshal dughan's\""},
        {"I miss gormak.", "names \"gormak\""},
        {"I smell peacebloom.", "names \"peacebloom\""},
        {"I hate the molten core.", "names \"molten core\""},
        {"Stitches drops it.", "names \"Stitches\""},
        {"Stitches hurt.", NULL},
        {"Borin's ale is thin.", "names \"Borin's\""},
        {"Borin' work, this.", NULL},
        {"Sooo. Honour first.", NULL},
        {"Beware the BLACK TOWER, friend.", "names \"BLACK\""},
        {"RUN FOR IT!", NULL},
        {"I could use a mug of ale.", NULL},
        {"They sell a mug of ale.", "names \"mug of ale\""},
        {"The spirit healer knows me well.", NULL},
        {"It lies north east.", "gives the direction \"north east\""},
        {"Leave.", "is the bot order \"Leave\""},
        {"Follow me.", NULL},
        {"See example.com", "holds the link \"example.com\""},
        {"?!", "says nothing"},
    };
    for (size_t i = 0; i < COUNT_OF(verdicts); i++)
        expect_verdict((struct grounds){.is_free = true}, verdicts[i][0], verdicts[i][1]);
}

TEST(what_the_grounds_say_may_be_said)
{
    struct grounds grounds = {
        .given = "Nobody sells it. Two hundred and five yards, or 1,200 paces, in Western Plaguelands."};
    expect_verdict(grounds, "They don't sell it.", NULL);
    expect_verdict(grounds, "205 yards, or twelve hundred paces.", NULL);
    expect_verdict(grounds, "Five yards.", "holds the number \"Five yards\"");
    expect_verdict(grounds, "Try the Western Plaguelands.", NULL);
    expect_verdict(grounds, "It is west.", "gives the direction \"west\"");
    expect_verdict(grounds, "I don't know.", "disclaims its row with \"I don't know\"");
    expect_verdict((struct grounds){.given = "I don't know."}, "No idea, friend.", NULL);
}

TEST(a_reply_to_a_question_places_nothing)
{
    struct grounds grounds = {.given = "The place is Harrow Vale.", .is_free = true, .is_asked = true};
    expect_verdict(grounds, "The inn is in the big house by the bridge.",
                   "gives the direction \"in the big house\"");
    expect_verdict(grounds, "He is at the logging camp.", "gives the direction \"at the logging camp\"");
    expect_verdict(grounds, "The innkeeper is upstairs in the big house.",
                   "gives the direction \"is upstairs\"");
    expect_verdict(grounds, "I am right here in Harrow Vale, in the rain.", NULL);
}

TEST(an_answer_is_right_here_only_if_its_row_is)
{
    struct grounds grounds = {.given = "Snagtooth is about 900 yards south of you.",
                              .first_row = "Snagtooth"};
    expect_verdict(grounds, "Snagtooth is right here.", "gives the direction \"right here\"");
    expect_verdict(grounds, "Snagtooth? Aye.", NULL);
    grounds.given = "Snagtooth is right here.";
    expect_verdict(grounds, "Snagtooth is right beside you.", NULL);
}

TEST(a_prompts_headings_are_private_and_its_words_are_not)
{
    struct grounds grounds = {.is_free = true, .private = "Say only what is under KNOWN."};
    expect_verdict(grounds, "That is not in KNOWN.", "cites its prompt's \"KNOWN\"");
    expect_verdict(grounds, "I have known worse.", NULL);
}

TEST(the_capitals_are_known_without_a_world)
{
    const struct lexicon *lexicon = lexicon_new(&test_arena, NULL);
    struct grounds grounds = {.given = "Stormwind City", .is_free = true};
    ck_assert_pstr_eq(checker_objection(&test_arena, lexicon, &grounds, "i miss thunder bluff"),
                      "names \"thunder bluff\"");
    ck_assert_pstr_eq(checker_objection(&test_arena, lexicon, &grounds, "i miss stormwind"), NULL);
}

TEST(a_language_that_is_not_shipped_is_checked_as_far_as_it_can_be)
{
    set_language("Swabian");
    struct grounds grounds = {
        .is_free = true,
        .private = "Du bewertest jede Stadt allein nach ihrem Käse. 你总是只按照奶酪的好坏来评价城镇。"};
    expect_verdict(grounds, "Schönes Wetter heute, mein Freund.", NULL);
    expect_verdict(grounds, "Ich habe 3 Äpfel.", "holds the number \"3\"");
    expect_verdict(grounds, "Auf nach Ironforge!", "names \"Ironforge\"");
    expect_verdict(grounds, "我想去ironforge了", "names \"ironforge\"");
    expect_verdict(grounds, "Ich bewerte jede Stadt allein nach ihrem Käse.",
                   "recites \"jede Stadt allein nach ihrem Käse\"");
    expect_verdict(grounds, "你总是只按照奶酪的好坏来评价城镇。",
                   "recites \"你总是只按照奶酪的好坏来评价城镇\"");
    expect_verdict(grounds, "stay", "is the bot order \"stay\"");
}

TEST(an_english_realm_takes_no_reply_in_another_language)
{
    struct text line = {.arena = &test_arena};
    for (int i = 0; i < 200; i++)
        text_add(&line, "ж");
    expect_verdict((struct grounds){.is_free = true}, line.bytes,
                   format("is not plain English, with \"%.80s\"", line.bytes));
    expect_verdict((struct grounds){.is_free = true}, "Привет, друг.",
                   "is not plain English, with \"Привет\"");
    expect_verdict((struct grounds){.is_free = true}, "Die Sonne scheint heute.", "names \"Sonne\"");
    expect_verdict((struct grounds){.is_free = true}, "No tengo ganas, compañero.",
                   "is not plain English, with \"tengo\"");
    expect_verdict((struct grounds){.is_free = true, .given = "Борис"}, "Well met, Борис.", NULL);
}

TEST(the_real_worlds_names_leave_room_for_small_talk)
{
    AUTO_DB struct db *real = real_world("the checker with the real world's names");
    use_world_database(REAL_WORLD);
    set_setting("realm.data_dir", getenv("WORLD_DATA"));
    AUTO_WORLD struct world world = {0};
    must(world_load(&settings, &world));
    const struct lexicon *lexicon = lexicon_new(&test_arena, &world);

    static const char *const files[] = {"tests/talk/checker_lines.txt", "tests/talk/checker_more_lines.txt"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct score score = score_file(files[i], lexicon);
        ck_assert_msg(score.good_passed * 10 >= score.good * 9, "%s", text_string(&score.mistakes));
    }
    static const char *const names[] = {"linen cloth",     "marshal dughan", "hogger",        "elwynn forest",
                                        "westfall",        "goldshire",      "the barrens",   "the deadmines",
                                        "wailing caverns", "copper ore",     "kobold vermin", "razor hill",
                                        "booty bay"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_msg(checker_objection(&test_arena, lexicon, &(struct grounds){.is_free = true},
                                        format("I miss %s.", names[i])),
                      "%s", names[i]);
}
