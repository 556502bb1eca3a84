/* What a coordinator sends, as a stream of frames, heard by a worker that decides each turn. */
#include "core/clock.h"
#include "pool/wire/envelope.h"
#include "pool/wire/frame.h"
#include "pool/worker/decide.h"
#include "pool/worker/worker.h"
#include "tests/fuzz/fuzz.h"

struct exchange {
    struct arena *arena;
    const pb_turn *turn; /* that awaits its decision */
};

static void check_decision(struct arena *arena, const pb_turn *turn, const pb_decision *decision)
{
    EXPECT(decision->lease == turn->lease && decision->sequence == turn->sequence);
    EXPECT(PB_UNPACK(arena, plan__notes, decision->notes));
    EXPECT((decision->progress == PROGRESS(FAILED)) == (*decision->reason != '\0'));
    /* A coordinator hangs up on longer notes. */
    EXPECT(decision->notes.len <= LONGEST_NOTES);
    const pb_command *command = decision->command;
    if (command) {
        EXPECT(verb_name(command->verb) && command->lease && command->expected_version == turn->version);
        EXPECT(command->duration_ms <= HOUR && (command->verb != VERB(MOVE) || command->to));
    }
    /* `pool replay` counts on the same decision from the turn as it was stored. */
    pb_bytes first = pb_pack(arena, decision), second = pb_pack(arena, decide(arena, pb_copy(arena, turn)));
    EXPECT(first.len == second.len && memcmp(first.data, second.data, first.len) == 0);
}

static void answered(void *context, const pb_from_worker *message)
{
    struct exchange *exchange = context;
    EXPECT(pb_copy(exchange->arena, message));
    if (message->message_case == FROM_WORKER(DECISION)) {
        EXPECT(exchange->turn);
        check_decision(exchange->arena, exchange->turn, message->decision);
        exchange->turn = NULL;
    }
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    struct exchange exchange = {.arena = arena};
    AUTO_WORKER struct worker worker = {.identity = "worker-1", .send = answered, .context = &exchange};
    struct frame_reader reader = {0};
    pb_bytes input = {length, (uint8_t *)bytes}, frame;
    worker_connected(&worker, 0);
    for (int64_t now = 0; frame_read(&reader, &input, LARGEST_FRAME, &frame) > 0; now += 100) {
        struct envelope envelope;
        if (is_refusal(envelope_open(arena, frame, &communication__to_worker__descriptor, &envelope)) ||
            !envelope.message)
            continue;
        const pb_to_worker *message = envelope.message;
        exchange.turn = message->message_case == TO_WORKER(TURN) ? message->turn : NULL;
        worker_hear(&worker, message, now);
        /* With no pause it would spin. */
        EXPECT(!exchange.turn && worker_tend(&worker, now) > 0);
    }
    frame_reader_close(&reader);
    EXPECT(worker_disconnected(&worker) >= 0);
}

static void write_seed(const char *name, struct frame_writer *record)
{
    fuzz_seed(name, frame_backlog(record).data, frame_backlog(record).len);
    frame_writer_close(record);
}

/* The bot never moves, so the turns go through every remedy. */
static void record_turns(const char *name, Communication__TaskKind kind, uint32_t foe_health)
{
    struct arena *arena = &fuzz_arena;
    pb_creature *foe = PB_NEW(arena, communication__creature);
    *foe = (pb_creature){foe->base, .id = 9, .at = point_new(arena, 40, 5, 1), .health = foe_health,
                         .has_loot = true};
    pb_turn *turn = PB_NEW(arena, communication__turn);
    turn->lease = PB_NEW(arena, communication__lease);
    turn->lease->bot = 1;
    turn->stuck_after_ms = SECOND;
    pb_task *task = turn->task = PB_NEW(arena, communication__task);
    *task = (pb_task){task->base, .number = 1, .kind = kind, .at = foe->at, .yards = 5, .duration_ms = 3000};
    turn->behaviour = PB_NEW(arena, communication__behaviour);
    turn->behaviour->pulls = turn->behaviour->loots = true;
    pb_snapshot *bot = turn->snapshot = PB_NEW(arena, communication__snapshot);
    *bot = (pb_snapshot){
        bot->base,        .at = point_new(arena, 1, 2, 3),         .health = 100, .watching = 1, .target = 9,
        .n_creatures = 2, .creatures = (pb_creature *[]){foe, foe}};

    struct frame_writer record = {0};
    for (; turn->sequence < 10; turn->sequence++, turn->now += 2 * SECOND) {
        EXPECT(frame_write_data(&record, &TO_WORKER_MESSAGE(TURN, .turn = turn)) == 0);
        turn->notes = decide(arena, turn)->notes;
    }
    write_seed(name, &record);
}

void fuzz_begin(void)
{
    record_turns("walk", TASK(WALK), 0);
    record_turns("fight", TASK(CLEAR), 50);
    record_turns("loot", TASK(HUNT), 0);
    record_turns("rest", TASK(REST), 0);

    pb_welcome welcome = COMMUNICATION__WELCOME__INIT;
    welcome = (pb_welcome){welcome.base, 200, 5000, 2, (uint32_t[]){100, 250}};
    pb_leases leases = COMMUNICATION__LEASES__INIT;
    leases = (pb_leases){leases.base, 1, (pb_lease *[]){PB_NEW(&fuzz_arena, communication__lease)}};
    pb_ping ping = COMMUNICATION__PING__INIT;
    struct frame_writer record = {0};
    EXPECT(frame_write_data(&record, &TO_WORKER_MESSAGE(WELCOME, .welcome = &welcome)) == 0);
    EXPECT(frame_write_data(&record, &TO_WORKER_MESSAGE(LEASES, .leases = &leases)) == 0);
    EXPECT(frame_write_data(&record, &TO_WORKER_MESSAGE(PING, .ping = &ping)) == 0);
    frame_write_control(&record, WIRE_ERROR(REPLACED), "goodbye");
    write_seed("greetings", &record);
}
