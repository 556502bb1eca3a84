/* The model, called as the sidecar calls it, and the Redis that shares its slots. */
#include "core/clock.h"
#include "sidecar/dialogue/model/endpoint.h"
#include "sidecar/dialogue/model/rig.h"
#include "sidecar/doctor/exam.h"

#include <unistd.h>

/* A large model takes longer to load than to answer. */
enum { LOAD_TIMEOUTS = 2 };

/* One for a long call, and one for a short one beside it. */
enum { RIG_SLOTS = 2 };

/* The long call's tokens, the short calls that must overtake it, and the tries at that. */
enum { LONG_TOKENS = 600, OVERTAKERS = 2, RACES = 2, MOST_RACES = 6 };

#define HEAD_START INT64_C(50)
#define LEAST_WAIT (2 * SECOND)

static const struct errand *start(struct rig *rig, struct errand wanted)
{
    struct errand *errand = ARENA_NEW(rig->arena, struct errand);
    *errand = wanted;
    /* Other calls end sooner, at model.timeout, with a fault that names it. */
    rig_submit(rig, errand, LOAD_TIMEOUTS * rig->settings.model_timeout);
    return errand;
}

static void await(struct rig *rig, const struct errand *errand, int64_t patience)
{
    int64_t until = clock_monotonic() + patience;
    while (rig_is_running(errand) && clock_monotonic() < until)
        scheduler_run(rig->scheduler, until - clock_monotonic());
}

static const struct errand *call(struct exam *exam, struct errand wanted)
{
    AUTO_RIG struct rig rig;
    if (rig_open(exam->arena, &exam->settings, RIG_SLOTS, &rig) < 0) {
        struct errand *unsent = ARENA_NEW(exam->arena, struct errand);
        *unsent = (struct errand){.end = ERRAND_FAILED, .fault = arena_strdup(exam->arena, error_message())};
        return unsent;
    }
    const struct errand *errand = start(&rig, wanted);
    await(&rig, errand, DAY);
    return errand;
}

static const struct errand *greeting(struct exam *exam)
{
    if (!exam->greeting)
        exam->greeting =
            call(exam, (struct errand){.kind = ERRAND_CHAT,
                                       .system = "You are an innkeeper. Reply with one short sentence.",
                                       .user = "Good evening!"});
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

static struct finding failed_call(struct exam *exam, const struct errand *errand)
{
    if (errand->end == ERRAND_STALE)
        return failed(exam,
                      "run `sudo systemctl restart ollama`; if it is only slow to load, raise model.timeout",
                      "%s", errand->fault);
    return failed_by(exam, errand->fault, "see the model server's log");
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
    bool can_warm = !endpoint.is_openai && settings->model_keep_alive > 0;
    const struct errand *errand =
        can_warm ? call(exam, (struct errand){.kind = ERRAND_WARM}) : greeting(exam);
    if (errand->end != ERRAND_DONE && (can_warm || errand->end != ERRAND_UNUSABLE))
        return failed_call(exam, errand);
    return passed(exam, "%s at %s", settings->model_name, endpoint.shown);
}

struct finding check_model_thinking(struct exam *exam)
{
    const struct errand *errand = greeting(exam);
    if (errand->end == ERRAND_UNUSABLE && strstr(errand->fault, "does not think"))
        return failed_call(exam, errand);
    if (errand->end != ERRAND_DONE)
        return passed(exam, "no sign of it");

    /* An empty block is how some models say that they did not think. */
    const char *open = strcasestr(errand->text, "<think>"), *close = strcasestr(errand->text, "</think>");
    const char *thought = open ? open + strlen("<think>") : errand->text;
    if (close && thought + strspn(thought, " \t\r\n") < close)
        return advised(
            exam, "set model.name to a model that does not think, such as gemma3:12b",
            "the model thinks before it speaks, which takes time and the tokens of model.num_predict");
    return passed(exam, "it speaks without thinking first");
}

struct finding check_model_answers(struct exam *exam)
{
    const struct errand *errand = greeting(exam);
    /* Any model rambles or breaks off now and then. */
    for (int tries = 1; tries < 3 && errand->end == ERRAND_UNUSABLE; tries++) {
        exam->greeting = NULL;
        errand = greeting(exam);
    }
    if (errand->end != ERRAND_DONE)
        return failed_call(exam, errand);
    double seconds = (double)errand->took / SECOND;
    if (errand->took > exam->settings.chat_patience)
        return advised(exam,
                       words(exam, "raise chat.patience, or try a smaller model with %s",
                             own_command(exam, "model bench")),
                       "it took %.1f s, longer than chat.patience, so players get templates", seconds);
    return passed(exam, "in %.1f s", seconds);
}

/* With model.num_predict at 1, `lines` counts tokens. Each prompt is new, so that no cache flatters a call.
 */
static const struct errand *start_tale(struct rig *rig, int64_t tokens)
{
    const char *prompt =
        arena_printf(rig->arena, "%d. Write a very long tale about a dragon, in fifty chapters.",
                     (int)(clock_monotonic() % 100000));
    return start(rig, (struct errand){.kind = ERRAND_CHAT, .user = prompt, .lines = tokens});
}

static bool was_served(const struct errand *errand)
{
    return !rig_is_running(errand) && (errand->end == ERRAND_DONE || errand->end == ERRAND_UNUSABLE);
}

enum race { RACE_OVERTAKEN, RACE_QUEUED, RACE_UNDECIDED };

/* A server with one slot serves in order. One short call may slip in ahead of the long one, but not two. */
static enum race race(struct exam *exam)
{
    AUTO_RIG struct rig rig;
    if (rig_open(exam->arena, &exam->settings, RIG_SLOTS, &rig) < 0)
        return RACE_UNDECIDED;
    rig.settings.model_num_predict = 1;
    const struct errand *alone = start_tale(&rig, 1);
    await(&rig, alone, DAY);
    if (!was_served(alone))
        return RACE_UNDECIDED;
    int64_t patience = MAX(10 * alone->took, LEAST_WAIT);

    const struct errand *tale = start_tale(&rig, LONG_TOKENS);
    await(&rig, tale, HEAD_START);
    for (int i = 0; i < OVERTAKERS; i++) {
        if (!rig_is_running(tale))
            return RACE_UNDECIDED;
        const struct errand *word = start_tale(&rig, 1);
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
    struct errand wanted = {.kind = ERRAND_EMBED};
    LIST_ADD(exam->arena, wanted.inputs, "Good evening!");
    const struct errand *errand = call(exam, wanted);
    if (errand->end != ERRAND_DONE)
        return failed_call(exam, errand);
    return passed(exam, "%s, %zu dimensions", exam->settings.model_embed_name,
                  errand->vectors.items[0].count);
}

struct finding check_redis(struct exam *exam)
{
    const char *place = place_of(exam, SETTING_NAMED(redis, url));
    if (!*exam->settings.redis_url)
        return skipped(exam, "redis.url is not set");
    __attribute__((cleanup(hot_close))) struct hot *hot = NULL;
    if (hot_open(exam->settings.redis_url, &hot) < 0 || hot_check(hot) < 0)
        return failed(
            exam,
            words(exam, "run `sudo systemctl start redis-server`, or correct or empty redis.url (%s)", place),
            "%s", error_message());
    return passed(exam, "it answers");
}
