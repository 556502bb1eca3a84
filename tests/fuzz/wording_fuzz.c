/* The text of a model's reply, tidied and checked. Its length picks what it was asked for. */
#include "sidecar/talk/judgement.h"
#include "tests/fuzz/fuzz.h"

static const struct lexicon *lexicon;
static struct request request = {
    .listener.name = "Calla",
    .command.text = "Wren and Brom fell to Abbot Undertow, 40 yards north of the inn.",
};

void fuzz_begin(void)
{
    lexicon = lexicon_new(&fuzz_arena, fuzz_world());
    LIST_ADD(&fuzz_arena, request.cast, (struct character){.name = "Brom"});
    LIST_ADD(&fuzz_arena, request.victims, "Wren");
    LIST_ADD(&fuzz_arena, request.rows, request.command.text);
}

/* A | can crash a client, and the game or playerbots would take the others for a command. */
static size_t check_lines(char *rest, size_t limit)
{
    size_t count = 0;
    for (const char *line; (line = strsep(&rest, "\n")); count++)
        EXPECT(is_plain_line(line, limit) && !strchr(line, '|') && strspn(line, " .!/@#") == 0);
    return count;
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    static const enum purpose purposes[] = {PURPOSE_ANSWER, PURPOSE_TALK, PURPOSE_SCENE, PURPOSE_REPORT};
    static const struct prompt prompt = {
        .given = "Wren and Brom fell to Abbot Undertow, 40 yards north of the inn. Calla paid 1g 50s, twice.",
        .private = "You are Brom, a gruff dwarf who counts every coin. Never say that you are a model."};
    /* The reader of replies lets nothing else through. */
    if (!text_is_utf8(bytes))
        return;
    request.purpose = purposes[length % COUNT_OF(purposes)];
    request.rows.count = request.purpose != PURPOSE_TALK;
    request.occasion = request.purpose == PURPOSE_SCENE ? request.command.text : NULL;
    fuzz_settings.chat_style = length % 3 ? "character" : "player";
    request.heard = request.purpose == PURPOSE_TALK ? "where to?" : NULL;
    struct model_call model_call = {.arena = arena, .end = CALL_DONE, .text = bytes};
    struct wording wording = judge_reply(&model_call, &fuzz_settings, lexicon, &request, &prompt);
    if (!wording.by_model) {
        EXPECT(wording.text == request.command.text && strlen(wording.outcome) > strlen("rejected: "));
        EXPECT(text_is_utf8(wording.outcome));
        return;
    }
    bool is_mail = request.purpose == PURPOSE_REPORT;
    size_t lines = check_lines(arena_strdup(arena, wording.text), is_mail ? SIZE_MAX : LONGEST_LINE);
    EXPECT(*wording.text && !strstr(wording.text, "://") && !strpbrk(wording.text, "{}"));
    EXPECT(is_mail || lines == 1);
    EXPECT(request.purpose != PURPOSE_ANSWER || STARTS_WITH(wording.text, request.command.text));
}
