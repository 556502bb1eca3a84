#include "tests/bench/lib/samples.h"

#include "tests/support/support.h"

#include <malloc.h>

/* Not test_arena, which a benchmark resets between its runs. */
static struct arena arena;

void samples_add(samples *list, double value)
{
    LIST_ADD(&arena, *list, value);
}

static int ascending(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

double percentile(samples list, int percent)
{
    if (!list.count)
        give_up("nothing was measured");
    LIST_SORT(list, ascending);
    return list.items[(list.count * (size_t)percent + 99) / 100 - 1];
}

double milliseconds_now(void)
{
    return (double)clock_microseconds() / 1000;
}

double megabytes_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / 1e6;
}
