/* Answers `.hs` lines: which verb is meant, who may use it, and how often. */
#include "core/units.h"
#include "handlers/console/verbs.h"
#include "handlers/erasure.h"

static int set_quiet(struct notice *notice, const char *argument)
{
    const char *word = text_fold(notice->batch->arena, argument);
    bool *quiet = &notice->reader->quiet;
    if (*word && !text_equal(word, "on") && !text_equal(word, "off")) {
        notice_add(notice, "console.help.quiet", NO_SLOTS);
        return 0;
    }
    *quiet = *word ? text_equal(word, "on") : !*quiet;
    notice_add(notice, *quiet ? "console.quiet.on" : "console.quiet.off", NO_SLOTS);
    return 0;
}

/* In the order of the help, which has a topic console.help.NAME for each. */
static const struct verb {
    const char *name;
    int (*run)(struct notice *notice, const char *argument);
    bool is_for_gms;
    bool is_never_lost; /* to the rate limit, or to an outage */
} verbs[] = {
    {.name = "bounties", .run = show_bounties},
    {.name = "grudges", .run = show_grudges},
    {.name = "who", .run = show_character},
    {.name = "wipe", .run = show_wipe},
    {.name = "rumors", .run = show_rumors},
    {.name = "quiet", .run = set_quiet, .is_never_lost = true},
    {.name = "forget", .run = forget_reader, .is_never_lost = true},
    {.name = "status", .run = show_status, .is_for_gms = true},
    {.name = "test", .run = test_speech, .is_for_gms = true},
    {0},
};

struct typed {
    const char *word; /* folded */
    const char *argument;
};

static struct typed first_word(struct arena *arena, const char *line)
{
    char *rest = text_trim(text_plain(arena, line));
    const char *word = text_fold(arena, strsep(&rest, " "));
    return (struct typed){word, rest ? text_trim(rest) : ""};
}

static struct typed read_line(struct arena *arena, const char *line)
{
    struct typed typed = first_word(arena, line);
    bool has_prefix = text_equal(typed.word + (*typed.word == '.' || *typed.word == '!'), "hs");
    return has_prefix ? first_word(arena, typed.argument) : typed;
}

static bool may_use(const struct event *event, const struct verb *verb)
{
    return event->act.gm || !verb->is_for_gms;
}

static const struct verb *verb_named(const struct event *event, const char *word)
{
    for (const struct verb *verb = verbs; verb->name; verb++)
        if (may_use(event, verb) && text_equal(word, verb->name))
            return verb;
    return NULL;
}

/* The closest that the word begins, or misses by a letter in three. */
static const struct verb *verb_like(const struct event *event, const char *word)
{
    const struct verb *closest = NULL;
    size_t least = SIZE_MAX, length = strlen(word);
    for (const struct verb *verb = verbs; verb->name; verb++) {
        bool is_slip = strncmp(word, verb->name, length) == 0 ||
                       text_within_a_typo(word, length, verb->name, strlen(verb->name));
        size_t distance = is_slip ? 1 : text_edit_distance(word, verb->name);
        if (may_use(event, verb) && distance <= (strlen(verb->name) + 1) / 3 && distance < least) {
            least = distance;
            closest = verb;
        }
    }
    return closest;
}

static void show_help(struct notice *notice, const char *word)
{
    bool was_asked = !*word || text_equal(word, "help");
    const struct verb *meant = was_asked ? NULL : verb_like(notice->cause, word);
    if (meant)
        notice_add(notice, "console.suggestion", SLOTS({"verb", meant->name}));
    else
        notice_add(notice, was_asked ? "console.help" : "console.unknown", NO_SLOTS);
    for (const struct verb *verb = verbs; verb->name; verb++)
        if (may_use(notice->cause, verb))
            notice_add(notice, arena_printf(notice->batch->arena, "console.help.%s", verb->name), NO_SLOTS);
}

/* Only the first line over the limit is told so. */
static bool is_within_limit(struct notice *notice)
{
    const struct settings *settings = notice->batch->settings;
    struct player *player = notice->reader;
    int64_t at = notice->cause->at;
    if (llabs(at - player->window_at) >= settings->console_window) {
        player->window_at = at;
        player->window_lines = 0;
    }
    if (++player->window_lines == settings->console_lines + 1) {
        int64_t wait = player->window_at + settings->console_window - at + SECOND - 1;
        notice_add(notice, "console.limit", SLOTS({"wait", line_duration(notice->batch->arena, wait)}));
    }
    return player->window_lines <= settings->console_lines;
}

static int obey(struct notice *notice)
{
    struct typed typed = read_line(notice->batch->arena, notice->cause->act.text);
    const struct verb *verb = verb_named(notice->cause, typed.word);
    if (!(verb && verb->is_never_lost) &&
        !(is_fresh(notice->batch, notice->cause) && is_within_limit(notice)))
        return 0;
    if (verb)
        return verb->run(notice, typed.argument);
    show_help(notice, typed.word);
    return 0;
}

static bool is_typed(const struct event *event)
{
    return event->kind == EVENT_COMMAND && !event->act.who.bot;
}

static int single_out(struct batch *batch, id_list *events)
{
    FOR_EACH (event, batch->events)
        if (is_typed(event))
            LIST_ADD(batch->arena, *events, event->id);
    return 0;
}

static int store(struct batch *batch, void *state)
{
    (void)state;
    FOR_EACH (event, batch->events) {
        if (!is_typed(event))
            continue;
        uint64_t persona = persona_of(&event->act.who);
        struct players players;
        TRY(players_load(batch->db, batch->arena, (id_list){&persona, 1, 1}, &players));
        struct notice notice = {.batch = batch, .cause = event, .reader = player_with(&players, persona)};
        TRY(obey(&notice));
        notice_send(&notice);
        TRY(players_store(batch->db, batch->arena, &players));
    }
    return 0;
}

static int forget(struct batch *batch, id_list personas)
{
    return db_exec(batch->db, "DELETE FROM hearsay_players WHERE persona IN (?)", personas);
}

/* It has no switch: a player can always ask to be forgotten. */
const struct handler console_handler = {
    .name = "console",
    .single_out = single_out,
    .store = store,
    .forget = forget,
    .persona_columns = PERSONA_COLUMNS({"hearsay_players", "persona"}),
    .jobs = (const struct job[]){{.name = "erase words",
                                  .every = SECOND,
                                  .run = erasure_step,
                                  .follows_batches = true,
                                  .holds_no_locks = true},
                                 {0}},
};
