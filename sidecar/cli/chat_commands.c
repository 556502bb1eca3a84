#include "knowledge/helpers/reply.h"
#include "knowledge/people/characters.h"
#include "pipeline/cli/output.h"
#include "pipeline/control.h"
#include "sidecar/cli/cli.h"
#include "sidecar/talk/views.h"
#include "sidecar/talk/writer.h"

#include <stdio.h>
#include <unistd.h>

/* A whispered conversation that leaves no trace: the player never really said these things. */
struct sitting {
    struct invocation *call;
    struct character bot, player;
    struct event line;
    struct conversation conversation;
    memory_list earlier; /* oldest first */
    struct writer writer;
};

static int take_seats(struct sitting *sitting)
{
    struct invocation *call = sitting->call;
    if (!cli_option(call, "as"))
        return errorf(-EINVAL, "say who is talking: hearsay chat NAME --as PLAYER");
    struct event *line = &sitting->line;
    *line = (struct event){.kind = "chat", .actor = &sitting->player};
    LIST_ADD(call->arena, line->values, (struct event_value){"channel", "whisper"});
    TRY(character_named(call->db, call->arena, cli_shift(call), &sitting->bot));
    TRY(character_named(call->db, call->arena, cli_option(call, "as"), &sitting->player));
    if (line->actor->guid == sitting->bot.guid)
        return errorf(-EPERM, "%s cannot be both the bot and the player", sitting->bot.name);
    sitting->bot.bot = true; /* an admin may try anyone's voice */
    TRY(last_known_place(call->db, call->arena, line->actor->guid, &line->place));
    line->place.is_given = true;
    sitting->conversation = conversation_new(persona_of(line->actor), persona_of(&sitting->bot));
    return 0;
}

static int word(struct sitting *sitting, struct draft **draft)
{
    struct invocation *call = sitting->call;
    struct batch batch = {.db = call->db, .arena = &(*draft)->arena, .settings = &call->settings};

    batch.world = world_cache_await(sitting->writer.world_cache);
    TRY(control_now(call->db, &batch.now));
    sitting->line.at = batch.now;
    if (!sitting->conversation.replies)
        sitting->conversation.replies = batch.now / SECOND;
    speaker_list speakers;
    TRY(speakers_load(batch.db, batch.arena, (character_list){&sitting->bot, 1, 1}, sitting->line.actor,
                      &speakers));
    TRY(reply_compose(&batch, (struct reply_to){&sitting->line, speakers.items, .is_owed = true},
                      &sitting->conversation, &(*draft)->request, &(struct question){0}));
    sitting->conversation.thread = arena_strdup(call->arena, sitting->conversation.thread);
    for (size_t i = sitting->earlier.count; i-- > 0;)
        LIST_ADD(batch.arena, (*draft)->unrecorded, sitting->earlier.items[i]);

    writer_begin(&sitting->writer, call->db, *draft, batch.now);
    while (!(*draft = writer_next(&sitting->writer, call->db, SECOND)))
        continue;
    return 0;
}

static int too_long(void)
{
    return errorf(-EBADMSG, "a line has at most %d characters", LONGEST_TEXT);
}

static int exchange(struct sitting *sitting, const char *typed, json_t *transcript)
{
    struct invocation *call = sitting->call;
    if (text_characters(typed) > LONGEST_TEXT)
        return too_long();
    AUTO_DRAFT struct draft *draft = draft_new();
    sitting->line.text = text_plain(call->arena, typed);
    TRY(word(sitting, &draft));

    const struct wording *wording = &draft->wording;
    struct memory memory = memory_of_line(call->arena, &sitting->line, &sitting->bot);
    memory.reply = text_plain(call->arena, wording->text ? wording->text : "");
    if (!draft->model_call.is_prompt_refused)
        LIST_ADD(call->arena, sitting->earlier, memory);
    json_array_append_new(
        transcript, json_pack("{s:s, s:s, s:s, s:b, s:s?, s:s?}", "heard", sitting->line.text, "answer",
                              memory.reply, "purpose", purpose_name(draft->request.purpose), "by_model",
                              wording->by_model, "outcome", wording->outcome, "rejected", wording->rejected));
    if (call->json)
        return 0;
    printf("%s: %s\n", text_plain(call->arena, sitting->bot.name), memory.reply);
    fflush(stdout);
    if (!wording->by_model && *call->settings.model_url && draft->request.purpose != PURPOSE_UNKNOWN)
        fprintf(stderr, "  (from a template; %s)\n", text_plain(call->arena, wording->outcome));
    return 0;
}

static int converse(struct sitting *sitting, json_t *transcript)
{
    /* Room for characters of four bytes and a line's end. Only a longer line fills it. */
    char typed[4 * (size_t)LONGEST_TEXT + sizeof "\r\n" + 1], *last = &typed[sizeof typed - 1];
    for (;;) {
        if (isatty(STDIN_FILENO))
            fprintf(stderr, "%s: ", text_plain(sitting->call->arena, sitting->line.actor->name));
        *last = '\n';
        if (!fgets(typed, sizeof typed, stdin))
            return 0;
        if (!*last)
            return too_long();
        if (text_words(typed))
            TRY(exchange(sitting, text_trim(typed), transcript));
    }
}

static int hold_sitting(struct sitting *sitting, struct world_cache *world_cache)
{
    struct invocation *call = sitting->call;
    AUTO_JSON json_t *transcript = json_array();
    TRY(take_seats(sitting));
    TRY(writer_open(&call->settings, world_cache, &sitting->writer));
    TRY(call->argument_count ? exchange(sitting, cli_phrase(call), transcript)
                             : converse(sitting, transcript));
    if (call->json)
        print_json(call->argument_count ? json_array_get(transcript, 0) : transcript);
    return 0;
}

static int chat(struct invocation *call)
{
    AUTO_WORLD_CACHE struct world_cache *world_cache = world_cache_new(&call->settings);
    struct sitting sitting = {.call = call};
    int r = hold_sitting(&sitting, world_cache);
    writer_close(&sitting.writer);
    return r;
}

/* The table has no column for it, so it stands where the words would. */
static void show_drop(struct arena *arena, json_t *line)
{
    const char *why = json_string_value(json_object_get(line, "dropped"));
    const char *said = json_string_value(json_object_get(line, "said"));
    if (why && !said)
        json_object_del(line, "outcome");
    if (why)
        json_object_set_new(line, "said",
                            json_string(said ? arena_printf(arena, "%s (the rest was dropped: %s)", said, why)
                                             : arena_printf(arena, "(dropped: %s)", why)));
}

static int describe_for_table(const struct catalog *catalog, id_list ids, json_t **lines)
{
    AUTO_ARENA struct arena arena = {0};
    TRY(dialogue_describe(catalog, ids, lines));
    for (size_t i = 0; i < json_array_size(*lines); i++)
        show_drop(&arena, json_array_get(*lines, i));
    return 0;
}

static int list(struct invocation *call)
{
    static const struct column columns[] = {{"WHEN (UTC)", "created_at", AS_TIME},
                                            {"KIND", "kind", AS_IS},
                                            {"BY", "speakers", AS_IS},
                                            {"TO", "listener", AS_IS},
                                            {"MS", "latency_ms", AS_IS},
                                            {"TEMPLATE BECAUSE", "outcome", AS_IS},
                                            {"SAID", "said", AS_IS},
                                            {0}};
    struct view view;
    TRY(cli_view(call, 20, &view));
    AUTO_CATALOG struct catalog lines = {0};
    TRY(dialogue_list(call->db, view, &lines));
    if (!call->json)
        lines.describe = describe_for_table;
    return print_catalog(call, &lines, columns, "No bot has spoken yet.");
}

const struct cli_command chat_commands[] = {
    {"chat", "NAME [LINE...]",
     "Talk to a bot, as the player named with --as. With no LINE, lines are read until Ctrl-D.",
     PARAMS({"as", PARAM_TEXT, "PLAYER", "the character who is talking"}), NEEDS_SCHEMA, chat,
     .about = "Talk to a bot from the terminal", .section = "Talking",
     .examples = EXAMPLES({"Brom --as Ada", "Hold a conversation, which leaves no trace"},
                          {"Brom 'how was the hunt?' --as Ada", "Say one line"})},
    {"dialogue list", "", "List what bots have said lately, and why the model did not word it.",
     PARAMS(LIMIT_OPTION), NEEDS_SCHEMA, list, .about = "What bots have said", .section = "Talking",
     .examples = EXAMPLES({"--limit 50", "See how often the model's wording is used"})},
    {0},
};
