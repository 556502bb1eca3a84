#include "core/random.h"

#include <endian.h>
#include <xxhash.h>

uint32_t random_below(uint64_t *seed, uint32_t below)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * below >> 32);
}

uint64_t random_mix(uint64_t a, uint64_t b)
{
    uint64_t bytes = htole64(b);
    return XXH64(&bytes, sizeof bytes, a);
}
