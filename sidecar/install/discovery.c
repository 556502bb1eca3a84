#include "sidecar/install/discovery.h"

#include "core/db/db.h"
#include "core/error.h"
#include "core/file.h"
#include "core/string_list.h"
#include "core/text.h"
#include "sidecar/install/paths.h"

#include <glob.h>
#include <limits.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#define CONF_NAME "worldserver.conf"

enum { LARGEST_PROC_FILE = 1024 * 1024 };

struct worldserver {
    const char *conf, *working_folder; /* as it names them */
    const char *root;                  /* our way to its "/" */
    string_list variables;
};

typedef LIST_OF(struct worldserver) worldserver_list;

static string_list matches(struct arena *arena, const char *pattern)
{
    string_list paths = {0};
    glob_t found = {0};
    if (glob(pattern, GLOB_BRACE, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            LIST_ADD(arena, paths, path_from(arena, NULL, found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

/* A file of /proc whose items each end with a NUL. One that we may not read has none. */
static string_list items_of(struct arena *arena, const char *process, const char *name)
{
    string_list items = {0};
    char *bytes;
    size_t length;
    if (file_read(arena, path_from(arena, process, name), LARGEST_PROC_FILE, &bytes, &length) >= 0)
        for (char *item = bytes; item < bytes + length; item += strlen(item) + 1)
            LIST_ADD(arena, items, item);
    return items;
}

static const char *target_of(struct arena *arena, const char *process, const char *link)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path_from(arena, process, link), target, sizeof target);
    return length > 0 ? arena_copy(arena, target, (size_t)length) : NULL;
}

static const char *conf_argument(string_list words)
{
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        if ((text_equal(word, "-c") || text_equal(word, "--config")) && i + 1 < words.count)
            return words.items[i + 1];
        if (after_prefix(word, "--config="))
            return word + strlen("--config=");
        if (after_prefix(word, "-c"))
            return word + strlen("-c");
    }
    return NULL;
}

enum whereabouts { ON_THE_HOST, IN_A_CONTAINER };

/* In a container its paths and host names are not ours. */
static worldserver_list running_worldservers(struct arena *arena, enum whereabouts wanted)
{
    worldserver_list servers = {0};
    string_list processes = matches(arena, path_of_system(arena, "/proc/[0-9]*"));
    FOR_EACH (process, processes) {
        AUTO_ARENA struct arena scratch = {0};
        string_list name = items_of(&scratch, *process, "comm");
        if (!name.count || !text_equal(name.items[0], "worldserver\n"))
            continue;
        const char *folder = target_of(arena, *process, "cwd"), *program = target_of(arena, *process, "exe");
        if (!folder || !program)
            continue;
        const char *given = conf_argument(items_of(arena, *process, "cmdline"));
        const char *conf = given ? path_from(arena, folder, given)
                                 : path_from(arena, path_parent(arena, program), "../etc/" CONF_NAME);
        const char *root = path_from(arena, *process, "root");
        bool is_on_the_host = path_is_same(conf, arena_printf(arena, "%s%s", root, conf));
        if (is_on_the_host == (wanted == ON_THE_HOST))
            LIST_ADD(arena, servers,
                     (struct worldserver){conf, folder, root, items_of(arena, *process, "environ")});
    }
    return servers;
}

static void add_candidate(struct arena *arena, string_list *candidates, const char *path)
{
    FOR_EACH (known, *candidates)
        if (path_is_same(*known, path))
            return;
    LIST_ADD(arena, *candidates, arena_strdup(arena, path));
}

static void add_matches(struct arena *arena, string_list *candidates, const char *pattern)
{
    string_list paths = matches(arena, pattern);
    FOR_EACH (path, paths)
        add_candidate(arena, candidates, *path);
}

int realm_search(struct arena *arena, const char **worldserver_conf)
{
    static const char *const usual_places[] = {
        "/{home/*,root,opt,srv}/*/{etc,env/dist/etc}/" CONF_NAME,
        "/{azerothcore/env/dist,usr/local}/etc/" CONF_NAME,
    };
    string_list candidates = {0};
    add_matches(arena, &candidates, "{.,etc,../etc,env/dist/etc}/" CONF_NAME);
    if (!candidates.count) {
        worldserver_list servers = running_worldservers(arena, ON_THE_HOST);
        FOR_EACH (server, servers)
            add_candidate(arena, &candidates, server->conf);
    }
    if (!candidates.count)
        for (size_t i = 0; i < COUNT_OF(usual_places); i++)
            add_matches(arena, &candidates, path_of_system(arena, usual_places[i]));

    *worldserver_conf = candidates.count ? candidates.items[0] : "";
    if (candidates.count <= 1)
        return 0;
    struct text list = {.arena = arena};
    FOR_EACH (path, candidates)
        text_addf(&list, "%s%s", list.length ? ", " : "", *path);
    return errorf(-EEXIST, "there are several realms; pick one with --worldserver-conf: %s",
                  text_string(&list));
}

/* A native build installs into env/dist too, but also puts its program there. */
static bool is_laid_out_by_compose(struct arena *arena, const char *worldserver_conf)
{
    const char *etc = path_parent(arena, path_from(arena, NULL, worldserver_conf));
    return access(path_from(arena, etc, "../../../docker-compose.yml"), F_OK) == 0 &&
           access(path_from(arena, etc, "../bin/worldserver"), F_OK) != 0;
}

struct container realm_container(struct arena *arena, const char *worldserver_conf,
                                 const struct game_conf *conf)
{
    worldserver_list native = running_worldservers(arena, ON_THE_HOST);
    struct container usual = {.working_folder = "/azerothcore"};
    FOR_EACH (server, native)
        if (!*worldserver_conf || path_is_same(server->conf, worldserver_conf))
            return usual;

    worldserver_list contained = running_worldservers(arena, IN_A_CONTAINER);
    FOR_EACH (server, contained) {
        const char *its_conf = arena_printf(arena, "%s%s", server->root, server->conf);
        if (!*worldserver_conf || path_is_same(its_conf, worldserver_conf))
            return (struct container){true, server->working_folder, server->root};
    }
    struct connection games;
    usual.is_found = (*worldserver_conf && is_laid_out_by_compose(arena, worldserver_conf)) ||
                     (game_connection(arena, conf, "CharacterDatabaseInfo", &games) &&
                      text_equal(games.host, "ac-database"));
    return usual;
}

static bool has_engine(struct arena *arena, const struct game_conf *conf, const char *name,
                       const char *module)
{
    return game_conf_get(conf, arena_printf(arena, "%s.Enabled", name)).text ||
           game_conf_get(conf, arena_printf(arena, "%s.ScriptPath", name)).text ||
           game_conf_sample(conf, module);
}

/* One change renamed the module, its keys and its command. An upgrade leaves the older files behind. */
static const char *engine_name(struct arena *arena, const struct game_conf *conf)
{
    if (has_engine(arena, conf, "ALE", "mod_ale"))
        return "ALE";
    return has_engine(arena, conf, "Eluna", "mod_eluna") ? "Eluna" : NULL;
}

const char *engine_key(struct arena *arena, const struct game_conf *conf, const char *name)
{
    const char *engine = engine_name(arena, conf);
    return arena_printf(arena, "%s.%s", engine ? engine : "ALE", name);
}

const char *engine_reload(struct arena *arena, const struct game_conf *conf, const char *quote)
{
    const char *engine = engine_name(arena, conf);
    if (engine)
        return arena_printf(arena, "%s.reload %s%s", quote, text_fold(arena, engine), quote);
    return arena_printf(arena, "%s.reload ale%s (on mod-eluna, %s.reload eluna%s)", quote, quote, quote,
                        quote);
}

static struct game_value setting_or(const struct realm *realm, const char *key, const char *fallback)
{
    struct game_value value = game_conf_get(realm->conf, key);
    return value.text && *value.text ? value : (struct game_value){fallback, "the game's default"};
}

static struct game_value script_setting(struct arena *arena, const struct realm *realm)
{
    return setting_or(realm, engine_key(arena, realm->conf, "ScriptPath"), "lua_scripts");
}

/* Normally the bin beside etc. Where the script folder already is settles it for other layouts. */
static const char *guess_working_folder(struct arena *arena, const struct realm *realm)
{
    const char *etc = path_parent(arena, realm->worldserver_conf),
               *scripts = script_setting(arena, realm).text;
    const char *bin = path_from(arena, etc, "../bin"), *folders[] = {bin, etc, path_parent(arena, etc)};
    for (size_t i = 0; *scripts != '/' && i < COUNT_OF(folders); i++)
        if (path_is_folder(path_from(arena, folders[i], scripts)))
            return folders[i];
    if (!text_equal(path_name(etc), "etc"))
        return etc;
    return path_is_folder(bin) ? bin : NULL;
}

int realm_load(struct arena *arena, const char *worldserver_conf, struct realm *realm)
{
    *realm = (struct realm){.worldserver_conf = ""};
    if (!*worldserver_conf)
        return game_conf_load(arena, "", &realm->conf);
    realm->worldserver_conf = path_from(arena, NULL, worldserver_conf);

    /* The first of two variables counts, so ours beat the worldserver's. */
    string_list variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (after_prefix(*variable, "AC_") && strchr(*variable, '=') && strchr(*variable, '=')[1])
            LIST_ADD(arena, variables, *variable);
    worldserver_list servers = running_worldservers(arena, ON_THE_HOST);
    FOR_EACH (server, servers) {
        if (!path_is_same(server->conf, worldserver_conf))
            continue;
        realm->working_folder = server->working_folder;
        FOR_EACH (variable, server->variables) {
            LIST_ADD(arena, variables, *variable);
            if (after_prefix(*variable, "HOME="))
                realm->home = *variable + strlen("HOME=");
        }
    }
    LIST_ADD(arena, variables, NULL);
    TRY(game_conf_load_with(arena, realm->worldserver_conf, (char *const *)variables.items, &realm->conf));

    struct stat file;
    const struct passwd *owner = stat(worldserver_conf, &file) == 0 ? getpwuid(file.st_uid) : NULL;
    if (!realm->home && owner)
        realm->home = arena_strdup(arena, owner->pw_dir);
    if (!realm->working_folder)
        realm->working_folder = guess_working_folder(arena, realm);
    return 0;
}

static struct game_value resolved(struct arena *arena, const struct realm *realm, struct game_value value)
{
    if (*value.text == '~')
        value.text = realm->home ? arena_printf(arena, "%s%s", realm->home, value.text + 1) : NULL;
    bool is_known = value.text && (*value.text == '/' || realm->working_folder);
    value.text = is_known ? path_from(arena, realm->working_folder, value.text) : NULL;
    return value;
}

struct game_value realm_data_dir(struct arena *arena, const struct realm *realm)
{
    return resolved(arena, realm, setting_or(realm, "DataDir", "."));
}

struct game_value realm_script_path(struct arena *arena, const struct realm *realm)
{
    return resolved(arena, realm, script_setting(arena, realm));
}

const char *realm_engine_trouble(struct arena *arena, const struct realm *realm)
{
    const char *key = engine_key(arena, realm->conf, "Enabled");
    if (!game_conf_is_on(realm->conf, key, true))
        return arena_printf(arena,
                            "%s is off (%s), so the game runs no Lua; set it to true and restart the game",
                            key, game_conf_get(realm->conf, key).where);
    struct game_value path = game_conf_get(realm->conf, engine_key(arena, realm->conf, "ScriptPath"));
    if (text_equal(path.text, ""))
        return arena_printf(arena,
                            "the script path is empty (%s), so the game loads no Lua; set it to lua_scripts",
                            path.where);
    if (!*realm->worldserver_conf || game_conf_get(realm->conf, key).text || path.text)
        return NULL;
    const char *engine = engine_name(arena, realm->conf);
    const char *conf =
        arena_printf(arena, "%s/modules/mod_%s.conf", path_parent(arena, realm->worldserver_conf),
                     engine ? text_fold(arena, engine) : "ale");
    if (engine)
        return arena_printf(arena, "%s is missing; copy it from %s.dist, which newer cores do not read", conf,
                            path_name(conf));
    return arena_printf(arena, "%s is missing; the game must be built with mod-ale, which runs the script",
                        conf);
}

bool game_connection(struct arena *arena, const struct game_conf *conf, const char *key,
                     struct connection *connection)
{
    const char *text = game_conf_get(conf, key).text;
    return text && connection_parse(arena, text, connection) >= 0 && connection->database;
}

struct connection strongest_connection(struct arena *arena, const struct realm *realm, const char *key,
                                       const struct connection *ours)
{
    enum { PATIENCE_SECONDS = 30 };
    struct connection games;
    AUTO_DB struct db *db = NULL;
    bool is_usable = game_connection(arena, realm->conf, key, &games) &&
                     connection_has_same_database(&games, ours) &&
                     db_open(&games, PATIENCE_SECONDS, &db) >= 0;
    return is_usable ? games : *ours;
}
