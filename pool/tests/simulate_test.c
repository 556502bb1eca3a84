#include "core/embedded.h"
#include "pipeline/cli/output.h"
#include "pool/simulation/simulation.h"
#include "tests/fixtures/fixture.h"

enum { BATCHES = 10, SEEDS_A_BATCH = 100 };

static json_t *with_faults(uint64_t seed, const char *rule)
{
    json_t *result;
    must(simulate(&(struct simulation_request){10, 60, seed, true, rule}, &result));
    return result;
}

TEST_EACH(over_a_thousand_seeds_nothing_is_applied_twice_or_stale, BATCHES)
{
    AUTO_JSON json_t *rejections = json_object(), *faults = json_object();
    int64_t done = 0;
    for (int seed = _i * SEEDS_A_BATCH; seed < (_i + 1) * SEEDS_A_BATCH; seed++) {
        AUTO_JSON json_t *result = with_faults((uint64_t)seed, NULL);
        ck_assert_msg(!member_number(result, "applied_twice") && !member_number(result, "stale_accepted"),
                      "seed %d: %s", seed, json_text(&test_arena, result));
        json_object_update(rejections, json_object_get(result, "rejections"));
        json_object_update(faults, json_object_get(result, "faults"));
        done += member_number(json_object_get(result, "matches"), "done");
    }
    /* The rule was put to work in every way, and the bots still got somewhere. */
    const char *const reasons[] = {"no_lease", "stale_epoch", "stale_version", "duplicate", "expired"};
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        ck_assert_msg(json_object_get(rejections, reasons[i]), "never %s", reasons[i]);
    ck_assert_int_eq(json_object_size(faults), 10);
    ck_assert_int_gt(done, SEEDS_A_BATCH / 2);
}

static const char *rule_without(const char *rule, const char *check)
{
    const char *found = strstr(rule, check);
    ck_assert_msg(found, "the rule has no '%s'", check);
    return format("%.*sfalse%s", (int)(found - rule), rule, found + strlen(check));
}

#define EPOCH_CHECK "order.epoch ~= state.epoch or order.match ~= state.match"
#define SEQUENCE_CHECK "order.sequence <= state.sequence"
#define VERSION_CHECK "order.version ~= state.version"

static const struct {
    const char *checks[5], *count;
} sabotages[] = {
    {{"not state.is_open", EPOCH_CHECK, SEQUENCE_CHECK, VERSION_CHECK}, "applied_twice"},
    {{"not state.is_open", EPOCH_CHECK, SEQUENCE_CHECK, VERSION_CHECK}, "stale_accepted"},
    {{"not state.is_open"}, "stale_accepted"},
    {{EPOCH_CHECK}, "stale_accepted"},
    {{VERSION_CHECK}, "stale_accepted"},
    {{SEQUENCE_CHECK, VERSION_CHECK}, "applied_twice"},
};

TEST_EACH(the_observer_notices_when_fencing_is_turned_off, COUNT_OF(sabotages))
{
    const char *rule = embedded_text("lua/pool/hearsay_fence.lua");
    for (const char *const *check = sabotages[_i].checks; *check; check++)
        rule = rule_without(rule, *check);
    int64_t noticed = 0;
    for (uint64_t seed = 0; seed < SEEDS_A_BATCH && !noticed; seed++) {
        AUTO_JSON json_t *result = with_faults(seed, rule);
        noticed = member_number(result, sabotages[_i].count);
    }
    ck_assert_int_gt(noticed, 0);
}

TEST(the_same_seed_gives_the_same_log_and_needs_no_database)
{
    unsetenv("AC_CHARACTER_DATABASE_INFO");
    const char *keys = "log_hash,accepted,rejected,applied_twice,stale_accepted";
    const char *first = listed("pool simulate --bots 13 --seconds 90 --seed 7 --faults", keys);
    ck_assert_str_eq(listed("pool simulate --bots 13 --seconds 90 --seed 7 --faults", keys), first);
    ck_assert(strncmp(listed("pool simulate --bots 13 --seconds 90 --seed 8 --faults", keys), first, 16) !=
              0);
}

TEST(without_faults_nothing_is_rejected_and_only_a_cliff_fails_a_match)
{
    AUTO_JSON json_t *result;
    must(simulate(&(struct simulation_request){.bots = 40, .seconds = 300, .seed = 0}, &result));
    const json_t *matches = json_object_get(result, "matches");
    ck_assert_int_eq(member_number(result, "rejected"), 0);
    ck_assert_int_gt(member_number(matches, "done"), 40);
    ck_assert_int_gt(member_number(matches, "failed"), 0);
    ck_assert_int_eq(member_number(matches, "failed"),
                     member_number(json_object_get(result, "stuck"), "give up"));
}

static const char *const bad_usage[][2] = {
    {"--bots 0", "--bots must be a whole number above 0"},
    {"--seconds soon", "--seconds must be"},
    {"--seed -1", "--seed must be"},
    {"--bots 10001", "at most 10000 bots"},
    {"--bots 10000 --seconds 1001", "bots times seconds"},
};

TEST_EACH(a_simulation_beyond_its_limits_is_wrong_usage, COUNT_OF(bad_usage))
{
    struct outcome outcome = shell(format("hearsay pool simulate %s", bad_usage[_i][0]));
    ck_assert_int_eq(outcome.status, 2);
    expect_in(outcome.err, bad_usage[_i][1]);
}
