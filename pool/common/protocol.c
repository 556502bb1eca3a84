#include "pool/common/protocol.h"

#include "core/heap.h"
#include "core/text.h"

#include <math.h>
#include <stdalign.h>
#include <stdlib.h>

struct budget {
    struct arena *arena;
    size_t left;
};

static void *take_from_budget(void *context, size_t size)
{
    struct budget *budget = context;
    size_t cost = roundup(size, alignof(max_align_t));
    if (cost > budget->left)
        return NULL;
    budget->left -= cost;
    return arena_alloc(budget->arena, size);
}

static void leave_to_arena(void *context, void *memory)
{
    (void)context, (void)memory;
}

void *pb_new(struct arena *arena, const ProtobufCMessageDescriptor *type)
{
    void *message = arena_alloc(arena, type->sizeof_message);
    protobuf_c_message_init(type, message);
    return message;
}

/* Drops unknown fields at every depth, since protobuf-c would pack them again: at any size, and some in a
 * form that it cannot read. Returns its argument, which may be NULL. */
static void *drop_unknown(void *message)
{
    ProtobufCMessage *base = message;
    if (!base)
        return NULL;
    base->n_unknown_fields = 0;
    for (unsigned i = 0; i < base->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &base->descriptor->fields[i];
        if (field->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        void **member = (void **)((char *)message + field->offset);
        const void *quantifier = (char *)message + field->quantifier_offset;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            for (size_t item = 0; item < *(const size_t *)quantifier; item++)
                drop_unknown(((void **)*member)[item]);
        } else if (!(field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) ||
                   *(const uint32_t *)quantifier == field->id) {
            drop_unknown(*member);
        }
    }
    return message;
}

void *pb_unpack(struct arena *arena, const ProtobufCMessageDescriptor *type, pb_bytes bytes, size_t limit)
{
    struct budget budget = {arena, limit};
    ProtobufCAllocator allocator = {take_from_budget, leave_to_arena, &budget};
    return drop_unknown(protobuf_c_message_unpack(type, &allocator, bytes.len, bytes.data));
}

pb_bytes pb_pack(struct arena *arena, const void *message)
{
    uint8_t *bytes = arena_alloc(arena, protobuf_c_message_get_packed_size(message) + 1);
    return (pb_bytes){protobuf_c_message_pack(message, bytes), bytes};
}

void *pb_copy(struct arena *arena, const void *message)
{
    return pb_unpack(arena, ((const ProtobufCMessage *)message)->descriptor, pb_pack(arena, message),
                     SIZE_MAX);
}

void *pb_keep(const void *message)
{
    size_t length = protobuf_c_message_get_packed_size(message);
    uint8_t *bytes = must_allocate(length, 1);
    void *copy = protobuf_c_message_unpack(((const ProtobufCMessage *)message)->descriptor, NULL,
                                           protobuf_c_message_pack(message, bytes), bytes);
    free(bytes);
    return must_have(copy);
}

pb_point *point_new(struct arena *arena, double x, double y, double z)
{
    pb_point *point = PB_NEW(arena, communication__point);
    point->x = (float)x;
    point->y = (float)y;
    point->z = (float)z;
    return point;
}

double point_distance(const pb_point *a, const pb_point *b)
{
    double across = (double)a->x - b->x, along = (double)a->y - b->y;
    return sqrt(across * across + along * along);
}

bool point_is_in_world(const pb_point *point)
{
    return point && fabsf(point->x) <= WORLD_EDGE && fabsf(point->y) <= WORLD_EDGE &&
           fabsf(point->z) <= WORLD_EDGE;
}

static const char *const verb_names[] = {
    [VERB(MOVE)] = "move",       [VERB(TARGET)] = "target", [VERB(ATTACK)] = "attack",
    [VERB(COLLECT)] = "collect", [VERB(WAIT)] = "wait",
};

const char *verb_name(Communication__Verb verb)
{
    return (size_t)verb < COUNT_OF(verb_names) ? verb_names[verb] : NULL;
}

Communication__Verb verb_named(const char *name)
{
    for (size_t verb = 1; verb < COUNT_OF(verb_names); verb++)
        if (text_equal(name, verb_names[verb]))
            return (Communication__Verb)verb;
    return VERB(NOTHING);
}

bool plan_is_sound(const pb_plan *plan)
{
    if (!plan || plan->may_lose >= plan->n_slots || !plan->n_stages || !plan->laps ||
        plan->n_stages > UINT32_MAX / plan->laps)
        return false;
    bool is_sound = plan_behaviour(plan, 0) != NULL;
    for (size_t i = 0; i < plan->n_setup; i++) {
        const pb_step *step = plan->setup[i];
        is_sound &= step->kind == SETUP_STEP(PARTY) || step->kind == SETUP_STEP(LEVEL) ||
                    (step->kind == SETUP_STEP(TELEPORT) && point_is_in_world(step->to));
    }
    for (size_t i = 0; i < plan->n_stages; i++) {
        const pb_task *task = plan->stages[i]->task;
        is_sound &=
            task && (task->kind == TASK(REST) || plan->stages[i]->goes_home || point_is_in_world(task->at));
    }
    return is_sound;
}

uint32_t plan_task_count(const pb_plan *plan)
{
    return (uint32_t)plan->n_stages * plan->laps;
}

const pb_behaviour *plan_behaviour(const pb_plan *plan, uint32_t class_id)
{
    const pb_behaviour *usual = NULL;
    for (size_t i = 0; i < plan->n_styles; i++) {
        const pb_style *style = plan->styles[i];
        if (style->class_id == class_id && style->behaviour)
            return style->behaviour;
        if (!style->class_id && style->behaviour)
            usual = style->behaviour;
    }
    return usual;
}
