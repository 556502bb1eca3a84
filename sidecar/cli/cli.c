#include "sidecar/cli/cli.h"

#include "core/log.h"
#include "core/schema.h"
#include "core/settings_load.h"
#include "knowledge/texts.h"
#include "sidecar/cli/help.h"
#include "sidecar/cli/output.h"

#include <getopt.h>
#include <stdio.h>

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

typedef LIST_OF(const char *) word_list;

int cli_number(const char *what, const char *text, int64_t *number)
{
    if (!text_to_integer(text, number) || *number < 1)
        return errorf(-EINVAL, "%s must be a whole number above 0, not '%s'", what, text);
    return 0;
}

const char *cli_phrase(const struct invocation *call)
{
    struct text phrase = {.arena = call->arena};
    for (size_t i = 0; i < call->argument_count; i++)
        text_addf(&phrase, "%s%s", i ? " " : "", call->arguments[i]);
    return text_string(&phrase);
}

/* Reads the whole line even after a mistake, so that a --json further on still shapes the error. */
static int split_line(int argc, char **argv, struct invocation *call, word_list *words)
{
    enum { WORD = 1, FIRST_OPTION = 256 };
    struct option known[OPTION_COUNT + 1] = {0};
    for (int i = 0; i < OPTION_COUNT; i++)
        known[i] =
            (struct option){option_texts[i].name, option_texts[i].value ? required_argument : no_argument,
                            NULL, FIRST_OPTION + i};
    int outcome = 0;
    for (int at = 1, found; (found = getopt_long(argc, argv, "-:h", known, NULL)) != -1; at = optind) {
        if (found == WORD)
            LIST_ADD(call->arena, *words, optarg);
        else if (found == 'h')
            call->options[OPTION_HELP] = "";
        else if (found >= FIRST_OPTION)
            call->options[found - FIRST_OPTION] = optarg ? optarg : "";
        else if (found == ':')
            outcome = errorf(-EINVAL, "%s needs a value", argv[at]);
        else
            outcome = errorf(-EINVAL, "unknown option %s; see `hearsay --help`", argv[at]);
    }
    for (int i = optind; i < argc; i++)
        LIST_ADD(call->arena, *words, argv[i]);
    call->json = call->options[OPTION_JSON];
    return outcome;
}

/* "identity export" wins over "identity" with an argument. */
static const struct cli_command *match_command(struct invocation *call, cli_command_list candidates,
                                               word_list words)
{
    for (size_t used = MIN(words.count, (size_t)2); used > 0; used--) {
        const char *name =
            used == 1 ? words.items[0] : arena_printf(call->arena, "%s %s", words.items[0], words.items[1]);
        FOR_EACH (command, candidates) {
            if (text_equal((*command)->name, name)) {
                call->arguments = words.items + used;
                call->argument_count = words.count - used;
                return *command;
            }
        }
    }
    return NULL;
}

static int no_such_command(struct arena *arena, cli_command_list candidates, word_list words)
{
    if (!words.count)
        return errorf(-EINVAL, "no command given; see `hearsay --help`");
    if (!candidates.count)
        return errorf(-EINVAL, "unknown command '%s'; see `hearsay --help`", words.items[0]);
    struct text names = {.arena = arena};
    FOR_EACH (command, candidates)
        text_addf(&names, "%s%s", names.length ? ", " : "", (*command)->name);
    return errorf(-EINVAL, "expected one of: %s", text_string(&names));
}

static int check_usage(const struct invocation *call, const struct cli_command *command)
{
    const char *usage = usage_of(call->arena, command);
    for (unsigned option = OPTION_VERSION + 1; option < OPTION_COUNT; option++)
        if (call->options[option] && !(command->options & 1U << option))
            return errorf(-EINVAL, "--%s does not go with this command; usage: hearsay %s",
                          option_texts[option].name, usage);

    size_t least = 0, most = 0;
    char *rest = *command->arguments ? arena_strdup(call->arena, command->arguments) : NULL;
    for (const char *word; (word = strsep(&rest, " "));) {
        least += *word != '[';
        most = most == SIZE_MAX || strstr(word, "...") ? SIZE_MAX : most + 1;
    }
    if (call->argument_count < least || call->argument_count > most)
        return errorf(-EINVAL, "usage: hearsay %s", usage);
    return 0;
}

static int provide(struct invocation *call, enum cli_need need)
{
    if (need >= NEEDS_SETTINGS) {
        TRY(settings_load(call->arena, call->options[OPTION_CONFIG], &call->settings));
        TRY(texts_load(call->settings.text_folder));
    }
    if (need >= NEEDS_CONNECTION_SETTING && !call->settings.realm_characters_database.database)
        return errorf(-ENOENT, "no characters database is configured; set realm.worldserver_conf or "
                               "realm.characters_database in hearsay.conf, or AC_CHARACTER_DATABASE_INFO");
    if (need >= NEEDS_DATABASE)
        TRY(db_open(&call->settings.realm_characters_database, 0, &call->db));
    return need >= NEEDS_SCHEMA ? schema_require(call->db) : 0;
}

static int dispatch(int argc, char **argv, struct invocation *call)
{
    word_list words = {0};
    TRY(split_line(argc, argv, call, &words));
    if (call->options[OPTION_VERSION]) {
        AUTO_JSON json_t *version = json_pack("{s:s}", "version", HEARSAY_VERSION);
        return print_result(call, version, "hearsay " HEARSAY_VERSION);
    }

    cli_command_list candidates = commands_of(call->arena, words.count ? words.items[0] : NULL);
    if (call->options[OPTION_HELP] && candidates.count) {
        print_help(call->arena, candidates);
        return 0;
    }
    const struct cli_command *command = match_command(call, candidates, words);
    if (!command)
        return no_such_command(call->arena, candidates, words);
    TRY(check_usage(call, command));
    TRY(provide(call, command->need));
    return command->run(call);
}

int cli_main(int argc, char **argv)
{
    AUTO_ARENA struct arena arena = {0};
    struct invocation call = {.arena = &arena};
    int r = dispatch(argc, argv, &call);
    db_close(&call.db);

    if (r < 0) {
        log_error("%s", error_message());
        AUTO_JSON json_t *refusal = json_pack("{s:s}", "error", text_plain(&arena, error_message()));
        if (call.json)
            print_json(refusal);
        return r == -EINVAL ? EXIT_USAGE : EXIT_REFUSED;
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        log_error("cannot write the output: %s", strerror(errno));
        return EXIT_REFUSED;
    }
    return call.unhappy ? EXIT_REFUSED : 0;
}
