/* The messages of communication.proto and plan.proto under short names, and packing them in an arena. */
#pragma once

#include "core/arena.h"
#include "pool/communication.pb-c.h"
#include "pool/plan.pb-c.h"

typedef Communication__Ack pb_ack;
typedef Communication__Behaviour pb_behaviour;
typedef Communication__Command pb_command;
typedef Communication__Creature pb_creature;
typedef Communication__Decision pb_decision;
typedef Communication__FromWorker pb_from_worker;
typedef Communication__Heartbeat pb_heartbeat;
typedef Communication__Hello pb_hello;
typedef Communication__Lease pb_lease;
typedef Communication__Leases pb_leases;
typedef Communication__Ping pb_ping;
typedef Communication__Point pb_point;
typedef Communication__Snapshot pb_snapshot;
typedef Communication__Task pb_task;
typedef Communication__ToWorker pb_to_worker;
typedef Communication__Turn pb_turn;
typedef Communication__Welcome pb_welcome;
typedef Plan__Notes pb_notes;
typedef Plan__Plan pb_plan;
typedef Plan__Slot pb_slot;
typedef Plan__Stage pb_stage;
typedef Plan__Step pb_step;
typedef Plan__Style pb_style;

typedef ProtobufCBinaryData pb_bytes;

#define VERB(name) COMMUNICATION__VERB__##name
#define TASK(name) COMMUNICATION__TASK_KIND__##name
#define PROGRESS(name) COMMUNICATION__PROGRESS__##name
#define REMEDY(name) COMMUNICATION__REMEDY__##name
#define WIRE_ERROR(name) COMMUNICATION__ERROR_CODE__##name
#define FROM_WORKER(name) COMMUNICATION__FROM_WORKER__MESSAGE_##name
#define TO_WORKER(name) COMMUNICATION__TO_WORKER__MESSAGE_##name
#define SETUP_STEP(name) PLAN__STEP_KIND__##name

enum { LONGEST_IDENTITY = 64, LONGEST_NOTES = 1024, MOST_RETRIES = 16, FARTHEST_ATTACK = 40 };

/* The game's maps end here, in every direction. */
#define WORLD_EDGE 17066.0

/* An empty message: PB_NEW(arena, communication__turn). */
#define PB_NEW(arena, type) pb_new(arena, &type##__descriptor)
void *pb_new(struct arena *arena, const ProtobufCMessageDescriptor *type) __attribute__((returns_nonnull));

/* NULL if the bytes are no such message, or would take more than `limit` of memory. Unknown fields are
 * dropped. */
#define PB_UNPACK(arena, type, bytes) pb_unpack(arena, &type##__descriptor, bytes, SIZE_MAX)
void *pb_unpack(struct arena *arena, const ProtobufCMessageDescriptor *type, pb_bytes bytes, size_t limit);

pb_bytes pb_pack(struct arena *arena, const void *message);

/* A deep copy. */
void *pb_copy(struct arena *arena, const void *message);

/* A deep copy that needs no arena, until PB_DROP, which also takes NULL. */
void *pb_keep(const void *message) __attribute__((returns_nonnull));
#define PB_DROP(message) \
    (protobuf_c_message_free_unpacked((ProtobufCMessage *)(message), NULL), (message) = NULL)

/* TO_WORKER_MESSAGE(PING, .ping = &ping) */
#define TO_WORKER_MESSAGE(kind, ...) \
    ((pb_to_worker){                 \
        PROTOBUF_C_MESSAGE_INIT(&communication__to_worker__descriptor), TO_WORKER(kind), {__VA_ARGS__}})
#define FROM_WORKER_MESSAGE(kind, ...) \
    ((pb_from_worker){                 \
        PROTOBUF_C_MESSAGE_INIT(&communication__from_worker__descriptor), FROM_WORKER(kind), {__VA_ARGS__}})

pb_point *point_new(struct arena *arena, double x, double y, double z);

/* On the ground, leaving out height. */
double point_distance(const pb_point *a, const pb_point *b);
bool point_is_in_world(const pb_point *point);

/* "move" and so on; NULL for VERB(NOTHING) and for a number that is no verb. */
const char *verb_name(Communication__Verb verb);

/* VERB(NOTHING) for any other word. */
Communication__Verb verb_named(const char *name);

/* Whether the plan has every part that the coordinator counts on. A NULL plan has not. */
bool plan_is_sound(const pb_plan *plan);

/* How many tasks each bot has, through all laps. */
uint32_t plan_task_count(const pb_plan *plan);

const pb_behaviour *plan_behaviour(const pb_plan *plan, uint32_t class_id);
