#include "sidecar/cli/city_output.h"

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

static bool comes_back_changed(const json_t *spawn)
{
    return text_equal(json_string_value(json_object_get(spawn, "fate")), "missing") &&
           json_object_get(spawn, "changes");
}

static void print_spawns(const struct invocation *call, const json_t *result,
                         bool (*wanted)(const json_t *spawn), const char *caption)
{
    static const struct heading headings[] = {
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
        print_list(call, shown, headings, "");
    }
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
}

void print_restoration(const struct invocation *call, const json_t *result)
{
    const char *scratch = call->options[OPTION_INTO];
    print_baseline(call, result);
    if (!member_number(result, "missing"))
        puts("nothing is missing.");
    else if (scratch)
        printf("%s %s into %s.\n", call->options[OPTION_DRY_RUN] ? "would restore" : "restored",
               counted(call, result, "missing", "spawn"), text_plain(call->arena, scratch));
    else
        printf("%s %s and %s.\n", call->options[OPTION_DRY_RUN] ? "would restore" : "restored",
               counted(call, result, "missing", "spawn"), counted(call, result, "side_rows", "side row"));

    if (member_number(result, "held_back"))
        printf(
            "Left out: %s that would tie a spawn to a stranger, or to a spawn outside the city that is gone.\n",
            counted(call, result, "held_back", "side row"));
    print_spawns(call, result, comes_back_changed,
                 "These find other side rows than they had, which a restore leaves alone:");
    print_spawns(call, result, is_conflict, "Not restored, because another creature has the guid:");
    if (json_is_true(json_object_get(result, "needs_restart")))
        puts("The game reads spawns only when it starts: restart it to see them.");
}

void print_export(const struct invocation *call, const json_t *result)
{
    print_baseline(call, result);
    printf("%s written to %s.\n", counted(call, result, "spawns", "spawn"),
           member_words(call->arena, result, "file", AS_IS));
}
