#include "sidecar/cli/parse.h"

#include "core/string_list.h"
#include "pipeline/settings/load.h"

#include <getopt.h>

static int unknown_option(const struct invocation *call, const char *typed)
{
    struct arena *arena = call->arena;
    const struct cli_command *command = call->command;
    const char *name = typed + strspn(typed, "-");
    struct guess guess = {.typed = text_fold(arena, arena_copy(arena, name, strcspn(name, "=")))};
    option_list options =
        command ? options_of_one(arena, command) : options_of(arena, commands_of(call, NULL));
    FOR_EACH (known, options) {
        if (!(*known)->shown && strchr(name, '=') && text_equal(guess.typed, (*known)->name))
            return errorf(-EINVAL, "--%s takes no value", (*known)->name);
        guess_offer(&guess, (*known)->name, (*known)->name);
    }

    int shown = (int)strcspn(typed, "="); /* the value may be a password */
    if (guess.meant)
        return errorf(-EINVAL, "unknown option %.*s; did you mean --%s?", shown, typed, guess.meant);
    return errorf(-EINVAL, "unknown option %.*s; see `hearsay %s%s--help`", shown, typed,
                  command ? command->name : "", command ? " " : "");
}

static int unknown_noun(const struct invocation *call, const char *typed)
{
    struct arena *arena = call->arena;
    struct guess guess = {.typed = text_fold(arena, typed)};
    cli_command_list commands = commands_of(call, NULL);
    FOR_EACH (command, commands)
        guess_offer(&guess, noun_of(arena, *command), noun_of(arena, *command));
    /* A verb without its noun, as in `hearsay snapshot`. */
    FOR_EACH (command, commands)
        if (verb_of(*command))
            guess_offer(&guess, verb_of(*command), (*command)->name);
    if (guess.meant)
        return errorf(-EINVAL, "unknown command '%s'; did you mean `hearsay %s`?", typed, guess.meant);
    return errorf(-EINVAL, "unknown command '%s'; see `hearsay --help`", typed);
}

/* Succeeds if the second word is like none of the noun's verbs. */
static int refuse_mistyped_verb(const struct invocation *call, string_list words)
{
    struct arena *arena = call->arena;
    if (words.count < 2)
        return 0;
    struct guess guess = {.typed = text_fold(arena, words.items[1])};
    cli_command_list commands = commands_of(call, words.items[0]);
    FOR_EACH (command, commands)
        if (verb_of(*command))
            guess_offer(&guess, verb_of(*command), (*command)->name);
    if (!guess.meant)
        return 0;
    return errorf(-EINVAL, "unknown command '%s %s'; did you mean `hearsay %s`?", words.items[0],
                  words.items[1], guess.meant);
}

static int no_such_command(const struct invocation *call, string_list words)
{
    struct arena *arena = call->arena;
    if (!words.count)
        return errorf(-EINVAL, "no command given; see `hearsay --help`");
    cli_command_list candidates = commands_of(call, words.items[0]);
    if (!candidates.count)
        return unknown_noun(call, words.items[0]);
    TRY(refuse_mistyped_verb(call, words));
    struct text names = {.arena = arena};
    FOR_EACH (command, candidates)
        text_addf(&names, "%s%s", names.length ? ", " : "", (*command)->name);
    return errorf(-EINVAL, "expected one of: %s", text_string(&names));
}

/* Reads the whole line even after a mistake, so that a --json further on still shapes the error. */
static int split_line(int argc, char **argv, struct invocation *call, string_list *words,
                      const char **unknown)
{
    enum { WORD = 1, FIRST_OPTION = 256 };
    option_list options = options_of(call->arena, commands_of(call, NULL));
    LIST_OF(struct option) known = {0};
    FOR_EACH (option, options)
        LIST_ADD(call->arena, known,
                 (struct option){(*option)->name, (*option)->shown ? required_argument : no_argument, NULL,
                                 FIRST_OPTION + (int)known.count});
    LIST_ADD(call->arena, known, (struct option){0});
    int outcome = 0;
    optind = 0; /* makes getopt start afresh */
    for (int at = 1, found; (found = getopt_long(argc, argv, "-:h", known.items, NULL)) != -1; at = optind) {
        if (found == WORD)
            LIST_ADD(call->arena, *words, optarg);
        else if (found == 'h')
            LIST_ADD(call->arena, call->options, (struct given){"help", ""});
        else if (found >= FIRST_OPTION)
            LIST_ADD(call->arena, call->options,
                     (struct given){known.items[found - FIRST_OPTION].name, optarg ? optarg : ""});
        else if (found == ':')
            outcome = errorf(-EINVAL, "%s needs a value", argv[at]);
        else if (!*unknown)
            *unknown = argv[at];
    }
    for (int i = optind; i < argc; i++)
        LIST_ADD(call->arena, *words, argv[i]);
    call->json = cli_option(call, "json");
    return outcome;
}

/* "identity export" wins over "identity" with an argument. */
static const struct cli_command *match_command(const struct invocation *call, string_list words)
{
    if (!words.count)
        return NULL;
    const struct cli_command *without_verb = NULL;
    cli_command_list candidates = commands_of(call, words.items[0]);
    FOR_EACH (command, candidates) {
        if (!verb_of(*command))
            without_verb = *command;
        else if (words.count > 1 && text_equal(verb_of(*command), words.items[1]))
            return *command;
    }
    return without_verb;
}

static bool has_room_for(struct arena *arena, const struct cli_command *command, size_t argument_count)
{
    size_t least = 0, most = 0;
    char *rest = *command->arguments ? arena_strdup(arena, command->arguments) : NULL;
    for (const char *word; (word = strsep(&rest, " "));) {
        least += *word != '[';
        most = most == SIZE_MAX || strstr(word, "...") ? SIZE_MAX : most + 1;
    }
    return argument_count >= least && argument_count <= most;
}

static int check_usage(const struct invocation *call, const struct cli_command *command, string_list words)
{
    const char *usage = usage_of(call->arena, command);
    option_list options = options_of_one(call->arena, command);
    FOR_EACH (given, call->options) {
        bool is_taken = false;
        FOR_EACH (option, options)
            is_taken |= text_equal((*option)->name, given->name);
        if (!is_taken)
            return errorf(-EINVAL, "--%s does not go with this command; usage: hearsay %s", given->name,
                          usage);
    }
    if (has_room_for(call->arena, command, call->argument_count))
        return 0;
    if (!verb_of(command))
        TRY(refuse_mistyped_verb(call, words));
    return errorf(-EINVAL, "usage: hearsay %s", usage);
}

static int check_length(int argc, char **argv)
{
    enum { LONGEST_COMMAND = 32 * 1024 };
    size_t length = 0;
    for (int i = 1; i < argc; i++)
        length += strlen(argv[i]) + 1;
    return length > LONGEST_COMMAND
               ? errorf(-EINVAL, "the command line is longer than %d KiB", LONGEST_COMMAND / 1024)
               : 0;
}

/* The admin's handlers bring commands too. Only the settings know them, and most commands can do without. */
static void meet_own_handlers(struct invocation *call)
{
    struct settings settings;
    if (settings_load(call->arena, cli_option(call, "config"), &settings) >= 0)
        call->settings = settings;
}

int parse_line(int argc, char **argv, struct invocation *call)
{
    string_list words = {0};
    const char *unknown = NULL;
    TRY(split_line(argc, argv, call, &words, &unknown));
    TRY(check_length(argc, argv));
    const struct cli_command *command = match_command(call, words);
    if (!command || text_equal(command->name, "help"))
        meet_own_handlers(call);
    call->command = command ? command : match_command(call, words);
    if (unknown)
        return unknown_option(call, unknown);

    call->arguments = words.items;
    call->argument_count = words.count;
    if (cli_option(call, "version") || cli_option(call, "help")) {
        call->command = commands_of(call, cli_option(call, "version") ? "version" : "help").items[0];
        return 0;
    }
    if (!call->command)
        return no_such_command(call, words);

    size_t used = verb_of(call->command) ? 2 : 1;
    call->arguments += used;
    call->argument_count -= used;
    return check_usage(call, call->command, words);
}

int parse_topic(const struct invocation *call, cli_command_list *commands)
{
    string_list words = {0};
    for (size_t i = 0; i < call->argument_count; i++)
        LIST_ADD(call->arena, words, call->arguments[i]);
    const struct cli_command *command = match_command(call, words);
    *commands = (cli_command_list){0};
    if (command && verb_of(command))
        LIST_ADD(call->arena, *commands, command);
    else
        *commands = commands_of(call, words.count ? words.items[0] : NULL);
    return commands->count ? 0 : no_such_command(call, words);
}
