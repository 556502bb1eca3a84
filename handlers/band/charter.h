/* With band.found_guilds, a lasting band of bots founds a real guild under its name. */
#pragma once

#include "handlers/band/lineups.h"
#include "knowledge/people/crowd.h"

/* For at most one of the bands that are together now. */
MUST_CHECK int charter_offer(struct batch *batch, crowd faces, party_list parties);

/* Whether a new guild is one that we asked for. Its band founds no other, even if this one is disbanded. */
bool charter_is_taken_up(struct batch *batch, const char *guild);
