/* Has bots answer a human's line. turns.c says who does, and knowledge/helpers/reply.c what they say. */
#include "handlers/chat/ask.h"
#include "handlers/chat/turns.h"
#include "knowledge/helpers/reply.h"
#include "knowledge/people/relations.h"
#include "pipeline/links.h"

static void warm_the_model(struct batch *batch, const struct event *login)
{
    int64_t expires_at = login->at + batch->settings->feed_speech_expiry;
    if (expires_at > batch->now)
        batch_request(batch, (struct request){.purpose = PURPOSE_WARM,
                                              .command = {.kind = COMMAND_NOTICE,
                                                          .text = "",
                                                          .event_id = login->id,
                                                          .expires_at = expires_at},
                                              .deadline = expires_at,
                                              .listener = *login->actor});
}

static void fold(struct batch *batch, void *state, const struct event *event)
{
    if (event_is(event, "login") && !event->actor->bot)
        warm_the_model(batch, event);
    if (event_is(event, "chat"))
        turns_deal(batch, state, event);
}

static int effect_on_liking(const struct question *question)
{
    static const struct {
        const char *intent;
        int liking;
    } effects[] = {{"talk.greeting", 1}, {"talk.wellbeing", 1}, {"talk.thanks", 2},
                   {"talk.praise", 3},   {"talk.sorry", 3},     {"talk.insult", -8}};
    for (size_t i = 0; i < COUNT_OF(effects); i++)
        if (question->aim == CHATS && text_equal(question->intent, effects[i].intent))
            return effects[i].liking;
    return 0;
}

static int answer(struct batch *batch, struct chats *chats, const struct turn *turn,
                  struct feelings *feelings)
{
    enum { TIME_TO_TYPE = 3 * SECOND };
    const struct event *line = turn->line;
    struct character bot = *turn->bot;
    speaker_list speakers;
    struct request request;
    struct question question;
    TRY(speakers_load(batch->db, batch->arena, (character_list){&bot, 1, 1}, line->actor, &speakers));
    TRY(reply_compose(batch, (struct reply_to){line, speakers.items, turn->is_owed, turn->request},
                      turn->conversation, &request, &question));
    feelings_move(batch->arena, feelings, persona_of(&bot), persona_of(line->actor), FOR_TALK,
                  effect_on_liking(&question));
    if (!turn->is_second && !turn->request)
        misses_note(batch->arena, &chats->misses, line, &question);
    if (!*request.command.text && !*batch->settings->model_url) {
        turn->conversation->replied_at = turn->before.replied_at;
        turn->conversation->chimed_at = turn->before.chimed_at;
    }
    if (turn->is_second) {
        struct text links = {.arena = batch->arena};
        links_add_delay(&links, TIME_TO_TYPE);
        request.command.links = links.bytes;
    }
    batch_request(batch, request);
    return 0;
}

static int store(struct batch *batch, void *state)
{
    struct chats *chats = state;
    memory_list memories = {0};
    struct feelings feelings = {0};
    FOR_EACH (turn, chats->turns) {
        if (batch->settings->memory_enabled)
            LIST_ADD(batch->arena, memories, memory_of_line(batch->arena, turn->line, turn->bot));
        if (is_fresh(batch, turn->line))
            TRY(answer(batch, chats, turn, &feelings));
    }
    TRY(feelings_store(batch->db, batch->arena, batch->settings, &feelings));
    TRY(memories_store(batch->db, batch->arena, memories));
    TRY(misses_store(batch->db, batch->arena, chats->misses));
    return conversations_store(batch->db, batch->arena, chats->conversations);
}

static int prune(struct batch *batch, int64_t feed_time)
{
    enum { STEP = 1000 };
    int pruned =
        db_exec(batch->db, "DELETE FROM hearsay_conversations WHERE spoke_at < ? ORDER BY human, bot LIMIT ?",
                db_time(feed_time - MAX(batch->settings->feed_keep, DAY)), (int)STEP);
    return pruned < 0 ? pruned : pruned == STEP;
}

#define DROP_PENDING \
    "UPDATE hearsay_requests FORCE INDEX (by_state) SET state = 'dropped' WHERE state = 'pending'"

static int forget(struct batch *batch, id_list personas)
{
    return db_exec(batch->db, DROP_PENDING " AND listener IN (?)", personas);
}

/* A reply that the model is wording finds its request no longer pending, and is not stored. One that is being
 * stored holds the row, so this waits, and the erasure then covers its command. A wipe's mail is still owed.
 */
static int erase(struct batch *batch, uint64_t persona, const char *name)
{
    (void)name;
    const char *owed = purpose_name(PURPOSE_REPORT);
    TRY(db_exec(batch->db, DROP_PENDING " AND listener = ? AND purpose <> ?", persona, owed));
    return use_room(
        batch,
        db_exec(batch->db,
                "UPDATE hearsay_requests SET state = IF(state = 'done', 'done', 'dropped'), template = '',"
                " brief = '{}', said = NULL, rejected = NULL, outcome = 'forgotten',"
                " listener = listener - listener % 10000 WHERE listener = ? AND purpose <> ? LIMIT ?",
                persona, owed, batch->room));
}

static const struct lookup lookups[] = {
    {"ask", .verb = "ask", .tell = tell_answer},
    {"dialogue misses",
     "List what players have asked aloud and bots did not understand, the commonest first.", ON_COMMAND_LINE,
     .usual_limit = 50, .run = misses_list, .if_empty = "No question has been missed.",
     .columns = TABLE_COLUMNS({"TIMES", "times"}, {"LAST (UTC)", "at", AS_TIME}, {"ASKED", "text"},
                              {"READ AS", "reading"}),
     .examples = EXAMPLES({"", "Find wordings and nicknames to add"})},
    {0},
};

/* A reply reads other handlers' tables. */
static bool may_be_answered(const struct batch *batch, const struct event *line)
{
    return !line->actor->bot && line->near.count && is_fresh(batch, line);
}

HANDLER(chat, .needs_bots = true, .stage = STAGE_SPEECH,
        .on = HOOKS({"chat", fold, .is_alone = may_be_answered}, {"login", fold}),
        .state_size = sizeof(struct chats), .load = turns_load, .store = store,
        .jobs = JOBS({"prune conversations", HOUR, prune}, {"prune misses", HOUR, misses_prune}),
        .lookups = lookups, .forget = forget, .erase = erase,
        .persona_columns = PERSONA_COLUMNS({"hearsay_conversations", "human", .is_erasable = true},
                                           {"hearsay_conversations", "bot"},
                                           {"hearsay_misses", "human", .is_erasable = true},
                                           {"hearsay_requests", "listener", DISOWN_ROWS}));
