/* Who sells an item, and what drops it. */
#include "knowledge/answers/subjects.h"

#include <math.h>

enum { MOST_NAMED = 3, DEEPEST_REFERENCE = 3 };

struct offer {
    struct sighting sighting;
    const struct item *item;
    double chance; /* in a hundred; it only ranks, and is never quoted */
};

typedef LIST_OF(struct offer) offer_list;

/* From list to its best chance of giving the item: by holding it, or by referring to one of `referred`. */
static void find_lists(struct arena *arena, stock_list stock, uint32_t item, const struct map *referred,
                       struct map *lists)
{
    FOR_EACH (row, stock) {
        const double *inner =
            row->reference && referred->entries ? map_get(referred, KEY(row->reference)) : NULL;
        if (row->item != item && !inner)
            continue;
        double chance = (row->chance > 0 ? row->chance : 1) *
                        (inner ? *inner / 100 : 1); /* 0 is "as its group shares out" */
        double *best = map_ensure(arena, lists, KEY(row->list), sizeof *best);
        *best = fmax(*best, chance);
    }
}

static void add_offers(const struct inquiry *inquiry, const struct item *item, bool for_sale,
                       offer_list *offers)
{
    const struct world *world = inquiry->world;
    struct map shared = {0}, lists = {0};
    for (int depth = 0; depth < DEEPEST_REFERENCE; depth++)
        find_lists(inquiry->arena, for_sale ? world->wares : world->shared_loot, item->entry, &shared,
                   &shared);
    if (!for_sale)
        find_lists(inquiry->arena, world->loot, item->entry, &shared, &lists);

    FOR_EACH (candidate, world->npcs) {
        const struct npc *npc = *candidate;
        if (!npc->spots.count || !(for_sale ? npc->services & SERVICE_VENDOR : npc->loot_id))
            continue;
        const double *chance =
            for_sale ? map_get(&shared, KEY(npc->entry)) : map_get(&lists, KEY(npc->loot_id));
        struct sighting sighting = chance ? sight(inquiry, npc, for_sale) : (struct sighting){0};
        if (sighting.npc)
            LIST_ADD(inquiry->arena, *offers, (struct offer){sighting, item, *chance});
    }
}

/* A tenth of the chance is worth about ten times the walk. */
static double merit(const struct offer *offer)
{
    return offer->chance / (fmin(offer->sighting.yards, 30000) + 300);
}

static int by_merit(const void *left, const void *right)
{
    const struct offer *a = left, *b = right;
    return merit(a) != merit(b) ? COMPARE(merit(b), merit(a))
                                : COMPARE(a->sighting.npc->entry, b->sighting.npc->entry);
}

static void name_best(const struct inquiry *inquiry, struct answer *answer, name_index items, bool for_sale)
{
    offer_list offers = {0};
    for (size_t i = 0; i < items.count && !offers.count; i++)
        add_offers(inquiry, items.items[i].thing, for_sale, &offers);
    if (!offers.count)
        return;
    LIST_SORT(offers, by_merit);

    FOR_EACH (offer, offers) {
        bool is_new = answer->rows.count < MOST_NAMED;
        FOR_EACH (earlier, answer->rows)
            is_new &= !text_equal(earlier->name, offer->sighting.npc->name);
        if (!is_new)
            continue;
        LIST_ADD(inquiry->arena, answer->rows, row_for(inquiry, offer->sighting));
        LIST_LAST(answer->rows).item = offer->item->entry;
    }
    const char *others = NULL;
    for (size_t i = 1; i < answer->rows.count; i++)
        others = answer_join(inquiry, others, answer->rows.items[i].name, i - 1, answer->rows.count - 1);
    answer_say(inquiry, answer, for_sale ? "answer.seller" : "answer.dropper",
               SLOTS({"item", offers.items[0].item->name}, {"npc", answer->rows.items[0].name},
                     {"way", directions_to(inquiry, offers.items[0].sighting)}, {"others", others}));
}

void name_suppliers(const struct inquiry *inquiry, struct answer *answer)
{
    const struct question *question = &inquiry->question;
    struct name_entry linked = {.thing =
                                    map_get(&inquiry->world->items_by_entry, KEY(question->linked_item))};
    name_index items = {&linked, linked.thing != NULL, 1};
    if (!question->linked_item && !question->linked_quest)
        items = look_up_subject(inquiry, &inquiry->world->item_names, answer);

    if (question->intent != ASKS_DROPPER)
        name_best(inquiry, answer, items, true);
    if (question->intent != ASKS_SELLER && !answer->rows.count)
        name_best(inquiry, answer, items, false);
}
