#include "handlers/city/survey.h"

#include "handlers/city/attachments.h"
#include "handlers/city/conform.h"

struct surveyor {
    struct db *world;
    struct arena *arena;
    const struct baseline *baseline;
    struct survey *survey;
    id_list guids;         /* of residents and neighbours */
    struct map findings;   /* the residents', by guid */
    struct map neighbours; /* holders then */
    struct map holders_now;
    struct table restored_addons; /* of missing spawns, whether or not the row itself is missing */
};

static void note_change(struct finding *finding, const char *what)
{
    if (finding->fate == INTACT)
        finding->fate = EDITED;
    text_addf(&finding->changes, "%s%s", finding->changes.length ? ", " : "", what);
}

static void compare_spawn(const struct table *table, const struct row *then, const struct row *now,
                          struct finding *finding)
{
    for (size_t i = 0; i < table->columns.count; i++)
        if (!cells_equal(&table->columns.items[i], then->cells[i], now->cells[i]))
            note_change(finding, table->columns.items[i].name);
}

static int survey_spawns(struct surveyor *s, const struct table *now, holder_list residents)
{
    struct table then;
    holder_list holders;
    TRY(conform_table(s->arena, &s->baseline->spawns, now, &then));
    TRY(holders_of(s->arena, now, &holders));
    s->holders_now = holders_by_guid(s->arena, holders);

    struct table missing = table_like(now);
    for (size_t i = 0; i < residents.count; i++) {
        struct finding finding = {residents.items[i].guid, residents.items[i].entry,
                                  .changes.arena = s->arena};
        const struct holder *holder = map_get(&s->holders_now, KEY(finding.guid));
        if (!holder) {
            finding.fate = MISSING;
            LIST_ADD(s->arena, missing.rows, then.rows.items[i]);
        } else if (holder->entry != finding.entry) {
            finding.fate = CONFLICT;
            finding.stranger = holder->entry;
        } else {
            compare_spawn(now, &then.rows.items[i], &now->rows.items[holder - holders.items], &finding);
        }
        LIST_ADD(s->arena, s->survey->findings, finding);
    }
    LIST_ADD(s->arena, s->survey->additions, missing);

    struct table in_box;
    holder_list here;
    TRY(spawns_in_city(s->world, s->arena, now->name, &s->baseline->city, &in_box));
    TRY(holders_of(s->arena, &in_box, &here));
    struct map were_here = holders_by_guid(s->arena, residents);
    FOR_EACH (holder, here)
        if (!map_get(&were_here, KEY(holder->guid)))
            LIST_ADD(s->arena, s->survey->findings,
                     (struct finding){holder->guid, holder->entry, .fate = ADDED});
    for (size_t i = 0; i < residents.count; i++)
        map_put(s->arena, &s->findings, KEY(residents.items[i].guid), &s->survey->findings.items[i]);
    return 0;
}

static bool hangs_on_missing(const struct surveyor *s, struct spawn_refs refs)
{
    for (size_t i = 0; i < refs.count; i++) {
        const struct finding *finding = map_get(&s->findings, KEY(refs.guids[i]));
        if (finding && finding->fate == MISSING)
            return true;
    }
    return false;
}

/* Whether, after the restore, each guid has the holder that it had. */
static bool ends_as_they_were(const struct surveyor *s, struct spawn_refs refs)
{
    for (size_t i = 0; i < refs.count; i++) {
        uint64_t guid = refs.guids[i];
        const struct finding *finding = map_get(&s->findings, KEY(guid));
        if (finding ? finding->fate == CONFLICT
                    : entry_at(&s->neighbours, guid) != entry_at(&s->holders_now, guid))
            return false;
    }
    return true;
}

static struct map fingerprints_of(struct arena *arena, const struct table *table, bool key_only)
{
    struct map prints = {0};
    FOR_EACH (row, table->rows)
        map_put(arena, &prints, row_fingerprint(table, row, key_only), row);
    return prints;
}

/* Notes the table, once, on each spawn that has a row here which `others` lacks. A missing spawn's rows
 * are expected to be gone, so it is only noted for the world's rows: those it would come back to. */
static void note_differences(struct surveyor *s, const struct attachment *attachment,
                             const struct table *table, bool in_world, const struct table *others,
                             struct map *noted)
{
    struct map other_rows = fingerprints_of(s->arena, others, false);
    FOR_EACH (row, table->rows) {
        struct spawn_refs refs = attachment_spawns(attachment, table, row);
        if (map_get(&other_rows, row_fingerprint(table, row, false)) ||
            (!in_world && hangs_on_missing(s, refs)))
            continue;
        for (size_t i = 0; i < refs.count; i++) {
            struct finding *finding = map_get(&s->findings, KEY(refs.guids[i]));
            if (finding && finding->fate != CONFLICT && !map_get(noted, KEY(finding->guid))) {
                note_change(finding, table->name);
                map_put(s->arena, noted, KEY(finding->guid), finding);
            }
        }
    }
}

/* `.npc delete` leaves most side rows behind. One that is there, edited or not, stays as it is. */
static int survey_side_table(struct surveyor *s, const struct attachment *attachment)
{
    struct table then, now;
    const struct table *recorded = baseline_side_table(s->baseline, attachment->table);
    TRY(attachment_read(s->world, s->arena, attachment, s->guids, recorded, &now));
    TRY(conform_table(s->arena, recorded, &now, &then));

    struct map keys_now = fingerprints_of(s->arena, &now, true);
    struct table missing = table_like(&now), of_missing = table_like(&now);
    FOR_EACH (row, then.rows) {
        struct spawn_refs refs = attachment_spawns(attachment, &then, row);
        if (!hangs_on_missing(s, refs))
            continue;
        LIST_ADD(s->arena, of_missing.rows, *row);
        if (map_get(&keys_now, row_fingerprint(&then, row, true)))
            continue;
        if (ends_as_they_were(s, refs))
            LIST_ADD(s->arena, missing.rows, *row);
        else
            s->survey->held_back++;
    }
    LIST_ADD(s->arena, s->survey->additions, missing);
    if (text_equal(attachment->table, ADDON_TABLE))
        s->restored_addons = of_missing;

    struct map noted = {0};
    note_differences(s, attachment, &then, false, &now, &noted);
    note_differences(s, attachment, &now, true, &then, &noted);
    return 0;
}

/* From path to a sum of its points. */
static struct map path_sums(struct arena *arena, const struct table *points)
{
    struct map sums = {0};
    FOR_EACH (point, points->rows) {
        uint64_t *sum =
            map_ensure(arena, &sums, KEY(row_uint(point, (size_t)table_find_column(points, WAYPOINT_PATH))),
                       sizeof *sum);
        *sum += row_fingerprint(points, point, false).first;
    }
    return sums;
}

/* Spawns share paths, so a path comes back only if nothing is left of it: points are never mixed in. */
static int survey_waypoints(struct surveyor *s)
{
    const struct table *addons = &s->restored_addons;
    struct table then, now;
    TRY(waypoints_read(s->world, s->arena, addons, &now));
    TRY(conform_table(s->arena, baseline_side_table(s->baseline, WAYPOINT_TABLE), &now, &then));
    struct map sums_then = path_sums(s->arena, &then), sums_now = path_sums(s->arena, &now), gone = {0};

    int path_column = table_find_column(addons, ADDON_PATH);
    for (size_t i = 0; path_column >= 0 && i < addons->rows.count; i++) {
        struct row *addon = &addons->rows.items[i];
        struct map_key path = KEY(row_uint(addon, (size_t)path_column));
        const uint64_t *before = map_get(&sums_then, path), *after = map_get(&sums_now, path);
        if (!after)
            map_put(s->arena, &gone, path, addon);
        else if (!before || *before != *after)
            note_change(
                map_get(&s->findings, KEY(row_uint(addon, (size_t)table_find_column(addons, "guid")))),
                WAYPOINT_TABLE);
    }

    struct table missing = table_like(&now);
    FOR_EACH (point, then.rows)
        if (map_get(&gone, KEY(row_uint(point, (size_t)table_find_column(&then, WAYPOINT_PATH)))))
            LIST_ADD(s->arena, missing.rows, *point);
    LIST_ADD(s->arena, s->survey->additions, missing);
    return 0;
}

int survey_city(struct db *world, struct arena *arena, struct baseline *baseline, const char *scratch,
                struct survey *survey)
{
    *survey = (struct survey){0};
    struct surveyor s = {world, arena, baseline, survey,
                         .neighbours = holders_by_guid(arena, baseline->neighbours)};
    holder_list residents;
    TRY(holders_of(arena, &baseline->spawns, &residents));
    FOR_EACH (resident, residents)
        LIST_ADD(arena, s.guids, resident->guid);
    FOR_EACH (neighbour, baseline->neighbours)
        LIST_ADD(arena, s.guids, neighbour->guid);

    const char *updates;
    TRY(updates_fingerprint(world, arena, &updates));
    survey->world_updated = !text_equal(updates, baseline->updates);

    struct table now;
    TRY(spawns_with_guids(world, arena, scratch ? scratch : SPAWN_TABLE, s.guids, &now));
    conform_entries(arena, baseline, &now);
    TRY(survey_spawns(&s, &now, residents));
    if (scratch)
        return 0;
    for (const struct attachment *attachment = attachments; attachment->table; attachment++)
        TRY(survey_side_table(&s, attachment));
    return survey_waypoints(&s);
}

int survey_require_transactions(const struct survey *survey)
{
    FOR_EACH (table, survey->additions)
        if (table->rows.count && !table->transactional)
            return errorf(-EPROTO,
                          "%s is not an InnoDB table, so a restore could stop halfway; convert it with "
                          "ALTER TABLE %s ENGINE = InnoDB",
                          table->name, table->name);
    return 0;
}

int survey_restore(struct db *world, struct arena *arena, const struct survey *survey)
{
    FOR_EACH (table, survey->additions)
        TRY(table_insert(world, arena, table));
    return 0;
}
