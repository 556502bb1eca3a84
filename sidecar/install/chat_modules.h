/* Other modules of the game that make bots talk. */
#pragma once

#include "pipeline/settings/game_conf.h"
#include "pipeline/settings/settings.h"

/* A format, whose %s is the place where hearsay's setting goes. */
#define CHAT_MODULE_FIX "set `realm.mode = mechanics` (%s) to leave the talk to that module, or turn it off"

/* Says which other module of the game makes bots talk while hearsay's bots talk too; or NULL. */
const char *chat_module_trouble(struct arena *arena, const struct game_conf *conf,
                                const struct settings *settings);
