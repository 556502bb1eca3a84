/* The model, called as the sidecar calls it, and the Redis that shares its slots. */
#include "core/clock.h"
#include "sidecar/doctor/exam.h"
#include "sidecar/talk/model/endpoint.h"
#include "sidecar/talk/model/rig.h"
#include "sidecar/talk/model/wire.h"

#include <unistd.h>

/* A large model takes longer to load than to answer. */
enum { LOAD_TIMEOUTS = 2 };

/* One for a long call, and one for a short one beside it. */
enum { RIG_SLOTS = 2 };

/* The long call's tokens, the short calls that must overtake it, and the tries at that. */
enum { LONG_TOKENS = 600, OVERTAKERS = 2, RACES = 2, MOST_RACES = 6 };

#define HEAD_START INT64_C(50)
#define LEAST_WAIT (2 * SECOND)

static const struct model_call *start(struct rig *rig, struct model_call wanted)
{
    struct model_call *model_call = ARENA_NEW(rig->arena, struct model_call);
    *model_call = wanted;
    /* Other calls end sooner, at model.timeout, with a fault that names it. */
    rig_submit(rig, model_call, LOAD_TIMEOUTS * rig->settings.model_timeout);
    return model_call;
}

static void await(struct rig *rig, const struct model_call *model_call, int64_t patience)
{
    int64_t until = clock_monotonic() + patience;
    while (rig_is_running(model_call) && clock_monotonic() < until)
        scheduler_run(rig->scheduler, until - clock_monotonic());
}

static const struct model_call *call(struct exam *exam, const struct settings *settings,
                                     struct model_call wanted)
{
    AUTO_RIG struct rig rig;
    if (rig_open(exam->arena, settings, RIG_SLOTS, &rig) < 0) {
        struct model_call *unsent = ARENA_NEW(exam->arena, struct model_call);
        *unsent =
            (struct model_call){.end = CALL_FAILED, .fault = arena_strdup(exam->arena, error_message())};
        return unsent;
    }
    const struct model_call *model_call = start(&rig, wanted);
    await(&rig, model_call, DAY);
    return model_call;
}

static const struct model_call *greet(struct exam *exam, const struct settings *settings)
{
    return call(exam, settings,
                (struct model_call){.kind = CALL_CHAT,
                                    .system = "You are an innkeeper. Reply with one short sentence.",
                                    .user = "Good evening!"});
}

static const struct model_call *greeting(struct exam *exam)
{
    if (!exam->greeting)
        exam->greeting = greet(exam, &exam->settings);
    return exam->greeting;
}

/* The model client's faults read "cause; fix". */
static struct finding failed_by(struct exam *exam, const char *fault, const char *usual_fix)
{
    const char *split = strrchr(fault, ';');
    if (!split)
        return failed(exam, usual_fix, "%s", fault);
    return failed(exam, split + 1 + strspn(split + 1, " "), "%.*s", (int)(split - fault), fault);
}

static struct finding failed_call(struct exam *exam, const struct model_call *model_call)
{
    if (model_call->end == CALL_STALE)
        return failed(exam,
                      "run `sudo systemctl restart ollama`; if it is only slow to load, raise model.timeout",
                      "%s", model_call->fault);
    return failed_by(exam, model_call->fault, "see the model server's log");
}

struct finding check_model(struct exam *exam)
{
    const struct settings *settings = &exam->settings;
    struct endpoint endpoint;
    if (!*settings->model_url)
        return skipped(exam, "model.url is not set, so bots speak from templates");
    /* A bare word that names no file may be the key itself, which no message may repeat. */
    const char *key_file = settings->origins[SETTING_INDEX_model_key_file].shown;
    if (*key_file && !strchr(key_file, '/') && access(settings->model_key_file, F_OK) < 0)
        return failed(exam, "put the key in a file, and set model.key_file to that file's path",
                      "model.key_file names no file");
    if (endpoint_load(exam->arena, settings, &endpoint) < 0)
        return failed_by(exam, error_message(),
                         "put the key, and nothing else, in the file that model.key_file names");

    /* Where nothing can be loaded ahead, only a chat shows that the model is there. */
    bool can_warm = !endpoint.is_openai && settings->model_keep_alive > 0 &&
                    !hosting_evidence(&endpoint, settings->model_name, ORIGIN_UNKNOWN);
    const struct model_call *model_call =
        can_warm ? call(exam, settings, (struct model_call){.kind = CALL_WARM}) : greeting(exam);
    if (model_call->end != CALL_DONE && (can_warm || model_call->end != CALL_UNUSABLE))
        return failed_call(exam, model_call);
    return passed(exam, "%s at %s", settings->model_name, endpoint.shown);
}

/* model.extra_body with one more switch, the first that stops the thinking. Failing that, the first that
 * shortens it enough for a reply that there was not. NULL if none helps. */
static const char *cure_for_thinking(struct exam *exam, bool has_reply)
{
    /* Each server has its own, and ignores or refuses the others. */
    static const char *const switches[] = {"{\"reasoning_effort\": \"none\"}",
                                           "{\"chat_template_kwargs\": {\"enable_thinking\": false}}",
                                           "{\"reasoning\": {\"enabled\": false}}",
                                           "{\"thinking\": {\"type\": \"disabled\"}}",
                                           "{\"reasoning_effort\": \"minimal\"}",
                                           "{\"reasoning_effort\": \"low\"}",
                                           "{\"think\": \"low\"}"};
    struct settings settings = exam->settings;
    const char *second_best = NULL;
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        AUTO_JSON json_t *extra =
            json_loads(*exam->settings.model_extra_body ? exam->settings.model_extra_body : "{}", 0, NULL);
        extra_body_merge(switches[i], extra);
        settings.model_extra_body = json_text(exam->arena, extra);
        const struct model_call *model_call = greet(exam, &settings);
        if (model_call->end != CALL_DONE || !text_equal(model_call->conceded, exam->greeting->conceded))
            continue;
        if (!model_call->has_thought)
            return settings.model_extra_body;
        if (!has_reply && !second_best)
            second_best = settings.model_extra_body;
    }
    return second_best;
}

struct finding check_model_thinking(struct exam *exam)
{
    const struct model_call *model_call = greeting(exam);
    bool has_reply = model_call->end == CALL_DONE;
    if (!model_call->has_thought)
        return passed(exam, has_reply ? "it speaks without thinking first" : "no sign of it");
    const char *cure = cure_for_thinking(exam, has_reply);
    const char *fix =
        cure
            ? words(exam, "set model.extra_body = %s", cure)
            : "set model.name to a model that does not think, such as gemma3:12b, or raise model.num_predict; "
              "no usual model.extra_body, such as {\"reasoning_effort\":\"none\"}, stops this one";
    if (has_reply)
        return advised(
            exam, fix,
            "the model thinks before it speaks, which takes time and the tokens of model.num_predict");
    return failed(exam, fix, "%.*s", (int)strcspn(model_call->fault, ";"), model_call->fault);
}

struct finding check_model_hosting(struct exam *exam)
{
    const struct settings *settings = &exam->settings;
    struct endpoint endpoint;
    if (endpoint_load(exam->arena, settings, &endpoint) < 0)
        return blocked_by(exam, CHECK_model);
    const char *evidence = hosting_evidence(&endpoint, settings->model_name, greeting(exam)->origin);
    if (!evidence)
        return passed(exam, "it runs on a server of your own, so model.daily_cap does not apply");
    return advised(exam, "tell your players, or use a model on a server of your own",
                   "the model is taken as hosted (%s): " HOSTING_WARNING, evidence);
}

struct finding check_model_answers(struct exam *exam)
{
    const struct model_call *model_call = greeting(exam);
    /* Any model rambles or breaks off now and then. */
    for (int tries = 1; tries < 3 && model_call->end == CALL_UNUSABLE; tries++) {
        exam->greeting = NULL;
        model_call = greeting(exam);
    }
    if (model_call->end != CALL_DONE)
        return failed_call(exam, model_call);
    double seconds = (double)model_call->took / SECOND;
    if (model_call->took > exam->settings.chat_patience)
        return advised(exam,
                       words(exam, "raise chat.patience, or try a smaller model with %s",
                             own_command(exam, "model bench")),
                       "it took %.1f s, longer than chat.patience, so players get templates", seconds);
    if (model_call->conceded)
        return passed(exam, "in %.1f s, when asked without %s", seconds, model_call->conceded);
    return passed(exam, "in %.1f s", seconds);
}

/* With model.num_predict at 1, `lines` counts tokens. Each prompt is new, so that no cache flatters a call.
 */
static const struct model_call *start_tale(struct rig *rig, int64_t tokens)
{
    const char *prompt =
        arena_printf(rig->arena, "%d. Write a very long tale about a dragon, in fifty chapters.",
                     (int)(clock_monotonic() % 100000));
    return start(rig, (struct model_call){.kind = CALL_CHAT, .user = prompt, .lines = tokens});
}

static bool was_served(const struct model_call *model_call)
{
    return !rig_is_running(model_call) && (model_call->end == CALL_DONE || model_call->end == CALL_UNUSABLE);
}

enum race { RACE_OVERTAKEN, RACE_QUEUED, RACE_UNDECIDED };

/* A server with one slot serves in order. One short call may slip in ahead of the long one, but not two. */
static enum race race(struct exam *exam)
{
    AUTO_RIG struct rig rig;
    if (rig_open(exam->arena, &exam->settings, RIG_SLOTS, &rig) < 0)
        return RACE_UNDECIDED;
    rig.settings.model_num_predict = 1;
    const struct model_call *alone = start_tale(&rig, 1);
    await(&rig, alone, DAY);
    if (!was_served(alone))
        return RACE_UNDECIDED;
    int64_t patience = MAX(10 * alone->took, LEAST_WAIT);

    const struct model_call *tale = start_tale(&rig, LONG_TOKENS);
    await(&rig, tale, HEAD_START);
    for (int i = 0; i < OVERTAKERS; i++) {
        if (!rig_is_running(tale))
            return RACE_UNDECIDED;
        const struct model_call *word = start_tale(&rig, 1);
        await(&rig, word, patience);
        if (rig_is_running(tale) && !was_served(word))
            return RACE_QUEUED;
        if (!rig_is_running(tale))
            return was_served(word) && word->took > patience / 4 ? RACE_QUEUED : RACE_UNDECIDED;
    }
    return RACE_OVERTAKEN;
}

struct finding check_model_slots(struct exam *exam)
{
    int slots = (int)exam->settings.model_slots, queued = 0;
    if (slots < 2)
        return skipped(exam, "model.slots is 1");
    /* The sidecar may hold the other slot for a moment, so one wait proves nothing. */
    for (int races = 0; races < MOST_RACES && queued < RACES; races++) {
        enum race outcome = race(exam);
        if (outcome == RACE_OVERTAKEN)
            return passed(exam, "short calls finish while a long one runs");
        queued += outcome == RACE_QUEUED;
    }
    if (queued < RACES)
        return skipped(exam, "no call ran long enough to tell; %s measures it",
                       own_command(exam, "model bench"));
    return failed(
        exam,
        words(exam,
              "add `Environment=OLLAMA_NUM_PARALLEL=%d` under [Service] with `sudo systemctl edit ollama` "
              "and restart it, or set model.slots = 1",
              slots),
        "the server takes one call at a time, so a player waits behind ambient talk");
}

struct finding check_embedding_model(struct exam *exam)
{
    if (!*exam->settings.model_embed_name)
        return skipped(exam, "model.embed_name is not set, so memories are recalled by keywords");
    struct model_call wanted = {.kind = CALL_EMBED};
    LIST_ADD(exam->arena, wanted.inputs, "Good evening!");
    const struct model_call *model_call = call(exam, &exam->settings, wanted);
    if (model_call->end != CALL_DONE)
        return failed_call(exam, model_call);
    return passed(exam, "%s, %zu dimensions", exam->settings.model_embed_name,
                  model_call->vectors.items[0].count);
}

struct finding check_redis(struct exam *exam)
{
    const char *place = place_of(exam, SETTING_NAMED(redis, url));
    if (!*exam->settings.redis_url)
        return skipped(exam, "redis.url is not set");
    __attribute__((cleanup(expiring_close))) struct expiring *expiring = NULL;
    if (expiring_open(exam->settings.redis_url, &expiring) < 0 || expiring_check(expiring) < 0)
        return failed(
            exam,
            words(exam, "run `sudo systemctl start redis-server`, or correct or empty redis.url (%s)", place),
            "%s", error_message());
    return passed(exam, "it answers");
}
