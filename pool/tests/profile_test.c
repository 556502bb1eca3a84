/* Reading a profile, which needs no database. */
#include "core/embedded.h"
#include "pool/profile/profile.h"
#include "tests/fixtures/fixture.h"

/* Profiles are written here with ' for ". */
static int read_text(const char *text, struct profile *profile)
{
    char *json = arena_strdup(&test_arena, text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return profile_read(&test_arena, json, strlen(json), 10, profile);
}

static pb_plan *plan_of(const char *text)
{
    struct profile profile;
    must(read_text(text, &profile));
    return pb_copy(&test_arena, profile.plan);
}

static void expect_refusal(const char *text, const char *start)
{
    struct profile profile;
    ck_assert_msg(read_text(text, &profile) == -EBADMSG, "not refused: %.300s", text);
    ck_assert_str_eq(format("%.*s", (int)strlen(start), error_message()), start);
}

#define PAIR "'roster': [{'class': 'mage', 'count': 2}]"
#define REST "'tasks': [{'do': 'rest', 'for': '5s'}]"
#define WITH(more) "{'map': 0, " PAIR ", " REST ", " more "}"
#define ROSTER(entries) "{'map': 0, " REST ", 'roster': [" entries "]}"
#define TASKS(tasks) "{'map': 0, " PAIR ", 'tasks': [" tasks "]}"
#define TELEPORT "'setup': [{'do': 'teleport', 'to': [0, 0, 0]}]"

static const struct {
    const char *text, *refusal;
} bad_profiles[] = {
    {"", "line 1, column 1: "},
    {"{'map': 0,\n  'laps' 2}", "line 2, column 10: ':' expected"},
    {"{'map': 0,\n'map': 1}", "line 2, column 5: duplicate object key near '\"map\"'"},
    {"{'map': 0,}", "line 1, column 11: string or '}' expected near '}'; is there a comma too many"},
    {"[0,]", "line 1, column 4: unexpected token near ']'; is there a comma too many"},
    {"// mine", "line 1, column 1: invalid token near '/'; JSON has no comments"},
    {"[]", "expected an object"},
    {"{" PAIR ", " REST "}", "map: this key is required"},
    {"{'map': 0, " REST "}", "roster: this key is required"},
    {"{'map': 0, " PAIR "}", "tasks: this key is required"},
    {"{'map': '0'}", "map: expected a whole number from 0 to 65535, without quotes"},
    {WITH("'behavior': {}"), "behavior: unknown key; did you mean \"behaviour\"?"},
    {WITH("'\\u001b[2J': 1"), " [2J: unknown key; expected roster, tasks, map,"},
    {WITH("'about': 7"), "about: expected text"},
    {WITH("'faction': 'aliance'"), "faction: \"aliance\" is not known; did you mean \"alliance\"?"},
    {WITH("'laps': 0"), "laps: expected a whole number from 1 to 10000"},
    {WITH("'laps': 10001"), "laps: expected a whole number from 1 to 10000"},
    {WITH("'laps': 1.5"), "laps: expected a whole number"},
    {WITH("'laps': null"), "laps: expected a whole number"},
    {WITH("'together': 'yes'"), "together: expected true or false"},
    {WITH("'may_lose': 2"), "may_lose: expected a whole number from 0 to 1"},
    {WITH("'behaviour': []"), "behaviour: expected an object"},
    {WITH("'behaviour': {'bard': {}}"), "behaviour.bard: 'bard' is no class"},
    {WITH("'behaviour': {'mage': {'range': 41}}"),
     "behaviour.mage.range: expected a number of yards from 0 to 40"},
    {WITH("'behaviour': {'default': {'rest_below': 101}}"), "behaviour.default.rest_below: expected"},
    {WITH("'behaviour': {'dk': {}, 'Death Knight': {}}"),
     "behaviour.Death Knight: this class is given twice"},
    {WITH("'setup': {'do': 'party'}"), "setup: expected a list"},
    {WITH("'setup': ['party']"), "setup[0]: expected an object such as {\"do\": \"party\"}"},
    {WITH("'setup': [{'do': '.gm on'}]"),
     "setup[0].do: \".gm on\" is not known; expected party, level or teleport"},
    {WITH("'setup': [{'do': 'party'}, {'do': 'party'}]"), "setup[1]: the set-up has this step already"},
    {WITH("'setup': [{'do': 'level'}]"), "setup[0]: expected either"},
    {WITH("'setup': [{'do': 'level', 'to': 81}]"), "setup[0].to: expected a whole number from 1 to 80"},
    {WITH("'setup': [{'do': 'level', 'above_bounty': 1}]"), "setup[0].above_bounty: there is no bounty"},
    {WITH("'setup': [{'do': 'teleport', 'to': 'bounty'}]"), "setup[0].to: there is no bounty"},
    {WITH("'setup': [{'do': 'teleport', 'to': 'Goldshire'}]"),
     "setup[0].to: expected [x, y, z] or \"bounty\""},
    {"{'map': 36, " PAIR ", " REST ", " TELEPORT "}", "setup[0]: bots are teleported only to the continents"},
    {"{'map': 0, 'roster': [{'level': 5, 'count': 6}], " REST ", 'setup': [{'do': 'party'}]}",
     "setup[0]: a party has 2 to 5 bots, and the roster has 6"},
    {"{'map': 0, 'roster': [{'level': 5}], " REST ", 'setup': [{'do': 'party'}]}",
     "setup[0]: a party has 2 to 5"},
    {ROSTER(""), "roster: expected a list"},
    {ROSTER("{}"), "roster[0]: expected a name, a class or a level"},
    {ROSTER("{'name': 'Brom', 'count': 2}"), "roster[0].name: an entry with a name takes no other key"},
    {ROSTER("{'name': 'Brom'}, {'name': 'BROM'}"), "roster[1].name: BROM is at roster[0] already"},
    {ROSTER("{'class': 'bard'}"), "roster[0].class: 'bard' is no class"},
    {ROSTER("{'level': [9, 3]}"), "roster[0].level[1]: expected a whole number from 9 to 80"},
    {ROSTER("{'level': [9]}"), "roster[0].level: expected a number or [least, most]"},
    {ROSTER("{'above_bounty': 1}"), "roster[0].above_bounty: there is no bounty"},
    {ROSTER("{'level': 5, 'count': 0}"), "roster[0].count: expected a whole number"},
    {ROSTER("{'level': 5, 'count': 10}, {'name': 'Brom'}"), "roster[1]: this makes 11 bots"},
    {TASKS(""), "tasks: expected a list of 1 to 1000 tasks"},
    {TASKS("{'to': [0, 0, 0]}"), "tasks[0].do: expected walk, clear, hunt, rest, wait or return"},
    {TASKS("{'do': 'walk'}"), "tasks[0]: expected either \"to\" or \"route\""},
    {TASKS("{'do': 'return'}, {'do': 'walk', 'route': [[1, 2]]}"), "tasks[1].route[0]: expected [x, y, z]"},
    {TASKS("{'do': 'walk', 'to': [0, 1e300, 0]}"), "tasks[0].to[1]: the world ends at -17066 and 17066"},
    {TASKS("{'do': 'walk', 'route': [[0, 0, 0], [0, 250.5, 0]]}"),
     "tasks[0].route[1]: 251 yards from tasks[0].route[0], and a leg is 250 at most"},
    {"{'map': 0, " PAIR ", " TELEPORT ", 'tasks': [{'do': 'clear', 'at': [300, 0, 0]}]}",
     "tasks[0].at: 300 yards from the teleport"},
    {"{'map': 0, " PAIR ", " TELEPORT
     ", 'tasks': [{'do': 'walk', 'route': [[200, 0, 0], [400, 0, 0]]}, {'do': 'return'}]}",
     "tasks[1]: 400 yards from tasks[0].route[1]"},
    {"{'map': 0, " PAIR
     ", 'laps': 2, 'tasks': [{'do': 'walk', 'route': [[0, 0, 0], [200, 0, 0], [400, 0, 0]]}]}",
     "tasks[0].route[0]: 400 yards from tasks[0].route[2] of the lap before"},
    {TASKS("{'do': 'clear'}"), "tasks[0].at: expected [x, y, z]"},
    {TASKS("{'do': 'clear', 'yards': 61}"), "tasks[0].yards: expected a number of yards from 1 to 60"},
    {TASKS("{'do': 'clear', 'entries': [6, 0]}"), "tasks[0].entries[1]: expected a whole number"},
    {TASKS("{'do': 'clear', 'entries': [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]}"),
     "tasks[0].entries: expected a list of 1 to 16"},
    {TASKS("{'do': 'hunt'}, {'do': 'hunt'}"), "tasks[1]: a profile has one hunt at most"},
    {"{" PAIR ", 'tasks': [{'do': 'hunt'}], 'laps': 2}", "laps: a bounty is collected once"},
    {"{" PAIR ", 'tasks': [{'do': 'walk', 'to': [0, 0, 0]}, {'do': 'hunt'}]}", "map: this key is required"},
    {TASKS("{'do': 'rest'}"), "tasks[0].for: this key is required"},
    {TASKS("{'do': 'rest', 'for': 5}"), "tasks[0].for: expected a duration with a unit"},
    {TASKS("{'do': 'rest', 'for': '50d'}"), "tasks[0].for: expected a duration from 1 second to 12 hours"},
    {TASKS("{'do': 'rest', 'for': '1m', 'limit': '60s'}"),
     "tasks[0].limit: it has to be longer than the rest"},
};

TEST_EACH(a_bad_profile_is_refused_with_the_path_to_the_bad_key, COUNT_OF(bad_profiles))
{
    expect_refusal(bad_profiles[_i].text, bad_profiles[_i].refusal);
}

TEST(sizes_have_limits)
{
    struct text route = {.arena = &test_arena};
    for (int i = 0; i < 1000; i++)
        text_add(&route, i ? ", [0, 0, 0]" : "[0, 0, 0]");
    ck_assert_uint_eq(plan_of(format(TASKS("{'do': 'walk', 'route': [%s]}"), text_string(&route)))->n_stages,
                      1000);
    expect_refusal(format(TASKS("{'do': 'walk', 'route': [%s]}, {'do': 'return'}"), text_string(&route)),
                   "tasks[1]: a profile has at most 1000 tasks");
    expect_refusal(format("%*s", LARGEST_PROFILE + 1, ""), "it is larger than the limit of 256 KiB");
}

TEST(each_key_reaches_the_plan)
{
    pb_plan *plan = plan_of(
        "{'map': 1, 'laps': 4.0, 'may_lose': 1,"
        " 'roster': [{'name': 'Brom'}, {'class': 'Priest', 'level': [8, 12], 'count': 2}, {'level': 9}],"
        " 'setup': [{'do': 'teleport', 'to': [1, 2, 3]}, {'do': 'party'}, {'do': 'level', 'to': 10}],"
        " 'tasks': [{'do': 'walk', 'route': [[10, 0, 0], [260, 0, 5]], 'limit': '1m 30s'},"
        "  {'do': 'clear', 'at': [20, 0, 0], 'yards': 12.5, 'entries': [6, 257]},"
        "  {'do': 'wait', 'for': '2h'}, {'do': 'return', 'yards': 10}],"
        " 'behaviour': {'priest': {'range': 30}, 'default': {'pulls': false, 'rest_below': 20}}}");
    ck_assert(plan->map == 1 && plan->laps == 4 && plan->may_lose == 1 && plan->together);

    ck_assert_uint_eq(plan->n_slots, 4);
    pb_slot **slots = plan->slots;
    ck_assert_str_eq(format("%s; %s; %s", slots[0]->label, slots[2]->label, slots[3]->label),
                     "Brom; a priest of level 8 to 12; a bot of level 9");
    ck_assert(!slots[0]->class_id && !slots[0]->least_level && !slots[0]->most_level);
    ck_assert(slots[1]->class_id == 5 && slots[1]->least_level == 8 && slots[1]->most_level == 12);

    ck_assert_uint_eq(plan->n_setup, 3);
    ck_assert(plan->setup[0]->kind == SETUP_STEP(TELEPORT) && plan->setup[0]->to->z == 3);
    ck_assert(plan->setup[1]->kind == SETUP_STEP(PARTY));
    ck_assert(plan->setup[2]->kind == SETUP_STEP(LEVEL) && plan->setup[2]->level == 10);

    ck_assert_uint_eq(plan->n_stages, 5);
    const pb_task *walk = plan->stages[1]->task, *clear = plan->stages[2]->task,
                  *rest = plan->stages[3]->task, *back = plan->stages[4]->task;
    ck_assert(walk->kind == TASK(WALK) && walk->at->x == 260 && walk->yards == 3 && walk->limit_ms == 90000);
    ck_assert(clear->kind == TASK(CLEAR) && clear->yards == 12.5 && clear->limit_ms == 10 * MINUTE);
    ck_assert(clear->n_entries == 2 && clear->entries[1] == 257);
    ck_assert(rest->kind == TASK(REST) && rest->duration_ms == 2 * HOUR && rest->limit_ms > 2 * HOUR);
    ck_assert(back->kind == TASK(WALK) && back->yards == 10 && back->limit_ms == 3 * MINUTE);
    ck_assert(plan->stages[4]->goes_home && !plan->stages[0]->goes_home && !plan->stages[3]->goes_home);

    ck_assert(plan->n_styles == 2 && plan->styles[0]->class_id == 0 && plan->styles[1]->class_id == 5);
    const pb_behaviour *priest = plan->styles[1]->behaviour;
    ck_assert(priest->range == 30 && !priest->pulls && priest->rest_below == 20 && priest->loots);
    ck_assert(plan->styles[0]->behaviour->range == 0);
}

TEST(the_least_profile_has_defaults_and_any_map)
{
    pb_plan *plan = plan_of("{'map': 36, " PAIR ", " REST "}");
    ck_assert(plan->map == 36 && plan->laps == 1 && !plan->together && !plan->may_lose && !plan->n_setup);
    ck_assert(plan->n_styles == 1 && plan->styles[0]->class_id == 0 && plan->styles[0]->behaviour->pulls);
    ck_assert(!plan_of(WITH("'setup': [{'do': 'party'}], 'together': false"))->together);
}

TEST(the_example_in_the_manual_is_a_profile)
{
    struct outcome example = shell("sed -n '/^```json/,/^```$/{/^```/!p}' docs/pool.md");
    struct profile profile;
    must(profile_read(&test_arena, example.out, strlen(example.out), 10, &profile));
    ck_assert_uint_eq(profile.plan->n_slots, 4);
}

TEST(the_shipped_camp_has_its_kobolds)
{
    AUTO_DB struct db *world = real_world("the shipped party's camp");
    const pb_plan *plan = plan_of(embedded_text("pool/profile/party.json"));
    const pb_task *clear = plan->stages[1]->task;
    ck_assert_str_eq(
        query_text(world,
                   "SELECT name, COUNT(*) FROM creature JOIN creature_template ON entry = id1"
                   " WHERE entry = ? AND map = ? AND ABS(position_z - ?) < 5"
                   " AND POW(position_x - (?), 2) + POW(position_y - (?), 2) <= POW(?, 2) GROUP BY name",
                   clear->entries[0], plan->map, (double)clear->at->z, (double)clear->at->x,
                   (double)clear->at->y, (double)clear->yards),
        "Kobold Vermin|5");
}
