#include "sidecar/cli/help.h"

#include <stdio.h>

const struct option_text option_texts[OPTION_COUNT] = {
#define OPTION(id, name, value, help) {name, value, help},
#include "sidecar/cli/options.def"
#undef OPTION
};

cli_command_list commands_of(struct arena *arena, const char *noun)
{
    static const struct cli_command *const groups[] = {
        install_commands, service_commands,  status_commands, doctor_commands,
        feed_commands,    bounty_commands,   grudge_commands, incident_commands,
        city_commands,    identity_commands, rumor_commands,  band_commands,
        ask_commands,     chat_commands,     model_commands,  settings_commands};
    cli_command_list found = {0};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const struct cli_command *command = groups[i]; command->name; command++)
            if (!noun || text_equal(noun, arena_copy(arena, command->name, strcspn(command->name, " "))))
                LIST_ADD(arena, found, command);
    return found;
}

static const char *spelling_of(struct arena *arena, const struct option_text *option)
{
    return arena_printf(arena, "--%s%s%s", option->name, option->value ? " " : "",
                        option->value ? option->value : "");
}

const char *usage_of(struct arena *arena, const struct cli_command *command)
{
    struct text usage = {.arena = arena};
    text_addf(&usage, "%s%s%s", command->name, *command->arguments ? " " : "", command->arguments);
    for (unsigned option = 0; option < OPTION_COUNT; option++)
        if (command->options & 1U << option)
            text_addf(&usage, " [%s]", spelling_of(arena, &option_texts[option]));
    return text_string(&usage);
}

void print_help(struct arena *arena, cli_command_list commands)
{
    unsigned options = TAKES(CONFIG) | TAKES(JSON) | TAKES(HELP) | TAKES(VERSION);
    puts("Usage: hearsay [--config FILE] COMMAND [--json]\n\nCommands:");
    FOR_EACH (command, commands) {
        printf("  %s\n      %s\n", usage_of(arena, *command), (*command)->summary);
        options |= (*command)->options;
    }
    puts("\nOptions:");
    for (unsigned option = 0; option < OPTION_COUNT; option++)
        if (options & 1U << option)
            printf("  %-16s %s\n", spelling_of(arena, &option_texts[option]), option_texts[option].help);
    puts("\nExit status: 0 done, 1 failed or refused, 2 wrong usage.");
}
