#include "sidecar/cli/parse.h"

#include "core/string_list.h"

#include <getopt.h>

static int unknown_option(struct arena *arena, const char *typed, const struct cli_command *command)
{
    const char *name = typed + strspn(typed, "-");
    struct guess guess = {.typed = text_fold(arena, arena_copy(arena, name, strcspn(name, "=")))};
    for (enum cli_option option = 0; option < OPTION_COUNT; option++)
        if (!command || command_takes(command, option)) {
            const struct option_text *known = &option_texts[option];
            if (!known->value && strchr(name, '=') && text_equal(guess.typed, known->name))
                return errorf(-EINVAL, "--%s takes no value", known->name);
            guess_offer(&guess, known->name, known->name);
        }
    int shown = (int)strcspn(typed, "="); /* the value may be a password */
    if (guess.meant)
        return errorf(-EINVAL, "unknown option %.*s; did you mean --%s?", shown, typed, guess.meant);
    return errorf(-EINVAL, "unknown option %.*s; see `hearsay %s%s--help`", shown, typed,
                  command ? command->name : "", command ? " " : "");
}

static int unknown_noun(struct arena *arena, const char *typed)
{
    struct guess guess = {.typed = text_fold(arena, typed)};
    cli_command_list commands = commands_of(arena, NULL);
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
static int refuse_mistyped_verb(struct arena *arena, string_list words)
{
    if (words.count < 2)
        return 0;
    struct guess guess = {.typed = text_fold(arena, words.items[1])};
    cli_command_list commands = commands_of(arena, words.items[0]);
    FOR_EACH (command, commands)
        if (verb_of(*command))
            guess_offer(&guess, verb_of(*command), (*command)->name);
    if (!guess.meant)
        return 0;
    return errorf(-EINVAL, "unknown command '%s %s'; did you mean `hearsay %s`?", words.items[0],
                  words.items[1], guess.meant);
}

static int no_such_command(struct arena *arena, string_list words)
{
    if (!words.count)
        return errorf(-EINVAL, "no command given; see `hearsay --help`");
    cli_command_list candidates = commands_of(arena, words.items[0]);
    if (!candidates.count)
        return unknown_noun(arena, words.items[0]);
    TRY(refuse_mistyped_verb(arena, words));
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
    struct option known[OPTION_COUNT + 1] = {0};
    for (int i = 0; i < OPTION_COUNT; i++)
        known[i] =
            (struct option){option_texts[i].name, option_texts[i].value ? required_argument : no_argument,
                            NULL, FIRST_OPTION + i};
    int outcome = 0;
    optind = 0; /* makes getopt start afresh */
    for (int at = 1, found; (found = getopt_long(argc, argv, "-:h", known, NULL)) != -1; at = optind) {
        if (found == WORD)
            LIST_ADD(call->arena, *words, optarg);
        else if (found == 'h')
            call->options[OPTION_HELP] = "";
        else if (found >= FIRST_OPTION)
            call->options[found - FIRST_OPTION] = optarg ? optarg : "";
        else if (found == ':')
            outcome = errorf(-EINVAL, "%s needs a value", argv[at]);
        else if (!*unknown)
            *unknown = argv[at];
    }
    for (int i = optind; i < argc; i++)
        LIST_ADD(call->arena, *words, argv[i]);
    call->json = call->options[OPTION_JSON];
    return outcome;
}

/* "identity export" wins over "identity" with an argument. */
static const struct cli_command *match_command(struct arena *arena, string_list words)
{
    if (!words.count)
        return NULL;
    const struct cli_command *without_verb = NULL;
    cli_command_list candidates = commands_of(arena, words.items[0]);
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
    for (enum cli_option option = 0; option < OPTION_COUNT; option++)
        if (call->options[option] && !command_takes(command, option))
            return errorf(-EINVAL, "--%s does not go with this command; usage: hearsay %s",
                          option_texts[option].name, usage);
    if (has_room_for(call->arena, command, call->argument_count))
        return 0;
    if (!verb_of(command))
        TRY(refuse_mistyped_verb(call->arena, words));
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

int parse_line(int argc, char **argv, struct invocation *call, const struct cli_command **command)
{
    string_list words = {0};
    const char *unknown = NULL;
    TRY(split_line(argc, argv, call, &words, &unknown));
    TRY(check_length(argc, argv));
    *command = match_command(call->arena, words);
    if (unknown)
        return unknown_option(call->arena, unknown, *command);

    call->arguments = words.items;
    call->argument_count = words.count;
    if (call->options[OPTION_VERSION] || call->options[OPTION_HELP]) {
        *command = commands_of(call->arena, call->options[OPTION_VERSION] ? "version" : "help").items[0];
        return 0;
    }
    if (!*command)
        return no_such_command(call->arena, words);
    size_t used = verb_of(*command) ? 2 : 1;
    call->arguments += used;
    call->argument_count -= used;
    return check_usage(call, *command, words);
}

int parse_topic(const struct invocation *call, cli_command_list *commands)
{
    string_list words = {0};
    for (size_t i = 0; i < call->argument_count; i++)
        LIST_ADD(call->arena, words, call->arguments[i]);
    const struct cli_command *command = match_command(call->arena, words);
    *commands = (cli_command_list){0};
    if (command && verb_of(command))
        LIST_ADD(call->arena, *commands, command);
    else
        *commands = commands_of(call->arena, words.count ? words.items[0] : NULL);
    return commands->count ? 0 : no_such_command(call->arena, words);
}
