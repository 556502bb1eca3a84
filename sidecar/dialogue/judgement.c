#include "sidecar/dialogue/judgement.h"

#include "knowledge/english/words.h"
#include "knowledge/small_talk.h"
#include "sidecar/dialogue/tidy.h"

const char *reason_not_to_ask(const struct settings *settings, const struct request *request)
{
    if (!*settings->model_url)
        return "no model";
    if (request->purpose == PURPOSE_UNKNOWN)
        return "no rows";
    bool carries_facts = request->rows.count || request->gist;
    return carries_facts && !checker_knows(settings->text_language)
               ? "facts cannot be checked in this language"
               : NULL;
}

struct wording template_because(const struct request *request, const char *outcome)
{
    return (struct wording){.text = request->command.text, .outcome = outcome};
}

struct judge {
    struct arena *arena;
    const struct lexicon *lexicon;
    struct grounds grounds;
};

/* Each of these returns NULL with the objection in the error message. */
static const char *checked(const struct judge *judge, const char *tidied)
{
    const char *objection =
        tidied ? checker_objection(judge->arena, judge->lexicon, &judge->grounds, tidied) : NULL;
    if (objection)
        error_set("%s", objection);
    return objection ? NULL : tidied;
}

/* The template of a raid's report does not list everyone either. */
static const char *victim_left_out(struct arena *arena, const struct request *request, const char *report)
{
    word_row template = words_in(arena, request->command.text), worded = words_in(arena, report);
    FOR_EACH (victim, request->victims) {
        word_row name = words_in(arena, *victim);
        if (name.count && row_holds(template, name.items, name.count) &&
            !row_holds(worded, name.items, name.count))
            return *victim;
    }
    return NULL;
}

static const char *checked_report(const struct judge *judge, const struct request *request, const char *reply)
{
    const char *report = tidy_text(judge->arena, reply);
    /* First, so that the checker never works through a long one. */
    if (report && strlen(report) > 2 * strlen(request->command.text)) {
        error_set("over twice as long as the report");
        return NULL;
    }
    if (!checked(judge, report))
        return NULL;
    const char *victim = victim_left_out(judge->arena, request, report);
    if (victim)
        error_set("leaves out \"%s\"", victim);
    else if (4 * strlen(report) < strlen(request->command.text))
        error_set("under a quarter as long as the report");
    else
        return report;
    return NULL;
}

static bool is_by(struct arena *arena, const char *speech, const struct character *speaker)
{
    const char *label = arena_copy(arena, speech, strcspn(speech, ":"));
    return strchr(speech, ':') && text_equal(text_key(arena, label), text_key(arena, speaker->name));
}

/* A speech in the wrong mouth would have a bot greet itself. What comes before the first is chatter. */
static const char *checked_scene(struct judge *judge, const struct request *request, const char *reply)
{
    const char *tidied = tidy_text(judge->arena, reply);
    if (!tidied)
        return NULL;
    story_list speeches = speeches_of(judge->arena, tidied);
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
        const char *speech = checked(
            judge, tidy_line(judge->arena, is_bare_solo ? tidied : speeches.items[next++], speaker->name));
        if (!speech)
            return NULL;
        text_addf(&scene, "%s%s", scene.length ? "\n" : "", speech);
        judge->grounds.first_row = NULL;
        judge->grounds.is_free = true;
    }
    return text_string(&scene);
}

struct wording judge_reply(const struct errand *errand, const struct settings *settings,
                           const struct lexicon *lexicon, const struct request *request,
                           const struct prompt *prompt)
{
    if (errand->end != ERRAND_DONE)
        return template_because(request, errand->fault);
    struct judge judge = {errand->arena,
                          lexicon,
                          {.given = prompt->given,
                           .first_row = request->gist,
                           .is_free = request->purpose == PURPOSE_TALK || request->purpose == PURPOSE_SCENE,
                           .is_asked = request->heard && is_inquiring(errand->arena, request->heard),
                           .private = prompt->system,
                           .language = settings->text_language}};
    const char *text;
    if (request->purpose == PURPOSE_REPORT)
        text = checked_report(&judge, request, errand->text);
    else if (request->purpose == PURPOSE_SCENE)
        text = checked_scene(&judge, request, errand->text);
    else
        text = checked(&judge, tidy_line(errand->arena, errand->text, request->cast.items[0].name));
    if (text)
        return (struct wording){.text = text, .by_model = true};

    struct wording wording =
        template_because(request, arena_printf(errand->arena, "rejected: %s", error_message()));
    wording.rejected = errand->text;
    return wording;
}
