#include "pipeline/event.h"

#include "core/error.h"
#include "core/text.h"

#include <inttypes.h>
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

static const struct creature *new_creature(struct object object)
{
    struct creature *creature = ARENA_NEW(object.arena, struct creature);
    creature->entry = whole(&object, "entry", 1, UINT32_MAX);
    creature->name = string(&object, "name", 1, LONGEST_NAME);
    creature->rank = whole(&object, "rank", RANK_NORMAL, RANK_RARE);
    creature->level = (int)whole(&object, "level", 1, UINT8_MAX);
    creature->boss = (has(&object, "boss") && boolean(&object, "boss")) || creature->rank == RANK_BOSS;
    return creature;
}

static const struct loot *new_loot(struct object object)
{
    enum { BEST_QUALITY = 7 };
    struct loot *item = ARENA_NEW(object.arena, struct loot);
    item->entry = whole(&object, "entry", 1, UINT32_MAX);
    item->name = string(&object, "name", 1, LONGEST_NAME);
    item->quality = (int)whole(&object, "quality", 0, BEST_QUALITY);
    return item;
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

static struct party read_party(struct object group)
{
    uint32_t id = whole(&group, "id", 0, UINT32_MAX);
    return (struct party){id, (int)whole(&group, "size", 1, LARGEST_PARTY)};
}

static void read_cause(struct object cause, struct event *event)
{
    if (has(&cause, "entry") && !has(&cause, "race")) {
        event->creature = new_creature(cause);
        return;
    }
    /* The engine reports a fall as a character who killed themselves. */
    const struct character *who = new_character(cause);
    event->actor = event->target && who->guid == event->target->guid ? NULL : who;
}

static bool is_among(struct arena *arena, const char *word, const char *choices)
{
    for (char *rest = arena_strdup(arena, choices); rest;) {
        const char *choice = strsep(&rest, ", ");
        if (text_equal(choice, word) && !text_equal(choice, "or"))
            return true;
    }
    return false;
}

static struct event_value read_value(const struct object *payload, const struct event_key *key)
{
    struct event_value value = {.key = key->name};
    if (key->type == KEY_FLAG)
        value.number = boolean(payload, key->name);
    else if (key->type == KEY_NUMBER)
        value.number = whole(payload, key->name, 0, key->most ? key->most : UINT32_MAX);
    else
        value.text = string(payload, key->name, 1, LONGEST_NAME);
    if (key->choices && !is_among(payload->arena, value.text, key->choices))
        reject(payload, key->name, arena_printf(payload->arena, "must be %s", key->choices));
    return value;
}

static void read_key(const struct object *payload, const struct event_key *key, struct event *event)
{
    switch (key->type) {
    case KEY_ACTOR:
        event->actor = new_character(child(payload, key->name));
        break;
    case KEY_TARGET:
        event->target = new_character(child(payload, key->name));
        break;
    case KEY_CREDIT:
        event->credit = new_character(child(payload, key->name));
        break;
    case KEY_CREATURE:
        event->creature = new_creature(child(payload, key->name));
        break;
    case KEY_CAUSE:
        if (!json_is_null(json_object_get(payload->json, key->name)))
            read_cause(child(payload, key->name), event);
        break;
    case KEY_PARTY:
        event->party = read_party(child(payload, key->name));
        break;
    case KEY_PLACE:
        event->place = read_place(child(payload, key->name));
        break;
    case KEY_NEAR:
        event->near = read_characters(payload, key->name);
        event->lists_near = true;
        break;
    case KEY_COMPANIONS:
        event->companions = read_characters(payload, key->name);
        break;
    case KEY_ITEM:
        event->item = new_loot(child(payload, key->name));
        break;
    case KEY_WORDS:
        event->text = string(payload, key->name, 0, LONGEST_TEXT);
        break;
    default:
        LIST_ADD(payload->arena, event->values, read_value(payload, key));
    }
}

int event_read(struct arena *arena, const struct event_kind *kind, struct cell payload, struct event *event)
{
    *event = (struct event){.kind = kind->name, .declared = kind, .payload = payload};
    /* Lua may print 3 as 3.0, and a key that we ignore may hold a huge number or a NUL. */
    json_error_t fault;
    AUTO_JSON json_t *json = json_loadb(payload.text, payload.length,
                                        JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (!json)
        return errorf(-EBADMSG, "the payload is not JSON: %s, at byte %d", fault.text, fault.position);
    if (!json_is_object(json))
        return errorf(-EBADMSG, "the payload must be a JSON object");

    int outcome = 0;
    struct object object = {.arena = arena, .outcome = &outcome, .json = json};
    FOR_EACH_UNTIL (key, kind->keys, name) {
        struct event before = *event;
        if (!key->is_optional || has(&object, key->name))
            read_key(&object, key, event);
        if (outcome < 0 && kind->is_lenient) {
            *event = before;
            outcome = 0;
        }
    }
    if (outcome >= 0)
        event->audience = kind->audience_of ? kind->audience_of(event) : kind->audience;
    return outcome;
}

int event_parse_presence(struct arena *arena, const char *scene, struct event *event)
{
    return event_read(arena, &presence_scene, (struct cell){scene, strlen(scene)}, event);
}

static struct event_value value_of(const struct event *event, const char *key)
{
    FOR_EACH (value, event->values)
        if (text_equal(value->key, key))
            return *value;
    return (struct event_value){0};
}

const char *event_text(const struct event *event, const char *key)
{
    return value_of(event, key).text;
}

int64_t event_number(const struct event *event, const char *key)
{
    return value_of(event, key).number;
}

character_pointers event_cast(struct arena *arena, const struct event *event)
{
    const struct character *parts[] = {event->credit, event->actor, event->target};
    character_pointers cast = {0};
    FOR_EACH (onlooker, event->near)
        LIST_ADD(arena, cast, onlooker);
    FOR_EACH (companion, event->companions)
        LIST_ADD(arena, cast, companion);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            LIST_ADD(arena, cast, parts[i]);
    return cast;
}

bool is_companion(const struct event *event, const struct character *who)
{
    FOR_EACH (companion, event->companions)
        if (companion->guid == who->guid)
            return true;
    return false;
}

struct summary summary_of(struct arena *arena, const struct event *event)
{
    const struct event_kind *kind = event->declared;
    const struct character *who = kind->is_about_target ? event->target : event->actor;
    struct summary summary = {who ? who->name : NULL,
                              kind->deed         ? kind->deed(arena, event)
                              : kind->fixed_deed ? kind->fixed_deed
                                                 : event->kind,
                              event->place.name};
    if (!summary.where && event->place.is_given)
        summary.where = arena_printf(arena, "zone %" PRIu32, event->place.zone);
    return summary;
}

const char *audience_name(enum audience audience)
{
    static const char *const names[] = {"private", "party", "guild", "public"};
    return names[audience];
}

const char *event_error_text(struct arena *arena, const char *cause)
{
    enum { LONGEST_ERROR = 255 };
    return text_cut(text_plain(arena, cause), LONGEST_ERROR);
}
