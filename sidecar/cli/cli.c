#include "sidecar/cli/cli.h"

#include "core/log.h"
#include "knowledge/language/texts.h"
#include "knowledge/world/peoples.h"
#include "pipeline/schema.h"
#include "pipeline/settings/load.h"
#include "sidecar/cli/output.h"
#include "sidecar/cli/parse.h"

#include <stdio.h>
#include <unistd.h>

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

int cli_number(const char *what, const char *text, int64_t *number)
{
    if (!text_to_integer(text, number) || *number < 1)
        return errorf(-EINVAL, "%s must be a whole number above 0, not '%s'", what, text);
    return 0;
}

int cli_option_number(const struct invocation *call, enum cli_option option, int64_t *number)
{
    const char *name = arena_printf(call->arena, "--%s", option_texts[option].name);
    return call->options[option] ? cli_number(name, call->options[option], number) : 0;
}

int cli_view(const struct invocation *call, int64_t usual, struct view *view)
{
    *view = ADMIN_VIEW(usual);
    return cli_option_number(call, OPTION_LIMIT, &view->limit);
}

const char *cli_shift(struct invocation *call)
{
    call->argument_count--;
    return *call->arguments++;
}

const char *cli_phrase(const struct invocation *call)
{
    struct text phrase = {.arena = call->arena};
    for (size_t i = 0; i < call->argument_count; i++)
        text_addf(&phrase, "%s%s", i ? " " : "", call->arguments[i]);
    return text_string(&phrase);
}

int cli_confirm(const struct invocation *call)
{
    if (call->options[OPTION_YES])
        return 0;
    if (!isatty(STDIN_FILENO))
        return errorf(-ECANCELED,
                      "nothing was changed: there is no terminal to ask on; add --yes to go ahead");
    char *answer = NULL;
    fputs("\nGo ahead? [y/N] ", stderr);
    /* A whole line, so that none of it is left over to answer the next question. */
    const char *word = getline(&answer, &(size_t){0}, stdin) > 0 ? text_trim(answer) : "";
    bool agrees = strcasecmp(word, "y") == 0 || strcasecmp(word, "yes") == 0;
    free(answer);
    return agrees ? 0 : errorf(-ECANCELED, "nothing was changed");
}

static int provide(struct invocation *call, enum cli_need need)
{
    if (need >= NEEDS_SETTINGS) {
        TRY(settings_load(call->arena, call->options[OPTION_CONFIG], &call->settings));
        TRY(texts_load(call->settings.text_folder));
        races_load(call->settings.realm_data_dir);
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
    const struct cli_command *command = NULL;
    int r = parse_line(argc, argv, call, &command);
    if (call->json)
        terminal_keep_plain();
    TRY(r);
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
