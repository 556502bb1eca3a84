/* Finds a realm on this machine, and the folders that its settings name. */
#pragma once

#include "core/db/connection.h"
#include "pipeline/settings/game_conf.h"

struct realm {
    const char *worldserver_conf; /* absolute; "" if there are only variables */
    const struct game_conf *conf;
    const char *working_folder; /* the worldserver's; NULL if unknown */
    const char *home;           /* likewise */
};

/* The only worldserver.conf in or near the working directory, else that of a running worldserver, else the
 * one in the usual places, else "". Several are an error that lists them. */
MUST_CHECK int realm_search(struct arena *arena, const char **worldserver_conf);

/* If its worldserver is running, that one's variables and working directory count. */
MUST_CHECK int realm_load(struct arena *arena, const char *worldserver_conf, struct realm *realm);

/* Absolute. The text is NULL if it is relative to a folder that is unknown. */
struct game_value realm_data_dir(struct arena *arena, const struct realm *realm);
struct game_value realm_script_path(struct arena *arena, const struct realm *realm);

struct container {
    bool is_found;
    const char
        *working_folder; /* the worldserver's in there; that of AzerothCore's image if it is not seen */
    const char *root;    /* our way to its "/"; NULL unless it is seen running */
};

/* By a running worldserver, or else by the marks of AzerothCore's docker-compose.yml. The path may be "". */
struct container realm_container(struct arena *arena, const char *worldserver_conf,
                                 const struct game_conf *conf);

/* "ALE.Enabled" for "Enabled"; or "Eluna.Enabled", as mod-ale was called, if the game has only such files. */
const char *engine_key(struct arena *arena, const struct game_conf *conf, const char *name);

/* The command that reloads the game's Lua, between two `quote`. It names both if the engine is not known. */
const char *engine_reload(struct arena *arena, const struct game_conf *conf, const char *quote);

/* Why the game may not run Lua, with the fix; or NULL. */
const char *realm_engine_trouble(struct arena *arena, const struct realm *realm);

/* What the game has under a key such as "CharacterDatabaseInfo". False if that is unset or unreadable. */
bool game_connection(struct arena *arena, const struct game_conf *conf, const char *key,
                     struct connection *connection);

/* The game's own connection under `key` if it leads to the same database as ours and works, or else ours.
 * A user of least privilege may neither see every table nor drop one. */
struct connection strongest_connection(struct arena *arena, const struct realm *realm, const char *key,
                                       const struct connection *ours);
