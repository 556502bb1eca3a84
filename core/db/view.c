#include "core/db/view.h"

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
