/* What a player's words can name. */
#pragma once

#include "core/list.h"

#include <stdint.h>

/* Each is a bit, so that several make a mask. */
enum thing_kind {
    THING_PLACE = 1 << 0,
    THING_DUNGEON = 1 << 1,
    THING_CREATURE = 1 << 2,
    THING_ITEM = 1 << 3,
    THING_QUEST = 1 << 4,
    THING_CHARACTER = 1 << 5,
    THING_GOODS = 1 << 6, /* these four go by a key of terms.txt, such as "bags" */
    THING_SERVICE = 1 << 7,
    THING_PROFESSION = 1 << 8,
    THING_CLASS = 1 << 9,
    THING_NUMBER = 1 << 10,
    THING_EARLIER = 1 << 11,  /* "he", "there": its id is a mask of what it can stand for */
    THING_NICKNAME = 1 << 12, /* its name is the full one */
};

enum {
    THING_KINDS = 13,
    WORLD_THINGS = THING_PLACE | THING_DUNGEON | THING_CREATURE | THING_ITEM | THING_QUEST,
    NAMED_THINGS = WORLD_THINGS | THING_CHARACTER | THING_GOODS, /* they stand in a sentence alike */
};

struct thing {
    enum thing_kind kind;
    uint32_t id; /* the game's; of a number, its value */
    const char *name;
    union {
        const struct site *site;
        const struct dungeon *dungeon;
        const struct npc *npc;
        const struct item *item;
        const struct quest *quest;
    };
};

typedef LIST_OF(struct thing) thing_list;

/* As in an example's slot: "creature". */
const char *thing_kind_name(enum thing_kind kind);

/* 0 if there is none. */
enum thing_kind thing_kind_named(const char *name);

bool things_have(thing_list things, enum thing_kind kind, uint32_t id);

/* The first of one of these kinds, or NULL. */
const struct thing *first_thing(thing_list things, unsigned kinds);
