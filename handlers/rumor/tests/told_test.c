/* A rumor that a human starts. */
#include "tests/fixtures/talk.h"

static const struct {
    const char *channel, *line, *rumor;
} lines[] = {
    {"say", "Rumor has it the innkeeper waters the ale", "the innkeeper waters the ale"},
    {"say", "A, did you hear that Borin can't swim?", "Borin can't swim"},
    {"yell", "pass it on: the bridge is out!", "the bridge is out!"},
    {"say", "did you hear that?", ""},
    {"say", "i heard that hogger is tough? where is he", ""},
    {"say", "my favourite word is cellar door today", ""},
    {"say", "Sword is too heavy for me", ""},
    {"say", "the word is too long for me", ""},
    {"say", "did you hear that noise over there?", ""},
    {"say", "pass it on to the healer", ""},
    {"party", "rumor has it the innkeeper waters the ale", ""},
    {"whisper", "rumor has it the innkeeper waters the ale", ""},
};

TEST_EACH(only_a_rumor_told_aloud_goes_round_and_always_in_its_tellers_name, COUNT_OF(lines))
{
    given_bots(2);
    uint64_t id = given_chat(NOON, "Ann", lines[_i].channel, lines[_i].line, "A");
    converse_at(NOON);
    expect_sql(lines[_i].rumor, "SELECT text FROM hearsay_facts WHERE NOT secret");
    ck_assert_int_eq(tell("A", "B"), *lines[_i].rumor != '\0');
    if (!*lines[_i].rumor)
        return;
    ck_assert_str_ne(reply_to(id), "");
    id = given_chat(NOON + SECOND, "Bea", "whisper", "any news?", "B");
    converse_at(NOON + SECOND);
    expect_in(reply_to(id), "Ann");
    expect_in(reply_to(id), lines[_i].rumor);
}
