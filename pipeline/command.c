#include "pipeline/command.h"

#include "core/clock.h"
#include "core/db/bulk.h"
#include "core/string_list.h"
#include "pipeline/chat_lines.h"

static const char *const kind_names[] = {
    [COMMAND_SAY] = "say",         [COMMAND_WHISPER] = "whisper",
    [COMMAND_PARTY] = "party",     [COMMAND_ANNOUNCE] = "announce",
    [COMMAND_NOTICE] = "notice",   [COMMAND_MAIL] = "mail",
    [COMMAND_YELL] = "yell",       [COMMAND_GUILD] = "guild",
    [COMMAND_CHANNEL] = "channel", [COMMAND_TOWNSFOLK] = "townsfolk",
    [COMMAND_EMOTE] = "emote",     [COMMAND_ORDER] = "order",
    [COMMAND_CHARTER] = "charter",
};

struct command mail_command(uint64_t event_id, uint32_t guid, const char *subject, const char *body)
{
    return (struct command){.kind = COMMAND_MAIL,
                            .target_guid = guid,
                            .subject = subject,
                            .text = body,
                            .event_id = event_id,
                            .expires_at = NEVER};
}

struct command command_in(const char *channel)
{
    return IS_ONE_OF(channel, "general", "trade", "lfg", "battleground")
               ? (struct command){.kind = COMMAND_CHANNEL, .subject = channel}
               : (struct command){.kind = command_kind_named(channel)};
}

const char *command_kind_name(enum command_kind kind)
{
    return kind_names[kind];
}

enum command_kind command_kind_named(const char *name)
{
    for (size_t kind = 0; kind < COUNT_OF(kind_names); kind++)
        if (text_equal(name, kind_names[kind]))
            return (enum command_kind)kind;
    return COMMAND_NOTICE;
}

/* Ties keep their places in the list, which qsort alone does not promise. */
static int by_event(const void *left, const void *right)
{
    const struct command *a = *(const struct command *const *)left;
    const struct command *b = *(const struct command *const *)right;
    return a->event_id != b->event_id ? COMPARE(a->event_id, b->event_id) : COMPARE(a, b);
}

static const char *one_line(struct arena *arena, const char *text)
{
    return text ? text_cut(arena_strdup(arena, text), LONGEST_LINE) : NULL;
}

static const char *notice_lines(struct arena *arena, const struct command *command)
{
    struct text text = {.arena = arena};
    size_t count = 0;
    for (char *rest = arena_strdup(arena, command->text); rest;) {
        string_list lines = chat_lines(arena, strsep(&rest, "\n"), command->links);
        for (size_t i = 0; i < lines.count && count < MOST_NOTICE_LINES; i++)
            text_addf(&text, "%s%s", count++ ? "\n" : "", lines.items[i]);
    }
    return text_string(&text);
}

/* One for each row that the command becomes. */
static string_list fitted_texts(struct arena *arena, const struct command *command)
{
    enum command_kind kind = command->kind;
    if (command->text && kind != COMMAND_NOTICE && kind != COMMAND_MAIL && kind < COMMAND_EMOTE)
        return chat_lines(arena, command->text, command->links);
    string_list texts = {0};
    LIST_ADD(arena, texts,
             kind == COMMAND_NOTICE ? notice_lines(arena, command)
             : kind == COMMAND_MAIL ? command->text
                                    : one_line(arena, command->text));
    return texts;
}

int commands_store(struct db *db, struct arena *arena, command_list commands, int64_t now)
{
    LIST_OF(const struct command *) ordered = {0};
    FOR_EACH (command, commands)
        LIST_ADD(arena, ordered, command);
    LIST_SORT(ordered, by_event);

    struct bulk rows =
        bulk_new(db, arena,
                 "INSERT INTO hearsay_commands (kind, speaker_guid, target_guid, subject, text,"
                 " copper, event_id, expires_at, created_at, target_born, act, links) VALUES ?");
    FOR_EACH (item, ordered) {
        const struct command *command = *item;
        string_list texts = fitted_texts(arena, command);
        struct sql born = sql_new(db, arena);
        if (command->kind == COMMAND_MAIL)
            sql_add(&born, "(SELECT NULLIF(born, 0) FROM hearsay_characters WHERE guid = ?)",
                    command->target_guid);
        else
            sql_add(&born, "NULL");
        FOR_EACH (text, texts)
            bulk_add(&rows, kind_names[command->kind], db_id(command->speaker_guid),
                     db_id(command->target_guid), one_line(arena, command->subject), *text, command->copper,
                     db_id(command->event_id), db_time(command->expires_at), db_time(now), born,
                     text == texts.items ? command->act : NULL, command->links);
    }
    return bulk_finish(&rows);
}
