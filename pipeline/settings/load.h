/* Gathers the settings from hearsay.conf, the environment and the game's own configuration. */
#pragma once

#include "pipeline/settings/settings.h"

/* $HEARSAY_CONFIG, ./hearsay.conf or /etc/hearsay/hearsay.conf, or NULL. */
const char *settings_usual_file(struct arena *arena);

/* With no `path`, the file is the usual one. */
MUST_CHECK int settings_load(struct arena *arena, const char *path, struct settings *settings);

/* The same, with entries that win over every source. One that is unsound is -EINVAL. */
MUST_CHECK int settings_load_with(struct arena *arena, const char *path, ini_entries overrides,
                                  struct settings *settings);

/* As settings_load, but a Lua handler that has become unsound stays as it is in `previous`. */
MUST_CHECK int settings_reload(struct arena *arena, const char *path, const struct settings *previous,
                               struct settings *settings);

/* The strongest of those that a handler's `bring` is given, or NULL. */
const struct ini_entry *entry_for_setting(ini_entries entries, const char *section, const char *key);
