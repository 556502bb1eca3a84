/* How long a player waits beyond the model's own time, and whether a hung model slows the feed. The sidecar
 * is the real one, with default settings; the model is scripted. See docs/figures.md. */
#include "pipeline/control.h"
#include "pipeline/request.h"
#include "pipeline/schema.h"
#include "tests/bench/lib/samples.h"
#include "tests/support/model_server.h"
#include "tests/support/support.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { REPLIES = 60, NOTICES = 150, MODEL_MS = 800, SCENES_WAITING = 3 };
#define DATABASE "bench_chars"

static struct db *db;
static uint64_t seed = 1;

static const char *spread_of(samples times)
{
    return format("p50 %.0f ms, p95 %.0f ms, worst %.0f ms", percentile(times, 50), percentile(times, 95),
                  percentile(times, 100));
}

/* The director asks for one scene at a time. This keeps more waiting than it ever would. The speaker is the
 * bot that replies too, since the scripted model has one sentence, which a second bot may not repeat. */
static void saturate_ambient_talk(void)
{
    int64_t waiting, now;
    must(db_query_int(db, &waiting,
                      "SELECT COUNT(*) FROM hearsay_requests WHERE state = 'pending' AND purpose = 'scene'"));
    must(control_now(db, &now));
    struct character speaker = {.guid = guid_of("Moo"), .name = "Moo", .race = 2, .class_id = 1, .level = 20};
    struct request scene = {
        .purpose = PURPOSE_SCENE,
        .command = {.kind = COMMAND_SAY, .text = "Quiet here.", .expires_at = now + MINUTE},
        .created_at = now,
        .deadline = now + 50 * SECOND,
        .cast = {&speaker, 1, 1},
        .listener = speaker,
        .occasion = "Moo stood about for a while"};
    for (; waiting < SCENES_WAITING; waiting++)
        must(requests_store(db, &test_arena, (request_list){&scene, 1, 1}, false));
}

static int64_t send_event(const char *kind, const char *payload)
{
    int64_t id;
    must(db_exec(db, "INSERT INTO hearsay_events (kind, payload) VALUES (?, ?)", kind, payload));
    must(db_query_int(db, &id, "SELECT LAST_INSERT_ID()"));
    return id;
}

/* From the event's commit until its command can be read. */
static int64_t time_to_command(const char *kind, const char *payload)
{
    usleep(1000 * (50 + random_below(&seed, 200)));
    int64_t id = send_event(kind, payload), start = clock_monotonic();
    for (int64_t found = 0; !found; usleep(2000))
        must(db_query_int(db, &found, "SELECT COUNT(*) FROM hearsay_commands WHERE event_id = ?", id));
    return clock_monotonic() - start;
}

static const char *whisper_from(const char *name)
{
    return format(
        "{\"who\":%s,\"channel\":\"whisper\",\"text\":\"how was your day\",\"to\":[%s],\"place\":%s}",
        human(name), bot("Moo"), place_json(0, 0, 0, 0));
}

static struct process start_sidecar(const char *settings)
{
    db_close(&db);
    db = fresh_database(DATABASE);
    must(schema_migrate(db, schema_latest()));
    struct process sidecar = process_start(format("%s exec hearsay run", settings));
    while (!strstr(process_errors_so_far(sidecar), "leads the feed"))
        usleep(10000);
    return sidecar;
}

static void stop_sidecar(struct process sidecar)
{
    kill(sidecar.pid, SIGTERM);
    if (process_finish(sidecar).status != 0)
        give_up("the sidecar did not stop in good order");
}

static void time_replies(struct model_server *model, int slots)
{
    model_always(model, .delay = MODEL_MS);
    struct process sidecar = start_sidecar(format("HEARSAY_MODEL_SLOTS=%d", slots));
    samples overheads = {0};
    size_t ambient_was_running = 0;
    for (int i = 0; i < REPLIES; i++) {
        saturate_ambient_talk();
        while (!model_server_counts(model).in_flight)
            usleep(1000);
        int64_t took = time_to_command("chat", whisper_from("Ann"));
        samples_add(&overheads, (double)(took - MODEL_MS));
        ambient_was_running += model_server_counts(model).in_flight > 0;
    }
    const char *worded = query_text(db, "SELECT SUM(by_model) FROM hearsay_requests WHERE purpose = 'talk'");
    stop_sidecar(sidecar);
    printf("Reply beyond the model's %d ms, model.slots = %d: %s\n", MODEL_MS, slots, spread_of(overheads));
    printf("  %s of %d worded by the model; an ambient call was running after %zu of them\n", worded, REPLIES,
           ambient_was_running);
}

static void time_feed(struct model_server *model, bool hangs)
{
    model_always(model, .hangs = true);
    struct process sidecar =
        start_sidecar("HEARSAY_MODEL_TIMEOUT=10m HEARSAY_CHAT_PATIENCE=5m HEARSAY_FEED_SPEECH_EXPIRY=10m");
    for (int i = 0; hangs && i < 5; i++)
        send_event("chat", whisper_from(format("Human%d", i)));
    samples times = {0};
    for (int i = 0; i < NOTICES; i++) {
        const char *death =
            death_json(human("Ann"), bot(format("Rival%d", i)), place_json(0, 0, 500.0 * i, 0));
        int64_t took = time_to_command("death", death);
        samples_add(&times, (double)took);
    }
    printf("Death to notice with %zu model calls hanging: %s\n", model_server_counts(model).in_flight,
           spread_of(times));
    stop_sidecar(sidecar);
}

int main(void)
{
    isolate_from_real_settings();
    struct model_server *model = model_server_start();
    setenv("AC_CHARACTER_DATABASE_INFO", connection_to(DATABASE), 1);
    setenv("HEARSAY_MODEL_URL", model_server_url(model), 1);
    time_replies(model, 2);
    time_replies(model, 1);
    time_feed(model, false);
    time_feed(model, true);
    model_server_stop(&model);
    db_close(&db);
    return 0;
}
