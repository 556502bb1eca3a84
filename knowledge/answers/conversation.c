#include "knowledge/answers/conversation.h"

#include "core/clock.h"
#include "core/db/bulk.h"
#include "knowledge/answers/orders.h"

bool is_conversation(const struct settings *settings, const struct event *event)
{
    return event_is(event, "chat") && !event->actor->bot && text_words(event->text) &&
           line_kind_of(event->text, settings->chat_not_talk) == LINE_TALK;
}

/* A link is "|cffffffff|Hitem:2589:0:0|h[Linen Cloth]|h|r". */
const char *spoken_words(struct arena *arena, const char *line)
{
    enum { COLOUR_DIGITS = 8 };
    struct text words = {.arena = arena};
    for (const char *bar; (bar = strchr(line, '|'));) {
        text_add_bytes(&words, line, (size_t)(bar - line));
        line = bar + 1;
        if (*line == 'c' && strspn(line + 1, "0123456789abcdefABCDEF") >= COLOUR_DIGITS)
            line += 1 + COLOUR_DIGITS;
        else if (*line == 'H' && strstr(line, "|h"))
            line = strstr(line, "|h");
        else if (*line == 'h' || *line == 'r')
            line++;
    }
    text_add(&words, line);
    return text_trim(text_plain(arena, text_string(&words)));
}

#define COLUMNS \
    "human, bot, replies, spoke_at, replied_at, chimed_at, last_fact, last_reply, answered_at, thread, asked_in"

static const char *const last_replies[] = {"nothing", "rumor", "facts", "question"};

static enum last_reply last_reply_named(const char *name)
{
    enum last_reply reply = ASKED_BACK;
    while (reply > TOLD_NOTHING && !text_equal(name, last_replies[reply]))
        reply--;
    return reply;
}

int conversations_load(struct db *db, struct arena *arena, id_list humans, conversation_list *all)
{
    struct rows rows;
    TRY(db_query(db, arena, &rows, "SELECT " COLUMNS " FROM hearsay_conversations WHERE human IN (?)",
                 humans));
    *all = (conversation_list){0};
    FOR_EACH (row, rows) {
        struct conversation *conversation = ARENA_NEW(arena, struct conversation);
        *conversation = (struct conversation){.human = row_uint(row, 0),
                                              .bot = row_uint(row, 1),
                                              .replies = row_int(row, 2),
                                              .spoke_at = row_time(row, 3),
                                              .replied_at = row_time(row, 4),
                                              .chimed_at = row_time(row, 5),
                                              .last_fact = row_uint(row, 6),
                                              .last_reply = last_reply_named(row_text(row, 7)),
                                              .answered_at = row_time(row, 8),
                                              .thread = row_text(row, 9),
                                              .asked_in = row_text(row, 10)};
        LIST_ADD(arena, *all, conversation);
    }
    return 0;
}

struct conversation conversation_new(uint64_t human, uint64_t bot)
{
    return (struct conversation){
        human, bot, .spoke_at = NEVER, .replied_at = NEVER, .chimed_at = NEVER, .answered_at = NEVER};
}

/* For so long, "that" is what the bot last answered. */
#define STILL_IN_MIND (5 * MINUTE)

void conversation_recall(const struct conversation *conversation, struct inquiry *inquiry)
{
    bool is_recent = inquiry->now <= conversation->answered_at + STILL_IN_MIND;
    inquiry->last_fact = is_recent ? conversation->last_fact : 0;
    inquiry->follows_story = is_recent && conversation->last_reply == TOLD_RUMOR;
    inquiry->follows_facts = is_recent && conversation->last_reply == TOLD_FACTS;
    inquiry->thread = thread_from_text(inquiry->arena, inquiry->world, conversation->thread);
    if (inquiry->now > inquiry->thread.at + STILL_IN_MIND)
        inquiry->thread = (struct thread){0};
    if (inquiry->now > inquiry->thread.at + inquiry->settings->chat_follow_up)
        inquiry->thread.choices.count = 0;
}

void conversation_advance(struct conversation *conversation, const struct inquiry *inquiry,
                          const struct answer *answer)
{
    struct thread thread = inquiry->thread;
    thread_advance(inquiry->arena, &thread, &inquiry->question, answer);
    thread.at = inquiry->now;
    conversation->thread = thread_to_text(inquiry->arena, &thread);
    conversation->changed = true;
    if (conversation->last_reply == ASKED_BACK)
        conversation->last_reply = TOLD_NOTHING;

    /* "That is all I have heard" and "nobody had to tell me" leave the subject as it was. */
    uint64_t fact = answer->rows.count ? answer->rows.items[0].fact : 0;
    if (inquiry->question.aim == CHATS || (!fact && answer->keeps_subject))
        return;
    conversation->last_fact = fact ? fact : inquiry->last_fact;
    conversation->last_reply = fact                    ? TOLD_RUMOR
                               : answer->choices.count ? ASKED_BACK
                               : answer->rows.count    ? TOLD_FACTS
                                                       : TOLD_NOTHING;
    conversation->answered_at = inquiry->now;
}

int conversations_store(struct db *db, struct arena *arena, conversation_list all)
{
    struct bulk rows = bulk_new(db, arena, "REPLACE INTO hearsay_conversations (" COLUMNS ") VALUES ?");
    FOR_EACH (item, all) {
        const struct conversation *c = *item;
        if (c->changed)
            bulk_add(&rows, c->human, c->bot, c->replies, db_time(c->spoke_at), db_time(c->replied_at),
                     db_time(c->chimed_at), c->last_fact, last_replies[c->last_reply],
                     db_time(c->answered_at), c->thread, c->asked_in);
    }
    return bulk_finish(&rows);
}

int conversations_since(struct db *db, struct arena *arena, id_list humans, int64_t since, id_list *talking)
{
    *talking = (id_list){0};
    if (!humans.count)
        return 0;
    return db_query_ids(
        db, arena, talking,
        "SELECT DISTINCT human FROM hearsay_conversations WHERE human IN (?) AND replied_at > ?", humans,
        db_time(since));
}

int conversation_note_reply(struct db *db, uint64_t human, uint64_t bot, int64_t at)
{
    return db_exec(db,
                   "UPDATE hearsay_conversations SET spoke_at = ?, replied_at = ?"
                   " WHERE human = ? AND bot = ? AND replied_at < ?",
                   db_time(at), db_time(at), human, bot, db_time(at));
}

int conversation_note_rumor(struct db *db, uint64_t human, uint64_t bot, uint64_t fact, int64_t at,
                            int64_t follow_up)
{
    return db_exec(
        db,
        "INSERT INTO hearsay_conversations (human, bot, spoke_at, last_fact, last_reply, answered_at)"
        " VALUES (?, ?, ?, ?, 'rumor', ?) ON DUPLICATE KEY UPDATE spoke_at = VALUES(spoke_at),"
        " last_fact = VALUES(last_fact),"
        " last_reply = IF(last_reply = 'question' AND answered_at >= ?, 'question', 'rumor'),"
        " answered_at = IF(last_reply = 'question', answered_at, VALUES(answered_at))",
        human, bot, db_time(at), fact, db_time(at), db_time(at - follow_up));
}
