#include "sidecar/cli/help.h"

#include "pipeline/handler.h"

static const struct param common_options[] = {
    {"config", PARAM_TEXT, "FILE", "read this settings file"},
    {"json", PARAM_SWITCH, NULL, "print one JSON value"},
    {"help", PARAM_SWITCH, NULL, "show help"},
    {"version", PARAM_SWITCH, NULL, "show the version"},
    {0},
};

#define USUAL_SECTION "The realm"
static const char *const sections[] = {"Setting up", "Running",  USUAL_SECTION, "Characters",
                                       "Talking",    "The pool", "About"};

static const struct cli_command *command_for(struct arena *arena, struct offered_lookup offered)
{
    static const struct param limit = LIMIT_OPTION;
    const struct lookup *lookup = offered.lookup;
    LIST_OF(struct param) options = {0};
    FOR_EACH_UNTIL (param, lookup->params, name)
        if (param->help)
            LIST_ADD(arena, options, *param);
    if (lookup->usual_limit)
        LIST_ADD(arena, options, limit);
    LIST_ADD(arena, options, (struct param){0});

    struct cli_command *command = ARENA_NEW(arena, struct cli_command);
    *command = (struct cli_command){lookup->name,     argument_of(lookup) ? argument_of(lookup)->shown : "",
                                    lookup->help,     options.items,
                                    NEEDS_SCHEMA,     run_lookup,
                                    lookup->about,    lookup->section,
                                    lookup->examples, offered};
    return command;
}

static void add_commands(struct arena *arena, cli_command_list *all, const struct cli_command *table)
{
    FOR_EACH_UNTIL (command, table, name)
        LIST_ADD(arena, *all, command);
}

cli_command_list commands_of(const struct invocation *call, const char *noun)
{
    static const struct cli_command *const own[] = {install_commands,  doctor_commands, service_commands,
                                                    settings_commands, model_commands,  status_commands,
                                                    feed_commands,     replay_commands, ask_commands,
                                                    chat_commands,     lines_commands,  help_commands};
    struct arena *arena = call->arena;
    cli_command_list all = {0}, found = {0};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        add_commands(arena, &all, own[i]);
    FOR_EACH_HANDLER (handler, call->settings.handlers) {
        FOR_EACH_UNTIL (lookup, (*handler)->lookups, name)
            if (lookup->reach & ON_COMMAND_LINE)
                LIST_ADD(arena, all, command_for(arena, (struct offered_lookup){*handler, lookup}));
        add_commands(arena, &all, (*handler)->commands);
    }
    if (!noun)
        return all;
    add_commands(arena, &all, hidden_commands);
    FOR_EACH (command, all)
        if (text_equal(noun, noun_of(arena, *command)))
            LIST_ADD(arena, found, *command);
    return found;
}

noun_list all_nouns(const struct invocation *call)
{
    cli_command_list commands = commands_of(call, NULL);
    noun_list nouns = {0};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        size_t first = nouns.count;
        FOR_EACH (item, commands) {
            const struct cli_command *command = *item;
            if (command->about &&
                text_equal(sections[i], command->section ? command->section : USUAL_SECTION))
                LIST_ADD(call->arena, nouns,
                         (struct noun){noun_of(call->arena, command), command->about,
                                       nouns.count == first ? sections[i] : NULL});
        }
    }
    return nouns;
}

static void add_options(struct arena *arena, option_list *all, const struct param *options)
{
    FOR_EACH_UNTIL (option, options, name) {
        bool is_listed = false;
        FOR_EACH (known, *all)
            is_listed |= text_equal((*known)->name, option->name);
        if (!is_listed)
            LIST_ADD(arena, *all, option);
    }
}

option_list options_of(struct arena *arena, cli_command_list commands)
{
    option_list all = {0};
    add_options(arena, &all, common_options);
    FOR_EACH (command, commands)
        add_options(arena, &all, (*command)->options);
    return all;
}

option_list options_of_one(struct arena *arena, const struct cli_command *command)
{
    return options_of(arena, (cli_command_list){&command, command != NULL, 1});
}

bool goes_with_any_command(const struct param *option)
{
    FOR_EACH_UNTIL (common, common_options, name)
        if (common == option)
            return true;
    return false;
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

const char *spelling_of(struct arena *arena, const struct param *option)
{
    return arena_printf(arena, "--%s%s%s", option->name, option->shown ? " " : "",
                        option->shown ? option->shown : "");
}

const char *usage_of(struct arena *arena, const struct cli_command *command)
{
    struct text usage = {.arena = arena};
    text_addf(&usage, "%s%s%s", command->name, *command->arguments ? " " : "", command->arguments);
    FOR_EACH_UNTIL (option, command->options, name)
        text_addf(&usage, " [%s]", spelling_of(arena, option));
    return text_string(&usage);
}

const char *example_line(struct arena *arena, const struct cli_command *command,
                         const struct example *example)
{
    return text_trim(arena_printf(arena, "hearsay %s %s", command->name, example->rest));
}
