/* The command line: `hearsay [--config FILE] NOUN VERB ...`. Each noun's file has a table of commands,
 * and help.def has their examples. */
#pragma once

#include "core/db/db.h"
#include "core/db/view.h"
#include "pipeline/settings/settings.h"

enum cli_option {
#define OPTION(id, ...) OPTION_##id,
#include "sidecar/cli/options.def"
#undef OPTION
    OPTION_COUNT
};

#define TAKES(id) (UINT64_C(1) << OPTION_##id)
_Static_assert(OPTION_COUNT <= 64, "a command's options are the bits of a uint64_t");

struct invocation {
    struct arena *arena;
    struct settings settings;
    struct db *db; /* the characters database, if the command needs it */
    const char *const *arguments;
    size_t argument_count;
    const char *options[OPTION_COUNT]; /* NULL if not given; "" for one without a value */
    bool json;
    bool unhappy; /* set by a command that has printed its result and still wants exit status 1 */
};

/* Each includes the ones before it. */
enum cli_need { NEEDS_NOTHING, NEEDS_SETTINGS, NEEDS_CONNECTION_SETTING, NEEDS_DATABASE, NEEDS_SCHEMA };

struct cli_command {
    const char *name;      /* "noun verb", or "verb" */
    const char *arguments; /* as shown in help, and counted from it: "NAME", "[NAME]", "[ID...]" */
    const char *summary;
    uint64_t options;
    enum cli_need need;
    int (*run)(struct invocation *call); /* -EINVAL is wrong usage */
};

/* Each ends with a NULL name. */
extern const struct cli_command install_commands[], service_commands[], status_commands[], doctor_commands[],
    feed_commands[], bounty_commands[], grudge_commands[], incident_commands[], city_commands[],
    identity_commands[], rumor_commands[], band_commands[], ask_commands[], chat_commands[], model_commands[],
    pool_commands[], worker_commands[], settings_commands[];

/* `help` and `version`; and what only the build runs, which no help shows. */
extern const struct cli_command help_commands[], hidden_commands[];

/* Returns the exit status. */
int cli_main(int argc, char **argv);

/* A whole number above 0, or a usage error that names `what`. */
MUST_CHECK int cli_number(const char *what, const char *text, int64_t *number);

/* The same for an option's value. Leaves the number as it is if the option was not given. */
MUST_CHECK int cli_option_number(const struct invocation *call, enum cli_option option, int64_t *number);

/* The admin's view of --limit items, or else of `usual`. */
MUST_CHECK int cli_view(const struct invocation *call, int64_t usual, struct view *view);

/* Takes the first argument off. */
const char *cli_shift(struct invocation *call);

/* The arguments joined by spaces, so that a name of several words needs no quotes. */
const char *cli_phrase(const struct invocation *call);

/* Succeeds with --yes, or if the person at the terminal agrees to what has just been shown. */
MUST_CHECK int cli_confirm(const struct invocation *call);
