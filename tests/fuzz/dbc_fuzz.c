/* The five DBC files, one after the other with a mark between them, and then questions about places. */
#include "knowledge/world/hostility.h"
#include "knowledge/world/peoples.h"
#include "pipeline/event.h"
#include "tests/fuzz/fuzz.h"

#include <endian.h>
#include <math.h>

#define NEXT_FILE "NEXT"

enum { AREAS = 36, MAPS = 66, FRAMES = 11, FACTIONS = 14, RACES = 69 };

static const char strings[] = "\0Thistledown Vale\0Tallowmere\0The Sunken Stair";
enum { VALE = 1, TOWN = 18, STAIR = 29 };

/* Floats, as their bits. */
#define THOUSAND 0x447a0000U
#define MINUS_THOUSAND 0xc47a0000U

static void add_word(struct text *seed, size_t value)
{
    uint32_t word = htole32((uint32_t)value);
    text_add_bytes(seed, (const char *)&word, sizeof word);
}

static void add_file(struct text *seed, const uint32_t *records, size_t count, size_t width)
{
    text_add(seed, seed->length ? NEXT_FILE "WDBC" : "WDBC");
    const size_t header[] = {count, width, 4 * width, sizeof strings};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        add_word(seed, header[i]);
    for (size_t i = 0; i < count * width; i++)
        add_word(seed, records[i]);
    text_add_bytes(seed, strings, sizeof strings);
}

void fuzz_begin(void)
{
    static const uint32_t areas[][AREAS] = {
        {1, [11] = VALE, [28] = 2}, {2, 0, 1, [12] = TOWN}, {3, [11] = STAIR, [28] = 4}};
    static const uint32_t maps[][MAPS] = {{0, [5] = VALE}, {1, 0, 1, [5] = STAIR, [60] = THOUSAND}};
    static const uint32_t frames[][FRAMES] = {
        {1, 0, 1, 0, THOUSAND, MINUS_THOUSAND, THOUSAND, MINUS_THOUSAND},
        {2, 0, 3, 0, THOUSAND, 0, THOUSAND, 0}};
    static const uint32_t factions[][FACTIONS] = {{1, 1, 0, 3, 2, 12}, {2, 2, 0, 5, 4, 10, 1, [10] = 2}};
    static const uint32_t races[][RACES] = {{1, 0, 1, [7] = 7, [14] = VALE}, {9, 0, 2, [7] = 1, [14] = TOWN}};
    struct text seed = {.arena = &fuzz_arena};
    add_file(&seed, (const void *)areas, COUNT_OF(areas), AREAS);
    add_file(&seed, (const void *)maps, COUNT_OF(maps), MAPS);
    add_file(&seed, (const void *)frames, COUNT_OF(frames), FRAMES);
    add_file(&seed, (const void *)factions, COUNT_OF(factions), FACTIONS);
    add_file(&seed, (const void *)races, COUNT_OF(races), RACES);
    fuzz_seed("five-files", seed.bytes, seed.length);
}

static void check_spot(const struct geography *geography, struct spot spot)
{
    const char *place = place_name(geography, spot), *continent = continent_name(geography, spot);
    EXPECT((!place || text_is_utf8(place)) && (!continent || text_is_utf8(continent)));
    const struct zone *zone = zone_at(geography, spot);
    EXPECT(!zone || zone->map != spot.map || is_in_zone(geography, spot, zone));
    EXPECT(!is_enemy_ground(geography, spot, ALLIANCE) || !is_enemy_ground(geography, spot, HORDE));
}

static void check_geography(const struct geography *geography)
{
    FOR_EACH (site, geography->sites)
        EXPECT(text_is_utf8((*site)->name) && (!(*site)->zone || (*site)->zone->name));
    for (uint16_t id = 0; id < 4; id++) {
        check_spot(geography, (struct spot){.x = 500, .y = -500, .map = id});
        check_spot(geography, (struct spot){.x = 500, .y = 500, .zone = id});
        const struct game_map *map = map_get(&geography->maps, KEY(id));
        if (!map || !map->has_entrance)
            continue;
        /* Dungeons are sorted by how far away they are. */
        EXPECT(!isnan(spot_distance(map->entrance, (struct spot){.map = map->entrance.map})));
        check_spot(geography, map->entrance);
    }
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    static const char *const names[] = {"dbc/AreaTable.dbc", "dbc/Map.dbc", "dbc/WorldMapArea.dbc",
                                        "dbc/FactionTemplate.dbc", "dbc/ChrRaces.dbc"};
    const char *rest = bytes, *end = bytes + length;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *mark = memmem(rest, (size_t)(end - rest), NEXT_FILE, strlen(NEXT_FILE));
        fuzz_file(arena, names[i], rest, (size_t)((mark ? mark : end) - rest));
        rest = mark ? mark + strlen(NEXT_FILE) : end;
    }
    struct geography geography;
    if (is_refusal(geography_read_files(arena, fuzz_folder, &geography)))
        EXPECT(strstr(error_message(), ".dbc"));
    else
        check_geography(&geography);

    races_load(is_refusal(races_check_file(fuzz_folder)) ? "" : fuzz_folder);
    uint32_t known = 0;
    for (int race = 1; race <= LAST_RACE_OR_CLASS; race++) {
        EXPECT(*race_name(race) && text_is_utf8(race_name(race)));
        known |= faction_template_of(race) ? 1U << (race - 1) : 0;
    }
    EXPECT(text_equal(race_name(1), "human") && faction_of(1) == ALLIANCE);

    struct map templates = {0};
    if (!is_refusal(hostility_read_file(arena, fuzz_folder, &templates)))
        for (uint32_t id = 0; id < 4; id++)
            EXPECT(map_get(&templates, KEY(id)) ? (races_allied_with(&templates, id) & ~known) == 0
                                                : races_attacked_by(&templates, id) == UINT32_MAX);
}
