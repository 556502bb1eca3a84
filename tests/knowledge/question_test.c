/* What a line asks. The lines are model-written and model-labelled. */
#include "knowledge/answers/question.h"
#include "knowledge/world/world.h"
#include "tests/fixtures/fixture.h"

#include <stdio.h>

#define ITEM_LINK "|cffffffff|Hitem:2589:0:0:0:0:0:0:0:34|h[Where Is Waldo]|h|r"
#define QUEST_LINK "|cffffff00|Hquest:176:11|h[Any News?]|h|r"

static const char *reading_of(const char *line)
{
    struct question question = question_parse(&test_arena, line);
    struct text text = {.arena = &test_arena};
    text_add(&text, question_name(question));
    if (question.service)
        text_addf(&text, " %#x/%d", question.service, question.trainer_class);
    if (question.linked_item || question.linked_quest)
        text_addf(&text, " item %u quest %u", question.linked_item, question.linked_quest);
    else if (*question.subject)
        text_addf(&text, ": %s", question.subject);
    return text_string(&text);
}

TEST(questions_are_read_as_people_type_them)
{
    needs_handler("bounty");
    static const struct {
        const char *line, *reading;
    } cases[] = {
        {"where should we quest?", "advice"},
        {"hey borin were should i qeust", "advice"},
        {"im new here where can i level up", "advice"},
        {"where do we go now", "advice"},
        {"whats a good place to level", "advice"},
        {"any quests around here?", "advice"},
        {"any quests in the area", "advice"},
        {"any quests in Old Mirkwater", "advice: old mirkwater"},
        {"who gives Wax and Means?", "giver: wax and means"},
        {"who gives the last word quest pls", "giver: the last word"},
        {"who gives the quest Help!", "giver: help"},
        {"where does boars again start", "giver: boars again"},
        {"who gives " QUEST_LINK, "giver item 0 quest 176"},
        {"where do i turn in " QUEST_LINK " ?", "taker item 0 quest 176"},
        {"who do i hand wax and means in to", "taker: wax and means"},
        {"who takes wax and means", "taker: wax and means"},
        {"WHERE IS SOOTMANE???", "whereabouts: sootmane"},
        {"wheres Gor’mak", "whereabouts: gormak"},
        {"Borin: do you know where sootmane is", "whereabouts: sootmane"},
        {"where's sootmane, borin?", "whereabouts: sootmane"},
        {"where is sootmane? i need him for a quest", "whereabouts: sootmane"},
        {"where is sootmane i cant find him", "whereabouts: sootmane"},
        {"can you tell me where i can find mr. toad lol", "whereabouts: mr toad"},
        {"where are you? and where is sootmane", "whereabouts: sootmane"},
        {"i got " ITEM_LINK ", where is sootmane", "whereabouts: sootmane"},
        {"where is my trainer", "service 0x10/0"},
        {"nearest mage trainer", "service 0x10/8"},
        {"where's the death knight trainer", "service 0x10/6"},
        {"where is the nearest inkeeper", "service 0x10000/0"},
        {"is there an inn nearby", "service 0x10000/0"},
        {"closest flight master pls", "service 0x2000/0"},
        {"where do i get my gear repaired", "service 0x1000/0"},
        {"i need repairs", "service 0x1000/0"},
        {"where is the bank in widow's reach", "service 0x20000/0: widows reach"},
        {"wheres the ah", "service 0x200000/0"},
        {"where is the mining trainer", "whereabouts: the mining trainer"},
        {"who sels seed cake around here", "seller: seed cake"},
        {"who sells [Seed Cake]?", "seller: seed cake"},
        {"who sells" ITEM_LINK "?", "seller item 2589 quest 0"},
        {"waht drops " ITEM_LINK " for my tailoring", "dropper item 2589 quest 0"},
        {"where does boar bristle drop from", "dropper: boar bristle"},
        {"where can i get seed cake", "supplier: seed cake"},
        {"which dungeon suits us", "dungeon"},
        {"any good dungeons?", "dungeon"},
        {"what instance should we run tonight", "dungeon"},
        {"any bounties", "bounties"},
        {"bounties?", "bounties"},
        {"borin are there any bountys today", "bounties"},
        {"any news?", "news"},
        {"heard any rumours lately", "news"},
        {"what's new", "news"},
        {"who told you that?", "source"},
        {"wait, where did u hear that", "source"},
        {"who is my nemesis", "nemesis"},
        {"whos my nemisis", "nemesis"},
        {"where shoud we quest", "advice"},
        {"not sure where to quest", "advice"},
        {"wat drops linen cloth", "dropper: linen cloth"},
        {"wer is hogger", "whereabouts: hogger"},
        {"where is finn", "whereabouts: finn"},
        {"whats the nearest inn", "service 0x10000/0"},
        {"what is the nearest inn", "service 0x10000/0"},
        {"which way to the inn", "service 0x10000/0"},
        {"can you point me to the inn", "service 0x10000/0"},
        {"where is the closest inn to me", "service 0x10000/0"},
        {"im not from here where is the inn", "service 0x10000/0"},
        {"innkeeper?", "service 0x10000/0"},
        {"class trainer?", "service 0x10/0"},
        {"nearest repair shop", "service 0x1000/0"},
        {"who do i talk to for kobold candles", "giver: kobold candles"},
        {"who do i give kobold candles to", "taker: kobold candles"},
        {"who do i return kobold candles to", "taker: kobold candles"},
        {"who wants kobold candles", "taker: kobold candles"},
    };
    struct text faults = {.arena = &test_arena};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!text_equal(reading_of(cases[i].line), cases[i].reading))
            text_addf(&faults, "\n%s: %s", cases[i].line, reading_of(cases[i].line));
    ck_assert_str_eq(text_string(&faults), "");
}

TEST(a_line_may_end_in_the_name_of_whoever_is_asked)
{
    ck_assert_str_eq(question_parse_to(&test_arena, "where is sootmane borin?", "Borin").subject, "sootmane");
    ck_assert_str_eq(question_parse_to(&test_arena, "where is borin", "Borin").subject, "borin");
    ck_assert_str_eq(question_name(question_parse_to(&test_arena, "who told you that borin", "Borin")),
                     "source");
    ck_assert_int_eq(question_parse_to(&test_arena, "borin", "Borin").intent, NO_QUESTION);
    ck_assert_int_eq(question_parse_to(&test_arena, "where is the inn calla thanks", "Calla").intent,
                     ASKS_SERVICE);
    ck_assert_int_eq(question_parse_to(&test_arena, "innkeeper calla?", "Calla").intent, ASKS_SERVICE);
}

/* Written apart from knowledge/answers/spelling.c: the keys around each letter from a to z. */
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
    needs_handler("bounty");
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
                                        "any bounties",
                                        "any news",
                                        "who told you that",
                                        "who is my nemesis"};
    struct text lost = {.arena = &test_arena};
    uint64_t seed = 1;
    int tried = 0, understood = 0;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *form = forms[i], *meant = reading_of(form);
        ck_assert_str_ne(meant, "none");
        for (int start = 0, end; form[start]; start = end + (form[end] != '\0')) {
            end = start + (int)strcspn(form + start, " ");
            for (int at = start; at < end && end - start >= 3 && form[at] >= 'a'; at++) {
                for (enum typo typo = DROP; typo < TYPOS; typo++) {
                    const char *line = with_typo(form, at, typo, &seed);
                    tried += line != NULL;
                    if (line && text_equal(reading_of(line), meant))
                        understood++;
                    else if (line)
                        text_addf(&lost, "%s: %s\n", line, reading_of(line));
                }
            }
        }
    }
    if (getenv("VERBOSE"))
        printf("%d of %d typos are understood\n%s", understood, tried, text_string(&lost));
    fflush(stdout);
    ck_assert_msg(tried > 800 && understood * 100 >= tried * 95, "%d of %d\n%s", understood, tried,
                  text_string(&lost));
}

TEST(a_line_that_is_not_understood_may_still_be_after_facts)
{
    static const char *const after_facts[] = {
        "which of these houses has an innkeeper in it", "what would a trainer cost me",
        "who might be selling swords these days", "i was wondering what the boars here might drop"};
    static const char *const idle[] = {"what a quest",
                                       "whats your favourite quest",
                                       "i know a guy who sells fish",
                                       "thats where the bank is",
                                       "how was the quest",
                                       "i like this inn",
                                       "where are you from"};
    for (size_t i = 0; i < COUNT_OF(after_facts); i++) {
        struct question question = question_parse(&test_arena, after_facts[i]);
        ck_assert_msg(question.seeks_facts && !question.intent, "%s", after_facts[i]);
    }
    for (size_t i = 0; i < COUNT_OF(idle); i++)
        ck_assert_msg(!question_parse(&test_arena, idle[i]).seeks_facts, "%s", idle[i]);
}

static const char *const small_talk[] = {
    "where are you from",
    "where is everyone",
    "i need a break",
    "who are you",
    "where have you been",
    "i killed the bounty guy",
    "where are we",
    "where were you",
    "where am i",
    "where are you going",
    "where did you go",
    "where is the fun in that",
    "where is the love",
    "wheres the tank",
    "where is my corpse",
    "where is he",
    "where do you live",
    "where do you get your ideas",
    "where can i get some sleep",
    "who gives a damn",
    "who gives a crap about that",
    "who takes the lead",
    "who takes care of the horses",
    "who starts",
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
    "i finished the quest",
    "nice bounty",
    "whats up",
    "how are you",
    "how do you get so strong",
    "how did you get here",
    "how do i get there",
    "what do you think",
    "what are you doing",
    "i need help",
    "i need a drink",
    "need heals",
    "any plans tonight",
    "is there a problem",
    "i want to train my dog",
    "what is love",
    "staying for the boss?",
    "hello there",
    "thanks",
    "lol",
    "where",
    "who",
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
    "how do i start",
    "where do i start",
    "i want to sell",
    "what is a bank",
    "who is the innkeeper's wife",
    "whats new with you",
    "what happened",
    "how do you find the weather",
    "how did you find the dungeon",
    "",
    "???",
    "who sells",
    "i dont have any news",
    "we havent seen any bounties",
    "there arent any rumors",
    "ah",
    "who gives up that easily",
    "where is",
    "i need a new sword",
    "bounty hunters are cool",
    "that dungeon was awful",
    "my quest log is full",
};

TEST(small_talk_asks_nothing)
{
    struct text faults = {.arena = &test_arena};
    for (size_t i = 0; i < COUNT_OF(small_talk); i++) {
        const char *lines[] = {small_talk[i], format("hey Borin, %s?", small_talk[i])};
        for (size_t j = 0; j < COUNT_OF(lines); j++)
            if (question_parse(&test_arena, lines[j]).intent != NO_QUESTION)
                text_addf(&faults, "\n%s: %s", lines[j], reading_of(lines[j]));
    }
    ck_assert_str_eq(text_string(&faults), "");
}

TEST(any_jumble_gives_a_subject_in_plain_words)
{
    static const char *const pieces[] = {"where ", "is ",     "who ", "sells ", "in ", "the ", "quest ",
                                         "bank ",  "|Hitem:", "]|h",  "|H",     "|c",  "?",    ",",
                                         ":",      "\xff",    "ж",    "9",      "\n",  "any ", ITEM_LINK};
    uint64_t seed = 1;
    int questions = 0;
    for (int round = 0; round < 5000; round++) {
        AUTO_ARENA struct arena arena = {0};
        struct text line = {.arena = &arena};
        for (uint64_t count = random_below(&seed, round % 50 ? 12 : 300); count > 0; count--)
            text_add(&line, pieces[random_below(&seed, COUNT_OF(pieces))]);
        struct question question = question_parse(&arena, text_string(&line));
        if (!text_equal(question.subject, plain_words(&arena, question.subject)))
            ck_abort_msg("%s: %s", line.bytes, question.subject);
        questions += question.intent != NO_QUESTION;
    }
    ck_assert_int_gt(questions, 20);
}
