#include "tests/support/support.h"

#include <xxhash.h>

static const char *quoted(const char *text)
{
    AUTO_JSON json_t *string = json_string(text);
    size_t size = 6 * strlen(text) + 3;
    char *encoded = arena_alloc(&test_arena, size);
    json_dumpb(string, encoded, size - 1, JSON_ENCODE_ANY);
    return encoded;
}

uint32_t guid_of(const char *name)
{
    return XXH32(name, strlen(name), 0) | 1;
}

const char *character_json(uint32_t guid, const char *name, int race, bool is_bot)
{
    return format("{\"guid\":%u,\"name\":%s,\"race\":%d,\"class\":1,\"level\":20,\"bot\":%s}", guid,
                  quoted(name), race, is_bot ? "true" : "false");
}

const char *bot(const char *name)
{
    return character_json(guid_of(name), name, 2, true);
}

const char *human(const char *name)
{
    return character_json(guid_of(name), name, 1, false);
}

const char *creature(uint32_t entry, const char *name, int rank, int level)
{
    return format("{\"entry\":%u,\"name\":%s,\"rank\":%d,\"level\":%d}", entry, quoted(name), rank, level);
}

const char *place_json(int map, int instance, double x, double y)
{
    return format(
        "{\"map\":%d,\"instance\":%d,\"zone\":12,\"x\":%.2f,\"y\":%.2f,\"z\":5,\"name\":\"Fen Hollow\"}", map,
        instance, x, y);
}

const char *kill_json(const char *killer, const char *victim, const char *place)
{
    return format("{\"killer\":%s,\"victim\":%s,\"place\":%s}", killer, victim, place);
}

const char *death_json(const char *victim, const char *killer, const char *place)
{
    return format("{\"victim\":%s,\"killer\":%s,\"place\":%s}", victim, killer, place);
}

const char *with(const char *object, const char *member)
{
    return format("%.*s,%s}", (int)strlen(object) - 1, object, member);
}
