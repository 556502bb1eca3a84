/* The drop-in that lets the sandboxed service reach the game's DBC files and a database's socket. */
#pragma once

#include "pipeline/settings/settings.h"
#include "sidecar/install/plan.h"

const char *drop_in_path(struct arena *arena, const char *unit);

/* Warns of what no bind can make reachable. */
const char *drop_in_text(struct plan *plan, const struct settings *settings);

/* Whether the unit's ProtectHome and PrivateTmp hide this path. */
bool is_hidden_from_service(struct arena *arena, const char *path);
