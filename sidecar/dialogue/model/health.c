#include "sidecar/dialogue/model/health.h"

#include "core/log.h"

const char *model_health_outage(const struct model_health *health, enum errand_kind kind)
{
    const struct backoff *model = kind == ERRAND_EMBED ? &health->embed : &health->chat;
    return backoff_holds(&health->server) ? health->server.cause : backoff_holds(model) ? model->cause : NULL;
}

static bool is_chat_down(const struct model_health *health)
{
    return health->server.pause || health->chat.pause;
}

void model_health_note(struct model_health *health, enum errand_kind kind, int64_t started,
                       struct verdict verdict)
{
    struct backoff *model = kind == ERRAND_EMBED ? &health->embed : &health->chat;
    bool chat_was_down = is_chat_down(health), embed_was_down = health->embed.pause;

    if (verdict.blame != BLAME_NOBODY) {
        backoff_fail(verdict.blame == BLAME_SERVER ? &health->server : model, started, verdict.fault);
    } else if (verdict.end == ERRAND_DONE || verdict.end == ERRAND_UNUSABLE) {
        backoff_succeed(model);
        /* A server can go on embedding while its chat model hangs, so only chat shows that it is back. */
        if (kind != ERRAND_EMBED)
            backoff_succeed(&health->server);
    }

    if (!chat_was_down && is_chat_down(health))
        log_warning("the model is down, so bots speak from templates: %s", verdict.fault);
    if (chat_was_down && !is_chat_down(health))
        log_info("the model is back");
    if (!embed_was_down && health->embed.pause)
        log_warning("the embedding model is down: %s", verdict.fault);
    if (embed_was_down && !health->embed.pause)
        log_info("the embedding model is back");
}
