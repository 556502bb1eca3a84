#include "knowledge/world/geography.h"

#include <math.h>

enum { SQUARE_YARDS = 300 };
enum { EASTERN_KINGDOMS = 0, KALIMDOR = 1, OUTLAND = 530, NORTHREND = 571, EBON_HOLD = 609 };

struct landmark {
    float x, y;
    const struct zone *zone;
};

typedef LIST_OF(struct landmark) landmark_list;

const struct zone *zone_with_id(const struct geography *geography, uint32_t area)
{
    return area ? map_get(&geography->zones, KEY(area)) : NULL;
}

struct spot middle_of(const struct city *city)
{
    return (struct spot){.x = (float)(city->axes[0].least + city->axes[0].most) / 2,
                         .y = (float)(city->axes[1].least + city->axes[1].most) / 2,
                         .z = NAN,
                         .map = (uint16_t)city->map};
}

struct spot home_of(const struct geography *geography, int race)
{
    return middle_of(&geography->cities[capital_of(race)]);
}

static struct map_key square_at(uint32_t map, float x, float y)
{
    return PAIR_KEY(map, (uint64_t)(uint32_t)lroundf(floorf(x / SQUARE_YARDS)) << 32 |
                             (uint32_t)lroundf(floorf(y / SQUARE_YARDS)));
}

static bool frames_it(const struct zone_frame *frame, struct spot spot)
{
    return frame->map == spot.map && spot.x > frame->south && spot.x < frame->north && spot.y > frame->east &&
           spot.y < frame->west;
}

bool is_on_map_of(const struct zone *zone, struct spot spot)
{
    FOR_EACH (frame, zone->frames)
        if (frames_it(frame, spot))
            return true;
    return false;
}

bool is_capital(const struct zone *zone)
{
    for (size_t i = 0; i < CAPITAL_COUNT; i++)
        if (capitals[i].zone == zone->id)
            return true;
    return false;
}

struct loading {
    struct arena *arena;
    struct geography *geography;
};

static void take_landmark(void *context, const struct row *row)
{
    struct loading *loading = context;
    struct spot spot = {
        .map = (uint16_t)row_uint(row, 1), .x = (float)row_real(row, 2), .y = (float)row_real(row, 3)};
    uint64_t frame_id = row_uint(row, 0);
    FOR_EACH (frame, loading->geography->frames) {
        if (frame->id != frame_id || !frames_it(frame, spot) || is_capital(frame->zone))
            continue;
        landmark_list *square = map_ensure(loading->arena, &loading->geography->landmarks,
                                           square_at(spot.map, spot.x, spot.y), sizeof *square);
        LIST_ADD(loading->arena, *square, (struct landmark){spot.x, spot.y, frame->zone});
    }
}

int geography_load_landmarks(struct db *world, struct arena *arena, struct geography *geography)
{
    if (!geography->has_files)
        return 0;
    struct loading loading = {arena, geography};
    int r = db_scan(
        world, take_landmark, &loading,
        "SELECT DISTINCT poi.WorldMapAreaId, poi.MapID, points.X, points.Y FROM quest_poi poi"
        " JOIN quest_template quest ON quest.ID = poi.QuestID AND QuestSortID <> 0" /* no test quests */
        " JOIN quest_poi_points points ON points.QuestID = poi.QuestID AND points.Idx1 = poi.id");
    return r == -ENOENT ? 0 : r;
}

static const struct capital *capital_at(const struct geography *geography, struct spot spot)
{
    const float position[AXES] = {spot.x, spot.y, spot.z};
    for (size_t i = 0; i < CAPITAL_COUNT; i++) {
        const struct city *city = &geography->cities[i];
        bool inside = city->map == spot.map && !spot.zone;
        for (size_t axis = 0; inside && axis < AXES; axis++)
            inside = !city->axes[axis].limited ||
                     (position[axis] >= city->axes[axis].least && position[axis] <= city->axes[axis].most);
        if (inside || capitals[i].zone == spot.zone)
            return &capitals[i];
    }
    return NULL;
}

enum { MOST_CANDIDATES = 8 };

struct candidate {
    const struct zone *zone;
    float square_yards; /* to its nearest landmark */
};

static void meet_landmarks(const landmark_list *square, struct spot spot, struct candidate *candidates,
                           size_t count)
{
    FOR_EACH (landmark, *square) {
        float dx = landmark->x - spot.x, dy = landmark->y - spot.y;
        for (size_t i = 0; i < count; i++)
            if (candidates[i].zone == landmark->zone)
                candidates[i].square_yards = MIN(candidates[i].square_yards, dx * dx + dy * dy);
    }
}

/* Near a border, or far from any landmark, silence is better than a guess. */
static const struct zone *clearly_nearest(const struct candidate *candidates, size_t count)
{
    const struct candidate *nearest = candidates;
    for (size_t i = 1; i < count; i++)
        if (candidates[i].square_yards < nearest->square_yards)
            nearest = &candidates[i];
    double yards = sqrtf(nearest->square_yards);
    for (size_t i = 0; i < count; i++)
        if (&candidates[i] != nearest && sqrtf(candidates[i].square_yards) < 2.5 * yards + 30)
            return NULL;
    return yards < 400 ? nearest->zone : NULL;
}

const struct zone *zone_at(const struct geography *geography, struct spot spot)
{
    const struct capital *capital = capital_at(geography, spot);
    if (spot.zone || capital)
        return zone_with_id(geography, spot.zone ? spot.zone : capital->zone);

    struct candidate candidates[MOST_CANDIDATES] = {0};
    size_t count = 0;
    FOR_EACH (frame, geography->frames)
        if (frames_it(frame, spot) && !is_capital(frame->zone) && count < MOST_CANDIDATES)
            candidates[count++] = (struct candidate){frame->zone, INFINITY};
    if (count <= 1)
        return candidates[0].zone;

    for (int north = -1; north <= 1; north++) {
        for (int west = -1; west <= 1; west++) {
            const landmark_list *square =
                map_get(&geography->landmarks, square_at(spot.map, spot.x + (float)(north * SQUARE_YARDS),
                                                         spot.y + (float)(west * SQUARE_YARDS)));
            if (square)
                meet_landmarks(square, spot, candidates, count);
        }
    }
    return clearly_nearest(candidates, count);
}

bool is_in_zone(const struct geography *geography, struct spot spot, const struct zone *zone)
{
    bool may_be = spot.zone || is_capital(zone) || is_on_map_of(zone, spot);
    return may_be && spot.map == zone->map && zone_at(geography, spot) == zone;
}

const char *place_name(const struct geography *geography, struct spot spot)
{
    const struct game_map *map = map_get(&geography->maps, KEY(spot.map));
    if (map && map->is_instance)
        return map->name;
    const struct zone *zone = zone_at(geography, spot);
    return zone ? zone->name : NULL;
}

bool is_enemy_ground(const struct geography *geography, struct spot spot, enum faction faction)
{
    const struct capital *capital = capital_at(geography, spot);
    const struct zone *zone = capital ? NULL : zone_at(geography, spot);
    enum faction owner = capital ? capital->faction : zone ? zone->faction : NO_FACTION;
    return owner != NO_FACTION && owner != faction;
}

bool is_open_world(struct spot spot)
{
    return spot.map == EASTERN_KINGDOMS || spot.map == KALIMDOR || spot.map == OUTLAND ||
           spot.map == NORTHREND;
}

bool is_shut_off(struct spot spot)
{
    return spot.map == EBON_HOLD;
}

/* Outland's map also holds the homelands of the draenei and the blood elves, with no way between them. */
static int island_of(struct spot spot)
{
    return spot.map != OUTLAND || spot.y > -3000 ? 0 : spot.x < 3000 ? 1 : 2;
}

const char *continent_name(const struct geography *geography, struct spot spot)
{
    const struct game_map *map = map_get(&geography->maps, KEY(spot.map));
    return map && !island_of(spot) ? map->name : NULL;
}

bool is_same_land(struct spot a, struct spot b)
{
    return a.map == b.map && island_of(a) == island_of(b);
}

double spot_distance(struct spot a, struct spot b)
{
    double dx = a.x - b.x, dy = a.y - b.y, dz = isnan(a.z - b.z) ? 0 : a.z - b.z;
    return is_same_land(a, b) ? sqrt(dx * dx + dy * dy + dz * dz) : INFINITY;
}
