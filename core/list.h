/* Arrays that grow in an arena. A zeroed list is empty. Growing moves the items. */
#pragma once

#include "core/arena.h"

#include <stdlib.h>
#include <string.h>

#define LIST_OF(type)            \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

static inline void *list_make_room(struct arena *arena, void *items, size_t count, size_t *capacity,
                                   size_t item_size)
{
    if (items && count < *capacity)
        return items;
    *capacity = MAX(2 * count, (size_t)8);
    void *larger = arena_alloc(arena, *capacity * item_size);
    return items ? memcpy(larger, items, count * item_size) : larger;
}

#define LIST_ITEM_SIZE(list) sizeof(__typeof__(*(list).items))

#define LIST_ADD(arena, list, ...)                                                                     \
    do {                                                                                               \
        (list).items =                                                                                 \
            list_make_room(arena, (list).items, (list).count, &(list).capacity, LIST_ITEM_SIZE(list)); \
        (list).items[(list).count] = (__VA_ARGS__);                                                    \
        (list).count++;                                                                                \
    } while (0)

#define LIST_LAST(list) ((list).items[(list).count - 1])

#define LIST_SORT(list, compare)                                              \
    do {                                                                      \
        if ((list).count > 1)                                                 \
            qsort((list).items, (list).count, LIST_ITEM_SIZE(list), compare); \
    } while (0)

/* `item` points at each element in turn. The list must not grow meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is being declared
#define FOR_EACH(item, list) \
    for (__typeof__(*(list).items) *item = (list).items; item && item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

/* A constant array that ends with a zeroed item, and a walk over one that may be NULL. `key` is a member that
 * only the last item lacks. */
#define ARRAY_OF(type, ...) ((const type[]){__VA_ARGS__, {0}})
// NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is being declared
#define FOR_EACH_UNTIL(item, array, key) for (__typeof__(&*(array)) item = (array); item && item->key; item++)
