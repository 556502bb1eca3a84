#include "tests/fuzz/fuzz.h"

#include "core/file.h"
#include "knowledge/world/quests.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct settings fuzz_settings;
struct arena fuzz_arena;
const char *fuzz_folder;

void fuzz_fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: expected %s (the last error: %s)\n", file, line, condition, error_message());
    abort();
}

bool is_refusal(int outcome)
{
    EXPECT(outcome >= 0 || ((outcome == -EBADMSG || outcome == -EFBIG) && *error_message()));
    return outcome < 0;
}

bool is_plain_line(const char *text, size_t limit)
{
    AUTO_ARENA struct arena arena = {0};
    return strlen(text) <= limit && text_equal(text, text_plain(&arena, text));
}

const char *fuzz_file(struct arena *arena, const char *name, const void *bytes, size_t length)
{
    const char *path = arena_printf(arena, "%s/%s", fuzz_folder, name), *slash = strchr(name, '/');
    if (slash)
        mkdir(arena_printf(arena, "%s/%.*s", fuzz_folder, (int)(slash - name), name), 0700);
    /* Not O_TRUNC, after which ext4 writes to the disk on every close. */
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    EXPECT(file >= 0 && write(file, bytes, length) == (ssize_t)length && ftruncate(file, (off_t)length) == 0);
    close(file);
    return path;
}

void fuzz_seed(const char *name, const void *bytes, size_t length)
{
    const char *corpus = getenv("FUZZ_CORPUS");
    EXPECT(!corpus || file_write(arena_printf(&fuzz_arena, "%s/%s", corpus, name), bytes, length, true) == 0);
}

const struct world *fuzz_world(void)
{
    static const char *const names[][3] = {
        {"Abbot Undertow", "Tough Jerky", "Wolves Across the Moor"},
        {"Gor'mak the Bold", "Linen Cloth", "A New Friend"},
        {"Young Wolf", "Recipe: Boar Stew", "The Lost Ledger"},
        {"Stitches", "Жезл", "Who Goes There?"},
    };
    static struct world world;
    for (size_t i = world.npcs.count; i < COUNT_OF(names); i++) {
        struct npc *npc = map_ensure(&fuzz_arena, &world.npcs_by_entry, KEY(i + 1), sizeof *npc);
        struct item *item = map_ensure(&fuzz_arena, &world.items_by_entry, KEY(i + 1), sizeof *item);
        struct quest *quest = map_ensure(&fuzz_arena, &world.quests_by_id, KEY(i + 1), sizeof *quest);
        *npc = (struct npc){(uint32_t)i + 1, names[i][0]};
        *item = (struct item){(uint32_t)i + 1, names[i][1]};
        *quest = (struct quest){(uint32_t)i + 1, names[i][2], ""};
        LIST_ADD(&fuzz_arena, world.npcs, npc);
        names_add(&fuzz_arena, &world.names, npc->name, OWN_NAME, npc_thing(npc));
        names_add(&fuzz_arena, &world.names, item->name, OWN_NAME, item_thing(item));
        names_add(&fuzz_arena, &world.names, quest->title, OWN_NAME, quest_thing(quest));
    }
    return &world;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(fuzz_folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    const char *temporary = getenv("TMPDIR");
    fuzz_folder =
        mkdtemp(arena_printf(&fuzz_arena, "%s/hearsay-fuzz.XXXXXX", temporary ? temporary : "/tmp"));
    EXPECT(fuzz_folder && atexit(remove_folder) == 0);
    settings_set_defaults(&fuzz_arena, &fuzz_settings);
    fuzz_begin();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_ARENA struct arena arena = {0};
    error_set("%s", "");
    fuzz_one(&arena, arena_copy(&arena, data, size), size);
    return 0;
}
