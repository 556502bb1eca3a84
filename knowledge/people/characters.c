#include "knowledge/people/characters.h"

#include "knowledge/people/presence.h"
#include "knowledge/world/peoples.h"
#include "pipeline/control.h"
#include "pipeline/handler.h"

#include <math.h>
#include <utf8proc.h>

struct character character_from_row(const struct row *row)
{
    return (struct character){.guid = (uint32_t)row_uint(row, 0),
                              .name = row_text(row, 1),
                              .race = (int)row_int(row, 2),
                              .class_id = (int)row_int(row, 3),
                              .level = (int)row_int(row, 4),
                              .gender = -1,
                              .bot = row_int(row, 5)};
}

/* A condition that an index on `c.name` serves, though that column heeds case: the first letters of the name,
 * in each mix of cases. */
static struct sql starts_alike(struct db *db, struct arena *arena, const char *name)
{
    enum { LETTERS = 5 };
    struct sql alike = sql_new(db, arena);
    for (unsigned mix = 0; mix < 1U << LETTERS; mix++) {
        char start[4 * LETTERS + 1] = "", *end = start;
        const char *rest = name;
        for (unsigned i = 0; i < LETTERS && *rest && !strchr("%_\\", *rest); i++) {
            int32_t capital = utf8proc_toupper(text_next_character(&rest));
            end += utf8proc_encode_char(mix >> i & 1 ? capital : utf8proc_tolower(capital), (uint8_t *)end);
        }
        sql_add(&alike, mix ? " OR c.name LIKE ?" : "c.name LIKE ?", arena_printf(arena, "%s%%", start));
    }
    return alike;
}

/* The server's collations either heed case or also ignore accents, so they only narrow the search. */
static int search(struct db *db, struct arena *arena, const char *query, const char *name,
                  struct character *who)
{
    struct rows rows;
    const char *plain = text_plain(arena, name);
    int r = db_query(db, arena, &rows, query, plain, starts_alike(db, arena, plain), plain);
    if (r < 0)
        return r == -ENOENT ? 0 : r;
    const char *wanted = text_fold(arena, name);
    FOR_EACH (row, rows) {
        if (!text_equal(text_fold(arena, row_text(row, 1)), wanted))
            continue;
        *who = character_from_row(row);
        return 1;
    }
    return 0;
}

int character_named(struct db *db, struct arena *arena, const char *name, struct character *who)
{
    static const char *const queries[] = {
        "SELECT c.guid, c.name, c.race, c.class, c.level, COALESCE(seen.bot, TRUE) FROM characters c"
        " LEFT JOIN hearsay_characters seen ON seen.guid = c.guid"
        " WHERE c.name <> '' AND (c.name = ? OR ?) AND CONVERT(c.name USING utf8mb4) COLLATE utf8mb4_general_ci = ? ORDER BY c.guid",
        "SELECT guid, name, race, class, level, bot FROM hearsay_characters c FORCE INDEX (by_name)"
        " WHERE (c.name = ? OR ?) AND name COLLATE utf8mb4_general_ci = ? ORDER BY guid DESC",
    };
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        int found = search(db, arena, queries[i], name, who);
        if (found)
            return MIN(found, 0);
    }
    return errorf(-ESRCH, "no character is named '%s'", name);
}

int characters_gone(struct db *db, struct arena *arena, id_list *personas)
{
    *personas = (id_list){0};
    LIST_ADD(arena, *personas, 0);
    return db_query_ids(db, arena, personas, "SELECT persona FROM hearsay_departed");
}

/* The game gives a name one capital, so its index serves. */
int is_a_character(struct db *db, struct arena *arena, const char *name)
{
    static const char *const tables[] = {"characters", "hearsay_characters"};
    if (!*name || strchr(name, ' '))
        return 0;
    char capital[5] = "";
    utf8proc_encode_char(utf8proc_toupper(text_next_character(&name)), (uint8_t *)capital);
    const char *written = arena_printf(arena, "%s%s", capital, name);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        struct rows rows;
        int found =
            db_query(db, arena, &rows, "SELECT 1 FROM ? WHERE name = ? LIMIT 1", db_name(tables[i]), written);
        if (found && found != -ENOENT)
            return found;
    }
    return 0;
}

/* Each of these returns 1 if it has set the place. */
static int place_by_presence(struct db *db, struct arena *arena, uint32_t guid, struct place *place)
{
    int64_t now;
    struct event scene;
    TRY(control_now(db, &now));
    int found = presence_of(db, arena, guid, now, &scene);
    if (found > 0)
        *place = scene.place;
    return found;
}

static int place_as_saved(struct db *db, struct arena *arena, uint32_t guid, struct place *place)
{
    struct rows rows;
    int found = db_query(db, arena, &rows,
                         "SELECT position_x, position_y, position_z, map, zone FROM characters"
                         " WHERE guid = ? AND (position_x <> 0 OR position_y <> 0 OR position_z <> 0)",
                         guid);
    if (found <= 0)
        return found == -ENOENT ? 0 : found;
    const struct row *row = rows.items;
    *place = (struct place){.x = row_real(row, 0),
                            .y = row_real(row, 1),
                            .z = row_real(row, 2),
                            .map = (uint32_t)row_uint(row, 3),
                            .zone = (uint32_t)row_uint(row, 4)};
    return 1;
}

static bool took_place_around(struct arena *arena, const struct event *event, uint32_t guid)
{
    /* The bots who hear a line may be anywhere, and so may a party's human. */
    if (event->text)
        return event->actor && event->actor->guid == guid;
    character_pointers cast = event_cast(arena, event);
    FOR_EACH (who, cast)
        if ((*who)->guid == guid && *who != event->credit)
            return true;
    return false;
}

/* Events have no index by character, so only the latest are searched. */
static int place_by_event(struct db *db, struct arena *arena, uint32_t guid, struct place *place)
{
    enum { EVENTS_SEARCHED = 20000, EVENTS_READ = 50 };
    struct rows rows;
    TRY(db_query(db, arena, &rows,
                 "SELECT kind, payload FROM hearsay_events"
                 " WHERE id > (SELECT CAST(MAX(id) AS SIGNED) - ? FROM hearsay_events)"
                 " AND kind <> 'command' AND payload REGEXP CONCAT('\"guid\" *: *', ?, '[^0-9]')"
                 " ORDER BY id DESC LIMIT ?",
                 (int)EVENTS_SEARCHED, guid, (int)EVENTS_READ));
    FOR_EACH (row, rows) {
        struct event event;
        if (event_parse(arena, built_in_handlers(), row_text(row, 0), row->cells[1], &event) >= 0 &&
            event.place.is_given && took_place_around(arena, &event, guid)) {
            *place = event.place;
            return 1;
        }
    }
    return 0;
}

int last_known_place(struct db *db, struct arena *arena, uint32_t guid, struct place *place)
{
    *place = (struct place){.x = NAN};
    int found = place_by_presence(db, arena, guid, place);
    if (!found)
        found = place_as_saved(db, arena, guid, place);
    if (!found)
        found = place_by_event(db, arena, guid, place);
    return MIN(found, 0);
}

const struct spot *spot_of(struct arena *arena, const struct place *place)
{
    if (isnan(place->x))
        return NULL;
    struct spot *spot = ARENA_NEW(arena, struct spot);
    *spot = (struct spot){(float)place->x, (float)place->y, (float)place->z, (uint16_t)place->map,
                          (uint16_t)place->zone};
    return spot;
}

/* A death lists the victim's party, or else the killer's. */
const struct character *event_human(const struct event *event)
{
    const struct character *actor = event->actor && !event->actor->bot ? event->actor : NULL;
    if (!event_is(event, "death"))
        return actor ? actor : event->credit;
    bool is_killers = event->actor && event->companions.count && !is_companion(event, event->target) &&
                      (event->target->bot || is_companion(event, event->actor) ||
                       !same_faction(persona_of(event->companions.items), persona_of(event->target)));
    return is_killers ? actor : !event->target->bot ? event->target : event->credit;
}
