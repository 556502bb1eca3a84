/* `whois` and `identity`. */
#pragma once

#include "handlers/handler.h"

extern const struct lookup roster_lookups[];
extern const struct cli_command roster_commands[];
