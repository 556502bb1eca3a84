#include "core/db/rows.h"
#include "sidecar/talk/model/endpoint.h"
#include "tests/support/model_server.h"
#include "tests/talk/calls.h"

static struct model_server *server;

static void stop_server(void)
{
    model_server_stop(&server);
}

/* model.url is the server's with `path` added. */
static void start_server(const char *path)
{
    keep_log();
    server = model_server_start();
    atexit(stop_server);
    set_setting("model.url", format("%s%s", model_server_url(server), path));
    set_setting("model.embed_name", "embedder");
}

static struct scheduler *start(const char *path)
{
    start_server(path);
    return open_scheduler();
}

static struct model_call *chat(struct scheduler *scheduler)
{
    return run_call(scheduler, chat_call(1, "Hello"));
}

static size_t requests(void)
{
    return model_server_counts(server).requests;
}

static void expect_request(size_t index, const char *path, const char *body)
{
    const struct seen_request *request = model_server_request(server, index);
    ck_assert_str_eq(request->path, path);
    AUTO_JSON json_t *expected = json_loads(body, 0, NULL);
    ck_assert_msg(json_equal(request->json, expected), "sent: %s", request->body);
}

static void use_key(const char *bytes, size_t length)
{
    set_setting("model.key_file", file_with("key", bytes, length));
}

TEST(urls_are_read_as_people_write_them)
{
    static const char *const cases[][2] = {
        {"http://gpu:11434", "http://gpu:11434/api/chat"},
        {" HTTP://gpu:11434// ", "http://gpu:11434/api/chat"},
        {"gpu:8080", "http://gpu:8080/api/chat"},
        {"gpu", "http://gpu:11434/api/chat"},
        {"http://gpu/api/chat/", "http://gpu/api/chat"},
        {"https://gpu/ollama/api", "https://gpu/ollama/api/chat"},
        {"http://v1.example#top", "http://v1.example/api/chat"},
        {"http://[::1]:1/v1/", "http://[::1]:1/v1/chat/completions"},
        {"https://ai.example/api/v1/chat/completions", "https://ai.example/api/v1/chat/completions"},
        {"https://ai.example/v1beta/openai/", "https://ai.example/v1beta/openai/chat/completions"},
        {"https://ai.example/v1?version=2", "https://ai.example/v1/chat/completions?version=2"},
        {"ai.example/v1", "https://ai.example/v1/chat/completions"},
        {"localhost/v1", "http://localhost/v1/chat/completions"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct endpoint endpoint;
        must(endpoint_parse(&test_arena, cases[i][0], &endpoint));
        ck_assert_str_eq(endpoint.chat_url, cases[i][1]);
        ck_assert(endpoint.is_openai == (strstr(cases[i][1], "completions") != NULL));
    }
}

static const char *refusal(void)
{
    struct scheduler *scheduler;
    ck_assert_msg(scheduler_open(&settings, NULL, &scheduler) < 0, "%s was taken", settings.model_url);
    ck_assert_ptr_null(scheduler);
    ck_assert_msg(!strstr(error_message(), "sesame"), "%s", error_message());
    return error_message();
}

TEST(a_bad_url_is_refused_without_its_password)
{
    static const char *const urls[] = {
        "ftp://me:sesame@gpu",       "file:///sesame",          "http://",     "http://me:sesame@",
        "http://me:sesame@gpu:port", "http://sesame:12/34@gpu", "/run/sesame", "http://a sesame"};
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        set_setting("model.url", urls[i]);
        expect_in(refusal(), "model.url");
    }
}

TEST(loopback_is_known_in_each_spelling)
{
    static const char *const hosts[] = {"127.0.0.1",   "127.8.9.1",    "LocalHost",          "gpu.localhost.",
                                        "[::1]",       "0.0.0.0",      "[::ffff:127.0.0.1]", NULL,
                                        "127.example", "notlocalhost", "192.0.2.1",          "[2001:db8::1]"};
    bool is_loopback = true;
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        struct endpoint endpoint;
        if (!hosts[i])
            is_loopback = false;
        else
            ck_assert_msg(must(endpoint_parse(&test_arena, hosts[i], &endpoint)) == 0 &&
                              endpoint.is_loopback == is_loopback,
                          "%s", hosts[i]);
    }
}

TEST(loopback_is_never_sent_through_a_proxy)
{
    struct scheduler *scheduler = start("");
    struct model_server *proxy = model_server_start();
    setenv("http_proxy", model_server_url(proxy), 1);
    setenv("no_proxy", "", 1);
    setenv("NO_PROXY", "", 1);
    expect_end(chat(scheduler), CALL_DONE);
    ck_assert_uint_eq(requests(), 1);
    ck_assert_uint_eq(model_server_counts(proxy).requests, 0);
    model_server_stop(&proxy);
}

TEST(every_call_to_ollama_has_the_same_num_ctx)
{
    start_server("");
    set_setting("model.num_ctx", "16384");
    struct scheduler *scheduler = open_scheduler();
    struct model_call *scene = chat_call(0, "Say \"ж\".\nThen stop.");
    scene->system = "Be brief.";
    scene->lines = 3;
    expect_end(run_call(scheduler, warm_call()), CALL_DONE);
    expect_end(run_call(scheduler, scene), CALL_DONE);
    expect_end(run_call(scheduler, embed_call(1, "a", "b")), CALL_DONE);
    ck_assert_str_eq(scene->text, SCRIPTED_LINE);

    expect_request(0, "/api/chat",
                   "{\"model\":\"gemma3:12b\",\"messages\":[],\"stream\":false,\"think\":false,"
                   "\"keep_alive\":1800,\"options\":{\"num_ctx\":16384}}");
    expect_request(
        1, "/api/chat",
        "{\"model\":\"gemma3:12b\",\"messages\":[{\"role\":\"system\",\"content\":\"Be brief.\"},"
        "{\"role\":\"user\",\"content\":\"Say \\\"ж\\\".\\nThen stop.\"}],\"stream\":false,\"think\":false,"
        "\"keep_alive\":1800,\"options\":{\"num_ctx\":16384,\"num_predict\":240,\"temperature\":0.5}}");
    expect_request(
        2, "/api/embed",
        "{\"model\":\"embedder\",\"input\":[\"a\",\"b\"],\"keep_alive\":1800,\"options\":{\"num_ctx\":16384}}");
    ck_assert_ptr_null(strcasestr(model_server_request(server, 1)->headers, "Authorization"));
}

TEST(an_openai_endpoint_gets_its_own_shapes_and_no_warm_up)
{
    struct scheduler *scheduler = start("/v1");
    struct model_call *line = chat_call(1, "Hello");
    line->system = NULL;
    expect_end(run_call(scheduler, warm_call()), CALL_DONE);
    expect_end(run_call(scheduler, line), CALL_DONE);
    expect_end(run_call(scheduler, embed_call(1, "a", NULL)), CALL_DONE);
    ck_assert_str_eq(line->text, SCRIPTED_LINE);
    expect_request(0, "/v1/chat/completions",
                   "{\"model\":\"gemma3:12b\",\"messages\":[{\"role\":\"user\",\"content\":\"Hello\"}],"
                   "\"stream\":false,\"max_tokens\":80,\"temperature\":0.5}");
    expect_request(1, "/v1/embeddings", "{\"model\":\"embedder\",\"input\":[\"a\"]}");
}

TEST(with_no_keep_alive_a_warm_up_would_unload_and_is_not_sent)
{
    set_setting("model.keep_alive", "0");
    expect_end(run_call(start(""), warm_call()), CALL_DONE);
    ck_assert_uint_eq(requests(), 0);
}

TEST(a_huge_prompt_with_bad_bytes_goes_out_whole_and_without_expect)
{
    struct scheduler *scheduler = start("");
    expect_end(run_call(scheduler, chat_call(1, format("%2000000s\nbad \xff", ""))), CALL_DONE);
    const struct seen_request *request = model_server_chat(server, 0);
    ck_assert_str_eq(request->user + 2000000, "\nbad \uFFFD");
    ck_assert_ptr_null(strcasestr(request->headers, "Expect"));
}

#define BYTES(literal)               \
    {                                \
        literal, sizeof(literal) - 1 \
    }

TEST(a_key_is_read_as_people_save_it)
{
    static const struct {
        const char *bytes;
        size_t length;
    } files[] = {BYTES("sk"), BYTES("sk\n"), BYTES("\xef\xbb\xbf sk\r\n\r\n"),
                 BYTES("\xff\xfes\0k\0\r\0\n\0")};
    start_server("/v1");
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        use_key(files[i].bytes, files[i].length);
        expect_end(chat(open_scheduler()), CALL_DONE);
        expect_in(model_server_request(server, i)->headers, "\nAuthorization: Bearer sk\r\n");
    }
}

TEST(a_bad_key_file_is_refused_without_its_key)
{
    start_server("/v1");
    use_key("\n", 1);
    expect_in(refusal(), "is empty");
    use_key("sesame\nHost: elsewhere\n", 23);
    expect_in(refusal(), "the key and nothing else");
    set_setting("model.key_file", format("%s/absent", getenv("SCRATCH_DB")));
    expect_in(refusal(), "/absent: No such file");
    set_setting("model.key_file", "sk-sesame");
    expect_in(refusal(), "give the path of a file");
}

TEST(no_fault_or_log_line_repeats_a_key_or_a_password)
{
    start_server("");
    use_key("sk-sesame", 9);
    set_setting("model.url", format("http://alibaba:opensesame@%s/v1?key=sesame2",
                                    model_server_url(server) + strlen("http://")));
    model_will(server, .status = 401, .body = "{\"error\":{\"message\":\"Incorrect key: sk-ses***\"}}");
    model_will(server, .status = 500, .body = "no sk-sesame, alibaba:opensesame or key=sesame2 here");
    model_will(server, .body = "{\"error\":\"sk-sesame is spent\"}");
    for (int i = 0; i < 4; i++) {
        model_server_set_down(server, i == 3);
        const char *said = format("%s", chat(open_scheduler())->fault);
        said = format("%s\n%s", said, kept_log());
        ck_assert_msg(!strstr(said, "sesame") && !strstr(said, "sk-") && !strstr(said, "alibaba"), "%s",
                      said);
    }
    expect_in(kept_log(), format("%s/v1 answered 401; check the key", model_server_url(server)));
}

TEST(the_listed_settings_hold_no_password_of_a_url)
{
    setenv("HEARSAY_MODEL_URL", "https://me:sesame@gpu/v1?key=sesame", 1);
    setenv("HEARSAY_REDIS_URL", "redis://:open@sesame@cache/2", 1);
    const char *values = listed("settings show", "value");
    expect_in(values, "https://***@gpu/v1?***\n");
    expect_in(values, "redis://***@cache/2\n");
    ck_assert_ptr_null(strstr(values, "sesame"));
}

#define PIECE(content, rest) "{\"message\":{\"content\":\"" content "\"}," rest "}\n"
#define MORE "\"done\":false"
#define LAST "\"done\":true,\"done_reason\":\"stop\""

struct reply_case {
    const char *path;
    struct scripted_reply reply;
    const char *expected;
};

static const struct reply_case good_replies[] = {
    {"", {.content = "Aye.\r\n\nThis way.\x01"}, "Aye.\r\n\nThis way.\x01"},
    {"", {.body = PIECE("\\u003cthink\\u003e\\n\\u003c/think\\u003eHail", LAST)}, "Hail"},
    {"", {.body = PIECE("Well", MORE) PIECE(" met, ж", MORE) "\r\n" PIECE("", LAST)}, "Well met, ж"},
    {"", {.content = "Hail.", .thinking = "A greeting, then."}, "Hail."},
    {"", {.content = "Aye. \"Go north!\" Then ta", .is_cut_off = true}, "Aye. \"Go north!\""},
    {"", {.content = "Aye. It is 2.5 or 3.", .is_cut_off = true}, "Aye."},
    {"", {.content = "All of it fits.", .is_cut_off = true}, "All of it fits."},
    {"", {.content = "你好。我们", .is_cut_off = true}, "你好。"},
    {"/v1", {.content = "A: Rain?\nB: Aye.\nA: I thi", .is_cut_off = true}, "A: Rain?\nB: Aye."},
    {"/v1",
     {.body = "{\"choices\":[{\"message\":{\"content\":[{\"type\":\"thinking\",\"text\":\"Hm.\"},"
              "{\"type\":\"text\",\"text\":\"Hail.\"}]}}],\"error\":null,\"id\":99999999999999999999}"},
     "Hail."},
};

TEST_EACH(a_good_reply_is_passed_on, COUNT_OF(good_replies))
{
    struct scheduler *scheduler = start(good_replies[_i].path);
    model_server_queue(server, CHAT_CALL, good_replies[_i].reply);
    const struct model_call *model_call = chat(scheduler);
    expect_end(model_call, CALL_DONE);
    ck_assert_str_eq(model_call->text, good_replies[_i].expected);
}

static const struct reply_case unusable_replies[] = {
    {"", {.body = PIECE("Ha ha ha. Ha ha ha.", MORE)}, "repeats itself"},
    {"", {.body = "{\"message\":{\"content\":\"Hail.\"}}"}, "no done:true"},
    {"", {.body = "{\"message\":{\"content\":\"Ha"}, "ends in the middle"},
    {"", {.content = " \n"}, "is empty; check that model.name"},
    {"", {.content = "", .is_cut_off = true}, "ran out of tokens"},
    {"", {.content = "Go to the", .is_cut_off = true}, "raise model.num_predict"},
    {"", {.content = "<think>Hm. So.</think>Go to", .is_cut_off = true}, "first sentence"},
    {"", {.content = "<think>A greeting. I should", .is_cut_off = true}, "only its reasoning"},
    {"", {.content = "<think>Hm.</think>\n"}, "only its reasoning"},
    {"", {.thinking = "A greeting, then."}, "only its reasoning, in the reasoning field; `hearsay doctor`"},
    {"/v1", {.thinking = "A greeting, then.", .is_cut_off = true}, "only its reasoning"},
    {"/v1",
     {.body = "{\"choices\":[{\"message\":{\"content\":null,\"reasoning_content\":\"Hm.\"}}]}"},
     "only its reasoning"},
    {"/v1", {.body = "{\"choices\":[]}"}, "holds no message; check that model.url"},
    {"", {.body = "[1]"}, "holds no message"},
    {"", {.body = "<html>Welcome</html>"}, "not JSON; check that model.url"},
    {"", {.body = ""}, "not JSON"},
    {"", {.body = PIECE("Ha\xff", LAST)}, "not UTF-8"},
    {"", {.body = PIECE("Ha\\u0000il", LAST)}, "NUL"},
    {"", {.body = PIECE("Ha\\ud800il", LAST)}, "the reply"},
    {"", {.body = PIECE("Ha\0il", LAST), .body_length = sizeof PIECE("Ha\0il", LAST) - 1}, "the reply"},
};

TEST(an_unusable_reply_names_its_cause_and_is_no_outage)
{
    struct scheduler *ollama = start("");
    set_setting("model.url", format("%s/v1", model_server_url(server)));
    struct scheduler *openai = open_scheduler();
    for (const struct reply_case *each = unusable_replies;
         each < unusable_replies + COUNT_OF(unusable_replies); each++) {
        model_server_queue(server, CHAT_CALL, each->reply);
        const struct model_call *model_call = chat(*each->path ? openai : ollama);
        expect_end(model_call, CALL_UNUSABLE);
        expect_in(model_call->fault, each->expected);
        ck_assert_ptr_null(model_call->text);
    }
    ck_assert_str_eq(kept_log(), "");
}

TEST(a_damaged_reply_never_gives_bad_text)
{
    static const char whole[] =
        PIECE("Hail, ж\\u00e9. ", MORE) PIECE("Go \\\"on\\\" 你", "\"done\":true,\"done_reason\":\"length\"");
    struct scheduler *scheduler = start("");
    int usable = 0;
    for (uint64_t seed = 1, round = 0; round < 300; round++) {
        char *body = arena_strdup(&test_arena, whole);
        body[random_below(&seed, sizeof whole - 1)] = (char)random_below(&seed, 256);
        model_will(server, .body = body, .body_length = sizeof whole - 1);
        const struct model_call *model_call = chat(scheduler);
        usable += model_call->end == CALL_DONE;
        ck_assert(model_call->end == CALL_DONE ? *model_call->text && text_is_utf8(model_call->text)
                                               : model_call->end == CALL_UNUSABLE);
    }
    ck_assert(usable > 0 && usable < 300);
}

TEST(a_reply_over_the_size_limit_is_refused_but_vectors_fit)
{
    set_setting("model.max_reply_bytes", "1024");
    struct scheduler *scheduler = start("");
    model_will(server, .content = format("%01024d", 0));
    const struct model_call *model_call = chat(scheduler);
    expect_end(model_call, CALL_UNUSABLE);
    expect_in(model_call->fault, "model.max_reply_bytes");

    struct text wide = {.arena = &test_arena};
    text_add(&wide, "{\"embeddings\":[[1");
    for (int i = 1; i < 4096; i++)
        text_add(&wide, ",\n        -0.012345678901234567");
    model_server_queue(server, EMBED_CALL, (struct scripted_reply){.body = format("%s]]}", wide.bytes)});
    model_server_queue(server, EMBED_CALL,
                       (struct scripted_reply){.body = format("%s%500000s]]}", wide.bytes, "")});
    model_call = run_call(scheduler, embed_call(1, "a", NULL));
    expect_end(model_call, CALL_DONE);
    ck_assert_uint_eq(model_call->vectors.items[0].count, 4096);
    expect_end(run_call(scheduler, embed_call(1, "a", NULL)), CALL_UNUSABLE);
}

TEST(vectors_are_matched_to_their_inputs)
{
    struct scheduler *scheduler = start("/v1");
    model_server_queue(
        server, EMBED_CALL,
        (struct scripted_reply){
            .body = "{\"data\":[{\"index\":1,\"embedding\":[3,4]},{\"index\":0,\"embedding\":[0.5,-2]}]}"});
    const struct model_call *model_call = run_call(scheduler, embed_call(1, "a", "b"));
    expect_end(model_call, CALL_DONE);
    ck_assert_uint_eq(model_call->vectors.count, 2);
    ck_assert_mem_eq(model_call->vectors.items[0].values, ((float[]){0.5F, -2}), 2 * sizeof(float));
    ck_assert_mem_eq(model_call->vectors.items[1].values, ((float[]){3, 4}), 2 * sizeof(float));

    model_call = run_call(scheduler, embed_call(1, "We slew Hogger!", "hogger, we slew"));
    ck_assert_uint_eq(model_call->vectors.items[1].count, SCRIPTED_DIMENSIONS);
    ck_assert_mem_eq(model_call->vectors.items[0].values, model_call->vectors.items[1].values,
                     SCRIPTED_DIMENSIONS * sizeof(float));
}

TEST(malformed_vectors_are_unusable)
{
    static const char *const bodies[] = {
        "{\"embeddings\":[[1]]}",
        "{\"embeddings\":[[],[]]}",
        "{\"embeddings\":[[1],[1,2]]}",
        "{\"embeddings\":[[1],[null]]}",
        "{\"embeddings\":[[1],[1e300]]}",
        "{}",
        "{\"data\":[{\"index\":0,\"embedding\":[1]},{\"index\":0,\"embedding\":[1]}]}",
        "{\"data\":[{\"index\":0,\"embedding\":[1]},{\"index\":2,\"embedding\":[1]}]}"};
    struct scheduler *ollama = start("");
    set_setting("model.url", format("%s/v1", model_server_url(server)));
    struct scheduler *openai = open_scheduler();
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        model_server_queue(server, EMBED_CALL, (struct scripted_reply){.body = bodies[i]});
        const struct model_call *model_call =
            run_call(strstr(bodies[i], "data") ? openai : ollama, embed_call(1, "a", "b"));
        expect_end(model_call, CALL_UNUSABLE);
        expect_in(model_call->fault, "model.embed_name");
        ck_assert_uint_eq(model_call->vectors.count, 0);
    }
}

static const struct reply_case failures[] = {
    {"",
     {.status = 404, .body = "{\"error\":\"model 'gemma3:12b' not found\"}"},
     "not found); run `ollama pull gemma3:12b`"},
    {"/v1",
     {.status = 404, .body = "{\"error\":{\"message\":\"model 'nope' not found\",\"code\":null}}"},
     "not found); check model.name"},
    {"", {.status = 404, .body = "404 page not found"}, "check that model.url"},
    {"", {.status = 405, .body = "405 method not allowed"}, "check that model.url"},
    {"", {.status = 500, .body = "{\"error\":\"out of memory\"}"}, "500 (out of memory)"},
    {"", {.status = 502, .body = "<html>Bad gateway</html>"}, "502; see"},
    {"", {.status = 503, .body = "{\"error\":\"server busy, please try again.\"}"}, "model.slots"},
    {"/v1", {.status = 401, .body = ""}, "model.key_file"},
    {"/v1", {.status = 429, .body = "[{\"error\":{\"message\":\"quota\"}}]"}, "(quota); the account"},
    {"", {.status = 307, .body = "", .header = "Location: /api/chat"}, "redirects are not followed"},
    {"", {.body = PIECE("Well", MORE) "{\"error\":\"runner\\ncrashed\"}\n"}, "error (runner crashed); see"},
    {"/v1", {.body = "{\"error\":{\"message\":\"overloaded\"}}"}, "with an error (overloaded)"},
    {"/v1", {.body = "{\"error\":{\"message\":\"no credit\",\"code\":402}}"}, "(no credit); the account"},
    {"", {.drops = true}, "broke"},
};

TEST_EACH(a_failure_names_its_fix_and_starts_a_back_off, COUNT_OF(failures))
{
    struct scheduler *scheduler = start(failures[_i].path);
    model_server_queue(server, CHAT_CALL, failures[_i].reply);
    const struct model_call *model_call = chat(scheduler);
    expect_end(model_call, CALL_FAILED);
    expect_in(model_call->fault, failures[_i].expected);
    expect_in(kept_log(),
              format("warning: the model is down, so bots speak from templates: %s\n", model_call->fault));
    ck_assert_uint_eq(requests(), 1);
}

TEST(a_prompt_that_is_refused_silences_nobody_else)
{
    struct scheduler *scheduler = start("");
    model_will(server, .status = 400, .body = "{\"error\":\"the input is too long\"}");
    expect_in(chat(scheduler)->fault, "400 (the input is too long)");
    ck_assert_ptr_null(scheduler_outage(scheduler));
    expect_end(chat(scheduler), CALL_DONE);
}

TEST(an_outage_is_one_warning_and_its_end_one_line)
{
    struct scheduler *scheduler = start("");
    model_server_set_down(server, true);
    struct model_call *embedding = submit(scheduler, embed_call(1, "a", NULL));
    expect_in(chat(scheduler)->fault, "start the model server");
    expect_end(embedding, CALL_FAILED);
    model_server_set_down(server, false);

    /* Whatever is asked within the pause fails without a call. */
    for (struct model_call *model_call; (model_call = chat(scheduler))->end != CALL_DONE; pause_briefly()) {
        expect_in(model_call->fault, "cannot reach");
        ck_assert_int_eq(model_call->took, 0);
        ck_assert_uint_eq(requests(), 0);
    }
    ck_assert_ptr_null(scheduler_outage(scheduler));
    ck_assert_int_eq(times_in(kept_log(), "warning: the model is down"), 1);
    ck_assert_int_eq(times_in(kept_log(), "the model is back"), 1);
    ck_assert_int_eq(times_in(kept_log(), "\n"), 2);
}

TEST(what_waits_fails_with_the_call_that_finds_the_model_down)
{
    set_setting("model.slots", "1");
    struct scheduler *scheduler = start("");
    model_will(server, .status = 500, .body = "");
    struct model_call *first = submit(scheduler, chat_call(1, "a")),
                      *second = submit(scheduler, chat_call(2, "b"));
    expect_end(second, CALL_FAILED);
    ck_assert_str_eq(second->fault, first->fault);
    ck_assert_uint_eq(requests(), 1);
    ck_assert_str_eq(scheduler_outage(scheduler), first->fault);
}

TEST(a_missing_embedding_model_leaves_chat_alone)
{
    struct scheduler *scheduler = start("");
    model_server_queue(
        server, EMBED_CALL,
        (struct scripted_reply){
            .status = 404, .body = "{\"error\":\"model \\\"embedder\\\" not found, try pulling it first\"}"});
    expect_in(run_call(scheduler, embed_call(1, "a", NULL))->fault,
              "`ollama pull embedder`, or change model.embed_name");
    ck_assert_ptr_null(scheduler_outage(scheduler));
    expect_end(chat(scheduler), CALL_DONE);

    WAIT_UNTIL(run_call(scheduler, embed_call(1, "a", NULL))->end == CALL_DONE);
    ck_assert_int_eq(times_in(kept_log(), "the embedding model is"), 2);
    ck_assert_int_eq(times_in(kept_log(), "\n"), 2);
}

TEST(a_call_that_outlasts_the_timeout_fails)
{
    set_setting("model.timeout", "300ms");
    struct scheduler *scheduler = start("");
    model_always(server, .hangs = true);
    const struct model_call *model_call = chat(scheduler);
    expect_end(model_call, CALL_FAILED);
    ck_assert_int_ge(model_call->took, 299);
    expect_in(kept_log(), "raise model.timeout");
}

TEST_EACH(no_answer_by_the_deadline_is_a_hang_of_that_model_alone, 3)
{
    struct scheduler *scheduler = start("");
    struct model_call *model_call = _i == CHAT_CALL    ? chat_call(1, "a")
                                    : _i == EMBED_CALL ? embed_call(1, "a", NULL)
                                                       : warm_call();
    model_server_default(server, _i, (struct scripted_reply){.hangs = true});
    model_call->deadline = clock_monotonic() + 400;
    expect_end(run_call(scheduler, model_call), CALL_STALE);
    WAIT_UNTIL(model_server_counts(server).hung_up == 1);
    ck_assert_int_eq(times_in(kept_log(), "the model is down"), _i == CHAT_CALL);
    ck_assert_int_eq(times_in(kept_log(), "the embedding model is down"), _i == EMBED_CALL);
}

TEST(a_slow_warm_up_blocks_nothing_and_is_not_repeated)
{
    set_setting("model.slots", "1");
    struct scheduler *scheduler = start("");
    model_server_default(server, WARM_CALL, (struct scripted_reply){.hangs = true});
    struct model_call *first = submit(scheduler, warm_call());
    RUN_UNTIL(requests() == 1);
    expect_end(run_call(scheduler, warm_call()), CALL_DONE);
    expect_end(run_call(scheduler, chat_call(0, "a")), CALL_DONE);
    expect_end(chat(scheduler), CALL_DONE);
    ck_assert(!has_ended(first));
    model_server_release(server);
    expect_end(first, CALL_DONE);
    ck_assert_uint_eq(model_server_counts(server).of_kind[WARM_CALL], 1);
}

TEST(a_warm_up_may_take_longer_than_the_timeout)
{
    set_setting("model.timeout", "100ms");
    struct scheduler *scheduler = start("");
    model_server_default(server, WARM_CALL, (struct scripted_reply){.delay = 250});
    expect_end(run_call(scheduler, warm_call()), CALL_DONE);
}

TEST(what_is_not_set_up_fails_quietly)
{
    struct scheduler *no_model = open_scheduler();
    ck_assert(!scheduler_is_metered(no_model, chat_call(1, "a")));
    ck_assert_str_eq(chat(no_model)->fault, "model.url is not set");
    expect_end(run_call(no_model, warm_call()), CALL_FAILED);

    start_server("");
    set_setting("model.embed_name", "");
    ck_assert_str_eq(run_call(open_scheduler(), embed_call(1, "a", NULL))->fault,
                     "model.embed_name is not set");
    ck_assert_uint_eq(requests(), 0);
    ck_assert_str_eq(kept_log(), "");
}
