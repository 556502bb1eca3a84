#include "handlers/raid/raids.h"

#include "core/embedded.h"
#include "core/file.h"
#include "knowledge/stories/episode.h"

#include <inttypes.h>
#include <math.h>

enum { LARGEST_FILE = 64 * 1024, MOST_FILES = 200, MOST_HOSTS = 20, LONGEST_HOST_NAME = 60 };
enum { WORLD_EDGE = 17066, SHORTEST_MARCH = 20, LONGEST_MARCH = 250 }; /* yards */

static int read_point(const json_t *point, const char *key, struct spot *spot)
{
    double x, y, z;
    if (json_unpack((json_t *)point, "[FFF!]", &x, &y, &z) < 0 ||
        fmax(fmax(fabs(x), fabs(y)), fabs(z)) > WORLD_EDGE)
        return errorf(-EBADMSG, "%s: expected [x, y, z], as .gps shows them", key);
    *spot = (struct spot){(float)x, (float)y, (float)z};
    return 0;
}

static bool is_entry(const json_t *entry)
{
    return json_integer_value(entry) > 0 && json_integer_value(entry) <= INT32_MAX;
}

static int read_host(struct arena *arena, json_t *fields, struct host *host)
{
    json_error_t error;
    json_t *raiders, *leader, *entry;
    size_t i;
    if (json_unpack_ex(fields, &error, JSON_STRICT, "{s:s, s:o, s:o}", "name", &host->name, "raiders",
                       &raiders, "leader", &leader) < 0)
        return errorf(-EBADMSG, "%s; it has name, raiders and leader", error.text);
    host->name = text_trim(text_plain(arena, host->name));
    if (!*host->name || text_characters(host->name) > LONGEST_HOST_NAME)
        return errorf(-EBADMSG, "name: expected 1 to %d characters", LONGEST_HOST_NAME);
    json_array_foreach (raiders, i, entry)
        if (is_entry(entry))
            LIST_ADD(arena, host->raiders, (uint64_t)json_integer_value(entry));
    if (!host->raiders.count || host->raiders.count != json_array_size(raiders) ||
        host->raiders.count > MOST_RAIDER_KINDS)
        return errorf(-EBADMSG, "raiders: expected a list of 1 to %d creature entries", MOST_RAIDER_KINDS);
    host->leader = (uint32_t)json_integer_value(leader);
    return is_entry(leader) ? 0 : errorf(-EBADMSG, "leader: expected a creature's entry");
}

static int read_raid(struct arena *arena, const char *text, struct raid *raid)
{
    json_error_t error;
    AUTO_JSON json_t *fields = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (!fields)
        return errorf(-EBADMSG, "line %d, column %d: %s", error.line, error.column, error.text);
    json_t *gate, *camp, *hosts, *host;
    const char *side;
    json_int_t waves = 3, size = 4;
    if (json_unpack_ex(fields, &error, JSON_STRICT, "{s:s, s:s, s:o, s:o, s:o, s?I, s?I}", "town",
                       &raid->town, "side", &side, "gate", &gate, "camp", &camp, "hosts", &hosts, "waves",
                       &waves, "wave_size", &size) < 0)
        return errorf(-EBADMSG,
                      "%s; a raid has town, side, gate, camp and hosts, and may have waves and wave_size",
                      error.text);
    raid->town = text_trim(text_plain(arena, raid->town));
    side = text_key(arena, side);
    raid->side = text_equal(side, "alliance") ? ALLIANCE : text_equal(side, "horde") ? HORDE : NO_FACTION;
    if (!raid->side && !text_equal(side, "both"))
        return errorf(-EBADMSG, "side: expected alliance, horde or both");
    if (MIN(waves, size) < 1 || MAX(waves, size) >= MOST_STORY_CREATURES ||
        waves * size >= MOST_STORY_CREATURES)
        return errorf(-EBADMSG, "waves times wave_size must be from 1 to %d", MOST_STORY_CREATURES - 1);
    raid->waves = (int)waves;
    raid->wave_size = (int)size;

    TRY(read_point(gate, "gate", &raid->gate));
    TRY(read_point(camp, "camp", &raid->camp));
    double march = hypotf(raid->gate.x - raid->camp.x, raid->gate.y - raid->camp.y);
    if (march < SHORTEST_MARCH || march > LONGEST_MARCH)
        return errorf(-EBADMSG, "the camp is %.0f yards from the gate, and must be %d to %d", march,
                      SHORTEST_MARCH, LONGEST_MARCH);
    if (!json_array_size(hosts) || json_array_size(hosts) > MOST_HOSTS)
        return errorf(-EBADMSG, "hosts: expected a list of 1 to %d", MOST_HOSTS);
    size_t i;
    json_array_foreach (hosts, i, host) {
        LIST_ADD(arena, raid->hosts, (struct host){0});
        if (read_host(arena, host, &LIST_LAST(raid->hosts)) < 0)
            return errorf(-EBADMSG, "hosts[%zu]: %s", i, error_message());
    }
    return 0;
}

/* `text` is NULL if the file could not be read. */
static void add_raid(struct arena *arena, const char *file, const char *text, raid_list *raids)
{
    struct raid raid = {file};
    if (!text || read_raid(arena, text, &raid) < 0)
        raid = (struct raid){file, text_plain(arena, error_message())};
    FOR_EACH (other, *raids) {
        if (raid.town && other->town &&
            text_equal(text_key(arena, other->town), text_key(arena, raid.town))) {
            *other = raid;
            return;
        }
    }
    LIST_ADD(arena, *raids, raid);
}

int raids_load(struct arena *arena, const struct settings *settings, raid_list *raids)
{
    *raids = (raid_list){0};
    FOR_EACH_EMBEDDED (file, "handlers/raid/raids/*.json")
        add_raid(arena, strrchr(file->path, '/') + 1, file->text, raids);
    string_list paths = {0};
    const char *folder = settings_folder(arena, settings, SETTING_NAMED(raid, folder));
    if (folder && folder_files(arena, folder, ".json", &paths) < 0)
        return errorf(-EIO, "raid.folder: %s", error_message());
    if (paths.count > MOST_FILES)
        return errorf(-EBADMSG, "%s has more than %d raids", folder, MOST_FILES);
    FOR_EACH (path, paths) {
        char *text;
        add_raid(arena, *path, file_read_text(arena, *path, LARGEST_FILE, &text) < 0 ? NULL : text, raids);
    }
    return 0;
}

/* A rare or an elite would carry a bounty, and one that the town's side cannot attack could not be beaten. */
static int check_creature(const struct world *world, const struct raid *raid, uint64_t entry)
{
    enum { HUMAN = 1, ORC = 2 };
    const struct npc *npc = map_get(&world->npcs_by_entry, KEY(entry));
    uint32_t defenders =
        (raid->side == HORDE ? 0 : mask_of(HUMAN)) | (raid->side == ALLIANCE ? 0 : mask_of(ORC));
    const char *flaw = !npc                            ? "is not in the world database"
                       : npc->rank != RANK_NORMAL      ? "is a rare or an elite"
                       : npc->allied_races & defenders ? "is a friend of the town's side"
                                                       : NULL;
    return flaw ? errorf(-ESRCH, "%s: creature %" PRIu64 " %s", raid->file, entry, flaw) : npc->level;
}

int host_level(const struct world *world, const struct raid *raid, const struct host *host)
{
    int sum = 0;
    TRY(check_creature(world, raid, host->leader));
    FOR_EACH (entry, host->raiders) {
        int level = check_creature(world, raid, *entry);
        TRY(level);
        sum += level;
    }
    return sum / (int)MAX(host->raiders.count, (size_t)1);
}
