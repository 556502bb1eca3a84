/* A notice of several lines to the human of a `command` or `login` event. */
#pragma once

#include "knowledge/language/lines.h"
#include "knowledge/people/players.h"
#include "pipeline/handler.h"

struct notice_line {
    const char *text;
    int rank;
    size_t place;
};

struct notice {
    struct batch *batch;
    const struct event *cause;
    struct player *reader;
    const char *subject; /* for the script; may be NULL */
    const char *links;   /* see pipeline/links.h; may be NULL */
    int rank;            /* of the lines that are added next; the lowest come first */
    size_t most_lines;   /* the rest is cut; 0 for no limit */
    LIST_OF(struct notice_line) lines;
};

const char *notice_words(const struct notice *notice, const char *topic, const struct slot *slots);
void notice_add(struct notice *notice, const char *topic, const struct slot *slots);

void notice_add_text(struct notice *notice, const char *text);
/* For a list in a notice: it shows so many rows, and then says how many more there are. */
enum { NOTICE_ROWS = 5 };
void notice_add_remainder(struct notice *notice, size_t rows);
/* Adds the line, and returns 0 for a `tell` to return. */
int notice_only(struct notice *notice, const char *topic);

/* Values for slots. */
const char *notice_number(const struct notice *notice, int64_t number);
const char *notice_time_since(const struct notice *notice, int64_t instant);

/* Nothing is sent without a line, or too late. */
void notice_send(struct notice *notice);
