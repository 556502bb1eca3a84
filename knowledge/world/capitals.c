#include "knowledge/world/capitals.h"

/* The boxes are estimated from where each city's NPCs stand. A height keeps out what lies above or below. */
const struct capital capitals[CAPITAL_COUNT + 1] = {
    {"Stormwind", "map 0, x -9100..-7950, y 200..1450", 1519, ALLIANCE},
    {"Ironforge", "map 0, x -5100..-4550, y -1350..-800, z 470..560", 1537, ALLIANCE},
    {"Darnassus", "map 1, x 9550..10250, y 2100..2750", 1657, ALLIANCE},
    {"Exodar", "map 530, x -4320..-3600, y -12000..-11280, z -300..100", 3557, ALLIANCE},
    {"Orgrimmar", "map 1, x 1400..2200, y -4900..-4050", 1637, HORDE},
    {"Thunder Bluff", "map 1, x -1500..-900, y -330..330, z 90..300", 1638, HORDE},
    {"Undercity", "map 0, x 1230..1880, y 0..480, z -150..30", 1497, HORDE},
    {"Silvermoon", "map 530, x 9400..10100, y -7620..-7000", 3487, HORDE},
    {"Shattrath", "map 530, x -2350..-1550, y 5100..5850", 3703, NO_FACTION},
    {"Dalaran", "map 571, x 5550..6050, y 350..950, z 550..999", 4395, NO_FACTION},
    {0},
};

size_t capital_of(int race)
{
    enum {
        STORMWIND,
        IRONFORGE,
        DARNASSUS,
        EXODAR,
        ORGRIMMAR,
        THUNDER_BLUFF,
        UNDERCITY,
        SILVERMOON,
        SHATTRATH
    };
    static const size_t by_race[] = {SHATTRATH,     STORMWIND, ORGRIMMAR, IRONFORGE, DARNASSUS,  UNDERCITY,
                                     THUNDER_BLUFF, IRONFORGE, ORGRIMMAR, SHATTRATH, SILVERMOON, EXODAR};
    static const size_t by_faction[] = {
        [NO_FACTION] = SHATTRATH, [ALLIANCE] = STORMWIND, [HORDE] = ORGRIMMAR};
    bool has_own = (size_t)race < COUNT_OF(by_race) && by_race[race] != SHATTRATH;
    return has_own ? by_race[race] : by_faction[faction_of(race)];
}
