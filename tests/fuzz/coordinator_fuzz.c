/* What workers send, as a stream of frames, heard by a coordinator with a match to run. Its game does as it
 * is told. Each Hello comes on a new connection, and all else on the newest. */
#include "core/clock.h"
#include "pool/coordinator/coordinator.h"
#include "pool/profile/profile.h"
#include "pool/wire/envelope.h"
#include "pool/wire/frame.h"
#include "pool/worker/decide.h"
#include "tests/fuzz/fuzz.h"

enum { BOTS = 2, STEP = 100 };

static pb_plan *plan;

struct scene {
    struct arena *arena;
    struct coordinator *coordinator;
    int64_t now;
    uint64_t connection, last_order;
    struct lease_record leases[BOTS + 1];
    pb_snapshot *snapshots[BOTS + 1];
    uint64_t versions[BOTS + 1];
    enum match_state state;
    LIST_OF(const pb_to_worker *) sent;
};

static void sent_to(void *context, uint64_t connection, const pb_to_worker *message)
{
    struct scene *scene = context;
    EXPECT(connection >= 1 && connection <= scene->connection);
    LIST_ADD(scene->arena, scene->sent, pb_copy(scene->arena, message));
    EXPECT(LIST_LAST(scene->sent));
}

static void hung_up(void *context, uint64_t connection, Communication__ErrorCode code,
                    const char *description)
{
    (void)code;
    EXPECT(connection <= ((struct scene *)context)->connection && is_plain_line(description, LONGEST_REMARK));
}

static void noted(void *context, const char *identity, uint64_t session)
{
    (void)context, (void)session;
    EXPECT(worker_identity_check(identity) == 0);
}

static bool is_alive(void *context, const char *identity, uint64_t session)
{
    (void)context, (void)identity, (void)session;
    return false;
}

/* Anything else would be refused by the database, and take the coordinator down with it. */
static void check_order(const struct scene *scene, const struct order_record *order)
{
    EXPECT(order->id == scene->last_order + 1 && order->bot >= 1 && order->bot <= BOTS && order->match == 1);
    EXPECT(order->epoch <= scene->leases[order->bot].epoch && order->verb);
    EXPECT(point_is_in_world(point_new(scene->arena, order->x, order->y, order->z)));
    EXPECT(order->amount >= 0 && order->amount <= HOUR &&
           MAX(order->target, order->version) < UINT64_C(1) << 53);
}

static void commit(struct scene *scene, const struct changes *changes)
{
    FOR_EACH (match, changes->matches) {
        EXPECT(is_plain_line((*match)->reason, LONGEST_REASON) && (*match)->state < MATCH_STATE_COUNT);
        scene->state = (*match)->state;
    }
    FOR_EACH (changed, changes->leases) {
        const struct lease_record *lease = *changed;
        EXPECT(lease->bot <= BOTS && lease->epoch >= scene->leases[lease->bot].epoch);
        EXPECT(lease->state != NO_STATE && lease->notes_length <= LONGEST_NOTES);
        scene->leases[lease->bot] = *lease;
    }
    FOR_EACH (order, changes->orders) {
        check_order(scene, order);
        scene->last_order = order->id;
        scene->versions[order->bot] = order->version + 1;
        if (verb_named(order->verb) == VERB(MOVE))
            scene->snapshots[order->bot]->at = point_new(scene->arena, order->x, order->y, order->z);
    }
    FOR_EACH (stuck, changes->stuck)
        EXPECT(remedy_name(stuck->remedy));
    uint64_t first_order = scene->last_order + 1 - changes->orders.count;
    coordinator_committed(scene->coordinator);
    for (uint64_t id = first_order; id <= scene->last_order; id++)
        coordinator_take_ack(scene->coordinator, id, "done", 0);
}

static void step(struct scene *scene)
{
    scene->now += STEP;
    coordinator_take_pulse(scene->coordinator, 50, scene->now);
    for (uint32_t guid = 1; guid <= BOTS; guid++) {
        const struct lease_record *lease = &scene->leases[guid];
        struct bot_report report = {.server = "game",
                                    .standing =
                                        lifecycle_is_held(lease->state) ? STANDING_HELD : STANDING_FREE,
                                    .epoch = lease->epoch,
                                    .version = scene->versions[guid],
                                    .snapshot = scene->snapshots[guid]};
        if (lease->bot)
            coordinator_take_bot_report(scene->coordinator, guid, &report);
    }
    commit(scene, coordinator_step(scene->coordinator, scene->now));
}

static void open_scene(struct arena *arena, struct scene *scene)
{
    *scene = (struct scene){.arena = arena, .now = HOUR};
    for (uint32_t guid = 1; guid <= BOTS; guid++) {
        pb_snapshot *snapshot = scene->snapshots[guid] = PB_NEW(arena, communication__snapshot);
        snapshot->at = point_new(arena, guid, 0, 0);
        snapshot->health = 100;
        snapshot->level = 10;
    }
    struct coordinator_ports ports = {sent_to, hung_up, noted, is_alive, scene};
    scene->coordinator = coordinator_new(&fuzz_settings, ports, 0, 0, scene->now);
    coordinator_add_match(scene->coordinator, &(struct match_record){.id = 1}, plan);
}

static void hear(struct scene *scene, pb_bytes frame)
{
    struct envelope envelope;
    if (is_refusal(envelope_open(scene->arena, frame, &communication__from_worker__descriptor, &envelope)))
        return;
    EXPECT(!envelope.message != !envelope.control);
    const pb_from_worker *message = envelope.message;
    if (!message) {
        EXPECT(is_plain_line(envelope.control->error_description, LONGEST_REMARK));
        coordinator_lose_connection(scene->coordinator, scene->connection, scene->now);
    } else if (message->message_case != FROM_WORKER(HELLO)) {
        if (scene->connection)
            coordinator_hear(scene->coordinator, scene->connection, message, scene->now);
    } else if (!is_refusal(worker_identity_check(message->hello->identity))) {
        coordinator_hear(scene->coordinator, ++scene->connection, message, scene->now);
    }
    step(scene);
}

/* The same stream is also read in pieces, which has to give the same frames. */
void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    struct scene scene;
    open_scene(arena, &scene);
    struct frame_reader reader = {0}, slow_reader = {0};
    pb_bytes input = {length, (uint8_t *)bytes}, piece = {0, input.data}, frame, same;
    int r;
    do {
        r = frame_read(&reader, &input, LARGEST_FRAME, &frame);
        int slowly;
        do {
            piece.len = MIN(1 + length % 13, length - (size_t)(piece.data - (uint8_t *)bytes));
            slowly = frame_read(&slow_reader, &piece, LARGEST_FRAME, &same);
        } while (!slowly && piece.data < (uint8_t *)bytes + length);
        EXPECT(slowly == r && (r >= 0 || r == -EMSGSIZE));
        EXPECT(r <= 0 || (same.len == frame.len && memcmp(same.data, frame.data, frame.len) == 0));
        if (r > 0)
            hear(&scene, frame);
    } while (r > 0);
    frame_reader_close(&reader);
    frame_reader_close(&slow_reader);

    json_t *report = coordinator_report(scene.coordinator);
    EXPECT(report);
    json_decref(report);
    coordinator_free(&scene.coordinator);
}

static void say(struct scene *scene, struct frame_writer *record, int kind, void *content)
{
    pb_from_worker message = COMMUNICATION__FROM_WORKER__INIT;
    message.message_case = kind;
    message.hello = content;
    size_t start = frame_backlog(record).len + FRAME_HEADER;
    EXPECT(frame_write_data(record, &message) == 0);
    hear(scene, (pb_bytes){frame_backlog(record).len - start, frame_backlog(record).data + start});
}

/* An honest worker, whose part is written down until the match has ended. */
static void record_seed(const char *name, bool gives_up)
{
    AUTO_ARENA struct arena arena = {0};
    struct scene scene;
    struct frame_writer record = {0};
    open_scene(&arena, &scene);
    pb_hello hello = COMMUNICATION__HELLO__INIT;
    hello.identity = "worker-1";
    hello.session = 1;
    say(&scene, &record, FROM_WORKER(HELLO), &hello);
    pb_heartbeat heartbeat = COMMUNICATION__HEARTBEAT__INIT;
    for (size_t read = 0; scene.state < MATCH_DONE;) {
        EXPECT(scene.now < HOUR + MINUTE);
        say(&scene, &record, FROM_WORKER(HEARTBEAT), &heartbeat);
        for (size_t end = scene.sent.count; read < end; read++) {
            const pb_to_worker *message = scene.sent.items[read];
            if (message->message_case == TO_WORKER(LEASES)) {
                heartbeat.leases = message->leases->leases;
                heartbeat.n_leases = message->leases->n_leases;
            } else if (message->message_case == TO_WORKER(PING)) {
                say(&scene, &record, FROM_WORKER(PONG), message->ping);
            } else if (message->message_case == TO_WORKER(TURN)) {
                pb_decision *decision = decide(&arena, message->turn);
                if (gives_up) {
                    decision->progress = PROGRESS(FAILED);
                    decision->remedy = REMEDY(GIVE_UP);
                    decision->reason = arena_printf(&arena, "%-230s ж€🐗", "stuck");
                }
                say(&scene, &record, FROM_WORKER(DECISION), decision);
            }
        }
    }
    EXPECT(scene.state == (gives_up ? MATCH_FAILED : MATCH_DONE) && scene.last_order);
    frame_write_control(&record, WIRE_ERROR(NO_ERROR), "goodbye");
    fuzz_seed(name, frame_backlog(&record).data, frame_backlog(&record).len);
    frame_writer_close(&record);
    coordinator_free(&scene.coordinator);
}

void fuzz_begin(void)
{
    static const char text[] =
        "{\"map\": 0, \"roster\": [{\"level\": [1, 80], \"count\": 2}], \"may_lose\": 1,"
        " \"tasks\": [{\"do\": \"walk\", \"to\": [50, 0, 0]}, {\"do\": \"return\"}]}";
    static uint32_t guids[BOTS] = {1, 2};
    struct profile profile;
    EXPECT(profile_read(&fuzz_arena, text, strlen(text), BOTS, &profile) == 0);
    plan = profile.plan;
    for (size_t i = 0; i < BOTS; i++) {
        plan->slots[i]->candidates = &guids[i];
        plan->slots[i]->n_candidates = 1;
    }
    record_seed("a-match", false);
    record_seed("giving-up", true);
}
