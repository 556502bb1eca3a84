#include "knowledge/world/goods.h"

enum {
    CONSUMABLE,
    CONTAINER,
    WEAPON,
    GEM,
    ARMOR,
    PROJECTILE = 6,
    TRADE,
    RECIPE = 9,
    QUIVER = 11,
    OTHER = 15,
    GLYPH
};
enum { FOOD_AND_DRINK = 5 };

#define OF(number) (1U << (number))

static const char *const drinks[] = {" Water", "Milk", "Juice", "Nectar", " Dew", " Tea", "Whey", NULL};
static const char *const spirits[] = {" Ale",  "Beer",  "Wine", "Stout", "Bourbon", "of Mead", " Port",
                                      "Pinot", "Lager", "Brew", " Rum",  "Grog",    NULL};

static const struct goods all_goods[] = {
    {"bags", CONTAINER, OF(0)},
    {"quivers", QUIVER},
    {"food", CONSUMABLE, OF(FOOD_AND_DRINK)},
    {"bread", CONSUMABLE, OF(FOOD_AND_DRINK), 0, STRINGS("Bread")},
    {"meat", CONSUMABLE, OF(FOOD_AND_DRINK), 0,
     STRINGS("Meat", "Jerky", "Mutton", "Shank", "Steak", "Quail", "Venison", "Ribs")},
    {"cheese", CONSUMABLE, OF(FOOD_AND_DRINK), 0,
     STRINGS("Cheese", "Dalaran Sharp", "Bleu", "Brie", "Swiss", "Cheddar", "Dwarven Mild")},
    {"fruit", CONSUMABLE, OF(FOOD_AND_DRINK), 0,
     STRINGS("Apple", "Watermelon", "Pumpkin", "Berries", "Plantains", "Abim Banana")},
    {"drink", CONSUMABLE, OF(FOOD_AND_DRINK)},
    {"booze", CONSUMABLE, OF(FOOD_AND_DRINK) | OF(8), 0, spirits},
    {"arrows", PROJECTILE, OF(2)},
    {"bullets", PROJECTILE, OF(3)},
    {"ammo", PROJECTILE},
    {"potions", CONSUMABLE, OF(1)},
    {"healing potions", CONSUMABLE, OF(1), 0, STRINGS("Healing")},
    {"mana potions", CONSUMABLE, OF(1), 0, STRINGS("Mana")},
    {"bandages", CONSUMABLE, OF(7)},
    {"reagents", OTHER, OF(1)},
    {"poisons", CONSUMABLE, OF(8), 0, STRINGS("Poison")},
    {"thread", TRADE, 0, 0, STRINGS("Thread")},
    {"vials", TRADE, 0, 0, STRINGS("Vial")},
    {"dye", TRADE, 0, 0, STRINGS(" Dye")},
    {"flux", TRADE, 0, 0, STRINGS("Flux")},
    {"bait", CONSUMABLE, 0, 0, STRINGS("Bauble", "Nightcrawlers", "Fish Attractor")},
    {"fishing poles", WEAPON, OF(20)},
    {"mounts", OTHER, OF(5)},
    {"companions", OTHER, OF(2)},
    {"tabards", ARMOR, 0, OF(19)},
    {"recipes", RECIPE},
    {"gems", GEM},
    {"glyphs", GLYPH},
    {"herbs", TRADE, OF(9)},
    {"ore", TRADE, OF(7), 0, STRINGS(" Ore")},
    {"cloth", TRADE, OF(5), 0, STRINGS("Cloth")},
    {"leather", TRADE, OF(6), 0, STRINGS("Leather", "Hide")},
    {"weapons", WEAPON, ~(OF(14) | OF(20))},
    {"swords", WEAPON, OF(7) | OF(8), .lesson = 201},
    {"great swords", WEAPON, OF(8), .lesson = 202},
    {"axes", WEAPON, OF(0) | OF(1), .lesson = 196},
    {"great axes", WEAPON, OF(1), .lesson = 197},
    {"maces", WEAPON, OF(4) | OF(5), .lesson = 198},
    {"great maces", WEAPON, OF(5), .lesson = 199},
    {"daggers", WEAPON, OF(15), .lesson = 1180},
    {"staves", WEAPON, OF(10), .lesson = 227},
    {"polearms", WEAPON, OF(6), .lesson = 200},
    {"fist weapons", WEAPON, OF(13), .lesson = 15590},
    {"bows", WEAPON, OF(2), .lesson = 264},
    {"crossbows", WEAPON, OF(18), .lesson = 5011},
    {"guns", WEAPON, OF(3), .lesson = 266},
    {"thrown", WEAPON, OF(16), .lesson = 2567},
    {"wands", WEAPON, OF(19)},
    {"shields", ARMOR, OF(6)},
    {"armor", ARMOR, OF(1) | OF(2) | OF(3) | OF(4)},
    {"cloth armor", ARMOR, OF(1)},
    {"leather armor", ARMOR, OF(2)},
    {"mail armor", ARMOR, OF(3)},
    {"plate armor", ARMOR, OF(4)},
    {"helmets", ARMOR, 0, OF(1)},
    {"necklaces", ARMOR, 0, OF(2)},
    {"shoulders", ARMOR, 0, OF(3)},
    {"belts", ARMOR, 0, OF(6)},
    {"boots", ARMOR, 0, OF(8)},
    {"gloves", ARMOR, 0, OF(10)},
    {"rings", ARMOR, 0, OF(11)},
    {"trinkets", ARMOR, 0, OF(12)},
    {"cloaks", ARMOR, 0, OF(16)},
};

const struct goods *goods_named(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(all_goods); i++)
        if (text_equal(all_goods[i].key, key))
            return &all_goods[i];
    return NULL;
}

bool is_among_goods(const struct item *item, const struct goods *goods)
{
    if (item->class_id != goods->class_id ||
        (goods->subclasses && !(goods->subclasses & OF(item->subclass % 32))) ||
        (goods->slots && !(goods->slots & OF(item->slot % 32))))
        return false;
    if (goods->words)
        return contains_any(item->name, goods->words);
    if (item->class_id != CONSUMABLE || item->subclass != FOOD_AND_DRINK)
        return true;

    /* The game files food, drink and spirits together. */
    bool is_drink =
        item->is_drink || (contains_any(item->name, drinks) && !CONTAINS(item->name, "Watermelon"));
    return text_equal(goods->key, "drink") ? is_drink : !is_drink && !contains_any(item->name, spirits);
}
