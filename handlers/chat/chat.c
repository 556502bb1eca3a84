/* Decides whether a human's line is answered, and by whom. reply.c says what. */
#include "core/random.h"
#include "handlers/chat/ask.h"
#include "handlers/chat/misses.h"
#include "handlers/chat/requests.h"
#include "handlers/handler.h"
#include "knowledge/answers/abilities.h"
#include "knowledge/helpers/asking.h"
#include "knowledge/helpers/reply.h"
#include "knowledge/language/phrases.h"
#include "knowledge/language/plain.h"
#include "knowledge/people/players.h"
#include "knowledge/people/relations.h"
#include "pipeline/links.h"

struct turn {
    const struct event *line;
    const struct character *bot;
    bool is_owed;   /* see struct reply_to */
    bool is_second; /* another bot answers first */
    const char *request;
    struct conversation *conversation;
    struct conversation before; /* for if the bot finds nothing to say */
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

static void take_turn(struct batch *batch, struct chats *chats, struct turn turn, bool chimes_in)
{
    const struct event *line = turn.line;
    struct conversation *conversation = conversation_with(chats, line, turn.bot);
    if (!conversation) {
        conversation = ARENA_NEW(batch->arena, struct conversation);
        *conversation = conversation_new(persona_of(line->actor), persona_of(turn.bot));
        LIST_ADD(batch->arena, chats->conversations, conversation);
        map_put(batch->arena, &chats->by_pair, PAIR_KEY(conversation->human, conversation->bot),
                conversation);
    }
    turn.conversation = conversation;
    turn.before = *conversation;
    conversation->spoke_at = MAX(conversation->spoke_at, line->at);
    conversation->replied_at = MAX(conversation->replied_at, line->at);
    if (chimes_in)
        conversation->chimed_at = line->at;
    conversation->changed = true;
    LIST_ADD(batch->arena, chats->turns, turn);
}

static bool is_wide(const struct event *line)
{
    return !IS_ONE_OF(event_text(line, "channel"), "say", "whisper", "party");
}

/* What anyone would answer, though it is said to a whole party, guild or zone. */
static bool is_a_hail(const struct question *question)
{
    return question->aim == CHATS && question->intent &&
           IS_ONE_OF(question->intent, "talk.greeting", "talk.farewell", "talk.ding", "talk.cheer",
                     "talk.wellbeing", "talk.grief");
}

/* Whoever is named or whispered to, or NULL. */
static const struct character *bot_addressed(struct arena *arena, const struct event *line,
                                             character_list bots)
{
    return text_equal(event_text(line, "channel"), "whisper") ? bots.items : bot_named(arena, line, bots);
}

/* For a line that is put to nobody. Returns false if nobody takes it up. */
static bool volunteer(struct batch *batch, struct chats *chats, const struct event *line, character_list bots,
                      struct question *question)
{
    /* A companion would not shout an answer across the zone. */
    character_list others = {0};
    FOR_EACH (bot, bots)
        if (is_wide(line) && !is_companion(line, bot))
            LIST_ADD(batch->arena, others, *bot);
    bots = others.count ? others : bots;

    struct inquiry inquiry = inquiry_for(batch, line);
    inquiry.db = NULL;
    *question = question_read(&inquiry, line->text) < 0 ? *question : inquiry.question;
    bool is_question = is_inquiring(batch->arena, line->text), is_hail = is_wide(line) && is_a_hail(question);
    bool is_open = is_hail || is_for_anyone(question, is_question) || (is_wide(line) && is_question);
    size_t drawn = line->id % bots.count;
    const struct character *bot = is_hail ? NULL : last_to(is_open, batch, chats, line, bots);
    bool chimes_in = !bot && !is_open && may_chime_in(batch, chats, line);
    if (!bot && !is_open && !chimes_in)
        return false;
    bot = bot ? bot : is_wide(line) || chimes_in ? &bots.items[drawn] : bots.items;
    take_turn(batch, chats,
              (struct turn){line, bot, .is_owed = is_open || text_equal(event_text(line, "channel"), "say")},
              chimes_in);
    if (is_hail && bots.count > 1 && random_mix(line->id, 0) % 2)
        take_turn(batch, chats, (struct turn){line, &bots.items[(drawn + 1) % bots.count], .is_second = true},
                  false);
    return true;
}

/* All of the party who heard it obey, or the one that it names; and one says so. Returns false if it is no
 * request. */
static bool obey(struct batch *batch, struct chats *chats, const struct event *line, character_list bots)
{
    const char *request = is_wide(line) ? NULL : request_in(batch->arena, line);
    const struct character *addressed = request ? bot_addressed(batch->arena, line, bots) : NULL,
                           *first = NULL;
    FOR_EACH (bot, bots) {
        if (!request || !would_obey(line, bot, request) || (addressed && bot != addressed))
            continue;
        first = first ? first : bot;
        batch_speak(batch, line,
                    (struct command){COMMAND_ORDER, bot->guid, line->actor->guid, .text = request});
    }
    if (first)
        take_turn(batch, chats, (struct turn){line, first, .is_owed = true, .request = request}, false);
    return first;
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
    /* A `request` reads as an order, but is one that playerbots would not take. */
    bool is_talk = is_conversation(batch->settings, event);
    if (!is_talk && !event_number(event, "request"))
        return;
    character_list bots = {0};
    FOR_EACH (hearer, event->near)
        if (hearer->bot)
            LIST_ADD(batch->arena, bots, *hearer);
    if (!bots.count)
        return;

    if (obey(batch, state, event, bots) || !is_talk)
        return;
    struct question question = {0};
    const struct character *bot = bot_addressed(batch->arena, event, bots);
    if (bot)
        take_turn(batch, state, (struct turn){event, bot, .is_owed = true}, false);
    else if (!volunteer(batch, state, event, bots, &question))
        misses_note(batch->arena, &((struct chats *)state)->misses, event, &question);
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
    if (is_handler_on(batch->settings, "relation"))
        TRY(feelings_store(batch->db, batch->arena, &feelings));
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
