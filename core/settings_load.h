/* Gathers the settings from hearsay.conf, the environment and the game's own configuration. */
#pragma once

#include "core/settings.h"

/* With no `path`, ./hearsay.conf or else /etc/hearsay/hearsay.conf is read, if there is one. */
MUST_CHECK int settings_load(struct arena *arena, const char *path, struct settings *settings);
