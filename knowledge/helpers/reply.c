#include "knowledge/helpers/reply.h"

#include "core/random.h"
#include "knowledge/answers/abilities.h"
#include "knowledge/answers/binding.h"
#include "knowledge/helpers/asking.h"
#include "knowledge/helpers/occasion.h"
#include "knowledge/people/heard.h"
#include "knowledge/people/readers.h"
#include "knowledge/people/recall.h"
#include "knowledge/people/relations.h"
#include "knowledge/world/peoples.h"

/* Time for the template to reach the game if the model takes until the deadline. */
#define LAST_CALL (2 * SECOND)

struct replying {
    struct inquiry inquiry;
    const struct conversation *with;
    struct reply_to to;
    struct request *request;
    struct batch *batch;
};

static const char *voiced(const struct replying *replying, const struct answer *answer)
{
    const struct inquiry *inquiry = &replying->inquiry;
    /* A flourish on every answer wears thin. */
    bool wants_flourish = inquiry->choice.turn % 2 == 0 || !replying->to.line->id;
    if (answer->is_voiced || !answer->rows.count || !wants_flourish)
        return answer->text;
    return voice_around(inquiry->arena, replying->to.speaker->identity, "answer",
                        (struct choice){inquiry->choice.seed, inquiry->choice.turn / 2},
                        (struct slot){"line", answer->text});
}

/* What else the line could well be asking, each with its answer, for the model to choose from. */
static int add_alternatives(const struct replying *replying)
{
    struct inquiry other = replying->inquiry;
    FOR_EACH (rival, replying->inquiry.question.rivals) {
        struct answer answer;
        other.question = *rival;
        TRY(answer_inquiry(&other, &answer));
        if (!answer.rows.count)
            continue;
        struct alternative alternative = {question_heading(other.arena, rival),
                                          .text = voiced(replying, &answer),
                                          .links = answer_links(&other, &answer)};
        alternative.example = example_of(rival->book, alternative.lookup);
        thing_list things = things_asked(other.arena, rival);
        FOR_EACH (thing, things)
            LIST_ADD(other.arena, alternative.arguments, thing->name);
        LIST_ADD(other.arena, replying->request->alternatives, alternative);
    }
    return 0;
}

/* In a wording of talk.TOPIC or of the bot's own voice. A realm that has rewritten only the voice gets only
 * that. */
static int say_afresh(const struct replying *replying, const char *topic, bool is_owed)
{
    const struct inquiry *inquiry = &replying->inquiry;
    struct arena *arena = inquiry->arena;
    const struct speaker *speaker = replying->to.speaker;
    const struct topic *own = topic_named(voice_topic(arena, speaker->identity, topic)),
                       *shared = topic_named(arena_printf(arena, "talk.%s", topic));
    uint64_t listener = persona_of(&inquiry->asker);
    const char *player = inquiry->asker.name;
    if (IS_ONE_OF(topic, "greeting", "farewell"))
        TRY(known_as(replying->batch, &inquiry->asker, &player));
    struct utterance utterance = {
        .listeners = {&listener, 1, 1},
        .at = inquiry->now,
        .conditions = conditions_of(arena, speaker, &inquiry->asker, &replying->to.line->place),
        .slots =
            SLOTS({"player", player},
                  {"side", line_word(arena, faction_of(speaker->who.race) == HORDE ? "Horde" : "Alliance")}),
        .is_trial = !replying->to.line->id,
        .is_owed = is_owed};
    /* A voice's own lines are friendly. */
    if (own && (!shared || own->is_own || regard_of(speaker->liking) >= INDIFFERENT))
        LIST_ADD(arena, utterance.topics, own->name);
    if (shared && !(own && own->is_own && !shared->is_own))
        LIST_ADD(arena, utterance.topics, shared->name);
    string_list speeches;
    TRY(heard_choose(inquiry->db, arena, utterance, &speeches));
    replying->request->command.text = speeches.count ? speeches.items[0] : "";
    return 0;
}

/* A refusal, or the word that goes with doing as asked. */
static int say_as_written(const struct replying *replying, const char *topic)
{
    replying->request->purpose = PURPOSE_TALK;
    replying->request->recognised = topic;
    replying->request->is_verbatim = true;
    return say_afresh(replying, topic, true);
}

static int answer_question(const struct replying *replying, struct answer *answer)
{
    const struct inquiry *inquiry = &replying->inquiry;
    struct request *request = replying->request;
    int has_words = answer_inquiry(inquiry, answer);
    TRY(has_words);
    request->purpose = answer->rows.count ? PURPOSE_ANSWER : PURPOSE_UNKNOWN;
    if (!has_words) {
        /* "I don't know" is no reply to a remark that nobody was asked about. */
        request->command.text = "";
        if (replying->to.is_owed || is_inquiring(inquiry->arena, request->heard))
            TRY(say_afresh(replying, "unknown", true));
        return *inquiry->settings->model_url ? add_alternatives(replying) : 0;
    }
    request->command.text = voiced(replying, answer);
    request->command.links = answer_links(inquiry, answer);
    request->gist = answer->gist;
    request->is_verbatim = answer->is_verbatim;
    if (answer->rows.count)
        LIST_ADD(inquiry->arena, request->rows, answer->text);
    return 0;
}

/* Without a model, a shared deed comes up when the line is about it, or calls up the past. */
static int find_deed(const struct replying *replying, bool is_reminiscing, const char **deed)
{
    const struct inquiry *inquiry = &replying->inquiry;
    const struct conversation *with = replying->with;
    const char *heard = replying->request->heard;
    memory_list memories;
    recollections deeds = {0};
    TRY(memories_of(inquiry->db, inquiry->arena, with->bot, with->human, NULL, &memories));
    recollections allowed = may_recall(inquiry->arena, memories, with->bot, (struct company){0});
    FOR_EACH (memory, allowed)
        if ((*memory)->kind == MEMORY_DEED)
            LIST_ADD(inquiry->arena, deeds, *memory);
    deeds = recall_memories(inquiry->arena, deeds, (struct reminder){.words = heard, .now = inquiry->now}, 1);
    if (deeds.count &&
        (is_reminiscing || keyword_relevance(inquiry->arena, heard, deeds.items[0]->text) >= 0.5))
        *deed = deeds.items[0]->text;
    return 0;
}

/* So that the model can talk of what the line names, and still be checked. */
static int add_what_is_named(const struct replying *replying)
{
    struct inquiry about = replying->inquiry;
    struct text links = {.arena = about.arena};
    FOR_EACH (token, replying->inquiry.question.tokens) {
        about.question = (struct question){ASKS,
                                           "about",
                                           .book = replying->inquiry.question.book,
                                           .words = replying->inquiry.question.words,
                                           .tokens = {token, 1, 1},
                                           .clause = {token, 1, 1}};
        struct answer answer;
        if (!(token->kind & WORLD_THINGS) || token->mention->is_unclear ||
            !question_bind(&about, &about.question))
            continue;
        TRY(answer_inquiry(&about, &answer));
        if (!answer.rows.count)
            continue;
        LIST_ADD(about.arena, replying->request->named, answer.text);
        answer.pin_label = NULL;
        text_add(&links, answer_links(&about, &answer) ? answer_links(&about, &answer) : "");
    }
    replying->request->command.links = links.length ? links.bytes : NULL;
    return 0;
}

static int make_small_talk(const struct replying *replying)
{
    const struct inquiry *inquiry = &replying->inquiry;
    struct arena *arena = inquiry->arena;
    struct request *request = replying->request;
    const char *topic = after_prefix(inquiry->question.intent, "talk."), *deed = NULL;
    bool is_reminiscing = text_equal(topic, "recall");
    if (inquiry->settings->memory_enabled && language_now() == realm_language() &&
        IS_ONE_OF(topic, "unknown", "wonder", "remark", "recall"))
        TRY(find_deed(replying, is_reminiscing, &deed));
    request->purpose = PURPOSE_TALK;
    request->recognised = topic;
    request->command.text = "";
    topic = is_reminiscing ? "remark" : topic;
    if (deed)
        request->command.text = voice_around(arena, replying->to.speaker->identity, "recall", inquiry->choice,
                                             (struct slot){"story", deed});
    else if (replying->to.is_owed || !IS_ONE_OF(topic, "remark", "yes", "no", "laugh"))
        TRY(say_afresh(replying, topic, replying->to.is_owed));
    return *inquiry->settings->model_url ? add_what_is_named(replying) : 0;
}

/* The answer to a follow-up tells what came before it, so it goes no further than that did. Any other line in
 * a wider channel starts a new thread, and is read again: the old one may have settled what a name means. */
static int keep_confidence(struct replying *replying, struct conversation *conversation)
{
    const struct event *event = replying->to.line;
    const char *channel = event_text(event, "channel"), *earlier = conversation->asked_in;
    bool is_wider = earlier && IS_ONE_OF(earlier, "whisper", "party", "guild", "battleground") &&
                    event->audience != AUDIENCE_PRIVATE && !text_equal(channel, earlier);
    if (is_wider && replying->inquiry.question.follows_thread) {
        channel = earlier;
    } else if (is_wider) {
        replying->inquiry.thread = (struct thread){0};
        TRY(question_read(&replying->inquiry, event->text));
    }
    replying->request->command.kind = command_in(channel).kind;
    replying->request->command.subject = command_in(channel).subject;
    conversation->asked_in = channel;
    return 0;
}

static int reply(const struct replying *replying, struct answer *answer)
{
    const struct question *question = &replying->inquiry.question;
    if (replying->to.request)
        return say_as_written(replying,
                              arena_printf(replying->inquiry.arena, "request.%s", replying->to.request));
    if (question->aim == ASKS && !(question->ability->flags & PERSONAL) &&
        regard_of(replying->to.speaker->liking) == LOATHES)
        return say_as_written(replying, "refusal");
    return question->aim == CHATS ? make_small_talk(replying) : answer_question(replying, answer);
}

int reply_compose(struct batch *batch, struct reply_to to, struct conversation *conversation,
                  struct request *request, struct question *question)
{
    const struct event *line = to.line;
    const struct character *bot = &to.speaker->who;
    int64_t expires_at = line->at + batch->settings->feed_speech_expiry;
    *request =
        (struct request){.command = {.speaker_guid = bot->guid,
                                     .target_guid = line->actor->guid,
                                     .event_id = line->id,
                                     .expires_at = expires_at},
                         .created_at = batch->now,
                         .deadline = MIN(batch->now + batch->settings->chat_patience, expires_at - LAST_CALL),
                         .listener = *line->actor,
                         .place = line->place.name,
                         .feeling = feeling_name(to.speaker->liking),
                         .heard = spoken_words(batch->arena, line->text)};
    LIST_ADD(batch->arena, request->cast, *bot);

    struct replying replying = {inquiry_for(batch, line), conversation, to, request, batch};
    struct inquiry *inquiry = &replying.inquiry;
    inquiry->bot = bot;
    inquiry->choice = (struct choice){random_mix(conversation->human, conversation->bot),
                                      (uint64_t)conversation->replies++};

    /* The line may be in the asker's own language, but only they read a whisper. */
    ADDRESSING(
        (struct addressing){language_of_reader(batch, conversation->human), bot->name, line->actor->name});
    conversation_recall(conversation, inquiry);
    TRY(question_read(inquiry, line->text));
    TRY(keep_confidence(&replying, conversation));
    if (request->command.kind != COMMAND_WHISPER)
        addressing_change((struct addressing){realm_language()});
    request->language = language_now()->name;

    struct answer answer = {0};
    TRY(reply(&replying, &answer));
    conversation_advance(conversation, inquiry, &answer);
    if (answer.upshot && line->id) {
        batch_add_fact(batch, *answer.upshot);
        LIST_LAST(batch->facts).event_id = line->id;
    }
    *question = inquiry->question;
    return 0;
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
        .kind =
            line->audience == AUDIENCE_PUBLIC ? MEMORY_SAY : memory_kind_named(event_text(line, "channel")),
        .at = line->at,
        .importance = (int)MIN(1 + text_words(words) / WORDS_A_POINT, (size_t)MOST_POINTS) + is_whisper,
        .text = words};
}
