/* `hearsay story`, the same for a GM in the game, `.hs story` and `.hs peace`. */
#include "handlers/handler.h"
#include "handlers/story/teller.h"
#include "knowledge/people/characters.h"
#include "knowledge/world/cache.h"
#include "pipeline/rewrite.h"

static const struct column columns[] = {{"ID", "id"},
                                        {"KIND", "kind"},
                                        {"FOR", "human"},
                                        {"ABOUT", "about"},
                                        {"BEGAN (UTC)", "started_at", AS_TIME},
                                        {"STATE", "state", AS_STATE},
                                        {"WHY", "reason"},
                                        {0}};

static int list(const struct asking *asking, json_t **rows)
{
    return episodes_describe(asking->db, 0, asking->view.limit, rows);
}

/* Commits what `outcome` is of, and prints that story. */
static int conclude(struct invocation *call, struct batch *batch, int outcome, uint64_t id)
{
    TRY(db_end(call->db, outcome < 0 ? outcome : batch_work(batch)));
    AUTO_JSON json_t *rows = NULL;
    TRY(episodes_describe(call->db, id, 0, &rows));
    return print_list(call, rows, columns, "");
}

static int open_batch(struct invocation *call, struct batch *batch)
{
    TRY(cli_batch(call, batch));
    batch->handler = handler_named(call->settings.handlers, "story");
    return db_begin(call->db);
}

static int start(struct invocation *call)
{
    AUTO_WORLD_CACHE struct world_cache *world_cache = world_cache_new_silent(&call->settings);
    struct batch batch;
    uint64_t id = 0;
    const char *kind = cli_shift(call);
    /* Loaded first, since the transaction holds up the stories that are under way. */
    if (text_equal(call->settings.story_pace, "stormy"))
        world_cache_await(world_cache);
    TRY(open_batch(call, &batch));
    batch.world_cache = world_cache;
    int outcome = rewrites_finish(&batch);
    if (outcome >= 0)
        outcome = story_start(&batch, kind, cli_phrase(call), &id);
    return conclude(call, &batch, outcome, id);
}

static int stop(struct invocation *call)
{
    struct batch batch;
    int64_t id;
    TRY(cli_number("ID", call->arguments[0], &id));
    TRY(open_batch(call, &batch));
    return conclude(call, &batch, story_stop(&batch, (uint64_t)id), (uint64_t)id);
}

static int read_out(struct notice *notice, uint64_t id)
{
    AUTO_JSON json_t *rows = NULL;
    TRY(episodes_describe(notice->batch->db, id, NOTICE_ROWS, &rows));
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row)
        notice_add(notice, member_text(row, "reason") ? "console.story.why" : "console.story",
                   SLOTS({"id", notice_number(notice, member_number(row, "id"))},
                         {"kind", member_text(row, "kind")}, {"human", member_text(row, "human")},
                         {"about", member_text(row, "about")}, {"state", member_text(row, "state")},
                         {"reason", member_text(row, "reason")}));
    return json_array_size(rows) ? 0 : notice_only(notice, "console.story.none");
}

/* The latest of the chronicle: the player's own life, or another's. */
static int tell_life(struct notice *notice, struct asking asking)
{
    struct character other;
    AUTO_JSON json_t *entries = NULL;
    int r = *asking.argument ? character_named(asking.db, asking.arena, asking.argument, &other) : 0;
    asking.who = *asking.argument ? &other : asking.who;
    r = r < 0 ? r : lookup_by_name(asking, "chronicle", &entries);
    if (r == -ESRCH || r == -EINVAL)
        return notice_only(notice, "console.help.story");
    TRY(r);
    notice_add(notice, json_array_size(entries) ? "console.life" : "console.life.none",
               SLOTS({"name", asking.who->name}));
    size_t i;
    json_t *entry;
    json_array_foreach (entries, i, entry) {
        char *at = arena_strdup(asking.arena, member_text(entry, "at"));
        *strchr(at, 'T') = ' ';
        notice_add(notice, "console.life.entry",
                   SLOTS({"time", notice_time_since(notice, clock_from_datetime(at))},
                         {"story", member_text(entry, "text")}));
    }
    return 0;
}

static int tell_story(struct notice *notice, const struct asking *asking)
{
    char *rest = arena_strdup(asking->arena, asking->argument);
    const char *word = text_fold(asking->arena, strsep(&rest, " "));
    int64_t number = 0;
    uint64_t id = 0;
    int r = 0;
    rest = rest ? text_trim(rest) : NULL;
    if (!IS_ONE_OF(word, "list", "start", "stop") || !event_number(notice->cause, "gm"))
        return tell_life(notice, *asking);
    if (text_equal(word, "start") && rest) {
        const char *kind = strsep(&rest, " ");
        r = story_start(notice->batch, kind, rest ? text_trim(rest) : asking->who->name, &id);
    } else if (text_equal(word, "stop") && rest && text_to_integer(rest, &number) && number > 0) {
        id = (uint64_t)number;
        r = story_stop(notice->batch, id);
    } else if (rest || !text_equal(word, "list")) {
        return notice_only(notice, "console.story.usage");
    }
    if (r != -ESRCH && r != -EINVAL)
        return r < 0 ? r : read_out(notice, id);
    notice_add(notice, "console.story.refused", SLOTS({"reason", error_message()}));
    return 0;
}

/* Asking twice does not take it back, since a player may type it in a hurry. */
static int set_peace(struct notice *notice, const struct asking *asking)
{
    const char *word = text_fold(asking->arena, asking->argument);
    if (!IS_ONE_OF(word, "", "on", "off"))
        return notice_only(notice, "console.help.peace");
    notice->reader->peace = !text_equal(word, "off");
    if (notice->reader->peace)
        TRY(stories_decline(notice->batch, notice->reader->persona));
    return notice_only(notice, notice->reader->peace ? "console.peace.on" : "console.peace.off");
}

const struct lookup story_lookups[] = {
    {"peace", .reach = NEVER_LOST, .verb = "peace", .tell = set_peace},
    {"story list", "List the stories that are under way, and the latest others.", ON_COMMAND_LINE,
     .usual_limit = 20, .run = list, .columns = columns, .if_empty = "No story has been told yet.",
     .verb = "story", .tell = tell_story, .about = "Ambushes, races, raids and milder stories",
     .examples = EXAMPLES({"", "See what is going on, and why a story ended"})},
    {0},
};

const struct cli_command story_commands[] = {
    {"story start", "KIND NAME...", "Start a story now for a human, or a raid on a town.", NULL, NEEDS_SCHEMA,
     start,
     .examples = EXAMPLES({"ambush Ada", "Send Ada's nemesis after her"},
                          {"raid Sentinel Hill", "Raid a town that a human is near"})},
    {"story stop", "ID", "Stop a story, and undo what it has changed in the game.", NULL, NEEDS_SCHEMA, stop,
     .examples = EXAMPLES({"12", "Stop one that `hearsay story list` shows"})},
    {0},
};
