#include "core/ids.h"

#include "core/text.h"

#include <inttypes.h>

bool ids_have(id_list ids, uint64_t id)
{
    FOR_EACH (known, ids)
        if (*known == id)
            return true;
    return false;
}

void ids_add_once(struct arena *arena, id_list *ids, uint64_t id)
{
    if (!ids_have(*ids, id))
        LIST_ADD(arena, *ids, id);
}

const char *ids_to_text(struct arena *arena, id_list ids)
{
    struct text text = {.arena = arena};
    FOR_EACH (id, ids)
        text_addf(&text, "%s%" PRIu64, text.length ? "," : "", *id);
    return text_string(&text);
}

id_list ids_from_text(struct arena *arena, const char *text)
{
    id_list ids = {0};
    for (char *end; text && *text; text = *end ? end + 1 : end)
        LIST_ADD(arena, ids, strtoull(text, &end, 10));
    return ids;
}

static int ascending(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

void ids_sort(id_list ids)
{
    LIST_SORT(ids, ascending);
}

bool sorted_ids_have(id_list ids, uint64_t id)
{
    return ids.count && bsearch(&id, ids.items, ids.count, sizeof id, ascending);
}
