/* A row of hearsay_events, parsed and checked. docs/feed.md has the payloads. */
#pragma once

#include "core/list.h"

enum { LONGEST_NAME = 100 }; /* characters, as in the game's creature_template */
enum { LONGEST_TEXT = 1024, LARGEST_PARTY = 40, LAST_RACE_OR_CLASS = 32 };

struct character {
    uint32_t guid;
    const char *name;
    int race, class_id, level;
    int gender; /* -1 if not given */
    bool bot;
};

typedef LIST_OF(struct character) character_list;

/* What a character's history is filed under. The game hands out a deleted character's guid again, and
 * the newcomer, being of another race or class, finds nothing. hearsay_characters has the same sum. */
static inline uint64_t persona_of(const struct character *who)
{
    return (uint64_t)who->guid * 10000 + (uint64_t)who->race * 100 + (uint64_t)who->class_id;
}

static inline uint32_t guid_of_persona(uint64_t persona)
{
    return (uint32_t)(persona / 10000);
}

static inline int race_of_persona(uint64_t persona)
{
    return (int)(persona / 100 % 100);
}

/* With no level. */
static inline struct character character_of_persona(uint64_t persona, const char *name)
{
    return (struct character){.guid = guid_of_persona(persona),
                              .name = name,
                              .race = race_of_persona(persona),
                              .class_id = (int)(persona % 100),
                              .gender = -1};
}

enum creature_rank { RANK_NORMAL, RANK_ELITE, RANK_RARE_ELITE, RANK_BOSS, RANK_RARE };

struct creature {
    uint32_t entry;
    const char *name;
    enum creature_rank rank;
    int level;
    bool boss; /* by rank or by flag: most dungeon bosses rank as plain elites */
};

struct place {
    uint32_t map, instance, zone;
    double x, y, z;
    const char *name; /* may be NULL */
    bool battleground;
    bool is_given; /* some events have no place */
};

struct party {
    uint32_t id;
    int size; /* 0 for none */
};

enum event_kind { EVENT_KILL, EVENT_DEATH, EVENT_LOGIN, EVENT_LOGOUT, EVENT_CHAT, EVENT_COMMAND, EVENT_CITY };

/* As in the `kind` column. NULL after the last. */
const char *event_kind_name(size_t index);

struct kill {
    struct character killer;
    struct creature victim;
    const struct character *credit; /* the human in the killer's party, or NULL */
    struct party party;
};

struct death {
    struct character victim;
    const struct character *by_character; /* at most one of these two; neither for the environment */
    const struct creature *by_creature;
    struct party party;
};

/* A login, a logout, a line of chat or a command. */
struct act {
    struct character who;
    const char *channel, *text;
    int party_humans; /* the speaker included; 0 if not given */
    bool gm;
    bool is_hidden;  /* the login or logout of an invisible GM */
    bool lists_near; /* a command that has the key `near`, even if empty */
};

struct event {
    uint64_t id;
    int64_t at;
    enum event_kind kind;
    struct place place;
    character_list near; /* for chat, the bots that heard it */
    union {
        struct kill kill;
        struct death death;
        struct act act;
        const char *city;
    };
};

/* Fills all but `id` and `at`. A bad payload is -EBADMSG, with the path to the bad key in the message. */
MUST_CHECK int event_parse(struct arena *arena, const char *kind, const char *payload, size_t length,
                           struct event *event);

/* The `scene` of hearsay_presence, which fills `act.who`, `place` and `near`. */
MUST_CHECK int event_parse_presence(struct arena *arena, const char *scene, struct event *event);

bool is_plain_elite(const struct creature *creature);

/* Of a rare, an elite or a boss. Dungeon trash ranks as elite, but is no news and would be a gold tap. */
bool is_notable_kill(const struct event *event);

bool is_open_world_pvp(const struct event *event);

/* A cause of failure, made fit for the column `error`. */
const char *event_error_text(struct arena *arena, const char *cause);
