/* The game's races and classes. */
#pragma once

#include "core/base.h"

/* In lower case. One that a realm has added is a "stranger" or an "adventurer". */
const char *race_name(int race);
const char *class_name(int class_id);

/* An id or an English name. Anything else is a usage error that lists the names. */
MUST_CHECK int race_parse(const char *text, int *race);
MUST_CHECK int class_parse(const char *text, int *class_id);

enum faction { NO_FACTION, ALLIANCE, HORDE };
enum faction faction_of(int race);
bool same_faction(uint64_t persona, uint64_t other);
