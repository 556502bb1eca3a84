#include "core/arena.h"

#include "core/heap.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer, all of a block that is not handed out is poisoned, with a gap after each
 * allocation, so that overruns are caught to the byte. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { BLOCK_SIZE = 4 * 1024, GAP = 32 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
enum { BLOCK_SIZE = 64 * 1024, GAP = 0 };
#endif

struct arena_block {
    struct arena_block *next;
    size_t size, used;
    alignas(max_align_t) char bytes[];
};

void *arena_alloc(struct arena *arena, size_t size)
{
    size_t taken = roundup(size + GAP, alignof(max_align_t));
    struct arena_block *block = arena->blocks;
    if (!block || block->size - block->used < taken) {
        size_t room = MAX(taken, (size_t)BLOCK_SIZE);
        block = must_have(malloc(sizeof *block + room));
        *block = (struct arena_block){.next = arena->blocks, .size = room};
        ASAN_POISON_MEMORY_REGION(block->bytes, room);
        arena->blocks = block;
    }
    void *memory = block->bytes + block->used;
    block->used += taken;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memset(memory, 0, size);
}

char *arena_copy(struct arena *arena, const void *bytes, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text));
}

char *arena_vprintf(struct arena *arena, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(arena, size);
    vsnprintf(text, size, format, values);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = arena_vprintf(arena, format, values);
    va_end(values);
    return text;
}

struct arena_duty {
    struct arena_duty *next;
    void (*release)(void *thing), *thing;
};

void arena_on_reset(struct arena *arena, void (*release)(void *thing), void *thing)
{
    struct arena_duty *duty = ARENA_NEW(arena, struct arena_duty);
    *duty = (struct arena_duty){arena->duties, release, thing};
    arena->duties = duty;
}

void arena_reset(struct arena *arena)
{
    for (; arena->duties; arena->duties = arena->duties->next)
        arena->duties->release(arena->duties->thing);
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
}
