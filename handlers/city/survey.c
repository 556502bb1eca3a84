#include "handlers/city/survey.h"

#include "handlers/city/attachments.h"
#include "handlers/city/conform.h"

struct surveyor {
    struct db *world;
    struct arena *arena;
    const struct baseline *baseline;
    enum survey_purpose purpose;
    struct survey *survey;
    id_list guids;         /* of residents and neighbours */
    struct map findings;   /* the residents', by guid */
    struct map neighbours; /* holders then */
    struct map holders_now;
};

/* One side table, in the baseline and in the world. */
struct comparison {
    const struct attachment *attachment; /* NULL for waypoints */
    struct table then, now;
    struct map walkers;    /* for waypoints: from path to the guids of the residents that had it */
    struct map paths_left; /* and the paths of which the world has any point */
    struct map noted;      /* the guids whose findings name this table */
};

typedef LIST_OF(struct row *) row_list;

static void note_change(struct finding *finding, const char *what)
{
    if (finding->fate == INTACT)
        finding->fate = EDITED;
    text_addf(&finding->changes, "%s%s", finding->changes.length ? ", " : "", what);
}

/* Gives `then` and `now` the same columns. */
static int line_up(const struct surveyor *s, const struct table *recorded, struct table *then,
                   struct table *now)
{
    if (s->purpose != FOR_A_MAP)
        return conform_table(s->arena, recorded, now, then);
    conform_loosely(s->arena, recorded, now, then);
    return 0;
}

static void compare_spawn(const struct table *table, const struct row *then, const struct row *now,
                          struct finding *finding)
{
    for (size_t i = 0; i < table->columns.count; i++)
        if (!cells_equal(&table->columns.items[i], then->cells[i], now->cells[i]))
            note_change(finding, table->columns.items[i].name);
}

static int survey_spawns(struct surveyor *s, struct table *now, holder_list residents)
{
    struct table then;
    holder_list holders;
    TRY(holders_of(s->arena, now, &holders));
    TRY(line_up(s, &s->baseline->spawns, &then, now));
    s->holders_now = holders_by_guid(s->arena, holders);

    struct mend mend = {.added = table_like(now)};
    for (size_t i = 0; i < residents.count; i++) {
        struct finding finding = {residents.items[i].guid, residents.items[i].entry,
                                  .changes.arena = s->arena};
        const struct holder *holder = map_get(&s->holders_now, KEY(finding.guid));
        if (!holder) {
            finding.fate = MISSING;
            LIST_ADD(s->arena, mend.added.rows, then.rows.items[i]);
        } else if (holder->entry != finding.entry) {
            finding.fate = CONFLICT;
            finding.stranger = holder->entry;
        } else {
            struct overwrite rows = {*holder, &now->rows.items[holder - holders.items], &then.rows.items[i]};
            compare_spawn(now, rows.then, rows.now, &finding);
            if (finding.fate == EDITED && s->purpose == FOR_EXACTNESS)
                LIST_ADD(s->arena, mend.overwrites, rows);
        }
        LIST_ADD(s->arena, s->survey->findings, finding);
    }
    LIST_ADD(s->arena, s->survey->mends, mend);
    FOR_EACH (finding, s->survey->findings)
        map_put(s->arena, &s->findings, KEY(finding->guid), finding);
    return 0;
}

/* Comes last, since it moves the findings. */
static int survey_newcomers(struct surveyor *s, const char *table)
{
    struct table in_box;
    holder_list here;
    TRY(spawns_in_city(s->world, s->arena, table, &s->baseline->city, &in_box));
    TRY(holders_of(s->arena, &in_box, &here));
    FOR_EACH (holder, here)
        if (!map_get(&s->findings, KEY(holder->guid)))
            LIST_ADD(s->arena, s->survey->findings,
                     (struct finding){holder->guid, holder->entry, .fate = ADDED});
    return 0;
}

/* The finding of a spawn of the baseline whose guid no stranger has, or NULL. */
static struct finding *resident_at(const struct surveyor *s, uint64_t guid)
{
    struct finding *finding = map_get(&s->findings, KEY(guid));
    return finding && finding->fate != CONFLICT ? finding : NULL;
}

static struct map_key path_of(const struct table *points, const struct row *point)
{
    return KEY(row_uint(point, (size_t)table_find_column(points, WAYPOINT_PATH)));
}

/* The spawns that a side row hangs on, and what has become of them. */
struct ties {
    id_list guids;
    const struct finding *resident; /* any one; NULL if the row is none of the city's business */
    bool to_missing;
    bool to_stranger; /* even after the restore, a guid has another holder than it had */
};

static struct ties ties_of(const struct surveyor *s, const struct comparison *c, const struct row *row)
{
    struct ties ties = {0};
    if (c->attachment) {
        struct spawn_refs refs = attachment_spawns(c->attachment, &c->now, row);
        for (size_t i = 0; i < refs.count; i++)
            LIST_ADD(s->arena, ties.guids, refs.guids[i]);
    } else {
        const id_list *walkers = map_get(&c->walkers, path_of(&c->now, row));
        ties.guids = walkers ? *walkers : ties.guids;
    }
    FOR_EACH (guid, ties.guids) {
        const struct finding *resident = resident_at(s, *guid);
        ties.resident = ties.resident ? ties.resident : resident;
        ties.to_missing |= resident && resident->fate == MISSING;
        ties.to_stranger |= !resident && entry_at(&s->neighbours, *guid) != entry_at(&s->holders_now, *guid);
    }
    return ties;
}

static void note_table(const struct surveyor *s, struct comparison *c, struct ties ties)
{
    FOR_EACH (guid, ties.guids) {
        struct finding *resident = resident_at(s, *guid);
        if (resident && !map_get(&c->noted, KEY(*guid))) {
            note_change(resident, c->now.name);
            map_put(s->arena, &c->noted, KEY(*guid), resident);
        }
    }
}

/* They are counted, since a table without a key may hold one row twice. */
static row_list rows_not_in(struct arena *arena, const struct table *table, const struct table *other)
{
    struct map twins = {0};
    row_list rest = {0};
    FOR_EACH (row, other->rows)
        ++*(int *)map_ensure(arena, &twins, row_fingerprint(other, row, false), sizeof(int));
    FOR_EACH (row, table->rows)
        if (--*(int *)map_ensure(arena, &twins, row_fingerprint(table, row, false), sizeof(int)) < 0)
            LIST_ADD(arena, rest, row);
    return rest;
}

/* Either row may be NULL, for one that is added or deleted. */
static void plan_row(const struct surveyor *s, struct ties ties, const struct row *now,
                     const struct row *then)
{
    struct mend *mend = &LIST_LAST(s->survey->mends);
    if (!ties.resident)
        return;
    if (ties.to_stranger)
        s->survey->held_back++;
    else if (now)
        LIST_ADD(s->arena, mend->overwrites,
                 (struct overwrite){{ties.resident->guid, ties.resident->entry}, now, then});
    else if (then)
        LIST_ADD(s->arena, mend->added.rows, *then);
}

static void compare_rows(const struct surveyor *s, struct comparison *c)
{
    bool is_exact = s->purpose == FOR_EXACTNESS;
    row_list lost = rows_not_in(s->arena, &c->then, &c->now),
             extra = rows_not_in(s->arena, &c->now, &c->then);
    struct map extra_by_key = {0}, lost_by_key = {0};
    FOR_EACH (row, extra)
        map_put(s->arena, &extra_by_key, row_fingerprint(&c->now, *row, true), *row);
    LIST_ADD(s->arena, s->survey->mends, (struct mend){.added = table_like(&c->now)});

    FOR_EACH (row, lost) {
        struct ties ties = ties_of(s, c, *row);
        struct map_key key = row_fingerprint(&c->then, *row, true);
        const struct row *successor = map_get(&extra_by_key, key);
        map_put(s->arena, &lost_by_key, key, *row);
        /* A missing spawn's rows are expected to be gone, and come back with it. But spawns share paths, so
         * its points are not mixed into what is left of one. */
        bool comes_back = ties.to_missing && !successor &&
                          (c->attachment || !map_get(&c->paths_left, path_of(&c->now, *row)));
        if (!comes_back)
            note_table(s, c, ties);
        if (comes_back || is_exact)
            plan_row(s, ties, successor, *row);
    }
    FOR_EACH (row, extra) {
        struct ties ties = ties_of(s, c, *row);
        note_table(s, c, ties);
        if (is_exact && !map_get(&lost_by_key, row_fingerprint(&c->now, *row, true)))
            plan_row(s, ties, *row, NULL);
    }
}

static int survey_side_table(const struct surveyor *s, const struct attachment *attachment)
{
    struct comparison c = {.attachment = attachment};
    const struct table *recorded = baseline_side_table(s->baseline, attachment->table);
    TRY(attachment_read(s->world, s->arena, attachment, s->guids, recorded, &c.now));
    TRY(line_up(s, recorded, &c.then, &c.now));
    compare_rows(s, &c);
    return 0;
}

static int survey_waypoints(const struct surveyor *s)
{
    struct comparison c = {0};
    const struct table *addons = baseline_side_table(s->baseline, ADDON_TABLE);
    TRY(waypoints_read(s->world, s->arena, addons, &c.now));
    TRY(line_up(s, baseline_side_table(s->baseline, WAYPOINT_TABLE), &c.then, &c.now));
    FOR_EACH (point, c.now.rows)
        map_put(s->arena, &c.paths_left, path_of(&c.now, point), point);

    int path = table_find_column(addons, ADDON_PATH), guid = table_find_column(addons, "guid");
    FOR_EACH (addon, addons->rows) {
        if (path < 0 || !resident_at(s, row_uint(addon, (size_t)guid)))
            continue;
        id_list *walkers =
            map_ensure(s->arena, &c.walkers, KEY(row_uint(addon, (size_t)path)), sizeof *walkers);
        LIST_ADD(s->arena, *walkers, row_uint(addon, (size_t)guid));
    }
    compare_rows(s, &c);
    return 0;
}

/* A table that the snapshot did not look at is not compared: all of its rows would pass for new ones. */
static int survey_side_tables(const struct surveyor *s)
{
    for (const struct attachment *attachment = attachments; attachment->table; attachment++)
        if (baseline_covers(s->baseline, attachment->table) &&
            (s->purpose != FOR_A_MAP || text_equal(attachment->table, ADDON_TABLE)))
            TRY(survey_side_table(s, attachment));
    return baseline_covers(s->baseline, WAYPOINT_TABLE) ? survey_waypoints(s) : 0;
}

int survey_city(struct db *world, struct arena *arena, struct baseline *baseline, enum survey_purpose purpose,
                const char *scratch, struct survey *survey)
{
    *survey = (struct survey){0};
    struct surveyor s = {world, arena, baseline, purpose, .survey = survey};
    holder_list residents;
    TRY(holders_of(arena, &baseline->spawns, &residents));
    FOR_EACH (resident, residents)
        LIST_ADD(arena, s.guids, resident->guid);
    FOR_EACH (neighbour, baseline->neighbours)
        LIST_ADD(arena, s.guids, neighbour->guid);
    s.neighbours = holders_by_guid(arena, baseline->neighbours);

    struct table now;
    TRY(spawns_with_guids(world, arena, scratch ? scratch : SPAWN_TABLE, s.guids, &now));
    conform_entries(arena, baseline, &now);
    TRY(survey_spawns(&s, &now, residents));
    if (!scratch)
        TRY(survey_side_tables(&s));
    if (purpose == FOR_A_MAP)
        return 0;

    const char *updates;
    TRY(updates_fingerprint(world, arena, &updates));
    survey->world_updated = !text_equal(updates, baseline->updates);
    return survey_newcomers(&s, now.name);
}
