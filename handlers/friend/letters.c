/* A friend's letter to a human who is away. With nothing true to tell, nobody writes. */
#include "handlers/friend/friend.h"
#include "handlers/handler.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/readers.h"
#include "knowledge/people/relations.h"
#include "knowledge/people/voice.h"

/* So that no seven days hold more than two. */
#define BETWEEN_LETTERS (7 * DAY / 2)
/* A character who has been put aside gets no pile of them. */
#define GIVEN_UP_AFTER (14 * DAY)

struct absence {
    struct character human;
    int64_t left_at;
};

/* The friend's own doings, and the realm's. Either may be NULL. */
static int find_news(struct batch *batch, const struct absence *absence, const struct character *friend,
                     int64_t since, const char *news[2])
{
    enum { ANY_NEWS = 4, BIGGEST_NEWS = 10 }; /* importances */
    struct notice until_now = {batch, &(struct event){.at = batch->now}};
    struct occasion occasion = {FOR_GREETING,         batch,           &absence->human, friend,
                                .notice = &until_now, .left_at = since};
    LIST_ADD(batch->arena, occasion.covered_personas, persona_of(friend));
    TRY(occasion_find_news(&occasion, persona_of(friend), 0, 0, &news[0]));
    return occasion_find_news(&occasion, 0, ANY_NEWS, BIGGEST_NEWS, &news[1]);
}

static int write_to(struct batch *batch, const struct absence *absence)
{
    struct arena *arena = batch->arena;
    const struct character *human = &absence->human;
    struct value last = value_get(batch, "wrote", persona_of(human));
    character_list friends = {0};
    if (llabs(batch->now - last.number) > BETWEEN_LETTERS)
        TRY(friends_of(batch->db, arena, persona_of(human), &friends));
    if (!friends.count)
        return 0;

    enum { CLOSEST = 3 }; /* who take turns */
    int64_t turn = batch_count(batch, "letters", human, 0);
    struct character friend = friends.items[(size_t)turn % MIN(friends.count, (size_t)CLOSEST)];
    ADDRESSING((struct addressing){language_of_reader(batch, persona_of(human)), friend.name, human->name});
    const char *news[2];
    speaker_list writers;
    TRY(find_news(batch, absence, &friend, MAX(absence->left_at, last.number), news));
    TRY(speakers_load(batch->db, arena, (character_list){&friend, 1, 1}, human, &writers));
    if (!news[0] && !news[1])
        return 0;

    struct choice choice = {persona_of(human), (uint64_t)turn,
                            conditions_of(arena, writers.items, human, NULL)};
    const struct slot *slots = SLOTS({"player", human->name}, {"first", friend.name},
                                     {"time", line_duration(arena, batch->now - absence->left_at)});
    struct text body = {.arena = arena};
    text_add(&body, line_for(arena, "friend.letter.opening", choice, slots));
    for (size_t i = 0; i < COUNT_OF(news); i++)
        if (news[i])
            text_addf(&body, "\n\n%s",
                      line_for(arena, i ? "friend.letter.news" : "friend.letter.own", choice,
                               SLOTS({"story", news[i]})));
    text_addf(&body, "\n\n%s\n%s", line_for(arena, "friend.letter.closing", choice, slots),
              line_plain(arena, friend.name));
    batch_mail(batch, 0, human->guid, line_for(arena, "friend.letter.subject", choice, slots), body.bytes, 0);
    LIST_LAST(batch->commands).speaker_guid = friend.guid;
    value_set(batch, "wrote", persona_of(human), (struct value){batch->now});
    batch_count(batch, "letters", human, 1);
    return 0;
}

int write_letters(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    struct rows away;
    TRY(db_query(batch->db, batch->arena, &away,
                 "SELECT guid, name, race, class, level, bot, logout_at FROM hearsay_players"
                 " STRAIGHT_JOIN hearsay_characters USING (persona) WHERE NOT quiet AND NOT peace"
                 " AND logout_at >= login_at AND logout_at BETWEEN ? AND ? ORDER BY guid",
                 db_time(batch->now - GIVEN_UP_AFTER),
                 db_time(batch->now - batch->settings->friend_absence)));
    FOR_EACH (row, away)
        TRY(write_to(batch, &(struct absence){character_from_row(row), row_time(row, 6)}));
    return 0;
}
