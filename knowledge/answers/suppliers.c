/* Who sells an item, what drops it, and where it is gathered. */
#include "knowledge/answers/guide.h"

#include "knowledge/world/goods.h"
#include <math.h>

enum { MOST_NAMED = 3, DEEPEST_REFERENCE = 3, NEXT_DOOR = 300 };

struct offer {
    struct sighting sighting;
    const struct item *item;
    double merit;
};

struct hunt {
    const struct inquiry *inquiry;
    enum source source;
    const struct item *item;
    double fitness;                /* of the item, if a kind of goods is wanted */
    struct map sightings;          /* by NPC, since many have more than one of the goods */
    struct offer best[MOST_NAMED]; /* in order, and each of another name */
};

/* The chance only ranks, and is never quoted. Four times the chance is worth about twice the walk. */
static void add_offer(struct hunt *hunt, const struct npc *npc, double chance)
{
    enum { SAFE_LEVELS_ABOVE = 5, PLENTY = 12 };
    const struct inquiry *inquiry = hunt->inquiry;
    if (hunt->source != WARES && npc->allied_races & mask_of(inquiry->asker.race))
        return;
    if (hunt->source != WARES)
        chance *= (npc->level > inquiry->asker.level + SAFE_LEVELS_ABOVE ? 0.01 : 1) *
                  (npc->rank == RANK_RARE || npc->rank == RANK_RARE_ELITE ? 0.05 : 1) *
                  (double)MIN(npc->spots.count + 1, (size_t)PLENTY) / PLENTY;
    double most = hunt->fitness * sqrt(chance);
    if (most / NEXT_DOOR <= hunt->best[MOST_NAMED - 1].merit)
        return;
    struct sighting *sighting =
        map_ensure(inquiry->arena, &hunt->sightings, KEY(npc_thing(npc).id), sizeof *sighting);
    if (!sighting->effort) {
        *sighting = npc->spots.count || !npc->boss_of
                        ? sight(inquiry, npc, hunt->source == WARES)
                        : sight_spot(inquiry, (struct spot){.map = (uint16_t)npc->boss_of->map});
        sighting->npc = npc->spots.count                                     ? sighting->npc
                        : npc->boss_of && is_within(inquiry, sighting->spot) ? npc
                                                                             : NULL;
        sighting->effort += NEXT_DOOR;
    }
    struct offer offer = {*sighting, hunt->item, most / sighting->effort};
    if (!sighting->npc || offer.merit <= hunt->best[MOST_NAMED - 1].merit)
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

/* A list may be part of others. */
static void search(struct hunt *hunt, int32_t content, double chance, int depth)
{
    if (hunt->fitness * sqrt(chance) / NEXT_DOOR <= hunt->best[MOST_NAMED - 1].merit)
        return;
    const struct stock_table *tables = hunt->inquiry->world->stock;
    stock_list rows = stock_with(&tables[hunt->source], content);
    FOR_EACH (row, rows) {
        const npc_list *holders = map_get(&tables[hunt->source].holders, KEY(row->list));
        for (size_t i = 0; holders && i < holders->count; i++)
            add_offer(hunt, holders->items[i], chance * share_of(row) * (row->costs_tokens ? 0.01 : 1));
    }
    rows = hunt->source == WARES ? rows : stock_with(&tables[SHARED_LOOT], content);
    FOR_EACH (row, rows)
        if (depth < DEEPEST_REFERENCE)
            search(hunt, -(int32_t)row->list, chance * share_of(row), depth + 1);
}

/* Of a kind of goods, those are best that the asker has only just grown into. If a level is named,
 * no other will do. */
static double fitness_of(const struct inquiry *inquiry, const struct item *item)
{
    enum { ONE_GRADE = 10 };
    int level = inquiry->asker.level;
    int least = item->least_level ? item->least_level : MAX(item->level - ONE_GRADE, level);
    if (thing_asked(&inquiry->question, THING_NUMBER))
        return least > level ? 0 : pow(0.01, (double)(level - least) / ONE_GRADE);
    if (item->least_level > level || (item->classes && !(item->classes & mask_of(inquiry->asker.class_id))))
        return 0.05;
    if (question_has(&inquiry->question, "large") && item->level < ONE_GRADE)
        return 0.01;
    return item->least_level ? 1 / (1 + (level - item->least_level) / 30.0) : 1;
}

static void hunt_for_goods(struct hunt *hunt, const char *key)
{
    enum { WEAPON = 2, ARMOR = 4 };
    const struct goods *goods = goods_named(key);

    /* Every creature may drop some piece of gear, so naming one would mislead. */
    if (hunt->source != WARES && (goods->class_id == WEAPON || goods->class_id == ARMOR))
        return;
    FOR_EACH (item, hunt->inquiry->world->items) {
        if (!((*item)->sources >> hunt->source & 1) || !is_among_goods(*item, goods))
            continue;
        hunt->item = *item;
        hunt->fitness = fitness_of(hunt->inquiry, *item);
        search(hunt, (int32_t)(*item)->entry, 1, hunt->source == WARES ? 0 : DEEPEST_REFERENCE);
    }
}

static struct hunt hunt_in(const struct inquiry *inquiry, enum source source)
{
    struct hunt hunt = {inquiry, source, .fitness = 1};
    const struct question *question = &inquiry->question;
    if (question->subject && question->subject->kind == THING_ITEM) {
        FOR_EACH (thing, question->subject->things) {
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it walks past a list of one
            hunt.item = thing->item;

            search(&hunt, (int32_t)thing->id, 1, 0);
        }
    } else if (thing_asked(question, THING_GOODS) || question->term) {
        const char *key =
            thing_asked(question, THING_GOODS) ? thing_asked(question, THING_GOODS)->name : question->term;
        if (question_has(question, "empty") && IS_ONE_OF(key, "guns", "bows", "crossbows", "quivers"))
            key = text_equal(key, "guns") ? "bullets" : "arrows";
        hunt_for_goods(&hunt, key);
    }
    return hunt;
}

static void tell_offers(const struct inquiry *inquiry, struct answer *answer, const struct hunt *hunt)
{
    static const char *const topics[] = {[WARES] = "answer.seller",
                                         [LOOT] = "answer.dropper",
                                         [SKINS] = "answer.skinned",
                                         [NODES] = "answer.gathered"};
    const struct offer *first = hunt->best;
    if (!first->item)
        return;

    /* Those that are far worse than the best are no alternative. */
    for (const struct offer *offer = first;
         offer < first + MOST_NAMED && offer->item &&
         (offer->merit > first->merit / 10 || !isfinite(first->sighting.yards));
         offer++)
        answer_sighting(inquiry, answer, offer->sighting)->item = offer->item->entry;
    SAY(topics[hunt->source], {"item", answer_mention(inquiry, answer, item_thing(first->item))},
        {"npc", answer->rows.items[0].name},
        {"way", answer_way(inquiry, answer, first->sighting.npc->name, first->sighting.spot)},
        {"others", answer_others(inquiry, answer)});
}

/* From whichever of the sources is best. */
static void name_from(const struct inquiry *inquiry, struct answer *answer, unsigned sources)
{
    struct hunt best = {0};
    for (enum source source = 0; source < SHARED_LOOT; source++) {
        struct hunt hunt = sources >> source & 1 ? hunt_in(inquiry, source) : (struct hunt){0};
        if (hunt.best->merit > best.best->merit)
            best = hunt;
    }
    tell_offers(inquiry, answer, &best);
}

/* A vendor whose title has these words, such as "Emblem of Triumph Quartermaster". */
static struct sighting vendor_titled(const struct inquiry *inquiry, const char *words)
{
    struct sighting best = {0};
    npc_list vendors = world_servants(inquiry->world, "vendor");
    FOR_EACH (npc, vendors)
        if ((*npc)->title && strcasestr((*npc)->title, words))
            keep_nearer(&best, sight(inquiry, *npc, true));
    return best;
}

int name_sellers(const struct inquiry *inquiry, struct answer *answer)
{
    const struct thing *trade = thing_asked(&inquiry->question, THING_PROFESSION);
    if (!trade || thing_asked(&inquiry->question, THING_ITEM | THING_GOODS)) {
        name_from(inquiry, answer, 1U << WARES);
        return 0;
    }
    struct sighting vendor = vendor_titled(inquiry, arena_printf(inquiry->arena, "%s suppl", trade->name));
    if (vendor.npc)
        SAY("answer.service.any", {"npc", answer_sighting(inquiry, answer, vendor)->name},
            {"way", answer_way(inquiry, answer, vendor.npc->name, vendor.spot)});
    return 0;
}

/* What is in the asker's log and has no known source still has the quest's own mark. */
static int or_objective(const struct inquiry *inquiry, struct answer *answer)
{
    const struct thing *item = thing_asked(&inquiry->question, THING_ITEM);
    return !answer->text && item && !inquiry->within && is_wanted(&inquiry->log, *item)
               ? locate_objective(inquiry, answer)
               : 0;
}

int name_droppers(const struct inquiry *inquiry, struct answer *answer)
{
    name_from(inquiry, answer, 1U << LOOT | 1U << SKINS | 1U << NODES);
    return or_objective(inquiry, answer);
}

int name_any_source(const struct inquiry *inquiry, struct answer *answer)
{
    const struct thing *item = thing_asked(&inquiry->question, THING_ITEM);
    if (!item || !is_wanted(&inquiry->log, *item))
        name_from(inquiry, answer, 1U << WARES);
    if (!answer->text)
        name_from(inquiry, answer, ~0U);
    return or_objective(inquiry, answer);
}

int name_gathering(const struct inquiry *inquiry, struct answer *answer)
{
    enum { TRADE_GOODS = 7, CLOTH = 5 };
    const struct thing *item = thing_asked(&inquiry->question, THING_ITEM);
    bool is_gathered = !item || (item->item->class_id == TRADE_GOODS && item->item->subclass != CLOTH);
    name_from(inquiry, answer, 1U << SKINS | 1U << NODES | (is_gathered ? 0 : 1U << LOOT));
    return or_objective(inquiry, answer);
}

int name_token_takers(const struct inquiry *inquiry, struct answer *answer)
{
    struct thing item = inquiry->question.subject->things.items[0];
    struct sighting vendor = vendor_titled(inquiry, item.name);
    if (!vendor.npc)
        return name_taker(inquiry, answer);
    SAY("answer.tokens", {"npc", answer_sighting(inquiry, answer, vendor)->name},
        {"item", answer_mention(inquiry, answer, item)},
        {"way", answer_way(inquiry, answer, vendor.npc->name, vendor.spot)});
    return 0;
}

struct sighting source_near(const struct inquiry *inquiry, const struct item *item, const struct spot *spot)
{
    struct inquiry there = *inquiry;
    struct mention subject = {
        .kind = THING_ITEM,
        .things = {&(struct thing){THING_ITEM, item->entry, item->name, .item = item}, 1, 1}};
    there.question = (struct question){.subject = &subject};
    there.spot = spot;
    struct offer best = {0};
    for (enum source source = 0; source < SHARED_LOOT; source++) {
        struct offer offer = hunt_in(&there, source).best[0];
        best = offer.merit > best.merit ? offer : best;
    }
    return best.sighting;
}
