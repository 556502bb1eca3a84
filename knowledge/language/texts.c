#include "knowledge/language/texts.h"

#include "core/error.h"
#include "core/file.h"
#include "core/text.h"
#include "knowledge/language/phrasebook.h"
#include "knowledge/language/topics.h"
#include "knowledge/language/traits.h"

#include <unistd.h>

/* The subfolder's path, or "" if there is none. */
static const char *subfolder(struct arena *arena, const char *folder, const char *name)
{
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    return *folder && (access(path, F_OK) == 0 || errno != ENOENT) ? path : "";
}

static int read_texts(struct arena *arena, const char *folder, topic_list *topics, book_lines *questions)
{
    string_list strays = {0};
    int r = *folder ? folder_files(arena, folder, ".txt", &strays) : 0;
    if (r < 0)
        return errorf(r, "text.folder: %s", error_message());
    if (strays.count)
        return errorf(-EBADMSG, "%s would be passed over; it belongs in lines/, questions/ or traits/ there",
                      strays.items[0]);
    TRY(topics_read(arena, subfolder(arena, folder, "lines"), topics));
    TRY(own_book_lines(arena, subfolder(arena, folder, "questions"), questions));
    return traits_load(subfolder(arena, folder, "traits"));
}

int texts_load(const char *folder, const char *style)
{
    static struct arena in_use;
    AUTO_ARENA struct arena arena = {0};
    topic_list topics;
    book_lines questions;
    TRY(read_texts(&arena, folder, &topics, &questions));
    if (text_equal(style, "player"))
        topics_speak_as_players(&arena, topics);
    phrasebook_use(questions);
    topics_use(topics);
    arena_swap(&arena, &in_use);
    return 0;
}
