#include "tests/sidecar/society.h"

#include "core/control.h"
#include "handlers/rumor/actions.h"
#include "knowledge/characters.h"

void given_bot(const char *name)
{
    must(db_exec(
        db,
        "INSERT INTO characters (guid, name, race, class, level, zone, online) VALUES (?, ?, 2, 1, 20, 12, 1)",
        guid_of(name), name));
}

void given_bots(int count)
{
    for (int i = 0; i < count; i++)
        given_bot(format("%c", 'A' + i));
}

void given_party(int id, const char *names_with_commas)
{
    for (char *rest = format("%s", names_with_commas); rest;)
        must(db_exec(db, "REPLACE INTO group_member (guid, memberGuid) VALUES (?, ?)", id,
                     guid_of(strsep(&rest, ","))));
}

void given_guild(int id, const char *name, int64_t created, const char *names_with_commas)
{
    for (char *rest = format("%s", names_with_commas); rest;) {
        uint32_t guid = guid_of(strsep(&rest, ","));
        must(db_exec(db,
                     "INSERT IGNORE INTO guild (guildid, name, leaderguid, createdate) VALUES (?, ?, ?, ?)",
                     id, name, guid, created / SECOND));
        must(db_exec(db, "REPLACE INTO guild_member (guildid, guid) VALUES (?, ?)", id, guid));
    }
}

struct character somebody(const char *name)
{
    struct character who;
    must(character_named(db, &test_arena, name, &who));
    return who;
}

uint64_t plant(const char *holder, const char *text, bool secret)
{
    uint64_t fact;
    struct character who = somebody(holder);
    must(rumor_plant(db, &test_arena, &who, text, secret, &fact));
    return fact;
}

int tell(const char *from, const char *to)
{
    struct character teller = somebody(from), listener = somebody(to);
    return must(rumor_tell(db, &test_arena, &settings, &teller, &listener));
}

void pass_time(int rounds)
{
    int64_t now;
    must(control_now(db, &now));
    while (rounds-- > 0)
        run_at(now += 10 * MINUTE);
}

const char *believers(uint64_t fact)
{
    return query_text(db,
                      "SELECT COALESCE(GROUP_CONCAT(name ORDER BY name), '') FROM hearsay_beliefs"
                      " JOIN hearsay_characters ON persona = holder WHERE fact_id = ?",
                      fact);
}
