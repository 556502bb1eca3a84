#include "sidecar/talk/model/verdict.h"

#include "core/error.h"
#include "core/units.h"
#include "sidecar/talk/model/concessions.h"
#include "sidecar/talk/model/reply.h"

static struct verdict ended(enum model_call_end end, enum blame blame, const char *fault)
{
    return (struct verdict){.end = end, .blame = blame, .fault = fault};
}

enum blame blame_for_silence(enum model_call_kind kind)
{
    /* Trouble with embeddings must not silence chat, and a slow load is no trouble at all. */
    return kind == CALL_CHAT ? BLAME_SERVER : kind == CALL_EMBED ? BLAME_MODEL : BLAME_NOBODY;
}

static const char *fix_for_status(struct arena *arena, const struct settings *settings,
                                  const struct endpoint *endpoint, enum model_call_kind kind, long status,
                                  const char *complaint)
{
    const char *setting = kind == CALL_EMBED ? "model.embed_name" : "model.name";
    const char *name = kind == CALL_EMBED ? settings->model_embed_name : settings->model_name;
    if (status < 400)
        return "redirects are not followed, so set model.url to where it leads";
    if (status == 401 || status == 403)
        return endpoint->key ? "check the key in model.key_file" : "it may want a key, in model.key_file";
    if (status == 404 && strcasestr(complaint, "model"))
        return endpoint->is_openai ? arena_printf(arena, "check %s", setting)
                                   : arena_printf(arena, "run `ollama pull %s`, or change %s", name, setting);
    if (status == 404 || status == 405)
        return WRONG_URL_HINT;
    if (status == 402 || status == 429)
        return "the account is over its limit or out of credit";
    if (status == 503)
        return "it is busy or starting; if this goes on, lower model.slots";
    return status < 500 ? arena_printf(arena, "check %s", setting) : "see the model server's log";
}

static struct verdict verdict_on_complaint(const struct settings *settings, const struct endpoint *endpoint,
                                           const struct http_call *call, enum model_call_kind kind,
                                           struct complaint complaint)
{
    struct arena *arena = call->body.arena;
    long status = complaint.status;
    const char *refused = kind == CALL_EMBED ? NULL : concession_wanted(arena, complaint, call->request.body);
    if ((status == 403 || (status == 400 && !refused)) &&
        CONTAINS(complaint.all, "moderat", "flagged", "guardrail", "content polic", "content_polic",
                 "content filter", "content_filter", "safety"))
        return (struct verdict){
            .end = CALL_UNUSABLE,
            .refuses_prompt = true,
            .fault = arena_printf(arena, "%s refused this prompt by its moderation", endpoint->shown)};
    /* The call that loads the model has no prompt to suspect. */
    enum doubt doubt = NO_DOUBT;
    if (kind != CALL_WARM && status == 403)
        doubt = DOUBT_KEY;
    else if (kind != CALL_WARM && !refused && refuses_a_part(complaint))
        doubt = DOUBT_REQUEST;

    /* A refusal of a key tends to quote a part of it. */
    const char *words =
        status == 401 || status == 403 ? "" : endpoint_quote(arena, endpoint, complaint.message);
    /* One prompt can bring these about, so a player could use them to silence the model for everyone. */
    bool is_about_request = status == 400 || status == 413 || status == 422;
    bool is_too_long = speaks_of_length(complaint);
    return (struct verdict){
        .end = CALL_FAILED,
        .blame = is_about_request || doubt ? BLAME_NOBODY : BLAME_MODEL,
        .doubt = doubt,
        .fault = arena_printf(arena, "%s answered %s%s; %s", endpoint->shown,
                              call->status < 300 ? "with an error" : arena_printf(arena, "%ld", status),
                              *words ? arena_printf(arena, " (%s)", words) : "",
                              is_too_long ? "give the model a larger context (with Ollama, model.num_ctx)"
                                          : fix_for_status(arena, settings, endpoint, kind, status, words)),
        .refused = refused,
        .is_too_long = is_too_long,
        .wait = status == 429 || status >= 500 ? call->retry_after : 0};
}

struct verdict verdict_on_call(const struct settings *settings, const struct endpoint *endpoint,
                               const struct http_call *call, struct model_call *model_call)
{
    struct arena *arena = call->body.arena;
    if (call->end == HTTP_UNREACHABLE)
        return ended(CALL_FAILED, BLAME_SERVER,
                     arena_printf(arena, "cannot reach %s (%s); start the model server, or correct model.url",
                                  endpoint->shown, call->trouble));
    if (call->end == HTTP_TIMED_OUT)
        return ended(CALL_FAILED, blame_for_silence(model_call->kind),
                     arena_printf(arena,
                                  "%s gave no answer within %s; raise model.timeout, or use a smaller model",
                                  endpoint->shown, duration_words(arena, call->request.timeout)));
    if (call->end == HTTP_BROKEN)
        return ended(CALL_FAILED, model_call->kind == CALL_EMBED ? BLAME_MODEL : BLAME_SERVER,
                     arena_printf(arena, "the connection to %s broke (%s); see the model server's log",
                                  endpoint->shown, call->trouble));
    struct complaint complaint = complaint_in(call->status, &call->body);
    if (complaint.status)
        return verdict_on_complaint(settings, endpoint, call, model_call->kind, complaint);
    if (call->end == HTTP_TOO_LARGE)
        return ended(CALL_UNUSABLE, BLAME_NOBODY,
                     arena_printf(arena, "the reply is larger than %zu bytes; raise model.max_reply_bytes",
                                  call->request.largest_reply));
    int r = model_reply_read(endpoint, &call->body, model_call);
    if (r >= 0)
        return ended(CALL_DONE, BLAME_NOBODY, NULL);
    struct verdict verdict = ended(CALL_UNUSABLE, BLAME_NOBODY, arena_strdup(arena, error_message()));
    /* A model that opens with a line break, or with a thought, never gets to its speech. */
    if (r == -ENODATA && strings_have(concessions_left(arena, call->request.body), "stop"))
        verdict.refused = "stop";
    return verdict;
}
