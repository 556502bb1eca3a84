/* Answers from our own tables: bounties, grudges and rumors. */
#include "tests/fixtures/asking.h"
#include "tests/fixtures/society.h"

static void speak_to(const char *name)
{
    static struct character speaker;
    speaker = somebody(name);
    inquiry.bot = &speaker;
}

/* As a listener does, this remembers the rumor. */
static const char *next_news(void)
{
    struct answer answer = ask("any news?");
    if (!answer.rows.count)
        return "";
    inquiry.last_fact = answer.rows.items[0].fact;
    inquiry.follows_story = true;
    return answer.rows.items[0].name;
}

TEST(open_bounties_are_listed_with_those_within_reach_first)
{
    needs_handler("bounty");
    ck_assert_str_eq(names_for("any bounties?"), "");
    given(NOON, "kill", kill_json(human("Ann"), creature(1, "Sootmane", RANK_RARE, 51), HERE));
    given(NOON, "kill", kill_json(human("Ann"), creature(2, "Old Gristlejaw", RANK_RARE, 32), HERE));
    drain_feed();
    for (int turn = 0; turn < 4; turn++)
        ck_assert_str_eq(names_for("any bounties?"), "Old Gristlejaw,Sootmane");
    ck_assert_uint_eq(ask("bounties").rows.items[0].entry, 2);
    set_clock(NOON + 365 * DAY); /* before any job has marked them */
    ck_assert_str_eq(names_for("any bounties?"), "");
}

TEST(a_nemesis_is_whoever_killed_the_asker_most)
{
    given(NOON, "death", death_json(human("Ann"), bot("Snik"), HERE));
    given(NOON, "death", death_json(human("Ann"), bot("Grub"), HERE));
    given(NOON, "death", death_json(human("Ann"), bot("Grub"), HERE));
    drain_feed();
    ck_assert_str_eq(listed("ask ann who is my nemesis", "known,rows"), "true|[{\"name\":\"Grub\"}]");
    ck_assert_str_eq(listed("ask grub who is my nemesis", "known,rows"), "false|[]");
    inquiry.asker = somebody("Ann");
    for (int turn = 0; turn < 3; turn++)
        expect_in(ask("who is my nemesis").text, "2 kills");
}

TEST(news_goes_on_from_the_last_told_and_that_is_what_a_source_is_given_for)
{
    given_bots(3);
    drain_feed();
    run_jobs();
    speak_to("A");
    ck_assert_str_eq(next_news(), "");
    plant("B", "The bridge is out", false);
    tell("B", "A");
    ck_assert_str_eq(next_news(), "The bridge is out");
    ck_assert_str_eq(next_news(), "");

    plant("A", "The well is dry", false);
    ck_assert_str_eq(next_news(), "The well is dry");
    expect_in(ask("who told you that?").text, "first hand");
    ck_assert_str_eq(next_news(), "The bridge is out");
    ck_assert_str_eq(names_for("who told you that?"), "B");
    ck_assert_str_eq(ask("who told you that?").gist, "B");
    ck_assert_str_eq(next_news(), "The well is dry");

    inquiry.last_fact = plant("C", "What A never heard", false);
    ck_assert_str_eq(names_for("who told you that?"), "");
    inquiry.follows_story = false;
    expect_in(ask("who told you that?").text, "The well is dry");
}

TEST(the_gist_of_news_is_a_name_and_planted_words_have_none)
{
    given_bots(1);
    given(NOON, "kill", kill_json(bot("A"), creature(1, "Sootmane", RANK_RARE, 51), HERE));
    drain_feed();
    speak_to("A");
    ck_assert_str_eq(ask("any news").gist, "Sootmane");

    /* Too long to go with any other words, and then too long altogether. */
    const char *long_story = format("%0250d", 1);
    plant("A", long_story, false);
    ck_assert_str_eq(ask("any news").text, long_story);
    ck_assert_ptr_null(ask("any news").gist);
    plant("A", format("%0250d%s", 2, "жжжж"), false);
    ck_assert_str_eq(ask("any news").text, format("%0250dж...", 2));
}

TEST(no_secret_or_whisper_comes_out_by_asking)
{
    given_bots(2);
    given(NOON, "chat",
          format("{\"who\":%s,\"channel\":\"whisper\",\"text\":\"SECRET crush\",\"to\":[%s],\"place\":%s}",
                 human("Ann"), bot("A"), HERE));
    drain_feed();
    plant("A", "common knowledge", false);
    plant("A", "SECRET plant", true);
    expect_sql("1\n3", "SELECT id FROM hearsay_facts WHERE text LIKE 'SECRET%' ORDER BY id");

    static const char *const ways[] = {"Ann", "B", "Ann --speaker A", "B --speaker A"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        expect_in(listed(format("ask %s any news", ways[i]), "answer"), "common knowledge");
        ck_assert(!strstr(listed(format("ask %s who told you that", ways[i]), "answer,rows"), "SECRET"));
    }
    inquiry.asker = somebody("Ann");
    for (int named = 0; named < 2; named++, speak_to("A")) {
        for (inquiry.last_fact = 0; inquiry.last_fact <= 3; inquiry.last_fact++) {
            ck_assert(!strstr(ask("any news").text, "SECRET"));
            ck_assert(!strstr(ask("who told you that").text, "SECRET"));
        }
    }
}
