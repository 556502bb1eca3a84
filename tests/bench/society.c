/* A week of realm life on a virtual clock, through the real feed and jobs. See docs/figures.md. */
#include "core/db/bulk.h"
#include "handlers/rumor/gossip.h"
#include "knowledge/language/traits.h"
#include "pipeline/control.h"
#include "pipeline/schema.h"
#include "sidecar/feed/jobs.h"
#include "tests/bench/lib/samples.h"
#include "tests/support/support.h"

#include <stdio.h>

#define DATABASE "bench_society"
#define START (21915 * DAY)
#define STEP (5 * MINUTE)

enum { DAYS = 7, ROUNDS_TIMED = 21 };
/* One event in five minutes for so many bots keeps the large realm inside the script's write budget. */
enum { BOTS_A_ZONE = 26, BOTS_A_GUILD = 20, PARTY_SIZE = 5, BOTS_AN_EVENT = 50, WIPE_PERCENT = 4 };

struct realm {
    struct db *db;
    uint32_t bots;
    uint64_t seed;
    struct feed feed;
    struct schedule schedule;
    double seconds; /* spent in hearsay, not in making events up */
    int64_t events;
};

/* Guids count from 1. Each zone has a run of them: first its Alliance half, then its Horde half. */
static uint32_t zone_of(uint32_t guid)
{
    return (guid - 1) / BOTS_A_ZONE;
}

static int race_of(uint32_t guid)
{
    return (guid - 1) % BOTS_A_ZONE < BOTS_A_ZONE / 2 ? 1 : 2;
}

static uint32_t bot_in(struct realm *realm, uint32_t zone, uint32_t side)
{
    return 1 + zone * BOTS_A_ZONE + side * (BOTS_A_ZONE / 2) + random_below(&realm->seed, BOTS_A_ZONE / 2);
}

static const char *json_of(uint32_t guid)
{
    return character_json(guid, format("Bot%u", guid), race_of(guid), true);
}

static void populate(struct realm *realm)
{
    struct bulk bots =
        bulk_new(realm->db, &test_arena,
                 "INSERT INTO characters (guid, name, race, class, level, zone, online) VALUES ?");
    for (uint32_t guid = 1; guid <= realm->bots; guid++)
        bulk_add(&bots, guid, format("Bot%u", guid), race_of(guid), 1, 20, zone_of(guid), true);
    must(bulk_finish(&bots));
    must(db_exec(
        realm->db,
        "INSERT INTO guild_member (guildid, guid) SELECT 2 * (guid % ?) + race, guid FROM characters WHERE guid % 3 = 0",
        realm->bots / 6 / BOTS_A_GUILD));
    must(db_exec(
        realm->db,
        "INSERT INTO guild (guildid, name, leaderguid) SELECT guildid, CONCAT('Guild ', guildid), MIN(guid)"
        " FROM guild_member GROUP BY guildid"));
}

/* A fifth of the bots are in parties, each drawn anew about once an hour. One time in ten it is that
 * zone's regulars, and otherwise anyone of the faction. */
static void regroup(struct realm *realm)
{
    id_list disbanded = {0};
    uint32_t zones = realm->bots / BOTS_A_ZONE;
    struct bulk members =
        bulk_new(realm->db, &test_arena, "REPLACE INTO group_member (guid, memberGuid) VALUES ?");
    for (uint32_t zone = 0; zone < zones; zone++) {
        if (random_below(&realm->seed, HOUR / STEP))
            continue;
        LIST_ADD(&test_arena, disbanded, zone + 1);
        bool are_regulars = random_below(&realm->seed, 10) == 0;
        for (uint32_t i = 0; i < PARTY_SIZE; i++)
            bulk_add(&members, zone + 1,
                     are_regulars ? 1 + zone * BOTS_A_ZONE + i
                                  : bot_in(realm, random_below(&realm->seed, zones), zone % 2));
    }
    must(db_exec(realm->db, "DELETE FROM group_member WHERE guid IN (?)", disbanded));
    must(bulk_finish(&members));
}

static void add_happening(struct realm *realm, struct bulk *events, int64_t at)
{
    uint32_t zone = random_below(&realm->seed, realm->bots / BOTS_A_ZONE),
             side = random_below(&realm->seed, 2);
    uint32_t entry = 1 + zone * 6 + random_below(&realm->seed, 6), roll = random_below(&realm->seed, 100);
    const char *monster = creature(entry, format("Monster %u", entry), 1 + (int)(entry % 4), 20);
    const char *place = place_json((int)zone, 0, random_below(&realm->seed, 5000), 0);
    const char *one = json_of(bot_in(realm, zone, 0));
    const char *near = format("\"near\":[%s,%s]", one, json_of(bot_in(realm, zone, 1)));

    for (int i = 0; i < (roll < WIPE_PERCENT ? 4 : 1); i++, realm->events++) {
        const char *actor = json_of(bot_in(realm, zone, side));
        if (roll < WIPE_PERCENT)
            bulk_add(events, db_time(at + i), "death", with(death_json(actor, monster, place), near));
        else if (roll < 35)
            bulk_add(events, db_time(at), "death",
                     with(death_json(actor, json_of(bot_in(realm, zone, !side)), place), near));
        else
            bulk_add(events, db_time(at), "kill", with(kill_json(actor, monster, place), near));
    }
}

static void live_one_step(struct realm *realm, int64_t now)
{
    uint32_t count = realm->bots / BOTS_AN_EVENT;
    must(db_exec(realm->db, "SET timestamp = ?", now / SECOND));
    regroup(realm);
    struct bulk events =
        bulk_new(realm->db, &test_arena, "INSERT INTO hearsay_events (happened_at, kind, payload) VALUES ?");
    for (uint32_t i = 0; i < count; i++)
        add_happening(realm, &events, now - STEP + i * (STEP - MINUTE) / count);
    must(bulk_finish(&events));

    double start = milliseconds_now();
    while (must(feed_step(&realm->feed)) || must(jobs_run_due(&realm->feed, &realm->schedule, now)))
        continue;
    realm->seconds += (milliseconds_now() - start) / SECOND;
    arena_reset(&test_arena);
}

static void print_sizes(struct realm *realm, int64_t day)
{
    static const char *const tables[] = {"facts", "beliefs", "relations", "lineups", "deeds"};
    printf("  day %d:", (int)day);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        printf(" %7s %s,",
               query_text(realm->db, "SELECT COUNT(*) FROM ?", db_name(format("hearsay_%s", tables[i]))),
               tables[i]);
    printf(" %s bands\n", query_text(realm->db, "SELECT COUNT(name) FROM hearsay_lineups"));
}

static int64_t session_statements(struct db *db)
{
    struct rows status;
    must(db_query(db, &test_arena, &status, "SHOW SESSION STATUS LIKE 'Questions'"));
    return row_int(status.items, 1);
}

/* All that a round costs when nothing else is due: the clock, the look at the feed, and its transaction. */
static double time_gossip(struct realm *realm, int64_t now)
{
    static const struct job only_job[] = {{.name = "gossip", .run = gossip, .waits_for_backlog = true}, {0}};
    static const struct handler only_handler = {.name = "rumor", .is_always_on = true, .jobs = only_job};
    static const struct handler *const handlers[] = {&only_handler, NULL};
    struct feed feed = realm->feed;
    struct settings only_gossip = *feed.settings;
    only_gossip.handlers = handlers;
    feed.settings = &only_gossip;

    samples times = {0};
    int64_t most_statements = 0;
    for (int round = 0; round < ROUNDS_TIMED; round++) {
        int64_t at = now + (round + 1) * SECOND, clock;
        AUTO_SCHEDULE struct schedule schedule = {.origin = at};
        int64_t before = session_statements(realm->db);
        double start = milliseconds_now();
        must(control_now(realm->db, &clock));
        must(jobs_run_due(&feed, &schedule, at));
        samples_add(&times, milliseconds_now() - start);
        int64_t statements = session_statements(realm->db) - before - 1;
        most_statements = MAX(most_statements, statements);
    }
    printf("  a round of gossip: median %.0f ms, worst %.0f ms of %d; at most %d statements\n",
           percentile(times, 50), percentile(times, 100), ROUNDS_TIMED, (int)most_statements);
    return percentile(times, 50);
}

struct cost {
    double week, round;
};

static struct cost live_a_week(uint32_t bots)
{
    AUTO_ARENA struct arena arena = {0};
    struct settings settings;
    settings_set_defaults(&arena, &settings);
    AUTO_DB struct db *db = fresh_database(DATABASE);
    run_sql_file(DATABASE, "tests/realm/characters.sql");
    must(schema_migrate(db, schema_latest()));
    struct realm realm = {db, bots, .feed = {.db = db, .settings = &settings}};
    populate(&realm);

    printf("A simulated week of %u bots\n", bots);
    for (int64_t elapsed = 0; elapsed <= DAYS * DAY; elapsed += STEP) {
        live_one_step(&realm, START + elapsed);
        if (elapsed && elapsed % DAY == 0)
            print_sizes(&realm, elapsed / DAY);
    }
    if (realm.feed.counts.done != realm.events)
        give_up("not every event was handled");
    printf("  %d events and all jobs took %.0f s\n", (int)realm.events, realm.seconds);
    return (struct cost){realm.seconds, time_gossip(&realm, START + DAYS * DAY)};
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    must(traits_load(english(), ""));
    struct cost small = live_a_week(650), large = live_a_week(6500);
    printf("Ten times the bots: %.1f times the time for the week, %.1f times for a round of gossip\n",
           large.week / small.week, large.round / small.round);
    return 0;
}
