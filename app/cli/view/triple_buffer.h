/* A lock-free triple buffer, which passes the newest snapshot from one thread to another. The
 * producer owns the back slot and the consumer the front one; each swaps its own with the
 * middle. */
#ifndef WISP_APP_CLI_VIEW_TRIPLE_BUFFER_H
#define WISP_APP_CLI_VIEW_TRIPLE_BUFFER_H

#include <stdatomic.h>

#include "render/ui/sliders.h"

typedef struct {
    Snapshot snapshot;
    WispView view;
    SceneNumbers numbers;
    int view_version; /* of those two */
    double position;  /* of playback in a frame file, from 0 to 1 */
} TripleBufferSlot;

enum { TRIPLE_BUFFER_SLOTS = 3, TRIPLE_BUFFER_FRESH = 4 };

typedef struct {
    TripleBufferSlot slots[TRIPLE_BUFFER_SLOTS];
    int back, front;
    atomic_int middle; /* plus TRIPLE_BUFFER_FRESH until it is acquired */
} TripleBuffer;

#define TRIPLE_BUFFER_INITIALIZER \
    { .front = 1, .middle = 2 }

static inline TripleBufferSlot *triple_buffer_back(TripleBuffer *h) {
    return &h->slots[h->back];
}

static inline void triple_buffer_publish(TripleBuffer *h) {
    h->back = atomic_exchange(&h->middle, h->back | TRIPLE_BUFFER_FRESH) & ~TRIPLE_BUFFER_FRESH;
}

static inline bool triple_buffer_is_fresh(TripleBuffer *h) {
    return atomic_load(&h->middle) & TRIPLE_BUFFER_FRESH;
}

/* Returns the newest slot, or NULL if none is new. It stays valid until another is returned. */
static inline const TripleBufferSlot *triple_buffer_acquire(TripleBuffer *h) {
    if (!triple_buffer_is_fresh(h))
        return NULL;
    h->front = atomic_exchange(&h->middle, h->front) & ~TRIPLE_BUFFER_FRESH;
    return &h->slots[h->front];
}

#endif
