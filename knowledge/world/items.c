/* Loads items, and the lists of who sells, drops and holds them. */
#include "knowledge/world/world.h"

#define ITEM_COLUMNS \
    "entry name Quality class subclass InventoryType RequiredLevel spellcategory_1 ItemLevel BuyCount BuyPrice SellPrice AllowableClass startquest"

/* The game's builders left these about, and they would only pass for the real ones. */
static bool is_junk(const char *name)
{
    return !*name || STARTS_WITH(name, "Monster - ", "NPC Equip", "zz", "Deprecated", "Test ") ||
           CONTAINS(name, "[PH]", "(Test)", "(OLD)", "deprecated", " Test ") || strncmp(name, "OLD", 3) == 0;
}

static void take_item(void *context, const struct row *row)
{
    enum { DRINK = 59 };
    struct world *world = context;
    struct item *item =
        map_ensure(&world->arena, &world->items_by_entry, KEY(row_uint(row, 0)), sizeof *item);
    *item = (struct item){(uint32_t)row_uint(row, 0),  arena_strdup(&world->arena, row_text(row, 1)),
                          (uint8_t)row_uint(row, 2),   (uint8_t)row_uint(row, 3),
                          (uint8_t)row_uint(row, 4),   (uint8_t)row_uint(row, 5),
                          (uint8_t)row_uint(row, 6),   row_int(row, 7) == DRINK,
                          (uint16_t)row_uint(row, 8),  (uint16_t)row_uint(row, 9),
                          (uint32_t)row_uint(row, 10), (uint32_t)row_uint(row, 11),
                          (uint32_t)row_int(row, 12),  (uint32_t)row_uint(row, 13)};
    if (is_junk(item->name))
        return;
    LIST_ADD(&world->arena, world->items, item);
    names_add(&world->arena, &world->names, item->name, OWN_NAME, item_thing(item));
}

struct loading {
    struct arena *arena;
    stock_list rows;
};

static void take_stock(void *context, const struct row *row)
{
    struct loading *loading = context;
    int32_t reference = (int32_t)row_int(row, 2);
    LIST_ADD(loading->arena, loading->rows,
             (struct stock){reference ? -abs(reference) : (int32_t)row_int(row, 0),
                            (uint32_t)row_uint(row, 1), row_text(row, 3) ? (float)row_real(row, 3) : 100,
                            row_int(row, 4) != 0});
}

static int by_content(const void *left, const void *right)
{
    const struct stock *a = left, *b = right;
    return a->content != b->content ? COMPARE(a->content, b->content) : COMPARE(a->list, b->list);
}

static int by_list(const void *left, const void *right)
{
    const struct stock *a = left, *b = right;
    return a->list != b->list ? COMPARE(a->list, b->list) : COMPARE(a->content, b->content);
}

/* How many rows sort before this one. */
static size_t rows_before(stock_list rows, struct stock row, int (*compare)(const void *, const void *))
{
    size_t first = 0;
    for (size_t end = rows.count; first < end;) {
        size_t middle = (first + end) / 2;
        if (compare(&rows.items[middle], &row) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static stock_list rows_between(stock_list rows, struct stock from, struct stock to,
                               int (*compare)(const void *, const void *))
{
    size_t first = rows_before(rows, from, compare), count = rows_before(rows, to, compare) - first;
    return (stock_list){count ? rows.items + first : NULL, count, count};
}

stock_list stock_with(const struct stock_table *table, int32_t content)
{
    return rows_between(table->by_content, (struct stock){content, 0}, (struct stock){content, UINT32_MAX},
                        by_content);
}

stock_list stock_of(const struct stock_table *table, uint32_t list)
{
    return rows_between(table->by_list, (struct stock){INT32_MIN, list}, (struct stock){INT32_MAX, list},
                        by_list);
}

static stock_list sorted_copy(struct arena *arena, stock_list rows,
                              int (*compare)(const void *, const void *))
{
    rows.items = (void *)arena_copy(arena, rows.items, rows.count * sizeof *rows.items);
    LIST_SORT(rows, compare);
    return rows;
}

/* A list that grows leaves its earlier sizes behind in the arena, so it grows in one of its own. */
static int load_stock(struct db *db, struct world *world, const char *name, struct stock_table *table)
{
    AUTO_ARENA struct arena scratch = {0};
    struct loading loading = {&scratch};
    TRY(world_select(db, take_stock, &loading, "Item Entry Reference Chance ExtendedCost", name, ""));
    table->by_content = sorted_copy(&world->arena, loading.rows, by_content);
    table->by_list = sorted_copy(&world->arena, loading.rows, by_list);
    return 0;
}

int items_load(struct db *db, struct world *world)
{
    static const char *const tables[SOURCES] = {[WARES] = "npc_vendor",
                                                [LOOT] = "creature_loot_template",
                                                [SKINS] = "skinning_loot_template",
                                                [NODES] = "gameobject_loot_template",
                                                [SHARED_LOOT] = "reference_loot_template"};
    TRY(world_select(db, take_item, world, ITEM_COLUMNS, "item_template", "ORDER BY entry"));
    for (enum source source = 0; source < SOURCES; source++) {
        TRY(load_stock(db, world, tables[source], &world->stock[source]));
        FOR_EACH (row, world->stock[source].by_content) {
            struct item *item = map_get(&world->items_by_entry, KEY((uint64_t)row->content));
            if (item)
                item->sources |= 1U << source;
        }
    }
    return 0;
}
