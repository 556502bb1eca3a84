/* Loads items, and the lists of who sells and drops them. */
#include "knowledge/world/world.h"

struct loading {
    struct arena *arena;
    stock_list *stock;
};

static void take_item(void *context, const struct row *row)
{
    struct world *world = context;
    struct item *item =
        map_ensure(&world->arena, &world->items_by_entry, KEY(row_uint(row, 0)), sizeof *item);
    *item = (struct item){(uint32_t)row_uint(row, 0), arena_strdup(&world->arena, row_text(row, 1))};
    names_add(&world->arena, &world->item_names, item->name, item);
}

static void take_stock(void *context, const struct row *row)
{
    struct loading *loading = context;
    LIST_ADD(loading->arena, *loading->stock,
             (struct stock){(int32_t)row_int(row, 0), (uint32_t)row_uint(row, 1), (float)row_real(row, 2)});
}

static int by_content(const void *left, const void *right)
{
    const struct stock *a = left, *b = right;
    return a->content != b->content ? COMPARE(a->content, b->content) : COMPARE(a->list, b->list);
}

stock_list stock_with(stock_list stock, int32_t content)
{
    size_t first = 0, count = 0;
    for (size_t end = stock.count; first < end;) {
        size_t middle = (first + end) / 2;
        if (stock.items[middle].content < content)
            first = middle + 1;
        else
            end = middle;
    }
    while (first + count < stock.count && stock.items[first + count].content == content)
        count++;
    return (stock_list){count ? stock.items + first : NULL, count, count};
}

/* A list that grows leaves its earlier sizes behind in the arena, so it grows in one of its own. */
static int load_stock(struct db *db, struct world *world, const char *query, stock_list *stock)
{
    AUTO_ARENA struct arena scratch = {0};
    stock_list grown = {0};
    TRY(world_scan(db, take_stock, (&(struct loading){&scratch, &grown}), query));
    LIST_SORT(grown, by_content);
    *stock = (stock_list){(void *)arena_copy(&world->arena, grown.items, grown.count * sizeof(struct stock)),
                          grown.count, grown.count};
    return 0;
}

#define LOOT_COLUMNS "SELECT IF(Reference = 0, Item, -ABS(Reference)), Entry, Chance"

int items_load(struct db *db, struct world *world)
{
    TRY(world_scan(db, take_item, world,
                   "SELECT entry, name FROM item_template WHERE name <> '' ORDER BY entry"));
    TRY(load_stock(db, world, "SELECT item, entry, 100 FROM npc_vendor", &world->wares));
    TRY(load_stock(db, world, LOOT_COLUMNS " FROM creature_loot_template", &world->loot));
    return load_stock(db, world, LOOT_COLUMNS " FROM reference_loot_template", &world->shared_loot);
}
