#include "tests/fixtures/fixture.h"

#define ANN "{'guid':1,'name':'Ann','race':1,'class':1,'level':9,'bot':false}"
#define WOLF "{'entry':5,'name':'Wolf','rank':4,'level':9}"
#define PLACE "'place':{'map':0,'instance':0,'zone':12,'x':1.5,'y':-2,'z':3}"
#define WHO(members) "{'who':{" members "}," PLACE "}"

/* Written with ' for ", to stay readable. */
static const char *json_from(const char *text)
{
    char *json = arena_strdup(&test_arena, text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return json;
}

static const struct {
    const char *kind, *payload, *fault;
} bad_rows[] = {
    {"kill", "", "not JSON"},
    {"kill", "{'killer':", "not JSON"},
    {"kill", "{} {}", "not JSON"},
    {"kill", "[]", "must be a JSON object"},
    {"kill", "null", "must be a JSON object"},
    {"kill", "{}", "killer is missing"},
    {"Kill", "{}", "unknown kind 'Kill'"},
    {"dance\n", "{}", "unknown kind 'dance '"},
    {"kill", "{'killer':" ANN ",'victim':" WOLF "}", "place is missing"},
    {"kill", "{'killer':" ANN ",'victim':'Wolf'," PLACE "}", "victim must be an object"},
    {"kill", "{'killer':" ANN ",'victim':{'entry':5,'name':'Wolf','rank':5,'level':9}," PLACE "}",
     "victim.rank is 5, out of range (0 to 4)"},
    {"kill", "{'killer':" ANN ",'victim':" WOLF "," PLACE ",'near':{}}", "near must be an array"},
    {"kill", "{'killer':" ANN ",'victim':" WOLF "," PLACE ",'near':[3]}", "near must hold characters"},
    {"kill", "{'killer':" ANN ",'victim':" WOLF "," PLACE ",'near':[" ANN ",{}]}", "near[1].guid is missing"},
    {"death", "{'victim':" ANN "," PLACE "}", "killer is missing"},
    {"death", "{'victim':" ANN ",'killer':null,'group':{'id':1,'size':41}," PLACE "}", "group.size is 41"},
    {"login", WHO("'guid':'1'"), "who.guid must be a number"},
    {"login", WHO("'guid':-1"), "who.guid is -1, out of range"},
    {"login", WHO("'guid':4294967296"), "who.guid is 4294967296, out of range"},
    {"login", WHO("'guid':1.5"), "who.guid must be a whole number"},
    {"login", WHO("'guid':1e999"), "not JSON"},
    {"login", WHO("'guid':1,'name':''"), "who.name is empty"},
    {"login", WHO("'guid':1,'name':'A\\u0000B'"), "who.name holds a NUL"},
    {"login", WHO("'guid':1,'name':'A','race':1,'class':1,'level':9,'bot':1"),
     "who.bot must be true or false"},
    {"logout", "{'who':" ANN ",'place':{'map':0,'instance':0,'zone':1,'x':1e30,'y':0,'z':0}}",
     "place.x is 1e+30"},
    {"chat", "{'who':" ANN ",'channel':'officer','text':'hi','to':[]," PLACE "}",
     "channel must be say, whisper, party, yell, guild, general, trade, lfg or battleground"},
    {"command", "{'who':" ANN ",'text':'.hs'}", "gm is missing"},
    {"login", "{'who':" ANN ",'place':{'map':0,'instance':0,'zone':1,'x':0,'y':0,'z':0,'area':[]}}",
     "place.area must be a number"},
    {"city", "{}", "name is missing"},
};

TEST(each_bad_row_is_set_aside_with_its_cause_and_the_batch_goes_on)
{
    for (size_t i = 0; i < COUNT_OF(bad_rows); i++) {
        given(NOON, bad_rows[i].kind, json_from(bad_rows[i].payload));
        given(NOON, "death", death_json(bot("Moo"), bot("Grub"), HERE));
    }
    struct outcome run = shell("hearsay run --once --json");
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(members_of(run.out, "done,failed,splits"),
                     format("%zu|%zu|0", COUNT_OF(bad_rows), COUNT_OF(bad_rows)));
    for (size_t i = 0; i < COUNT_OF(bad_rows); i++) {
        expect_in(
            query_text(db, "SELECT error FROM hearsay_events WHERE id = ? AND state = 'failed'", 2 * i + 1),
            bad_rows[i].fault);
        expect_in(run.err, bad_rows[i].fault);
    }
    expect_sql(format("%zu", COUNT_OF(bad_rows)), "SELECT kills FROM hearsay_grudges");
}

static const struct {
    const char *kind, *payload, *in_the_log;
} good_rows[] = {
    {"kill", "{'killer':" ANN ",'victim':" WOLF "," PLACE ",'near':null,'credit':null}",
     "Ann|killed Wolf|zone 12"},
    {"kill", "{'killer':" ANN ",'victim':{'entry':5.0,'name':'Wolf','rank':0,'level':9,'guid':3}," PLACE "}",
     "Ann|killed Wolf|zone 12"},
    {"death", "{'victim':" ANN ",'killer':" WOLF "," PLACE ",'big':18446744073709551615,'nul':'\\u0000'}",
     "Ann|was killed by Wolf|zone 12"},
    {"death", "{'victim':" ANN ",'killer':null," PLACE "}", "Ann|died|zone 12"},
    {"login",
     "{'who':" ANN ",'place':{'map':0,'instance':0,'zone':1,'x':0,'y':0,'z':0,'name':'Fen 🐺','area':9}}",
     "Ann|logged in|Fen 🐺"},
    {"logout", "{'who':" ANN "," PLACE "}", "Ann|logged out|zone 12"},
    {"chat", "{'who':" ANN ",'channel':'say','text':'hi\\\\','to':[" ANN "]," PLACE "}",
     "Ann|say: hi\\|zone 12"},
    {"command", "{'who':" ANN ",'text':'.hs wipe','gm':false}", "Ann|typed .hs wipe|NULL"},
};

TEST_EACH(kind_and_payload_alone_make_a_row_that_reads_like_a_log, COUNT_OF(good_rows))
{
    must(db_exec(db, "INSERT INTO hearsay_events (kind, payload) VALUES (?, ?)", good_rows[_i].kind,
                 json_from(good_rows[_i].payload)));
    const char *pending = listed("feed list", "when,who,what,where");
    expect_sql("", "SELECT id FROM hearsay_feed");
    drain_feed();
    ck_assert_str_eq(listed("feed list", "when,who,what,where"), pending);
    expect_sql(format("2030-01-01 12:00:00|%s|%s|done", good_rows[_i].kind, good_rows[_i].in_the_log),
               "SELECT LEFT(`when`, 19), kind, who, what, `where`, state FROM hearsay_feed");
}

TEST(the_log_survives_broken_and_deeply_nested_payloads)
{
    given(NOON, "kill", "{oops");
    must(db_exec(
        db,
        "INSERT INTO hearsay_events (kind, payload) VALUES ('kill', CONCAT(REPEAT('[', 5000), REPEAT(']', 5000)))"));
    ck_assert_str_eq(listed("feed list", "what,state"), "null|pending\nnull|pending");
    drain_feed();
    expect_sql("2", "SELECT COUNT(*) FROM hearsay_feed WHERE what LIKE 'the payload is not JSON%'");
}

TEST(the_payload_limit_is_64_kib)
{
    const char *payload = death_json(bot("Moo"), "null", HERE);
    given(NOON, "death", format("%-65536s", payload));
    given(NOON, "death", format("%-65537s", payload));
    drain_feed();
    expect_sql("done|NULL\nfailed|the payload is 65537 bytes, over the limit of 65536",
               "SELECT state, error FROM hearsay_events ORDER BY id");
}

TEST(a_thousand_may_look_on)
{
    set_setting("feed.max_payload_bytes", "1048576");
    struct text crowd = {.arena = &test_arena};
    for (uint32_t i = 1; i <= 1001; i++) {
        text_addf(&crowd, "%s%s", i > 1 ? "," : "", character_json(UINT32_MAX - i, "Gawker", 1, true));
        if (i >= 1000)
            given(NOON, "death",
                  with(death_json(bot("Moo"), bot("Grub"), HERE), format("\"near\":[%s]", crowd.bytes)));
    }
    drain_feed();
    expect_sql("NULL\nnear lists more than 1000 characters", "SELECT error FROM hearsay_events ORDER BY id");
}

TEST(a_name_may_have_100_characters_and_speech_is_cut_between_them)
{
    needs_handler("bounty");
    struct text name = {.arena = &test_arena};
    for (int i = 0; i < 100; i++)
        text_add(&name, "🐺");
    given(NOON, "kill", kill_json(bot("Grub"), creature(1, name.bytes, RANK_RARE, 9), HERE));
    given(NOON, "kill", kill_json(bot("Grub"), creature(2, format("%sx", name.bytes), RANK_RARE, 9), HERE));
    drain_feed();
    expect_sql("NULL\nvictim.name is longer than 100 characters",
               "SELECT error FROM hearsay_events ORDER BY id");
    expect_sql("1|100",
               "SELECT MAX(LENGTH(text)) BETWEEN 252 AND 255,"
               " SUM(CHAR_LENGTH(text) - CHAR_LENGTH(REPLACE(text, '🐺', ''))) FROM hearsay_commands");
}

TEST(a_time_that_is_no_date_fails_only_its_own_row)
{
    const char *payload = death_json(bot("Moo"), "null", HERE);
    must(db_exec(db,
                 "INSERT INTO hearsay_events (happened_at, kind, payload) VALUES ('0000-00-00', 'death', ?),"
                 " ('9999-12-31', 'death', ?), ('2030-01-01', 'death', ?)",
                 payload, payload, payload));
    run_jobs();
    drain_feed();
    expect_sql("happened_at is out of range\nhappened_at is out of range\nNULL",
               "SELECT error FROM hearsay_events ORDER BY id");
}
