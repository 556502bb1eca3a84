#include "sidecar/cli/output.h"
#include "sidecar/web/gate.h"

#include <stdio.h>

static const char *name_of(struct arena *arena, const struct setting *setting)
{
    return arena_printf(arena, "%s.%s", setting->section, setting->key);
}

static int show(struct invocation *call)
{
    static const struct heading headings[] = {
        {"SETTING", "name", AS_IS}, {"VALUE", "value", AS_IS}, {"FROM", "from", AS_IS}, {0}};
    /* The package asks this command whether a running sidecar can be restarted into a new version. */
    TRY(gate_check_settings(&call->settings));
    AUTO_JSON json_t *list = json_array();
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const struct setting_origin *origin = &call->settings.origins[i];
        json_array_append_new(list,
                              json_pack("{s:s, s:s, s:s}", "name", name_of(call->arena, &setting_table[i]),
                                        "value", text_plain(call->arena, origin->shown), "from",
                                        text_plain(call->arena, origin->where)));
    }
    FOR_EACH (city, call->settings.cities)
        json_array_append_new(list, json_pack("{s:s+, s:s, s:s}", "name", "cities.", city->name, "value",
                                              city->box, "from", "your settings"));
    return print_list(call, list, headings, "");
}

static int reference(struct invocation *call)
{
    AUTO_JSON json_t *list = json_array();
    struct text table = {.arena = call->arena};
    text_add(&table, "| Setting | Default | Range | Meaning |\n|---|---|---|---|");
    for (const struct setting *setting = setting_table; setting < setting_table + SETTING_COUNT; setting++) {
        const char *name = name_of(call->arena, setting);
        const char *range =
            *setting->most ? arena_printf(call->arena, "%s to %s", setting->least, setting->most) : "";
        json_array_append_new(list, json_pack("{s:s, s:s, s:s, s:s}", "name", name, "default",
                                              setting->fallback, "range", range, "help", setting->help));
        text_addf(&table, "\n| `%s` | %s | %s | %s |", name, setting->fallback, range, setting->help);
    }
    if (call->json)
        print_json(list);
    else
        puts(text_string(&table));
    return 0;
}

const struct cli_command settings_commands[] = {
    {"settings show", "", "Show the settings in force, and where each came from.", 0, NEEDS_SETTINGS, show},
    {"settings reference", "", "List every setting with its default and range.", 0, NEEDS_NOTHING, reference},
    {0},
};
