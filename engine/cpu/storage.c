/* Arrays in host memory. */
#include <stdlib.h>
#include <sys/mman.h>

#include "engine/cpu/cpu.h"

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20, LARGE = 1 << 20 };

/* Large arrays are allocated on huge pages. Each gets a different offset, because otherwise the
 * arrays of a kernel would compete for the same cache sets. */
static size_t stagger(const Engine *e) {
    return (size_t)(e->state.usage.allocations % 16) * (4096 + 5 * CACHE_LINE);
}

/* The start of the block is kept just before the address that is handed out. */
Address storage_allocate(Engine *e, int64_t bytes) {
    const bool large = bytes >= LARGE;
    if (large && bytes > engine_free_bytes(e)) /* Linux would overcommit, then kill us */
        return NULL;
    const size_t lead = CACHE_LINE + (large ? stagger(e) : 0);
    const size_t grain = large ? HUGE_PAGE : 1;
    const size_t total = (lead + (size_t)bytes + grain - 1) / grain * grain;
    void *block;
    if (posix_memalign(&block, large ? HUGE_PAGE : CACHE_LINE, total) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (large)
        madvise(block, total, MADV_HUGEPAGE);
#endif
    char *address = (char *)block + lead;
    memcpy(address - sizeof block, &block, sizeof block);
    return address;
}

void storage_release(Engine *e, Address address) {
    (void)e;
    void *block;
    memcpy(&block, address - sizeof block, sizeof block);
    free(block);
}

typedef struct {
    char *to;
    const char *from; /* NULL to clear */
    int64_t bytes;
    int parts;
} Move;

static void move_part(const void *context, int part) {
    const Move *m = context;
    const int64_t first = m->bytes * part / m->parts, end = m->bytes * (part + 1) / m->parts;
    if (m->from)
        memcpy(m->to + first, m->from + first, (size_t)(end - first));
    else
        memset(m->to + first, 0, (size_t)(end - first));
}

/* Each thread copies the part that its kernels will work on, so that first-touch placement puts
 * each page on that thread's NUMA node. */
static void move(const Engine *e, void *to, const void *from, int64_t bytes) {
    const Move m = {to, from, bytes, bytes >= LARGE ? e->threads : 1};
    team_run(e->team, m.parts, move_part, &m);
}

void storage_zero(Engine *e, Address to, int64_t bytes) {
    move(e, to, NULL, bytes);
}

void storage_copy(Engine *e, Address to, Address from, int64_t bytes) {
    move(e, to, from, bytes);
}

void storage_upload(Engine *e, Address to, const void *from, int64_t bytes) {
    move(e, to, from, bytes);
}

void storage_download(Engine *e, void *to, Address from, int64_t bytes) {
    move(e, to, from, bytes);
}
