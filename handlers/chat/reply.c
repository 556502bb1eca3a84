#include "handlers/chat/reply.h"

#include "core/random.h"
#include "knowledge/peoples.h"
#include "knowledge/recall.h"
#include "knowledge/small_talk.h"
#include "knowledge/voice.h"

#include <math.h>

/* Time for the template to reach the game if the model takes until the deadline. */
#define LAST_CALL (2 * SECOND)

static bool is_name(struct arena *arena, const char *start, const char *end, const char *name)
{
    return text_equal(text_key(arena, arena_copy(arena, start, (size_t)(end - start))),
                      text_key(arena, name));
}

struct question question_for(struct arena *arena, const char *line, const char *bot_name)
{
    char *words = text_trim(arena_strdup(arena, line));
    char *first_space = strchr(words, ' '), *last_space = strrchr(words, ' ');
    if (first_space && is_name(arena, words, first_space, bot_name))
        words = first_space + 1;
    else if (last_space && is_name(arena, last_space, strchr(last_space, '\0'), bot_name))
        *last_space = '\0';
    return question_parse(arena, words);
}

struct replying {
    struct batch *batch;
    const struct event *line;
    struct conversation *conversation;
    struct identity identity;
    struct choice choice;
    struct request *request;
};

static int answer_question(const struct replying *replying, struct question question)
{
    struct batch *batch = replying->batch;
    struct request *request = replying->request;
    const struct place *place = &replying->line->place;
    struct spot spot = {(float)place->x, (float)place->y, (float)place->z, (uint16_t)place->map,
                        (uint16_t)place->zone};
    struct inquiry inquiry = {.db = batch->db,
                              .arena = batch->arena,
                              .settings = batch->settings,
                              .world = batch->world,
                              .question = question,
                              .asker = request->listener,
                              .spot = isnan(place->x) ? NULL : &spot,
                              .speaker = replying->conversation->bot,
                              .last_fact = replying->conversation->last_fact,
                              .choice = replying->choice};
    struct answer answer;
    int has_words = answer_inquiry(&inquiry, &answer);
    TRY(has_words);
    request->purpose = answer.rows.count ? PURPOSE_ANSWER : PURPOSE_UNKNOWN;
    if (!has_words) {
        request->command.text =
            voice_line(batch->arena, replying->identity, "unknown", replying->choice, SLOTS({0}));
        return 0;
    }
    request->command.text = voice_around(batch->arena, replying->identity, "answer", replying->choice,
                                         (struct slot){"line", answer.text});
    request->gist = answer.gist;
    if (answer.rows.count)
        LIST_ADD(batch->arena, request->rows, answer.text);
    if (answer.rows.count && answer.rows.items[0].fact)
        replying->conversation->last_fact = answer.rows.items[0].fact;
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
    recollections allowed = may_recall(batch->arena, memories, with->bot, (struct audience){0});
    FOR_EACH (memory, allowed)
        if ((*memory)->kind == MEMORY_DEED)
            LIST_ADD(batch->arena, deeds, *memory);
    deeds =
        recall_memories(batch->arena, deeds, (struct reminder){.words = heard, .now = replying->line->at}, 1);
    if (deeds.count && (keyword_relevance(batch->arena, heard, deeds.items[0]->text) >= 0.5 ||
                        has_phrase("recall", plain_words(batch->arena, heard))))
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
        (struct request){.command = {.kind = command_kind_named(line->act.channel),
                                     .speaker_guid = bot->guid,
                                     .target_guid = line->act.who.guid,
                                     .event_id = line->id,
                                     .expires_at = expires_at},
                         .created_at = batch->now,
                         .deadline = MIN(batch->now + batch->settings->chat_patience, expires_at - LAST_CALL),
                         .listener = line->act.who,
                         .place = line->place.name,
                         .heard = spoken_words(batch->arena, line->act.text)};
    LIST_ADD(batch->arena, request->cast, *bot);

    struct replying replying = {
        batch, line, conversation, .request = request,
        .choice = {random_mix(conversation->human, conversation->bot), (uint64_t)conversation->replies++}};
    TRY(identity_load(batch->db, batch->arena, bot, &replying.identity));
    struct question question = question_for(batch->arena, line->act.text, bot->name);
    return question.intent == NO_QUESTION ? make_small_talk(&replying, bot)
                                          : answer_question(&replying, question);
}

struct memory memory_of_line(struct arena *arena, const struct event *line, const struct character *bot)
{
    enum { WORDS_A_POINT = 5, MOST_POINTS = 4 };
    const char *words = spoken_words(arena, line->act.text);
    bool is_whisper = text_equal(line->act.channel, "whisper");
    return (struct memory){
        .holder = persona_of(bot),
        .human = persona_of(&line->act.who),
        .event_id = line->id,
        .kind = memory_kind_named(line->act.channel),
        .at = line->at,
        .importance = (int)MIN(1 + text_words(words) / WORDS_A_POINT, (size_t)MOST_POINTS) + is_whisper,
        .text = words};
}
