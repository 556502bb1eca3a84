/* An order for the script: a row of hearsay_commands. */
#pragma once

#include "core/db/db.h"

enum command_kind {
    COMMAND_SAY,
    COMMAND_WHISPER,
    COMMAND_PARTY,
    COMMAND_ANNOUNCE,
    COMMAND_NOTICE,
    COMMAND_MAIL,
    COMMAND_YELL,
    COMMAND_GUILD,
    COMMAND_CHANNEL,   /* the subject names it */
    COMMAND_TOWNSFOLK, /* the subject is the speaker's entry */
    COMMAND_EMOTE,     /* the text of these two is a word from the script's list */
    COMMAND_ORDER,
    COMMAND_CHARTER, /* the text names a new guild, and the subject lists its members' guids */
};

struct command {
    enum command_kind kind;
    uint32_t speaker_guid, target_guid; /* 0 for none */
    const char *subject, *text;
    int64_t copper;
    uint32_t except_races; /* a mask of those whom an announcement is not for */
    uint64_t event_id;
    const char *act;    /* see batch_act */
    int64_t expires_at; /* NEVER for mail */
    const char *links;  /* see pipeline/links.h; may be NULL */
};

typedef LIST_OF(struct command) command_list;

enum { LONGEST_LINE = 255 }; /* bytes; also the limit of a mail's subject */
enum { MOST_NOTICE_LINES = 20 };

struct command mail_command(uint64_t event_id, uint32_t guid, const char *subject, const char *body);

/* Speech in a chat event's `channel`: only the kind and the subject are set. */
struct command command_in(const char *channel);

const char *command_kind_name(enum command_kind kind);

/* A name that is none gives a notice, which only its target sees. */
enum command_kind command_kind_named(const char *name);

/* In the order of their events, whichever handler made them. Speech that is too long for the game's chat
 * becomes several. */
MUST_CHECK int commands_store(struct db *db, struct arena *arena, command_list commands, int64_t now);
