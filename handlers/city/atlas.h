/* The cities that there are: ours, the admin's, and any that is known only by a stored baseline. */
#pragma once

#include "core/db/db.h"
#include "knowledge/world/city_box.h"
#include "pipeline/settings/settings.h"

MUST_CHECK int atlas_list(struct db *db, struct arena *arena, const struct settings *settings,
                          city_list *cities);

/* An unknown name is an error that lists the known ones. */
MUST_CHECK int atlas_find(struct arena *arena, city_list cities, const char *name, const struct city **city);
