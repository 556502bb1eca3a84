#include "core/db/catalog.h"

#include "core/heap.h"

enum { PAGE_NUMBERS = 1000 }; /* even, so that no pair is split */

void catalog_free(struct catalog *catalog)
{
    free(catalog->keys.items);
}

/* The keys grow on the heap, since an arena would keep every smaller copy too. */
void catalog_add(struct catalog *catalog, uint64_t number)
{
    id_list *keys = &catalog->keys;
    if (keys->count == keys->capacity) {
        keys->capacity = MAX(2 * keys->capacity, (size_t)PAGE_NUMBERS);
        keys->items = must_have(reallocarray(keys->items, keys->capacity, sizeof *keys->items));
    }
    keys->items[keys->count++] = number;
}

void catalog_take_row(void *context, const struct row *row)
{
    struct catalog *catalog = context;
    catalog_add(catalog, row_uint(row, 0));
    if (catalog->has_pairs)
        catalog_add(catalog, row_uint(row, 1));
}

void catalog_keep_newest(struct catalog *catalog, struct view view)
{
    id_list *ids = &catalog->keys;
    ids_sort(*ids);
    int64_t distinct = 0;
    FOR_EACH (id, *ids)
        if (!distinct || ids->items[distinct - 1] != *id)
            ids->items[distinct++] = *id;
    int64_t end = MAX(distinct - view.offset, 0);
    ids->count = (size_t)MIN(end, view.limit);
    if (ids->count)
        memmove(ids->items, ids->items + end - ids->count, ids->count * sizeof *ids->items);
}

int catalog_find_ids(struct catalog *catalog, struct view view, const char *source,
                     const struct db_value *values)
{
    AUTO_ARENA struct arena arena = {0};
    struct sql from = sql_new(catalog->db, &arena);
    sql_add_values(&from, source, values);
    TRY(catalog_find(catalog, "SELECT id FROM ? ORDER BY id DESC LIMIT ? OFFSET ?", from, view.limit,
                     view.offset));
    catalog_keep_newest(catalog, WHOLE_VIEW);
    return 0;
}

struct sql catalog_pairs(const struct catalog *catalog, struct arena *arena, id_list keys)
{
    struct sql pairs = sql_new(catalog->db, arena);
    for (size_t i = 0; i < keys.count; i += 2)
        sql_add_item(&pairs, "(?,?)", keys.items[i], keys.items[i + 1]);
    return pairs;
}

size_t catalog_pages(const struct catalog *catalog)
{
    return howmany(catalog->keys.count, PAGE_NUMBERS);
}

int catalog_page(const struct catalog *catalog, size_t page, json_t **items)
{
    size_t first = page * PAGE_NUMBERS, count = MIN(catalog->keys.count - first, (size_t)PAGE_NUMBERS);
    return catalog->describe(catalog, (id_list){catalog->keys.items + first, count, count}, items);
}

int catalog_whole(const struct catalog *catalog, json_t **items)
{
    *items = json_array();
    for (size_t page = 0; page < catalog_pages(catalog); page++) {
        AUTO_JSON json_t *more = NULL;
        TRY(catalog_page(catalog, page, &more));
        json_array_extend(*items, more);
    }
    return 0;
}
