/* `hearsay city`. */
#pragma once

#include "handlers/handler.h"

extern const struct lookup city_lookups[];
extern const struct cli_command city_commands[];
