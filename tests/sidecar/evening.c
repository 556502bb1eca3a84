#include "tests/sidecar/evening.h"

static const char *someone(uint64_t *seed)
{
    uint32_t number = random_below(seed, 12);
    return number < 3 ? human(format("Human%u", number)) : bot(format("Bot%u", number));
}

void given_an_evening(uint64_t seed, int64_t start, int events)
{
    must(db_begin(db));
    for (int64_t clock = start; events-- > 0;) {
        clock += random_below(&seed, 40) ? random_below(&seed, 8000) : 50 * MINUTE;
        int64_t at = clock - random_below(&seed, 3000);
        const char *place = place_json(0, 0, random_below(&seed, 260), 0);
        uint32_t entry = 1 + random_below(&seed, 10);
        const char *monster = creature(entry, format("Monster %u", entry), (int)(entry % 5), 60);
        const char *actor = someone(&seed);
        uint32_t kind = random_below(&seed, 3);
        /* Most kills are elsewhere, or few fights would be lost. */
        if (kind == 0)
            given(at, "kill", kill_json(actor, monster, at % 5 ? place_json(1, 0, 0, 0) : place));
        else
            given(at, "death", death_json(actor, kind == 1 ? someone(&seed) : monster, place));
    }
    must(db_end(db, 0));
}

const char *everything_handled(void)
{
    static const char *const queries[] = {
        "SELECT * FROM hearsay_characters ORDER BY guid",
        "SELECT * FROM hearsay_bounties ORDER BY id",
        "SELECT persona, name, bounties, paid, last_at FROM hearsay_hunters ORDER BY persona",
        "SELECT * FROM hearsay_feed ORDER BY id",
        "SELECT * FROM hearsay_grudges ORDER BY killer, victim",
        "SELECT * FROM hearsay_incidents ORDER BY id",
        ("SELECT event_id, kind, happened_at, doer, place, number, object, text,"
         " (SELECT GROUP_CONCAT(holder ORDER BY holder) FROM hearsay_beliefs WHERE fact_id = id)"
         " FROM hearsay_facts ORDER BY event_id, kind"),
        "SELECT * FROM hearsay_relations ORDER BY holder, other",
        "SELECT id, incident_id, event_id FROM hearsay_deaths ORDER BY id",
        "SELECT * FROM hearsay_wipe_reports ORDER BY persona, event_id",
        ("SELECT event_id, kind, target_guid, subject, text, copper FROM hearsay_commands"
         " ORDER BY event_id, kind, target_guid, text"),
        "SELECT id, state, error FROM hearsay_events ORDER BY id",
    };
    struct text all = {.arena = &test_arena};
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        text_addf(&all, "%s\n--\n", query_text(db, queries[i]));
    return text_string(&all);
}
