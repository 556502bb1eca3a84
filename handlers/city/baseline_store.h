/* The baselines that are kept in the characters database. */
#pragma once

#include "handlers/city/baseline.h"

/* 0 if the city has none. */
MUST_CHECK int baseline_store_newest(struct db *db, struct arena *arena, const struct city *city,
                                     int64_t *number);

/* Gives the file as well, once it has been checked. */
MUST_CHECK int baseline_store_load(struct db *db, struct arena *arena, const struct city *city,
                                   int64_t number, struct baseline *baseline, struct cell *file);

/* Inside a transaction. Of two that save the same number at once, one fails. */
MUST_CHECK int baseline_store_save(struct db *db, struct arena *arena, const struct baseline *baseline,
                                   int64_t number);

/* The cities that have a baseline, each with the box of its newest. */
MUST_CHECK int baseline_store_cities(struct db *db, struct arena *arena, city_list *cities);

/* A city's baselines, oldest first. */
MUST_CHECK int baseline_store_list(struct db *db, struct arena *arena, const struct city *city,
                                   json_t **list);
