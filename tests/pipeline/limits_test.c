/* The edges of docs/reference/limits.md: at the limit an input is taken, and one beyond it is refused. Those
 * that need the script, a worker, a model or a visitor are tested in the suite of that part. */
#include "core/token.h"
#include "sidecar/talk/model/endpoint.h"
#include "tests/fixtures/fixture.h"

#include <endian.h>

enum { KIB = 1024, MIB = 1024 * KIB };

/* `repeat N TEXT` repeats it. `padded TEXT` follows it with empty lines, up to $n bytes. */
static const char helpers[] = "repeat() { yes \"$2\" | head -n \"$1\" | tr -d '\\n'; }\n"
                              "padded() { { printf \"$1\"; yes ''; } | head -c $n; }\n"
                              "mkdir -p modules text/lines text/traits dbc\n"
                              "echo text.folder = text >conf\n";

#define READ_SETTINGS "; hearsay --config conf settings show"
#define READ_GAME_SETTINGS "; echo realm.worldserver_conf = game >conf" READ_SETTINGS

static const struct {
    int most;
    const char *script;  /* gives hearsay an input of size $n */
    const char *refusal; /* a part of it */
    const char *lesser;  /* if the input at the limit is only large enough, what is said of it instead */
} inputs[] = {
    {256 * KIB, "padded '[feed]' >conf" READ_SETTINGS, "conf is larger than the limit of 256 KiB", NULL},
    {4096, "{ printf '#'; repeat $((n - 1)) x; } >conf" READ_SETTINGS,
     "conf:1: the line is longer than 4096 bytes", NULL},
    {4096, "export HEARSAY_MODEL_NAME=$(repeat $n x)" READ_SETTINGS, "longer than 4096 bytes", NULL},
    {4 * MIB, "padded 'DataDir = .' >game" READ_GAME_SETTINGS, "game is larger than the limit of 4096 KiB",
     NULL},
    {4 * MIB, ": >game; padded 'ALE.Enabled = 1' >modules/ale.conf" READ_GAME_SETTINGS,
     "ale.conf is larger than the limit of 4096 KiB", NULL},
    {4 * MIB, "padded '[wipe.action]\\nKept.' >text/lines/a.txt" READ_SETTINGS,
     "a.txt is larger than the limit of 4096 KiB", NULL},
    {1000, "{ echo [wipe.action]; repeat $n x; } >text/lines/a.txt" READ_SETTINGS,
     "a.txt:2: a wording has at most 1000 bytes", NULL},
    {MIB, "padded 'dry | Dry' >text/traits/voice.txt" READ_SETTINGS,
     "voice.txt is larger than the limit of 1024 KiB", NULL},
    {20, "echo \"dry | Dry | $(repeat $n 'so ')\" >text/traits/voice.txt" READ_SETTINGS,
     "voice.txt:1: the card takes at most 20 words", NULL},
    {40, "echo \"$(repeat $n x) | Dry\" >text/traits/voice.txt" READ_SETTINGS, "1 to 40 letters", NULL},
    {60, "echo \"cities.$(repeat $n é) = map 0, x 1..2, y 1..2\" >conf" READ_SETTINGS,
     "at most 60 characters", NULL},
    {200, "echo \"cities.Fen = map 0, x 1..2, y 1..$(repeat $((n - 21)) 0)2\" >conf" READ_SETTINGS, "box",
     NULL},
    {1024, "hearsay ask Wren $(repeat $n x)", "a question has at most 1024 bytes", NULL},
    {1024, "hearsay rumor plant Wren $(repeat $n 🐗)", "a rumor has from 1 to 1024 characters", NULL},
    {10000, "hearsay model bench --limit $n", "to 10000", "no model is configured"},
    {32, "hearsay init --print-grants --user $(repeat $n x)", "at most 32 letters", NULL},
    {32 * KIB, "hearsay identity search $(repeat $((n - 17)) x)", "longer than 32 KiB", NULL},
    {256 * KIB, "padded '{}' >job.json; hearsay pool start job.json",
     "job.json is larger than the limit of 256 KiB", "is required"},
    {128 * MIB, "truncate -s $n fen; hearsay city import fen", "fen is larger than the limit of 131072 KiB",
     "fen is refused"},
    {16 * MIB, "truncate -s $n dbc/AreaTable.dbc; AC_DATA_DIR=. hearsay status >&2; false",
     "AreaTable.dbc is larger than the limit of 16384 KiB", "does not begin like a DBC file"},
};

static struct outcome try_size(const char *script, int size)
{
    return shell(format("cd \"$(mktemp -d -p \"$SCRATCH_DB\")\" || exit\nn=%d\n%s%s", size, helpers, script));
}

TEST_EACH(a_command_takes_an_input_at_its_limit_and_no_larger, COUNT_OF(inputs))
{
    must(db_exec(db, "INSERT INTO characters (guid, name, race, class, level) VALUES (7, 'Wren', 3, 3, 34)"));
    struct outcome at = try_size(inputs[_i].script, inputs[_i].most);
    if (inputs[_i].lesser)
        expect_in(at.err, inputs[_i].lesser);
    else
        ck_assert_msg(at.status == 0, "status %d: %.500s", at.status, at.err);

    struct outcome beyond = try_size(inputs[_i].script, inputs[_i].most + 1);
    ck_assert(beyond.status == 1 || beyond.status == 2);
    expect_in(beyond.err, inputs[_i].refusal);
}

static const char *login_nested(int levels)
{
    struct text depth = {.arena = &test_arena};
    for (int i = 0; i < 2 * (levels - 1); i++)
        text_add(&depth, i < levels - 1 ? "[" : "]");
    return format("{\"who\":%s,\"place\":%s,\"extra\":%s}", human("Ann"), HERE, depth.bytes);
}

static const char *chat_of(int characters)
{
    return format("{\"who\":%s,\"place\":%s,\"channel\":\"say\",\"to\":[],\"text\":\"é%0*d\"}", human("Ann"),
                  HERE, characters - 1, 0);
}

static const char *command_of(int characters)
{
    return format("{\"who\":%s,\"gm\":false,\"text\":\"é%0*d\"}", human("Ann"), characters - 1, 0);
}

static const char *chat_heard_by(int listeners)
{
    struct text crowd = {.arena = &test_arena};
    for (int i = 1; i <= listeners; i++)
        text_addf(&crowd, "%s%s", i > 1 ? "," : "", character_json(i, "Gawker", 1, true));
    return format("{\"who\":%s,\"place\":%s,\"channel\":\"say\",\"to\":[%s],\"text\":\"hm\"}", human("Ann"),
                  HERE, crowd.bytes);
}

static const struct {
    int most;
    const char *kind, *(*payload)(int size), *refusal;
} events[] = {
    {2048, "login", login_nested, "depth"},
    {1024, "chat", chat_of, "text is longer than 1024 characters"},
    {1024, "command", command_of, "text is longer than 1024 characters"},
    {1000, "chat", chat_heard_by, "to lists more than 1000 characters"},
};

TEST_EACH(an_event_beyond_a_limit_is_set_aside_and_the_feed_goes_on, COUNT_OF(events))
{
    set_setting("feed.max_payload_bytes", "1048576");
    given(NOON, events[_i].kind, events[_i].payload(events[_i].most + 1));
    given(NOON, events[_i].kind, events[_i].payload(events[_i].most));
    drain_feed();
    expect_sql("failed\ndone", "SELECT state FROM hearsay_events ORDER BY id");
    expect_in(query_text(db, "SELECT error FROM hearsay_events WHERE id = 1"), events[_i].refusal);
}

/* With one record, in which only `field` is not 0. */
static void write_dbc(const char *name, uint32_t width, uint32_t field, float value)
{
    enum { HEADER = 5, WIDEST = 66 };
    uint32_t bits,
        words[HEADER + WIDEST + 1] = {0, htole32(1), htole32(width), htole32(4 * width), htole32(1)};
    memcpy(words, "WDBC", sizeof *words);
    memcpy(&bits, &value, sizeof bits);
    words[HEADER + field] = htole32(bits);
    file_with(format("far/dbc/%s.dbc", name), (const char *)words, 4 * (HEADER + width) + 1);
}

TEST_EACH(a_dbc_file_has_coordinates_within_a_million, 2)
{
    enum { ENTRANCE_X = 60 };
    float sign = _i ? -1 : 1;
    shell("mkdir -p \"$SCRATCH_DB/far/dbc\"");
    setenv("AC_DATA_DIR", format("%s/far", getenv("SCRATCH_DB")), 1);
    write_dbc("AreaTable", 36, 0, 0);
    write_dbc("WorldMapArea", 11, 0, 0);
    write_dbc("Map", 66, ENTRANCE_X, sign * 1000000);
    ck_assert_str_eq(listed("status", "zones.named"), "true");
    write_dbc("Map", 66, ENTRANCE_X, sign * 1000001);
    expect_in(listed("status", "zones.note"), "Map.dbc is damaged: record 0 has a place outside the world");
}

/* These two are read without a command, since one that accepted the secret would go on to use it. */
static int read_token(const char *path)
{
    const char *token;
    return token_read(&test_arena, path, &token);
}

static int read_key(const char *path)
{
    struct endpoint endpoint;
    set_setting("model.url", "https://model.invalid/v1");
    set_setting("model.key_file", path);
    return endpoint_load(&test_arena, &settings, &endpoint);
}

static const struct {
    int (*read)(const char *path);
    struct secret {
        int bytes, digits; /* the rest is spaces */
    } good, bad;
    const char *refusal;
} secrets[] = {
    {read_token, {16, 16}, {16, 15}, "16 to 256 characters"},
    {read_token, {257, 256}, {257, 257}, "16 to 256 characters"},
    {read_token, {4 * KIB, 32}, {4 * KIB + 1, 32}, "larger than the limit of 4 KiB"},
    {read_key, {16 * KIB, 32}, {16 * KIB + 1, 32}, "larger than the limit of 16 KiB"},
};

static const char *file_of(struct secret secret)
{
    return file_with("secret", format("%*.*d", secret.bytes, secret.digits, 7), secret.bytes);
}

TEST_EACH(a_secret_and_its_file_have_limits, COUNT_OF(secrets))
{
    must(secrets[_i].read(file_of(secrets[_i].good)));
    ck_assert_int_lt(secrets[_i].read(file_of(secrets[_i].bad)), 0);
    expect_in(error_message(), secrets[_i].refusal);
}
