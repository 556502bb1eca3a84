#include "pipeline/settings/game_conf.h"

#include "core/error.h"
#include "core/file.h"
#include "core/string_list.h"
#include "core/text.h"

#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 4 * 1024 * 1024 };

struct entry {
    const char *key, *text, *path;
    int line;
};

struct game_conf {
    struct arena *arena;
    char *const *variables;
    const char *modules;           /* the folder; NULL without a worldserver.conf */
    LIST_OF(struct entry) entries; /* in the order in which the game reads them */
};

/* The game drops every quote. It knows no trailing comment, but one after a closing quote is plain enough. */
static char *unquote(char *text)
{
    char *close = *text == '"' ? strchr(text + 1, '"') : NULL;
    if (close && close[1 + strspn(close + 1, " \t")] == '#')
        *close = '\0';
    char *end = text;
    for (const char *c = text; *c; c++)
        if (*c != '"')
            *end++ = *c;
    *end = '\0';
    return text;
}

static int read_file(struct game_conf *conf, const char *path)
{
    struct arena *arena = conf->arena;
    AUTO_ARENA struct arena scratch = {0};
    char *rest;
    TRY(file_read_text(&scratch, path, LARGEST_FILE, &rest));
    for (int line = 1; rest; line++) {
        char *value = strsep(&rest, "\n");
        const char *key = text_trim(strsep(&value, "="));
        if (value && *key != '#' && *key != '[')
            LIST_ADD(arena, conf->entries,
                     (struct entry){arena_strdup(arena, key), arena_strdup(arena, unquote(text_trim(value))),
                                    path, line});
    }
    return 0;
}

/* A .conf.dist is only a sample. Older cores read it for the defaults, and newer ones not at all. */
static int is_module_conf(const struct dirent *entry)
{
    return fnmatch("*.conf", entry->d_name, FNM_PERIOD) == 0;
}

static bool is_plain_file(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

static int read_modules(struct game_conf *conf, const char *worldserver_conf)
{
    const char *slash = strrchr(worldserver_conf, '/');
    const char *folder = arena_printf(conf->arena, "%.*smodules",
                                      slash ? (int)(slash - worldserver_conf) + 1 : 0, worldserver_conf);
    conf->modules = folder;
    struct dirent **names;
    int count = scandir(folder, &names, is_module_conf, alphasort);
    if (count < 0)
        return errno == ENOENT || errno == ENOTDIR
                   ? 0
                   : errorf(-EIO, "cannot read %s: %s", folder, strerror(errno));
    int outcome = 0;
    for (int i = 0; i < count; i++) {
        const char *path = arena_printf(conf->arena, "%s/%s", folder, names[i]->d_name);
        if (outcome >= 0 && is_plain_file(path))
            outcome = read_file(conf, path);
        free(names[i]);
    }
    free((void *)names);
    return outcome;
}

int game_conf_load_with(struct arena *arena, const char *worldserver_conf, char *const *variables,
                        const struct game_conf **conf)
{
    struct game_conf *loaded = ARENA_NEW(arena, struct game_conf);
    *loaded = (struct game_conf){.arena = arena, .variables = variables};
    *conf = loaded;
    if (!*worldserver_conf)
        return 0;
    TRY(read_file(loaded, arena_strdup(arena, worldserver_conf)));
    return read_modules(loaded, worldserver_conf);
}

int game_conf_load(struct arena *arena, const char *worldserver_conf, const struct game_conf **conf)
{
    return game_conf_load_with(arena, worldserver_conf, NULL, conf);
}

const struct game_conf *game_conf_sample(const struct game_conf *conf, const char *module)
{
    static char *const no_variables[] = {NULL};
    if (!conf->modules)
        return NULL;
    const char *path = arena_printf(conf->arena, "%s/%s.conf.dist", conf->modules, module);
    struct game_conf *sample = ARENA_NEW(conf->arena, struct game_conf);
    *sample = (struct game_conf){.arena = conf->arena, .variables = no_variables};
    return is_plain_file(path) && read_file(sample, path) >= 0 ? sample : NULL;
}

const char *game_conf_variable(struct arena *arena, const char *key)
{
    struct text name = {.arena = arena};
    text_add(&name, "AC_");
    for (const unsigned char *c = (const unsigned char *)key; *c; c++) {
        bool ends_word = c[1] && ((!isupper(c[0]) && isupper(c[1])) || !isdigit(c[0]) != !isdigit(c[1]));
        if (strchr(" .-", *c))
            text_add(&name, "_");
        else
            text_addf(&name, "%c%s", toupper(*c), ends_word ? "_" : "");
    }
    return text_string(&name);
}

static char *const *variables_of(const struct game_conf *conf)
{
    return conf->variables ? conf->variables : environ;
}

static struct game_value value_of(const struct game_conf *conf, const struct entry *entry)
{
    return (struct game_value){entry->text, arena_printf(conf->arena, "%s:%d", entry->path, entry->line)};
}

/* Keys match in their own letter case. Within a file the first of two wins, but a later file beats an
 * earlier one. */
struct game_value game_conf_get_from_files(const struct game_conf *conf, const char *key)
{
    const struct entry *found = NULL;
    FOR_EACH (entry, conf->entries)
        if (text_equal(entry->key, key) && (!found || found->path != entry->path))
            found = entry;
    return found ? value_of(conf, found) : (struct game_value){0};
}

struct game_value game_conf_get(const struct game_conf *conf, const char *key)
{
    const char *name = game_conf_variable(conf->arena, key);
    size_t length = strlen(name);
    for (char *const *variable = variables_of(conf); *variable; variable++)
        if (strncmp(*variable, name, length) == 0 && (*variable)[length] == '=')
            return (struct game_value){*variable + length + 1, name};
    return game_conf_get_from_files(conf, key);
}

static bool is_excepted(const struct game_conf *conf, const char *name, const char *const *except)
{
    for (; except && *except; except++)
        if (after_prefix(name, *except) || after_prefix(name, game_conf_variable(conf->arena, *except)))
            return true;
    return false;
}

const char *game_conf_find(const struct game_conf *conf, const char *start, const char *const *except)
{
    FOR_EACH (entry, conf->entries)
        if (after_prefix(entry->key, start) && !is_excepted(conf, entry->key, except))
            return value_of(conf, entry).where;
    const char *name = game_conf_variable(conf->arena, start);
    for (char *const *variable = variables_of(conf); *variable; variable++)
        if (after_prefix(*variable, name) && !is_excepted(conf, *variable, except))
            return arena_copy(conf->arena, *variable, strcspn(*variable, "="));
    return NULL;
}

bool game_conf_is_on(const struct game_conf *conf, const char *key, bool fallback)
{
    static const char *const off_then_on[] = {"0", "1", "n", "y", "off", "on", "no", "yes", "false", "true"};
    const char *text = game_conf_get(conf, key).text;
    for (size_t i = 0; text && i < COUNT_OF(off_then_on); i++)
        if (strcasecmp(text, off_then_on[i]) == 0)
            return i % 2;
    return fallback;
}
