/* One file of handlers.folder, as a handler like any other. */
#pragma once

#include "handlers/handler.h"
#include "handlers/lua/sandbox.h"

enum { MOST_STRIKES = 3 };

struct script {
    struct handler handler; /* first, so that each can be had from the other */
    const char *path, *source;
    struct sandbox *sandbox; /* NULL if the file is unsound, and no version before it was sound */
    const json_t *declared;  /* as prelude.lua has it; its timers and look-ups are in the handler's order */

    bool takes_events_alone; /* see need_solitude in calls.c */
    int strikes;
    uint64_t struck_events[MOST_STRIKES]; /* a batch that is tried again must not count them twice */
};

/* One call into a script. */
struct visit {
    struct script *script;
    struct batch *batch; /* NULL while the file is loading */
    const struct event *cause;
    bool may_change; /* a look-up may not */

    /* While the file is loading. */
    struct arena *arena;
    struct settings *settings;
    ini_entries entries;
};

/* load.c. The script, with its settings, is added to `settings`, whether or not it has a flaw. `before` is
 * the version to fall back on, or NULL. */
MUST_CHECK int script_load(struct arena *arena, struct settings *settings, ini_entries entries,
                           const char *path, const struct script *before, const struct script **script);
/* NULL for a built-in handler. */
struct script *script_of(const struct handler *handler);

/* run.c: the functions of the handler. */
void script_fold(struct batch *batch, void *state, const struct event *event);
void script_fold_fact(struct batch *batch, void *state, const struct fact *fact);
MUST_CHECK int script_store(struct batch *batch, void *state);
MUST_CHECK int script_tick(struct batch *batch, int64_t feed_time);
MUST_CHECK int script_look_up(const struct asking *asking, json_t **rows);
MUST_CHECK int script_tell(struct notice *notice, const struct asking *asking);

/* What script_store gets as its state. */
struct script_state {
    int outcome; /* the first failure that is not the script's own */
    const char *error;
};

/* calls.c: hearsay.*, for a `struct visit`. */
sandbox_host script_host;
json_t *character_json_of(const struct character *who);

/* commands.c */
extern const struct cli_command handler_commands[];
