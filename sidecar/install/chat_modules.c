#include "sidecar/install/chat_modules.h"

static const struct chat_module {
    const char *name, *keys;
    bool is_on_by_default;
} modules[] = {
    {"mod-ollama-chat", "OllamaChat.", true},    {"mod-llm-chatter", "LLMChatter.", false},
    {"mod-llm-chat", "LLMChat.", false},         {"mod-llm", "LLM.", false},
    {"mod-playerbots-characters", "PBC.", true},
};

const char *chat_module_trouble(struct arena *arena, const struct game_conf *conf,
                                const struct settings *settings)
{
    if (!settings->chat_enabled && !settings->director_enabled)
        return NULL;
    for (const struct chat_module *module = modules; module < modules + COUNT_OF(modules); module++) {
        const char *key = arena_printf(arena, "%sEnable", module->keys);
        const char *any = game_conf_find(conf, module->keys, NULL), *where = game_conf_get(conf, key).where;
        if (any && game_conf_is_on(conf, key, module->is_on_by_default))
            return arena_printf(arena, "%s is on (%s), so %s and hearsay both make bots talk", key,
                                where ? where : "by default", module->name);
    }
    return NULL;
}
