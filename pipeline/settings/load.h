/* Gathers the settings from hearsay.conf, the environment and the game's own configuration. */
#pragma once

#include "pipeline/settings/settings.h"

/* $HEARSAY_CONFIG, ./hearsay.conf or /etc/hearsay/hearsay.conf, or NULL. */
const char *settings_usual_file(struct arena *arena);

/* With no `path`, the file is the usual one. */
MUST_CHECK int settings_load(struct arena *arena, const char *path, struct settings *settings);
