#include "cli/live.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"

/* `wanted` says whose the picture is: the simulation's while it is set, and else the window's.
 * So neither thread waits, and no frame is copied that will not be drawn. */
typedef struct {
    Job *job;
    bool paced;
    void *density, *positions;
    WispProgress progress; /* of those */
    atomic_bool wanted, stop, ended;
    WispError error;
} Live;

/* The other model's density is only its particles, which show more as points. */
static bool shows_density(const Job *job) {
    return strcmp(job->info->model, "smoke") == 0;
}

Window *live_open_window(const Job *job, WispError *error) {
    return window_open(&job->info->grid, shows_density(job), (int)job->info->particles, error);
}

static size_t density_bytes(const Job *job) {
    return shows_density(job) ? wisp_field_bytes(job->simulation, WISP_DENSITY) : 0;
}

static bool hand_over(Live *live) {
    WispSimulation *simulation = live->job->simulation;
    if (!live->wanted)
        return true;
    if ((shows_density(live->job) && !wisp_field_read(simulation, WISP_DENSITY, live->density,
                                                      density_bytes(live->job), &live->error)) ||
        !wisp_particles_read(simulation, live->positions, wisp_particles_bytes(simulation),
                             &live->error))
        return false;
    live->progress = wisp_simulation_progress(simulation);
    live->wanted = false;
    return true;
}

/* Waits for the next frame's time. A simulation that falls behind does not race to catch up. */
static double wait_for_frame(Live *live, double due) {
    while (clock_seconds() < due && !live->stop && hand_over(live))
        usleep(2000);
    return fmax(due, clock_seconds() - 0.25) + 1 / live->job->info->fps;
}

static void *simulate(void *data) {
    Live *live = data;
    double due = clock_seconds();
    while (!live->stop && job_advance(live->job, &live->error) && hand_over(live))
        if (live->paced)
            due = wait_for_frame(live, due);
    live->ended = true;
    return NULL;
}

static void show_frame(Live *live, Window *window) {
    const Job *job = live->job;
    const WispEngineInfo *engine = wisp_engine_info(job->engine);
    char title[256];
    text_format(title, sizeof title, "wisp: %s, %s on %s, t = %.2f s", job->name,
                text_of_grid(&job->info->grid).text, engine->name, live->progress.time);
    window_show(window, live->density, live->positions, engine->precision, title);
    live->wanted = true;
}

void live_watch(Job *job, Window *window, bool paced, WispError *error) {
    Live live = {.job = job,
                 .paced = paced,
                 .density = error_calloc(error, (int64_t)density_bytes(job), 1),
                 .positions =
                     error_calloc(error, (int64_t)wisp_particles_bytes(job->simulation), 1),
                 .wanted = true};
    pthread_t thread;
    if (live.density && live.positions && pthread_create(&thread, NULL, simulate, &live) == 0) {
        while (!live.ended && !console_signal() && window_draw(window))
            if (!live.wanted)
                show_frame(&live, window);
        live.stop = true;
        pthread_join(thread, NULL);
        error_pass(error, &live.error);
    } else {
        error_set(error, WISP_FAILED, "cannot start the simulation's thread");
    }
    window_hide(window);
    free(live.density);
    free(live.positions);
}
