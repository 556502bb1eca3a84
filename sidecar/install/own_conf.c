#include "sidecar/install/own_conf.h"

#include "core/error.h"
#include "core/file.h"
#include "core/string_list.h"
#include "core/text.h"
#include "sidecar/install/paths.h"

#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { LARGEST_FILE = 256 * 1024, LONGEST_VALUE = 4000 };

#define MARK "# init:"
#define GIVEN " given"

/* The package's purge knows our files by how this begins. */
static const char heading[] =
    "# hearsay's settings. `hearsay settings reference` lists them all.\n"
    "# `hearsay init` keeps the lines that it marked up to date, until you edit them.";

int own_conf_read(struct arena *arena, const char *path, struct own_conf *conf)
{
    *conf = (struct own_conf){.arena = arena, .path = path};
    conf->exists = access(path, F_OK) == 0 || errno != ENOENT;
    char *rest = arena_strdup(arena, heading);
    if (conf->exists) {
        TRY(ini_file_read(arena, path, &conf->entries));
        TRY(file_read_text(arena, path, LARGEST_FILE, &rest));
        conf->path = path_real(arena, path);
    }
    while (rest && *rest)
        LIST_ADD(arena, conf->lines, strsep(&rest, "\n"));
    return 0;
}

static const char *mark_of(struct arena *arena, const char *value)
{
    return arena_printf(arena, MARK "%08x", XXH32(value, strlen(value), 0));
}

/* The file has no escapes: a quote closes where a comment or nothing follows it. */
static char quote_for(const char *value)
{
    for (const char *quote = "\"'`"; *quote; quote++) {
        const char *inner = strchr(value, *quote);
        while (inner && strspn(inner + 1 + strspn(inner + 1, " \t"), "#;") == 0)
            inner = strchr(inner + 1, *quote);
        if (!inner)
            return *quote;
    }
    return '\0';
}

static const char *unindented(const char *line)
{
    return line + strspn(line, " \t");
}

static bool is_commented_out(const struct own_conf *conf, const char *key)
{
    FOR_EACH (line, conf->lines) {
        const char *text = *line + strspn(*line, " \t#;");
        if (strspn(unindented(*line), "#;") && after_prefix(text, key) &&
            *unindented(text + strlen(key)) == '=' && strstr(text, MARK))
            return true;
    }
    return false;
}

/* Adds the line at the end of its section, before any comment that leads the next one. */
static void add_line(struct own_conf *conf, const char *section, const char *text)
{
    const char *wanted = arena_printf(conf->arena, "[%s]", section), **last = NULL;
    bool is_inside = false;
    FOR_EACH (line, conf->lines) {
        const char *start = unindented(*line + strspn(*line, "\n"));
        if (*start == '[')
            is_inside = strncasecmp(start, wanted, strlen(wanted)) == 0;
        if (is_inside && *start && *start != '#' && *start != ';')
            last = line;
    }
    if (last)
        *last = arena_printf(conf->arena, "%s\n%s", *last, text);
    else
        LIST_ADD(conf->arena, conf->lines, arena_printf(conf->arena, "\n%s\n%s", wanted, text));
}

int own_conf_offer(struct own_conf *conf, const char *section, const char *key, const char *value,
                   enum offer offer)
{
    struct arena *arena = conf->arena;
    const char *name = arena_printf(arena, "%s.%s", section, key);
    const struct ini_entry *present = NULL;
    size_t times = 0;
    FOR_EACH (entry, conf->entries) {
        if (strcasecmp(entry->name, name) == 0) {
            present = entry;
            times++;
        }
    }
    if (present ? text_equal(present->value, value) : offer < OFFER_DEMANDED && is_commented_out(conf, key))
        return 0;

    const char **line = NULL, *remark = "";
    if (present) {
        line = &conf->lines.items[strtol(strrchr(present->where, ':') + 1, NULL, 10) - 1];
        const char *old_mark = mark_of(arena, present->value);
        remark = strstr(arena_copy(arena, *line, strcspn(*line, "\n")), old_mark);
        if (offer < OFFER_DEMANDED && (!remark || times > 1))
            return 0;
        if (times > 1)
            return errorf(-EBADMSG, "%s: %s is set more than once; remove all but one", present->where, name);
        remark = remark ? remark + strlen(old_mark) : "";
        if (after_prefix(remark, GIVEN)) {
            if (offer < OFFER_GIVEN)
                return 0;
            remark += strlen(GIVEN);
        }
    }

    char quote = quote_for(value);
    if (!quote || strpbrk(value, "\r\n") || strlen(value) > LONGEST_VALUE)
        return errorf(
            -EBADMSG,
            "%s cannot be written to a settings file: it has a line break, is too long, or has each "
            "kind of quote before a # or ;",
            name);
    const char *written = arena_printf(arena, "%c%s%c  %s%s%s", quote, value, quote, mark_of(arena, value),
                                       offer > OFFER_FOUND ? GIVEN : "", remark);
    if (line)
        *line = arena_printf(arena, "%.*s %s%s", (int)strcspn(*line, "=:") + 1, *line, written,
                             strchrnul(*line, '\n'));
    else
        add_line(conf, section, arena_printf(arena, "%s = %s", key, written));
    return 1;
}

int own_conf_write(const struct own_conf *conf)
{
    struct text text = {.arena = conf->arena};
    FOR_EACH (line, conf->lines)
        text_addf(&text, "%s\n", *line);
    TRY(path_make_folder(conf->arena, path_parent(conf->arena, conf->path)));

    struct stat old;
    bool existed = stat(conf->path, &old) == 0;
    mode_t usual = umask(S_IXUSR | S_IRWXG | S_IRWXO);
    int r = file_write(conf->path, text_string(&text), text.length, true);
    umask(usual);
    if (r >= 0 && existed && old.st_uid != geteuid() && lchown(conf->path, old.st_uid, old.st_gid) != 0)
        return errorf(-EIO, "cannot give %s back to its owner: %s", conf->path, strerror(errno));
    return r;
}
