/* Which races each of the game's faction templates attacks on sight, before any reputation. */
#pragma once

#include "core/db/db.h"
#include "core/map.h"

/* Reads FactionTemplate.dbc, if it is there. */
MUST_CHECK int hostility_read_file(struct arena *arena, const char *data_dir, struct map *templates);

/* Reads that file, and lays the world's factiontemplate_dbc over it. */
MUST_CHECK int hostility_load(struct db *world, struct arena *arena, const char *data_dir,
                              struct map *templates);

/* A mask of races. A template that is not known attacks everyone, so that nobody is sent to it. */
uint32_t races_attacked_by(const struct map *templates, uint32_t template_id);

/* A mask of the races that cannot attack a creature of this template. */
uint32_t races_allied_with(const struct map *templates, uint32_t template_id);
