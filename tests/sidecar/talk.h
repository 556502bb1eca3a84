/* Chat, presence and a scripted model, for the tests of dialogue. */
#pragma once

#include "tests/sidecar/society.h"
#include "tests/support/model_server.h"

/* A human of the bots' own faction. */
#define player(name) character_json(guid_of(name), name, 2, false)

/* A human's line, heard by the bots that are named with commas. Returns the event's id. */
uint64_t given_chat(int64_t at, const char *who, const char *channel, const char *text, const char *hearers);

/* Drains the feed and sees every request through, as `run --once` does. */
void converse_at(int64_t instant);

/* Ann's whisper to the bot, a second after the last one. Returns the reply, or "". */
const char *whisper(const char *bot_name, const char *text);

const char *reply_to(uint64_t event_id);

/* Starts the server, and sets model.url for this process and for `hearsay`. */
struct model_server *given_model(void);

/* The user and system parts of the latest chat call. */
const char *last_prompt(struct model_server *model);

/* A human stands in Fen Hollow with these characters, given as JSON with commas. */
void given_presence(int64_t at, const char *who, const char *near);

/* "A,B" as the JSON of those bots, with commas. */
const char *bots_json(const char *names_with_commas);

/* Opens the desk, and has it deliver a scene of the bots A, B and C for Ann at NOON. */
struct desk;
void begin_scene(struct desk *desk);
