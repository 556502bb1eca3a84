#include "pipeline/event.h"

#include "core/db/rows.h"
#include "core/error.h"
#include "core/text.h"

#include <math.h>

enum { FURTHEST_COORDINATE = 100000, LARGEST_CROWD = 1000 };

/* One JSON object being read. The first fault is kept, and later reads give zeros. */
struct object {
    struct arena *arena;
    int *outcome;
    const json_t *json;
    const struct object *parent;
    const char *key;
    long index; /* in the array under `key`, or -1 */
};

static void add_path(struct text *path, const struct object *object)
{
    if (!object->parent)
        return;
    add_path(path, object->parent);
    text_add(path, object->key);
    if (object->index >= 0)
        text_addf(path, "[%ld]", object->index);
    text_add(path, ".");
}

static void reject(const struct object *object, const char *key, const char *fault)
{
    if (*object->outcome < 0)
        return;
    struct text path = {.arena = object->arena};
    add_path(&path, object);
    *object->outcome = errorf(-EBADMSG, "%s%s %s", text_string(&path), key, fault);
}

/* An optional key may also be null. */
static bool has(const struct object *object, const char *key)
{
    const json_t *value = json_object_get(object->json, key);
    return value && !json_is_null(value);
}

static const json_t *require(const struct object *object, const char *key, json_type type, const char *fault)
{
    const json_t *value = json_object_get(object->json, key);
    if (value && (json_typeof(value) == type || (type == JSON_TRUE && json_is_false(value))))
        return value;
    reject(object, key, value ? fault : "is missing");
    return NULL;
}

static struct object child(const struct object *parent, const char *key)
{
    const json_t *json = require(parent, key, JSON_OBJECT, "must be an object");
    return (struct object){parent->arena, parent->outcome, json, parent, key, -1};
}

static double number(const struct object *object, const char *key, double least, double most)
{
    double value = json_real_value(require(object, key, JSON_REAL, "must be a number"));
    if (value >= least && value <= most)
        return value;
    reject(object, key,
           arena_printf(object->arena, "is %.10g, out of range (%.0f to %.0f)", value, least, most));
    return 0;
}

static uint32_t whole(const struct object *object, const char *key, uint32_t least, uint32_t most)
{
    double value = number(object, key, least, most);
    if (value != floor(value))
        reject(object, key, "must be a whole number");
    return (uint32_t)value;
}

static bool boolean(const struct object *object, const char *key)
{
    const json_t *value = require(object, key, JSON_TRUE, "must be true or false");
    return json_is_true(value);
}

static const char *string(const struct object *object, const char *key, size_t shortest, size_t longest)
{
    const json_t *value = require(object, key, JSON_STRING, "must be a string");
    if (!value)
        return "";
    const char *text = json_string_value(value);
    size_t characters = text_characters(text);
    if (strlen(text) != json_string_length(value))
        reject(object, key, "holds a NUL");
    else if (characters < shortest)
        reject(object, key, "is empty");
    else if (characters > longest)
        reject(object, key, arena_printf(object->arena, "is longer than %zu characters", longest));
    return arena_strdup(object->arena, text);
}

static struct character read_character(struct object object)
{
    struct character who;
    who.guid = whole(&object, "guid", 1, UINT32_MAX);
    who.name = string(&object, "name", 1, LONGEST_NAME);
    who.race = (int)whole(&object, "race", 1, LAST_RACE_OR_CLASS);
    who.class_id = (int)whole(&object, "class", 1, LAST_RACE_OR_CLASS);
    who.level = (int)whole(&object, "level", 1, UINT8_MAX);
    who.bot = boolean(&object, "bot");
    who.gender = has(&object, "gender") ? (int)whole(&object, "gender", 0, 2) : -1;
    return who;
}

static const struct character *new_character(struct object object)
{
    struct character *who = ARENA_NEW(object.arena, struct character);
    *who = read_character(object);
    return who;
}

static character_list read_characters(const struct object *parent, const char *key)
{
    character_list list = {0};
    const json_t *array = require(parent, key, JSON_ARRAY, "must be an array");
    if (json_array_size(array) > LARGEST_CROWD)
        reject(parent, key, arena_printf(parent->arena, "lists more than %d characters", LARGEST_CROWD));
    for (size_t i = 0; i < json_array_size(array) && *parent->outcome >= 0; i++) {
        struct object item = {parent->arena, parent->outcome, json_array_get(array, i), parent, key, (long)i};
        if (!json_is_object(item.json))
            reject(parent, key, "must hold characters");
        LIST_ADD(parent->arena, list, read_character(item));
    }
    return list;
}

static struct creature read_creature(struct object object)
{
    struct creature creature;
    creature.entry = whole(&object, "entry", 1, UINT32_MAX);
    creature.name = string(&object, "name", 1, LONGEST_NAME);
    creature.rank = whole(&object, "rank", RANK_NORMAL, RANK_RARE);
    creature.level = (int)whole(&object, "level", 1, UINT8_MAX);
    creature.boss = (has(&object, "boss") && boolean(&object, "boss")) || creature.rank == RANK_BOSS;
    return creature;
}

static struct place read_place(struct object object)
{
    struct place place = {.is_given = true};
    place.map = whole(&object, "map", 0, UINT16_MAX);
    place.instance = whole(&object, "instance", 0, UINT32_MAX);
    place.zone = whole(&object, "zone", 0, UINT16_MAX);
    place.x = number(&object, "x", -FURTHEST_COORDINATE, FURTHEST_COORDINATE);
    place.y = number(&object, "y", -FURTHEST_COORDINATE, FURTHEST_COORDINATE);
    place.z = number(&object, "z", -FURTHEST_COORDINATE, FURTHEST_COORDINATE);
    const char *name = has(&object, "name") ? string(&object, "name", 0, LONGEST_NAME) : "";
    place.name = *name ? name : NULL;
    /* We use neither, but it is the sub-zone's id or its name. */
    if (has(&object, "area") && !json_is_string(json_object_get(object.json, "area")))
        whole(&object, "area", 0, UINT16_MAX);
    place.battleground = has(&object, "battleground") && boolean(&object, "battleground");
    return place;
}

static void read_scene(const struct object *payload, struct event *event)
{
    event->place = read_place(child(payload, "place"));
    if (has(payload, "near"))
        event->near = read_characters(payload, "near");
}

static struct party read_party(const struct object *payload)
{
    struct party party = {0};
    if (has(payload, "group")) {
        struct object group = child(payload, "group");
        party.id = whole(&group, "id", 0, UINT32_MAX);
        party.size = (int)whole(&group, "size", 1, LARGEST_PARTY);
    }
    return party;
}

static void read_kill(const struct object *payload, struct event *event)
{
    event->kill.killer = read_character(child(payload, "killer"));
    event->kill.victim = read_creature(child(payload, "victim"));
    if (has(payload, "credit"))
        event->kill.credit = new_character(child(payload, "credit"));
    event->kill.party = read_party(payload);
    read_scene(payload, event);
}

static void read_killer(struct object killer, struct death *death)
{
    if (has(&killer, "entry") && !has(&killer, "race")) {
        struct creature *creature = ARENA_NEW(killer.arena, struct creature);
        *creature = read_creature(killer);
        death->by_creature = creature;
        return;
    }
    /* The engine reports a fall as a character who killed themselves. */
    const struct character *character = new_character(killer);
    if (character->guid != death->victim.guid)
        death->by_character = character;
}

static void read_death(const struct object *payload, struct event *event)
{
    struct death *death = &event->death;
    death->victim = read_character(child(payload, "victim"));
    const json_t *killer = json_object_get(payload->json, "killer");
    if (!json_is_null(killer))
        read_killer(child(payload, "killer"), death);
    death->party = read_party(payload);
    read_scene(payload, event);
}

static void read_arrival(const struct object *payload, struct event *event)
{
    event->act.who = read_character(child(payload, "who"));
    event->place = read_place(child(payload, "place"));
    event->act.is_hidden = has(payload, "hidden") && boolean(payload, "hidden");
}

static void read_chat(const struct object *payload, struct event *event)
{
    read_arrival(payload, event);
    const char *channel = string(payload, "channel", 1, LONGEST_NAME);
    if (!text_equal(channel, "say") && !text_equal(channel, "whisper") && !text_equal(channel, "party"))
        reject(payload, "channel", "must be say, whisper or party");
    event->act.channel = channel;
    event->act.text = string(payload, "text", 0, LONGEST_TEXT);
    event->near = read_characters(payload, "to");
    if (has(payload, "party_humans"))
        event->act.party_humans = (int)whole(payload, "party_humans", 0, LARGEST_PARTY);
}

static void read_presence(const struct object *payload, struct event *event)
{
    event->act.who = read_character(child(payload, "who"));
    read_scene(payload, event);
}

static void read_command(const struct object *payload, struct event *event)
{
    event->act.who = read_character(child(payload, "who"));
    event->act.text = string(payload, "text", 0, LONGEST_TEXT);
    event->act.gm = boolean(payload, "gm");
    event->act.lists_near = has(payload, "near");
    if (event->act.lists_near)
        event->near = read_characters(payload, "near");
    if (has(payload, "place"))
        event->place = read_place(child(payload, "place"));
}

static void read_city(const struct object *payload, struct event *event)
{
    event->city = string(payload, "name", 1, LONGEST_NAME);
}

static const struct {
    const char *name;
    void (*read)(const struct object *payload, struct event *event);
} kinds[] = {
    [EVENT_KILL] = {"kill", read_kill},      [EVENT_DEATH] = {"death", read_death},
    [EVENT_LOGIN] = {"login", read_arrival}, [EVENT_LOGOUT] = {"logout", read_arrival},
    [EVENT_CHAT] = {"chat", read_chat},      [EVENT_COMMAND] = {"command", read_command},
    [EVENT_CITY] = {"city", read_city},
};

static int parse(struct arena *arena, const char *payload, size_t length,
                 void (*read)(const struct object *payload, struct event *event), struct event *event)
{
    /* Lua may print 3 as 3.0, and a key that we ignore may hold a huge number or a NUL. */
    json_error_t fault;
    AUTO_JSON json_t *json =
        json_loadb(payload, length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (!json)
        return errorf(-EBADMSG, "the payload is not JSON: %s, at byte %d", fault.text, fault.position);
    if (!json_is_object(json))
        return errorf(-EBADMSG, "the payload must be a JSON object");

    int outcome = 0;
    read(&(struct object){.arena = arena, .outcome = &outcome, .json = json}, event);
    return outcome;
}

const char *event_kind_name(size_t index)
{
    return index < COUNT_OF(kinds) ? kinds[index].name : NULL;
}

int event_parse(struct arena *arena, const char *kind, const char *payload, size_t length,
                struct event *event)
{
    size_t index = 0;
    while (index < COUNT_OF(kinds) && !text_equal(kind, kinds[index].name))
        index++;
    if (index == COUNT_OF(kinds))
        return errorf(-EBADMSG, "unknown kind '%s'", kind);
    *event = (struct event){.kind = (enum event_kind)index};
    return parse(arena, payload, length, kinds[index].read, event);
}

int event_parse_presence(struct arena *arena, const char *scene, struct event *event)
{
    *event = (struct event){.kind = EVENT_LOGIN};
    return parse(arena, scene, strlen(scene), read_presence, event);
}

bool is_plain_elite(const struct creature *creature)
{
    return creature->rank == RANK_ELITE && !creature->boss;
}

bool is_notable_kill(const struct event *event)
{
    if (event->kind != EVENT_KILL)
        return false;
    const struct creature *victim = &event->kill.victim;
    if (is_plain_elite(victim))
        return event->place.instance == 0;
    return victim->rank != RANK_NORMAL || victim->boss;
}

bool is_open_world_pvp(const struct event *event)
{
    return event->kind == EVENT_DEATH && event->death.by_character && !event->place.battleground;
}

const char *event_error_text(struct arena *arena, const char *cause)
{
    enum { LONGEST_ERROR = 255 };
    return text_cut(text_plain(arena, cause), LONGEST_ERROR);
}
