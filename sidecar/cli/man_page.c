#include "sidecar/cli/man_page.h"

#include "sidecar/cli/help.h"

#include <ctype.h>
#include <stdio.h>

/* One line of text, with `code` in bold. Hyphens and quotes stay ASCII, so that commands can be pasted. */
static void print_text(const char *before, const char *text, const char *after)
{
    printf("%s\\&", before);
    for (bool is_code = false; *text;) {
        int32_t character = text_next_character(&text);
        if (character == '`') {
            is_code = !is_code;
            fputs(is_code ? "\\fB" : "\\fP", stdout);
        } else if (character == '-') {
            fputs("\\-", stdout);
        } else if (character == '\'') {
            fputs("\\(aq", stdout);
        } else if (character == '\\') {
            fputs("\\e", stdout);
        } else if (!isascii(character)) {
            printf("\\[u%04X]", (unsigned)character);
        } else {
            putchar(character);
        }
    }
    printf("%s\n", after);
}

static void print_item(const char *term, const char *meaning)
{
    print_text(".TP\n\\fB", term, "\\fR");
    print_text("", meaning, "");
}

static void print_command(struct arena *arena, const struct cli_command *command)
{
    print_item(arena_printf(arena, "hearsay %s", usage_of(arena, command)), command->summary);
    FOR_EACH_UNTIL (example, command->examples, rest) {
        print_text(".IP\n", example->help, ":");
        print_text(".in +4n\n.EX\n", example_line(arena, command, example), "\n.EE\n.in");
    }
}

static void print_setting(struct arena *arena, const struct setting *setting)
{
    struct text meaning = {.arena = arena};
    text_addf(&meaning, "%s.", setting->help);
    if (*setting->fallback)
        text_addf(&meaning, " Default: `%s`.", setting->fallback);
    if (*setting->most)
        text_addf(&meaning, " Range: %s to %s.", setting->least, setting->most);
    print_item(arena_printf(arena, "%s.%s", setting->section, setting->key), text_string(&meaning));
}

int print_man_sections(struct invocation *call)
{
    puts(".SH COMMANDS");
    noun_list nouns = all_nouns(call);
    FOR_EACH (noun, nouns) {
        if (noun->section)
            printf(".SS %s\n", noun->section);
        cli_command_list commands = commands_of(call, noun->name);
        FOR_EACH (command, commands)
            print_command(call->arena, *command);
    }

    puts(".SH OPTIONS");
    option_list options = options_of(call->arena, commands_of(call, NULL));
    FOR_EACH (option, options)
        print_item(spelling_of(call->arena, *option),
                   arena_printf(call->arena, "%s%s", (*option)->help,
                                goes_with_any_command(*option) ? " (with any command)" : ""));

    puts(".SH SETTINGS");
    settings_set_defaults(call->arena, &call->settings);
    setting_list all = settings_all(call->arena, &call->settings);
    FOR_EACH (setting, all) {
        if (setting == all.items || !text_equal(setting[0]->section, setting[-1]->section))
            printf(".SS [%s]\n", (*setting)->section);
        print_setting(call->arena, *setting);
    }
    return 0;
}
