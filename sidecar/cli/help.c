#include "sidecar/cli/help.h"

const struct option_text option_texts[OPTION_COUNT] = {
#define OPTION(id, name, value, help) {name, value, help},
#include "sidecar/cli/options.def"
#undef OPTION
};

static const struct {
    const char *section, *noun, *command, *rest, *help;
} entries[] = {
#define SECTION(title) {.section = (title)},
#define NOUN(name, words) {.noun = (name), .help = (words)},
#define EXAMPLE(name, arguments, words) {.command = (name), .rest = (arguments), .help = (words)},
#include "sidecar/cli/help.def"
};

static void add_commands(struct arena *arena, cli_command_list *found, const struct cli_command *table,
                         const char *noun)
{
    for (const struct cli_command *command = table; command->name; command++)
        if (!noun || text_equal(noun, noun_of(arena, command)))
            LIST_ADD(arena, *found, command);
}

cli_command_list commands_of(struct arena *arena, const char *noun)
{
    static const struct cli_command *const groups[] = {
        install_commands, service_commands, status_commands,   doctor_commands, feed_commands,
        bounty_commands,  grudge_commands,  incident_commands, city_commands,   identity_commands,
        rumor_commands,   band_commands,    ask_commands,      chat_commands,   model_commands,
        pool_commands,    worker_commands,  settings_commands, help_commands};
    cli_command_list found = {0};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        add_commands(arena, &found, groups[i], noun);
    if (noun)
        add_commands(arena, &found, hidden_commands, noun);
    return found;
}

noun_list all_nouns(struct arena *arena)
{
    noun_list nouns = {0};
    for (size_t i = 1; i < COUNT_OF(entries); i++)
        if (entries[i].noun)
            LIST_ADD(arena, nouns, (struct noun){entries[i].noun, entries[i].help, entries[i - 1].section});
    return nouns;
}

example_list examples_of(struct arena *arena, const struct cli_command *command)
{
    example_list examples = {0};
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        if (!text_equal(entries[i].command, command->name))
            continue;
        const char *line = text_trim(arena_printf(arena, "hearsay %s %s", command->name, entries[i].rest));
        LIST_ADD(arena, examples, (struct example){line, entries[i].help});
    }
    return examples;
}

const char *noun_of(struct arena *arena, const struct cli_command *command)
{
    return arena_copy(arena, command->name, strcspn(command->name, " "));
}

const char *verb_of(const struct cli_command *command)
{
    const char *space = strchr(command->name, ' ');
    return space ? space + 1 : NULL;
}

bool goes_with_any_command(enum cli_option option)
{
    return option <= OPTION_VERSION;
}

bool command_takes(const struct cli_command *command, enum cli_option option)
{
    return goes_with_any_command(option) || (command->options >> option & 1);
}

const char *spelling_of(struct arena *arena, enum cli_option option)
{
    const struct option_text *text = &option_texts[option];
    return arena_printf(arena, "--%s%s%s", text->name, text->value ? " " : "",
                        text->value ? text->value : "");
}

const char *usage_of(struct arena *arena, const struct cli_command *command)
{
    struct text usage = {.arena = arena};
    text_addf(&usage, "%s%s%s", command->name, *command->arguments ? " " : "", command->arguments);
    for (enum cli_option option = 0; option < OPTION_COUNT; option++)
        if (command_takes(command, option) && !goes_with_any_command(option))
            text_addf(&usage, " [%s]", spelling_of(arena, option));
    return text_string(&usage);
}
