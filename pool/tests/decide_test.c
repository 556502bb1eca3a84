#include "pool/views.h"
#include "pool/worker/decide.h"
#include "tests/fixtures/fixture.h"

static pb_turn *turn;
static pb_snapshot *me;

static void given_task(Communication__TaskKind kind, double x)
{
    turn = PB_NEW(&test_arena, communication__turn);
    turn->lease = PB_NEW(&test_arena, communication__lease);
    turn->behaviour = PB_NEW(&test_arena, communication__behaviour);
    turn->behaviour->pulls = turn->behaviour->loots = true;
    turn->task = PB_NEW(&test_arena, communication__task);
    turn->task->number = 1;
    turn->task->kind = kind;
    turn->task->at = point_new(&test_arena, x, 0, 0);
    turn->task->yards = kind == TASK(WALK) ? 3 : 20;
    turn->stuck_after_ms = 3000;
    me = turn->snapshot = PB_NEW(&test_arena, communication__snapshot);
    me->at = point_new(&test_arena, 0, 0, 0);
    me->health = 100;
    me->watching = kind != TASK(WALK);
    me->creatures = arena_alloc(&test_arena, 8 * sizeof(pb_creature *));
}

static pb_creature *given_creature(uint64_t id)
{
    pb_creature *made = me->creatures[me->n_creatures++] = PB_NEW(&test_arena, communication__creature);
    made->id = id;
    made->health = 100;
    made->at = point_new(&test_arena, 10, 0, 0);
    return made;
}

/* The decision in words. The bot starts doing what it is told, and stays where it is. */
static const char *after(int64_t milliseconds)
{
    turn->now += (uint64_t)milliseconds;
    const pb_decision *decision = decide(&test_arena, turn);
    turn->notes = decision->notes;
    const char *words = decision->progress == PROGRESS(DONE) ? "done" : decision->reason;
    if (decision->command) {
        struct order_record order = order_of(decision->command);
        words = order_words(&test_arena, &order);
        me->doing = decision->command->verb == VERB(TARGET) ? VERB(NOTHING) : decision->command->verb;
        me->target = order.target ? order.target : me->target;
    }
    return decision->remedy ? format("%s: %s", remedy_name(decision->remedy), words) : words;
}

static const char *at(double x, int64_t milliseconds)
{
    me->at = point_new(&test_arena, x, 0, 0);
    return after(milliseconds);
}

#define TO_THE_GOAL "move to 100.0, 0.0, 0.0"

TEST(a_stuck_bot_retries_side_steps_goes_back_and_then_gives_up)
{
    given_task(TASK(WALK), 100);
    ck_assert_str_eq(after(0), TO_THE_GOAL);
    for (int x = 10; x <= 30; x += 10)
        ck_assert_str_eq(at(x, 1500), "");
    ck_assert_str_eq(after(2999), "");
    ck_assert_str_eq(after(1), "retry: " TO_THE_GOAL);
    const char *one_side = after(3000);
    ck_assert_str_eq(after(3000), TO_THE_GOAL);
    const char *other_side = after(3000);
    bool left_first = strstr(one_side, ", 8.0");
    ck_assert_str_eq(one_side, format("side-step: move to 29.0, %s8.0, 0.0", left_first ? "" : "-"));
    ck_assert_str_eq(other_side, format("side-step: move to 29.0, %s20.0, 0.0", left_first ? "-" : ""));
    ck_assert_str_eq(after(3000), TO_THE_GOAL);
    ck_assert_str_eq(after(3000), "go back: move to 20.0, 0.0, 0.0");
    me->doing = VERB(NOTHING);
    ck_assert_str_eq(at(20, 1500), TO_THE_GOAL);
    ck_assert_str_eq(at(30, 1500), "");
    ck_assert_str_eq(after(3000), "give up: stuck at 30, 0, 0");
}

TEST(past_an_obstacle_the_remedies_start_afresh)
{
    given_task(TASK(WALK), 100);
    after(0);
    ck_assert_str_eq(after(3000), "retry: " TO_THE_GOAL);
    at(20, 3000);
    ck_assert_str_eq(after(3000), "retry: " TO_THE_GOAL);
    ck_assert_str_eq(at(98, 1000), "done");
}

TEST(a_bot_that_is_attacked_on_its_way_is_not_stuck)
{
    given_task(TASK(WALK), 100);
    after(0);
    me->in_combat = true;
    ck_assert_str_eq(after(10000), "");
    me->in_combat = false;
    me->doing = VERB(NOTHING);
    ck_assert_str_eq(after(1000), TO_THE_GOAL);
}

TEST(a_camp_is_approached_fought_looted_and_only_then_done)
{
    given_task(TASK(CLEAR), 100);
    me->watching = 0;
    ck_assert_str_eq(after(0), TO_THE_GOAL);
    ck_assert_str_eq(at(90, 1000), "");
    me->watching = 1;
    turn->behaviour->range = 25;
    pb_creature *kobold = given_creature(7);
    ck_assert_str_eq(after(250), "target 7");
    ck_assert_str_eq(after(250), "attack 7 from 25 yards");
    for (kobold->in_combat = true; kobold->health > 10; kobold->health -= 10)
        ck_assert_str_eq(after(2500), "");
    *kobold = (pb_creature){kobold->base, .id = 7, .at = kobold->at, .has_loot = true};
    ck_assert_str_eq(after(250), "collect 7");
    kobold->has_loot = false;
    ck_assert_str_eq(after(250), "done");
}

TEST_EACH(one_who_does_not_pull_or_is_hurt_waits_until_a_fight_is_on, 2)
{
    given_task(TASK(CLEAR), 10);
    turn->behaviour->pulls = _i;
    turn->behaviour->rest_below = 60;
    me->health = _i ? 59 : 100;
    given_creature(7);
    pb_creature *second = given_creature(8);
    ck_assert_str_eq(after(0), "wait 2.0 s");
    second->in_combat = true;
    ck_assert_str_eq(after(250), "target 8");
}

TEST(a_hunt_waits_for_its_quarry_and_is_not_done_without_it)
{
    given_task(TASK(HUNT), 10);
    ck_assert_str_eq(after(0), "wait 2.0 s");
    ck_assert_str_eq(after(60000), "");
    pb_creature *quarry = given_creature(7);
    after(250);
    ck_assert_str_eq(after(250), "attack 7");
    me->n_creatures = 0;
    ck_assert_str_eq(after(250), "wait 2.0 s");
    me->n_creatures = 1;
    quarry->health = 0;
    ck_assert_str_eq(after(250), "done");
}

TEST(a_rest_lasts_its_time_even_if_the_wait_is_interrupted)
{
    given_task(TASK(REST), 0);
    turn->task->duration_ms = 10000;
    ck_assert_str_eq(after(0), "wait 10.0 s");
    me->doing = VERB(NOTHING);
    ck_assert_str_eq(after(4000), "wait 6.0 s");
    ck_assert_str_eq(after(6000), "done");
}

TEST(what_it_cannot_do_fails_with_the_reason)
{
    given_task(TASK(WALK), 900);
    turn->notes = (pb_bytes){3, (uint8_t *)"\xff\xff\xff"};
    ck_assert_str_eq(after(0), "900 yards is too far for one walk");
    turn->task->kind = 77;
    ck_assert_str_eq(after(0), "this worker does not know such a task");
    turn->snapshot = NULL;
    ck_assert_str_eq(after(0), "the turn is incomplete");
}

/* A point with a field numbered 0 in two bytes, or with a long field numbered 15. */
TEST_EACH(unknown_fields_within_a_point_stay_out_of_the_notes, 2)
{
    uint8_t zero[] = {0x0a, 3, 0x80, 0x00, 1}, large[1024] = {0x0a, 0xfd, 0x07, 0x7a, 0xfa, 0x07};
    given_task(TASK(NO_TASK), 0);
    turn->notes = _i ? (pb_bytes){sizeof large, large} : (pb_bytes){sizeof zero, zero};
    pb_bytes notes = decide(&test_arena, turn)->notes;
    ck_assert_uint_eq(notes.len, 2);
    ck_assert_ptr_nonnull(((pb_notes *)PB_UNPACK(&test_arena, plan__notes, notes))->goal);
}
