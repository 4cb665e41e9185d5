/* Producer: the thread that advances a source, applies the user's requests, and passes snapshots to
 * the window's thread. */
#ifndef WISP_APP_CLI_VIEW_PRODUCER_H
#define WISP_APP_CLI_VIEW_PRODUCER_H

#include <pthread.h>

#include "app/cli/view/file_watch.h"
#include "app/cli/view/triple_buffer.h"
#include "app/cli/view/tuning.h"
#include "render/ui/controls.h"
#include "render/ui/window.h"

typedef struct {
    char error_text[2048]; /* shown until the error is fixed */
    char note[256];        /* delivered once */
    int64_t steps;
    bool ended;
} ProducerStatus;

typedef struct {
    Source *source;
    Tuning *tuning;
    Window *window;
    bool paced; /* runs no faster than real time */
    TripleBuffer snapshots;

    pthread_t thread;
    pthread_mutex_t lock; /* guards the next two, and is held only to copy them */
    UserRequests posted;
    ProducerStatus status;

    /* Only the producer's thread uses the rest. */
    FileWatch watch;
    int parts;
    bool needs_snapshot, has_failed, reload_failed;
    double due, snapshot_at; /* in clock_seconds(), as is the next */
    double stir_ends;
    bool stir_pending;
    WispStir stir;
    WispError error;
} Producer;

bool producer_start(Producer *p, Tuning *tuning, Window *window, bool paced, UserRequests first,
                    WispError *error);

/* Called on the window's thread: merges in its requests, and reads the producer's status. */
void producer_exchange(Producer *p, const UserRequests *requests, ProducerStatus *status);

/* Waits for the current frame, joins the thread, and passes on its failure, if any. */
void producer_stop(Producer *p, WispError *error);

#endif
