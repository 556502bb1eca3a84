/* Handlers in Lua, the shipped examples, and the manual's two. */
#include "pipeline/settings/load.h"
#include "tests/fixtures/dashboard.h"
#include "tests/fixtures/evening.h"
#include "tests/fixtures/society.h"
#include "tests/fixtures/typing.h"

#include <inttypes.h>
#include <signal.h>
#include <time.h>

#define SAID "SELECT kind, text FROM hearsay_commands WHERE subject IS NULL ORDER BY id"
#define ANNOUNCED "SELECT text FROM hearsay_commands WHERE kind = 'announce' ORDER BY id"
#define VALUES "SELECT name, number FROM hearsay_values WHERE handler = 'own' ORDER BY name, persona"
#define FAULT "SELECT error FROM hearsay_faults"

static const char *folder(void)
{
    return format("%s/handlers", getenv("SCRATCH_DB"));
}

static void load(void)
{
    setenv("HEARSAY_HANDLERS_FOLDER", folder(), 1);
    must(settings_load(&test_arena, NULL, &settings));
}

static void given_files(const char *command)
{
    ck_assert_int_eq(shell(format("F=%s; rm -rf $F && mkdir $F && %s", folder(), command)).status, 0);
    load();
}

static const char *write_own(const char *source)
{
    return file_with("handlers/own.lua", source, strlen(source));
}

static const char *given_own(const char *source)
{
    given_files("true");
    const char *path = write_own(source);
    load();
    return path;
}

static void given_example(const char *name)
{
    given_files(format("cp handlers/lua/examples/%s.lua $F", name));
    ck_assert_pstr_eq(handler_named(settings.handlers, name)->flaw, NULL);
}

static void dies(const char *who)
{
    given(NOON, "death", death_json(who, "null", place_json(0, 0, 1000.0 * (rand() % 90), 0)));
}

static void pings(int times)
{
    for (int i = 0; i < times; i++)
        given(NOON, "ping", format("{\"n\":%d,\"who\":%s}", i + 1, human("Ann")));
    drain_feed();
}

TEST(the_examples_are_five_and_short_and_the_manual_shows_the_first)
{
    ck_assert_str_eq(shell("wc -l handlers/lua/examples/*.lua | awk '$1 < 25' | wc -l").out, "5\n");
    ck_assert_str_eq(shell("ls handlers/lua/examples | wc -l").out, "5\n");
    expect_in(shell("cat docs/handlers.md").out, shell("cat handlers/lua/examples/falls.lua").out);
    ck_assert_int_lt(strtol(shell("wc -l <$BUILD/example.c").out, NULL, 10), 50);
}

TEST(the_annotations_and_the_manual_have_every_call)
{
    const char *path = given_own("for call in pairs(hearsay) do print(call) end");
    char *rest = text_trim(arena_strdup(
        &test_arena, shell(format("hearsay handler check %s 2>&1 | sed -n 's/.*own: //p'", path)).out));
    const char *annotations = shell("cat handlers/lua/hearsay.d.lua").out,
               *manual = shell("cat docs/handlers.md").out;
    ck_assert_uint_gt(lines_in(rest), 15);
    while (rest) {
        const char *call = format("hearsay.%s(", strsep(&rest, "\n"));
        expect_in(annotations, call);
        expect_in(manual, call);
    }
}

TEST_EACH(the_manuals_handler_counts_and_has_a_setting_and_a_verb_in_lua_and_in_c, 2)
{
    const char *program = _i ? "$BUILD/hearsay-with-example" : "hearsay";
    if (!_i)
        given_example("falls");
    use_real_clock();
    int64_t now = time(NULL) * SECOND;
    for (int i = 0; i < 5; i++)
        given(now, "death",
              death_json(i == 2 ? bot("Grub") : player("Ann"), "null", place_json(0, 0, 1000 * i, 0)));
    given_command(now, "Ann", ".hs falls", false);
    given_command(now, "Ann", ".hs", false);
    ck_assert_int_eq(shell(format("HEARSAY_FALLS_EVERY=3 %s run --once", program)).status, 0);
    const char *said = query_text(db, SAID);
    expect_in(
        said,
        "announce|Ann has now died 3 times. The spirit healer says hello.\nnotice|Your deaths so far: 4.\n");
    expect_in(said, "\n.hs falls - how often you have died\n");
    expect_in(shell(format("%s settings show", program)).out, "falls.every");

    given_command(now, "Ann", ".hs falls", false);
    ck_assert_int_eq(shell(format("HEARSAY_FALLS_ENABLED=off %s run --once", program)).status, 0);
    expect_in(query_text(db, SAID), ".hs falls is turned off");
}

TEST(one_look_up_gives_the_command_the_route_the_table_the_verb_and_the_question)
{
    given_example("slayers");
    for (int i = 0; i < 3; i++)
        given(NOON, "kill",
              kill_json(player(i ? "Ann" : "Bea"),
                        with(creature(9, "Onyxia", RANK_BOSS, 60), "\"boss\":true"), HERE));
    drain_feed();
    ck_assert_str_eq(listed("slayers", "name,bosses"), "Ann|2\nBea|1");
    ck_assert_str_eq(shell("hearsay slayers --limit 1").out, "NAME  BOSSES\nAnn   2\n");
    expect_in(shell("hearsay --help").out, "who has killed the most bosses");
    ck_assert_str_eq(typed("slayers"), "Ann: bosses 2\nBea: bosses 1");
    expect_in(whisper("Grub", "so who has the MOST bosses?"), "Ann: bosses 2. Bea: bosses 1.");

    struct process sidecar = start_dashboard("");
    ck_assert_str_eq(members_of(fetch("/api/slayers?offset=1", 200), "name"), "Bea");
    expect_in(fetch("/handlers.js", 200), "\"route\":\"slayers\"");
    stop_sidecar(sidecar);
}

TEST(a_private_look_up_is_not_on_the_site_and_none_changes_anything)
{
    given_own(
        "hearsay.lookup('mine', {help = 'x', columns = {'a'}, private = true}, function() return {{a = 1}} end)\n"
        "hearsay.lookup('greedy', {help = 'x', columns = {'a'}}, function() hearsay.count('a') end)");
    ck_assert_str_eq(listed("mine", "a"), "1");
    expect_in(shell("hearsay greedy").err, "own.lua:2: hearsay.count: a look-up changes nothing");
    struct process sidecar = start_dashboard("");
    fetch("/api/mine", 404);
    expect_not_in(fetch("/api/greedy", 503), "own.lua");
    stop_sidecar(sidecar);
}

TEST(the_welcome_is_mailed_once)
{
    given_example("welcome");
    for (int i = 0; i < 2; i++)
        given(
            NOON + i, "login",
            format(
                "{\"who\":{\"guid\":5,\"name\":\"Newt\",\"race\":1,\"class\":1,\"level\":1,\"bot\":false},\"place\":%s}",
                HERE));
    drain_feed();
    expect_sql("5|For the road|5000",
               "SELECT target_guid, subject, copper FROM hearsay_commands WHERE kind = 'mail'");
}

TEST(a_kind_of_ones_own_has_a_bot_speak_and_starts_a_rumor)
{
    given_example("duels");
    const char *duel = format("{\"who\":%s,\"target\":%s,\"place\":%s}", player("Ann"), bot("Grub"), HERE);
    given(NOON, "duel", duel);
    given(NOON + MINUTE, "duel", duel);
    given(NOON, "joust", duel);
    drain_feed();
    expect_sql("Ann|won a duel|public\nAnn|won a duel|public\nNULL|unknown kind 'joust'|private",
               "SELECT who, what, audience FROM hearsay_feed ORDER BY id");
    expect_sql(
        format("%u|1", guid_of("Grub")),
        "SELECT speaker_guid, text LIKE '%You beat me fairly, Ann.%' FROM hearsay_commands WHERE kind = 'say'");
    ck_assert_str_eq(listed("beliefs Grub", "text"), "Ann beat Grub in a duel.\nAnn beat Grub in a duel.");

    typed("quiet");
    given(NOON + HOUR, "duel", duel);
    run_at(NOON + HOUR);
    expect_sql("1", "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'say'");
}

TEST(the_crier_hears_of_facts_and_keeps_its_hour_across_restarts)
{
    given_example("crier");
    run_at(NOON);
    for (const char *name = "ABC"; *name; name++)
        given(NOON, "death",
              death_json(bot(format("%c", *name)), "null", with(HERE, "\"name\":\"the Fen\"")));
    run_at(NOON + 59 * MINUTE);
    load();
    run_at(NOON + 59 * MINUTE);
    expect_sql("", ANNOUNCED);
    run_at(NOON + HOUR);
    run_at(NOON + 2 * HOUR);
    expect_sql("Hear ye! Parties lost this hour: 1. Mind the Fen.", ANNOUNCED);
}

TEST(a_payload_of_any_shape_reaches_its_hook)
{
    given_own(
        "hearsay.on('odd', function(e) hearsay.announce(table.concat({e.id, e.kind, e.at, e.who, e.text[2], tostring(e.no)}, ' ')) end)");
    given(NOON, "odd", "{\"who\":\"a|cffname\",\"text\":[1,2.5],\"no\":null,\"id\":77}");
    drain_feed();
    expect_sql(format("1 odd %" PRId64 " acffname 2.5 nil", NOON / SECOND), ANNOUNCED);
}

TEST(all_handlers_together_mail_no_more_than_the_cap_a_day)
{
    given_own(
        "hearsay.on('ping', function(e) hearsay.count('sent', 0, hearsay.mail(e.who, 'Pay', 'Here.', '40g')) end)");
    ck_assert_int_eq(shell(format("cd %s && cp own.lua twin.lua", folder())).status, 0);
    load();
    pings(2);
    given(NOON + DAY, "ping", format("{\"who\":%s}", human("Ann")));
    run_at(NOON + DAY);
    expect_sql("400000,400000,200000,0,400000,400000",
               "SELECT GROUP_CONCAT(copper ORDER BY id) FROM hearsay_commands WHERE kind = 'mail'");
    expect_sql("sent|1000000", VALUES);
}

static const struct {
    const char *code, *error;
} slips[] = {
    {"local x = e.nothing.here", "own.lua:4: attempt to index"},
    {"error({})", "own.lua:4: an error that is no text"},
    {"while true do end", "own.lua:4: it ran for more than"},
    {"while true do pcall(function() while true do end end) end", "own.lua:4: it ran for more than"},
    {"local s = ('x'):rep(2 ^ 30)", "own.lua:4: it wants more memory"},
    {"local function f() return 1 + f() end f()", "own.lua:4: "},
    {"io.open('/etc/passwd')", "own.lua:4: attempt to index global 'io'"},
    {"os.exit()", "own.lua:4: attempt to index global 'os'"},
    {"load('return 1')()", "own.lua:4: attempt to call global 'load'"},
    {"setmetatable({}, {__gc = print})", "own.lua:4: a handler has no __gc"},
    {"for i = 1, 2000 do hearsay.announce('x') end", "own.lua:4: it called hearsay more than 1000"},
    {"hearsay.notice('Ann', 'x')",
     "own.lua:4: hearsay.notice: guid must be a character or a guid, and is Ann"},
    {"hearsay.announce('\\255')", "own.lua:4: a text is not UTF-8"},
    {"hearsay.mail(e.who, 'a', 'b', -1)", "own.lua:4: hearsay.mail: copper must be"},
    {"hearsay.say(e.who, e.who, 'x')", "own.lua:4: hearsay.say: Ann is no bot"},
    {"local t = {} t.t = t hearsay.set('t', 0, t)", "own.lua:4: tables are nested"},
    {"hearsay.count('x', e.who.gid, 1)",
     "own.lua:4: hearsay.count: guid must be a character or a guid, and is nil"},
    {"hearsay.shout('x')", "own.lua:4: there is no hearsay.shout"},
    {"hearsay.on('kill', print)", "own.lua:4: hearsay.on belongs outside"},
};

TEST_EACH(an_error_discards_what_was_done_for_that_event_and_names_the_line, COUNT_OF(slips))
{
    given_own(
        format("hearsay.on('ping', function(e)\n"
               "  hearsay.count('pings') hearsay.announce('ping ' .. e.n) hearsay.mail(e.who, 'a', 'b', 5)\n"
               "  if e.n == 2 then\n%s\nend end)",
               slips[_i].code));
    pings(3);
    expect_sql("ping 1\nping 3", ANNOUNCED);
    expect_sql("pings|2", VALUES);
    expect_sql(
        "10|10",
        "SELECT SUM(copper), (SELECT number FROM hearsay_values WHERE handler = '#purse') FROM hearsay_commands");
    expect_in(query_text(db, FAULT), slips[_i].error);
    expect_sql("done", "SELECT DISTINCT state FROM hearsay_events");
}

TEST(a_pattern_that_would_match_for_hours_is_stopped)
{
    given_own("hearsay.on('ping', function()\n local _ = ('a'):rep(5000):find(('.-'):rep(9) .. 'b') end)");
    pings(1);
    expect_in(query_text(db, FAULT), "own.lua:2: it took too much time");
    pings(3);
    expect_in(query_text(db, FAULT), "switched off");
}

TEST(three_errors_switch_it_off_and_status_and_doctor_say_so)
{
    given_own("hearsay.on('ping', function(e) hearsay.count('pings') assert(e.n % 2 == 1, 'even') end)");
    pings(9);
    expect_sql("pings|3", VALUES);
    const char *words = "switched off until a reload, after 3 errors: own.lua:1: even";
    expect_in(shell("hearsay status").out, words);
    expect_in(shell("hearsay doctor").out, words);
    expect_in(listed("handler list", "name,state,error"), format("own|failed|%s", words));
}

TEST(a_reload_picks_up_changes_and_keeps_the_old_if_the_new_is_broken)
{
    given_own("hearsay.on('ping', function() error('no') end)");
    struct process sidecar = start_sidecar_on("127.0.0.1", "");
    for (int i = 0; i < 3; i++)
        given(NOON, "ping", "{}");
    wait_for_log(sidecar, "switched off until a reload");

    write_own("hearsay.on('ping', function() hearsay.count('pings') end)");
    kill(sidecar.pid, SIGHUP);
    wait_for_sql("", FAULT);
    given(NOON, "ping", "{}");
    wait_for_sql("pings|1", VALUES);

    write_own("hearsay.on('ping', function()\n hearsay.count('pings', 0, 100) ned)");
    kill(sidecar.pid, SIGHUP);
    wait_for_log(sidecar, "the version before it stays in use");
    expect_in(process_errors_so_far(sidecar), "own.lua:2:");
    given(NOON, "ping", "{}");
    wait_for_sql("pings|2", VALUES);
    expect_in(shell("hearsay status").out, "the version before it stays in use");
    stop_sidecar(sidecar);
}

TEST(a_file_that_is_broken_from_the_start_stops_nothing_else)
{
    setenv("HEARSAY_CONFIG", file_with("scripts.conf", "own.size = 3\n", strlen("own.size = 3\n")), 1);
    given_files(
        "cp handlers/lua/examples/falls.lua $F/chat.lua; echo 'oops(' >$F/own.lua; cp handlers/lua/hearsay.d.lua $F");
    dies(player("Ann"));
    ck_assert_str_eq(listed("run --once", "done"), "1");
    expect_sql("my_chat|1", "SELECT handler, number FROM hearsay_values WHERE name = 'falls'");
    expect_in(shell("hearsay status").out, "FAILING own (loading): own.lua:2:");
    expect_not_in(listed("handler list", "name"), "hearsay_d");
}

static const struct {
    const char *source, *error;
} unsound[] = {
    {"\nhearsay.on('kill')", "own.lua:2: hearsay.on: run must be a function"},
    {"while true do end", "own.lua:1: it ran for more than"},
    {"hearsay.announce('x')", "own.lua:1: hearsay.announce: it belongs inside"},
    {"hearsay.verb('quiet', 'x', print)", "the handler console has the verb quiet already"},
    {"hearsay.kind('kill', {})", "kill is declared elsewhere"},
    {"hearsay.kind('duel', {audience = 'all'})", "the audience is public"},
    {"hearsay.on('fact:wipes', print)", "no fact of the kind wipes"},
    {"hearsay.every('soon', print)", "own.lua:1: hearsay.every:"},
    {"hearsay.setting('n', 1.5)", "not a whole number"},
    {"hearsay.lookup('a', {help = 'x', colums = {}}, print)", "has no option colums"},
    {"\033Lua", "binary chunk"},
    {"-- caf\xe9", "UTF-8"},
};

TEST_EACH(check_says_what_is_wrong, COUNT_OF(unsound))
{
    struct outcome checked = shell(format(
        "hearsay handler check %s", file_with("own.lua", unsound[_i].source, strlen(unsound[_i].source))));
    ck_assert_int_eq(checked.status, 1);
    expect_in(checked.err, unsound[_i].error);
}

TEST(try_shows_what_would_be_said_and_stores_nothing)
{
    dies(player("Ann"));
    drain_feed();
    given_example("falls");
    setenv("HEARSAY_FALLS_EVERY", "1", 1);
    const char *checksums = "CHECKSUM TABLE hearsay_values, hearsay_commands, hearsay_events, hearsay_faults";
    const char *before = query_text(db, checksums), *death = death_json(player("Ann"), "null", HERE);
    const char *events[] = {"death", "1", format("death '%s'", death),
                            format("'%s'", with(death, "\"kind\":\"death\"")),
                            format("death %s", file_with("event.json", death, strlen(death)))};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        ck_assert_str_eq(
            listed(format("handler try handlers/lua/examples/falls.lua %s", events[i]), "kind,text"),
            "announce|Ann has now died 1 times. The spirit healer says hello.\nstore|1");
    ck_assert_str_eq(
        listed(
            format(
                "handler try handlers/lua/examples/falls.lua command '{\"who\":%s,\"gm\":false,\"text\":\".hs falls\"}'",
                player("Ann")),
            "text"),
        "Your deaths so far: 0.");
    ck_assert_str_eq(listed("handler try handlers/lua/examples/falls.lua '.hs falls' Ann", "text"),
                     "Your deaths so far: 0.");
    const char *broken = "hearsay.on('death', function() error('no') end)";
    expect_in(shell(format("hearsay handler try %s death", file_with("b.lua", broken, strlen(broken)))).err,
              "b.lua:1: no");
    ck_assert_str_eq(query_text(db, checksums), before);
}

TEST(the_result_does_not_depend_on_where_batches_are_cut)
{
    needs_handler("bounty");
    const char *results[2];
    for (int i = 0; i < 2; i++) {
        empty_tables();
        given_own(
            "hearsay.on('death', function(e) hearsay.count('luck', e.victim, math.random(100))\n"
            "local best = hearsay.top('luck', 1)[1] hearsay.set('best', 0, {best.name, best.guid}) hearsay.count('sum', 0, best.number) end)");
        set_setting("feed.batch_size", i ? "1" : "500");
        given_an_evening(3, NOON - MINUTE, 80);
        drain_feed();
        results[i] = query_text(
            db, "SELECT name, persona, number, text FROM hearsay_values WHERE handler = 'own' ORDER BY 1, 2");
    }
    expect_in(results[0], "sum|0|");
    ck_assert_str_eq(results[0], results[1]);
}

TEST(a_slow_handler_gets_smaller_batches_and_every_event_once)
{
    /* More and more events, until they are too many for this machine. */
    given_own(
        "hearsay.on('ping', function() local _ = ('a b '):rep(100):find('(.-)%s+(.-)%s+thanks') hearsay.count('pings') end)");
    for (int sent = 0; !feed.counts.splits; sent = 2 * sent + 8) {
        must(db_exec(db, "DELETE FROM hearsay_values"));
        pings(sent + 1);
        expect_sql(format("pings|%d", sent + 1), VALUES);
    }
    expect_sql("done", "SELECT DISTINCT state FROM hearsay_events");
}

TEST(a_verb_that_fails_is_named_and_earns_no_strike)
{
    given_own(
        "hearsay.verb('double', 'x', function(who, text) hearsay.count('asked') return tonumber(text) * 2 end)");
    for (int i = 0; i < 4; i++)
        expect_in(typed("double x"), "closed for repairs");
    expect_in(query_text(db, FAULT), "own.lua:1:");
    ck_assert_str_eq(typed("double 4"), "8");
    expect_sql("asked|1", VALUES);
}

TEST(what_is_planted_from_a_private_event_is_a_secret)
{
    given_own("hearsay.on('chat', function(e) hearsay.plant(e.to[1], 'They said ' .. e.text) end)");
    given_chat(NOON, "Ann", "whisper", "marmalade", "Grub");
    given_chat(NOON, "Ann", "say", "toast", "Grub");
    drain_feed();
    expect_sql("They said marmalade|1\nThey said toast|0",
               "SELECT text, secret FROM hearsay_facts WHERE kind = 'planted' ORDER BY id");
}

TEST(a_bad_value_is_refused_as_that_of_any_setting_is)
{
    given_example("welcome");
    setenv("HEARSAY_WELCOME_GIFT", "10", 1);
    ck_assert_int_lt(settings_load(&test_arena, NULL, &settings), 0);
    expect_in(error_message(), "HEARSAY_WELCOME_GIFT: welcome.gift: '10' is not an amount of money");
}
