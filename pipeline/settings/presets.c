#include "pipeline/settings/presets.h"

#include "core/error.h"
#include "core/text.h"

#define CHOOSER_preset SETTING_NAMED(realm, preset)
#define CHOOSER_mode SETTING_NAMED(realm, mode)
#define CHOOSER_pace SETTING_NAMED(story, pace)

static const struct {
    const struct setting *chooser;
    const char *choice;
    const struct setting *setting;
    const char *value;
} presets[] = {
#define PRESET(chooser, choice, section, key, value) \
    {CHOOSER_##chooser, choice, SETTING_NAMED(section, key), value},
#include "pipeline/settings/all.def"
};

static int apply(struct arena *arena, struct settings *settings, const struct setting *chooser)
{
    const struct setting_origin *origin = &settings->origins[chooser - setting_table];
    const char *chosen = text_fold(arena, origin->shown);
    struct text choices = {.arena = arena};
    bool is_known = text_equal(chosen, chooser->fallback);
    text_add(&choices, chooser->fallback);
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        if (presets[i].chooser != chooser)
            continue;
        if (!strstr(text_string(&choices), presets[i].choice))
            text_addf(&choices, ", %s", presets[i].choice);
        if (!text_equal(presets[i].choice, chosen))
            continue;
        is_known = true;
        if (settings->origins[presets[i].setting - setting_table].source == FROM_DEFAULT)
            TRY(settings_assign(arena, settings, presets[i].setting, presets[i].value, FROM_DEFAULT,
                                arena_printf(arena, "%s.%s = %s", chooser->section, chooser->key, chosen)));
    }
    return is_known ? 0
                    : errorf(-EBADMSG, "%s: %s.%s: '%s' is none of %s", origin->where, chooser->section,
                             chooser->key, origin->shown, text_string(&choices));
}

int presets_apply(struct arena *arena, struct settings *settings)
{
    const struct setting_origin *style = &settings->origins[SETTING_NAMED(chat, style) - setting_table];
    settings->chat_style = text_fold(arena, settings->chat_style);
    if (!IS_ONE_OF(settings->chat_style, "character", "player"))
        return errorf(-EBADMSG, "%s: chat.style: '%s' is none of character, player", style->where,
                      style->shown);
    TRY(apply(arena, settings, CHOOSER_preset));
    TRY(apply(arena, settings, CHOOSER_mode));
    settings->story_pace = text_fold(arena, settings->story_pace);
    return apply(arena, settings, CHOOSER_pace);
}
