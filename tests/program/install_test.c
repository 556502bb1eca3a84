/* init, its grants and uninstall, on a machine of their own under $HEARSAY_ROOT. The handshake with a live
 * script is in tests/lua/database/uninstall_test.lua. */
#include "core/file.h"
#include "pipeline/leader.h"
#include "pipeline/schema.h"
#include "sidecar/install/own_conf.h"
#include "tests/fixtures/town.h"

#include <pty.h>
#include <unistd.h>

#define CHARACTERS "r2_new_chars"
#define WORLD "r2_new_world"
#define SECRET "it's #1 50% \\ secret"
#define GAME "\"$HEARSAY_ROOT\"/home/acore/server"
#define CONF "\"$HEARSAY_ROOT\"/etc/hearsay/hearsay.conf"
#define SCRIPT GAME "/bin/lua_scripts/hearsay"
#define FLAT "\"$HEARSAY_ROOT\"/flat" /* lua/ without its subfolders */
#define DROP_IN "\"$HEARSAY_ROOT\"/etc/systemd/system/hearsay.service.d/10-init.conf"
#define CALLS "\"$HEARSAY_ROOT\"/calls"
#define EVERY_FILE "find \"$HEARSAY_ROOT\" ! -name calls ! -type d -printf '%p %i %m %T@\\n' | sort"
#define OUR_TABLES "SHOW TABLES LIKE 'hearsay%'"

static struct db *characters;
static const char *root;

static struct outcome run(const char *command, int status)
{
    struct outcome outcome = shell(format("exec </dev/null; %s", command));
    ck_assert_msg(outcome.status == status, "%s: status %d: %s%s", command, outcome.status, outcome.out,
                  outcome.err);
    return outcome;
}

static const char *succeed(const char *command)
{
    return run(command, 0).out;
}

static struct outcome hearsay(const char *arguments, int status)
{
    struct outcome outcome = run(format("cd \"$HEARSAY_ROOT\" && hearsay %s", arguments), status);
    ck_assert_msg(!strstr(outcome.out, "secret") && !strstr(outcome.err, "secret"), "%s shows a password",
                  arguments);
    return outcome;
}

static void put(const char *path, const char *text)
{
    succeed(format("mkdir -p \"$(dirname \"$HEARSAY_ROOT/%s\")\"", path));
    must(file_write(format("%s/%s", root, path), text, strlen(text), true));
}

static const char *games_connection(const char *database)
{
    return format(".;%s/socket;acore;%s;%s", getenv("SCRATCH_DB"), SECRET, database);
}

static void given_worldserver_conf(const char *data_dir)
{
    put("home/acore/server/etc/worldserver.conf",
        format("\xef\xbb\xbf[worldserver]\r\nCharacterDatabaseInfo = \"%s\"\r\nWorldDatabaseInfo = \"%s\"\r\n"
               "DataDir = \"%s\"\r\nDataDir = \"twice\"\r\n",
               games_connection(CHARACTERS), games_connection(WORLD), data_dir));
}

static void given_a_machine(void)
{
    root = format("%s/machine", getenv("SCRATCH_DB"));
    setenv("HEARSAY_ROOT", root, 1);
    setenv("PATH", format("%s/bin:%s", root, getenv("PATH")), 1);
    unsetenv("HEARSAY_CONFIG");
    unsetenv("AC_CHARACTER_DATABASE_INFO");
    succeed("rm -rf \"$HEARSAY_ROOT\"; mkdir -p " GAME "/bin/lua_scripts " GAME
            "/data/dbc \"$HEARSAY_ROOT\"/etc"
            " \"$HEARSAY_ROOT\"/run/systemd/system; chmod -R a+rX \"$HEARSAY_ROOT\"");
    succeed("mkdir " FLAT "; find lua -type f -exec cp -t " FLAT " {} +");
    put("bin/useradd", "#!/bin/sh\necho useradd \"$@\" >>" CALLS "\n"
                       "echo \"hearsay:x:$(id -u):65534::/:/bin/false\" >>\"$HEARSAY_ROOT\"/etc/passwd\n");
    put("bin/systemctl", "#!/bin/sh\ncd \"$HEARSAY_ROOT\"\n[ $1 != is-active ] || exec test -f active\n"
                         "echo systemctl \"$@\" >>calls\n[ $1 != stop ] || kill \"$(cat active)\"\n");
    succeed("chmod +x \"$HEARSAY_ROOT\"/bin/*");
    put("home/acore/server/etc/modules/mod_ale.conf",
        "ALE.Enabled = true\nALE.ScriptPath = \"lua_scripts\"\n");
    given_worldserver_conf("../data");

    characters = fresh_database(CHARACTERS);
    must(db_exec(db, "CREATE DATABASE IF NOT EXISTS " WORLD));
    must(db_exec(db, "CREATE USER IF NOT EXISTS acore@localhost IDENTIFIED BY ?", SECRET));
    must(db_exec(db, "GRANT ALL ON `r2\\_new%`.* TO acore@localhost"));
}

static void expect_refusal(const char *arguments, const char *reason)
{
    const char *files = succeed(EVERY_FILE), *tables = query_text(characters, OUR_TABLES);
    expect_in(hearsay(arguments, 1).err, reason);
    ck_assert_str_eq(succeed(EVERY_FILE), files);
    ck_assert_str_eq(query_text(characters, OUR_TABLES), tables);
}

static void use_least_privilege(void)
{
    run_sql_file(CHARACTERS, "tests/realm/characters.sql");
    grant_least_privilege(CHARACTERS, WORLD);
    succeed("sed -i 's/;acore;.*;r2_new/;hearsay;" SIDECAR_PASSWORD ";r2_new/' " CONF);
}

TEST(init_finds_the_realm_and_sets_everything_up)
{
    given_a_machine();
    const char *result = run("umask 077; cd \"$HEARSAY_ROOT\"; hearsay init --yes --json", 0).out;
    ck_assert_str_eq(members_of(result, "unit,script_dir"),
                     format("hearsay.service|%s/home/acore/server/bin/lua_scripts/hearsay", root));
    expect_in(members_of(result, "next"), "sudo systemctl enable --now hearsay\"");
    expect_not_in(result, "secret");

    succeed("diff -r " FLAT " " SCRIPT);
    ck_assert_str_eq(succeed("stat -c %a " CONF " \"$HEARSAY_ROOT\"/etc/hearsay " SCRIPT " " SCRIPT
                             "/hearsay_main.lua " DROP_IN),
                     "600\n755\n755\n644\n644\n");
    expect_in(succeed("cat " DROP_IN),
              format("BindReadOnlyPaths=\"-%s/home/acore/server/data/dbc\"\n", root));
    expect_in(succeed("cat " CALLS), "useradd --system");
    expect_in(succeed("cat " CALLS), "systemctl daemon-reload\n");

    const char *files = succeed("rm " CALLS ";" EVERY_FILE);
    expect_in(hearsay("init", 0).out, "nothing to change");
    ck_assert_str_eq(succeed("test ! -e " CALLS " &&" EVERY_FILE), files);
    succeed("rm -r " GAME);
    hearsay("run --once", 0);
}

TEST(init_asks_first)
{
    given_a_machine();
    expect_refusal("init", "add --yes");
    expect_in(hearsay("init", 1).out, "create hearsay's tables in " CHARACTERS);
    int keyboard, terminal;
    ck_assert_int_eq(openpty(&keyboard, &terminal, NULL, NULL, NULL), 0);
    ck_assert_int_eq(write(keyboard, "\ny\n", 3), 3);
    expect_refusal(format("init <%s", ttyname(terminal)), "Go ahead?");
    expect_in(hearsay(format("init <%s", ttyname(terminal)), 0).out, "Done.");
}

static const struct {
    const char *damage, *arguments, *reason;
} obstacles[] = {
    {"sed -i 's/50%/wrong/' " GAME "/etc/worldserver.conf", "", "worldserver.conf:2: cannot open"},
    {"sed -i 's/50%/;;;/' " GAME "/etc/worldserver.conf", "",
     "worldserver.conf:2: realm.characters_database"},
    {"sed -i /Character/d " GAME "/etc/worldserver.conf", "", "has no CharacterDatabaseInfo"},
    {"rm -r " GAME, "", "found no realm"},
    {"cp -r " GAME " " GAME "2", "", "several realms"},
    {"cp lua/*/hearsay_sql.lua " GAME "/bin/lua_scripts", "", "lua_scripts/hearsay_sql.lua has the name of"},
    {"ln -s ../../data " SCRIPT, "", "is a link"},
    {"true", "--worldserver-conf nowhere.conf", "cannot read"},
    {"true", "--script-dir no/where", "there is no folder"},
    {"true", "--config bin", "cannot read"},
    {"true", "--config 'etc/hearsay/a b.conf'", "cannot name a systemd unit"},
};

TEST_EACH(an_error_comes_before_any_change, COUNT_OF(obstacles))
{
    given_a_machine();
    succeed(obstacles[_i].damage);
    expect_refusal(format("init --yes %s", obstacles[_i].arguments), obstacles[_i].reason);
}

TEST(running_again_follows_the_game_but_keeps_what_the_admin_wrote)
{
    given_a_machine();
    hearsay("init --yes", 0);
    use_least_privilege();
    succeed("sed -i 's/^world_database/# &/; s/^data_dir.*/& my remark/' " CONF
            "; printf '\\n# mine\\n[feed]\\n  keep = 3d ; short\\n' >>" CONF "; cp " CONF
            " \"$HEARSAY_ROOT\"/before");
    given_worldserver_conf("../elsewhere");
    succeed("mkdir -p " GAME "/elsewhere/dbc");
    succeed("cd " SCRIPT "; echo edit >hearsay_sql.lua; rm hearsay_log.lua; echo old >hearsay_gone.lua");
    hearsay("init --yes", 0);
    succeed("diff -r " FLAT " " SCRIPT " && test \"$(ls -A " SCRIPT "/..)\" = hearsay");
    ck_assert_str_eq(
        succeed("diff \"$HEARSAY_ROOT\"/before " CONF " | sed -n 's/init:[0-9a-f]*//; s/^> //p'"),
        format("data_dir = \"%s/home/acore/server/elsewhere\"  #  my remark\n", root));

    succeed("cd " SCRIPT "; echo again >hearsay_sql.lua; echo older >hearsay_gone.ext; touch theirs.lua");
    hearsay("init --yes", 0);
    expect_in(run("diff -r " FLAT " " SCRIPT, 1).out, "theirs.lua");
    succeed("diff -r -x theirs.lua " FLAT " " SCRIPT);
}

TEST(an_edited_script_is_backed_up_before_it_is_replaced_or_moved)
{
    given_a_machine();
    expect_not_in(hearsay("init --yes", 0).out, "script-backup");
    succeed("cd " SCRIPT "; echo '-- mine' >>\"$(find . -name hearsay_sql.lua)\"; echo own >hearsay_own.lua");
    expect_in(hearsay("init --yes", 0).out, "/etc/hearsay/script-backup-1");
    succeed("diff -r " FLAT " " SCRIPT);
    expect_not_in(hearsay("init --yes", 0).out, "script-backup");

    succeed("cd " SCRIPT "; echo '-- later' >>\"$(find . -name hearsay_sql.lua)\"; mkdir " GAME "/bin/moved");
    hearsay("init --yes --script-dir " GAME "/bin/moved", 0);
    ck_assert_str_eq(succeed("cd \"$HEARSAY_ROOT\"/etc/hearsay; tail -qn 1 script-backup-*/*"),
                     "own\n-- mine\n-- later\n");
}

TEST(any_password_survives_the_file_or_is_refused)
{
    static const char letters[] = "\"'`#; \\=a[";
    const char *path = format("%s/own.conf", getenv("SCRATCH_DB"));
    unsigned short seed[3] = {6};
    int survivors = 0;
    for (int round = 0; round < 200; round++) {
        char value[12] = {0};
        for (size_t i = 0; i + 1 < sizeof value; i++)
            value[i] = letters[(size_t)nrand48(seed) % strlen(letters)];
        struct own_conf conf;
        must(own_conf_read(&test_arena, path, &conf));
        if (own_conf_offer(&conf, "realm", "data_dir", value, OFFER_FOUND) < 0)
            continue;
        must(own_conf_write(&conf));
        must(own_conf_read(&test_arena, path, &conf));
        ck_assert_str_eq(conf.entries.items[0].value, value);
        survivors++;
    }
    ck_assert_int_gt(survivors, 190);
}

TEST(the_variables_alone_are_enough_and_are_remembered)
{
    given_a_machine();
    succeed("mv " GAME "/etc " GAME "/unusual; mkdir \"$HEARSAY_ROOT\"/mounted");
    setenv("AC_CHARACTER_DATABASE_INFO", games_connection(CHARACTERS), 1);
    expect_in(hearsay("--config mine.conf init --yes", 0).out, "name it with --script-dir");
    unsetenv("AC_CHARACTER_DATABASE_INFO");
    expect_in(hearsay("--config mine.conf init --yes --script-dir mounted", 0).out, "mine.conf run");
    succeed("diff -r " FLAT " \"$HEARSAY_ROOT\"/mounted/hearsay && test ! -e " CALLS);

    succeed("sed -i s/acore/stale/ " GAME "/unusual/worldserver.conf");
    hearsay("--config mine.conf init --yes --worldserver-conf " GAME "/unusual/worldserver.conf", 0);
    succeed("test ! -e " SCRIPT);
    hearsay("--config mine.conf init --yes --script-dir " GAME "/bin/lua_scripts", 0);
    succeed("diff -r " FLAT " " SCRIPT " && test ! -e \"$HEARSAY_ROOT\"/mounted/hearsay");
}

TEST(init_warns_of_a_database_without_characters_and_keeps_no_data_dir_without_files)
{
    given_a_machine();
    given_worldserver_conf("/elsewhere");
    const char *shown = hearsay("init --yes", 0).out;
    expect_in(shown, "/elsewhere has no dbc folder");
    expect_in(shown, "has no table `characters`");
    run("grep ^data_dir " CONF, 1);
}

TEST(a_copy_of_the_settings_that_is_led_to_another_realm_leaves_the_first_its_script)
{
    given_a_machine();
    hearsay("init --yes", 0);
    succeed("cp " CONF " \"$HEARSAY_ROOT\"/second.conf; mkdir -p \"$HEARSAY_ROOT\"/other/bin/lua_scripts");
    put("other/etc/worldserver.conf",
        format("CharacterDatabaseInfo = \"%s\"\n", games_connection("r2_new_second")));
    AUTO_DB struct db *second = fresh_database("r2_new_second");
    expect_in(hearsay("--config second.conf init --yes --worldserver-conf other/etc/worldserver.conf", 0).out,
              "whose script stays");
    succeed("diff -r " FLAT " " SCRIPT " && diff -r " FLAT
            " \"$HEARSAY_ROOT\"/other/bin/lua_scripts/hearsay");

    hearsay("--config second.conf uninstall --yes --script-dir other/bin/lua_scripts/hearsay", 0);
    succeed("test ! -e \"$HEARSAY_ROOT\"/other/bin/lua_scripts/hearsay");
}

TEST(a_password_with_a_semicolon_is_refused_unshown)
{
    given_a_machine();
    put("home/acore/server/etc/worldserver.conf",
        "CharacterDatabaseInfo = \"127.0.0.1;1;acore;top;secret;chars\"\n");
    expect_in(hearsay("init --yes --json", 1).err, "a password cannot hold a semicolon");
}

TEST(a_running_worldserver_tells_its_file_its_folder_and_its_variables)
{
    given_a_machine();
    succeed(
        "cd \"$HEARSAY_ROOT\"; mkdir -p proc/77 odd/place; mv " GAME "/etc odd/conf; cd proc/77;"
        "echo worldserver >comm; printf 'worldserver\\0-c\\0../conf/worldserver.conf\\0' >cmdline;"
        "printf 'AC_ALE_SCRIPT_PATH=scripts\\0' >environ; ln -s \"$HEARSAY_ROOT\"/odd/place cwd; ln -s /x exe;"
        "ln -s \"$HEARSAY_ROOT\"/odd root");
    expect_refusal("init --yes", "found no realm"); /* as for one in a container */
    succeed("ln -sfn / \"$HEARSAY_ROOT\"/proc/77/root");
    ck_assert_str_eq(members_of(hearsay("init --yes --json", 0).out, "script_dir"),
                     format("%s/odd/place/scripts/hearsay", root));
}

TEST(a_folder_that_was_named_is_kept_whatever_the_games_variable_says)
{
    given_a_machine();
    succeed("mkdir \"$HEARSAY_ROOT\"/mounted");
    hearsay("init --yes --script-dir mounted", 0);
    setenv("AC_ALE_SCRIPT_PATH", "lua_scripts", 1);
    hearsay("init --yes", 0);
    succeed("diff -r " FLAT " \"$HEARSAY_ROOT\"/mounted/hearsay && test ! -e " SCRIPT);
}

TEST(init_says_why_the_game_would_run_no_script)
{
    given_a_machine();
    put("home/acore/server/etc/modules/mod_ale.conf", "Eluna.Enabled = false\nEluna.ScriptPath = \"old\"\n");
    const char *plan = hearsay("init", 1).out;
    expect_in(plan, "Eluna.Enabled is off");
    expect_in(plan, "/bin/old/hearsay");
    put("home/acore/server/etc/modules/mod_ale.conf", "ALE.ScriptPath =\n");
    expect_in(hearsay("init", 1).out, "the script path is empty");
    succeed("cd " GAME "/etc/modules; mv mod_ale.conf mod_ale.conf.dist");
    expect_in(hearsay("init", 1).out, "copy it from mod_ale.conf.dist");
}

static const struct {
    const char *modules, *named, *not_named; /* the first is run in an empty etc/modules */
} engines[] = {
    {"echo ALE.Enabled = 1 >mod_ale.conf", ".reload ale ", "eluna"},
    {"echo Eluna.Enabled = 1 >mod_LuaEngine.conf", ".reload eluna ", ".reload ale"},
    {"touch mod_eluna.conf.dist", ".reload eluna ", "mod_ale"},
    {"echo Eluna.Enabled = 1 >mod_eluna.conf; touch mod_eluna.conf.dist mod_ale.conf.dist", ".reload ale ",
     "eluna"},
    {"true", ".reload ale (on mod-eluna, .reload eluna) ", "`.reload"},
};

TEST_EACH(init_and_uninstall_name_the_reload_command_that_the_realm_has, COUNT_OF(engines))
{
    given_a_machine();
    succeed(format("cd " GAME "/etc/modules && rm * && %s", engines[_i].modules));
    static const char *const commands[] = {"init --yes", "uninstall --yes"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *said = hearsay(commands[i], 0).out;
        expect_in(said, engines[_i].named);
        expect_not_in(said, engines[_i].not_named);
    }
}

TEST(init_suggests_leaving_talk_to_another_chat_module)
{
    given_a_machine();
    expect_not_in(hearsay("init", 1).out, "mechanics");
    put("home/acore/server/etc/modules/mod_ollama_chat.conf", "OllamaChat.Enable = 1\n");
    expect_in(members_of(hearsay("init --yes --json", 0).out, "warnings"), "`realm.mode = mechanics`");
    succeed("printf '[realm]\\nmode = mechanics\\n' >>" CONF);
    expect_not_in(hearsay("init", 0).out, "mechanics");
}

TEST(the_drop_in_opens_a_way_to_closed_and_oddly_named_folders)
{
    given_a_machine();
    put("srv/100% closed/a b/dbc/Map.dbc", "");
    put("etc/hearsay/second.conf",
        format("realm.world_database = .;%s/tmp/none.sock;u;p;w\n"
               "realm.characters_database = .;%s/home/acore/socket;root;;" CHARACTERS "\n",
               root, root));
    succeed("cd \"$HEARSAY_ROOT\"; chmod -R a+rX srv; chmod 700 srv/100*; chmod 600 srv/*/*/dbc/Map.dbc;"
            "ln -s \"$SCRATCH_DB\"/socket home/acore");
    given_worldserver_conf(format("%s/srv/100%% closed/a b", root));
    const char *said = hearsay("--config etc/hearsay/second.conf init --yes", 0).out;
    expect_in(said, "chmod -R o+rX");
    expect_in(said, "enable --now hearsay@second\n");
    const char *drop_in = succeed("cat \"$HEARSAY_ROOT\"/etc/systemd/system/hearsay@second.service.d/*");
    expect_in(drop_in, format("TemporaryFileSystem=\"%s/srv/100%%%% closed:ro\"\n"
                              "BindReadOnlyPaths=\"-%s/srv/100%%%% closed/a b/dbc\"\n",
                              root, root));
    expect_in(drop_in, format("BindReadOnlyPaths=\"-%s/home/acore\"\n", root));
    expect_in(drop_in, "PrivateTmp=no\n");
    ck_assert_str_eq(
        succeed("cat \"$HEARSAY_ROOT\"/etc/systemd/system/hearsay-city-check@second.service.d/*"), drop_in);
}

TEST(a_command_in_a_warning_can_be_pasted)
{
    given_a_machine();
    put("srv/ann's/dbc/Map.dbc", "");
    succeed("chmod 600 \"$HEARSAY_ROOT\"/srv/*/dbc/Map.dbc");
    given_worldserver_conf(format("%s/srv/ann's", root));
    expect_in(hearsay("init", 1).out, format("chmod -R o+rX '%s/srv/ann'\\''s/dbc'\n", root));
}

TEST(an_upgrade_restarts_our_own_sidecar_and_no_other)
{
    given_a_machine();
    hearsay("init --yes", 0);
    struct process sidecar = process_start("exec hearsay --config " CONF " run");
    wait_for_log(sidecar, "lead");
    must(db_exec(characters, "UPDATE hearsay_control SET value = '5' WHERE name = 'schema'"));
    expect_refusal("init --yes", "a sidecar is running");

    put("active", format("%d", sidecar.pid));
    put("calls", "");
    expect_in(hearsay("init --yes", 0).out, "from version 5");
    ck_assert_str_eq(succeed("cat " CALLS),
                     "systemctl stop hearsay.service\nsystemctl start hearsay.service\n");
    ck_assert_int_eq(process_finish(sidecar).status, 0);
    must(schema_require(characters));
}

TEST(an_upgrade_with_a_new_table_asks_for_the_new_grants)
{
    given_a_machine();
    hearsay("init --yes", 0);
    use_least_privilege();
    must(db_exec(characters, "REVOKE ALL ON hearsay_gates FROM hearsay@localhost"));
    must(db_exec(characters, "DROP TABLE hearsay_gates"));
    must(db_exec(characters, "UPDATE hearsay_control SET value = '5' WHERE name = 'schema'"));
    expect_refusal("init --yes", ".`hearsay_gates` TO ");
    expect_refusal("migrate", "hearsay init --print-grants");

    const char *files = succeed(EVERY_FILE);
    const char *grants = hearsay("init --print-grants", 0).out;
    ck_assert_str_eq(succeed(EVERY_FILE), files);
    run_sql_file("mysql", file_with("grants.sql", grants, strlen(grants)));
    hearsay("init --yes", 0);
    hearsay("run --once", 0);
    expect_in(hearsay("init --print-grants --user 'bard@10.%'", 0).out, " TO 'bard'@'10.%';");
    hearsay("init --print-grants --user \"o'brien\"", 2);
}

TEST(the_user_of_least_privilege_cannot_harm_the_game)
{
    AUTO_DB struct db *lookalike = fresh_database("r2xworld");
    must(db_exec(lookalike, "CREATE TABLE creature (guid INT)"));
    given_a_town();
    static const char *const forbidden[] = {
        "UPDATE characters SET level = 1",
        "INSERT INTO guild_member (guid) VALUES (1)",
        "DELETE FROM group_member",
        "SELECT * FROM mail",
        "CREATE TABLE another (id INT)",
        "DROP TABLE hearsay_events",
        "ALTER TABLE hearsay_events DROP kind",
        "DELETE FROM r2_world.creature",
        "UPDATE r2_world.creature_template SET name = ''",
        "INSERT INTO r2_world.creature_template (entry) VALUES (1)",
        "SELECT * FROM r2xworld.creature",
    };
    for (size_t i = 0; i < COUNT_OF(forbidden); i++)
        ck_assert_msg(db_exec_verbatim(feed.db, forbidden[i]) == -EACCES, "%s is allowed", forbidden[i]);
    ck_assert_str_ne(query_text(feed.db, "SELECT COUNT(*) FROM r2_world.creature"), "0");
}

TEST(uninstall_removes_our_files_and_leaves_the_tables)
{
    given_a_machine();
    hearsay("init --yes", 0);
    succeed("touch " SCRIPT "/theirs.lua " SCRIPT "/hearsay_gone.lua");
    hearsay("init --yes", 0);
    expect_refusal("uninstall", "add --yes");
    expect_in(hearsay("uninstall --yes", 0).out, ".reload ale");
    ck_assert_str_eq(succeed("ls -A " SCRIPT), "theirs.lua\n");

    must(schema_require(characters));
    expect_in(hearsay("uninstall", 0).out, "nothing to change");
}

TEST(tables_are_dropped_only_when_nothing_may_be_using_them)
{
    given_a_machine();
    hearsay("init --yes", 0);
    use_least_privilege();
    must(db_exec(characters, "CREATE TABLE hearsay_of_the_admin (id INT)"));
    must(db_exec(characters, "INSERT INTO hearsay_commands (kind, text) VALUES ('mail', '')"));
    must(db_exec(characters, "INSERT INTO hearsay_city_baselines (city, number, name, box, taken_at, spawns)"
                             " VALUES ('x', 1, 'X', '', NOW(), 1)"));
    must(leader_lock(characters, 0));
    expect_refusal("uninstall --drop-tables --yes", "a sidecar is running");
    must(db_exec(characters, "DO RELEASE_ALL_LOCKS()"));

    must(db_exec(characters,
                 "INSERT INTO hearsay_heartbeat (id, boot, version, beat_at, game_clock, humans, abilities,"
                 " counters) VALUES (1, 'b', '', UTC_TIMESTAMP() + INTERVAL 1 HOUR, NOW(), 0, '', '')"));
    expect_refusal("uninstall --drop-tables --yes --wait 1", "heartbeat is fresh");
    must(db_exec(characters, "DELETE FROM hearsay_heartbeat"));

    setenv("HEARSAY_INSTALL_WORLDSERVER_CONF", "/dev/null", 1);
    expect_refusal("uninstall --drop-tables --yes", "may not drop tables");
    unsetenv("HEARSAY_INSTALL_WORLDSERVER_CONF");
    const char *said = hearsay("uninstall --drop-tables --yes", 0).out;
    expect_in(said, "unpaid mail that will be lost: 1");
    expect_in(said, "city baselines that will be lost");
    ck_assert_str_eq(query_text(characters, OUR_TABLES), "hearsay_of_the_admin");
    succeed("test ! -e " SCRIPT);
}
