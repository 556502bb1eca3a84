#include "core/view.h"

#include <string.h>

/* Keeps `count` items from `first` on. */
static void keep(json_t *list, int64_t first, int64_t count)
{
    json_t *kept = json_array();
    for (int64_t i = first; i < first + count; i++)
        json_array_append(kept, json_array_get(list, (size_t)i));
    json_array_clear(list);
    json_array_extend(list, kept);
    json_decref(kept);
}

void view_cut(struct view view, json_t *list)
{
    int64_t left = (int64_t)json_array_size(list) - view.offset;
    keep(list, view.offset, MIN(left, view.limit));
}

void view_cut_from_end(struct view view, json_t *list)
{
    int64_t left = (int64_t)json_array_size(list) - view.offset, count = MIN(left, view.limit);
    keep(list, left - count, count);
}

json_t *json_at(const json_t *object, const char *path)
{
    size_t length = strcspn(path, ".");
    json_t *member = json_object_getn(object, path, length);
    return path[length] ? json_at(member, path + length + 1) : member;
}
