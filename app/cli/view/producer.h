/* Feed: the thread that owns a source, grants wishes, and hands over shots. */
#ifndef WISP_APP_CLI_VIEW_PRODUCER_H
#define WISP_APP_CLI_VIEW_PRODUCER_H

#include <pthread.h>

#include "app/cli/view/reload.h"
#include "app/cli/view/triple_buffer.h"
#include "render/ui/controls.h"
#include "render/ui/window.h"

typedef struct {
    char error_text[2048]; /* stands until it is mended */
    char note[256];        /* is told once */
    int64_t steps;
    bool ended;
} ProducerStatus;

typedef struct {
    Source *source;
    Window *window;
    bool paced; /* no faster than the clock */
    TripleBuffer snapshots;

    pthread_t thread;
    pthread_mutex_t lock; /* of these two, and held only to copy them */
    UserRequests posted;
    ProducerStatus status;

    /* The rest is the thread's own. */
    FileWatch watch;
    int parts;
    bool needs_snapshot, has_failed, reload_failed;
    double due, snapshot_at; /* times of the clock, as is the next */
    double stir_ends;
    bool stir_pending;
    WispStir stir;
    WispError error;
} Producer;

bool producer_start(Producer *p, Source *source, Window *window, bool paced, UserRequests first,
                    WispError *error);

/* For the window's thread: leaves wishes, and takes news. */
void producer_exchange(Producer *p, const UserRequests *requests, ProducerStatus *status);

/* Waits for the frame in hand, and passes on the failure that the feed ended in, if any. */
void producer_stop(Producer *p, WispError *error);

#endif
