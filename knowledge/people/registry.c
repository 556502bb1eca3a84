#include "knowledge/people/registry.h"

#include "core/clock.h"
#include "core/db/bulk.h"
#include "knowledge/people/characters.h"
#include "pipeline/state.h"

/* Noting every sighting would rewrite each character's row in each batch. */
#define SIGHTINGS_APART (10 * MINUTE)

/* How long someone who is known from events alone is kept without one. */
#define LONGEST_ABSENCE (30 * DAY)

static const char census_at_key[] = "registry.census_at";

static struct resident *add(struct registry *registry, struct resident resident)
{
    struct resident *added = ARENA_NEW(registry->arena, struct resident);
    *added = resident;
    LIST_ADD(registry->arena, registry->residents, added);
    map_put(registry->arena, &registry->by_guid, KEY(resident.who.guid), added);
    return added;
}

static struct departure *departure_of(struct registry *registry, uint64_t persona)
{
    struct departure *departure =
        map_ensure(registry->arena, &registry->departure_of, KEY(persona), sizeof *departure);
    if (!departure->name)
        LIST_ADD(registry->arena, registry->departures, departure);
    return departure;
}

static void depart(struct registry *registry, const struct resident *resident, int64_t at, int64_t forget_at)
{
    uint64_t persona = persona_of(&resident->who);
    *departure_of(registry, persona) = (struct departure){.persona = persona,
                                                          .name = resident->who.name,
                                                          .papers = resident->papers,
                                                          .left_at = at,
                                                          .forget_at = forget_at,
                                                          .changed = true};
}

static void usurp(struct registry *registry, uint64_t persona)
{
    ids_add_once(registry->arena, &registry->usurped, persona);
}

/* What is filed under the new persona is an earlier holder's. Two moves in a row count as one, and a move
 * there and back as none: an event that gives two races would otherwise begin a rewrite each time that it is
 * looked at. */
static void move(struct registry *registry, uint64_t from, uint64_t to)
{
    for (size_t i = 0; i < registry->moves.count; i++) {
        if (registry->moves.items[i].to != from)
            continue;
        from = registry->moves.items[i].from;
        registry->moves.items[i] = LIST_LAST(registry->moves);
        registry->moves.count--;
        break;
    }
    if (from == to)
        return;
    usurp(registry, to);
    LIST_ADD(registry->arena, registry->moves, (struct persona_move){from, to});
}

/* Whoever left may come back. Under another name only their papers show it, and a character that lasted a
 * mere moment may share those with the next. */
static bool is_back(const struct departure *left, const struct appearance *seen)
{
    struct papers papers = left->papers;
    bool has_same_papers = papers.account && papers.account == seen->papers.account && papers.born &&
                           papers.born == seen->papers.born;
    return !papers_differ(papers, seen->papers) &&
           (text_equal(left->name, seen->who.name) ||
            (has_same_papers && papers.born * SECOND < left->left_at - MINUTE));
}

static void arrive(struct registry *registry, const struct appearance *seen)
{
    struct departure *left = map_get(&registry->departure_of, KEY(persona_of(&seen->who)));
    if (left && !left->cancelled && is_back(left, seen)) {
        left->cancelled = true;
        return;
    }
    if (left && !left->cancelled)
        usurp(registry, left->persona);
    if (map_get(&registry->vacated, KEY(seen->who.guid)))
        LIST_ADD(registry->arena, registry->taken_over, seen->who.guid);
}

/* A human's history goes at once, so that no report is written to the newcomer. Bots are replaced by the
 * thousand, and theirs is left to the roster's job unless the newcomer could reach it. */
static void replace(struct registry *registry, struct resident *resident, const struct appearance *seen)
{
    uint64_t persona = persona_of(&resident->who);
    map_put(registry->arena, &registry->vacated, KEY(resident->who.guid), resident);
    if (persona == persona_of(&seen->who)) {
        LIST_ADD(registry->arena, registry->taken_over, seen->who.guid);
    } else {
        depart(registry, resident, seen->at, 0);
        arrive(registry, seen);
    }
    if (persona == persona_of(&seen->who) || !resident->who.bot)
        usurp(registry, persona);
    resident->papers = (struct papers){0};
}

static int load_departures(struct registry *registry, const id_list *guids)
{
    struct rows rows;
    TRY(db_query(registry->db, registry->arena, &rows,
                 "SELECT persona, name, left_at, forget_at, account, born FROM hearsay_departed"
                 " WHERE ? OR guid IN (?)",
                 guids == NULL, guids ? *guids : (id_list){0}));
    FOR_EACH (row, rows) {
        uint64_t persona = row_uint(row, 0);
        struct departure *left = departure_of(registry, persona);
        *left = (struct departure){.persona = persona,
                                   .name = row_text(row, 1),
                                   .left_at = row_time(row, 2),
                                   .forget_at = row_time(row, 3),
                                   .papers = {(uint32_t)row_uint(row, 4), row_int(row, 5)}};
        map_put(registry->arena, &registry->vacated, KEY(guid_of_persona(persona)), left);
        const struct resident *holder = map_get(&registry->by_guid, KEY(guid_of_persona(persona)));
        if (holder && persona_of(&holder->who) == persona)
            usurp(registry, persona);
    }
    return 0;
}

#define COLUMNS                                                                                                             \
    "guid, name, race, class, level, bot, seen_at, listed_as, missed_at, archetype, voice, temperament, motivation, habit," \
    " account, born, persona"

int registry_load(struct db *db, struct arena *arena, const id_list *guids, struct registry *registry)
{
    *registry = (struct registry){.db = db, .arena = arena, .census_at = NEVER};
    TRY(state_get(db, census_at_key, &registry->census_at));
    struct rows rows;
    TRY(db_query(db, arena, &rows,
                 "SELECT " COLUMNS " FROM hearsay_characters WHERE ? OR guid IN (?) ORDER BY guid",
                 guids == NULL, guids ? *guids : (id_list){0}));
    FOR_EACH (row, rows) {
        struct resident *resident = add(registry, (struct resident){.who = character_from_row(row),
                                                                    .seen_at = row_time(row, 6),
                                                                    .listed_as = row_uint(row, 7),
                                                                    .missed_at = row_time(row, 8)});
        for (size_t kind = 0; kind < TRAIT_KINDS; kind++)
            resident->trait_keys[kind] = row_text(row, 9 + kind);
        resident->papers = (struct papers){(uint32_t)row_uint(row, 14), row_int(row, 15)};
    }
    return load_departures(registry, guids);
}

/* The latest time at which the guid is known to have been theirs. A census confirms everyone it finds. */
static int64_t confirmed_at(const struct registry *registry, const struct resident *resident)
{
    bool is_listed = resident->listed_as == persona_of(&resident->who);
    return MAX(resident->seen_at, is_listed ? registry->census_at : NEVER);
}

static void learn(struct resident *resident, struct papers papers)
{
    struct papers known = resident->papers;
    resident->papers = (struct papers){papers.account ? papers.account : known.account,
                                       papers.born ? papers.born : known.born};
    resident->changed |= resident->papers.account != known.account || resident->papers.born != known.born;
}

static struct resident *see(struct registry *registry, const struct appearance *seen)
{
    const struct character *who = &seen->who;
    struct resident *resident = map_get(&registry->by_guid, KEY(who->guid));
    if (!resident) {
        arrive(registry, seen);
        return add(registry, (struct resident){.who = *who,
                                               .papers = seen->papers,
                                               .seen_at = seen->at,
                                               .missed_at = NEVER,
                                               .changed = true,
                                               .needs_traits = true});
    }

    struct appearance known = {resident->who, resident->papers, confirmed_at(registry, resident), false};
    uint64_t persona = persona_of(&resident->who);
    bool is_stranger = is_someone_else(&known, seen);
    bool is_news = is_stranger || persona != persona_of(who) || !text_equal(who->name, resident->who.name);
    if (is_news && seen->at < known.at && !seen->papers.account)
        return resident;
    if (is_stranger) {
        replace(registry, resident, seen);
    } else if (persona != persona_of(who)) {
        move(registry, persona, persona_of(who));
    }
    if (is_news || seen->at - known.at >= SIGHTINGS_APART) {
        resident->seen_at = seen->at;
        resident->changed = true;
    }
    learn(resident, seen->papers);
    resident->changed |= resident->missed_at != NEVER;
    resident->missed_at = NEVER;
    resident->needs_traits |= is_news;
    resident->changed |=
        resident->needs_traits || who->level != resident->who.level || who->bot != resident->who.bot;
    resident->who = *who;
    return resident;
}

static bool looks_the_same(const struct character *one, const struct character *other)
{
    return persona_of(one) == persona_of(other) && text_equal(one->name, other->name);
}

bool registry_has_doubts(const struct registry *registry, const struct character *who)
{
    const struct resident *resident = map_get(&registry->by_guid, KEY(who->guid));
    return !resident || !looks_the_same(who, &resident->who) ||
           (!who->bot && (!resident->papers.account || who->level < resident->who.level));
}

int registry_ask_game(struct registry *registry, id_list guids)
{
    listing_list listings = {0};
    int r = guids.count ? listings_load(registry->db, registry->arena, &guids, &listings) : 0;
    FOR_EACH (listing, listings)
        map_put(registry->arena, &registry->listings, KEY(listing->who.guid), listing);
    return r == -ENOENT ? 0 : r;
}

/* The game's row is of today, and an event may be of an earlier holder: one of another name, or a namesake
 * whom we know and who was playing before the row was made. */
static struct papers papers_for(const struct registry *registry, const struct character *who, int64_t at)
{
    const struct listing *listing = map_get(&registry->listings, KEY(who->guid));
    const struct resident *resident = map_get(&registry->by_guid, KEY(who->guid));
    if (!listing || !looks_the_same(who, &listing->who))
        return (struct papers){0};
    bool is_namesake = resident && resident->papers.born && looks_the_same(who, &resident->who) &&
                       who->level >= resident->who.level && at < listing->papers.born * SECOND;
    return is_namesake ? (struct papers){0} : listing->papers;
}

struct resident *registry_see(struct registry *registry, const struct character *who, int64_t at,
                              bool is_login)
{
    struct appearance seen = {*who, papers_for(registry, who, at), at, is_login};
    const struct departure *left = map_get(&registry->departure_of, KEY(persona_of(who)));
    if (left && !left->cancelled && at < left->left_at && !seen.papers.account)
        return map_get(&registry->by_guid, KEY(who->guid));
    return see(registry, &seen);
}

/* Events are fresher than the game's table, which is saved every quarter of an hour. So the table's word
 * counts where it has changed, and for the level of someone who is offline. */
static void follow_listing(struct registry *registry, const struct listing *listing, int64_t now)
{
    struct appearance seen = {listing->who, listing->papers, now, false};
    uint64_t persona = persona_of(&seen.who);
    struct resident *resident = map_get(&registry->by_guid, KEY(seen.who.guid));
    if (resident && resident->listed_as == persona && persona_of(&resident->who) != persona &&
        !papers_differ(resident->papers, seen.papers)) {
        resident->deleted = false;
        return;
    }
    if (resident) {
        struct appearance known = {resident->who, resident->papers, confirmed_at(registry, resident), false};
        seen.at = MAX(now, resident->seen_at);
        if (!is_someone_else(&known, &seen)) {
            seen.who.bot = resident->who.bot;
            seen.who.level = listing->is_online ? resident->who.level : seen.who.level;
        }
    }
    resident = see(registry, &seen);
    resident->changed |= resident->listed_as != persona;
    resident->listed_as = persona;
    resident->deleted = false;
}

/* An absence is timed by the censuses' clock and not the events', so that working off an old backlog loses
 * nobody. */
static void miss(struct resident *resident, int64_t now)
{
    if (resident->missed_at == NEVER) {
        resident->missed_at = now;
        resident->changed = true;
    }
    resident->deleted = now - resident->missed_at >= LONGEST_ABSENCE;
}

int registry_follow_game(struct registry *registry, int64_t now, int64_t deleted_grace)
{
    /* A human shows up in an event as soon as they log in; until then everyone is taken for a bot. */
    listing_list listings;
    int r = listings_load(registry->db, registry->arena, NULL, &listings);
    if (r < 0)
        return r == -ENOENT ? 0 : r;

    FOR_EACH (resident, registry->residents)
        (*resident)->deleted = (*resident)->listed_as != 0;
    FOR_EACH (listing, listings)
        follow_listing(registry, listing, now);
    registry->census_at = now;
    registry->took_census = true;
    FOR_EACH (resident, registry->residents)
        if (!(*resident)->listed_as)
            miss(*resident, now);
    FOR_EACH (resident, registry->residents)
        if ((*resident)->deleted)
            depart(registry, *resident, now, now + deleted_grace);
    return 0;
}

id_list registry_take_usurped(struct registry *registry)
{
    id_list usurped = registry->usurped;
    registry->usurped = (id_list){0};
    FOR_EACH (persona, usurped) {
        const struct resident *holder = map_get(&registry->by_guid, KEY(guid_of_persona(*persona)));
        struct departure *left = map_get(&registry->departure_of, KEY(*persona));
        if (left)
            left->cancelled = !holder->deleted && persona_of(&holder->who) == *persona;
    }
    return usurped;
}

static int store_departures(struct registry *registry)
{
    id_list cancelled = {0};
    struct bulk rows = bulk_new(
        registry->db, registry->arena,
        "REPLACE INTO hearsay_departed (persona, guid, name, left_at, forget_at, account, born) VALUES ?");
    FOR_EACH (item, registry->departures) {
        const struct departure *d = *item;
        if (d->cancelled)
            LIST_ADD(registry->arena, cancelled, d->persona);
        else if (d->changed)
            bulk_add(&rows, d->persona, guid_of_persona(d->persona), d->name, db_time(d->left_at),
                     db_time(d->forget_at), d->papers.account, d->papers.born);
    }
    TRY(bulk_finish(&rows));
    return cancelled.count
               ? db_exec(registry->db, "DELETE FROM hearsay_departed WHERE persona IN (?)", cancelled)
               : 0;
}

static int work_out_traits(struct registry *registry)
{
    id_list personas = {0};
    FOR_EACH (resident, registry->residents)
        if ((*resident)->needs_traits)
            LIST_ADD(registry->arena, personas, persona_of(&(*resident)->who));
    if (!personas.count)
        return 0;
    struct map overrides;
    TRY(overrides_load(registry->db, registry->arena,
                       personas.count < registry->residents.count ? &personas : NULL, &overrides));
    FOR_EACH (item, registry->residents) {
        struct resident *resident = *item;
        if (!resident->needs_traits)
            continue;
        struct identity identity = identity_with(&overrides, &resident->who);
        for (size_t kind = 0; kind < TRAIT_KINDS; kind++) {
            resident->changed |= !text_equal(resident->trait_keys[kind], identity.traits[kind]->key);
            resident->trait_keys[kind] = identity.traits[kind]->key;
        }
    }
    return 0;
}

int registry_store(struct registry *registry)
{
    TRY(work_out_traits(registry));
    if (registry->took_census)
        TRY(state_set(registry->db, census_at_key, registry->census_at));
    id_list deleted = {0};
    struct bulk rows = bulk_upsert(registry->db, registry->arena,
                                   "INSERT INTO hearsay_characters (" COLUMNS ") VALUES", COLUMNS);
    FOR_EACH (item, registry->residents) {
        const struct resident *r = *item;
        if (r->deleted)
            LIST_ADD(registry->arena, deleted, r->who.guid);
        else if (r->changed)
            bulk_add(&rows, r->who.guid, r->who.name, r->who.race, r->who.class_id, r->who.level, r->who.bot,
                     db_time(r->seen_at), db_id(r->listed_as), db_time(r->missed_at),
                     r->trait_keys[ARCHETYPE], r->trait_keys[VOICE], r->trait_keys[TEMPERAMENT],
                     r->trait_keys[MOTIVATION], r->trait_keys[HABIT], r->papers.account, r->papers.born,
                     persona_of(&r->who));
    }
    TRY(bulk_finish(&rows));
    if (deleted.count)
        TRY(db_exec(registry->db, "DELETE FROM hearsay_characters WHERE guid IN (?)", deleted));
    return store_departures(registry);
}

int registry_meet(struct db *db, struct arena *arena, const struct character *who, int64_t now,
                  struct registry *registry, const struct resident **resident)
{
    uint64_t guid = who->guid;
    TRY(registry_load(db, arena, &(id_list){&guid, 1, 1}, registry));
    TRY(registry_ask_game(registry, (id_list){&guid, 1, 1}));
    struct resident *seen =
        see(registry, &(struct appearance){*who, papers_for(registry, who, now), now, false});
    seen->needs_traits = true;
    *resident = seen;
    return 0;
}

int registry_enrol(struct db *db, struct arena *arena, const struct character *who, int64_t now,
                   const struct resident **resident)
{
    struct registry registry;
    TRY(registry_meet(db, arena, who, now, &registry, resident));
    return registry_store(&registry);
}

int registry_has_left(struct db *db, struct arena *arena, uint64_t persona)
{
    struct rows rows;
    int r = db_query(db, arena, &rows,
                     "SELECT d.name, c.name FROM hearsay_departed d LEFT JOIN characters c ON c.guid = d.guid"
                     " WHERE d.persona = ?",
                     persona);
    if (r <= 0)
        return r == -ENOENT ? 0 : r;
    return !text_equal(row_text(rows.items, 0), row_text(rows.items, 1));
}

static int look_up(struct db *db, struct arena *arena, const char *column, id_list personas,
                   struct rows *rows)
{
    return db_query(db, arena, rows,
                    "SELECT persona, ? FROM hearsay_characters FORCE INDEX (by_persona) WHERE persona IN (?)",
                    db_name(column), personas);
}

int registry_names(struct db *db, struct arena *arena, id_list personas, struct map *names)
{
    struct rows rows;
    TRY(look_up(db, arena, "name", personas, &rows));
    *names = (struct map){0};
    FOR_EACH (row, rows)
        map_put(arena, names, KEY(row_uint(row, 0)), arena_strdup(arena, row_text(row, 1)));
    return 0;
}

struct quirks quirks_of(const char *temperament)
{
    const struct trait *trait = trait_with_key(TEMPERAMENT, temperament);
    return trait ? trait->quirks : (struct quirks){0};
}

int registry_quirks(struct db *db, struct arena *arena, id_list personas, struct map *quirks)
{
    struct rows rows;
    TRY(look_up(db, arena, "temperament", personas, &rows));
    *quirks = (struct map){0};
    FOR_EACH (row, rows)
        *(struct quirks *)map_ensure(arena, quirks, KEY(row_uint(row, 0)), sizeof(struct quirks)) =
            quirks_of(row_text(row, 1));
    return 0;
}

int registry_walk(struct db *db, const char *walk, const char *table, struct persona_range *range)
{
    enum { STEP = 250, MOST_ROWS = 30000 };
    int64_t first = 0, next, crowded;
    TRY(state_get(db, walk, &first));
    TRY(db_query_int(
        db, &next,
        "SELECT persona FROM hearsay_characters WHERE persona >= ? ORDER BY persona LIMIT 1 OFFSET ?", first,
        (int)STEP));
    TRY(db_query_int(db, &crowded,
                     "SELECT holder + 1 FROM ? WHERE holder >= ? ORDER BY holder LIMIT 1 OFFSET ?",
                     db_name(table), first, (int)MOST_ROWS));
    if (crowded && (!next || crowded < next))
        next = crowded;
    if (first || next)
        TRY(state_set(db, walk, next));
    *range = (struct persona_range){(uint64_t)first, next ? (uint64_t)next - 1 : INT64_MAX};
    return next != 0;
}
