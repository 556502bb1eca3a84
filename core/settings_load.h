/* Gathers the settings from hearsay.conf, the environment and the game's own configuration. */
#pragma once

#include "core/settings.h"

/* With no `path`, the file is $HEARSAY_CONFIG, ./hearsay.conf or /etc/hearsay/hearsay.conf, or none. */
MUST_CHECK int settings_load(struct arena *arena, const char *path, struct settings *settings);
