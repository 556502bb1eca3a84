/* Who sells an item, and what drops it. */
#include "knowledge/answers/directions.h"
#include "knowledge/answers/subjects.h"

#include <math.h>

enum { MOST_NAMED = 3, DEEPEST_REFERENCE = 3 };

struct offer {
    struct sighting sighting;
    const struct item *item;
    double merit;
};

struct hunt {
    const struct inquiry *inquiry;
    const struct item *item;
    struct offer best[MOST_NAMED]; /* in order, and each of another name */
};

/* The chance only ranks, and is never quoted. Four times the chance is worth about twice the walk. */
static void add_offer(struct hunt *hunt, const struct npc *npc, double chance, bool for_sale)
{
    struct offer offer = {sight(hunt->inquiry, npc, for_sale), hunt->item, 0};
    if (!offer.sighting.npc)
        return;
    offer.merit = sqrt(chance) / (offer.sighting.effort + 300);
    if (offer.merit <= hunt->best[MOST_NAMED - 1].merit)
        return;

    /* It takes the place of its namesake, or of the last, and moves up from there. */
    size_t place = 0;
    while (place < MOST_NAMED - 1 && hunt->best[place].item &&
           !text_equal(hunt->best[place].sighting.npc->name, npc->name))
        place++;
    if (offer.merit <= hunt->best[place].merit)
        return;
    for (; place > 0 && offer.merit > hunt->best[place - 1].merit; place--)
        hunt->best[place] = hunt->best[place - 1];
    hunt->best[place] = offer;
}

/* A vendor's list may be part of another's. */
static void find_sellers(struct hunt *hunt, int32_t content, int depth)
{
    const struct world *world = hunt->inquiry->world;
    stock_list rows = stock_with(world->wares, content);
    FOR_EACH (row, rows) {
        const struct npc *npc = map_get(&world->npcs_by_entry, KEY(row->list));
        if (npc && npc->services & SERVICE_VENDOR)
            add_offer(hunt, npc, row->chance, true);
        if (depth < DEEPEST_REFERENCE)
            find_sellers(hunt, -(int32_t)row->list, depth + 1);
    }
}

/* A chance of 0 is "as its group shares out". */
static double share_of(const struct stock *row)
{
    return row->chance > 0 ? row->chance / 100.0 : 0.01;
}

static void find_droppers(struct hunt *hunt, int32_t content, double chance, int depth)
{
    enum { SAFE_LEVELS_ABOVE = 5 };
    const struct world *world = hunt->inquiry->world;
    stock_list rows = stock_with(world->loot, content), shared = stock_with(world->shared_loot, content);
    FOR_EACH (row, rows) {
        const npc_list *npcs = map_get(&world->droppers, KEY(row->list));
        for (size_t i = 0; npcs && i < npcs->count; i++) {
            const struct npc *npc = npcs->items[i];
            bool is_deadly = npc->level > hunt->inquiry->asker.level + SAFE_LEVELS_ABOVE;
            if (!(npc->allied_races & mask_of(hunt->inquiry->asker.race)))
                add_offer(hunt, npc, chance * share_of(row) / (is_deadly ? 100 : 1), false);
        }
    }
    FOR_EACH (row, shared)
        if (depth < DEEPEST_REFERENCE)
            find_droppers(hunt, -(int32_t)row->list, chance * share_of(row), depth + 1);
}

static void name_best(const struct inquiry *inquiry, struct answer *answer, name_index items, bool for_sale)
{
    struct hunt hunt = {.inquiry = inquiry};
    FOR_EACH (entry, items) {
        hunt.item = entry->thing;
        if (for_sale)
            find_sellers(&hunt, (int32_t)hunt.item->entry, 0);
        else
            find_droppers(&hunt, (int32_t)hunt.item->entry, 1, 0);
    }
    const struct offer *first = hunt.best;
    if (!first->item)
        return;
    for (const struct offer *offer = first; offer < first + MOST_NAMED && offer->item; offer++) {
        LIST_ADD(inquiry->arena, answer->rows, row_for(inquiry, offer->sighting));
        LIST_LAST(answer->rows).item = offer->item->entry;
    }
    answer_say(inquiry, answer, for_sale ? "answer.seller" : "answer.dropper",
               SLOTS({"item", first->item->name}, {"npc", answer->rows.items[0].name},
                     {"way", directions_to(inquiry, first->sighting)},
                     {"others", answer_others(inquiry, answer)}));
}

void name_suppliers(const struct inquiry *inquiry, name_index items, struct answer *answer)
{
    const struct question *question = &inquiry->question;
    if (question->intent != ASKS_DROPPER)
        name_best(inquiry, answer, items, true);
    if (question->intent != ASKS_SELLER && !answer->rows.count)
        name_best(inquiry, answer, items, false);
}
