#include "sidecar/talk/judgement.h"

#include "knowledge/language/lines.h"
#include "knowledge/language/manner.h"
#include "knowledge/language/phrases.h"
#include "knowledge/world/peoples.h"
#include "sidecar/talk/tidy/tidy.h"

enum { LONGEST_REMARK = 90 };

static bool asks_something(const struct request *request)
{
    AUTO_ARENA struct arena arena = {0};
    SPEAKING(language_of_request(request));
    bool asks = IS_ONE_OF(request->recognised, "unknown", "wonder");
    language_choices choices = languages_understood(&arena);
    FOR_EACH (language, choices) {
        SPEAKING(*language);
        asks |= request->heard && is_inquiring(&arena, request->heard);
    }
    return asks;
}

const char *reason_not_to_ask(const struct settings *settings, const struct request *request)
{
    if (!*settings->model_url)
        return "no model";
    if (request->purpose == PURPOSE_UNKNOWN)
        return request->alternatives.count ? NULL : "no rows";
    if (request->is_verbatim)
        return VERBATIM_OUTCOME;
    if (request->purpose != PURPOSE_WARM && task_for(request) == TASK_NONE)
        return AS_WRITTEN_OUTCOME;
    if (language_of_request(request) == english())
        return NULL;
    if (request->rows.count || request->gist || request->occasion)
        return "facts cannot be checked in this language";
    return asks_something(request) ? "an answer cannot be checked in this language" : NULL;
}

struct wording template_because(const struct request *request, const char *outcome)
{
    bool is_silence = request->purpose == PURPOSE_TALK && !*request->command.text;
    return (struct wording){.text = is_silence ? NULL : request->command.text, .outcome = outcome};
}

struct judge {
    struct arena *arena;
    const struct lexicon *lexicon;
    const struct request *request;
    string_list facts;
    struct grounds grounds;
};

/* Each of these returns NULL with the objection in the error message. */
static const char *checked(const struct judge *judge, const char *tidied)
{
    if (!tidied)
        return NULL;
    const char *objection = checker_objection(judge->arena, judge->lexicon, &judge->grounds, tidied);
    const char *omission = objection ? NULL : omission_in(judge->arena, judge->request, judge->facts, tidied);
    if (objection)
        error_set("%s", objection);
    else if (omission)
        error_set("leaves out \"%s\"", omission);
    return objection || omission ? NULL : tidied;
}

static bool brings_somebody_up(struct arena *arena, const char *heard)
{
    word_row words = words_in(arena, heard);
    FOR_EACH (word, words)
        if (plays(word, "third person") || plays(word, "bringing up"))
            return true;
    return false;
}

static const char *calling_of(struct arena *arena, const struct character *who)
{
    return arena_printf(arena, "%s %s", line_word_for(arena, race_name(who->race), who->name),
                        line_word_for(arena, class_name(who->class_id), who->name));
}

static const char *tidied_line(const struct judge *judge, const struct character *speaker, const char *reply)
{
    struct arena *arena = judge->arena;
    const struct request *request = judge->request;
    struct text others = {.arena = arena}, callings = {.arena = arena};
    text_add(&others, request->listener.name ? request->listener.name : "");
    text_add(&callings, calling_of(arena, &request->listener));
    FOR_EACH (other, request->cast) {
        if (other == speaker)
            continue;
        text_addf(&others, " %s", other->name);
        text_addf(&callings, " %s", calling_of(arena, other));
    }
    /* Tidying's rules go by the English lists, since models label their turns in English whatever they speak.
     * In another language "he" and "her" are other words. */
    bool is_foreign = language_now() != english();
    bool may_say_he =
        request->rows.count || judge->facts.count || brings_somebody_up(arena, request->heard) || is_foreign;
    struct voices voices = {.speaker = speaker->name,
                            .calling = calling_of(arena, speaker),
                            .others = text_string(&others),
                            .their_callings = text_string(&callings),
                            .given = judge->grounds.given,
                            .language = language_now(),
                            .is_small_talk = !request->rows.count || request->heard,
                            .has_third_party = may_say_he};
    SPEAKING(english());
    return tidy_line(arena, reply, &voices);
}

/* "hello" is an answer to "hello", but a sentence is none to itself. */
static bool parrots(struct arena *arena, const char *line, const char *heard)
{
    return heard && text_words(heard) > 2 && text_equal(text_key(arena, line), text_key(arena, heard));
}

/* A small model may quote the player's line before it replies. */
static const char *after_echo(struct arena *arena, const char *reply, const char *heard)
{
    const char *quotation = heard ? quoted_words(arena, heard) : "";
    size_t length = strlen(quotation);
    return strncmp(reply, quotation, length) == 0 && reply[length] == ' ' ? reply + length : reply;
}

static const char *checked_line(const struct judge *judge, const char *reply)
{
    const char *line = tidied_line(judge, judge->request->cast.items,
                                   after_echo(judge->arena, reply, judge->request->heard));
    if (!line || !parrots(judge->arena, line, judge->request->heard))
        return checked(judge, line);
    error_set("repeats what it was told");
    return NULL;
}

/* The model's words come after ours, so it cannot drop or change a fact, and is not let add one. */
static const char *with_remark(const struct judge *judge, const char *reply)
{
    const char *fixed = line_sentence(judge->arena, fixed_words(judge->request));
    const char *remark = checked_line(judge, reply);
    if (!remark)
        return NULL;
    if (strlen(remark) <= LONGEST_REMARK && strlen(fixed) + 1 + strlen(remark) <= LONGEST_LINE)
        return arena_printf(judge->arena, "%s %s", fixed, remark);
    error_set("adds more than a remark");
    return NULL;
}

static const char *checked_report(const struct judge *judge, const char *reply)
{
    const struct request *request = judge->request;
    const char *report = tidy_text(judge->arena, reply);
    if (!report)
        return NULL;
    /* The length is checked first, so that the checker never works through a long reply. */
    if (strlen(report) > 2 * strlen(request->command.text)) {
        error_set("over twice as long as the report");
        return NULL;
    }
    if (reads_as(REASONING, report, NULL)) {
        error_set("the reply is about how to reply");
        return NULL;
    }
    if (!checked(judge, report))
        return NULL;
    if (4 * strlen(report) >= strlen(request->command.text))
        return report;
    error_set("under a quarter as long as the report");
    return NULL;
}

static bool is_by(struct arena *arena, const char *speech, const struct character *speaker)
{
    const char *label = arena_copy(arena, speech, strcspn(speech, ":"));
    return strchr(speech, ':') && text_equal(text_key(arena, label), text_key(arena, speaker->name));
}

/* A speech in the wrong mouth would have a bot greet itself. Whatever comes before the first speech is
 * ignored. */
static const char *checked_scene(struct judge *judge, const char *reply)
{
    const char *tidied = tidy_text(judge->arena, reply);
    if (!tidied)
        return NULL;
    string_list speeches = speeches_of(judge->arena, tidied);
    size_t next = 0;
    while (next < speeches.count && !is_by(judge->arena, speeches.items[next], judge->request->cast.items))
        next++;

    struct text scene = {.arena = judge->arena};
    FOR_EACH (speaker, judge->request->cast) {
        if (next == speeches.count || !is_by(judge->arena, speeches.items[next], speaker)) {
            error_set("no speech for %s", speaker->name);
            return NULL;
        }
        const char *speech = checked(judge, tidied_line(judge, speaker, speeches.items[next++]));
        if (!speech)
            return NULL;
        text_addf(&scene, "%s%s", scene.length ? "\n" : "", speech);
        judge->grounds.first_row = NULL;
    }
    return text_string(&scene);
}

struct wording judge_reply(const struct model_call *model_call, const struct settings *settings,
                           const struct lexicon *lexicon, const struct request *request,
                           const struct prompt *prompt)
{
    if (model_call->end != CALL_DONE)
        return template_because(request, model_call->fault);
    SPEAKING(language_of_request(request));
    enum task task = task_for(request);
    struct judge judge = {model_call->arena,
                          lexicon,
                          request,
                          prompt->facts,
                          {.given = prompt->given,
                           .first_row = task == TASK_REPORT || task == TASK_SCENE ? request->gist : NULL,
                           .is_free = task != TASK_REMARK && task != TASK_REPORT,
                           .is_asked = request->heard && is_inquiring(model_call->arena, request->heard),
                           .is_remark = task == TASK_REMARK,
                           .is_casual = task != TASK_REPORT && talks_like_a_player(settings),
                           .private = prompt->private}};
    const char *text = task == TASK_REPORT   ? checked_report(&judge, model_call->text)
                       : task == TASK_SCENE  ? checked_scene(&judge, model_call->text)
                       : task == TASK_REMARK ? with_remark(&judge, model_call->text)
                                             : checked_line(&judge, model_call->text);
    if (text)
        return (struct wording){.text = text, .by_model = true};

    struct wording wording =
        template_because(request, arena_printf(model_call->arena, "rejected: %s", error_message()));
    wording.rejected = model_call->text;
    return wording;
}
