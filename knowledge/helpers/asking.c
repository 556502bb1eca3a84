#include "knowledge/helpers/asking.h"

#include "knowledge/answers/abilities.h"
#include "knowledge/people/characters.h"
#include "pipeline/faults.h"
#include "pipeline/rewrite.h"

/* What is left to rewrite may be forgotten already, or an earlier holder's. */
static int require_whole_history(const struct asking *asking, const struct character *who)
{
    id_list rewritten;
    TRY(rewrites_under_way(asking->db, asking->arena, &rewritten));
    return ids_have(rewritten, who->guid)
               ? errorf(-ESRCH,
                        "the history of %s is being rewritten, which takes a running sidecar a few seconds",
                        who->name)
               : 0;
}

int asking_check(struct asking *asking)
{
    asking->argument = "";
    FOR_EACH_UNTIL (param, asking->lookup->params, name) {
        const char *text = given_text(asking->given, param->name);
        int64_t number;
        if (text && param->type == PARAM_NUMBER && (!text_to_integer(text, &number) || number < 1))
            return errorf(-EINVAL, "%s must be a whole number above 0, not '%s'", param->name, text);
        if (!text || param != argument_of(asking->lookup))
            continue;
        asking->argument = text;
        if (param->type == PARAM_CHARACTER) {
            struct character *who = ARENA_NEW(asking->arena, struct character);
            TRY(character_named(asking->db, asking->arena, text, who));
            TRY(require_whole_history(asking, who));
            asking->who = who;
        }
    }
    return 0;
}

/* "Ada: deaths 3, last Duskwood". The first column needs no title. */
static const char *row_words(struct arena *arena, const struct column *columns, const json_t *row)
{
    struct text words = {.arena = arena};
    FOR_EACH_UNTIL (column, columns, title) {
        const char *cell = member_words(arena, row, column->key, column->style);
        if (column == columns)
            text_add(&words, cell);
        else
            text_addf(&words, "%s %s %s", column == columns + 1 ? ":" : ",", text_fold(arena, column->title),
                      cell);
    }
    return line_plain(arena, text_string(&words));
}

int asking_read_out(const struct asking *asking, string_list *lines)
{
    AUTO_JSON json_t *rows = NULL;
    TRY(lookup_rows(asking, &rows));
    *lines = (string_list){0};
    if (json_is_object(rows))
        LIST_ADD(asking->arena, *lines, row_words(asking->arena, asking->lookup->columns, rows));
    for (size_t i = 0; i < json_array_size(rows) && (int64_t)i < asking->view.limit; i++)
        LIST_ADD(asking->arena, *lines,
                 row_words(asking->arena, asking->lookup->columns, json_array_get(rows, i)));
    return 0;
}

struct inquiry inquiry_for(const struct batch *batch, const struct event *event)
{
    return (struct inquiry){batch->db,
                            batch->arena,
                            batch->settings,
                            batch->world,
                            event->at,
                            *event->actor,
                            event->place.is_given ? spot_of(batch->arena, &event->place) : NULL,
                            event->payload};
}

static int answer_with_rows(const struct inquiry *inquiry, struct offered_lookup offered,
                            struct answer *answer)
{
    enum { ROWS_SAID = 3 };
    struct asking asking = {inquiry->db,
                            inquiry->arena,
                            inquiry->settings,
                            inquiry->now,
                            .view = {.limit = ROWS_SAID, .is_public = true},
                            .who = &inquiry->asker,
                            .argument = "",
                            .handler = offered.handler,
                            .lookup = offered.lookup};
    string_list lines;
    TRY(asking_read_out(&asking, &lines));
    struct text all = {.arena = inquiry->arena};
    FOR_EACH (line, lines) {
        const char *sentence = line_sentence(inquiry->arena, *line);
        if (all.length && all.length + strlen(sentence) >= LONGEST_LINE)
            break;
        text_addf(&all, "%s%s", all.length ? " " : "", sentence);
        LIST_ADD(inquiry->arena, answer->rows, (struct answer_row){.name = *line});
    }
    answer->text = all.length ? all.bytes : offered.lookup->if_empty;
    return 0;
}

static int answer_from_lookup(const struct inquiry *inquiry, struct offered_lookup offered,
                              struct answer *answer)
{
    if (!handler_is_on(offered.handler, inquiry->settings))
        return 0;
    int has_worked = fault_contain(&(struct batch){.db = inquiry->db, .now = inquiry->now}, offered.handler,
                                   offered.lookup->name,
                                   offered.lookup->answer ? offered.lookup->answer(inquiry, answer)
                                                          : answer_with_rows(inquiry, offered, answer));
    if (!has_worked)
        *answer = (struct answer){0};
    return has_worked;
}

int answer_inquiry(const struct inquiry *inquiry, struct answer *answer)
{
    const struct ability *ability = inquiry->question.aim == ASKS ? inquiry->question.ability : NULL;
    *answer = (struct answer){0};
    if (ability)
        TRY(ability->lookup ? answer_from_lookup(
                                  inquiry, (struct offered_lookup){ability->handler, ability->lookup}, answer)
                            : ability_run(inquiry, answer));
    /* The manual promises that the text has the first row's name, even if it is "I have no pet". */
    if (answer->text && answer->rows.count && !strstr(answer->text, answer->rows.items[0].name))
        answer->rows.items[0].name = answer->text;
    if (answer->text)
        return 1;
    *answer = (struct answer){.keeps_subject = answer->keeps_subject};
    answer_say(inquiry, answer, "answer.unknown", NO_SLOTS);
    return 0;
}
