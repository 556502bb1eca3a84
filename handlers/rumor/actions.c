#include "handlers/rumor/actions.h"

#include "handlers/roster.h"
#include "handlers/rumor/talk.h"
#include "pipeline/control.h"

int rumor_plant(struct db *db, struct arena *arena, const struct character *holder, const char *text,
                bool secret, uint64_t *fact_id)
{
    if (!text_is_utf8(text))
        return errorf(-EBADMSG, "the rumor is not valid UTF-8");
    if (!text_words(text) || text_characters(text) > LONGEST_TEXT)
        return errorf(-EBADMSG, "a rumor has from 1 to %d characters", LONGEST_TEXT);

    const struct resident *resident;
    struct fact fact = {.kind = FACT_PLANTED, .secret = secret, .text = text};
    TRY(control_now(db, &fact.at));
    TRY(roster_enrol(db, arena, holder, fact.at, &resident));
    LIST_ADD(arena, fact.witnesses, persona_of(holder));
    TRY(beliefs_witness(db, arena, (fact_list){&fact, 1, 1}));
    *fact_id = fact.id;
    return 0;
}

int rumor_tell(struct db *db, struct arena *arena, const struct settings *settings,
               const struct character *from, const struct character *to)
{
    int64_t now;
    const struct resident *teller, *listener;
    TRY(control_now(db, &now));
    TRY(roster_enrol(db, arena, from, now, &teller));
    TRY(roster_enrol(db, arena, to, now, &listener));

    struct talk talk;
    uint64_t people[] = {persona_of(from), persona_of(to)};
    TRY(talk_begin(db, arena, settings, (id_list){&people[0], 1, 1}, (id_list){&people[1], 1, 1}, &talk));
    size_t told =
        talk_tell(&talk, people[0], quirks_of(teller->trait_keys[TEMPERAMENT]), people[1], SIZE_MAX);
    TRY(talk_store(&talk));
    return (int)told;
}
