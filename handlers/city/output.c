#include "handlers/city/output.h"

#include "core/units.h"

#include <inttypes.h>
#include <stdio.h>

static const char *counted(const struct invocation *call, const json_t *result, const char *key,
                           const char *noun)
{
    return count_words(call->arena, member_number(result, key), noun);
}

static void print_baseline(const struct invocation *call, const json_t *result)
{
    printf("%s, baseline %" PRId64 " of %s UTC: ", member_words(call->arena, result, "city", AS_IS),
           member_number(result, "baseline"), member_words(call->arena, result, "taken_at", AS_TIME));
}

void print_new_baseline(const struct invocation *call, const json_t *result)
{
    print_baseline(call, result);
    printf("%s and %s recorded.\n", counted(call, result, "spawns", "spawn"),
           counted(call, result, "side_rows", "side row"));
    if (!member_number(result, "spawns"))
        puts("There is nobody in that box. `hearsay city list` shows it.");
    int64_t replaced = member_number(result, "baseline") - 1;
    if (json_is_null(json_object_get(result, "lost")))
        printf("It replaces baseline %" PRId64 ", which is damaged.\n", replaced);
    else if (replaced)
        printf("It loses %s and %s of baseline %" PRId64
               ", which is kept: restore from that with --baseline %" PRId64 ".\n",
               counted(call, result, "lost", "spawn"), counted(call, result, "lost_side_rows", "side row"),
               replaced, replaced);
}

static bool is_any(const json_t *spawn)
{
    return spawn != NULL;
}

static bool is_conflict(const json_t *spawn)
{
    return json_object_get(spawn, "stranger") != NULL;
}

static bool stays_changed(const json_t *spawn)
{
    return json_object_get(spawn, "changes") != NULL;
}

static void print_spawns(const struct invocation *call, const json_t *result,
                         bool (*wanted)(const json_t *spawn), const char *caption)
{
    static const struct column columns[] = {
        {"GUID", "guid", AS_IS},    {"ENTRY", "entry", AS_IS},    {"NAME", "name", AS_IS},
        {"FATE", "fate", AS_STATE}, {"DETAIL", "changes", AS_IS}, {0},
    };
    AUTO_JSON json_t *shown = json_array();
    size_t i;
    json_t *spawn;
    json_array_foreach (json_object_get(result, "differences"), i, spawn) {
        if (!wanted(spawn))
            continue;
        json_t *row = json_copy(spawn);
        if (is_conflict(spawn))
            json_object_set_new(
                row, "changes",
                json_sprintf("the guid now belongs to entry %" PRId64, member_number(spawn, "stranger")));
        json_array_append_new(shown, row);
    }
    if (json_array_size(shown)) {
        puts(caption);
        print_list(call, shown, columns, "");
    }
}

/* `verb` is what has been done about it, or NULL. */
static void print_live_damage(const struct invocation *call, const json_t *result, const char *verb)
{
    const json_t *away = json_object_get(result, "away");
    if (!member_number(result, "story"))
        return;
    if (verb)
        printf("%s story %" PRId64 ", so that its raiders go%s\n", verb, member_number(result, "story"),
               json_array_size(away) ? " and these come back, with no restart:" : ".");
    else
        printf("In the running game, story %" PRId64 " has raiders there%s\n", member_number(result, "story"),
               json_array_size(away) ? ", and these are away:" : ".");
    if (json_array_size(away))
        print_list(call, away, TABLE_COLUMNS({"GUID", "guid"}, {"ENTRY", "entry"}, {"NAME", "name"}), "");
}

void print_differences(const struct invocation *call, const json_t *result)
{
    print_baseline(call, result);
    printf("%" PRId64 " intact, %" PRId64 " missing, %" PRId64 " in conflict, %" PRId64
           " moved or edited, %" PRId64 " added.\n",
           member_number(result, "intact"), member_number(result, "missing"),
           member_number(result, "conflicts"), member_number(result, "edited"),
           member_number(result, "added"));
    print_spawns(call, result, is_any, "");
    print_live_damage(call, result, NULL);
}

/* Text is quoted, so that an empty one, NULL and a number can be told apart. */
static const char *value_words(struct arena *arena, const json_t *value)
{
    const char *text = json_string_value(value);
    if (!text)
        return "NULL";
    return *text && !text[strspn(text, "0123456789+-.e")] ? text : json_text(arena, value);
}

/* "map 1, position_x 9", or with `after` "map 1 -> 0, position_x 9 -> 1043.6". */
static const char *cells_words(struct arena *arena, json_t *cells, const json_t *after)
{
    struct text words = {.arena = arena};
    const char *column;
    json_t *value;
    json_object_foreach (cells, column, value) {
        text_addf(&words, "%s%s %s", words.length ? ", " : "", column, value_words(arena, value));
        if (json_is_object(after))
            text_addf(&words, " -> %s", value_words(arena, json_object_get(after, column)));
    }
    return text_string(&words);
}

static void print_overwrite(FILE *to, const json_t *row)
{
    AUTO_ARENA struct arena arena = {0};
    const json_t *then = json_object_get(row, "then");
    const char *key = cells_words(&arena, json_object_get(row, "key"), NULL),
               *values = cells_words(&arena, json_object_get(row, "now"), then);
    fprintf(to, "  %" PRId64 " %s: %s %s", member_number(row, "guid"),
            member_words(&arena, row, "name", AS_IS), json_is_null(then) ? "delete from" : "change",
            member_words(&arena, row, "table", AS_IS));
    if (*key)
        fprintf(to, " (%s)", text_plain(&arena, key));
    fprintf(to, "%s%s\n", *values ? ": " : "", text_plain(&arena, values));
}

void print_overwrites(const struct invocation *call, FILE *to, const json_t *result)
{
    size_t i;
    json_t *row, *rows = json_object_get(result, "overwrites");
    progress_clear();
    if (json_array_size(rows))
        fprintf(to, "To put %s back as in baseline %" PRId64 ", this overwrites %s:\n",
                member_words(call->arena, result, "city", AS_IS), member_number(result, "baseline"),
                count_words(call->arena, (int64_t)json_array_size(rows), "row"));
    json_array_foreach (rows, i, row)
        print_overwrite(to, row);
    fflush(to);
}

static void print_outcome(const struct invocation *call, const json_t *result)
{
    const char *scratch = cli_option(call, "into");
    bool is_dry = cli_option(call, "dry-run");
    int64_t overwrites = (int64_t)json_array_size(json_object_get(result, "overwrites"));
    bool adds = member_number(result, "missing") || member_number(result, "side_rows");
    print_baseline(call, result);
    if (adds)
        printf("%s %s %s %s", is_dry ? "would restore" : "restored",
               counted(call, result, "missing", "spawn"), scratch ? "into" : "and",
               scratch ? text_plain(call->arena, scratch) : counted(call, result, "side_rows", "side row"));
    if (overwrites)
        printf("%s%s %s", adds ? ", and " : "", is_dry ? "would overwrite" : "overwrote",
               count_words(call->arena, overwrites, "row"));
    if (!adds && !overwrites)
        fputs(member_number(result, "intact") == member_number(result, "spawns") ? "nothing is missing"
                                                                                 : "nothing was restored",
              stdout);
    puts(".");
}

void print_restoration(const struct invocation *call, const json_t *result)
{
    if (cli_option(call, "dry-run"))
        print_overwrites(call, stdout, result);
    print_outcome(call, result);
    if (member_number(result, "held_back"))
        printf(
            "Left out: %s that would tie a spawn to a stranger, or to a spawn outside the city that is gone.\n",
            counted(call, result, "held_back", "side row"));
    if (!cli_option(call, "exact"))
        print_spawns(call, result, stays_changed,
                     "These are moved or edited, and are left so; --exact puts them back:");
    print_spawns(call, result, is_conflict, "Not restored, because another creature has the guid:");
    if (!cli_option(call, "into"))
        print_live_damage(call, result, cli_option(call, "dry-run") ? "Would stop" : "Stopped");
    if (json_is_true(json_object_get(result, "needs_restart")))
        puts("The game reads spawns only when it starts: restart it to see them.");
}

void print_export(const struct invocation *call, const json_t *result)
{
    print_baseline(call, result);
    printf("%s written to %s.\n", counted(call, result, "spawns", "spawn"),
           member_words(call->arena, result, "file", AS_IS));
}
