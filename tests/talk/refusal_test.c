/* Servers that refuse a parameter, a prompt or the pace, in the shapes that real ones do it in. */
#include "core/db/rows.h"
#include "tests/fixtures/talk.h"
#include "tests/talk/calls.h"

static struct model_server *server;

static struct scheduler *start(const char *path)
{
    keep_log();
    server = given_model();
    set_setting("model.url", format("%s%s", model_server_url(server), path));
    return open_scheduler();
}

static struct model_call *chat(struct scheduler *scheduler)
{
    return run_call(scheduler, chat_call(1, "Hello"));
}

static const char *sent(size_t index)
{
    return model_server_chat(server, index)->body;
}

/* With ` for the quotation mark. */
static const char *json(const char *text)
{
    char *result = format("%s", text);
    for (char *mark = result; (mark = strchr(mark, '`'));)
        *mark = '"';
    return result;
}

#define NO_MAX_TOKENS \
    "{`error`:{`message`:`'max_tokens' is not supported here. Use 'max_completion_tokens'.`}}"
#define NO_TEMPERATURE "{`error`:{`message`:`Only the default value is supported.`,`param`:`temperature`}}"
#define NO_SYSTEM "{`object`:`error`,`message`:`System role not supported`,`param`:null,`code`:400}"

static const struct {
    const char *path;
    int status;
    const char *body, *gone, *kept;
} refusals[] = {
    {"/v1", 400, NO_MAX_TOKENS, "\"max_tokens\"", "\"max_completion_tokens\":80"},
    {"/v1", 400, NO_TEMPERATURE, "temperature", "\"max_tokens\":80"},
    {"/v1", 400, NO_SYSTEM, "\"system\"", "one short sentence.\\n\\nHello"},
    {"/v1", 400, "[{`error`:{`code`:400,`message`:`Developer instruction is not enabled for gemma`}}]",
     "\"system\"", "You are a dwarf"},
    {"/v1", 400, "{`error`:{`message`:`Unsupported value`,`param`:`messages[0].role`}}", "\"system\"",
     "dwarf"},
    {"/v1", 500, "{`error`:{`code`:500,`message`:`Conversation roles must alternate`}}", "\"system\"",
     "dwarf"},
    {"/v1", 200,
     "{`error`:{`message`:`Provider returned error`,`code`:400,"
     "`metadata`:{`raw`:`{\\`error\\`:{\\`message\\`:\\`Developer instruction is not enabled\\`}}`}}}",
     "\"system\"", "dwarf"},
    {"/v1", 422, "{`detail`:[{`input`:`max_tokens`,`loc`:[`body`,`temperature`],`msg`:`not permitted`}]}",
     "temperature", "\"max_tokens\":80"},
    {"", 400, "{`error`:`this model does not support thinking`}", "\"think\"", "num_predict"},
    {"/v1", 400, "{`error`:`temperature is fixed for models with this context window`}", "temperature",
     "\"max_tokens\":80"},
    {"/v1", 400, "the system prompt is too long", "\"system\"", "\"max_tokens\":80"},
    {"/v1", 500, "{`error`:`Only user and assistant roles are allowed`}", "\"system\"", "dwarf"},
    {"/v1", 500, "{`error`:`System messages are forbidden`}", "\"system\"", "dwarf"},
    {"/v1", 500, "{`error`:`bad value for temperature`}", "temperature", "\"system\""},
    {"/v1", 404, "{`error`:`no route takes temperature`}", "temperature", "\"max_tokens\":80"},
    {"", 400, "invalid option: temperature", "temperature", "num_ctx"},
};

TEST_EACH(what_is_refused_is_left_out_at_once_and_from_then_on, COUNT_OF(refusals))
{
    struct scheduler *scheduler = start(refusals[_i].path);
    model_will(server, .status = refusals[_i].status, .body = json(refusals[_i].body));
    expect_end(chat(scheduler), CALL_DONE);
    expect_end(chat(scheduler), CALL_DONE);
    expect_in(sent(0), refusals[_i].gone);
    expect_not_in(sent(1), refusals[_i].gone);
    expect_in(sent(1), refusals[_i].kept);
    ck_assert_str_eq(sent(2), sent(1));
    ck_assert_uint_eq(model_server_counts(server).requests, 3);
    expect_in(kept_log(), "the model server refuses");
    ck_assert_int_eq(times_in(kept_log(), "\n"), 1);
}

TEST(a_server_that_refuses_everything_in_turn_still_words_the_first_line)
{
    struct scheduler *scheduler = start("/v1");
    const char *bodies[] = {NO_MAX_TOKENS, NO_SYSTEM, "unknown field max_completion_tokens", NO_TEMPERATURE};
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        model_will(server, .status = 400, .body = json(bodies[i]));
    expect_end(chat(scheduler), CALL_DONE);
    ck_assert_uint_eq(json_object_size(model_server_chat(server, 4)->json), 3);
    expect_in(kept_log(), "refuses max_tokens, a system message, max_completion_tokens, temperature, so");
    ck_assert_int_eq(times_in(kept_log(), "\n"), 1);
}

TEST(two_calls_that_are_refused_together_are_one_line_in_the_log)
{
    struct scheduler *scheduler = start("/v1");
    for (int i = 0; i < 2; i++)
        model_will(server, .status = 400, .body = json(NO_TEMPERATURE), .hangs = true);
    struct model_call *first = submit(scheduler, chat_call(1, "a")),
                      *second = submit(scheduler, chat_call(2, "b"));
    RUN_UNTIL(model_server_counts(server).in_flight == 2);
    model_server_release(server);
    expect_end(first, CALL_DONE);
    expect_end(second, CALL_DONE);
    ck_assert_int_eq(times_in(kept_log(), "\n"), 1);
}

TEST(a_prompt_cannot_talk_a_parameter_out_of_later_calls)
{
    struct scheduler *scheduler = start("/v1");
    model_always(server, .status = 400, .only_for = "Hello",
                 .body = "this prompt is not allowed: what a temperature");
    expect_end(chat(scheduler), CALL_UNUSABLE);
    size_t calls = model_server_counts(server).requests;
    model_always(server, .content = "Aye.");
    expect_end(chat(scheduler), CALL_DONE);
    ck_assert_str_eq(sent(calls), sent(0));
    ck_assert_str_eq(kept_log(), "");
}

static void expect_always_sent(const char *words)
{
    for (size_t i = 0; i < model_server_counts(server).requests; i++)
        expect_in(sent(i), words);
}

TEST_EACH(a_prompt_that_is_too_long_is_logged_once_and_never_costs_the_limit, 2)
{
    struct scheduler *scheduler = start("/v1");
    model_always(server, .status = 400, .only_for = "Hello",
                 .body =
                     _i ? "the input is too long" : "max_tokens and the prompt exceed the context length");
    expect_end(chat(scheduler), CALL_FAILED);
    expect_end(chat(scheduler), CALL_FAILED);
    expect_end(run_call(scheduler, chat_call(1, "Hi")), CALL_DONE);
    expect_always_sent("\"max_tokens\":80");
    expect_in(kept_log(), "a prompt is too long");
    ck_assert_int_eq(times_in(kept_log(), "\n"), 1);
}

TEST_EACH(an_outage_that_is_worded_like_a_part_costs_none, 3)
{
    const char *bodies[] = {"not enough system memory", "the runner has stopped", "no model roleplay-7b"};
    struct scheduler *scheduler = start("/v1");
    struct model_call *model_call = chat_call(1, "Hello");
    model_call->stops_at_newline = true;
    model_will(server, .status = _i == 2 ? 404 : 500, .body = bodies[_i]);
    expect_end(run_call(scheduler, model_call), CALL_FAILED);
    expect_in(kept_log(), "the model is down");
}

TEST(a_gateway_with_no_provider_for_the_parameters_is_adapted_to_and_keeps_its_choice_of_providers)
{
    set_setting("model.extra_body", json("{`provider`:{`require_parameters`:true}}"));
    struct scheduler *scheduler = start("/v1");
    model_always(server, .status = 404, .only_for = "temperature",
                 .body =
                     json("{`error`:{`code`:404,`message`:`No provider takes the requested parameters`}}"));
    ck_assert_pstr_eq(chat(scheduler)->conceded, "temperature");
    expect_always_sent("require_parameters");
}

static const struct {
    const char *path, *offends, *body, *named, *kept;
} riddles[] = {
    {"/v1", "temperature", "Invalid request", "temperature", "\"max_tokens\":80"},
    {"/v1", "\"max_tokens", "max tokens is not supported", "max_tokens", "\"max_completion_tokens\":80"},
    {"/v1", "\"max_tokens", "max_tokens does not apply to this context window", "max_tokens",
     "\"max_completion_tokens\":80"},
    {"/v1", "_tokens", "maxOutputTokens is invalid", "max_tokens, max_completion_tokens", "temperature"},
    {"/v1", "\"system\"", "", "a system message", "temperature"},
    {"", "keep_alive", "Bad Request", "keep_alive", "num_predict"},
};

TEST_EACH(what_is_refused_without_being_named_is_found_and_alone_left_out, COUNT_OF(riddles))
{
    struct scheduler *scheduler = start(riddles[_i].path);
    model_always(server, .status = 400, .body = riddles[_i].body, .only_for = riddles[_i].offends);
    const struct model_call *first = chat(scheduler);
    ck_assert_pstr_eq(first->text, SCRIPTED_LINE);
    ck_assert_pstr_eq(first->conceded, riddles[_i].named);
    size_t calls = model_server_counts(server).requests;
    ck_assert_uint_le(calls, 8);
    expect_end(chat(scheduler), CALL_DONE);
    ck_assert_uint_eq(model_server_counts(server).requests, calls + 1);
    expect_in(sent(calls), riddles[_i].kept);
    ck_assert_int_eq(times_in(kept_log(), "\n"), 1);
}

TEST(a_line_keeps_its_answer_when_the_search_runs_out_of_time_and_the_next_goes_on_with_it)
{
    struct scheduler *scheduler = start("/v1");
    model_will(server, .status = 400, .body = "");
    model_will(server, .content = "Aye.");
    model_will(server, .hangs = true);
    model_always(server, .status = 400, .body = "", .only_for = "temperature");
    struct model_call *hurried = chat_call(1, "Hello");
    hurried->deadline = clock_monotonic() + SECOND;
    expect_end(run_call(scheduler, hurried), CALL_DONE);
    ck_assert_str_eq(hurried->text, "Aye.");
    ck_assert_pstr_eq(chat(scheduler)->conceded, "temperature");
}

TEST(a_400_that_does_not_come_again_costs_no_parameter)
{
    struct scheduler *scheduler = start("/v1");
    model_will(server, .status = 400, .body = "");
    expect_end(chat(scheduler), CALL_DONE);
    size_t calls = model_server_counts(server).requests;
    expect_end(chat(scheduler), CALL_DONE);
    ck_assert_str_eq(sent(calls), sent(0));
}

TEST_EACH(retry_after_is_waited_for_by_every_line_that_has_the_time, 2)
{
    struct scheduler *scheduler = start("/v1");
    model_will(server, .status = _i ? 503 : 429, .body = "", .header = "Retry-After: 2");
    struct model_call *first = submit(scheduler, chat_call(1, "a"));
    RUN_UNTIL(model_server_counts(server).requests == 1);
    scheduler_run(scheduler, 300);
    struct model_call *second = submit(scheduler, chat_call(2, "b")), *hurried = chat_call(3, "c");
    hurried->deadline = clock_monotonic() + SECOND;
    expect_end(run_call(scheduler, hurried), CALL_FAILED);
    expect_end(first, CALL_DONE);
    expect_end(second, CALL_DONE);
    ck_assert_uint_eq(model_server_counts(server).requests, 3);
    ck_assert_int_ge(model_server_chat(server, 1)->at - model_server_chat(server, 0)->at, 2 * SECOND);
    ck_assert_str_eq(kept_log(), "");
}

TEST(a_long_retry_after_gives_templates_at_once_and_outlasts_the_usual_pause)
{
    struct scheduler *scheduler = start("/v1");
    model_will(server, .status = 429, .body = "", .header = "Retry-After: Fri, 01 Jan 2100 00:00:00 GMT");
    expect_in(chat(scheduler)->fault, "429");
    scheduler_run(scheduler, 1200);
    expect_in(chat(scheduler)->fault, "429");
    ck_assert_uint_eq(model_server_counts(server).requests, 1);
    ck_assert_int_eq(times_in(kept_log(), "the model is down"), 1);
}

TEST(a_server_that_always_asks_for_a_wait_is_given_up_on)
{
    struct scheduler *scheduler = start("/v1");
    model_always(server, .status = 429, .body = "", .header = "Retry-After: 1");
    expect_end(chat(scheduler), CALL_FAILED);
    ck_assert_uint_eq(model_server_counts(server).requests, 8);
}

TEST(moderated_prompts_cost_their_own_lines_and_are_not_repeated)
{
    struct scheduler *scheduler = start("/v1");
    for (int i = 0; i < 3; i++) {
        model_will(server, .status = 403,
                   .body = json("{`error`:{`code`:403,`message`:`This model requires moderation`,"
                                "`metadata`:{`reasons`:[`violence`],`flagged_input`:`my secret`}}}"));
        const char *fault = chat(scheduler)->fault;
        expect_in(fault, "moderation");
        expect_not_in(fault, "secret");
    }
    expect_end(chat(scheduler), CALL_DONE);
    ck_assert_str_eq(kept_log(), "");
}

TEST_EACH(a_refusal_without_a_reason_is_an_outage_only_if_a_harmless_prompt_gets_it_too, 2)
{
    struct scheduler *scheduler = start("/v1");
    model_always(server, .status = _i ? 400 : 403, .body = "", .only_for = "Hello");
    for (int i = 0; i < 3; i++)
        ck_assert(chat(scheduler)->is_prompt_refused);
    ck_assert_str_eq(kept_log(), "");
    model_always(server, .status = _i ? 400 : 403, .body = "");
    ck_assert(!chat(scheduler)->is_prompt_refused);
    expect_in(scheduler_outage(scheduler), _i ? "model.name" : "model.key_file");
}

static void expect_never_sent_since(size_t first, const char *words)
{
    ck_assert_uint_gt(model_server_counts(server).requests, first);
    for (size_t i = first; i < model_server_counts(server).requests; i++)
        expect_not_in(model_server_request(server, i)->body, words);
}

TEST_EACH(a_refused_whisper_is_remembered_and_never_sent_again, 2)
{
    server = given_model();
    set_setting("model.embed_name", "embedder");
    set_setting("memory.recalled", "1");
    model_always(server, .status = 403, .body = _i ? "Forbidden" : "flagged", .only_for = "badword");
    whisper("Grub", "my sister keeps bees");
    ck_assert_str_ne(whisper("Grub", "badword"), SCRIPTED_LINE);
    size_t calls = model_server_counts(server).requests;
    ck_assert_str_eq(whisper("Grub", "hello again"), SCRIPTED_LINE);
    expect_in(last_prompt(server), "bees");
    must(db_exec(db, "DELETE FROM hearsay_requests"));
    ck_assert_str_eq(whisper("Grub", "nice day"), SCRIPTED_LINE);
    ck_assert_uint_gt(model_server_counts(server).of_kind[EMBED_CALL], 0);
    expect_never_sent_since(calls, "badword");
    expect_sql("1", "SELECT COUNT(*) FROM hearsay_memories WHERE text = 'badword'");
}

TEST(words_that_are_first_refused_as_a_memory_cost_no_line_and_no_other_memory)
{
    server = given_model();
    whisper("Grub", "my sister keeps bees");
    model_will(server, .drops = true);
    whisper("Grub", "badword");
    model_always(server, .status = 403, .body = "", .only_for = "badword");
    ck_assert_str_eq(whisper("Grub", "hello again"), SCRIPTED_LINE);
    size_t calls = model_server_counts(server).requests;
    whisper("Grub", "nice day");
    expect_never_sent_since(calls, "badword");
    expect_in(last_prompt(server), "bees");
    expect_in(last_prompt(server), "hello again");
}

TEST(a_reply_that_the_server_stopped_is_not_spoken_even_in_part)
{
    static const char *const ends[] = {"`finish_reason`:`error`", "`finish_reason`:`content_filter`",
                                       "`finish_reason`:`abort`", "`error`:{`code`:502}"};
    struct scheduler *scheduler = start("/v1");
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        model_will(server,
                   .body = json(format("{`choices`:[{`message`:{`content`:`Well met.`},%s}]}", ends[i])));
        const struct model_call *model_call = chat(scheduler);
        expect_end(model_call, CALL_UNUSABLE);
        ck_assert_ptr_null(model_call->text);
    }
}
