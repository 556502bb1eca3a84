/* A notice of several lines to the human of a `command` or `login` event. */
#pragma once

#include "handlers/handler.h"
#include "knowledge/language/lines.h"
#include "knowledge/people/players.h"

struct notice {
    struct batch *batch;
    const struct event *cause;
    struct player *reader;
    const char *subject; /* for the script; may be NULL */
    LIST_OF(const char *) lines;
};

#define NO_SLOTS SLOTS({0})

/* Whether a notice about it would still be in time. */
bool is_fresh(const struct batch *batch, const struct event *event);

const char *notice_words(const struct notice *notice, const char *topic, const struct slot *slots);
void notice_add(struct notice *notice, const char *topic, const struct slot *slots);

/* Values for slots. */
const char *notice_number(const struct notice *notice, int64_t number);
const char *notice_time_since(const struct notice *notice, int64_t instant);

/* Nothing is sent without a line, or too late. */
void notice_send(struct notice *notice);
