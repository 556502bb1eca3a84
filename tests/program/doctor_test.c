/* Each test starts from a realm on which every check passes, breaks one thing, and sees that one named. */
#include "sidecar/doctor/exam.h"
#include "sidecar/install/grants.h"
#include "tests/program/healthy_realm.h"
#include "tests/support/model_server.h"
#include "tests/support/redis_server.h"

#include <stdio.h>
#include <unistd.h>

static struct model_server *given_model(const char *path)
{
    struct model_server *server = model_server_start();
    setenv("HEARSAY_MODEL_URL", format("%s%s", model_server_url(server), path), 1);
    setenv("HEARSAY_MODEL_EMBED_NAME", "nomic-embed-text", 1);
    return server;
}

/* The greeting and the short call that is timed alone are answered; the long call runs on. */
static void given_a_long_call(struct model_server *model)
{
    model_will(model, .content = "Evening.");
    model_will(model, .content = "Once", .is_cut_off = true);
    model_will(model, .hangs = true);
}

TEST(a_healthy_realm_passes_every_check_and_is_left_as_it_was)
{
    given_a_healthy_realm();
    struct redis_server redis = {0};
    redis_server_start(&redis, "");
    setenv("HEARSAY_REDIS_URL", redis.url, 1);
    struct model_server *model = given_model("");
    given_a_long_call(model);
    put_in_realm("model.key", PASSWORD "\n");
    run_in_realm("chmod 600 model.key && chown \"$(sed -n 's/^User=//p' unit)\" model.key");
    setenv("HEARSAY_MODEL_KEY_FILE", placed("$D/model.key"), 1);
    static const char sums[] =
        "CHECKSUM TABLE hearsay_commands, hearsay_control, hearsay_events, " WORLD ".creature";
    const char *before = query_text(db, sums);

    expect_doctor("", "model slots|ok");
    ck_assert_msg(!strstr(members_of(last_doctor.out, "state"), "skipped"), "%s", last_doctor.out);
    ck_assert_str_eq(query_text(db, sums), before);
    ck_assert_str_eq(redis_server_ask(&redis, "DBSIZE"), "0");
    WAIT_UNTIL(model_server_counts(model).in_flight == 0);
    redis_server_stop(&redis);
    model_server_stop(&model);
}

#define UNIT(line) "sed -i '1i " line "' unit"
#define MODULE(line) "echo " line " >etc/modules/x.conf"
#define BEAT(change) "UPDATE hearsay_heartbeat SET " change
#define ABILITY(key, value) BEAT("abilities = JSON_SET(abilities, '$." key "', " value ")")
#define AGO(span) "UTC_TIMESTAMP() - INTERVAL " span
#define SOCKET(account) ".;$D/../socket;" account

static const struct breakage {
    const char *troubles, *shown;
    const char *shell, *sql, *variable;
} breakages[] = {
    {"settings: failed", "hearsay.conf:", .shell = "printf '[feed]\\nbatch_size = lots\\n' >>hearsay.conf"},
    {"settings: failed", "redis|skipped|needs: settings", .shell = "rm hearsay.conf"},
    {"settings: failed", "bounty.txt", .shell = "echo nonsense >text/lines/bounty.txt"},
    {"settings privacy: advice, redis: failed", "chmod o-rwx $D/hearsay.conf",
     .shell = "printf '[redis]\\nurl = redis://:" PASSWORD "@127.0.0.1:port\\n' >>hearsay.conf"},
    {"settings privacy: advice", "chmod o-rwx $D/hearsay.conf",
     .shell = "printf '[chronicle]\\nwebhook = http://127.0.0.1:1/" PASSWORD "\\n' >>hearsay.conf"},

    {"dbc files: failed", "Map.dbc is damaged", .shell = "truncate -s 10 data/dbc/Map.dbc"},
    {"dbc files: failed", "ChrRaces.dbc is damaged", .shell = "cp data/dbc/Map.dbc data/dbc/ChrRaces.dbc"},
    {"dbc files: failed", "no DBC files in $D/data/dbc", .shell = "rm data/dbc/*"},
    {"dbc files: advice", "set realm.data_dir", .shell = "sed -i /data_dir/d hearsay.conf",
     .variable = "AC_DATA_DIR=./nowhere"},

    {"characters database: failed", "hearsay init", .variable = "AC_CHARACTER_DATABASE_INFO="},
    {"characters database: failed", "systemctl start mysql",
     .variable = "AC_CHARACTER_DATABASE_INFO=.;$D/no-socket;root;" PASSWORD ";r2_chars"},
    {"characters database: failed", "Access denied",
     .variable = "AC_CHARACTER_DATABASE_INFO=" SOCKET("stranger;" PASSWORD ";r2_chars")},
    {"characters database: failed", "it is a world database",
     .variable = "AC_CHARACTER_DATABASE_INFO=" SOCKET("root;;" WORLD)},
    {"world database: failed", "Unknown database",
     .variable = "HEARSAY_REALM_WORLD_DATABASE=" SOCKET("root;;r2_nothing")},
    {"login database: failed", "LoginDatabaseInfo",
     .variable = "HEARSAY_REALM_LOGIN_DATABASE=" SOCKET("root;;r2_chars")},
    {"schema: failed", "run `hearsay migrate`", .sql = "DELETE FROM hearsay_control WHERE name = 'schema'"},
    {"schema: failed", "is version 1 and",
     .sql = "UPDATE hearsay_control SET value = 1 WHERE name = 'schema'"},
    {"schema: failed", "install the newer",
     .sql = "UPDATE hearsay_control SET value = 999 WHERE name = 'schema'"},

    {"unit: failed", "not-found", .shell = UNIT("LoadState=not-found")},
    {"unit: failed", "systemctl unmask hearsay.service", .shell = UNIT("LoadState=masked")},
    {"unit: failed", "bus is broken", .shell = "sed -i '2i echo bus is broken >&2; exit 1' bin/systemctl"},
    {"", "unit|skipped",
     .shell = "sed -i '2i echo System has not been booted with systemd >&2; exit 1' bin/systemctl"},
    {"", "unit|skipped", .variable = "PATH=$D/text"},
    {"unit reloaded: failed", "daemon-reload", .shell = UNIT("NeedDaemonReload=yes")},
    {"unit settings file: failed", "--config $D/other.conf`",
     .shell = "sed -i 's/hearsay.conf run/other.conf run/' unit"},
    {"unit user: failed", "useradd", .shell = UNIT("User=no-such-user")},
    {"unit user: advice", "runs as root", .shell = UNIT("User=")},
    {"unit type: failed", "Type=notify", .shell = UNIT("Type=simple")},
    {"unit start limit: failed", "under [Unit]", .shell = UNIT("StartLimitIntervalUSec=10s")},
    {"unit start limit: failed", "never stops", .shell = UNIT("StartLimitIntervalUSec=0")},
    {"unit start limit: failed", "leaves no room", .shell = UNIT("StartLimitBurst=2")},
    {"unit enabled: failed", "enable --now hearsay.service", .shell = UNIT("UnitFileState=disabled")},
    {"unit active: failed", "reset-failed", .shell = UNIT("ActiveState=failed")},
    {"unit watchdog: failed", "WatchdogSec=90", .shell = UNIT("WatchdogUSec=0")},
    {"unit watchdog: failed", "10s is less", .shell = UNIT("WatchdogUSec=10s")},
    {"unit access: failed", "chmod -R a+rX $D/data/dbc", .shell = "chmod 0 data/dbc/Map.dbc"},
    {"unit access: failed", "cannot read the text folder",
     .shell = "touch text/lines/bounty.txt && chmod 0 text/lines/bounty.txt"},
    {"unit access: failed", "cannot read the settings file", .shell = "chmod 600 hearsay.conf"},
    {"unit access: failed", "chmod o+x $D/data`", .shell = "chmod 700 data"},

    {"sidecar: failed", "silent for 5 minutes",
     .sql = "UPDATE hearsay_control SET updated_at = " AGO("5 MINUTE")},
    {"sidecar: failed", "systemctl restart",
     .sql = "UPDATE hearsay_control SET value = '0.0.1' WHERE name = 'sidecar'"},
    {"backlog: failed", "1 event pending",
     .sql = "INSERT INTO hearsay_events (happened_at, kind, payload) VALUES (" AGO("1 HOUR") ", 'kill', '')"},
    {"backlog: failed", "raise feed.catch_up_rate", .variable = "HEARSAY_FEED_CATCH_UP_RATE=1",
     .sql = "INSERT INTO hearsay_events (happened_at, kind, payload) VALUES (" AGO("1 HOUR") ", 'kill', '')"},
    {"failed events: failed", "feed retry --all",
     .sql = "INSERT INTO hearsay_events (state, kind, payload) VALUES ('failed', 'kill', '')"},
    {"mail in doubt: failed", "1 letter",
     .sql = "INSERT INTO hearsay_commands (state, kind, text) VALUES ('doubt', 'mail', '')"},

    {"game settings: failed", "--worldserver-conf", .shell = "rm etc/worldserver.conf"},
    {"ale enabled: failed", "`ALE.Enabled = true` ($D/etc/modules/mod_ale.conf:1)",
     .shell = "sed -i s/true/false/ etc/modules/mod_ale.conf", .sql = "DELETE FROM hearsay_heartbeat"},
    {"ale enabled: failed", "Eluna.Enabled", .shell = "echo Eluna.Enabled = 0 >etc/modules/mod_ale.conf"},
    {"", "ale enabled|skipped",
     .shell = "sed -i /Enabled/d etc/modules/mod_ale.conf && echo Eluna.Enabled = 0 >etc/modules/old.conf"},
    {"ale script path: failed", "looks in scripts,", .sql = "DELETE FROM hearsay_heartbeat",
     .variable = "AC_ALE_SCRIPT_PATH=scripts"},
    {"ale script path: failed", "it is empty",
     .shell = "echo 'ALE.ScriptPath = \"\"' >etc/modules/mod_ale.conf"},
    {"ale enabled: advice, heartbeat: failed", "build the game with mod-ale",
     .shell = "rm etc/modules/mod_ale.conf", .sql = "DELETE FROM hearsay_heartbeat"},
    {"script files: failed", "cannot be read by others",
     .shell = "chmod 600 lua_scripts/hearsay/hearsay_main.lua"},
    {"", "ale script path|ok", .variable = "AC_ALE_SCRIPT_PATH=/inside/a/container"},
    {"script files: failed", "the script is not in", .shell = "rm -r lua_scripts/hearsay",
     .sql = "DELETE FROM hearsay_heartbeat"},
    {"script files: failed", "hearsay_sql.lua is missing", .shell = "rm lua_scripts/hearsay/hearsay_sql.lua"},
    {"script files: failed", "hearsay_sql.lua is not this",
     .shell = "echo >>lua_scripts/hearsay/hearsay_sql.lua"},
    {"script files: failed", "hearsay_old.lua is left", .shell = "touch lua_scripts/hearsay/hearsay_old.lua"},
    {"script files: failed", "sudo rm $D/lua_scripts/hearsay_sql.lua",
     .shell = "touch lua_scripts/hearsay_sql.lua"},
    {"heartbeat: failed", "never been heard from", .sql = "DELETE FROM hearsay_heartbeat"},
    {"heartbeat: failed", "silent for 2 hours", .sql = BEAT("beat_at = " AGO("2 HOUR"))},
    {"heartbeat: failed", "the script stopped", .sql = BEAT("counters = '{\"running\":0}'")},
    {"script version: failed", "type `.reload ale` as", .sql = BEAT("version = '0.0.1'")},
    {"script version: failed", "type `.reload eluna` as", .sql = BEAT("version = '0.0.1'"),
     .shell = "sed -i s/ALE/Eluna/ etc/modules/mod_ale.conf"},
    {"heartbeat: failed", "`.reload ale` (on mod-eluna, `.reload eluna`)",
     .sql = BEAT("beat_at = " AGO("2 HOUR")), .shell = "rm etc/modules/mod_ale.conf"},
    {"clocks: failed", "3 hours ahead", .sql = BEAT("game_clock = beat_at + INTERVAL 3 HOUR")},
    {"bot detection: failed", "cannot tell bots", .sql = ABILITY("bot_detection", "'failed'")},
    {"bot detection: advice", "no bot yet", .sql = ABILITY("bot_detection", "'no bot seen'")},
    {"ordered queue: advice", "WorkerThreads = 1", .sql = ABILITY("ordered_queue", "FALSE")},
    {"mail: failed", "cannot see the tables", .sql = ABILITY("mail", "FALSE")},

    {"chat modules: advice", "OllamaChat.Enable is on ($D/etc/modules/x.conf:1)",
     .shell = MODULE("OllamaChat.Enable = 1")},
    {"chat modules: advice", "`realm.mode = mechanics` ($D/hearsay.conf)",
     .shell = MODULE("OllamaChat.Model = a")},
    {"chat modules: advice", "mod-llm-chatter", .variable = "AC_LLMCHATTER_ENABLE=1"},
    {"", "chat modules|ok", .shell = MODULE("OllamaChat.Enable = 0")},
    {"", "chat modules|ok", .shell = MODULE("LLMChatter.Model = a")},
    {"", "chat modules|ok", .shell = MODULE("OllamaChat.Enable = 1"),
     .variable = "HEARSAY_REALM_MODE=mechanics"},

    {"model: failed", "write it like", .variable = "HEARSAY_MODEL_URL=ftp://me:" PASSWORD "@127.0.0.1"},
    {"redis: failed", "cannot use Redis at", .variable = "HEARSAY_REDIS_URL=unix://$D/no-socket"},

    {"pool settings: failed", "half of pool.lease",
     .shell = "printf '[pool]\\nenabled = on\\nheartbeat = 4s\\n' >>hearsay.conf"},
    {"pool: failed", "runs no coordinator|run `sudo systemctl reload hearsay.service`",
     .variable = "HEARSAY_POOL_ENABLED=on"},
};

TEST_EACH(what_is_broken_is_named_with_its_fix, COUNT_OF(breakages))
{
    const struct breakage *breakage = &breakages[_i];
    if (geteuid() != 0 && text_equal(breakage->troubles, "unit access: failed"))
        skip_test("a file that doctor can read and the service cannot needs root");
    given_a_healthy_realm();
    if (breakage->shell)
        run_in_realm(breakage->shell);
    if (breakage->sql)
        must(db_exec_verbatim(db, breakage->sql));
    if (breakage->variable)
        putenv(arena_strdup(&test_arena, placed(breakage->variable)));
    expect_doctor(breakage->troubles, breakage->shown);
}

TEST(a_game_on_another_database_is_named)
{
    given_a_healthy_realm();
    unsetenv("AC_CHARACTER_DATABASE_INFO");
    setenv("HEARSAY_REALM_CHARACTERS_DATABASE", connection_to(TEST_DATABASE), 1);
    run_in_realm("sed -i s/" TEST_DATABASE "/other_chars/ etc/worldserver.conf");
    expect_doctor("same database: advice", "the game uses other_chars");
    must(db_exec(db, "DELETE FROM hearsay_heartbeat"));
    expect_doctor("same database: failed, heartbeat: failed", "the game uses other_chars");
}

#define MOUNT "`- $D/lua_scripts:/azerothcore/lua_scripts`"

/* As AzerothCore's docker-compose.yml has it, with the host's path for the scripts. */
static void given_a_compose_realm(void)
{
    given_a_healthy_realm();
    setenv("HEARSAY_ROOT", realm_folder, 1);
    run_in_realm("mkdir -p env/dist && mv etc env/dist && touch docker-compose.yml &&"
                 " sed -i 's|/etc/worldserver|/env/dist&|' hearsay.conf &&"
                 " sed -i \"s|lua_scripts|$D/&|\" env/dist/etc/modules/mod_ale.conf");
}

TEST(a_hosts_path_for_a_game_in_a_container_is_named_with_the_mount)
{
    given_a_compose_realm();
    expect_doctor("", "ale script path|ok");
    must(db_exec_verbatim(db, BEAT("beat_at = " AGO("2 HOUR"))));
    expect_doctor("ale script path: advice, heartbeat: failed", MOUNT);
    must(db_exec(db, "DELETE FROM hearsay_heartbeat"));
    expect_doctor("ale script path: failed", MOUNT);
    expect_in(members_of(last_doctor.out, "fix"), "`ALE.ScriptPath = \"/azerothcore/lua_scripts\"`");

    run_in_realm("mkdir env/dist/bin && touch env/dist/bin/worldserver");
    expect_doctor("heartbeat: failed", "if the game is in a container, mount the folder with " MOUNT);
    run_in_realm("sed -i 's/\"db;/\"ac-database;/' env/dist/etc/worldserver.conf");
    unsetenv("AC_CHARACTER_DATABASE_INFO");
    setenv("HEARSAY_REALM_CHARACTERS_DATABASE", connection_to(TEST_DATABASE), 1);
    expect_doctor("ale script path: failed", MOUNT);
}

TEST(a_containers_own_path_needs_only_the_mount)
{
    given_a_compose_realm();
    must(db_exec(db, "DELETE FROM hearsay_heartbeat"));
    setenv("AC_ALE_SCRIPT_PATH", "lua_scripts", 1);
    expect_doctor("heartbeat: failed", MOUNT);
    setenv("AC_ALE_SCRIPT_PATH", "/azerothcore/env/dist/bin/lua", 1);
    expect_doctor("ale script path: failed", "`- $D/lua_scripts:/azerothcore/env/dist/bin/lua`");
    expect_not_in(last_doctor.out, "ScriptPath =");
}

TEST(a_running_container_tells_its_folder_and_what_it_has_mounted)
{
    given_a_compose_realm();
    must(db_exec(db, "DELETE FROM hearsay_heartbeat"));
    run_in_realm(
        "rm docker-compose.yml && mkdir -p proc/77/root/game && cd proc/77 && echo worldserver >comm &&"
        " ln -s /game cwd && ln -s /game/bin/worldserver exe");
    expect_doctor("heartbeat: failed", "ale script path|ok"); /* some other realm's */
    run_in_realm("ln -s \"$D/env/dist/etc\" proc/77/root/game");
    expect_doctor("ale script path: failed", "`- $D/lua_scripts:/game/lua_scripts`");
    run_in_realm("mkdir -p \"proc/77/root$D/lua_scripts\"");
    expect_doctor("heartbeat: failed", "ale script path|ok");
}

TEST(a_settings_file_that_hides_the_services_is_named)
{
    given_a_healthy_realm();
    run_in_realm("mkdir etc/hearsay && touch etc/hearsay/hearsay.conf");
    expect_in(
        shell(
            "cd \"$D\" && HEARSAY_CONFIG= HEARSAY_ROOT=$D HEARSAY_REALM_CHARACTERS_DATABASE= hearsay doctor")
            .out,
        "./hearsay.conf is read in place of");
}

TEST(a_fix_runs_init_on_the_settings_that_were_examined)
{
    given_a_healthy_realm();
    run_in_realm("rm etc/worldserver.conf");
    expect_in(run_doctor("--config \"$D/hearsay.conf\""),
              placed("`hearsay init --worldserver-conf FILE --config $D/hearsay.conf`"));
}

TEST(the_docker_variable_alone_is_enough)
{
    given_a_healthy_realm();
    setenv("HEARSAY_CONFIG", "/dev/null", 1);
    expect_doctor("", "world database|skipped");
}

TEST(a_server_that_is_down_is_one_failure)
{
    given_a_healthy_realm();
    setenv("AC_CHARACTER_DATABASE_INFO", placed(".;$D/no-socket;root;;r2_chars"), 1);
    run_in_realm("sed -i \"s|$SCRATCH_DB/socket|$D/no-socket|\" hearsay.conf");
    expect_doctor("characters database: failed", "login database|skipped|needs: characters database");
}

TEST(a_sidecar_that_is_not_running_is_named_once)
{
    given_a_healthy_realm();
    must(db_exec(lock_holder, "DO RELEASE_ALL_LOCKS()"));
    expect_doctor("sidecar: failed", "no sidecar is running");
    run_in_realm(UNIT("ActiveState=inactive"));
    expect_doctor("unit active: failed", "systemctl start hearsay.service");
}

TEST(a_script_that_takes_no_command_is_named_and_the_command_expires)
{
    given_a_healthy_realm();
    script_takes_commands = false;
    must(db_exec(db, "INSERT INTO hearsay_control (name, value) VALUES ('script.idle_poll_interval', 50)"));
    expect_doctor("round trip: failed", "did not take a command");
    expect_sql("notice|NULL||1",
               "SELECT kind, target_guid, text, expires_at IS NOT NULL FROM hearsay_commands");
}

TEST(a_missing_table_is_named)
{
    given_a_healthy_realm();
    must(db_exec(db, "RENAME TABLE hearsay_grudges TO mislaid"));
    run_doctor("--json");
    must(db_exec(db, "RENAME TABLE mislaid TO hearsay_grudges"));
    ck_assert_str_eq(troubles(), "handlers: failed");
    expect_in(last_doctor.out, "hearsay_grudges");
}

TEST(statement_logging_is_named)
{
    given_a_healthy_realm();
    const char *before = query_text(db, "SELECT @@GLOBAL.binlog_format");
    must(db_exec(db, "SET GLOBAL binlog_format = 'STATEMENT'"));
    run_doctor("--json");
    must(db_exec(db, "SET GLOBAL binlog_format = ?", before));
    expect_in(troubles(), text_equal(query_text(db, "SELECT @@log_bin"), "1") ? "binlog format: failed"
                                                                              : "binlog format: advice");
}

TEST(old_servers_are_told_from_new_ones)
{
    static const char *const too_old[] = {"5.7.44-log", "8.0.4-rc", "8.0.20", "10.5.23-MariaDB-0+deb11u1"};
    static const char *const fit[] = {"8.0.21", "8.0.36-0ubuntu0.22.04.1", "8.4.3",
                                      "9.1.0",  "10.11.6-MariaDB",         "11.4.2-MariaDB"};
    struct exam exam = {.arena = &test_arena};
    for (size_t i = 0; i < COUNT_OF(too_old); i++)
        expect_in(judge_server_version(&exam, too_old[i]).fix, "upgrade");
    for (size_t i = 0; i < COUNT_OF(fit); i++)
        ck_assert_int_eq(judge_server_version(&exam, fit[i]).state, FINDING_PASSED);
}

TEST(a_home_that_the_sandbox_hides_needs_a_bind)
{
    given_a_healthy_realm();
    /* No such folder is made, so its files are missed throughout. */
    setenv("HEARSAY_REALM_DATA_DIR", "/home/no such user/data", 1);
    run_in_realm(UNIT("ProtectHome=tmpfs"));
    /* The scratch folder may be in a home too. */
    run_in_realm("sed -i \"s|^BindReadOnlyPaths=.*|& $SCRATCH_DB/socket:$SCRATCH_DB/socket:rbind|\" unit");
    expect_doctor("dbc files: failed, unit sandbox: failed",
                  "BindReadOnlyPaths=\"/home/no such user/data/dbc\"");
    run_in_realm(
        "sed -i 's|^BindReadOnlyPaths=|&/home/no such user/data/dbc:/home/no such user/data/dbc:rbind |' unit");
    expect_doctor("dbc files: failed", "unit sandbox|ok");
    run_in_realm(UNIT("ProtectHome=yes"));
    expect_doctor("dbc files: failed, unit sandbox: failed", "`ProtectHome=tmpfs`");
}

TEST(a_socket_that_the_sandbox_hides_is_named)
{
    given_a_healthy_realm();
    if (strncmp(realm_folder, "/tmp/", strlen("/tmp/")) != 0 &&
        strncmp(realm_folder, "/var/tmp/", strlen("/var/tmp/")) != 0)
        skip_test("TMPDIR must be /tmp or /var/tmp");
    run_in_realm(UNIT("PrivateTmp=yes"));
    expect_doctor("unit sandbox: failed", "connect over TCP");
}

static void run_statements(const char *statements)
{
    for (char *rest = arena_strdup(&test_arena, statements), *line; (line = strsep(&rest, "\n"));)
        if (*line && *line != '-')
            must(db_exec_verbatim(db, line));
}

TEST(each_missing_grant_is_named_and_its_fix_works)
{
    static const char *const revoked[][3] = {
        {"SELECT ON r2_chars.characters", "grants: failed", "`r2_chars`.characters"},
        {"INSERT ON r2_chars.hearsay_commands", "grants: failed", "`r2_chars`.hearsay_commands"},
        {"UPDATE ON r2_chars.hearsay_events", "grants: failed", "`r2_chars`.hearsay_events"},
        {"DELETE ON r2_chars.hearsay_grudges", "grants: failed", "`r2_chars`.hearsay_grudges"},
        {"INSERT ON " WORLD ".creature", "grants: advice", "city restore"},
        {"SELECT ON `r2\\_doctor\\_world`.*", "grants: failed", "`" WORLD "`.*"},
    };
    given_a_healthy_realm();
    struct connection characters, world;
    const char *statements;
    must(connection_parse(&test_arena, connection_to(WORLD), &world));
    must(connection_parse(&test_arena, connection_to(TEST_DATABASE), &characters));
    must(grants_script(&test_arena, &characters, &world, "doctored", &statements));
    run_statements(
        "DROP USER IF EXISTS doctored@localhost\nCREATE USER doctored@localhost IDENTIFIED BY '" PASSWORD
        "'");
    run_statements(statements);
    setenv("AC_CHARACTER_DATABASE_INFO", placed(SOCKET("doctored;" PASSWORD ";r2_chars")), 1);
    setenv("HEARSAY_REALM_WORLD_DATABASE", placed(SOCKET("doctored;" PASSWORD ";" WORLD)), 1);
    expect_doctor("", "grants|ok");

    for (size_t i = 0; i < COUNT_OF(revoked); i++) {
        run_statements(format("REVOKE %s FROM doctored@localhost", revoked[i][0]));
        expect_doctor(revoked[i][1], revoked[i][2]);
        const char *fix = strstr(members_of(last_doctor.out, "fix"), "run: GRANT");
        ck_assert_msg(fix || strstr(last_doctor.out, "--print-grants --user doctored@localhost"), "%s",
                      last_doctor.out);
        run_statements(fix ? format("%.*s", (int)strcspn(fix + 5, "\n"), fix + 5) : statements);
    }
    expect_doctor("", "grants|ok");
}

static const struct {
    const char *path;
    enum scripted_call kind;
    struct scripted_reply reply;
    const char *troubles, *shown;
} model_faults[] = {
    {"",
     WARM_CALL,
     {.status = 404, .body = "{\"error\":\"model not found\"}"},
     "model: failed",
     "ollama pull gemma3:12b"},
    {"/v1", CHAT_CALL, {.status = 401, .body = "bad key " PASSWORD}, "model: failed", "model.key_file"},
    {"",
     EMBED_CALL,
     {.status = 404, .body = "{\"error\":\"model not found\"}"},
     "embedding model: failed",
     "ollama pull nomic-embed-text"},
    {"", CHAT_CALL, {.status = 500, .body = "out of memory"}, "model answers: failed", "out of memory"},
    {"", CHAT_CALL, {.content = ""}, "model answers: failed", "is a chat model"},
    {"",
     CHAT_CALL,
     {.content = "<think>A guest", .is_cut_off = true},
     "model thinking: failed",
     "in a <think> block"},
    {"", CHAT_CALL, {.content = "", .is_cut_off = true}, "model thinking: failed", "ran out of tokens"},
    {"/v1", CHAT_CALL, {.thinking = "A guest."}, "model thinking: failed", "in the reasoning field"},
    {"",
     CHAT_CALL,
     {.content = "<think>A guest.</think>Evening."},
     "model thinking: advice",
     "thinks before it speaks"},
    {"", CHAT_CALL, {.content = "<think>\n</think>Evening."}, "", "model thinking|ok"},
};

TEST_EACH(a_fault_of_the_model_is_named, COUNT_OF(model_faults))
{
    given_a_healthy_realm();
    struct model_server *model = given_model(model_faults[_i].path);
    setenv("HEARSAY_MODEL_SLOTS", "1", 1);
    model_server_default(model, model_faults[_i].kind, model_faults[_i].reply);
    expect_doctor(model_faults[_i].troubles, model_faults[_i].shown);
    model_server_stop(&model);
}

TEST(a_model_that_is_slow_or_hangs_or_is_down_is_named)
{
    given_a_healthy_realm();
    struct model_server *model = given_model("");
    setenv("HEARSAY_MODEL_SLOTS", "1", 1);
    setenv("HEARSAY_CHAT_PATIENCE", "100ms", 1);
    model_will(model, .delay = 150);
    expect_doctor("model answers: advice", "raise chat.patience");

    setenv("HEARSAY_MODEL_TIMEOUT", "100ms", 1);
    model_server_default(model, WARM_CALL, (struct scripted_reply){.hangs = true});
    expect_doctor("model: failed", "gave no answer");
    unsetenv("HEARSAY_MODEL_TIMEOUT");
    model_server_set_down(model, true);
    expect_doctor("model: failed", "cannot reach");
    model_server_stop(&model);
}

TEST(a_key_file_is_checked_and_never_shown)
{
    given_a_healthy_realm();
    struct model_server *model = given_model("");
    setenv("HEARSAY_MODEL_SLOTS", "1", 1);
    put_in_realm("model.key", PASSWORD);
    setenv("HEARSAY_MODEL_KEY_FILE", placed("$D/model.key"), 1);
    expect_doctor("settings privacy: advice", "chmod o-rwx $D/model.key");
    run_in_realm("chmod 0 model.key");
    expect_doctor(geteuid() == 0 ? "unit access: failed" : "unit access: failed, model: failed",
                  "cannot read model.key_file");

    /* The key itself, where its file's name should be. */
    unsetenv("HEARSAY_MODEL_KEY_FILE");
    run_in_realm("printf '[model]\\nkey_file = " PASSWORD "\\n' >>hearsay.conf");
    expect_doctor("model: failed", "names no file");
    model_server_stop(&model);
}

TEST(a_server_that_takes_one_call_at_a_time_is_named)
{
    given_a_healthy_realm();
    struct model_server *model = given_model("");
    given_a_long_call(model);
    model_will(model, .hangs = true);
    model_will(model, .content = "Once", .is_cut_off = true);
    model_always(model, .hangs = true);
    expect_doctor("model slots: failed", "OLLAMA_NUM_PARALLEL=2");
    model_server_stop(&model);
}

TEST(a_model_too_quick_to_race_is_no_failure)
{
    given_a_healthy_realm();
    struct model_server *model = given_model("");
    expect_doctor("", "model answers|ok");
    model_server_stop(&model);
}

TEST(a_redis_that_wants_a_password_is_named)
{
    given_a_healthy_realm();
    struct redis_server redis = {0};
    redis_server_start(&redis, "--requirepass other");
    setenv("HEARSAY_REDIS_URL", redis.url, 1);
    expect_doctor("redis: failed", "NOAUTH");
    redis_server_stop(&redis);
}

TEST(people_get_a_table_and_then_the_fixes)
{
    given_a_healthy_realm();
    must(db_exec(db, "DELETE FROM hearsay_control"));
    setenv("AC_AI_PLAYERBOT_DELETE_RANDOM_BOT_GUILDS", "1", 1);
    const char *shown = run_doctor("--config \"$D/hearsay.conf\"");
    ck_assert_int_eq(last_doctor.status, 1);
    expect_in(shown, "Advice: playerbots guilds\n");
    expect_in(shown,
              placed("FAILED: schema\n  this database has no hearsay tables yet\n"
                     "  Fix: run `hearsay migrate --config $D/hearsay.conf`\n\n1 failed, 1 with advice"));
    expect_not_in(shown, "round trip");
}
