#include "knowledge/language/genders.h"

#include "core/map.h"

#include <pthread.h>
#include <string.h>
#include <xxhash.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena forever;
static struct map by_name;

static struct map_key key_of(const char *name)
{
    return KEY(XXH3_64bits(name, strcspn(name, " ")));
}

void gender_note(const char *name, int gender)
{
    pthread_mutex_lock(&lock);
    enum gender *known = map_ensure(&forever, &by_name, key_of(name), sizeof *known);
    *known = gender < 0 ? *known : gender == FEMALE ? FEMALE : MALE;
    pthread_mutex_unlock(&lock);
}

enum gender gender_of(const char *name)
{
    pthread_mutex_lock(&lock);
    const enum gender *known = name ? map_get(&by_name, key_of(name)) : NULL;
    enum gender gender = known ? *known : NO_CHARACTER;
    pthread_mutex_unlock(&lock);
    return gender;
}
