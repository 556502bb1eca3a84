/* The admin's hand in the rumor mill. */
#include "handlers/rumor/talk.h"
#include "handlers/rumor/views.h"
#include "knowledge/helpers/enrol.h"
#include "knowledge/people/characters.h"

#include <inttypes.h>

int rumor_plant(struct batch *batch, const struct character *holder, struct fact *fact)
{
    const struct resident *resident;
    TRY(enrol(batch, holder, &resident));
    LIST_ADD(batch->arena, fact->witnesses, persona_of(holder));
    TRY(facts_store(batch->db, batch->arena, (fact_list){fact, 1, 1}, true));
    return beliefs_witness(batch->db, batch->arena, (fact_list){fact, 1, 1});
}

static int plant(struct invocation *call)
{
    struct character holder;
    struct batch batch;
    TRY(character_named(call->db, call->arena, cli_shift(call), &holder));
    TRY(cli_batch(call, &batch));
    struct fact fact = {.kind = &rumor_facts[PLANTED],
                        .at = batch.now,
                        .secret = cli_option(call, "secret"),
                        .text = cli_phrase(call)};
    if (!text_is_utf8(fact.text))
        return errorf(-EBADMSG, "the rumor is not valid UTF-8");
    if (!text_words(fact.text) || text_characters(fact.text) > LONGEST_TEXT)
        return errorf(-EBADMSG, "a rumor has from 1 to %d characters", LONGEST_TEXT);

    TRY(db_begin(call->db));
    TRY(db_end(call->db, rumor_plant(&batch, &holder, &fact)));
    AUTO_JSON json_t *result = json_pack("{s:I}", "fact", (json_int_t)fact.id);
    return print_result(call, result, "%s believes it%s. It is fact %" PRIu64 ".", holder.name,
                        fact.secret ? ", and will tell nobody" : "", fact.id);
}

int rumor_tell(struct batch *batch, const struct character *from, const struct character *to)
{
    const struct resident *teller, *listener;
    TRY(enrol(batch, from, &teller));
    TRY(enrol(batch, to, &listener));

    struct talk talk;
    uint64_t people[] = {persona_of(from), persona_of(to)};
    TRY(talk_begin(batch->db, batch->arena, batch->settings, (id_list){&people[0], 1, 1},
                   (id_list){&people[1], 1, 1}, &talk));
    size_t told =
        talk_tell(&talk, people[0], quirks_of(teller->trait_keys[TEMPERAMENT]), people[1], SIZE_MAX);
    TRY(talk_store(&talk));
    return (int)told;
}

static int tell(struct invocation *call)
{
    struct character from, to;
    struct batch batch;
    TRY(cli_batch(call, &batch));
    TRY(character_named(call->db, call->arena, call->arguments[0], &from));
    TRY(character_named(call->db, call->arena, call->arguments[1], &to));
    TRY(db_begin(call->db));
    int told = db_end(call->db, rumor_tell(&batch, &from, &to));
    TRY(told);
    AUTO_JSON json_t *result = json_pack("{s:i}", "told", told);
    return print_result(call, result, "%s told %s %s.", from.name, to.name,
                        told ? count_words(call->arena, told, "thing") : "nothing new");
}

const struct cli_command rumor_commands[] = {
    {"rumor plant", "NAME TEXT...", "Make a character believe something.",
     PARAMS({"secret", PARAM_SWITCH, NULL, "it stays with its holder"}), NEEDS_SCHEMA, plant,
     .examples =
         EXAMPLES({"Brom 'The innkeeper waters the ale'", "Start a rumor"},
                  {"Brom 'The key is under the mat' --secret", "Give Brom something to keep to himself"})},
    {"rumor tell", "FROM TO", "Have one character tell another all that they may.", NULL, NEEDS_SCHEMA, tell,
     .examples = EXAMPLES({"Brom Cade", "Have Brom pass his news on to Cade now"})},
    {0},
};
