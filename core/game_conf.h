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
