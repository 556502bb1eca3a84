#include "sidecar/talk/writer.h"

#include "core/heap.h"
#include "knowledge/helpers/occasion.h"
#include "sidecar/talk/allowance.h"
#include "sidecar/talk/second_opinion.h"

#include <stdio.h>
#include <utlist.h>

enum { STORIES_RECALLED = 3, EMBEDDED_AT_ONCE = 32, EXCHANGES_SHOWN = 3 };

/* A line that is older than this belongs to an earlier conversation. */
#define CONVERSATION_SPAN (10 * MINUTE)

/* Recall by meaning is not worth a long wait; keywords will do. */
#define EMBEDDING_PATIENCE (3 * SECOND)

int writer_open(const struct settings *settings, struct world_cache *world_cache, struct writer *writer)
{
    *writer = (struct writer){.settings = settings, .world_cache = world_cache};
    TRY(expiring_open(settings->redis_url, &writer->expiring));
    return scheduler_open(settings, writer->expiring, &writer->scheduler);
}

void writer_close(struct writer *writer)
{
    scheduler_close(&writer->scheduler);
    expiring_close(&writer->expiring);
    for (struct draft *draft = writer->drafts, *next; draft; draft = next) {
        next = draft->next;
        draft_free(&draft);
    }
    arena_reset(&writer->arena);
    *writer = (struct writer){0};
}

struct draft *draft_new(void)
{
    return must_allocate(1, sizeof(struct draft));
}

void draft_free(struct draft **draft)
{
    if (*draft)
        arena_reset(&(*draft)->arena);
    free(*draft);
    *draft = NULL;
}

static void finish(struct draft *draft, struct wording wording)
{
    draft->wording = wording;
    draft->stage = DRAFT_FINISHED;
}

static void give_up(struct draft *draft)
{
    finish(draft, template_because(&draft->request, arena_strdup(&draft->arena, error_message())));
}

static void on_end(struct model_call *model_call)
{
    struct draft *draft = model_call->owner;
    draft->stage = model_call->kind == CALL_EMBED ? DRAFT_EMBEDDED : DRAFT_WORDED;
}

static bool is_awaited(const struct request *request)
{
    return request->purpose <= PURPOSE_TALK;
}

static int send_call(struct draft *draft, struct db *db, struct model_call model_call)
{
    struct writer *writer = draft->writer;
    if (scheduler_is_metered(writer->scheduler, &model_call))
        TRY(allowance_spend(db, writer->settings, is_awaited(&draft->request), draft->now));
    model_call.arena = &draft->arena;
    model_call.player = is_awaited(&draft->request) ? persona_of(&draft->request.listener) : 0;
    model_call.on_end = on_end;
    model_call.owner = draft;
    draft->model_call = model_call;
    draft->stage = DRAFT_WAITING;
    scheduler_submit(writer->scheduler, &draft->model_call);
    return 0;
}

static struct company audience_of(const struct request *request)
{
    return (struct company){.alone =
                                request->command.kind == COMMAND_WHISPER ? persona_of(&request->listener) : 0,
                            .is_party = request->command.kind == COMMAND_PARTY};
}

static recollections allowed_memories(struct draft *draft)
{
    return may_recall(&draft->arena, draft->memories, persona_of(draft->request.cast.items),
                      audience_of(&draft->request));
}

/* Moves the last lines into the background's conversation, and returns the other memories. */
static recollections set_conversation_apart(struct draft *draft)
{
    recollections allowed = allowed_memories(draft), latest = {0}, others = {0};
    size_t most = draft->request.heard
                      ? MIN((size_t)EXCHANGES_SHOWN, (size_t)draft->writer->settings->memory_recalled)
                      : 0;
    FOR_EACH (memory, allowed)
        if (latest.count < most && (*memory)->kind != MEMORY_DEED &&
            draft->now - (*memory)->at < CONVERSATION_SPAN)
            LIST_ADD(&draft->arena, latest, *memory);
        else
            LIST_ADD(&draft->arena, others, *memory);
    while (latest.count)
        LIST_ADD(&draft->arena, draft->background.conversation, latest.items[--latest.count]);
    return others;
}

static const char *reminder_in(const struct request *request)
{
    return request->heard ? request->heard : request->occasion;
}

static int ask_for_wording(struct draft *draft, struct db *db, struct vector meaning)
{
    const struct settings *settings = draft->writer->settings;
    if (draft->memories.count)
        draft->background.memories =
            recall_memories(&draft->arena, set_conversation_apart(draft),
                            (struct reminder){reminder_in(&draft->request), meaning, draft->now},
                            (size_t)settings->memory_recalled);
    draft->prompt = prompt_for(&draft->arena, settings, &draft->request, &draft->background);
    struct model_call model_call = call_for(&draft->prompt);
    model_call.deadline = draft->deadline;
    return send_call(draft, db, model_call);
}

/* The player's line goes first, and with it the memories that have no vector yet. */
static int ask_for_embeddings(struct draft *draft, struct db *db, recollections memories)
{
    struct model_call model_call = {.kind = CALL_EMBED,
                                    .deadline = MIN(draft->deadline, clock_monotonic() + EMBEDDING_PATIENCE)};
    LIST_ADD(&draft->arena, model_call.inputs, draft->request.heard);
    FOR_EACH (allowed, memories) {
        struct memory *memory = &draft->memories.items[*allowed - draft->memories.items];
        if (!memory->embedding.count && draft->unembedded.count < EMBEDDED_AT_ONCE) {
            LIST_ADD(&draft->arena, draft->unembedded, memory);
            LIST_ADD(&draft->arena, model_call.inputs, memory->text);
        }
    }
    return send_call(draft, db, model_call);
}

static int take_embeddings(struct draft *draft, struct db *db)
{
    if (draft->model_call.end != CALL_DONE)
        return ask_for_wording(draft, db, (struct vector){0});
    const struct vector *vectors = draft->model_call.vectors.items;
    for (size_t i = 0; i < draft->unembedded.count; i++)
        draft->unembedded.items[i]->embedding = vectors[1 + i];
    TRY(memories_keep_embeddings(db, &draft->arena, draft->unembedded,
                                 draft->writer->settings->model_embed_name));
    return ask_for_wording(draft, db, vectors[0]);
}

/* Only those that bear on the line, since a small model brings up whatever it is given. */
static int call_up_stories(struct draft *draft, struct db *db)
{
    const struct request *request = &draft->request;
    struct batch batch = {db, &draft->arena, draft->writer->settings, .now = draft->now};
    struct occasion occasion = {FOR_PROMPT, &batch, &request->listener, request->cast.items,
                                .company = audience_of(request)};
    TRY(occasion_gather(&occasion));
    string_list stories = recall_stories(&draft->arena, occasion.stories, request->heard, STORIES_RECALLED);
    FOR_EACH (story, stories)
        if (keyword_relevance(&draft->arena, request->heard, *story) > 0)
            LIST_ADD(&draft->arena, draft->background.stories, *story);
    return 0;
}

static bool tells_a_deed(const struct draft *draft)
{
    FOR_EACH (memory, draft->memories)
        if (memory->kind == MEMORY_DEED && strstr(draft->request.command.text, memory->text))
            return true;
    return false;
}

/* The script drops a line whose speaker has gone, and records that on the command. */
static int forget_dropped_replies(struct draft *draft, struct db *db, memory_list memories)
{
    id_list answered = {0};
    struct rows dropped = {0};
    FOR_EACH (memory, memories)
        if (memory->reply)
            LIST_ADD(&draft->arena, answered, memory->event_id);
    if (answered.count)
        TRY(db_query(db, &draft->arena, &dropped,
                     "SELECT event_id FROM hearsay_commands FORCE INDEX (by_state)"
                     " WHERE state = 'dropped' AND speaker_guid = ? AND event_id IN (?)",
                     draft->request.cast.items[0].guid, answered));
    FOR_EACH (row, dropped)
        FOR_EACH (memory, memories)
            if (memory->event_id == row_uint(row, 0))
                memory->reply = NULL;
    return 0;
}

static int call_to_mind(struct draft *draft, struct db *db)
{
    const struct settings *settings = draft->writer->settings;
    const struct request *request = &draft->request;
    uint64_t speaker = persona_of(request->cast.items);
    memory_list recorded = {0};
    if (settings->memory_enabled)
        TRY(memories_of(db, &draft->arena, speaker, persona_of(&request->listener),
                        settings->model_embed_name, &recorded));
    TRY(forget_dropped_replies(draft, db, recorded));
    FOR_EACH (memory, draft->unrecorded)
        LIST_ADD(&draft->arena, draft->memories, *memory);
    /* The table already has the line that is being answered, and perhaps later ones. */
    FOR_EACH (memory, recorded)
        if (!memory->is_withheld && (request->heard || memory->kind == MEMORY_DEED) &&
            (!request->command.event_id || memory->event_id < request->command.event_id))
            LIST_ADD(&draft->arena, draft->memories, *memory);
    return 0;
}

static int begin(struct draft *draft, struct db *db)
{
    const struct settings *settings = draft->writer->settings;
    const struct request *request = &draft->request;
    const char *reason = reason_not_to_ask(settings, request);
    if (reason || request->deadline <= draft->now)
        return errorf(-ECANCELED, "%s", reason ? reason : "the deadline had passed");
    if (request->purpose == PURPOSE_WARM)
        return send_call(draft, db, (struct model_call){.kind = CALL_WARM, .deadline = draft->deadline});

    if (request->purpose == PURPOSE_UNKNOWN) {
        struct model_call model_call = second_opinion_call(&draft->arena, request);
        model_call.deadline = draft->deadline;
        return send_call(draft, db, model_call);
    }
    enum task task = task_for(request);
    if (task != TASK_REPORT)
        TRY(identity_load(db, &draft->arena, request->cast.items, &draft->background.identity));
    for (size_t i = 1; i < request->cast.count; i++) {
        struct identity identity;
        TRY(identity_load(db, &draft->arena, &request->cast.items[i], &identity));
        LIST_ADD(&draft->arena, draft->background.others, identity);
    }
    if (task == TASK_REPORT || task == TASK_REMARK || task == TASK_SCENE || !reminder_in(request))
        return ask_for_wording(draft, db, (struct vector){0});
    TRY(call_to_mind(draft, db));
    if (!request->heard)
        return ask_for_wording(draft, db, (struct vector){0});
    if (tells_a_deed(draft))
        return errorf(-ECANCELED, AS_WRITTEN_OUTCOME);
    TRY(call_up_stories(draft, db));
    recollections memories = allowed_memories(draft);
    bool must_choose = settings->memory_recalled && memories.count > (size_t)settings->memory_recalled;
    return must_choose && *settings->model_embed_name ? ask_for_embeddings(draft, db, memories)
                                                      : ask_for_wording(draft, db, (struct vector){0});
}

void writer_begin(struct writer *writer, struct db *db, struct draft *draft, int64_t now)
{
    draft->writer = writer;
    draft->now = now;
    draft->deadline = clock_monotonic() + MAX(draft->request.deadline - now, 0);
    DL_APPEND(writer->drafts, draft);
    if (begin(draft, db) < 0)
        give_up(draft);
}

static const struct lexicon *lexicon_for(struct writer *writer, const struct world *world)
{
    if (!writer->lexicon || world != writer->lexicon_world) {
        arena_reset(&writer->arena);
        writer->lexicon = lexicon_new(&writer->arena, world);
        writer->lexicon_world = world;
    }
    return writer->lexicon;
}

void writer_prepare(struct writer *writer)
{
    const struct world *world = writer->world_cache ? world_cache_peek(writer->world_cache) : NULL;
    if (*writer->settings->model_url)
        lexicon_for(writer, world);
}

static struct wording take_second_opinion(struct draft *draft)
{
    const struct model_call *model_call = &draft->model_call;
    if (model_call->end != CALL_DONE)
        return template_because(&draft->request, model_call->fault);
    const struct alternative *alternative = second_opinion_of(&draft->request, model_call->text);
    if (!alternative)
        return template_because(&draft->request, "no rows, and the model picked no look-up");
    draft->request.command.links = alternative->links;
    return (struct wording){
        alternative->text,
        .outcome = arena_printf(&draft->arena, "the model picked the look-up %s", alternative->lookup)};
}

static void judge(struct draft *draft)
{
    const struct model_call *model_call = &draft->model_call;
    struct writer *writer = draft->writer;
    if (model_call->end == CALL_DONE || model_call->end == CALL_UNUSABLE)
        *writer->outage = '\0';
    else if (model_call->end == CALL_FAILED || scheduler_outage(writer->scheduler))
        snprintf(writer->outage, sizeof writer->outage, "%s",
                 event_error_text(&draft->arena, model_call->fault));

    if (model_call->kind == CALL_WARM)
        finish(draft, template_because(&draft->request, model_call->end == CALL_DONE ? "the model is loaded"
                                                                                     : model_call->fault));
    else if (draft->request.purpose == PURPOSE_UNKNOWN)
        finish(draft, take_second_opinion(draft));
    else
        finish(draft,
               judge_reply(
                   model_call, writer->settings,
                   lexicon_for(writer, writer->world_cache ? world_cache_await(writer->world_cache) : NULL),
                   &draft->request, &draft->prompt));
}

static void suspect(struct draft *draft, recollections memories)
{
    FOR_EACH (memory, memories)
        if (!(*memory)->is_accepted)
            LIST_ADD(&draft->arena, draft->suspects, (*memory)->event_id);
}

/* What a refused prompt recalled may be to blame, so the line is asked for again without it. */
static int ask_without_recall(struct draft *draft, struct db *db)
{
    suspect(draft, draft->background.conversation);
    suspect(draft, draft->background.memories);
    draft->memories = (memory_list){0};
    draft->background = (struct background){.identity = draft->background.identity};
    return ask_for_wording(draft, db, (struct vector){0});
}

static int take_wording(struct draft *draft, struct db *db)
{
    struct request *request = &draft->request;
    bool is_refused = draft->model_call.is_prompt_refused;
    const struct background *recalled = &draft->background;
    if (is_refused && (recalled->conversation.count || recalled->memories.count || recalled->stories.count))
        return ask_without_recall(draft, db);
    if (request->heard && (is_refused || draft->model_call.end == CALL_DONE))
        TRY(memories_withhold(db, persona_of(request->cast.items), persona_of(&request->listener),
                              is_refused ? (id_list){&request->command.event_id, 1, 1} : draft->suspects));
    judge(draft);
    return 0;
}

static bool would_overtake(const struct writer *writer, const struct draft *reply)
{
    const struct command *own = &reply->request.command;
    for (const struct draft *earlier = writer->drafts; reply->request.heard && earlier != reply;
         earlier = earlier->next) {
        const struct command *other = &earlier->request.command;
        if (earlier->request.heard && other->speaker_guid == own->speaker_guid &&
            other->target_guid == own->target_guid)
            return true;
    }
    return false;
}

static struct draft *take_finished(struct writer *writer, struct db *db)
{
    for (struct draft *draft = writer->drafts; draft; draft = draft->next) {
        if (draft->stage == DRAFT_EMBEDDED && take_embeddings(draft, db) < 0)
            give_up(draft);
        if (draft->stage == DRAFT_WORDED && take_wording(draft, db) < 0)
            give_up(draft);
        if (draft->stage == DRAFT_FINISHED && !would_overtake(writer, draft)) {
            DL_DELETE(writer->drafts, draft);
            return draft;
        }
    }
    return NULL;
}

struct draft *writer_next(struct writer *writer, struct db *db, int64_t milliseconds)
{
    struct draft *draft = take_finished(writer, db);
    scheduler_run(writer->scheduler, draft ? 0 : milliseconds);
    return draft ? draft : take_finished(writer, db);
}
