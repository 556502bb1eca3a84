#include "sidecar/cli/parse.h"
#include "tests/fixtures/fixture.h"

#include <wordexp.h>

static void expect_fits_a_screen(const char *text)
{
    for (char *rest = arena_strdup(&test_arena, text); rest;) {
        const char *line = strsep(&rest, "\n");
        ck_assert_msg(text_columns(line) <= 80, "too wide: %s", line);
    }
}

TEST(every_command_has_examples_and_each_is_valid_usage_of_it)
{
    cli_command_list commands = commands_of(ANY_CALL, NULL);
    FOR_EACH (command, commands) {
        ck_assert_msg((*command)->examples, "`%s` has no example", (*command)->name);
        FOR_EACH_UNTIL (example, (*command)->examples, rest) {
            wordexp_t words;
            const char *line = example_line(&test_arena, *command, example);
            ck_assert_msg(wordexp(line, &words, WRDE_NOCMD) == 0, "bad quoting: %s", line);
            struct invocation *call = ANY_CALL;
            ck_assert_msg(parse_line((int)words.we_wordc, words.we_wordv, call) == 0, "%s: %s", line,
                          error_message());
            ck_assert_str_eq(call->command->name, (*command)->name);
            wordfree(&words);
        }
    }
}

TEST(the_overview_has_every_noun_once_and_stays_short)
{
    const char *overview = shell("hearsay --help").out;
    ck_assert_str_eq(shell("hearsay help").out, overview);
    expect_fits_a_screen(overview);
    ck_assert_int_le(strtol(shell("hearsay -h | wc -l").out, NULL, 10), 52);
    expect_not_in(overview, "generate");

    size_t listed_commands = 0;
    noun_list nouns = all_nouns(ANY_CALL);
    FOR_EACH (noun, nouns) {
        size_t count = commands_of(ANY_CALL, noun->name).count;
        ck_assert_msg(count, "`%s` is in the overview, and is no command", noun->name);
        listed_commands += count;
    }
    cli_command_list commands = commands_of(ANY_CALL, NULL);
    FOR_EACH (command, commands)
        expect_in(overview, format("\n  %s ", noun_of(&test_arena, *command)));
    ck_assert_uint_eq(listed_commands, commands.count);
}

TEST(every_command_shows_its_own_help_without_settings_or_a_database)
{
    unsetenv("AC_CHARACTER_DATABASE_INFO");
    setenv("HEARSAY_CONFIG", "/no/such/file", 1);
    cli_command_list commands = commands_of(ANY_CALL, NULL);
    FOR_EACH (command, commands) {
        struct outcome help = shell(format("hearsay %s --help", (*command)->name));
        ck_assert_int_eq(help.status, 0);
        expect_fits_a_screen(help.out);
        expect_in(help.out, example_line(&test_arena, *command, (*command)->examples));
    }
    const char *one = shell("hearsay city restore Stormwind --dry-run -h").out;
    ck_assert_str_eq(shell("hearsay help city restore").out, one);
    expect_in(one, "change nothing");
    expect_not_in(one, "city diff");
    expect_not_in(one, "--force");
    ck_assert_str_eq(listed("help incident", "usage"), "incident list\nincident show ID");
}

TEST(the_man_page_has_every_command_option_and_setting)
{
    const char *page = shell("hearsay generate man | sed 's/\\\\-/-/g'").out;
    cli_command_list commands = commands_of(ANY_CALL, NULL);
    FOR_EACH (command, commands)
        expect_in(page, format("hearsay %s\\fR", usage_of(&test_arena, *command)));
    option_list options = options_of(&test_arena, commands);
    FOR_EACH (option, options)
        expect_in(page, format("&%s\\fR", spelling_of(&test_arena, *option)));
    for (size_t i = 0; i < SETTING_COUNT; i++)
        expect_in(page, format("&%s.%s\\fR", setting_table[i].section, setting_table[i].key));
}

TEST(kinds_of_event_complete_only_the_option_that_takes_one)
{
    ck_assert_str_eq(shell("hearsay generate completions | grep -F '|death|' | tr '\\n' ' '").out,
                     "--kind|death| ");
}
