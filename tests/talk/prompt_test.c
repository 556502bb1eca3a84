/* What the model is asked for each kind of request, and which of its replies are said. */
#include "knowledge/language/topic_files.h"
#include "knowledge/language/topics.h"
#include "sidecar/talk/judgement.h"
#include "tests/fixtures/fixture.h"

#define WAY "See Warden Ashby, in Harrow Fen, about 90 yards north of you."

static struct request request_for(enum purpose purpose, const char *template)
{
    struct request request = {.purpose = purpose,
                              .listener = {.name = "Mira", .race = 8, .class_id = 3, .level = 31},
                              .place = "Fen Hollow",
                              .command.text = template};
    LIST_ADD(&test_arena, request.cast,
             ((struct character){.name = "Gruk", .race = 2, .class_id = 1, .level = 32}));
    return request;
}

static struct request talk(const char *heard, const char *template)
{
    struct request request = request_for(PURPOSE_TALK, template);
    request.heard = heard;
    return request;
}

static struct request answer(const char *row)
{
    struct request request = request_for(PURPOSE_ANSWER, format("%s Hmph.", row));
    request.heard = "where to";
    LIST_ADD(&test_arena, request.rows, row);
    return request;
}

static struct request reaction(const char *occasion, const char *template)
{
    struct request request = request_for(PURPOSE_SCENE, template);
    request.occasion = occasion;
    return request;
}

static struct prompt prompt_of(struct request request)
{
    return prompt_for(&test_arena, &settings, &request,
                      &(struct background){identity_of(request.cast.items)});
}

/* What is said, or else the outcome. */
static const char *verdict(struct request request, const char *reply)
{
    if (reason_not_to_ask(&settings, &request))
        return reason_not_to_ask(&settings, &request);
    struct prompt prompt = prompt_of(request);
    struct wording wording = judge_reply(&(struct model_call){.arena = &test_arena, .text = reply}, &settings,
                                         lexicon_new(&test_arena, NULL), &request, &prompt);
    return wording.by_model ? wording.text : wording.outcome;
}

static void with_a_model(void)
{
    settings.model_url = "http://127.0.0.1:1";
}

TEST(all_that_one_bot_is_asked_starts_the_same_way)
{
    struct prompt first = prompt_of(talk("hello", "Hm."));
    struct request others[] = {answer(WAY), reaction("Mira died", "Up you get.")};
    others[1].listener.name = "Zed";
    others[1].feeling = "devoted";
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        struct prompt prompt = prompt_of(others[i]);
        ck_assert_str_eq(prompt.system, first.system);
        ck_assert_uint_eq(prompt.exchanges.count, 4);
        for (size_t k = 0; k < 4; k++) {
            ck_assert_str_eq(prompt.exchanges.items[k].user, first.exchanges.items[k].user);
            ck_assert_str_eq(prompt.exchanges.items[k].assistant, first.exchanges.items[k].assistant);
        }
    }
}

TEST(every_voice_has_a_reply_to_each_example)
{
    size_t cues = topic_named("prompt.examples")->templates.count;
    string_list voices = {0};
    LIST_ADD(&test_arena, voices, "plain");
    LIST_ADD(&test_arena, voices, "player");
    FOR_EACH (voice, *traits_of_kind(VOICE))
        LIST_ADD(&test_arena, voices, voice->key);
    FOR_EACH (voice, voices)
        ck_assert_uint_eq(topic_named(format("prompt.examples.%s", *voice))->templates.count, cues);

    set_language("Swabian");
    ck_assert_uint_eq(prompt_of(talk("hallo", "Hm.")).exchanges.count, 0);
}

TEST(the_last_turn_has_the_liking_and_what_was_recognised_and_ends_with_the_line)
{
    struct request request = talk("ding!", "Hm.");
    request.feeling = "loathes";
    request.recognised = "ding";
    ck_assert_str_eq(prompt_of(request).user,
                     "I am Mira. We are in Fen Hollow. Be cold and scornful. "
                     "I have just gained a level, and would like to be congratulated. \"ding!\"");
}

TEST(an_occasion_is_put_as_the_listener_would_put_it)
{
    static const char *const cases[][2] = {
        {"Mira was killed by Hogger", ": I was killed by Hogger."},
        {"Hogger killed Mira", ": Hogger killed me."},
        {"Gruk was killed by Mira's pet", ": You were killed by my pet."},
        {"Mira has seen Gruk join Mirabel", ": I have seen you join Mirabel."},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_in(prompt_of(reaction(cases[i][0], "Oh.")).user, cases[i][1]);
}

TEST(a_remark_can_neither_change_an_answer_nor_add_to_it)
{
    static const char *const refused[] = {
        "Warden Ashby will help.",
        "He is a kind soul.",
        "Head south.",
        "Bring 31 coins.",
        "Try the blacksmith.",
        "It's not far.",
        "I don't know.",
        "Look behind the mill.",
        "I'll take you there.",
        "Good luck to you on this long and winding road of ours, and may your feet stay warm and dry all the way.",
    };
    with_a_model();
    ck_assert_str_eq(verdict(answer(WAY), "Mind the mud, Mira."), WAY " Mind the mud, Mira.");
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        expect_in(verdict(answer(WAY), refused[i]), "rejected: ");
    ck_assert_str_eq(verdict(answer("Do you mean Ashby?"), "Well?"), AS_WRITTEN_OUTCOME);
    ck_assert_str_eq(verdict(answer(format("%0240d", 1)), "Enjoy."), AS_WRITTEN_OUTCOME);
}

TEST(a_reaction_says_no_less_than_its_template)
{
    static const char *const cases[][4] = {
        {"Mira reached level 20", "Twenty, Mira!", "Level 20 suits you.", NULL},
        {"Mira reached level 20", "Twenty, Mira!", "Well done.", "rejected: leaves out \"Twenty\""},
        {"Mira reached level 20", "Well done, Mira.", "Good for you.", NULL},
        {"Mira looted Staff of the Fen", "Staff of the Fen? Nice.", "Staff of the Fen! Lucky you.", NULL},
        {"Mira looted Staff of the Fen", "Staff of the Fen? Nice.", "A fine staff.",
         "rejected: leaves out \"Staff of the Fen\""},
        {"Mira killed Gorm", "Gorm's luck ran out.", "So much for Gorm.", NULL},
        {"Mira killed Gorm", "Gorm's luck ran out.", "Mira got Gorm.", "rejected: the reply is narration"},
        {"Mira killed Gorm", "The third time for Gorm.", "So much for Gorm.", AS_WRITTEN_OUTCOME},
        {"Mira accepted a quest", "Ah, The Drowned Bell.", "Off we go.", AS_WRITTEN_OUTCOME},
    };
    with_a_model();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_str_eq(verdict(reaction(cases[i][0], cases[i][1]), cases[i][2]),
                         cases[i][3] ? cases[i][3] : cases[i][2]);
}

TEST(only_a_line_that_a_handler_offers_is_reworded_and_it_keeps_its_names_and_numbers)
{
    with_a_model();
    struct request request = request_for(PURPOSE_SCENE, "Look. You owe Ashby 4 coins for the duel.");
    request.gist = "duel";
    LIST_ADD(&test_arena, request.rows, "You owe Ashby 4 coins for the duel.");
    ck_assert_str_eq(verdict(request, "Pay up."), AS_WRITTEN_OUTCOME);
    request.command.event_id = 1;
    ck_assert_str_eq(verdict(request, "You still owe Ashby four coins from that duel!"),
                     "You still owe Ashby four coins from that duel!");
    expect_in(verdict(request, "You still owe Ashby for that duel!"), "leaves out \"4\"");
    expect_in(verdict(request, "You still owe Ashby four coins!"), "leaves out \"duel\"");
}

TEST(small_talk_with_no_template_is_silence_unless_the_model_has_something)
{
    with_a_model();
    struct request request = talk("what a long road", "");
    ck_assert_ptr_null(template_because(&request, "no model").text);
    ck_assert_str_eq(verdict(request, "My feet agree."), "My feet agree.");
    ck_assert_str_eq(verdict(request, "\"what a long road\" My feet agree."), "My feet agree.");
    expect_in(verdict(request, "What a long road!"), "repeats what it was told");
}

TEST(players_may_type_slang_in_lower_case_and_still_no_names)
{
    static const char *const good[] = {"gz",
                                       "omw",
                                       "GZ dude, thats huge",
                                       "lol same tbh",
                                       "np, gl hf",
                                       "brb, wb in a sec",
                                       "ty, ur the best",
                                       "wb :)"};
    static const char *const bad[][2] = {{"lol ask zorblax", "zorblax"},
                                         {"gz, now go see Varrick", "Varrick"},
                                         {"omw to stormwind", "stormwind"},
                                         {"im lvl 42 lol", "42"},
                                         {"leave", "order"}};
    with_a_model();
    set_setting("chat.style", "player");
    struct request request = talk("i saw zorblax", "ok");
    expect_in(prompt_of(request).system, "lower case");
    expect_in(prompt_of(request).exchanges.items[0].assistant, "gj");
    for (size_t i = 0; i < COUNT_OF(good); i++)
        ck_assert_str_eq(verdict(request, good[i]), good[i]);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        expect_in(verdict(request, bad[i][0]), "rejected: ");
        expect_in(verdict(request, bad[i][0]), bad[i][1]);
    }
}

TEST(a_realms_copy_of_the_earlier_topics_still_loads)
{
    static const char earlier[] = "[prompt.card]\nFor {name}: {card}\n[prompt.heard]\n{listener}: {words}\n"
                                  "[prompt.task.answer]\n{speaker} {listener}\n"
                                  "[prompt.task.talk]\n{speaker} {listener}\n[prompt.task.scene]\n{order}\n";
    char *folder = format("%s", file_with("prompts.txt", earlier, strlen(earlier)));
    *strrchr(folder, '/') = '\0';
    topic_list topics;
    must(topics_read(&test_arena, english(), folder, &topics));
}
