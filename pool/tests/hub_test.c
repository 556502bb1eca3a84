/* A hub on real sockets, and clients that misbehave. */
#include "core/address.h"
#include "core/token.h"
#include "pool/tests/listening.h"
#include "pool/wire/envelope.h"
#include "pool/wire/stream.h"

#include <netinet/in.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define BYTES(literal)                            \
    {                                             \
        sizeof(literal) - 1, (uint8_t *)(literal) \
    }

struct client {
    struct stream stream;
    uint8_t chunk[STREAM_CHUNK];
    pb_bytes input;
    uint64_t connection;
};

static LIST_OF(struct client *) clients;

static struct client *dial(const char *where)
{
    struct address address;
    must(address_parse(&test_arena, where, &address));
    struct client *client = ARENA_NEW(&test_arena, struct client);
    client->stream = stream_on(must(address_connect(&address, MINUTE, -1)));
    LIST_ADD(&test_arena, clients, client);
    return client;
}

static void send_bytes(struct client *client, pb_bytes bytes)
{
    while (bytes.len) {
        ssize_t sent = send(client->stream.socket, bytes.data, bytes.len, MSG_NOSIGNAL);
        ck_assert_msg(sent > 0 || errno == EAGAIN, "cannot send: %s", strerror(errno));
        if (sent > 0)
            bytes = (pb_bytes){bytes.len - (size_t)sent, bytes.data + sent};
        else
            pump();
    }
}

static pb_bytes frame_of(pb_bytes payload)
{
    Communication__UniversalMessage *envelope = PB_NEW(&test_arena, communication__universal_message);
    envelope->message_case = COMMUNICATION__UNIVERSAL_MESSAGE__MESSAGE_DATA;
    envelope->data = PB_NEW(&test_arena, communication__data_message);
    envelope->data->payload = payload;
    pb_bytes body = pb_pack(&test_arena, envelope);
    uint8_t *frame = arena_alloc(&test_arena, body.len + 4);
    memcpy(frame, &(uint32_t){htonl((uint32_t)body.len)}, 4);
    memcpy(frame + 4, body.data, body.len);
    return (pb_bytes){body.len + 4, frame};
}

static pb_bytes frame_from_worker(Communication__FromWorker__MessageCase kind, void *body)
{
    pb_from_worker message = COMMUNICATION__FROM_WORKER__INIT;
    message.message_case = kind;
    message.hello = body;
    return frame_of(pb_pack(&test_arena, &message));
}

static pb_bytes hello(const char *identity, uint64_t session, const char *token)
{
    pb_hello body = COMMUNICATION__HELLO__INIT;
    body.identity = (char *)identity;
    body.session = session;
    body.token = (char *)token;
    return frame_from_worker(FROM_WORKER(HELLO), &body);
}

/* Empty at the end of the stream, which must not be a reset. */
static struct envelope receive(struct client *client)
{
    struct envelope envelope = {0};
    pb_bytes frame;
    while (!must(frame_read(&client->stream.reader, &client->input, LARGEST_FRAME, &frame))) {
        if (stream_receive(&client->stream, client->chunk, &client->input) < 0) {
            ck_assert_str_eq(error_message(), "the connection was closed");
            return envelope;
        }
        if (!client->input.len)
            pump();
    }
    must(envelope_open(&test_arena, frame, &communication__to_worker__descriptor, &envelope));
    return envelope;
}

static struct client *introduce(struct client *client)
{
    send_bytes(client, hello("neighbour", 1, TOKEN));
    const pb_to_worker *welcome = receive(client).message;
    ck_assert(welcome && welcome->message_case == TO_WORKER(WELCOME));
    client->connection = told.newest;
    return client;
}

static void expect_well(struct client *client)
{
    static uint64_t stamp = 1000;
    hub_send(hub, client->connection, to_worker(TO_WORKER(PING), ping(++stamp)));
    const pb_to_worker *message = receive(client).message;
    ck_assert(message && message->ping->stamp == stamp);
    send_bytes(client, frame_from_worker(FROM_WORKER(PONG), message->ping));
    ck_assert_uint_eq(next_heard(FROM_WORKER(PONG))->pong->stamp, stamp);
}

static void expect_end(struct client *client)
{
    struct envelope end = receive(client);
    ck_assert(!end.message && !end.control);
}

static void expect_refusal(struct client *client, Communication__ErrorCode code, const char *words)
{
    struct envelope last;
    while ((last = receive(client)).message)
        continue;
    ck_assert_ptr_nonnull(last.control);
    ck_assert_int_eq(last.control->error_code, code);
    expect_in(last.control->error_description, words);
    expect_end(client);
}

static pb_bytes repeated(pb_bytes piece, size_t times)
{
    uint8_t *all = arena_alloc(&test_arena, piece.len * times);
    for (size_t i = 0; i < times; i++)
        memcpy(all + i * piece.len, piece.data, piece.len);
    return (pb_bytes){piece.len * times, all};
}

static pb_bytes heartbeat_of(size_t leases, uint32_t bot)
{
    pb_heartbeat body = COMMUNICATION__HEARTBEAT__INIT;
    pb_lease *lease = PB_NEW(&test_arena, communication__lease);
    lease->bot = lease->match = lease->epoch = bot;
    body.n_leases = leases;
    body.leases = (pb_lease **)repeated((pb_bytes){sizeof lease, (uint8_t *)&lease}, leases).data;
    return frame_from_worker(FROM_WORKER(HEARTBEAT), &body);
}

TEST(frames_are_the_same_wherever_the_stream_is_cut)
{
    const pb_bytes stream = BYTES("\0\0\0\3abc\0\0\0\0\0\0\0\5defgh");
    for (size_t piece = 1; piece <= stream.len; piece++) {
        struct frame_reader reader = {0};
        struct text found = {.arena = &test_arena};
        for (size_t at = 0; at < stream.len; at += piece) {
            pb_bytes input = {MIN(piece, stream.len - at), stream.data + at}, frame;
            while (must(frame_read(&reader, &input, 5, &frame)))
                text_addf(&found, "[%.*s]", (int)frame.len, frame.data);
        }
        ck_assert_str_eq(text_string(&found), "[abc][][defgh]");
        frame_reader_close(&reader);
    }
}

TEST(addresses_have_three_forms)
{
    struct address address;
    must(address_parse(&test_arena, "unix:/a b:1", &address));
    ck_assert_str_eq(address.path, "/a b:1");
    must(address_parse(&test_arena, "[::1]:65535", &address));
    ck_assert_str_eq(format("%s %s", address.host, address.port), "::1 65535");
    must(address_parse(&test_arena, "localhost:80", &address));
    ck_assert_str_eq(format("%s %s", address.host, address.port), "localhost 80");
    const char *bad[] = {"",        "unix:",  "host",    ":80",  "::1:80",        "[::1]",
                         "[::1:80", "host:0", "h:65536", "h:8x", "tcp://host:80", format("unix:%0108d", 0)};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert_msg(address_parse(&test_arena, bad[i], &address) < 0, "'%s' was taken", bad[i]);
}

TEST(a_token_is_one_trimmed_line_that_no_error_repeats)
{
    const char *token, *saved = "\xef\xbb\xbf " TOKEN " \r\n\r\n";
    must(token_read(&test_arena, file_with("token", saved, strlen(saved)), &token));
    ck_assert(token_matches(token, TOKEN));
    ck_assert(!token_matches(token, TOKEN "x") && !token_matches(token, "0123") && !token_matches(token, ""));
    const char *bad[] = {"", "\n", "01234", "# ours\n" TOKEN, TOKEN "\xe9", format("01234%0300d", 0)};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ck_assert_int_lt(token_read(&test_arena, file_with("token", bad[i], strlen(bad[i])), &token), 0);
        ck_assert_ptr_null(strstr(error_message(), "01234"));
    }
}

TEST(settings_that_cannot_work_are_refused_by_name)
{
    use_tcp();
    must(hub_check_settings(&settings));
    const char *file = file_with("precious", "x", 1);
    const char *cases[][3] = {{"pool.token_file", "", "pool.listen needs pool.token_file"},
                              {"pool.token_file", file, "pool.token_file: the token in"},
                              {"pool.listen", "7878", "pool.listen: '7878' is not HOST:PORT"},
                              {"pool.listen", "unix:/x", "goes in pool.socket"},
                              {"pool.socket", format("/%0200d", 0), "is longer than 107"},
                              {"pool.socket", file, "is no socket"}};
    const struct settings good = settings;
    for (size_t i = 0; i < COUNT_OF(cases); i++, settings = good) {
        set_setting(cases[i][0], cases[i][1]);
        ck_assert_int_lt(hub_check_settings(&settings), 0);
        expect_in(error_message(), cases[i][2]);
        ck_assert_int_lt(hub_open(&settings, &hub), 0);
        ck_assert_ptr_null(hub);
    }
    ck_assert_str_eq(shell(format("cat %s", file)).out, "x");
}

static const char *default_address(const char *database)
{
    set_setting("realm.characters_database", database);
    must(hub_open(&settings, &hub));
    const char *address = format("%s", hub_address(hub));
    ck_assert_str_eq(shell(format("stat -c %%a %s", address + strlen("unix:"))).out, "600\n");
    hub_close(&hub);
    return address;
}

TEST(the_default_socket_goes_by_the_database_in_a_private_folder)
{
    char *temporary = mkdtemp(format("%s/XXXXXX", getenv("SCRATCH_DB")));
    const char *folder = format("%s/hearsay-%d", temporary, geteuid());
    setenv("TMPDIR", temporary, 1);
    unsetenv("RUNTIME_DIRECTORY");
    const char *address = default_address("db;3306;one;secret;chars");
    expect_in(address, folder);
    ck_assert_str_eq(default_address("db;3306;standby;other;chars"), address);
    ck_assert_str_ne(default_address("db;3306;one;secret;ptr_chars"), address);

    chmod(folder, 0750);
    ck_assert_int_eq(hub_open(&settings, &hub), -EPERM);
    ck_assert_int_eq(rmdir(folder), 0);
    ck_assert_int_eq(symlink(temporary, folder), 0);
    ck_assert_int_eq(hub_open(&settings, &hub), -EPERM);

    setenv("RUNTIME_DIRECTORY", format("%s:/another", temporary), 1);
    ck_assert_str_eq(default_address("db;3306;one;secret;chars"), format("unix:%s/pool.sock", temporary));
}

TEST(a_successor_takes_the_socket_at_once_and_the_port_when_it_is_free)
{
    open_hub();
    struct hub *frozen = hub;
    must(hub_open(&settings, &hub));
    expect_well(introduce(dial(hub_address(hub))));
    hub_close(&frozen);
    ck_assert_int_eq(access(socket_path(), F_OK), 0);

    struct address address;
    must(address_parse(&test_arena, tcp_address, &address));
    PUMP_UNTIL(address_connect(&address, MINUTE, -1) >= 0);
    expect_well(introduce(dial(tcp_address)));

    unlink(socket_path());
    PUMP_UNTIL(access(socket_path(), F_OK) == 0);
    expect_well(introduce(dial(hub_address(hub))));
    hub_close(&hub);
    ck_assert_int_eq(access(socket_path(), F_OK), -1);
}

TEST_EACH(a_bad_frame_is_refused_and_harms_no_neighbour, 2)
{
    const struct {
        bool after_hello;
        pb_bytes bytes;
        Communication__ErrorCode code;
        const char *words;
    } cases[] = {
        {false, BYTES("GET / HTTP/1.1\r\n\r\n"), WIRE_ERROR(FRAME_TOO_LARGE), "1 MiB"},
        {true, BYTES("\0\x10\0\1"), WIRE_ERROR(FRAME_TOO_LARGE), "1 MiB"},
        {true, BYTES("\xff\xff\xff\xff"), WIRE_ERROR(FRAME_TOO_LARGE), "1 MiB"},
        {false, BYTES("\0\1\0\0"), WIRE_ERROR(BAD_FRAME), "4 KiB"},
        {false, BYTES("\0\0\0\0"), WIRE_ERROR(BAD_FRAME), "UniversalMessage"},
        {true, BYTES("\0\0\0\2\xff\xff"), WIRE_ERROR(BAD_FRAME), "UniversalMessage"},
        {true, frame_of((pb_bytes)BYTES("\x0a\x7f")), WIRE_ERROR(BAD_FRAME), "FromWorker"},
        {true, heartbeat_of(500000, 0), WIRE_ERROR(BAD_FRAME), "too many fields"},
        {false, heartbeat_of(1, 1), WIRE_ERROR(BAD_FRAME), "must be a Hello"},
        {false, BYTES("\0\0\0\2\x12\0"), WIRE_ERROR(BAD_FRAME), "must be a Hello"},
        {false, hello("", 1, TOKEN), WIRE_ERROR(BAD_FRAME), "identity"},
        {false, hello("a\xff\n", 1, TOKEN), WIRE_ERROR(BAD_FRAME), "identity"},
        {false, hello(format("%065d", 0), 1, TOKEN), WIRE_ERROR(BAD_FRAME), "identity"},
        {false, hello("a", 0, TOKEN), WIRE_ERROR(BAD_FRAME), "session"},
        {true, hello("a", 1, TOKEN), WIRE_ERROR(BAD_FRAME), "only one Hello"},
    };
    open_hub();
    const char *where = _i ? tcp_address : hub_address(hub);
    struct client *neighbour = introduce(dial(where));
    pb_bytes unread = repeated(heartbeat_of(1, 1), 20000);
    size_t known = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct client *client = cases[i].after_hello ? introduce(dial(where)) : dial(where);
        known += cases[i].after_hello;
        send_bytes(client, cases[i].bytes);
        send_bytes(client, unread);
        expect_refusal(client, cases[i].code, cases[i].words);
        expect_well(neighbour);
        ck_assert_uint_eq(told.departures, known);
    }
    ck_assert_uint_eq(told.counts[FROM_WORKER(HELLO)], known + 1);
    ck_assert_uint_eq(told.counts[FROM_WORKER(HEARTBEAT)], 0);
}

TEST(only_tcp_asks_for_the_token_and_refusals_do_not_fill_the_log)
{
    const char *log = file_with("hub.log", "", 0);
    ck_assert_ptr_nonnull(freopen(log, "w", stderr));
    open_hub();
    struct client *neighbour = introduce(dial(tcp_address));
    ck_assert_str_eq(told.last[FROM_WORKER(HELLO)]->hello->token, "");
    const char *wrong[] = {"", "0123456789abcdef", TOKEN "x"};
    for (size_t i = 0; i < 30; i++) {
        struct client *client = dial(tcp_address);
        send_bytes(client, hello("a", 1, wrong[i % COUNT_OF(wrong)]));
        expect_refusal(client, WIRE_ERROR(BAD_TOKEN), "token");
    }
    expect_well(neighbour);
    send_bytes(dial(hub_address(hub)), hello("local", 1, ""));
    ck_assert_str_eq(next_heard(FROM_WORKER(HELLO))->hello->identity, "local");
    fflush(stderr);
    const char *logged = shell(format("cat %s", log)).out;
    expect_in(logged, "refused 127.0.0.1: the token");
    ck_assert_ptr_null(strstr(logged, "0123456789"));
    ck_assert_int_lt(strtol(shell(format("wc -l <%s", log)).out, NULL, 10), 15);
}

TEST(the_largest_frame_and_an_unknown_kind_are_fine_and_a_reason_is_made_plain)
{
    open_hub();
    struct client *client = introduce(dial(tcp_address));
    send_bytes(client, frame_of((pb_bytes)BYTES("\x7a\1x")));
    send_bytes(client, heartbeat_of(10000, 70000));
    ck_assert_uint_eq(next_heard(FROM_WORKER(HEARTBEAT))->heartbeat->n_leases, 10000);
    ck_assert_uint_eq(told.counts[FROM_WORKER(_NOT_SET)], 0);

    pb_decision decision = COMMUNICATION__DECISION__INIT;
    decision.reason = format("a\xff\n%0*d", LARGEST_FRAME - 19, 0);
    pb_bytes largest = frame_from_worker(FROM_WORKER(DECISION), &decision);
    ck_assert_uint_eq(largest.len, FRAME_HEADER + LARGEST_FRAME);
    send_bytes(client, largest);
    ck_assert_str_eq(next_heard(FROM_WORKER(DECISION))->decision->reason, format("a\uFFFD %0250d", 0));
}

TEST(silent_strangers_time_out_and_keep_no_worker_out)
{
    open_hub();
    struct client *neighbour = introduce(dial(tcp_address)), *first = dial(tcp_address), *last = NULL;
    for (int i = 0; i < 200; i++)
        last = dial(tcp_address);
    send_bytes(last, (pb_bytes)BYTES("\0\0\0\x09half"));
    expect_well(introduce(dial(tcp_address)));
    expect_refusal(first, WIRE_ERROR(TOO_BUSY), "yet to send a Hello");
    expect_refusal(last, WIRE_ERROR(BAD_FRAME), "within 5 s");
    expect_well(neighbour);
    ck_assert_uint_eq(told.departures, 0);
}

TEST(a_flood_gets_only_its_share_of_a_wait)
{
    enum { FLOOD = 12000 };
    open_hub();
    struct client *flooder = introduce(dial(hub_address(hub)));
    pb_bytes flood = repeated(heartbeat_of(0, 0), FLOOD);
    ck_assert_int_eq(send(flooder->stream.socket, flood.data, flood.len, 0), (ssize_t)flood.len);
    pump_for(300);
    ck_assert_uint_lt(told.counts[FROM_WORKER(HEARTBEAT)], FLOOD / 2);
    PUMP_UNTIL(told.counts[FROM_WORKER(HEARTBEAT)] == FLOOD);
    expect_well(flooder);
}

TEST(a_worker_that_does_not_read_is_cut_off)
{
    open_hub();
    struct client *neighbour = introduce(dial(tcp_address)), *frozen = introduce(dial(hub_address(hub)));
    pb_turn *turn = PB_NEW(&test_arena, communication__turn);
    turn->notes = repeated((pb_bytes)BYTES("n"), 100000);
    for (int i = 0; i < 100; i++)
        hub_send(hub, frozen->connection, to_worker(TO_WORKER(TURN), turn));
    ck_assert_uint_eq(told.departures, 0);
    expect_refusal(frozen, WIRE_ERROR(TOO_BUSY), "have not been read");
    ck_assert_uint_eq(told.last_to_leave, frozen->connection);
    expect_well(neighbour);
}

TEST(leaving_is_reported_once_unless_we_hung_up)
{
    open_hub();
    struct client *replaced = introduce(dial(tcp_address)), *dismissed = introduce(dial(tcp_address));
    hub_hang_up(hub, replaced->connection, WIRE_ERROR(REPLACED), "another has come");
    hub_hang_up(hub, dismissed->connection, WIRE_ERROR(NO_ERROR), "");
    expect_refusal(replaced, WIRE_ERROR(REPLACED), "another has come");
    expect_end(dismissed);

    struct client *crashed = introduce(dial(hub_address(hub)));
    stream_close(&crashed->stream);
    hub_send(hub, crashed->connection, to_worker(TO_WORKER(PING), ping(1)));
    PUMP_UNTIL(told.departures);
    struct client *next = introduce(dial(hub_address(hub)));
    hub_send(hub, crashed->connection, to_worker(TO_WORKER(PING), ping(2)));
    hub_hang_up(hub, crashed->connection, WIRE_ERROR(REPLACED), "");
    expect_well(next);
    ck_assert_uint_eq(told.departures, 1);
    ck_assert_uint_eq(told.last_to_leave, crashed->connection);
}

TEST(descriptors_are_left_for_the_sidecar_and_running_out_is_survived)
{
    struct rlimit usual, few;
    getrlimit(RLIMIT_NOFILE, &usual);
    few = (struct rlimit){32, usual.rlim_max};
    setrlimit(RLIMIT_NOFILE, &few);
    open_hub();
    setrlimit(RLIMIT_NOFILE, &usual);
    struct client *neighbour = introduce(dial(tcp_address)), *waiting = dial(tcp_address);

    few.rlim_cur = 0;
    setrlimit(RLIMIT_NOFILE, &few);
    pump();
    expect_well(neighbour);
    setrlimit(RLIMIT_NOFILE, &usual);
    expect_well(introduce(waiting));

    for (int workers = 2; workers < 12; workers++)
        introduce(dial(tcp_address));
    struct client *one_too_many = dial(tcp_address);
    send_bytes(one_too_many, hello("a", 1, TOKEN));
    expect_refusal(one_too_many, WIRE_ERROR(TOO_BUSY), "too many workers");
    expect_well(neighbour);
}
