#include "sidecar/talk/request_queue.h"

#include "core/heap.h"
#include "core/random.h"
#include "knowledge/answers/conversation.h"
#include "knowledge/people/players.h"
#include "knowledge/people/presence.h"
#include "pipeline/control.h"
#include "pipeline/links.h"
#include "sidecar/talk/director/cooldowns.h"
#include "sidecar/talk/director/presence.h"

#include <inttypes.h>
#include <stdio.h>
#include <utlist.h>
#include <xxhash.h>

#define ECHO_TIME (10 * MINUTE)

static void drop_cue(struct request_queue *queue, struct cue *cue)
{
    LL_DELETE(queue->cues, cue);
    free(cue);
}

void request_queue_close(struct request_queue *queue)
{
    for (struct cue *cue = queue->cues, *next; cue; cue = next) {
        next = cue->next;
        free(cue);
    }
    queue->cues = NULL;
    writer_close(&queue->writer);
}

bool request_queue_has_scene(const struct request_queue *queue)
{
    for (const struct draft *draft = queue->writer.drafts; draft; draft = draft->next)
        if (draft->request.purpose == PURPOSE_SCENE)
            return true;
    return false;
}

int request_queue_collect(struct request_queue *queue, struct db *db, int64_t now)
{
    AUTO_ARENA struct arena arena = {0};
    id_list in_hand = {0}, pending;
    for (const struct draft *draft = queue->writer.drafts; draft; draft = draft->next)
        LIST_ADD(&arena, in_hand, draft->request.id);
    TRY(requests_pending(db, &arena, in_hand, &pending));
    FOR_EACH (id, pending) {
        AUTO_DRAFT struct draft *draft = draft_new();
        TRY(request_load(db, &draft->arena, *id, &draft->request));
        if (queue->is_last_round && draft->request.purpose == PURPOSE_WARM)
            draft->request.deadline = now;
        writer_begin(&queue->writer, db, draft, now);
        draft = NULL;
    }
    return (int)pending.count;
}

/* One command for each speech of a scene, and one for anything else. */
static command_list commands_for(struct draft *draft)
{
    const struct request *request = &draft->request;
    struct command command = request->command;
    command_list commands = {0};
    if (!draft->wording.text || !*draft->wording.text || request->purpose == PURPOSE_WARM)
        return commands;
    if (request->purpose != PURPOSE_SCENE) {
        command.text = draft->wording.text;
        LIST_ADD(&draft->arena, commands, command);
        return commands;
    }
    string_list speeches = speeches_of(&draft->arena, draft->wording.text);
    /* The script keeps these bots from walking off before their turn. */
    if (command.kind == COMMAND_SAY) {
        command.subject = "scene";
        FOR_EACH (bot, request->cast)
            command.subject = arena_printf(&draft->arena, "%s %" PRIu32, command.subject, bot->guid);
    }
    for (size_t i = 0; i < MIN(speeches.count, request->cast.count); i++) {
        command.text = speeches.items[i];
        command.speaker_guid = request->cast.items[i].guid;
        LIST_ADD(&draft->arena, commands, command);
    }
    return commands;
}

/* A model gives different characters the same sentence. The first to say it keeps it for a while. */
static int is_echo(const struct cooldowns *cooldowns, struct draft *draft)
{
    command_list commands = commands_for(draft);
    FOR_EACH (command, commands) {
        const char *key = text_key(&draft->arena, command->text);
        uint64_t line = XXH64(key, strlen(key), 0), own_line = random_mix(line, command->speaker_guid);
        int said = cooldown_count(cooldowns, COOLDOWN_LINE, line);
        TRY(said);
        int said_by_them = said ? cooldown_count(cooldowns, COOLDOWN_LINE, own_line) : 1;
        if (said_by_them <= 0)
            return said_by_them < 0 ? said_by_them : 1;
        TRY(cooldown_start(cooldowns, COOLDOWN_LINE, line, ECHO_TIME));
        TRY(cooldown_start(cooldowns, COOLDOWN_LINE, own_line, ECHO_TIME));
    }
    return 0;
}

static void add_cue(struct request_queue *queue, uint64_t request_id, int turn, struct command command,
                    int64_t at)
{
    struct cue *cue = must_allocate(1, sizeof *cue + strlen(command.text) + 1);
    memcpy(cue->text, command.text, strlen(command.text) + 1);
    snprintf(cue->subject, sizeof cue->subject, "%s", command.subject);
    cue->at = at;
    cue->request_id = request_id;
    cue->turn = turn;
    cue->command = (struct command){.kind = command.kind,
                                    .speaker_guid = command.speaker_guid,
                                    .target_guid = command.target_guid,
                                    .subject = cue->subject,
                                    .text = cue->text,
                                    .expires_at = at + queue->writer.settings->feed_speech_expiry};
    LL_APPEND(queue->cues, cue);
}

/* A line to a party, a guild or a channel carries beyond earshot, to those who may have asked for quiet since
 * it was made. */
static int spare_the_newly_quiet(struct db *db, struct arena *arena, struct command *line)
{
    if (line->kind != COMMAND_PARTY && line->kind != COMMAND_GUILD && line->kind != COMMAND_CHANNEL)
        return 0;
    id_list quiet;
    TRY(players_quiet(db, arena, &quiet));
    struct text links = {.arena = arena};
    FOR_EACH (persona, quiet)
        if (!links_have_exception(line->links, guid_of_persona(*persona)))
            links_add_exception(&links, guid_of_persona(*persona));
    if (links.length)
        line->links = arena_printf(arena, "%s%s", links.bytes, line->links ? line->links : "");
    return 0;
}

/* Inside a transaction. Leaves in `later` what is not to be said yet. */
static int deliver(struct request_queue *queue, struct db *db, struct draft *draft, int64_t now,
                   command_list *later)
{
    const struct request *request = &draft->request;
    struct cooldowns cooldowns = {db, queue->writer.expiring, queue->writer.settings, now};
    int echo = draft->wording.by_model ? is_echo(&cooldowns, draft) : 0;
    TRY(echo);
    if (echo) {
        const char *rejected = draft->wording.text;
        draft->wording = template_because(request, "rejected: another bot has just said that");
        draft->wording.rejected = rejected;
    }
    if (request->command.expires_at != NEVER && request->command.expires_at <= now)
        draft->wording = (struct wording){.outcome = "too late to be said"};
    int is_unwanted = request->purpose == PURPOSE_SCENE
                          ? is_heard_by_the_quiet(db, queue->writer.settings, now, &request->command)
                          : 0;
    TRY(is_unwanted);
    if (is_unwanted)
        draft->wording = (struct wording){.outcome = "a player has asked for quiet"};

    command_list commands = commands_for(draft);
    if (commands.count > 1 && !queue->is_last_round) {
        *later = (command_list){commands.items + 1, commands.count - 1, 0};
        commands.count = 1;
        draft->wording.text = commands.items[0].text;
    }
    int is_ours = request_finish(db, &draft->arena, request, draft->wording, now);
    if (is_ours <= 0 || !commands.count) {
        later->count = 0;
        return is_ours;
    }
    if (request->purpose == PURPOSE_SCENE)
        TRY(spare_the_newly_quiet(db, &draft->arena, commands.items));
    if (request->heard && request->cast.count)
        TRY(conversation_note_reply(db, persona_of(&request->listener), persona_of(request->cast.items),
                                    now));
    return commands_store(db, &draft->arena, commands, now);
}

int request_queue_deliver(struct request_queue *queue, struct db *db, int64_t milliseconds)
{
    AUTO_DRAFT struct draft *draft = writer_next(&queue->writer, db, milliseconds);
    if (!draft)
        return 0;
    int64_t now;
    command_list later = {0};
    TRY(control_now(db, &now));
    TRY(db_begin(db));
    TRY(db_end(db, deliver(queue, db, draft, now, &later)));
    FOR_EACH (command, later)
        add_cue(queue, draft->request.id, (int)(command - later.items) + 1, *command,
                now += queue->writer.settings->director_pace);
    return 0;
}

int request_queue_hurry(struct request_queue *queue, struct db *db)
{
    int64_t now;
    TRY(control_now(db, &now));
    for (struct cue *cue = queue->cues; cue; cue = cue->next)
        cue->at = now;
    return request_queue_send_cues(queue, db, now);
}

/* Inside a transaction. A speech follows only those before it, so a scene that has lost one ends there. */
static int send_cue(struct db *db, struct cue *cue, int64_t now)
{
    AUTO_ARENA struct arena arena = {0};
    int is_next = db_exec(db,
                          "UPDATE hearsay_requests SET said = CONCAT(said, ?, ?)"
                          " WHERE id = ? AND LENGTH(said) - LENGTH(REPLACE(said, ?, '')) + 1 = ?",
                          "\n", cue->command.text, cue->request_id, "\n", cue->turn);
    return is_next <= 0 ? is_next : commands_store(db, &arena, (command_list){&cue->command, 1, 1}, now);
}

static int play_cue(const struct request_queue *queue, struct db *db, struct cue *cue, int64_t now)
{
    int is_unwanted = is_heard_by_the_quiet(db, queue->writer.settings, now, &cue->command);
    if (is_unwanted)
        return is_unwanted;
    presence_rows listener;
    AUTO_ARENA struct arena arena = {0};
    TRY(presence_rows_load(db, &arena, cue->command.target_guid, now, &listener));
    if (listener.count && listener.items[0].combat_at > cue->at - queue->writer.settings->director_pace)
        return 0; /* a fight has broken the scene off */
    /* One that has expired is stored too: the script drops it, and so it is on record as not said. */
    TRY(db_begin(db));
    return db_end(db, send_cue(db, cue, now));
}

int request_queue_send_cues(struct request_queue *queue, struct db *db, int64_t now)
{
    for (struct cue *cue = queue->cues, *next; cue; cue = next) {
        next = cue->next;
        if (cue->at > now)
            continue;
        int r = play_cue(queue, db, cue, now);
        drop_cue(queue, cue); /* even after an error, since the line may have been stored */
        TRY(r);
    }
    return 0;
}
