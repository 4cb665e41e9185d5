/* Hands the newest shot from one thread to another, and neither waits. Of three slots, the giver
 * has one and the taker one; each trades its own for the third. */
#ifndef WISP_APP_CLI_VIEW_TRIPLE_BUFFER_H
#define WISP_APP_CLI_VIEW_TRIPLE_BUFFER_H

#include <stdatomic.h>

#include "render/snapshot.h"

typedef struct {
    Shot shot;
    WispView look;
    int looks;
    double share; /* of a frame file, that is played */
} Delivery;

enum { HANDOVER_SLOTS = 3, HANDOVER_FRESH = 4 };

typedef struct {
    Delivery slots[HANDOVER_SLOTS];
    int givers, takers;
    atomic_int third; /* plus HANDOVER_FRESH until it is taken */
} Handover;

#define HANDOVER_START \
    { .takers = 1, .third = 2 }

static inline Delivery *handover_next(Handover *h) {
    return &h->slots[h->givers];
}

static inline void handover_give(Handover *h) {
    h->givers = atomic_exchange(&h->third, h->givers | HANDOVER_FRESH) & ~HANDOVER_FRESH;
}

static inline bool handover_is_fresh(Handover *h) {
    return atomic_load(&h->third) & HANDOVER_FRESH;
}

/* NULL if nothing is new. It is the taker's until the next one. */
static inline const Delivery *handover_take(Handover *h) {
    if (!handover_is_fresh(h))
        return NULL;
    h->takers = atomic_exchange(&h->third, h->takers) & ~HANDOVER_FRESH;
    return &h->slots[h->takers];
}

#endif
