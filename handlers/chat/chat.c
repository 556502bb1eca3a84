/* Decides whether a human's line is answered, and by which one bot. reply.c says what. */
#include "handlers/chat/ask.h"
#include "handlers/chat/misses.h"
#include "handlers/handler.h"
#include "knowledge/answers/abilities.h"
#include "knowledge/helpers/asking.h"
#include "knowledge/helpers/reply.h"
#include "knowledge/language/phrases.h"
#include "knowledge/language/plain.h"
#include "knowledge/people/players.h"

struct turn {
    const struct event *line;
    const struct character *bot;
    struct conversation *conversation;
};

struct chats {
    conversation_list conversations;
    struct map by_pair;
    struct players players;  /* only read */
    struct map party_humans; /* by guid, to an int64_t, for lines that do not say */
    LIST_OF(struct turn) turns;
    miss_list misses;
};

static int count_party_humans(struct batch *batch, id_list guids, struct map *counts)
{
    struct rows rows = {0};
    TRY(if_table_exists(
        db_query(batch->db, batch->arena, &rows,
                 "SELECT own.memberGuid, COUNT(*) + 1 FROM group_member own"
                 " JOIN group_member other ON other.guid = own.guid AND other.memberGuid <> own.memberGuid"
                 " JOIN hearsay_characters c ON c.guid = other.memberGuid AND NOT c.bot"
                 " WHERE own.memberGuid IN (?) GROUP BY own.memberGuid",
                 guids)));
    FOR_EACH (row, rows)
        *(int64_t *)map_ensure(batch->arena, counts, KEY(row_uint(row, 0)), sizeof(int64_t)) =
            row_int(row, 1);
    return 0;
}

static int load(struct batch *batch, void *state)
{
    struct chats *chats = state;
    id_list humans = {0}, uncounted = {0};
    FOR_EACH (event, batch->events) {
        if (!event_is(event, "chat"))
            continue;
        ids_add_once(batch->arena, &humans, persona_of(event->actor));
        if (text_equal(event_text(event, "channel"), "party") && !event_number(event, "party_humans"))
            ids_add_once(batch->arena, &uncounted, event->actor->guid);
    }
    TRY(players_load(batch->db, batch->arena, humans, &chats->players));
    if (humans.count)
        TRY(conversations_load(batch->db, batch->arena, humans, &chats->conversations));
    FOR_EACH (item, chats->conversations)
        map_put(batch->arena, &chats->by_pair, PAIR_KEY((*item)->human, (*item)->bot), *item);
    return uncounted.count ? count_party_humans(batch, uncounted, &chats->party_humans) : 0;
}

static struct conversation *conversation_with(const struct chats *chats, const struct event *line,
                                              const struct character *bot)
{
    return map_get(&chats->by_pair, PAIR_KEY(persona_of(line->actor), persona_of(bot)));
}

/* Of several, the one named first. Without spaces, one name may be the start of another. */
static const struct character *bot_named(struct arena *arena, const struct event *line, character_list bots)
{
    const char *words = plain_words(arena, spoken_words(arena, line->text)), *earliest = NULL;
    const struct character *named = NULL;
    FOR_EACH (bot, bots) {
        const char *at = find_phrase(words, plain_words(arena, bot->name));
        if (at &&
            (!earliest || at < earliest || (at == earliest && strlen(bot->name) > strlen(named->name)))) {
            earliest = at;
            named = bot;
        }
    }
    return named;
}

/* The last of them to reply within the follow-up time; or, with `just_speak`, to be heard at all. */
static const struct character *last_to(bool just_speak, const struct batch *batch, const struct chats *chats,
                                       const struct event *line, character_list bots)
{
    const struct character *last = NULL;
    int64_t since = line->at - batch->settings->chat_follow_up;
    FOR_EACH (bot, bots) {
        const struct conversation *earlier = conversation_with(chats, line, bot);
        int64_t at = !earlier ? NEVER : just_speak ? earlier->spoke_at : earlier->replied_at;
        if (at >= since) {
            since = at;
            last = bot;
        }
    }
    return last;
}

static bool may_chime_in(const struct batch *batch, const struct chats *chats, const struct event *line)
{
    const int64_t *counted = map_get(&chats->party_humans, KEY(line->actor->guid));
    int64_t humans = event_number(line, "party_humans") ? event_number(line, "party_humans")
                     : counted                          ? *counted
                                                        : 1;
    FOR_EACH (item, chats->conversations)
        if ((*item)->human == persona_of(line->actor) &&
            llabs(line->at - (*item)->chimed_at) < batch->settings->chat_party_gap)
            return false;
    return humans == 1 && text_equal(event_text(line, "channel"), "party") &&
           !player_with(&chats->players, persona_of(line->actor))->quiet;
}

/* Whether a bot who merely overhears it should speak up, which takes being surer, and more so of a statement.
 * One that asks after a name that we lack is told so. */
static bool is_for_anyone(const struct question *question, bool is_put_as_a_question)
{
    const struct mention *subject = question->subject;
    if (question->aim == CHATS || question->confidence < (is_put_as_a_question ? 0.1 : 0.3))
        return false;
    if (question->aim == IS_UNCLEAR)
        return is_put_as_a_question && subject && question->has_strange_name;
    bool is_far_fetched =
        subject && subject->is_part && subject->is_loose && subject->to == subject->from + 1;
    return question->aim == ASKS && !(question->ability->flags & PERSONAL) && !is_far_fetched;
}

/* NULL if the line is not for any bot. `question` is set if it took reading the line to tell. */
static const struct character *bot_addressed(struct batch *batch, const struct chats *chats,
                                             const struct event *line, character_list bots,
                                             struct question *question)
{
    const struct character *bot =
        text_equal(event_text(line, "channel"), "whisper") ? bots.items : bot_named(batch->arena, line, bots);
    if (bot)
        return bot;
    struct inquiry inquiry = inquiry_for(batch, line);
    inquiry.db = NULL;
    *question = question_read(&inquiry, line->text) < 0 ? *question : inquiry.question;
    if (!is_for_anyone(question, is_inquiring(batch->arena, line->text)))
        return last_to(false, batch, chats, line, bots);
    bot = last_to(true, batch, chats, line, bots);
    return bot ? bot : bots.items;
}

static void take_turn(struct batch *batch, struct chats *chats, const struct event *line,
                      const struct character *bot, bool chimes_in)
{
    struct conversation *conversation = conversation_with(chats, line, bot);
    if (!conversation) {
        conversation = ARENA_NEW(batch->arena, struct conversation);
        *conversation = conversation_new(persona_of(line->actor), persona_of(bot));
        LIST_ADD(batch->arena, chats->conversations, conversation);
        map_put(batch->arena, &chats->by_pair, PAIR_KEY(conversation->human, conversation->bot),
                conversation);
    }
    conversation->spoke_at = MAX(conversation->spoke_at, line->at);
    conversation->replied_at = MAX(conversation->replied_at, line->at);
    if (chimes_in)
        conversation->chimed_at = line->at;
    conversation->changed = true;
    LIST_ADD(batch->arena, chats->turns, (struct turn){line, bot, conversation});
}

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
    if (!is_conversation(batch->settings, event))
        return;
    character_list bots = {0};
    FOR_EACH (hearer, event->near)
        if (hearer->bot)
            LIST_ADD(batch->arena, bots, *hearer);
    if (!bots.count)
        return;

    struct question question = {0};
    const struct character *bot = bot_addressed(batch, state, event, bots, &question);
    if (bot)
        take_turn(batch, state, event, bot, false);
    else if (may_chime_in(batch, state, event))
        take_turn(batch, state, event, &bots.items[event->id % bots.count], true);
    else
        misses_note(batch->arena, &((struct chats *)state)->misses, event, &question);
}

static int store(struct batch *batch, void *state)
{
    struct chats *chats = state;
    memory_list memories = {0};
    FOR_EACH (turn, chats->turns) {
        if (batch->settings->memory_enabled)
            LIST_ADD(batch->arena, memories, memory_of_line(batch->arena, turn->line, turn->bot));
        if (!is_fresh(batch, turn->line))
            continue;
        struct request request;
        struct question question;
        TRY(reply_compose(batch, turn->line, turn->bot, turn->conversation, &request, &question));
        misses_note(batch->arena, &chats->misses, turn->line, &question);
        batch_request(batch, request);
    }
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

static int forget(struct batch *batch, id_list personas)
{
    return db_exec(
        batch->db,
        "UPDATE hearsay_requests SET state = 'dropped' WHERE listener IN (?) AND state = 'pending'",
        personas);
}

/* A reply that the model is wording finds its request no longer pending, and is not stored. One that is being
 * stored holds the row, so this waits, and the erasure then covers its command. A wipe's mail is still owed.
 */
static int erase(struct batch *batch, uint64_t persona, const char *name)
{
    (void)name;
    return db_exec(
        batch->db,
        "UPDATE hearsay_requests SET state = IF(state = 'done', 'done', 'dropped'), template = '', brief = '{}',"
        " said = NULL, rejected = NULL, outcome = 'forgotten' WHERE listener = ? AND purpose <> ?",
        persona, purpose_name(PURPOSE_REPORT));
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

HANDLER(chat, .stage = STAGE_SPEECH,
        .on = HOOKS({"chat", fold, .is_alone = may_be_answered}, {"login", fold}),
        .state_size = sizeof(struct chats), .load = load, .store = store,
        .jobs = JOBS({"prune conversations", HOUR, prune}, {"prune misses", HOUR, misses_prune}),
        .lookups = lookups, .forget = forget, .erase = erase,
        .persona_columns = PERSONA_COLUMNS({"hearsay_conversations", "human", .is_erasable = true},
                                           {"hearsay_conversations", "bot"},
                                           {"hearsay_misses", "human", .is_erasable = true},
                                           {"hearsay_requests", "listener", DISOWN_ROWS}));
