#include "pool/profile/plans.h"

#include "core/embedded.h"
#include "core/file.h"
#include "pool/profile/casting.h"

#include <unistd.h>

enum { LONGEST_MATCH_NAME = 100 };

/* "party" for some/where/party.json. */
static char *name_of(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    char *name = text_plain(arena, slash ? slash + 1 : path), *ending = strrchr(name, '.');
    if (ending && ending != name && strcasecmp(ending, ".json") == 0)
        *ending = '\0';
    return text_cut(name, LONGEST_MATCH_NAME);
}

static int find_text(struct arena *arena, const char *profile, const char **text)
{
    struct text shipped = {.arena = arena};
    FOR_EACH_EMBEDDED (file, "pool/profile/*.json") {
        const char *name = name_of(arena, file->path);
        if (text_equal(name, profile)) {
            *text = file->text;
            return 0;
        }
        text_addf(&shipped, "%s%s", shipped.length ? ", " : "", name);
    }
    if (access(profile, F_OK) != 0 && errno == ENOENT)
        return errorf(-ENOENT, "'%s' is neither a file nor a shipped profile (%s)", profile,
                      text_string(&shipped));
    char *content;
    TRY(file_read_text(arena, profile, LARGEST_PROFILE, &content));
    *text = content;
    return 0;
}

int plan_from_text(struct db *db, struct arena *arena, const struct settings *settings, const char *text,
                   pb_plan **plan)
{
    struct profile profile;
    bot_list bots;
    TRY(profile_read(arena, text, strlen(text),
                     (size_t)MIN(settings->pool_match_bots, settings->pool_max_bots), &profile));
    TRY(bots_load(db, arena, &bots));
    TRY(profile.hunt.task ? cast_hunt(db, arena, settings, bots, &profile)
                          : cast_profile(arena, bots, (struct demands){0}, &profile));
    *plan = profile.plan;
    return 0;
}

int plan_from_profile(struct db *db, struct arena *arena, const struct settings *settings,
                      const char *profile, const char **name, pb_plan **plan)
{
    const char *text;
    TRY(find_text(arena, profile, &text));
    int r = plan_from_text(db, arena, settings, text, plan);
    if (r < 0)
        return errorf(r, "%s: %s", profile, error_message());
    *name = name_of(arena, profile);
    return 0;
}
