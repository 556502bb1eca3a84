#include "knowledge/language/texts.h"

#include "core/error.h"
#include "core/file.h"
#include "core/log.h"
#include "core/text.h"
#include "knowledge/language/phrasebook.h"
#include "knowledge/language/topic_files.h"
#include "knowledge/language/traits.h"

#include <unistd.h>

/* The subfolder's path, or "" if there is none. */
static const char *subfolder(struct arena *arena, const char *folder, const char *name)
{
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    return *folder && (access(path, F_OK) == 0 || errno != ENOENT) ? path : "";
}

static int read_texts(struct arena *arena, const struct language *language, const char *folder,
                      topic_list *topics, book_lines *questions)
{
    string_list strays = {0};
    int r = *folder ? folder_files(arena, folder, ".txt", &strays) : 0;
    if (r < 0)
        return errorf(r, "text.folder: %s", error_message());
    if (strays.count)
        return errorf(-EBADMSG, "%s would be passed over; it belongs in lines/, questions/ or traits/ there",
                      strays.items[0]);
    TRY(topics_read(arena, language, subfolder(arena, folder, "lines"), topics));
    TRY(own_book_lines(arena, subfolder(arena, folder, "questions"), questions));
    return traits_load(language, subfolder(arena, folder, "traits"));
}

int texts_load(const char *folder, const char *style, const char *language_name)
{
    static struct arena in_use;
    AUTO_ARENA struct arena arena = {0};
    topic_list topics;
    book_lines questions;
    const struct language *language = language_for_realm(language_name);
    TRY(read_texts(&arena, language, folder, &topics, &questions));
    if (!language->is_shipped && !*folder)
        log_warning("text.language: %s is not shipped, and there is no text.folder, so lines are in English",
                    language->name);
    realm_language_use(language);
    phrasebook_use(questions);
    topics_use(topics, text_equal(style, "player"));
    arena_swap(&arena, &in_use);
    return 0;
}
