#include "sidecar/talk/judgement.h"

#include "knowledge/language/dictionary.h"
#include "knowledge/language/lines.h"
#include "knowledge/language/manner.h"
#include "knowledge/language/phrases.h"
#include "knowledge/world/peoples.h"
#include "sidecar/talk/checker/checker.h"
#include "sidecar/talk/tidy/tidy.h"

const char *reason_not_to_ask(const struct settings *settings, const struct request *request)
{
    if (!*settings->model_url)
        return "no model";
    if (request->purpose == PURPOSE_UNKNOWN)
        return request->alternatives.count ? NULL : "no rows";
    if (request->is_verbatim)
        return VERBATIM_OUTCOME;
    bool carries_facts = request->rows.count || request->gist;
    return carries_facts && !is_english(settings->text_language) ? "facts cannot be checked in this language"
                                                                 : NULL;
}

struct wording template_because(const struct request *request, const char *outcome)
{
    return (struct wording){.text = request->command.text, .outcome = outcome};
}

struct judge {
    struct arena *arena;
    const struct lexicon *lexicon;
    const struct request *request;
    struct grounds grounds;
};

/* Each of these returns NULL with the objection in the error message. */
static const char *checked(const struct judge *judge, const char *tidied)
{
    if (!tidied)
        return NULL;
    const char *objection = checker_objection(judge->arena, judge->lexicon, &judge->grounds, tidied);
    const char *omission = objection ? NULL : omission_in(judge->arena, judge->request, tidied);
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
        if (is_among(word, "he she him his her who my your"))
            return true;
    return false;
}

static const char *checked_line(const struct judge *judge, const struct character *speaker, const char *reply)
{
    struct arena *arena = judge->arena;
    const struct request *request = judge->request;
    struct text others = {.arena = arena};
    text_add(&others, request->listener.name ? request->listener.name : "");
    FOR_EACH (other, request->cast)
        if (other != speaker)
            text_addf(&others, " %s", other->name);
    /* In another language "he" and "her" are other words. */
    bool may_say_he = request->rows.count || brings_somebody_up(arena, request->heard) ||
                      !is_english(judge->grounds.language);
    struct voices voices = {.speaker = speaker->name,
                            .calling =
                                arena_printf(arena, "%s %s", line_word(arena, race_name(speaker->race)),
                                             line_word(arena, class_name(speaker->class_id))),
                            .others = text_string(&others),
                            .given = judge->grounds.given,
                            .is_foreign = !is_english(judge->grounds.language),
                            .is_small_talk = request->purpose == PURPOSE_TALK,
                            .has_third_party = may_say_he};
    return checked(judge, tidy_line(arena, reply, &voices));
}

static const char *checked_report(const struct judge *judge, const char *reply)
{
    const struct request *request = judge->request;
    const char *report = tidy_text(judge->arena, reply);
    /* The length is checked first, so that the checker never works through a long reply. */
    if (report && strlen(report) > 2 * strlen(request->command.text)) {
        error_set("over twice as long as the report");
        return NULL;
    }
    if (report && reads_as(REASONING, report, NULL)) {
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
    const struct request *request = judge->request;
    const char *tidied = tidy_text(judge->arena, reply);
    if (!tidied)
        return NULL;
    string_list speeches = speeches_of(judge->arena, tidied);
    size_t next = 0;
    while (next < speeches.count && !is_by(judge->arena, speeches.items[next], request->cast.items))
        next++;
    bool is_bare_solo = request->cast.count == 1 && next == speeches.count;

    struct text scene = {.arena = judge->arena};
    FOR_EACH (speaker, request->cast) {
        if (!is_bare_solo &&
            (next == speeches.count || !is_by(judge->arena, speeches.items[next], speaker))) {
            error_set("no speech for %s", speaker->name);
            return NULL;
        }
        const char *speech = checked_line(judge, speaker, is_bare_solo ? tidied : speeches.items[next++]);
        if (!speech)
            return NULL;
        text_addf(&scene, "%s%s", scene.length ? "\n" : "", speech);
        judge->grounds.first_row = NULL;
        judge->grounds.is_free = true;
    }
    return text_string(&scene);
}

struct wording judge_reply(const struct model_call *model_call, const struct settings *settings,
                           const struct lexicon *lexicon, const struct request *request,
                           const struct prompt *prompt)
{
    if (model_call->end != CALL_DONE)
        return template_because(request, model_call->fault);
    struct judge judge = {model_call->arena,
                          lexicon,
                          request,
                          {.given = prompt->given,
                           .first_row = request->gist,
                           .is_free = request->purpose == PURPOSE_TALK || request->purpose == PURPOSE_SCENE,
                           .is_asked = request->heard && is_inquiring(model_call->arena, request->heard),
                           .private = prompt->system,
                           .language = settings->text_language}};
    const char *text;
    if (request->purpose == PURPOSE_REPORT)
        text = checked_report(&judge, model_call->text);
    else if (request->purpose == PURPOSE_SCENE)
        text = checked_scene(&judge, model_call->text);
    else
        text = checked_line(&judge, request->cast.items, model_call->text);
    if (text)
        return (struct wording){.text = text, .by_model = true};

    struct wording wording =
        template_because(request, arena_printf(model_call->arena, "rejected: %s", error_message()));
    wording.rejected = model_call->text;
    return wording;
}
