#include "knowledge/language/script_words.h"

#include "knowledge/language/lines.h"
#include "pipeline/command.h"
#include "pipeline/control.h"

int script_words_publish(struct db *db, int64_t now)
{
    AUTO_ARENA struct arena arena = {0};
    FOR_EACH (topic, *line_topics()) {
        const char *name = after_prefix(topic->name, "script.");
        const char *words =
            name ? line_for(&arena, topic->name, (struct choice){0}, SLOTS({"prefix", "{prefix}"})) : NULL;
        if (name)
            TRY(control_set(db, arena_printf(&arena, "script.words.%s", name),
                            text_cut(arena_strdup(&arena, words), LONGEST_LINE), now));
    }
    return control_set(db, "script.words.also_words", realm_language()->also_words, now);
}
