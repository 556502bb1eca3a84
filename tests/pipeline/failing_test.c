/* A built-in handler that fails: the others go on, and what it misses waits for it. */
#include "handlers/handler.h"
#include "tests/fixtures/evening.h"
#include "tests/fixtures/society.h"
#include "tests/fixtures/typing.h"

#include <time.h>

#define FAULTS "SELECT handler, part FROM hearsay_faults ORDER BY 1, 2"
#define MAIL "SELECT GROUP_CONCAT(event_id ORDER BY id) FROM hearsay_commands WHERE subject = 'Pay'"

static enum { SOUND, BAD_SQL, BAD_TOPIC, BAD_JOB, BAD_OFFER, BAD_VERB } slip;

static void pay(struct batch *batch, void *state, const struct event *death)
{
    (void)state;
    batch_count(batch, "deaths", death->target, 1);
    batch_mail(batch, death->id, death->target->guid, "Pay",
               slip == BAD_TOPIC ? line_for(batch->arena, "no.such", (struct choice){0}, NO_SLOTS) : "Here.",
               5);
}

static int slip_if(struct db *connection, bool fails)
{
    return fails ? db_exec(connection, "SELEKT 1") : 0;
}

static int store(struct batch *batch, void *state)
{
    (void)state;
    return slip_if(batch->db, slip == BAD_SQL);
}

static int sweep(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    return slip_if(batch->db, slip == BAD_JOB);
}

static int offer(struct occasion *occasion)
{
    notice_add_text(occasion->notice, "Half a line");
    return slip_if(occasion->batch->db, slip == BAD_OFFER);
}

static int tell_pay(struct notice *notice, const struct asking *asking)
{
    notice_add_text(notice, "Paid");
    return slip_if(asking->db, slip == BAD_VERB);
}

static const struct handler payer = {
    "payer",        .on = HOOKS({"death", pay}),
    .store = store, .jobs = JOBS({"sweep", SECOND, sweep}),
    .offer = offer, .lookups = LOOKUPS({"pay", .verb = "pay", .tell = tell_pay})};

static void given_the_payer(int how)
{
    slip = how;
    must(settings_add_handler(&test_arena, &settings, &payer));
}

static void dies(int64_t at, const char *who)
{
    given(at, "death", death_json(who, bot("Grub"), HERE));
}

TEST_EACH(the_others_go_on_and_its_gold_is_paid_once_when_it_works_again, 2)
{
    given_the_payer(_i ? BAD_SQL : BAD_TOPIC);
    dies(NOON, human("Ann"));
    run_at(NOON);
    dies(NOON + MINUTE, human("Ann"));
    run_at(NOON + 30 * DAY);
    expect_sql("2", "SELECT kills FROM hearsay_grudges");
    expect_sql("payer|events", FAULTS);
    expect_in(query_text(db, "SELECT error FROM hearsay_faults"), _i ? "SELEKT" : "no topic 'no.such'");
    expect_sql("NULL", MAIL);

    run_at(NOON + 60 * DAY); /* long enough for pruning to have taken the events */
    slip = SOUND;
    dies(NOON + 60 * DAY, human("Ann"));
    run_at(NOON + 60 * DAY + MINUTE);
    run_at(NOON + 60 * DAY + 2 * MINUTE);
    expect_sql("1,2,3", MAIL);
    expect_sql(
        "3|3",
        "SELECT kills, (SELECT number FROM hearsay_values WHERE name = 'deaths') FROM hearsay_grudges");
    expect_sql("", FAULTS);
}

TEST(what_waited_is_not_mailed_to_a_stranger_who_has_the_guid_now)
{
    given_the_payer(BAD_SQL);
    dies(NOON, character_json(7, "Ann", 1, false));
    run_at(NOON);
    given(NOON + HOUR, "login",
          format("{\"who\":%s,\"place\":%s}", character_json(7, "Newt", 2, false), HERE));
    run_at(NOON + HOUR);
    slip = SOUND;
    run_at(NOON + 2 * HOUR);
    expect_sql("", FAULTS);
    expect_sql("NULL", MAIL);
}

TEST(a_job_an_offer_and_a_verb_that_fail_are_named_and_stop_nothing)
{
    given_the_payer(BAD_JOB);
    dies(NOON, human("Ann"));
    run_at(NOON);
    expect_sql("1", MAIL);
    expect_sql("payer|sweep", FAULTS);

    slip = BAD_OFFER;
    run_at(NOON + MINUTE);
    const char *who = typed("who Grub");
    expect_in(who, "Grub");
    expect_not_in(who, "Half a line");
    expect_sql("payer|offers", FAULTS);

    slip = BAD_VERB;
    expect_in(typed("who Grub"), "Half a line");
    expect_in(typed("pay"), "closed for repairs");
    expect_sql("payer|pay", FAULTS);
}

static void rename_table(const char *from, const char *to)
{
    must(db_exec(db, "RENAME TABLE ? TO ?", db_name(from), db_name(to)));
}

TEST(a_handler_without_its_table_is_named_in_the_log_in_status_and_by_the_doctor)
{
    use_real_clock();
    dies(time(NULL) * SECOND, human("Ann"));
    rename_table("hearsay_grudges", "put_aside");
    struct outcome run = shell("hearsay run --once"), status = shell("hearsay status"),
                   doctor = shell("hearsay doctor");
    rename_table("put_aside", "hearsay_grudges");
    ck_assert_msg(run.status == 0, "%s", run.err);
    expect_in(run.err, "the handler grudge fails");
    expect_in(status.out, "FAILING grudge (events, 1 waiting)");
    expect_in(doctor.out, "grudge (events, 1 waiting)");
    expect_sql("pvp", "SELECT kind FROM hearsay_facts");

    ck_assert_int_eq(shell("hearsay run --once").status, 0);
    expect_sql("1", "SELECT kills FROM hearsay_grudges");
    expect_sql("pvp\npromotion", "SELECT kind FROM hearsay_facts ORDER BY id");
    expect_not_in(shell("hearsay status").out, "FAILING");
}

TEST(a_player_is_forgotten_by_a_handler_that_was_failing_then)
{
    dies(NOON, player("Ann"));
    given_chat(NOON, "Ann", "whisper", "marmalade", "Grub");
    drain_feed();
    rename_table("hearsay_beliefs", "put_aside");
    dies(NOON, player("Ann"));
    const char *answer = typed("forget");
    rename_table("put_aside", "hearsay_beliefs");
    ck_assert_str_ne(answer, "");
    run_at(NOON + MINUTE);
    expect_sql("", FAULTS);
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_facts");
    ck_assert_str_eq(listed("beliefs Grub --to Ann", "text"), "");
}

static void wave(struct batch *batch, void *state, const struct event *event)
{
    (void)state;
    if (event_is(event, "outcome"))
        batch_announce(batch, event, 0,
                       format("%s %s", event_text(event, "act"), event_text(event, "state")));
    else
        batch_act(batch, "wave",
                  (struct command){COMMAND_SAY, event->actor->guid, .text = "Hi",
                                   .expires_at = event->at + MINUTE});
}

TEST(the_outcome_of_an_act_comes_back_as_an_event_once)
{
    must(settings_add_handler(&test_arena, &settings,
                              &(struct handler){"waver", .on = HOOKS({"death", wave}, {"outcome", wave})}));
    dies(NOON, bot("Mog"));
    run_at(NOON);
    must(db_exec(db, "UPDATE hearsay_commands SET state = 'dropped'"));
    for (int i = 1; i < 4; i++)
        run_at(NOON + i * SECOND);
    expect_sql("wave dropped", "SELECT text FROM hearsay_commands WHERE kind = 'announce'");
}

TEST(each_handler_has_its_own_line_of_migrations)
{
    must(db_exec(db, "DELETE FROM hearsay_control WHERE name = 'schema.grudge'"));
    expect_in(shell("hearsay status").err,
              "the schema.grudge is version 0 and this hearsay needs 1; run `hearsay migrate`");
    ck_assert_int_eq(shell("hearsay migrate && hearsay status").status, 0);
    must(db_exec(db, "UPDATE hearsay_control SET value = 99 WHERE name = 'schema.grudge'"));
    expect_in(shell("hearsay migrate").err, "newer than this hearsay knows");
}

static int choke(struct batch *batch, void *state)
{
    (void)state;
    return slip == BAD_SQL ? 0 : errorf(-EBADMSG, "%zu facts are too many", batch->facts.count);
}

TEST(anothers_trouble_with_the_data_costs_a_handler_nothing_that_waited_for_it)
{
    slip = BAD_SQL;
    must(settings_add_handler(
        &test_arena, &settings,
        &(struct handler){"choker", .on = HOOKS({"fact:promotion"}, {"fact:wipe"}), .store = choke}));
    rename_table("hearsay_grudges", "put_aside");
    for (const char *name = "ABC"; *name; name++)
        dies(NOON, human(format("%c", *name)));
    drain_feed();
    rename_table("put_aside", "hearsay_grudges");
    slip = SOUND;
    run_at(NOON + HOUR);
    expect_sql(
        "3|3",
        "SELECT COUNT(*), (SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'mail') FROM hearsay_grudges");
    expect_sql("choker|events", FAULTS);
}
