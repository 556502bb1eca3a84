/* The game's own configuration, read by the game's rules: worldserver.conf, the modules' files beside it,
 * and the AC_ variables that override both. */
#pragma once

#include "core/list.h"

struct game_value {
    const char *text;  /* without quotes; NULL if the key is not set anywhere */
    const char *where; /* a file and line, or a variable */
};

struct game_conf;

/* With "" for the path there are only the variables. Errors never repeat a line, which may hold a password.
 */
MUST_CHECK int game_conf_load(struct arena *arena, const char *worldserver_conf,
                              const struct game_conf **conf);

struct game_value game_conf_get(const struct game_conf *conf, const char *key);

/* For another process's variables, in the form of `environ`. */
MUST_CHECK int game_conf_load_with(struct arena *arena, const char *worldserver_conf, char *const *variables,
                                   const struct game_conf **conf);

/* What the files say, whatever a variable does. */
struct game_value game_conf_get_from_files(const struct game_conf *conf, const char *key);

/* Where some key that begins with `start` is set, or NULL. `except` is NULL, or lists beginnings that do not
 * count and ends with NULL. */
const char *game_conf_find(const struct game_conf *conf, const char *start, const char *const *except);

/* modules/MODULE.conf.dist alone, which tells the version that is installed. NULL if it cannot be read. */
const struct game_conf *game_conf_sample(const struct game_conf *conf, const char *module);

/* A switch as the game reads it. One that is unset or unreadable gives `fallback`. */
bool game_conf_is_on(const struct game_conf *conf, const char *key, bool fallback);

/* "ALE.ScriptPath" gives "AC_ALE_SCRIPT_PATH". */
const char *game_conf_variable(struct arena *arena, const char *key);
