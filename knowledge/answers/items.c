/* What a creature drops or sells, and what an item costs, fetches and is for. */
#include "knowledge/answers/guide.h"

#include "knowledge/world/goods.h"

enum { MOST_ITEMS = 5, DEEPEST_REFERENCE = 3 };

struct find {
    const struct item *item;
    double merit;
};

typedef LIST_OF(struct find) find_list;

static bool is_asked_for(const struct inquiry *inquiry, const struct item *item)
{
    FOR_EACH (mention, inquiry->question.qualifiers)
        if (mention->kind == THING_ITEM ? !things_have(mention->things, THING_ITEM, item->entry)
                                        : mention->kind == THING_GOODS &&
                                              !is_among_goods(item, goods_named(mention->things.items->name)))
            return false;
    return true;
}

/* A player wants to hear of what is good and is found here, and not of what anything may drop. */
static void gather(const struct inquiry *inquiry, enum source source, uint32_t list, double chance,
                   bool is_own, int depth, find_list *finds)
{
    enum { FEW_HOLDERS = 6, QUEST_ITEM = 12 };
    const struct stock_table *tables = inquiry->world->stock;
    enum source referred = source == WARES ? WARES : SHARED_LOOT;
    stock_list rows = stock_of(&tables[depth ? referred : source], list);
    FOR_EACH (row, rows) {
        bool is_rare = is_own && stock_with(&tables[source], row->content).count <= FEW_HOLDERS;
        const struct item *item =
            row->content > 0 ? map_get(&inquiry->world->items_by_entry, KEY((uint64_t)row->content)) : NULL;
        if (row->content < 0 && depth < DEEPEST_REFERENCE)
            gather(inquiry, source, (uint32_t)-row->content, chance * share_of(row), is_rare, depth + 1,
                   finds);
        if (item && is_asked_for(inquiry, item))
            LIST_ADD(
                inquiry->arena, *finds,
                (struct find){item, (is_rare ? 1 + item->quality + (item->slot != 0) : 0) +
                                        (item->quality > 0) * 0.3 +
                                        2 * is_wanted(&inquiry->log, item_thing(item)) +
                                        chance * share_of(row) / (item->class_id == QUEST_ITEM ? 4 : 1)});
    }
}

static int by_merit(const void *left, const void *right)
{
    const struct find *a = left, *b = right;
    return a->merit != b->merit ? COMPARE(b->merit, a->merit) : COMPARE(a->item->entry, b->item->entry);
}

static const char *best_of(const struct inquiry *inquiry, struct answer *answer, find_list finds)
{
    LIST_SORT(finds, by_merit);
    thing_list items = {0};
    FOR_EACH (find, finds)
        LIST_ADD(inquiry->arena, items, item_thing(find->item));
    return answer_names(inquiry, answer, items, MOST_ITEMS);
}

/* The creature stays what "he" means, ahead of the items. */
static void tell_holdings(const struct inquiry *inquiry, struct answer *answer, enum source source,
                          const char *topic)
{
    FOR_EACH (thing, inquiry->question.subject->things) {
        find_list finds = {0};
        uint32_t list = source == LOOT                          ? thing->npc->loot_id
                        : thing->npc->services & SERVICE_VENDOR ? thing->npc->entry
                                                                : 0;
        if (list && !answer->text)
            gather(inquiry, source, list, 1, true, 0, &finds);
        const char *items = best_of(inquiry, answer, finds);
        if (items)
            SAY(topic, {"npc", answer_mention(inquiry, answer, *thing)}, {"items", items});
    }
}

int name_loot(const struct inquiry *inquiry, struct answer *answer)
{
    if (thing_asked(&inquiry->question, THING_CREATURE)) {
        tell_holdings(inquiry, answer, LOOT, "answer.loot");
        return 0;
    }
    const struct dungeon *dungeon = dungeon_in_question(inquiry);
    find_list finds = {0};
    for (size_t i = 0; dungeon && i < dungeon->bosses.count; i++)
        if (dungeon->bosses.items[i].npc && dungeon->bosses.items[i].npc->loot_id)
            gather(inquiry, LOOT, dungeon->bosses.items[i].npc->loot_id, 1, true, 0, &finds);
    const char *items = best_of(inquiry, answer, finds);
    if (items)
        SAY("answer.loot.dungeon", {"dungeon", answer_mention(inquiry, answer, dungeon_thing(dungeon))},
            {"items", items});
    return 0;
}

int name_wares(const struct inquiry *inquiry, struct answer *answer)
{
    tell_holdings(inquiry, answer, WARES, "answer.wares");
    return 0;
}

int tell_price(const struct inquiry *inquiry, struct answer *answer)
{
    struct answer sale = {0};
    TRY(name_sellers(inquiry, &sale));
    const struct thing *thing = first_thing(sale.spoken_of, THING_ITEM);
    const struct thing *asked = thing_asked(&inquiry->question, THING_ITEM);

    /* With no row, since players' prices are not known. */
    if (!thing && asked && asked->item->worth && !inquiry->within)
        SAY("answer.price.none", {"item", answer_mention(inquiry, answer, *asked)},
            {"price", line_money(inquiry->arena, asked->item->worth)});
    if (!thing)
        return 0;
    stock_list rows = stock_with(&inquiry->world->stock[WARES], (int32_t)thing->id);
    bool is_for_money = false;
    FOR_EACH (row, rows)
        is_for_money |= !row->costs_tokens;
    if (!thing->item->price || !is_for_money)
        return 0;
    answer_name(inquiry, answer, *thing);
    SAY(thing->item->lot > 1 ? "answer.price.lot" : "answer.price", {"item", thing->name},
        {"price", line_money(inquiry->arena, thing->item->price)},
        {"number", figure(inquiry, thing->item->lot)},
        {"npc", answer_mention(inquiry, answer, sale.spoken_of.items[0])});
    return 0;
}

int tell_worth(const struct inquiry *inquiry, struct answer *answer)
{
    struct thing thing = inquiry->question.subject->things.items[0];
    const struct thing *count = thing_asked(&inquiry->question, THING_NUMBER);
    int64_t worth = thing.item->worth;
    SAY(!worth  ? "answer.worth.none"
        : count ? "answer.worth.many"
                : "answer.worth",
        {"item", answer_name(inquiry, answer, thing)}, {"price", line_money(inquiry->arena, worth)},
        {"number", count ? count->name : NULL},
        {"total", line_money(inquiry->arena, count ? worth * count->id : 0)});
    return 0;
}

int describe_item(const struct inquiry *inquiry, struct answer *answer)
{
    struct thing thing = inquiry->question.subject->things.items[0];
    const struct item *item = thing.item;
    const char *facts =
        WORDS(item->least_level > 1 ? "answer.item.level" : "answer.item.any_level",
              {"item", answer_name(inquiry, answer, thing)}, {"level", figure(inquiry, item->least_level)});
    answer_both(inquiry, answer, lore_of(item->name), facts);
    return 0;
}

int tell_use(const struct inquiry *inquiry, struct answer *answer)
{
    struct thing thing = inquiry->question.subject->things.items[0];
    thing_list quests = {0};
    for (int is_in_log = 1; is_in_log >= 0; is_in_log--)
        FOR_EACH (quest, inquiry->world->quests)
            if ((quest_wants(*quest, thing) || thing.item->starts_quest == (*quest)->id) &&
                !(*quest)->is_defunct && quest_admits(*quest, &inquiry->asker) &&
                is_wanted(&inquiry->log, quest_thing(*quest)) == is_in_log)
                LIST_ADD(inquiry->arena, quests, quest_thing(*quest));
    const char *titles = answer_names(inquiry, answer, quests, 3);
    if (titles)
        SAY(thing.item->starts_quest ? "answer.use.starts" : "answer.use",
            {"item", answer_mention(inquiry, answer, thing)}, {"quests", titles});
    return 0;
}
