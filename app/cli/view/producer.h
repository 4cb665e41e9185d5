/* Feed: the thread that owns a source, grants wishes, and hands over shots. */
#ifndef WISP_APP_CLI_VIEW_PRODUCER_H
#define WISP_APP_CLI_VIEW_PRODUCER_H

#include <pthread.h>

#include "app/cli/view/reload.h"
#include "app/cli/view/triple_buffer.h"
#include "render/ui/controls.h"
#include "render/ui/window.h"

typedef struct {
    char trouble[2048]; /* stands until it is mended */
    char note[256];     /* is told once */
    int64_t steps;
    bool ended;
} News;

typedef struct {
    Source *source;
    Window *window;
    bool paced; /* no faster than the clock */
    Handover handover;

    pthread_t thread;
    pthread_mutex_t lock; /* of these two, and held only to copy them */
    Wishes posted;
    News news;

    /* The rest is the thread's own. */
    FileWatch watch;
    int parts;
    bool owes_shot, is_broken, has_mistake;
    double due, shot_at; /* times of the clock, as is the next */
    double stir_ends;
    bool owes_stir;
    WispStir stir;
    WispError error;
} Feed;

bool feed_start(Feed *f, Source *source, Window *window, bool paced, Wishes first,
                WispError *error);

/* For the window's thread: leaves wishes, and takes news. */
void feed_trade(Feed *f, const Wishes *wishes, News *news);

/* Waits for the frame in hand, and passes on the failure that the feed ended in, if any. */
void feed_stop(Feed *f, WispError *error);

#endif
