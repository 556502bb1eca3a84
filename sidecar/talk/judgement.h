/* From the model's reply to what is said: the reply, tidied and checked, or else the template. Pure. */
#pragma once

#include "sidecar/talk/checker/checker.h"
#include "sidecar/talk/model/call.h"
#include "sidecar/talk/prompt.h"

#define AS_WRITTEN_OUTCOME "it is said as it was written"

/* NULL if the model may be asked; otherwise why not. */
const char *reason_not_to_ask(const struct settings *settings, const struct request *request);

/* Small talk with an empty template is silence, so its text is NULL. */
struct wording template_because(const struct request *request, const char *outcome);

/* `model_call` has ended, in whatever way. */
struct wording judge_reply(const struct model_call *model_call, const struct settings *settings,
                           const struct lexicon *lexicon, const struct request *request,
                           const struct prompt *prompt);
