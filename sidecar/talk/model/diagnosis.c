#include "sidecar/talk/model/diagnosis.h"

static bool is_answer(const struct verdict *verdict)
{
    return verdict->end == CALL_DONE ||
           (verdict->end == CALL_UNUSABLE && !verdict->refuses_prompt && !verdict->refused);
}

struct model_call *diagnosis_call(struct diagnosis *diagnosis, struct model_call *model_call)
{
    return diagnosis->step == ASKING || diagnosis->step == ASKING_BARE ? model_call : &diagnosis->probe;
}

concessions diagnosis_concessions(struct arena *arena, const struct diagnosis *diagnosis,
                                  const struct findings *findings)
{
    concessions made = {0};
    concessions_keep(arena, &made, findings->refused);
    concessions_keep(arena, &made, concessions_without(arena, findings->doubted, diagnosis->part));
    concessions_keep(arena, &made, diagnosis->on_trial);
    return made;
}

static struct model_call probe_for(struct arena *arena, const struct model_call *model_call)
{
    struct model_call probe = {.kind = model_call->kind,
                               .arena = arena,
                               .system = "Answer in one word.",
                               .user = "Say yes.",
                               .stops_at_newline = model_call->stops_at_newline,
                               .lines = model_call->lines};
    LIST_ADD(arena, probe.inputs, probe.user);
    return probe;
}

static void note_refused(struct arena *arena, struct diagnosis *diagnosis, struct findings *findings,
                         concessions parts)
{
    size_t known = findings->refused.count;
    concessions_keep(&findings->arena, &findings->refused, parts);
    while (known < findings->refused.count)
        LIST_ADD(arena, diagnosis->news, findings->refused.items[known++]);
}

static bool try_next_part(struct diagnosis *diagnosis, const struct findings *findings)
{
    if (!findings->doubted.count)
        return false;
    diagnosis->step = TRYING_PART;
    diagnosis->part = findings->doubted.items[0];
    return true;
}

static bool after_part(struct arena *arena, struct diagnosis *diagnosis, struct findings *findings,
                       const struct verdict *verdict)
{
    if (verdict->refused || verdict->doubt == DOUBT_REQUEST)
        note_refused(arena, diagnosis, findings, (concessions){&diagnosis->part, 1, 1});
    else if (!is_answer(verdict))
        return false;
    findings->doubted = concessions_without(&findings->arena, findings->doubted, diagnosis->part);
    return try_next_part(diagnosis, findings);
}

static bool after_answer(struct arena *arena, struct diagnosis *diagnosis, struct findings *findings)
{
    if (diagnosis->step == ASKING_BARE)
        concessions_keep(&findings->arena, &findings->doubted, diagnosis->on_trial);
    else
        note_refused(arena, diagnosis, findings, diagnosis->on_trial);
    diagnosis->on_trial = (concessions){0};
    return diagnosis->probe.kind == CALL_CHAT && try_next_part(diagnosis, findings);
}

/* A prompt that is too long is blamed on the limit on tokens too, which is worth keeping. */
static bool may_wrong_the_limit(const struct verdict *verdict)
{
    return verdict->is_too_long &&
           IS_ONE_OF(verdict->refused, "max_tokens", "max_completion_tokens", "num_predict", "num_ctx");
}

static bool after_limit(struct arena *arena, struct diagnosis *diagnosis, struct verdict *verdict)
{
    if (!text_equal(verdict->refused, diagnosis->verdict.refused)) {
        *verdict = diagnosis->verdict;
        return false;
    }
    LIST_ADD(arena, diagnosis->on_trial, verdict->refused);
    diagnosis->step = ASKING;
    return true;
}

bool diagnosis_goes_on(struct diagnosis *diagnosis, struct findings *findings,
                       const struct model_call *model_call, const struct http_call *call,
                       struct verdict *verdict)
{
    struct arena *arena = call->body.arena;
    if (diagnosis->step == TRYING_PART)
        return after_part(arena, diagnosis, findings, verdict);
    if (diagnosis->step == TRYING_LIMIT)
        return after_limit(arena, diagnosis, verdict);
    if (diagnosis->step == TRYING_PROMPT) {
        if (is_answer(verdict))
            *verdict = (struct verdict){.end = CALL_UNUSABLE,
                                        .refuses_prompt = true,
                                        .fault = "the model server refused this prompt, and takes others"};
        else if (verdict->doubt)
            verdict->blame = BLAME_MODEL;
        return false;
    }

    diagnosis->verdict = *verdict;
    diagnosis->probe = probe_for(arena, model_call);
    if (is_answer(verdict))
        return after_answer(arena, diagnosis, findings);
    if (may_wrong_the_limit(verdict)) {
        diagnosis->step = TRYING_LIMIT;
        return true;
    }
    if (verdict->refused) {
        LIST_ADD(arena, diagnosis->on_trial, verdict->refused);
        return true;
    }
    if (!verdict->doubt)
        return false;
    bool can_strip =
        verdict->doubt == DOUBT_REQUEST && model_call->kind == CALL_CHAT &&
        concessions_keep(arena, &diagnosis->on_trial, concessions_left(arena, call->request.body));
    diagnosis->step = can_strip ? ASKING_BARE : TRYING_PROMPT;
    return true;
}
