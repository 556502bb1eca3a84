/* A row of hearsay_events, parsed and checked against the keys that its kind declares. */
#pragma once

#include "core/db/rows.h"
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

struct loot {
    uint32_t entry;
    const char *name;
    int quality; /* 2 is uncommon, 3 rare and 4 epic */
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

/* Who may learn of an event, or of a fact that it makes. This is the one privacy rule. */
enum audience { AUDIENCE_PRIVATE, AUDIENCE_PARTY, AUDIENCE_GUILD, AUDIENCE_PUBLIC };

/* A key of the payload that has no member of its own below. */
struct event_value {
    const char *key, *text;
    int64_t number;
};

struct event {
    uint64_t id;
    int64_t at;
    const char *kind;
    const struct event_kind *declared;
    enum audience audience;

    /* Each may be NULL. In a kill or a death, the killer acts and the victim is the target; where one of the
     * two is no character, it is the creature. */
    const struct character *actor, *target;
    const struct character *credit; /* the human in the party of a bot who acts */
    const struct creature *creature;
    const struct loot *item;
    struct party party;
    character_list companions; /* the bots of the human's party */
    struct place place;
    character_list near; /* the onlookers; for chat, the bots that heard it */
    bool lists_near;     /* the payload has that key, even if empty */
    const char *text;    /* a player's own words */
    LIST_OF(struct event_value) values;
    struct cell payload; /* as it is stored */
};

enum key_type {
    KEY_ACTOR,
    KEY_TARGET,
    KEY_CREDIT,
    KEY_CREATURE,
    KEY_CAUSE, /* a character, who is then the actor; or a creature; or null. After the target's key */
    KEY_PARTY,
    KEY_PLACE,
    KEY_NEAR,
    KEY_COMPANIONS,
    KEY_ITEM,
    KEY_WORDS, /* `.hs forget` erases them */
    KEY_NAME,  /* these three go into `values` */
    KEY_NUMBER,
    KEY_FLAG,
};

struct event_key {
    const char *name;
    enum key_type type;
    bool is_optional;    /* it may then be null too */
    uint32_t most;       /* of a number, which is whole and from 0; 0 for 32 bits */
    const char *choices; /* for a name: "say, whisper or party" */
};
#define EVENT_KEYS(...) ARRAY_OF(struct event_key, __VA_ARGS__)

struct event_kind {
    const char *name; /* as in the `kind` column */
    const struct event_key *keys;
    enum audience audience;
    enum audience (*audience_of)(const struct event *event); /* if the payload decides that */
    /* Its line in the feed, after the name of whom it is about. Without this, the kind's name. */
    const char *(*deed)(struct arena *arena, const struct event *event);
    const char *fixed_deed; /* or always these words */
    bool is_about_target;
    bool is_lenient; /* a key of another shape is passed over: the payload is an admin's own */
};

/* Those that the script writes for any handler; event_kinds.c has them. Ends with a NULL name. */
extern const struct event_kind shared_event_kinds[];
/* Stands for any kind that a handler hooks and nobody declares. */
extern const struct event_kind undeclared_event_kind;
/* The `scene` of hearsay_presence, which is read as an event is. */
extern const struct event_kind presence_scene;

/* Fills all but `id` and `at`. A bad payload is -EBADMSG, with the path to the bad key in the message. */
MUST_CHECK int event_read(struct arena *arena, const struct event_kind *kind, struct cell payload,
                          struct event *event);
MUST_CHECK int event_parse_presence(struct arena *arena, const char *scene, struct event *event);

static inline bool event_is(const struct event *event, const char *kind)
{
    return strcmp(event->kind, kind) == 0;
}

/* Of a KEY_NAME, or a KEY_NUMBER or KEY_FLAG. NULL or 0 if the payload lacks it. */
const char *event_text(const struct event *event, const char *key);
int64_t event_number(const struct event *event, const char *key);

/* Everyone in it: the onlookers, the companions, the credited, the actor and the target, in that order. */
typedef LIST_OF(const struct character *) character_pointers;
character_pointers event_cast(struct arena *arena, const struct event *event);

bool is_companion(const struct event *event, const struct character *who);

/* The event in words, as a row of hearsay_feed. Each is NULL where the event does not say. */
struct summary {
    const char *who, *what, *where;
};
struct summary summary_of(struct arena *arena, const struct event *event);

const char *audience_name(enum audience audience);

bool is_plain_elite(const struct creature *creature);

/* Of a rare, an elite or a boss. Dungeon trash ranks as elite, but is no news and would be a gold tap. */
bool is_notable_kill(const struct event *event);

bool is_open_world_pvp(const struct event *event);

/* A cause of failure, made fit for the column `error`. */
const char *event_error_text(struct arena *arena, const char *cause);
