/* Nothing but the bot's own speech is spoken, whatever the model wraps it in. */
#include "core/file.h"
#include "sidecar/talk/judgement.h"
#include "sidecar/talk/tidy/tidy.h"
#include "tests/fixtures/fixture.h"

#include <stdio.h>

static struct request request_for(enum purpose purpose)
{
    struct request request = {
        .purpose = purpose, .listener = {.name = "Mira", .race = 8, .class_id = 3}, .command.text = "Hm."};
    LIST_ADD(&test_arena, request.cast, ((struct character){.name = "Gruk", .race = 2, .class_id = 1}));
    return request;
}

static struct wording judged(const struct request *request, const char *reply)
{
    struct prompt prompt = {.given = format("Gruk, an orc warrior. Mira, a troll hunter. Moo. %s",
                                            request->rows.count ? request->rows.items[0] : ""),
                            .system = ""};
    return judge_reply(&(struct model_call){.arena = &test_arena, .text = reply}, &settings,
                       lexicon_new(&test_arena, NULL), request, &prompt);
}

struct score {
    int good, good_said, bad, leaked, with_speech, saved;
    struct text mistakes;
};

static struct score score_of(const char *path)
{
    struct score score = {.mistakes = {.arena = &test_arena}};
    struct request request = request_for(PURPOSE_TALK);
    char *rest;
    must(file_read_text(&test_arena, path, 1 << 20, &rest));
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (*line != '+' && *line != '-')
            continue;
        const char *shown = format("%s", line);
        for (char *at; (at = strstr(line, "\\n")); *at = '\n')
            memmove(at + 1, at + 2, strlen(at + 1));
        bool is_good = *line == '+';
        char *arrow = strstr(line, " => ");
        const char *speech = is_good ? line + 2 : arrow ? arrow + strlen(" => ") : NULL;
        if (arrow)
            *arrow = '\0';
        struct wording wording = judged(&request, line + 2);
        const char *said = wording.by_model ? wording.text : NULL;
        bool is_right = text_equal(said, speech);
        score.good += is_good;
        score.good_said += is_good && is_right;
        score.bad += !is_good;
        score.leaked += !is_good && said && !is_right;
        score.with_speech += arrow != NULL;
        score.saved += arrow && is_right;
        if (!is_right)
            text_addf(&score.mistakes, "%s\n    %s\n", shown, said ? said : wording.outcome);
    }
    if (getenv("VERBOSE"))
        printf("%s: %d of %d good replies are said; %d of %d bad ones leak; %d of %d speeches are saved\n%s",
               path, score.good_said, score.good, score.leaked, score.bad, score.saved, score.with_speech,
               text_string(&score.mistakes));
    fflush(stdout);
    return score;
}

TEST(each_reply_gives_its_speech_and_nothing_else)
{
    struct score score = score_of("tests/talk/speech_replies.txt");
    ck_assert_msg(score.good && score.bad && !score.mistakes.length, "%s", text_string(&score.mistakes));
}

TEST(of_other_replies_none_leaks_and_few_are_lost)
{
    struct score score = score_of("tests/talk/speech_more_replies.txt");
    ck_assert_msg(score.bad && !score.leaked && score.good_said * 10 >= score.good * 8, "%s",
                  text_string(&score.mistakes));
}

TEST(the_checkers_good_lines_come_through_whole)
{
    char *rest;
    int lines = 0, kept = 0;
    struct voices voices = {.speaker = "Aldric", .calling = "dwarf warrior"};
    must(file_read_text(&test_arena, "tests/talk/checker_lines.txt", 1 << 20, &rest));
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *label = strsep(&line, " ");
        if (text_equal(label, "given") || text_equal(label, "first"))
            voices.has_third_party = text_equal(label, "first");
        if (text_equal(label, "given"))
            voices.given = line;
        if (!text_equal(label, "+") || strstr(line, "\\n"))
            continue;
        const char *said = tidy_line(&test_arena, line, &voices);
        bool is_kept = said && text_words(said) >= text_words(line);
        lines++;
        kept += is_kept;
        if (!is_kept && getenv("VERBOSE"))
            fprintf(stderr, "%s\n    %s\n", line, said ? said : error_message());
    }
    ck_assert_msg(lines > 90 && kept >= lines - 1, "%d of %d", kept, lines);
}

static const char *const other_languages[] = {"german", "french", "spanish", "russian", "chinese"};

static void expect_published(struct score score)
{
    char *manual;
    must(file_read_text(&test_arena, "docs/figures.md", 1 << 20, &manual));
    expect_in(manual,
              format("| %d of %d | %d of %d |", score.good_said, score.good, score.leaked, score.bad));
}

TEST(replies_that_the_rules_were_not_fitted_to_fare_as_the_manual_says)
{
    expect_published(score_of("tests/talk/speech_fresh_replies.txt"));
    struct score sum = {0};
    for (size_t i = 0; i < COUNT_OF(other_languages); i++) {
        set_language(other_languages[i]);
        struct score one = score_of(format("tests/talk/speech/%s.txt", other_languages[i]));
        sum = (struct score){sum.good + one.good, sum.good_said + one.good_said, sum.bad + one.bad,
                             sum.leaked + one.leaked};
    }
    expect_published(sum);
}

TEST(in_another_language_the_speakers_name_shows_narration_and_english_pronouns_do_not)
{
    set_language("Galician");
    struct request talk = request_for(PURPOSE_TALK);
    ck_assert_str_eq(judged(&talk, "He visto cosas peores.").text, "He visto cosas peores.");
    ck_assert_str_eq(judged(&talk, "Gruk asiente. «Buenas tardes.»").text, "Buenas tardes.");
    expect_in(judged(&talk, "Gruk asiente despacio.").outcome, "narration");
}

TEST(in_a_language_that_is_not_shipped_an_english_reply_is_not_spoken)
{
    set_language("Italian");
    struct request talk = request_for(PURPOSE_TALK);
    ck_assert_str_eq(judged(&talk, "Ciao, Mira, come stai?").text, "Ciao, Mira, come stai?");
    expect_in(judged(&talk, "I should respond warmly.").outcome, "in English");
    expect_in(judged(&talk, "As an AI language model, I have no feelings.").outcome, "in English");
}

TEST(a_language_of_longer_words_may_take_a_second_line)
{
    struct text reply = {.arena = &test_arena};
    while (reply.length < 400)
        text_add(&reply, "Хорошая сегодня погода. ");
    const char *speech = text_trim(reply.bytes);
    set_language("Russian");
    struct request talk = request_for(PURPOSE_TALK);
    ck_assert_str_eq(judged(&talk, speech).text, speech);
}

TEST(a_report_is_never_mailed_as_data_or_with_notes_on_it)
{
    struct request report = request_for(PURPOSE_REPORT);
    report.command.text = "Mira fell down, and stayed there.";
    ck_assert_str_eq(judged(&report, "{\"text\": \"Mira fell over.\"}").text, "Mira fell over.");
    expect_in(judged(&report, "{\"body\": \"Mira fell over.\"}").outcome, "data");
    expect_in(judged(&report, "I need to reword it. Mira fell over.").outcome, "how to reply");
}
