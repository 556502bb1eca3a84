/* A list that may be too long to hold as JSON. Its keys are found first, in order, which takes an index and
 * eight bytes each. Its items are then made from them a page at a time. */
#pragma once

#include "core/db/db.h"
#include "core/db/view.h"

struct catalog {
    struct db *db;
    /* The items that have these keys, in the same order. One that has gone meanwhile is left out. */
    int (*describe)(const struct catalog *catalog, id_list keys, json_t **items);
    const void *context; /* for `describe` */
    bool is_public;
    bool has_pairs; /* two numbers make a key */
    id_list keys;   /* in no arena */
};

#define AUTO_CATALOG __attribute__((cleanup(catalog_free)))
void catalog_free(struct catalog *catalog);

void catalog_add(struct catalog *catalog, uint64_t number);

/* Adds the key that each row of the query starts with. */
#define catalog_find(catalog, ...) db_scan((catalog)->db, catalog_take_row, catalog, __VA_ARGS__)
db_row_taker catalog_take_row;

/* For a list that runs oldest first: the view's part of the ids in the source, which is SQL to put after
 * FROM. */
#define catalog_find_newest(catalog, view, source, ...) \
    catalog_find_ids(catalog, view, source, DB_VALUES(__VA_ARGS__))
MUST_CHECK int catalog_find_ids(struct catalog *catalog, struct view view, const char *source,
                                const struct db_value *values);

/* The same for ids that have been added in any order, some of them twice. */
void catalog_keep_newest(struct catalog *catalog, struct view view);

/* The keys as pairs, for `(a, b) IN (?)`. */
struct sql catalog_pairs(const struct catalog *catalog, struct arena *arena, id_list keys);

size_t catalog_pages(const struct catalog *catalog);

/* Pages count from 0. */
MUST_CHECK int catalog_page(const struct catalog *catalog, size_t page, json_t **items);

/* All the pages in one array. */
MUST_CHECK int catalog_whole(const struct catalog *catalog, json_t **items);
