/* The game's races and classes. */
#pragma once

#include "core/base.h"

/* Takes the races that a realm adds from ChrRaces.dbc, if that is there: for the whole process, while no
 * other thread runs. The stock ten never change. A damaged file is logged, and all stays as it was. */
void races_load(const char *data_dir);

/* Fails where races_load would log. */
MUST_CHECK int races_check_file(const char *data_dir);

/* The name in lower case. A race or class that is not known is a "stranger" or an "adventurer". */
const char *race_name(int race);
const char *class_name(int class_id);

/* Reads an id, or a name as race_name and class_name give it. Anything else is a usage error that lists the
 * names. */
MUST_CHECK int race_parse(const char *text, int *race);
MUST_CHECK int class_parse(const char *text, int *class_id);

enum faction { NO_FACTION, ALLIANCE, HORDE };
enum faction faction_of(int race);
bool same_faction(uint64_t persona, uint64_t other);

/* The race's id in FactionTemplate.dbc, or 0. */
uint32_t faction_template_of(int race);
