#include "sidecar/doctor/exam.h"

#define AFTER(function) (UINT64_C(1) << CHECK_##function)

static const struct check {
    struct finding (*run)(struct exam *exam);
    const char *name;
    uint64_t needs;
} checks[] = {
#define CHECK(function, name, needs) {check_##function, name, needs},
#include "sidecar/doctor/checks.def"
#undef CHECK
};

_Static_assert(COUNT_OF(checks) <= 64, "`needs` has one bit for each check");

static struct finding run_check(struct exam *exam, const struct check *check)
{
    for (enum check_id earlier = 0; earlier < exam->findings.count; earlier++) {
        enum finding_state state = exam->findings.items[earlier].state;
        if (check->needs >> earlier & 1 && state != FINDING_PASSED && state != FINDING_ADVICE)
            return blocked_by(exam, earlier);
    }
    return check->run(exam);
}

finding_list doctor_examine(struct arena *arena, const char *config, void (*on_start)(const char *check))
{
    struct exam exam = {.arena = arena, .config = config};
    for (const struct check *check = checks; check < checks + COUNT_OF(checks); check++) {
        on_start(check->name);
        struct finding finding = run_check(&exam, check);
        finding.check = check->name;
        LIST_ADD(arena, exam.findings, finding);
    }
    json_decref(exam.status);
    db_close(&exam.characters);
    db_close(&exam.world);
    return exam.findings;
}
