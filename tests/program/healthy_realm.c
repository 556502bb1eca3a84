#include "tests/program/healthy_realm.h"

#include "pipeline/leader.h"
#include "sidecar/install/script.h"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

const char *realm_folder;
struct db *lock_holder;
bool script_takes_commands = true;
struct outcome last_doctor;

void run_in_realm(const char *command)
{
    struct outcome outcome = shell(format("cd \"$D\" && %s", command));
    ck_assert_msg(outcome.status == 0, "%s: %s", command, outcome.err);
}

void put_in_realm(const char *name, const char *text)
{
    ck_assert_int_eq(chmod(file_with(format("doctor/%s", name), text, strlen(text)), 0644), 0);
}

const char *placed(const char *text)
{
    const char *mark = strstr(text, "$D");
    return mark ? format("%.*s%s%s", (int)(mark - text), text, realm_folder, placed(mark + 2)) : text;
}

static void given_databases(void)
{
    use_real_clock();
    must(db_exec(db, "CREATE DATABASE IF NOT EXISTS " WORLD));
    must(db_exec(db, "CREATE DATABASE IF NOT EXISTS " LOGIN));
    must(db_exec(db, "CREATE TABLE IF NOT EXISTS " WORLD ".creature_template (entry INT PRIMARY KEY)"));
    must(db_exec(db, "CREATE TABLE IF NOT EXISTS " WORLD ".creature (guid INT PRIMARY KEY)"));
    must(db_exec(db, "CREATE TABLE IF NOT EXISTS " LOGIN ".account (username TEXT)"));
    must(db_exec(db, "INSERT INTO hearsay_control (name, value) VALUES ('sidecar', ?)", HEARSAY_VERSION));
    must(db_exec(
        db,
        "INSERT INTO hearsay_heartbeat (id, boot, version, beat_at, game_clock, humans, abilities, counters)"
        " VALUES (1, 'b', ?, UTC_TIMESTAMP(3), UTC_TIMESTAMP(3), 1, ?, '{\"running\":1}')",
        HEARSAY_VERSION,
        "{\"bot_detection\":\"IsBot\",\"ordered_queue\":true,\"mail\":true,\"command_prefix\":\"\"}"));
    lock_holder = open_database(TEST_DATABASE);
    ck_assert_int_eq(leader_lock(lock_holder, 60), 1);
}

/* With no records. */
static void given_dbc(const char *name, uint32_t width)
{
    const uint32_t header[] = {htole32(0x43424457), 0, htole32(width), htole32(4 * width), 0};
    chmod(file_with(format("doctor/data/dbc/%s.dbc", name), (const char *)header, sizeof header), 0644);
}

/* The stand-in prints the properties that it is asked for, as systemctl does. Root can read anything, so for
 * root the service's user is another. Only the bind lets that one into the scratch folder. */
static void given_unit(void)
{
    put_in_realm("bin/systemctl", "#!/bin/sh\n[ \"$1 $3 $4\" = 'show -- hearsay.service' ] || exit 1\n"
                                  "grep -E \"^($(echo \"${2#--property=}\" | tr , '|'))=\" \"$D/unit\"\n");
    chmod(placed("$D/bin/systemctl"), 0755);
    setenv("PATH", format("%s/bin:%s", realm_folder, getenv("PATH")), 1);
    put_in_realm(
        "unit",
        placed(format(
            "Type=notify\nRestartUSec=3s\nWatchdogUSec=1min 30s\nResult=success\n"
            "ExecStart={ path=/usr/bin/hearsay ; argv[]=/usr/bin/hearsay --config $D/hearsay.conf run ; "
            "ignore_errors=no ; start_time=[n/a] ; stop_time=[n/a] ; pid=0 ; code=(null) ; status=0/0 }\n"
            "User=%s\nGroup=\nPrivateTmp=no\nProtectHome=no\n"
            "BindReadOnlyPaths=/srv/a b:/srv/a b:rbind -$D:$D:rbind\nLoadState=loaded\nActiveState=active\n"
            "SubState=running\nUnitFileState=enabled\nNeedDaemonReload=no\nStartLimitIntervalUSec=5min\n"
            "StartLimitBurst=10\n",
            geteuid() == 0 ? "nobody" : getpwuid(geteuid())->pw_name)));
}

void given_playerbots(const char *file, const char *family)
{
    static const char *const shipped[] = {"Enabled = 1",
                                          "CommandPrefix = \"\"",
                                          "RandomBotTalk = 1",
                                          "EnableBroadcasts = 1",
                                          "RandomBotSuggestDungeons = 1",
                                          "RandomBotNonCombatStrategies = \"\"",
                                          "RandomBotGroupNearby = 0",
                                          "RandomBotInvitePlayer = 0",
                                          "RandomBotGuildCount = 20",
                                          "DeleteRandomBotGuilds = 0"};
    struct text conf = {.arena = &test_arena};
    for (size_t i = 0; i < COUNT_OF(shipped); i++)
        text_addf(&conf, "%s.%s\n", family, shipped[i]);
    text_add(
        &conf,
        "PlayerbotsDatabaseInfo = \"db;3306;acore;acore;bots\"\nPlayerbots.Updates.EnableDatabases = 1\n");
    put_in_realm(format("etc/modules/%s", file), text_string(&conf));
}

void given_a_healthy_realm(void)
{
    realm_folder = format("%s/doctor", getenv("SCRATCH_DB"));
    setenv("D", realm_folder, 1);
    ck_assert_int_eq(
        shell("chmod -fR u+rwX \"$D\"; rm -rf \"$D\" && umask 022 && mkdir -p \"$D\" && cd \"$D\" &&"
              " mkdir -p bin data/dbc etc/modules lua_scripts text/lines")
            .status,
        0);
    given_databases();
    given_dbc("AreaTable", 36);
    given_dbc("Map", 66);
    given_dbc("WorldMapArea", 11);
    given_unit();
    must(script_install(placed("$D/lua_scripts/hearsay")));
    put_in_realm("etc/worldserver.conf",
                 "[worldserver]\nCharacterDatabaseInfo = \"db;3306;acore;acore;" TEST_DATABASE "\"\n");
    put_in_realm("etc/modules/mod_ale.conf", "ALE.Enabled = true\nALE.ScriptPath = \"lua_scripts\"\n");
    given_playerbots("playerbots.conf", "AiPlayerbot");
    put_in_realm(
        "hearsay.conf",
        placed(format("[realm]\nworld_database = \"%s\"\nlogin_database = \"%s\"\ndata_dir = $D/data\n"
                      "[text]\nfolder = $D/text\n[install]\nworldserver_conf = $D/etc/worldserver.conf\n"
                      "script_dir = $D/lua_scripts/hearsay\nunit = hearsay.service\n",
                      connection_to(WORLD), connection_to(LOGIN))));
    setenv("HEARSAY_CONFIG", placed("$D/hearsay.conf"), 1);
}

const char *run_doctor(const char *options)
{
    struct process process = process_start(format("exec hearsay doctor %s", options));
    for (; !process_has_ended(process); pause_briefly())
        if (script_takes_commands)
            must(db_exec(db, "UPDATE hearsay_commands SET state = 'dropped' WHERE state = 'pending'"));
    last_doctor = process_finish(process);
    ck_assert_msg(!strstr(last_doctor.out, PASSWORD) && !strstr(last_doctor.err, PASSWORD), "%s%s",
                  last_doctor.out, last_doctor.err);
    return last_doctor.out;
}

const char *troubles(void)
{
    struct text found = {.arena = &test_arena};
    char *rest = arena_strdup(&test_arena, members_of(last_doctor.out, "check,state,ok,fix"));
    bool any_failed = false;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *check = strsep(&line, "|"), *state = strsep(&line, "|"), *ok = strsep(&line, "|");
        bool has_failed = text_equal(state, "failed"), has_fix = !text_equal(line, "null");
        ck_assert_str_eq(ok, has_failed ? "false" : "true");
        ck_assert_int_eq(has_fix, has_failed || text_equal(state, "advice"));
        if (has_fix)
            text_addf(&found, "%s%s: %s", found.length ? ", " : "", check, state);
        any_failed |= has_failed;
    }
    ck_assert_int_eq(last_doctor.status, any_failed);
    return text_string(&found);
}

void expect_doctor(const char *expected_troubles, const char *shown)
{
    const char *all = members_of(run_doctor("--json"), "check,state,detail,fix");
    ck_assert_msg(text_equal(troubles(), expected_troubles), "expected '%s', not '%s':\n%s",
                  expected_troubles, troubles(), all);
    ck_assert_msg(strstr(all, placed(shown)), "expected '%s' in:\n%s", placed(shown), all);
}
