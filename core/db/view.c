#include "core/db/view.h"

#include <string.h>

void view_cut(struct view view, json_t *list)
{
    json_t *kept = json_array();
    for (size_t i = (size_t)view.offset; i < json_array_size(list) && (int64_t)i - view.offset < view.limit;
         i++)
        json_array_append(kept, json_array_get(list, i));
    json_array_clear(list);
    json_array_extend(list, kept);
    json_decref(kept);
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
