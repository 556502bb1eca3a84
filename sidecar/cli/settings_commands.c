#include "pipeline/cli/output.h"
#include "sidecar/cli/cli.h"
#include "sidecar/web/gate.h"

#include <stdio.h>

static const char *name_of(struct arena *arena, const struct setting *setting)
{
    return arena_printf(arena, "%s.%s", setting->section, setting->key);
}

static int show(struct invocation *call)
{
    static const struct column columns[] = {
        {"SETTING", "name", AS_IS}, {"VALUE", "value", AS_IS}, {"FROM", "from", AS_IS}, {0}};
    /* The package asks this command whether a running sidecar can be restarted into a new version. */
    TRY(gate_check_settings(&call->settings));
    AUTO_JSON json_t *list = json_array();
    setting_list all = settings_all(call->arena, &call->settings);
    FOR_EACH (setting, all) {
        const struct setting_origin *origin = settings_origin(&call->settings, *setting);
        json_array_append_new(list, json_pack("{s:s, s:s, s:s}", "name", name_of(call->arena, *setting),
                                              "value", text_plain(call->arena, origin->shown), "from",
                                              text_plain(call->arena, origin->where)));
    }
    FOR_EACH (entry, call->settings.entries)
        json_array_append_new(list, json_pack("{s:s, s:s, s:s}", "name", text_plain(call->arena, entry->name),
                                              "value", text_plain(call->arena, entry->value), "from",
                                              text_plain(call->arena, entry->where)));
    return print_list(call, list, columns, "");
}

static int reference(struct invocation *call)
{
    AUTO_JSON json_t *list = json_array();
    struct text table = {.arena = call->arena};
    text_add(&table, "| Setting | Default | Range | Meaning |\n|---|---|---|---|");
    settings_set_defaults(call->arena, &call->settings);
    setting_list all = settings_all(call->arena, &call->settings);
    FOR_EACH (item, all) {
        const struct setting *setting = *item;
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
    {"settings show", "", "Show the settings in force, and where each came from.", NULL, NEEDS_SETTINGS, show,
     .about = "What can be set", .section = "Setting up",
     .examples = EXAMPLES({"", "Find out which file or variable a value comes from"},
                          {"--config /etc/hearsay/ptr.conf", "Check a file before a realm uses it"})},
    {"settings reference", "", "List every setting with its default and range.", NULL, NEEDS_NOTHING,
     reference, .examples = EXAMPLES({"", "Print the table of all settings, as Markdown"})},
    {0},
};
