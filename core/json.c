#include "core/json.h"

#include <string.h>

json_t *json_time(const char *datetime)
{
    return json_sprintf("%.10sT%sZ", datetime, datetime + sizeof "YYYY-MM-DD");
}

const char *json_text(struct arena *arena, const json_t *value)
{
    const size_t flags = JSON_COMPACT | JSON_ENCODE_ANY;
    size_t length = json_dumpb(value, NULL, 0, flags);
    char *text = arena_alloc(arena, length + 1);
    json_dumpb(value, text, length, flags);
    return text;
}

json_t *json_at(const json_t *object, const char *path)
{
    size_t length = strcspn(path, ".");
    json_t *member = json_object_getn(object, path, length);
    return path[length] ? json_at(member, path + length + 1) : member;
}

const char *json_string_at(const json_t *object, const char *path)
{
    return json_string_value(json_at(object, path));
}
