/* Kinds of item, such as bags or food, by their keys in terms.txt. */
#pragma once

#include "knowledge/world/world.h"

struct goods {
    const char *key;
    int class_id;
    uint32_t subclasses, slots; /* masks; 0 admits all */
    const char *const *words;   /* if given, its name has one of them */
    int32_t lesson;             /* the spell that lets one wield it */
};

/* NULL if there are none. */
const struct goods *goods_named(const char *key);

bool is_among_goods(const struct item *item, const struct goods *goods);
