#include "tests/bench/lib/backlog.h"

#include "core/db/bulk.h"
#include "pipeline/control.h"

enum { HUMANS = 5, CREATURES = 300, NEAR = 5, SPOTS = 100, AT_ONCE = 5000 };

static const char *someone(uint64_t *seed)
{
    uint32_t guid = 1 + random_below(seed, BACKLOG_CHARACTERS);
    return character_json(guid, format("Char%u", guid), guid % 2 ? 1 : 2, guid > HUMANS);
}

static void add_event(struct bulk *events, uint64_t *seed, int number, int64_t at, int64_t boot)
{
    uint32_t entry = 1 + random_below(seed, CREATURES);
    const char *monster =
        creature(entry, format("Monster %u", entry), (int)(1 + entry % 4), (int)(10 + entry % 70));
    double x = 400.0 * random_below(seed, SPOTS);
    const char *place = place_json(0, 0, x, random_below(seed, 150));
    const char *actor = someone(seed);

    const char *payload = number % 3 == 0   ? kill_json(actor, monster, place)
                          : number % 3 == 1 ? death_json(actor, someone(seed), place)
                                            : death_json(actor, monster, place);
    struct text near = {.arena = &test_arena};
    for (int i = 0; i < NEAR; i++)
        text_addf(&near, "%s%s", i ? "," : "", someone(seed));
    bulk_add(events, db_time(at), number % 3 ? "death" : "kill",
             with(payload, format("\"near\":[%s]", near.bytes)), format("%ld-%d", boot, number));
}

void given_a_backlog(struct db *db, int count, int64_t gap)
{
    int64_t now;
    must(control_now(db, &now));
    uint64_t seed = 1;
    for (int first = 0; first < count; first += AT_ONCE) {
        struct bulk events = bulk_new(
            db, &test_arena, "INSERT INTO hearsay_events (happened_at, kind, payload, dedupe_key) VALUES ?");
        for (int number = first; number < MIN(first + AT_ONCE, count); number++)
            add_event(&events, &seed, number, now - (count - number) * gap, now);
        must(bulk_finish(&events));
        arena_reset(&test_arena);
    }
}
