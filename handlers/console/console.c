/* Answers `.hs` lines: which verb is meant, who may use it, and how often. */
#include "core/units.h"
#include "handlers/console/verbs.h"
#include "knowledge/helpers/asking.h"
#include "knowledge/helpers/erasure.h"
#include "knowledge/language/topics.h"
#include "knowledge/people/readers.h"
#include "pipeline/faults.h"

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

/* Those that whoever typed may use, in the order of the help. */
static lookup_list verbs_for(const struct notice *notice)
{
    lookup_list all = lookups_of(notice->batch->arena, notice->batch->settings->handlers), verbs = {0};
    FOR_EACH (offered, all)
        if (offered->lookup->verb &&
            (event_number(notice->cause, "gm") || !(offered->lookup->reach & FOR_GMS)))
            LIST_ADD(notice->batch->arena, verbs, *offered);
    return verbs;
}

/* A built-in handler has its words among the lines, and any other makes do with ours. */
static void add_either(struct notice *notice, const char *topic, const char *fallback,
                       const struct lookup *verb)
{
    notice_add(notice, topic_named(topic) ? topic : fallback,
               SLOTS({"verb", verb->verb}, {"help", verb->help ? verb->help : ""}));
}

static void add_help(struct notice *notice, const struct lookup *verb)
{
    add_either(notice, arena_printf(notice->batch->arena, "console.help.%s", verb->verb), "console.verb",
               verb);
}

static void show_help(struct notice *notice, lookup_list verbs, const char *word)
{
    bool was_asked = !*word || text_equal(word, "help");
    struct guess guess = {.typed = word};
    FOR_EACH (verb, verbs)
        guess_offer(&guess, strncmp(word, verb->lookup->verb, strlen(word)) ? verb->lookup->verb : word,
                    verb->lookup->verb);
    if (guess.meant && !was_asked)
        notice_add(notice, "console.suggestion", SLOTS({"verb", guess.meant}));
    else
        notice_add(notice, was_asked ? "console.help" : "console.unknown", NO_SLOTS);
    FOR_EACH (verb, verbs)
        add_help(notice, verb->lookup);
}

static int read_out(struct notice *notice, struct asking *asking)
{
    const struct param *param = argument_of(asking->lookup);
    if (param && *asking->argument)
        LIST_ADD(asking->arena, asking->given, (struct given){param->name, asking->argument});
    string_list lines;
    int r = asking_check(asking);
    bool lacks_argument =
        param && needed_by(asking->lookup) && param->type != PARAM_CHARACTER && !asking->given.count;
    r = r < 0 ? r : lacks_argument ? -EINVAL : asking_read_out(asking, &lines);
    if (r == -EINVAL) {
        add_help(notice, asking->lookup);
        return 0;
    }
    if (r == -ESRCH)
        return notice_only(notice, "console.nothing");
    TRY(r);

    FOR_EACH (line, lines)
        notice_add_text(notice, *line);
    if (!lines.count && asking->lookup->if_empty)
        notice_add_text(notice, asking->lookup->if_empty);
    return notice->lines.count ? 0 : notice_only(notice, "console.nothing");
}

/* A verb that fails is its own handler's fault, and the console goes on. */
static int run_verb(struct notice *notice, struct offered_lookup verb, const char *argument)
{
    struct batch *batch = notice->batch;
    const struct handler *console = batch->handler;
    struct asking asking = {batch->db,
                            batch->arena,
                            batch->settings,
                            notice->cause->at,
                            {.limit = NOTICE_ROWS, .is_public = true},
                            .who = notice->cause->actor,
                            argument,
                            verb.handler,
                            verb.lookup};
    if (verb.handler == console)
        return verb.lookup->tell(notice, &asking);
    if (!handler_is_on(verb.handler, batch->settings)) {
        add_either(notice, arena_printf(batch->arena, "console.%s.off", verb.lookup->verb), "console.off",
                   verb.lookup);
        return 0;
    }

    struct batch_mark mark = batch_mark(batch);
    batch->handler = verb.handler;
    int has_worked =
        fault_contain(batch, verb.handler, verb.lookup->name,
                      verb.lookup->tell ? verb.lookup->tell(notice, &asking) : read_out(notice, &asking));
    batch->handler = console;
    if (has_worked)
        return has_worked;
    batch_undo(batch, mark);
    notice->lines.count = 0;
    return notice_only(notice, "console.broken");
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
    struct typed typed = read_line(notice->batch->arena, notice->cause->text);
    lookup_list verbs = verbs_for(notice);
    const struct offered_lookup *verb = NULL;
    FOR_EACH (offered, verbs)
        verb = text_equal(offered->lookup->verb, typed.word) ? offered : verb;
    if (!(verb && verb->lookup->reach & NEVER_LOST) &&
        !(is_fresh(notice->batch, notice->cause) && is_within_limit(notice)))
        return 0;
    if (verb)
        return run_verb(notice, *verb, typed.argument);
    show_help(notice, verbs, typed.word);
    return 0;
}

static bool is_typed(const struct batch *batch, const struct event *event)
{
    (void)batch;
    return event_is(event, "command") && !event->actor->bot;
}

static int store(struct batch *batch, void *state)
{
    (void)state;
    FOR_EACH (event, batch->events) {
        if (!is_typed(batch, event))
            continue;
        uint64_t persona = persona_of(event->actor);
        struct players players;
        TRY(players_load(batch->db, batch->arena, (id_list){&persona, 1, 1}, &players));
        struct notice notice = {.batch = batch, .cause = event, .reader = player_with(&players, persona)};
        ADDRESSING(
            (struct addressing){language_chosen(batch, notice.reader->language), .you = event->actor->name});
        TRY(obey(&notice));
        notice_send(&notice);
        TRY(players_store(batch->db, batch->arena, &players));
    }
    return 0;
}

/* It has no switch: a player can always ask to be forgotten. */
HANDLER(console, .stage = STAGE_SPEECH, .is_always_on = true, .on = HOOKS({"command", .is_alone = is_typed}),
        .store = store, .lookups = console_verbs,
        .jobs = JOBS({"erase words", SECOND, erasure_step, .follows_batches = true, .holds_no_locks = true}),
        .persona_columns = PERSONA_COLUMNS({"hearsay_players", "persona"}));
