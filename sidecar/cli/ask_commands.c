#include "knowledge/helpers/asking.h"
#include "knowledge/people/characters.h"
#include "pipeline/cli/output.h"
#include "pipeline/control.h"
#include "pipeline/handler.h"
#include "sidecar/cli/cli.h"

#include <stdio.h>

static int read_inquiry(struct invocation *call, struct inquiry *inquiry)
{
    TRY(character_named(call->db, call->arena, cli_shift(call), &inquiry->asker));
    struct place place;
    TRY(last_known_place(call->db, call->arena, inquiry->asker.guid, &place));
    inquiry->spot = spot_of(call->arena, &place);
    if (cli_option(call, "speaker")) {
        struct character speaker;
        TRY(character_named(call->db, call->arena, cli_option(call, "speaker"), &speaker));
        inquiry->speaker = persona_of(&speaker);
    }
    const char *line = cli_phrase(call);
    if (strlen(line) > LONGEST_QUESTION)
        return errorf(-EBADMSG, "a question has at most %d bytes", LONGEST_QUESTION);
    inquiry->question = question_to_anyone(call->arena, &call->settings, line, cli_option(call, "speaker"));
    inquiry->choice = (struct choice){.seed = inquiry->asker.guid, .turn = strlen(line)};
    return control_now(call->db, &inquiry->now);
}

static int ask(struct invocation *call)
{
    static const struct column columns[] = {{"QUEST", "quest", AS_IS},
                                            {"ENTRY", "entry", AS_IS},
                                            {"ZONE", "zone", AS_IS},
                                            {"NAME", "name", AS_IS},
                                            {0}};
    AUTO_WORLD struct world world = {0};
    struct inquiry inquiry = {
        .db = call->db, .arena = call->arena, .settings = &call->settings, .world = &world};
    struct answer answer;
    TRY(read_inquiry(call, &inquiry));
    if (is_about_the_world(inquiry.question.intent))
        TRY(world_load(&call->settings, &world));
    TRY(answer_inquiry(&inquiry, &answer));

    AUTO_JSON json_t *json = answer_json(&inquiry, &answer);
    print_result(call, json, "%s", answer.text);
    if (!call->json && answer.rows.count) {
        putchar('\n');
        print_list(call, json_object_get(json, "rows"), columns, "");
    }
    return 0;
}

const struct cli_command ask_commands[] = {
    {"ask", "NAME QUESTION...", "Answer a character's question from the realm's tables.",
     PARAMS(
         {"speaker", PARAM_TEXT, "NAME", "the bot who is asked, for questions about what they have heard"}),
     NEEDS_SCHEMA, ask, .about = "Answer a question from the realm's tables", .section = "Talking",
     .examples = EXAMPLES({"Ada 'where should I quest?'", "Get advice for Ada's level and faction"},
                          {"Ada 'any news?' --speaker Brom", "Ask what one bot has heard"})},
    {0},
};
