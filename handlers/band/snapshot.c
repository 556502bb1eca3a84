#include "handlers/band/snapshot.h"

#include "core/db/bulk.h"
#include "handlers/band/charter.h"
#include "handlers/band/comrades.h"
#include "handlers/band/lineups.h"
#include "knowledge/people/crowd.h"
#include "knowledge/people/relations.h"
#include "pipeline/state.h"

enum { FOR_A_SNAPSHOT_TOGETHER = 2 };

const struct fact_kind band_facts[] = {
    {"guild", .importance = 3, .head_start = 6 * HOUR, .approval = 4, .keep = 30 * DAY},
    {"band", .importance = 4},
    {0}};

static party_list parties_in(struct arena *arena, crowd faces)
{
    struct map by_id = {0};
    LIST_OF(struct seen_party *) found = {0};
    FOR_EACH (face, faces) {
        if (!face->party)
            continue;
        struct seen_party *party = map_ensure(arena, &by_id, KEY(face->party), sizeof *party);
        if (!party->members.count)
            LIST_ADD(arena, found, party);
        LIST_ADD(arena, party->members, face->persona);
        if (face->online)
            LIST_ADD(arena, party->online, face->persona);
        party->has_human |= !face->bot;
    }
    party_list parties = {0};
    FOR_EACH (party, found)
        if ((*party)->members.count > 1 && (*party)->members.count <= LARGEST_PARTY)
            LIST_ADD(arena, parties, **party);
    return parties;
}

static int grow_fond(struct batch *batch, party_list parties)
{
    struct feelings feelings = {0};
    FOR_EACH (party, parties)
        FOR_EACH (one, party->online)
            FOR_EACH (other, party->online)
                feelings_move(batch->arena, &feelings, *one, *other, FOR_PARTY, FOR_A_SNAPSHOT_TOGETHER);
    return feelings_store(batch->db, batch->arena, batch->settings, &feelings);
}

/* Only what has changed is written. */
static int record_memberships(struct batch *batch, crowd faces, party_list parties)
{
    struct rows rows;
    struct map recorded = {0}, party_of = {0};
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT persona, lineup_id, guild_id FROM hearsay_memberships"));
    FOR_EACH (row, rows)
        map_put(batch->arena, &recorded, KEY(row_uint(row, 0)), row);
    FOR_EACH (party, parties)
        FOR_EACH (member, party->members)
            map_put(batch->arena, &party_of, KEY(*member), party);

    struct bulk changes = bulk_new(
        batch->db, batch->arena, "REPLACE INTO hearsay_memberships (persona, lineup_id, guild_id) VALUES ?");
    FOR_EACH (face, faces) {
        const struct seen_party *party = map_get(&party_of, KEY(face->persona));
        const struct row *row = map_get(&recorded, KEY(face->persona));
        uint64_t lineup_id = party ? party->lineup_id : 0;
        if (!row || row_uint(row, 1) != lineup_id || row_uint(row, 2) != face->guild)
            bulk_add(&changes, face->persona, lineup_id, face->guild);
        map_put(batch->arena, &recorded, KEY(face->persona), NULL);
    }
    TRY(bulk_finish(&changes));

    id_list alone = {0};
    FOR_EACH (row, rows)
        if (map_get(&recorded, KEY(row_uint(row, 0))))
            LIST_ADD(batch->arena, alone, row_uint(row, 0));
    return alone.count ? db_exec(batch->db, "DELETE FROM hearsay_memberships WHERE persona IN (?)", alone)
                       : 0;
}

static struct fact founding(struct arena *arena, const struct row *guild, crowd faces, int64_t at)
{
    struct character leader = {.guid = (uint32_t)row_uint(guild, 3),
                               .race = (int)row_int(guild, 4),
                               .class_id = (int)row_int(guild, 5),
                               .name = row_text(guild, row_text(guild, 6) ? 6 : 7)};
    struct fact fact = {
        .kind = band_facts, .at = at, .story.doer = named(&leader), .object.name = row_text(guild, 2)};
    FOR_EACH (face, faces) {
        if (face->guild != row_uint(guild, 0))
            continue;
        fact.story.number++;
        if (face->bot)
            LIST_ADD(arena, fact.witnesses, face->persona);
    }
    fact.story.number = MAX(fact.story.number, 1);
    return fact;
}

/* Playerbots makes guilds of bots by the score, and in the game's tables they look like any other. */
static bool has_human(crowd faces, uint64_t guild)
{
    FOR_EACH (face, faces)
        if (face->guild == guild && !face->bot)
            return true;
    return false;
}

/* Only its date makes a guild new: an old one is unknown too while its leader is. A leader whom the census
 * has yet to find is taken from the game's table, or the news would be stale by then. */
static int record_guilds(struct batch *batch, crowd faces, int64_t at)
{
    static const char snapshot_at_key[] = "band.snapshot_at";
    int64_t previous = at - batch->settings->band_snapshot_every;
    TRY(state_get(batch->db, snapshot_at_key, &previous));
    TRY(state_set(batch->db, snapshot_at_key, at));

    struct rows unknown;
    TRY(db_query(
        batch->db, batch->arena, &unknown,
        "SELECT g.guildid, g.createdate, g.name, g.leaderguid, COALESCE(r.race, c.race), COALESCE(r.class, c.class),"
        " r.name, c.name FROM guild g LEFT JOIN hearsay_characters r ON r.guid = g.leaderguid"
        " LEFT JOIN characters c ON c.guid = g.leaderguid"
        " LEFT JOIN hearsay_guilds known ON known.guild_id = g.guildid AND known.created = g.createdate"
        " WHERE known.guild_id IS NULL AND (r.guid IS NOT NULL OR c.name <> '') ORDER BY g.guildid"));
    if (!unknown.count)
        return 0;
    struct bulk rows =
        bulk_new(batch->db, batch->arena, "INSERT INTO hearsay_guilds (guild_id, created) VALUES ?");
    FOR_EACH (guild, unknown) {
        bulk_add(&rows, row_uint(guild, 0), row_uint(guild, 1));
        bool is_new = row_int(guild, 1) >= previous / SECOND;
        if (is_new &&
            (has_human(faces, row_uint(guild, 0)) || charter_is_taken_up(batch, row_text(guild, 2))))
            batch_add_fact(batch, founding(batch->arena, guild, faces, at));
    }
    TRY(bulk_finish(&rows));
    return db_exec(batch->db,
                   "DELETE known FROM hearsay_guilds known LEFT JOIN guild g ON g.guildid = known.guild_id"
                   " AND g.createdate = known.created WHERE g.guildid IS NULL");
}

int take_snapshot(struct batch *batch, int64_t feed_time)
{
    crowd faces;
    int r = crowd_load(batch->db, batch->arena, IN_PARTY_OR_GUILD, &faces);
    if (r < 0)
        return r == -ENOENT ? 0 : r;
    uint64_t snapshot;
    int64_t in_use;
    TRY(db_query_int(batch->db, &in_use, "SELECT MAX(last_snapshot) FROM hearsay_lineups"));
    TRY(state_take_ids(batch->db, "band.snapshots", in_use, 1, &snapshot));

    party_list parties = parties_in(batch->arena, faces);
    TRY(comrades_add(batch, batch->now - batch->settings->band_snapshot_every, &faces, &parties));
    TRY(lineups_record(batch, parties, (int64_t)snapshot, feed_time));
    TRY(grow_fond(batch, parties));
    TRY(record_memberships(batch, faces, parties));
    TRY(record_guilds(batch, faces, feed_time));
    return charter_offer(batch, faces, parties);
}
