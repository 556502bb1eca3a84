/* A command of `hearsay [--config FILE] NOUN VERB ...`, and one call of it. */
#pragma once

#include "core/db/db.h"
#include "core/db/view.h"
#include "pipeline/batch.h"
#include "pipeline/lookup.h"
#include "pipeline/settings/settings.h"

struct invocation {
    struct arena *arena;
    struct settings settings;
    struct db *db; /* the characters database, if the command needs it */
    const char *const *arguments;
    size_t argument_count;
    given_list options;
    const struct cli_command *command;
    bool json;
    bool unhappy; /* set by a command that has printed its result and still wants exit status 1 */
};

/* Each includes the ones before it. */
enum cli_need { NEEDS_NOTHING, NEEDS_SETTINGS, NEEDS_CONNECTION_SETTING, NEEDS_DATABASE, NEEDS_SCHEMA };

struct cli_command {
    const char *name;      /* "noun verb", or "verb" */
    const char *arguments; /* as shown in help, and counted from it: "NAME", "[NAME]", "[ID...]" */
    const char *summary;
    const struct param *options;
    enum cli_need need;
    int (*run)(struct invocation *call); /* -EINVAL is wrong usage */
    const char *about, *section;         /* these three as in struct lookup */
    const struct example *examples;
    struct offered_lookup lookup; /* if it is made from one */
};

/* NULL if it was not given; "" for one without a value. */
const char *cli_option(const struct invocation *call, const char *name);

/* For a command that uses what handlers do. */
MUST_CHECK int cli_batch(struct invocation *call, struct batch *batch);

/* A whole number above 0, or a usage error that names `what`. */
MUST_CHECK int cli_number(const char *what, const char *text, int64_t *number);

/* The same for an option's value. Leaves the number as it is if the option was not given. */
MUST_CHECK int cli_option_number(const struct invocation *call, const char *option, int64_t *number);

/* The admin's view of --limit items, or else of `usual`. */
MUST_CHECK int cli_view(const struct invocation *call, int64_t usual, struct view *view);

/* Takes the first argument off. */
const char *cli_shift(struct invocation *call);

/* The arguments joined by spaces, so that a name of several words needs no quotes. */
const char *cli_phrase(const struct invocation *call);

/* Succeeds with --yes, or if the person at the terminal agrees to what has just been shown. */
MUST_CHECK int cli_confirm(const struct invocation *call);
