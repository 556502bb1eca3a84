#include "sidecar/talk/model/health.h"

#include "core/clock.h"
#include "core/log.h"

#include <stdio.h>

/* A wait that leaves less than this for the call itself is not worth making. */
#define LEAST_FOR_A_CALL SECOND

#define MODEL_OF(health, kind) ((kind) == CALL_EMBED ? &(health)->embed : &(health)->chat)

bool model_health_is_busy(const struct model_health *health, enum model_call_kind kind)
{
    return clock_monotonic() < MODEL_OF(health, kind)->busy_until;
}

const char *model_health_outage(const struct model_health *health, enum model_call_kind kind,
                                int64_t deadline)
{
    const struct served_model *model = MODEL_OF(health, kind);
    if (backoff_holds(&health->server))
        return health->server.cause;
    if (backoff_holds(&model->backoff))
        return model->backoff.cause;
    bool is_too_late = model_health_is_busy(health, kind) && model->busy_until + LEAST_FOR_A_CALL > deadline;
    return is_too_late ? model->busy_cause : NULL;
}

void model_health_note_wait(struct model_health *health, enum model_call_kind kind, struct verdict verdict)
{
    struct served_model *model = MODEL_OF(health, kind);
    model->busy_until = MAX(model->busy_until, clock_monotonic() + verdict.wait);
    snprintf(model->busy_cause, sizeof model->busy_cause, "%s", verdict.fault);
}

static bool is_chat_down(const struct model_health *health)
{
    return health->server.pause || health->chat.backoff.pause;
}

void model_health_note(struct model_health *health, enum model_call_kind kind, int64_t started,
                       struct verdict verdict)
{
    struct served_model *model = MODEL_OF(health, kind);
    bool chat_was_down = is_chat_down(health), embed_was_down = health->embed.backoff.pause;

    if (verdict.blame != BLAME_NOBODY) {
        backoff_fail(verdict.blame == BLAME_SERVER ? &health->server : &model->backoff, started,
                     verdict.fault);
    } else if (verdict.end == CALL_DONE || verdict.end == CALL_UNUSABLE) {
        backoff_succeed(&model->backoff);
        /* A server can go on embedding while its chat model hangs, so only chat shows that it is back. */
        if (kind != CALL_EMBED)
            backoff_succeed(&health->server);
    }

    if (!chat_was_down && is_chat_down(health))
        log_warning("the model is down, so bots speak from templates: %s", verdict.fault);
    if (chat_was_down && !is_chat_down(health))
        log_info("the model is back");
    if (!embed_was_down && health->embed.backoff.pause)
        log_warning("the embedding model is down: %s", verdict.fault);
    if (embed_was_down && !health->embed.backoff.pause)
        log_info("the embedding model is back");
}
