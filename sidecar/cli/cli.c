#include "sidecar/cli/cli.h"

#include "core/log.h"
#include "knowledge/helpers/asking.h"
#include "knowledge/language/texts.h"
#include "knowledge/people/readers.h"
#include "knowledge/world/peoples.h"
#include "pipeline/cli/output.h"
#include "pipeline/control.h"
#include "pipeline/schema.h"
#include "pipeline/settings/load.h"
#include "sidecar/cli/parse.h"

#include <stdio.h>
#include <unistd.h>

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

/* Each --set, for a command that takes it. */
static int read_overrides(const struct invocation *call, ini_entries *overrides)
{
    FOR_EACH (option, call->options) {
        if (!text_equal(option->name, "set"))
            continue;
        char *value = arena_strdup(call->arena, option->text), *name = strsep(&value, "=");
        if (!value || !strchr(name, '.'))
            return errorf(-EINVAL, "--set takes SECTION.KEY=VALUE, such as chat.style=player");
        LIST_ADD(call->arena, *overrides, (struct ini_entry){text_trim(name), text_trim(value), "--set"});
    }
    return 0;
}

static int provide(struct invocation *call, enum cli_need need)
{
    if (need >= NEEDS_SETTINGS) {
        ini_entries overrides = {0};
        TRY(read_overrides(call, &overrides));
        TRY(settings_load_with(call->arena, cli_option(call, "config"), overrides, &call->settings));
        TRY(texts_load(call->settings.text_folder, call->settings.chat_style, call->settings.text_language));
        races_load(call->settings.realm_data_dir);
    }
    if (need >= NEEDS_CONNECTION_SETTING && !call->settings.realm_characters_database.database)
        return errorf(-ENOENT, "no characters database is configured; set realm.worldserver_conf or "
                               "realm.characters_database in hearsay.conf, or AC_CHARACTER_DATABASE_INFO");
    if (need >= NEEDS_DATABASE)
        TRY(db_open(&call->settings.realm_characters_database, 0, &call->db));
    if (need < NEEDS_SCHEMA)
        return 0;
    TRY(schema_require(call->db));
    readers_prepare(call->db, &call->settings);
    return 0;
}

int run_lookup(struct invocation *call)
{
    const struct lookup *lookup = call->command->lookup.lookup;
    struct asking asking = {call->db,
                            call->arena,
                            &call->settings,
                            .given = call->options,
                            .handler = call->command->lookup.handler,
                            .lookup = lookup};
    if (call->argument_count)
        LIST_ADD(call->arena, asking.given, (struct given){argument_of(lookup)->name, cli_phrase(call)});
    TRY(cli_view(call, lookup->usual_limit ? lookup->usual_limit : INT64_MAX, &asking.view));
    TRY(control_now(call->db, &asking.now));
    TRY(asking_check(&asking));

    const char *if_empty = lookup->if_empty ? lookup->if_empty : "Nothing.";
    AUTO_CATALOG struct catalog catalog = {0};
    AUTO_JSON json_t *rows = NULL;
    if (lookup->list) {
        TRY(lookup->list(&asking, &catalog));
        return print_catalog(call, &catalog, lookup->columns, if_empty);
    }
    TRY(lookup_rows(&asking, &rows));
    return lookup->print && !call->json ? lookup->print(call, rows)
                                        : print_list(call, rows, lookup->columns, if_empty);
}

static int dispatch(int argc, char **argv, struct invocation *call)
{
    call->settings.handlers = built_in_handlers();
    int r = parse_line(argc, argv, call);
    if (call->json)
        terminal_keep_plain();
    TRY(r);
    TRY(provide(call, call->command->need));
    return error_deferred(call->command->run(call));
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
