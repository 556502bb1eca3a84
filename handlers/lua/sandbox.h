/* A Lua interpreter with limits, which knows nothing of the game. All that goes in or out is JSON. */
#pragma once

#include "core/db/rows.h"

struct sandbox;

/* What the script has asked of its host. -EINVAL is raised in the script as an error. */
typedef int sandbox_host(void *context, const char *call, const json_t *arguments, json_t **result);

/* It is closed with the arena. `file` is the name by which errors refer to the script. */
struct sandbox *sandbox_new(struct arena *arena, const char *file, sandbox_host *host);

/* Calls a function of the table that prelude.lua returns. One thread at a time gets in. An error of the
 * script's, or a limit that it has met, is -EINVAL with the file and line in the message. Any other is the
 * host's own. */
MUST_CHECK int sandbox_call(struct sandbox *sandbox, void *context, const char *entry,
                            const json_t *arguments, json_t **result);

/* Compiles the script, and has the prelude's `start` run it. */
MUST_CHECK int sandbox_start(struct sandbox *sandbox, void *context, const char *source, json_t **result);
