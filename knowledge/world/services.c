/* Loads who offers which service, and what trainers teach. */
#include "knowledge/world/services.h"
#include "knowledge/world/dbc.h"

/* A service is known by a bit of npcflag, by words in the title, or by both. */
static const struct {
    const char *key;
    uint32_t flag;
    const char *title;
} services[] = {
    {"inn", 0x10000},
    {"flight", SERVICE_FLIGHT},
    {"repair", 0x1000},
    {"bank", 0x20000},
    {"auction", 0x200000},
    {"vendor", SERVICE_VENDOR},
    {"stable", 0x400000},
    {"graveyard", 0x4000},
    {"guild", 0x40000},
    {"battlemaster", 0x100000},
    {"weapons", SERVICE_TRAINER, "Weapon Master"},
    {"portals", SERVICE_TRAINER, "Portal"},
    {"pets", 0, "Pet Trainer"},
    {"barber", 0, "Barber"},
    {"crew", 0, "Zeppelin Master"},
    {"crew", 0, "Dockmaster"},
    {"crew", 0, "Shipmaster"},
};

const struct profession professions[] = {
    {"alchemy", 171},       {"blacksmithing", 164},  {"cooking", 185},
    {"enchanting", 333},    {"engineering", 202},    {"first aid", 129},
    {"fishing", 356},       {"herbalism", 182},      {"inscription", 773},
    {"jewelcrafting", 755}, {"leatherworking", 165}, {"mining", 186},
    {"skinning", 393},      {"tailoring", 197},      {0},
};

static const struct {
    const char *key;
    int32_t spell;
} riding_lessons[] = {{"riding", RIDING}, {"flying", FLYING}, {"cold flying", COLD_FLYING}};

npc_list world_servants(const struct world *world, const char *key)
{
    const npc_list *servants = map_get(&world->servants, KEY(hash_of_word(key)));
    return servants ? *servants : (npc_list){0};
}

void file_servant(struct world *world, const char *key, const struct npc *npc)
{
    file_npc(world, &world->servants, hash_of_word(key), npc);
}

const struct lesson *lesson_of(const struct npc *trainer, int32_t spell)
{
    FOR_EACH (lesson, trainer->lessons)
        if (lesson->spell == spell)
            return lesson;
    return NULL;
}

struct loading {
    struct world *world;
    struct arena *scratch;
    struct map lists; /* of lessons */
};

static void take_lesson(void *context, const struct row *row)
{
    struct loading *loading = context;
    lesson_list *list = map_ensure(loading->scratch, &loading->lists, KEY(row_uint(row, 0)), sizeof *list);
    LIST_ADD(loading->scratch, *list,
             (struct lesson){(int32_t)row_int(row, 1), (uint32_t)row_uint(row, 2), (int)row_int(row, 3),
                             (int)row_int(row, 4), (int)row_int(row, 5)});
}

/* In the older schema, a negative spell stands for another list. */
static void add_lessons(const struct loading *loading, uint64_t id, bool may_refer, lesson_list *lessons)
{
    const lesson_list *list = map_get(&loading->lists, KEY(id));
    for (size_t i = 0; list && i < list->count; i++) {
        if (list->items[i].spell > 0)
            LIST_ADD(loading->scratch, *lessons, list->items[i]);
        else if (may_refer)
            add_lessons(loading, (uint64_t) - (int64_t)list->items[i].spell, false, lessons);
    }
}

/* The columns are the creature, its list, the trainer's type, and the class and the race that it takes. */
static void take_trainer(void *context, const struct row *row)
{
    enum { OF_A_CLASS, OF_RIDING };
    struct loading *loading = context;
    struct npc *npc = map_get(&loading->world->npcs_by_entry, KEY(row_uint(row, 0)));
    if (!npc || !(npc->services & SERVICE_TRAINER))
        return;
    npc->trains_class = row_int(row, 2) == OF_A_CLASS ? (int)row_int(row, 3) : 0;
    npc->trains_race = row_int(row, 2) == OF_RIDING ? (int)row_int(row, 4) : 0;
    lesson_list lessons = {0};
    add_lessons(loading, row_uint(row, 1), true, &lessons);
    npc->lessons = (lesson_list){
        (void *)arena_copy(&loading->world->arena, lessons.items, lessons.count * sizeof *lessons.items),
        lessons.count, lessons.count};
}

static int load_trainers(struct db *db, struct loading *loading)
{
    int is_newer = db_has_column(db, "creature_default_trainer", "TrainerId");
    TRY(is_newer);
    if (!is_newer) {
        TRY(world_select(db, take_lesson, loading, "ID SpellID MoneyCost ReqLevel ReqSkillLine ReqSkillRank",
                         "npc_trainer", ""));
        return world_select(db, take_trainer, loading, "entry entry trainer_type trainer_class trainer_race",
                            "creature_template", "WHERE npcflag & 16");
    }
    TRY(world_select(db, take_lesson, loading,
                     "TrainerId SpellId MoneyCost ReqLevel ReqSkillLine ReqSkillRank", "trainer_spell", ""));
    return world_scan(
        db, take_trainer, loading,
        "SELECT CreatureId, TrainerId, Type, Requirement, Requirement FROM creature_default_trainer JOIN trainer ON Id = TrainerId");
}

/* A specialist, such as a weaponsmith, has nothing for a beginner. */
static bool teaches_from_the_start(const struct npc *npc, int skill)
{
    enum { APPRENTICE = 75 };
    FOR_EACH (lesson, npc->lessons)
        if (lesson->skill == skill && lesson->rank <= APPRENTICE)
            return true;
    return false;
}

static void file_services(struct world *world, const struct npc *npc)
{
    for (size_t i = 0; i < COUNT_OF(services); i++)
        if ((!services[i].flag || npc->services & services[i].flag) &&
            (!services[i].title || (npc->title && strstr(npc->title, services[i].title))))
            file_servant(world, services[i].key, npc);
    if (npc->trains_class && !(npc->title && strstr(npc->title, "Portal")))
        file_servant(world, "trainer", npc);
    for (size_t i = 0; !npc->trains_class && i < COUNT_OF(riding_lessons); i++)
        if (lesson_of(npc, riding_lessons[i].spell))
            file_servant(world, riding_lessons[i].key, npc);
    for (const struct profession *profession = professions; profession->key; profession++)
        if (teaches_from_the_start(npc, profession->skill))
            file_servant(world, profession->key, npc);
}

static int name_spells(const char *data_dir, struct world *world)
{
    AUTO_ARENA struct arena scratch = {0};
    id_list spells = {0};
    npc_list trainers = world_servants(world, "trainer");
    FOR_EACH (npc, trainers)
        FOR_EACH (lesson, (*npc)->lessons)
            LIST_ADD(&scratch, spells, (uint64_t)lesson->spell);
    ids_sort(spells);
    dbc_name_list names = {0};
    TRY(dbc_pick_names(&world->arena, data_dir, SPELL_NAMES, &spells, &names));
    FOR_EACH (spell, names)
        map_put(&world->arena, &world->spell_names, KEY(spell->id), (void *)spell->name);
    return 0;
}

int services_load(struct db *db, const char *data_dir, struct world *world)
{
    AUTO_ARENA struct arena scratch = {0};
    TRY(load_trainers(db, &(struct loading){world, &scratch}));
    FOR_EACH (npc, world->npcs)
        if ((*npc)->spots.count)
            file_services(world, *npc);
    return name_spells(data_dir, world);
}
