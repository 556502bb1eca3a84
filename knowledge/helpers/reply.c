#include "knowledge/helpers/reply.h"

#include "core/random.h"
#include "knowledge/helpers/asking.h"
#include "knowledge/language/small_talk.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/recall.h"
#include "knowledge/people/voice.h"
#include "knowledge/world/peoples.h"

/* Time for the template to reach the game if the model takes until the deadline. */
#define LAST_CALL (2 * SECOND)

/* For so long, "that" is what the bot last answered. */
#define STILL_IN_MIND (5 * MINUTE)

static struct inquiry inquiry_for(const struct batch *batch, const struct event *line,
                                  struct question question)
{
    return (struct inquiry){.db = batch->db,
                            .arena = batch->arena,
                            .settings = batch->settings,
                            .world = batch->world,
                            .now = line->at,
                            .question = question,
                            .asker = *line->actor,
                            .spot = spot_of(batch->arena, &line->place)};
}

static struct question settled(const struct batch *batch, const struct event *line, struct question question)
{
    struct inquiry inquiry = inquiry_for(batch, line, question);
    return question_settled(&inquiry);
}

struct question question_in(const struct batch *batch, const struct event *line, const char *bot_name)
{
    return settled(batch, line, question_to_anyone(batch->arena, batch->settings, line->text, bot_name));
}

struct replying {
    struct batch *batch;
    const struct event *line;
    struct conversation *conversation;
    struct identity identity;
    struct choice choice;
    struct request *request;
};

/* Only the next line can answer a question back. "Cheers" is thanks, even if something has that name. */
static struct question question_asked(const struct replying *replying, const char *bot_name)
{
    const struct batch *batch = replying->batch;
    const struct event *line = replying->line;
    struct conversation *with = replying->conversation;
    struct question question = question_in(batch, line, bot_name);
    if (with->last_reply != ASKED_BACK)
        return question;
    with->last_reply = TOLD_NOTHING;
    if (question.intent || line->at > with->answered_at + batch->settings->chat_follow_up)
        return question;
    struct question resumed =
        question_resumed(batch->arena, line->text, bot_name, with->asked, with->offered);
    if (resumed.is_loose && is_courtesy(plain_words(batch->arena, replying->request->heard)))
        return question;
    resumed.seeks_facts = question.seeks_facts;
    resumed = settled(batch, line, resumed);
    /* The answer tells what the question was, so it goes no further than the question did. */
    enum command_kind *channel = &replying->request->command.kind;
    if (resumed.intent && with->asked_in && !text_equal(with->asked_in, "say") && *channel != COMMAND_WHISPER)
        *channel = command_kind_named(with->asked_in);
    return resumed;
}

static void note_answer(struct conversation *with, enum intent intent, const struct answer *answer,
                        int64_t at)
{
    uint64_t fact = answer->rows.count ? answer->rows.items[0].fact : 0;
    /* "That is all I have heard" and "nobody had to tell me" leave the subject as it was. */
    if (!fact && answer->keeps_subject)
        return;
    with->last_fact = fact ? fact : with->last_fact;
    with->last_reply = fact                 ? TOLD_RUMOR
                       : answer->asks_back  ? ASKED_BACK
                       : answer->rows.count ? TOLD_FACTS
                                            : TOLD_NOTHING;
    with->answered_at = at;
    with->asked = answer->asks_back ? intent : NO_QUESTION;
    with->offered = answer->offered;
}

static int answer_question(const struct replying *replying, struct question question)
{
    struct batch *batch = replying->batch;
    struct request *request = replying->request;
    struct conversation *with = replying->conversation;
    if (replying->line->at > with->answered_at + STILL_IN_MIND) {
        with->last_fact = 0;
        with->last_reply = TOLD_NOTHING;
    }
    struct inquiry inquiry = inquiry_for(batch, replying->line, question);
    inquiry.speaker = with->bot;
    inquiry.last_fact = with->last_fact;
    inquiry.follows_story = with->last_reply == TOLD_RUMOR;
    inquiry.follows_facts = with->last_reply == TOLD_FACTS;
    inquiry.choice = replying->choice;
    struct answer answer;
    int has_words = answer_inquiry(&inquiry, &answer);
    TRY(has_words);
    note_answer(with, question.intent, &answer, replying->line->at);
    with->asked_in = command_kind_name(request->command.kind);
    request->purpose = answer.rows.count ? PURPOSE_ANSWER : PURPOSE_UNKNOWN;
    if (!has_words) {
        request->command.text =
            voice_line(batch->arena, replying->identity, "unknown", replying->choice, NO_SLOTS);
        return 0;
    }
    request->command.text = voice_around(batch->arena, replying->identity, "answer", replying->choice,
                                         (struct slot){"line", answer.text});
    request->gist = answer.gist;
    if (answer.rows.count)
        LIST_ADD(batch->arena, request->rows, answer.text);
    return 0;
}

/* Without a model, a shared deed comes up when the line is about it, or asks what the bot remembers. */
static int find_deed(const struct replying *replying, const char **deed)
{
    struct batch *batch = replying->batch;
    const struct conversation *with = replying->conversation;
    const char *heard = replying->request->heard;
    memory_list memories;
    recollections deeds = {0};
    TRY(memories_of(batch->db, batch->arena, with->bot, with->human, NULL, &memories));
    recollections allowed = may_recall(batch->arena, memories, with->bot, (struct company){0});
    FOR_EACH (memory, allowed)
        if ((*memory)->kind == MEMORY_DEED)
            LIST_ADD(batch->arena, deeds, *memory);
    deeds =
        recall_memories(batch->arena, deeds, (struct reminder){.words = heard, .now = replying->line->at}, 1);
    if (deeds.count && (keyword_relevance(batch->arena, heard, deeds.items[0]->text) >= 0.5 ||
                        is_reminiscing(batch->arena, heard)))
        *deed = deeds.items[0]->text;
    return 0;
}

static int make_small_talk(const struct replying *replying, const struct character *bot)
{
    struct arena *arena = replying->batch->arena;
    struct request *request = replying->request;
    const char *words = plain_words(arena, request->heard), *name = plain_words(arena, bot->name);
    const char *topic = text_equal(words, name) ? "greeting" : small_talk_topic(arena, request->heard),
               *deed = NULL;
    if (replying->batch->settings->memory_enabled &&
        (text_equal(topic, "wonder") || text_equal(topic, "remark")))
        TRY(find_deed(replying, &deed));
    request->purpose = PURPOSE_TALK;
    request->command.text = deed ? voice_around(arena, replying->identity, "recall", replying->choice,
                                                (struct slot){"story", deed})
                                 : voice_line(arena, replying->identity, topic, replying->choice,
                                              SLOTS({"player", request->listener.name}, {"name", bot->name},
                                                    {"race", line_word(arena, race_name(bot->race))},
                                                    {"class", line_word(arena, class_name(bot->class_id))}));
    return 0;
}

int reply_compose(struct batch *batch, const struct event *line, const struct character *bot,
                  struct conversation *conversation, struct request *request)
{
    int64_t expires_at = line->at + batch->settings->feed_speech_expiry;
    *request =
        (struct request){.command = {.kind = command_kind_named(event_text(line, "channel")),
                                     .speaker_guid = bot->guid,
                                     .target_guid = line->actor->guid,
                                     .event_id = line->id,
                                     .expires_at = expires_at},
                         .created_at = batch->now,
                         .deadline = MIN(batch->now + batch->settings->chat_patience, expires_at - LAST_CALL),
                         .listener = *line->actor,
                         .place = line->place.name,
                         .heard = spoken_words(batch->arena, line->text)};
    LIST_ADD(batch->arena, request->cast, *bot);

    struct replying replying = {
        batch, line, conversation, .request = request,
        .choice = {random_mix(conversation->human, conversation->bot), (uint64_t)conversation->replies++}};
    TRY(identity_load(batch->db, batch->arena, bot, &replying.identity));
    struct question question = question_asked(&replying, bot->name);
    return question.intent || question.seeks_facts ? answer_question(&replying, question)
                                                   : make_small_talk(&replying, bot);
}

struct memory memory_of_line(struct arena *arena, const struct event *line, const struct character *bot)
{
    enum { WORDS_A_POINT = 5, MOST_POINTS = 4 };
    const char *words = spoken_words(arena, line->text);
    bool is_whisper = text_equal(event_text(line, "channel"), "whisper");
    return (struct memory){
        .holder = persona_of(bot),
        .human = persona_of(line->actor),
        .event_id = line->id,
        .kind = memory_kind_named(event_text(line, "channel")),
        .at = line->at,
        .importance = (int)MIN(1 + text_words(words) / WORDS_A_POINT, (size_t)MOST_POINTS) + is_whisper,
        .text = words};
}
