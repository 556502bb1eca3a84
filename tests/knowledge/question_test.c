/* What a line is taken to ask, in the invented world. The lines are model-written and model-labelled. */
#include "core/random.h"
#include "knowledge/answers/abilities.h"
#include "knowledge/helpers/asking.h"
#include "knowledge/language/texts.h"
#include "knowledge/language/topics.h"
#include "knowledge/world/goods.h"
#include "tests/fixtures/asking.h"

#define ITEM_LINK "|cffffffff|Hitem:60004:0:0:0:0:0:0:0:34|h[Where Is Waldo]|h|r"
#define QUEST_LINK "|cffffff00|Hquest:70003:33|h[Any News?]|h|r"

static void given_the_world(void)
{
    static const struct character borin = {9, "Borin", 3, 1, 34, .bot = true};
    AUTO_DB struct db *world = given_the_invented_world();
    load_world("");
    inquiry.bot = &borin;
}

/* The heading and the things; "?" if it is unclear. */
static const char *reading_of(const char *line)
{
    must(question_read(&inquiry, line));
    if (inquiry.question.aim == IS_UNCLEAR)
        return "?";
    struct text text = {.arena = &test_arena};
    text_add(&text, question_heading(&test_arena, &inquiry.question));
    thing_list things = things_asked(&test_arena, &inquiry.question);
    FOR_EACH (thing, things)
        text_addf(&text, "%s %s", thing == things.items ? ":" : ",", thing->name);
    return text_string(&text);
}

static void expect_readings(const char *const cases[][2], size_t count)
{
    struct text faults = {.arena = &test_arena};
    for (size_t i = 0; i < count; i++)
        if (!text_equal(reading_of(cases[i][0]), cases[i][1]))
            text_addf(&faults, "\n%s: %s", cases[i][0], reading_of(cases[i][0]));
    ck_assert_str_eq(text_string(&faults), "");
}

TEST(questions_are_read_as_people_type_them)
{
    static const char *const cases[][2] = {
        {"where should we quest?", "advice"},
        {"hey borin were should i qeust", "advice"},
        {"any quests in the area", "advice"},
        {"who gives Wax and Means?", "giver: Wax and Means"},
        {"who gives the last word quest pls", "giver: The Last Word"},
        {"where does boars again start", "giver: Boars Again"},
        {"who gives " QUEST_LINK, "giver: Wax and Means"},
        {"where do i turn in " QUEST_LINK " ?", "taker: Wax and Means"},
        {"who do i hand wax and means in to", "taker: Wax and Means"},
        {"WHERE IS SOOTMANE???", "whereabouts: Sootmane"},
        {"wheres Gor’mak", "whereabouts: Gor'mak the Unwashed"},
        {"Borin: do you know where sootmane is", "whereabouts: Sootmane"},
        {"where's sootmane, borin?", "whereabouts: Sootmane"},
        {"where is soot mane i cant find him", "whereabouts: Sootmane"},
        {"kids are asleep at last, so where is sootmane", "whereabouts: Sootmane"},
        {"i got " ITEM_LINK ", where is sootmane", "whereabouts: Sootmane"},
        {"nearest mage trainer", "service: mage"},
        {"where's the dk trainer", "service: death knight"},
        {"where is the nearest inkeeper", "service: inn"},
        {"is there an inn nearby", "service: inn"},
        {"where is the inn borin thanks", "service: inn"},
        {"fp?", "service: flight"},
        {"my gear is all red", "service repair"},
        {"where is the mining trainer", "service: mining"},
        {"who sels seed cakes around here", "seller: Seed Cake"},
        {"who sells [Seed Cake]?", "seller: Seed Cake"},
        {"who sells" ITEM_LINK "?", "seller: Seed Cake"},
        {"out of arrows", "seller: arrows"},
        {"where does boar bristle drop from", "dropper: Boar Bristle"},
        {"what does sootmane drop", "loot: Sootmane"},
        {"what lvl is the drowned belfry", "level: The Drowned Belfry"},
        {"how 2 get 2 drowned belfry", "route: The Drowned Belfry"},
        {"what instance should we run tonight", "dungeon"},
        {"heard any rumours lately", "news"},
        {"wait, where did u hear that", "source"},
        {"whos my nemisis", "nemesis"},
        {"what level are you", "self_level"},
        {"whats your spec", "unknown"},
        {"how do i beat sootmane", "unknown"},
    };
    given_the_world();
    expect_readings(cases, COUNT_OF(cases));
}

TEST(no_qualifier_is_dropped_and_no_look_alike_is_taken)
{
    static const char *const cases[][2] = {
        {"where is young gristlejaw", "?"},
        {"where is sootmane junior", "?"},
        {"where is gormak the thirsty", "?"},
        {"where is the inn in narnia", "?"},
        {"where is the inn, in narnia?", "?"},
        {"any quests in the clouds", "?"},
        {"who sells poisoned seed cake", "?"},
        {"where is the necromancer trainer", "?"},
        {"where is zorblax", "?"},
        {"what level is he", "?"},
    };
    given_the_world();
    expect_readings(cases, COUNT_OF(cases));
}

TEST(small_talk_is_told_apart)
{
    static const char *const cases[][2] = {
        {"Hey there!", "talk.greeting"},
        {"borin", "talk.greeting"},
        {"ty", "talk.thanks"},
        {"ok bye", "talk.farewell"},
        {"hey how are you", "talk.wellbeing"},
        {"ding!", "talk.ding"},
        {"for the horde!", "talk.cheer"},
        {"my dog died today", "talk.grief"},
        {"brb", "talk.afk"},
        {"you are useless", "talk.insult"},
        {"the road goes uphill from here", "talk.remark"},
    };
    given_the_world();
    expect_readings(cases, COUNT_OF(cases));
}

TEST(a_liking_for_goods_is_a_remark_and_a_wish_for_them_a_question)
{
    static const char *const goods[] = {"boots", "hats", "bread", "cheese"};
    given_the_world();
    for (size_t i = 0; i < COUNT_OF(goods); i++) {
        expect_in(reading_of(format("i really like %s", goods[i])), "talk.remark");
        expect_in(reading_of(format("i need %s", goods[i])), "seller");
        expect_in(reading_of(format("i want to buy %s", goods[i])), "seller");
        expect_in(reading_of(format("i would like some %s", goods[i])), "seller");
    }
}

TEST(a_friend_who_is_greeted_or_thanked_is_not_mourned)
{
    static const char *const cases[][3] = {{"English", "thanks my friend", "hey my friend"},
                                           {"German", "danke, mein Freund", "hi mein Freund"},
                                           {"French", "merci mon pote", "hello mon ami"},
                                           {"Spanish", "gracias, mi amigo", "buenas mi amigo"},
                                           {"Russian", "спс мой друг", "здравствуй, мой друг"},
                                           {"Chinese", "谢谢你我的朋友", "你好，我的朋友"}};
    given_the_world();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SPEAKING(language_named(cases[i][0]));
        ck_assert_str_eq(reading_of(cases[i][1]), "talk.thanks");
        ck_assert_str_eq(reading_of(cases[i][2]), "talk.greeting");
    }
}

/* The keys around each letter from a to z. */
static const char *const keys_around[] = {"qwsz",   "vghn", "xdfv",   "serfcx", "wsdr",   "drtgvc", "ftyhbv",
                                          "gyujnb", "ujko", "huikmn", "jiolm",  "kop",    "njk",    "bhjm",
                                          "iklp",   "ol",   "wa",     "edft",   "awedxz", "rfgy",   "yhji",
                                          "cfgb",   "qase", "zsdc",   "tghu",   "asx"};

enum typo { DROP, DOUBLE, SWAP, NEIGHBOUR, TYPOS };

static const char *with_typo(const char *line, int at, enum typo typo, uint64_t *seed)
{
    const char *keys = keys_around[line[at] - 'a'];
    switch (typo) {
    case DROP:
        return format("%.*s%s", at, line, line + at + 1);
    case DOUBLE:
        return format("%.*s%s", at + 1, line, line + at);
    case SWAP:
        return line[at + 1] >= 'a' ? format("%.*s%c%c%s", at, line, line[at + 1], line[at], line + at + 2)
                                   : NULL;
    default:
        return format("%.*s%c%s", at, line, keys[random_below(seed, strlen(keys))], line + at + 1);
    }
}

/* What is lost are typos that make another word: "who tells", "nearest band". Names are in capitals here. */
TEST(nearly_every_single_typo_in_a_question_is_understood)
{
    static const char *const forms[] = {"where should we quest",
                                        "who gives WAX AND MEANS",
                                        "who takes WAX AND MEANS",
                                        "where is SOOTMANE",
                                        "where is the nearest class trainer",
                                        "where is the nearest innkeeper",
                                        "nearest flight master",
                                        "nearest repairer",
                                        "nearest banker",
                                        "nearest auctioneer",
                                        "what drops SEED CAKE",
                                        "who sells SEED CAKE",
                                        "which dungeon suits us",
                                        "any news",
                                        "who told you that",
                                        "who is my nemesis"};
    given_the_world();
    struct text lost = {.arena = &test_arena};
    uint64_t seed = 1;
    int tried = 0, understood = 0;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *form = forms[i], *meant = reading_of(form);
        ck_assert_int_eq(inquiry.question.aim, ASKS);
        for (int at = 0; form[at]; at++) {
            bool is_in_a_short_word =
                strcspn(form + at, " ") +
                    (size_t)(at - (int)(memrchr(form, ' ', (size_t)at)
                                            ? (const char *)memrchr(form, ' ', (size_t)at) - form + 1
                                            : 0)) <
                3;
            for (enum typo typo = DROP; form[at] >= 'a' && !is_in_a_short_word && typo < TYPOS; typo++) {
                const char *line = with_typo(form, at, typo, &seed),
                           *reading = line ? reading_of(line) : NULL;
                tried += line != NULL;
                understood += text_equal(reading, meant);
                if (line && !text_equal(reading, meant))
                    text_addf(&lost, "%s: %s\n", line, reading);
            }
        }
    }
    ck_assert_msg(tried > 800 && understood * 100 >= tried * 90, "%d of %d\n%s", understood, tried,
                  text_string(&lost));
}

static const char *const small_talk[] = {
    "where is everyone",
    "i need a break",
    "where have you been",
    "i killed the bounty guy",
    "where were you",
    "where are you going",
    "where did you go",
    "where is the fun in that",
    "where is the love",
    "wheres the tank",
    "where is my corpse",
    "where do you get your ideas",
    "where can i get some sleep",
    "who gives a damn",
    "who gives a crap about that",
    "who takes the lead",
    "who takes care of the horses",
    "who cares",
    "who smells like fish",
    "who is there",
    "who is your daddy",
    "who told you to pull",
    "you are my nemesis",
    "my nemesis is my cat",
    "thats good news",
    "good news",
    "bad news everyone",
    "no news is good news",
    "i know where hogger is",
    "thats where the bank is",
    "i know a guy who sells fish",
    "i love this dungeon",
    "that was a good dungeon",
    "good dungeon",
    "what a dungeon",
    "what a quest",
    "i did some quests today",
    "nice bounty",
    "whats up",
    "how are you",
    "how do you get so strong",
    "how did you get here",
    "what do you think",
    "what are you doing",
    "i need help",
    "need heals",
    "any plans tonight",
    "is there a problem",
    "i want to train my dog",
    "what is love",
    "staying for the boss?",
    "hello there",
    "thanks",
    "lol",
    "the closest thing to a friend",
    "who drops the ball",
    "whats your favourite quest",
    "have you seen my cat",
    "have you seen the weather",
    "where is this going",
    "where is the rest of the group",
    "where does it hurt",
    "where does the time go",
    "i need to go",
    "how do you find the weather",
    "how did you find the dungeon",
    "",
    "???",
    "i dont have any news",
    "we havent seen any bounties",
    "there arent any rumors",
    "who gives up that easily",
    "bounty hunters are cool",
    "that dungeon was awful",
};

TEST(small_talk_in_the_words_of_a_question_is_not_answered_as_one)
{
    given_the_world();
    struct text faults = {.arena = &test_arena};
    for (size_t i = 0; i < COUNT_OF(small_talk); i++) {
        const char *reading = reading_of(small_talk[i]);
        if (inquiry.question.aim == ASKS)
            text_addf(&faults, "\n%s: %s", small_talk[i], reading);
    }
    ck_assert_str_eq(text_string(&faults), "");
}

TEST(any_jumble_gets_one_line_of_chat)
{
    static const char *const pieces[] = {"where ",
                                         "is ",
                                         "who ",
                                         "sells ",
                                         "in ",
                                         "the ",
                                         "quest ",
                                         "bank ",
                                         "he ",
                                         "there ",
                                         "sootmane ",
                                         "belfry ",
                                         "wax and means ",
                                         "level ",
                                         "and ",
                                         "drop ",
                                         "how far ",
                                         "bags ",
                                         "mage ",
                                         "mining ",
                                         "boat ",
                                         "|Hitem:",
                                         "]|h",
                                         "|H",
                                         "|c",
                                         "?",
                                         ",",
                                         "\xff",
                                         "ж",
                                         "9 ",
                                         "\n",
                                         "any ",
                                         ITEM_LINK};
    given_the_world();
    uint64_t seed = 1;
    int questions = 0;
    for (int round = 0; round < 1500; round++) {
        struct text line = {.arena = &test_arena};
        for (uint64_t count = random_below(&seed, round % 50 ? 7 : 300); count > 0; count--)
            text_add(&line, pieces[random_below(&seed, COUNT_OF(pieces))]);
        said_to(text_string(&line));
        questions += inquiry.question.aim == ASKS;
    }
    ck_assert_int_gt(questions, 100);
}

/* Each ability, with each kind of subject and qualifier that it says it takes, whatever the examples have. */
TEST(every_heading_has_an_answer_that_takes_what_it_declares)
{
    given_the_world();
    const struct thing things[] = {world_thing(inquiry.world, THING_DUNGEON, 900),
                                   world_thing(inquiry.world, THING_CREATURE, 81016),
                                   world_thing(inquiry.world, THING_ITEM, 60004),
                                   world_thing(inquiry.world, THING_QUEST, 70001),
                                   {THING_CHARACTER, 0, "borin"},
                                   {THING_GOODS, 0, "bags"},
                                   {THING_SERVICE, 0, "boat"},
                                   {THING_PROFESSION, 0, "mining"},
                                   {THING_CLASS, 8, "mage"},
                                   {THING_NUMBER, 20, "20"}};
    inquiry.db = db;
    FOR_EACH (label, phrasebook()->labels) {
        ability_list abilities = abilities_for(&inquiry, label->intent);
        const char *talk = after_prefix(label->intent, "talk.");
        ck_assert_msg(abilities.count || IS_ONE_OF(label->intent, "unknown", "again", "more") ||
                          text_equal(talk, "recall") || (talk && topic_named(format("voice.plain.%s", talk))),
                      "[%s] has no answer", label->heading);
        FOR_EACH (ability, abilities) {
            for (size_t pair = 0; pair < (COUNT_OF(things) + 1) * (COUNT_OF(things) + 1); pair++) {
                size_t first = pair / (COUNT_OF(things) + 1), second = pair % (COUNT_OF(things) + 1);
                struct thing one = first ? things[first - 1] : (struct thing){0},
                             other = second ? things[second - 1] : (struct thing){0};
                struct mention subject = {.kind = one.kind, .things = {&one, 1, 1}},
                               qualifier = {.kind = other.kind, .things = {&other, 1, 1}};
                if ((first ? !(one.kind & (*ability)->subject) : (*ability)->subject) ||
                    (second && !(other.kind & (*ability)->qualifiers)))
                    continue;
                inquiry.question = (struct question){
                    ASKS,     label->intent,           label->term,
                    *ability, first ? &subject : NULL, .qualifiers = {&qualifier, second != 0}};
                struct answer answer;
                must(error_deferred(answer_inquiry(&inquiry, &answer)));
                ck_assert(*answer.text);
            }
        }
    }
    FOR_EACH (name, phrasebook()->terms.all)
        ck_assert_msg((*name)->thing.kind != THING_GOODS || goods_named((*name)->thing.name), "%s",
                      (*name)->thing.name);
}

TEST(an_admins_examples_and_nicknames_are_learnt)
{
    given_the_world();
    ck_assert_str_ne(reading_of("gis a gander at sootmane"), "whereabouts: Sootmane");
    ck_assert_str_eq(reading_of("where is pusskin"), "?");
    must(texts_load(
        text_folder_with(
            "questions/ours.txt",
            "# Ours\n[whereabouts]\ngis a gander at {creature}\n\n[Nicknames]\nsootmane = pusskin, Big Cat\n"
            "[service]\nwhere be {service}\n[services]\ninn = boozer\n[lore]\nSootmane = Sootmane eats postmen.\n"),
        "character", "English"));
    ck_assert_str_eq(reading_of("gis a gander at sootmane"), "whereabouts: Sootmane");
    ck_assert_str_eq(reading_of("what level is the big cat"), "level: Sootmane");
    ck_assert_str_eq(reading_of("where be the boozer"), "service: inn");
    expect_in(ask("who is pusskin").text, "Sootmane eats postmen.");
}

static const char *const bad_files[][2] = {
    {"where is it", "ours.txt:1: the line comes before the first [heading]"},
    {"[wherabouts]\nwhere is it",
     "ours.txt:2: there is no heading [wherabouts]; did you mean [whereabouts]?"},
    {"[whereabouts]\nwhere is {mob}", "there is no slot {mob}"},
    {"[whereabouts]\nwhere is {creature", "a { lacks its }"},
    {"[whereabouts]\nSootmane = puss", "takes examples"},
    {"[nicknames]\npuss", "[nicknames] takes lines like"},
    {"[services]\npub = boozer", "[services] has no 'pub'"},
    {"[nicknames]\n= puss", "begins with no word"},
};

TEST_EACH(a_mistake_in_an_admins_file_is_named_with_its_line, COUNT_OF(bad_files))
{
    ck_assert_int_lt(
        texts_load(text_folder_with("questions/ours.txt", bad_files[_i][0]), "character", "English"), 0);
    expect_in(error_message(), bad_files[_i][1]);
}
