#include "handlers/chat/turns.h"

#include "core/random.h"
#include "handlers/chat/requests.h"
#include "knowledge/answers/abilities.h"
#include "knowledge/helpers/asking.h"
#include "knowledge/language/phrases.h"
#include "knowledge/language/plain.h"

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

static bool is_wide(const struct event *line)
{
    return !IS_ONE_OF(event_text(line, "channel"), "say", "whisper", "party");
}

int turns_load(struct batch *batch, void *state)
{
    struct chats *chats = state;
    id_list humans = {0}, uncounted = {0};
    FOR_EACH (event, batch->events) {
        if (!event_is(event, "chat"))
            continue;
        ids_add_once(batch->arena, &humans, persona_of(event->actor));
        if (is_wide(event) && !chats->humans.count)
            TRY(db_query(batch->db, batch->arena, &chats->humans,
                         "SELECT name FROM hearsay_characters WHERE bot = FALSE"));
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

static bool has_chimed_in(const struct chats *chats, const struct event *line, int64_t within)
{
    FOR_EACH (item, chats->conversations)
        if ((*item)->human == persona_of(line->actor) && llabs(line->at - (*item)->chimed_at) < within)
            return true;
    return false;
}

static bool may_chime_in(const struct batch *batch, const struct chats *chats, const struct event *line)
{
    const int64_t *counted = map_get(&chats->party_humans, KEY(line->actor->guid));
    int64_t humans = event_number(line, "party_humans") ? event_number(line, "party_humans")
                     : counted                          ? *counted
                                                        : 1;
    return humans == 1 && !has_chimed_in(chats, line, batch->settings->chat_party_gap) &&
           text_equal(event_text(line, "channel"), "party") &&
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

/* An advertisement, or a line that names another human. */
static bool is_for_players(struct arena *arena, const struct chats *chats, const struct event *line)
{
    const char *words = plain_words(arena, spoken_words(arena, line->text));
    string_list openings = line_phrases(arena, "request.advertisement");
    FOR_EACH (opening, openings)
        if (find_phrase(words, plain_words(arena, *opening)) == words)
            return true;
    FOR_EACH (human, chats->humans)
        if (!text_equal(row_text(human, 0), line->actor->name) &&
            find_phrase(words, plain_words(arena, row_text(human, 0))))
            return true;
    return false;
}

/* For a line that is put to nobody. Returns false if nobody takes it up. */
static bool volunteer(struct batch *batch, struct chats *chats, const struct event *line, character_list bots,
                      struct question *question)
{
    if (is_wide(line) && is_for_players(batch->arena, chats, line))
        return false;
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
    bool is_open = is_hail || is_for_anyone(question, is_question);
    size_t drawn = line->id % bots.count;
    /* In a channel, a question that is beyond them all is shrugged at only now and then. */
    bool is_shrugged_at = is_wide(line) && is_question && !is_open;
    const struct character *bot = is_hail || (is_shrugged_at && question->aim != ASKS)
                                      ? NULL
                                      : last_to(is_open, batch, chats, line, bots);
    bool chimes_in = !bot && !is_open &&
                     (is_shrugged_at ? !has_chimed_in(chats, line, 10 * batch->settings->chat_party_gap)
                                     : may_chime_in(batch, chats, line));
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
    SPEAKING(language_or_realms(player_with(&chats->players, persona_of(line->actor))->language));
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

/* The name of the handler that the line is meant for, or NULL. */
static const char *taker_of(const struct batch *batch, const struct event *line)
{
    FOR_EACH_HANDLER (handler, batch->settings->handlers)
        if ((*handler)->takes_line && handler_is_on(*handler, batch->settings) &&
            (*handler)->takes_line(batch, line))
            return (*handler)->name;
    return NULL;
}

void turns_deal(struct batch *batch, struct chats *chats, const struct event *event)
{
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

    if (obey(batch, chats, event, bots) || !is_talk)
        return;
    struct question question = {0};
    const struct character *bot = bot_addressed(batch->arena, event, bots);
    const char *taker = taker_of(batch, event);
    if (taker)
        take_turn(batch, chats,
                  (struct turn){event, bot ? bot : bots.items, .is_owed = true, .request = taker}, false);
    else if (bot)
        take_turn(batch, chats, (struct turn){event, bot, .is_owed = true}, false);
    else if (!volunteer(batch, chats, event, bots, &question))
        misses_note(batch->arena, &chats->misses, event, &question);
}
