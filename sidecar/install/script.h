/* The in-game script, which is built into the program, and its copy in the game's script folder. */
#pragma once

#include "core/string_list.h"

/* Under the engine's script path. install.script_dir names this subfolder. */
#define SCRIPT_SUBFOLDER "hearsay"

/* Our folder, from the engine's script path or from the folder itself. */
const char *script_folder_at(struct arena *arena, const char *path);

struct script_state {
    size_t same;           /* how many files are as they should be */
    string_list missing;   /* file names */
    string_list different; /* file names; also those that not everyone can read */
    string_list stale;     /* file names: ours by their form, that this version does not have */
    string_list copies;    /* paths elsewhere under the script path that bear one of our base names */
};

/* Compares `folder` with this version. Its parent is taken as the engine's script path. A folder that does
 * not exist lacks every file. */
MUST_CHECK int script_inspect(struct arena *arena, const char *folder, struct script_state *state);

/* Nothing missing, different or stale. Copies elsewhere are a fault of their own. */
bool script_is_current(const struct script_state *state);

/* Makes `folder` hold this version, owned like its parent, which is made if need be. Other people's files
 * in it stay. */
MUST_CHECK int script_install(const char *folder);

/* Removes our files, and the folder if that empties it. Returns how many files. */
MUST_CHECK int script_remove(const char *folder);
