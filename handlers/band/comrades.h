/* Bots who fight side by side without a party, as playerbots' own parties do not last. */
#pragma once

#include "handlers/band/lineups.h"
#include "knowledge/people/crowd.h"

/* Adds a party for each two to five bots of one side who have made kills before each other's eyes since then,
 * and a face for each of them who has none. */
MUST_CHECK int comrades_add(struct batch *batch, int64_t since, crowd *faces, party_list *parties);
