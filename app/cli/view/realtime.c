#include "app/cli/view/realtime.h"

#include <math.h>
#include <string.h>

#include "base/fields.h"
#include "render/snapshot.h"

/* Products of 2, 3 and 5, for which FFTs are fast. */
static const int resolutions[] = {16,  20,  24,  30,  32,  36,  40,  48,  54,  60,  64,
                                  72,  80,  90,  96,  108, 120, 128, 144, 160, 192, 216,
                                  240, 256, 288, 320, 384, 480, 512, 768, 1024};

static const double TARGET_LOAD = 0.7;     /* the fraction of real time to use */
static const double PARTICLE_BUDGET = 0.5; /* the most of that for particles */
static const double MAX_CELLS = 1 << 24;
enum { TRIAL_PARTICLES = 32768 };

typedef struct {
    double cell_seconds, particle_seconds; /* of one step */
    double steps_per_cell;                 /* steps per frame, divided by the resolution */
    double least_steps;
} Costs;

static double cells_of(const WispSceneInfo *info) {
    return (double)field_count(&info->grid, WISP_DENSITY);
}

/* Returns NULL if at this resolution the scene cannot run, or gives more warnings. */
static WispScene *load_at(const Job *job, int resolution, const WispSetting *more, int count) {
    const ShortText number = text_of_number(resolution);
    WispSetting settings[3] = {{"domain.resolution", number.text, NULL}};
    for (int n = 0; n < count; n++)
        settings[n + 1] = more[n];
    WispError ignored = {0};
    WispScene *scene = job_load(job, settings, count + 1, &ignored);
    if (scene && wisp_scene_fits(scene, job->engine, &(double){0}, &ignored) &&
        strlen(wisp_scene_info(scene)->warnings) <= strlen(job->info->warnings) + 8)
        return scene;
    wisp_scene_free(scene);
    return NULL;
}

/* A trial's particles fill the box from the start, as they will later in the real run. */
static WispScene *load_trial(const Job *job, int resolution) {
    char yaml[512];
    const WispGrid *grid = &job->info->grid;
    text_format(yaml, sizeof yaml, "{count: %d, region: {box: {", TRIAL_PARTICLES);
    for (int end = 0; end < 2; end++)
        for (int axis = 0; axis < grid->dimensions; axis++) {
            const double x = grid->origin[axis] + end * (double)grid->cells[axis] * grid->spacing;
            text_append(yaml, sizeof yaml, "%s%s",
                        axis  ? ", "
                        : end ? "], max: ["
                              : "min: [",
                        text_of_number(x).text);
        }
    text_append(yaml, sizeof yaml, "]}}}");
    return load_at(job, resolution, &(WispSetting){"particles", yaml, NULL},
                   job->info->particles > 0);
}

/* Measures the costs over at least three frames, and then until `seconds` of simulated time or
 * `wall_seconds` have passed. */
static void run_trial(const Job *job, int resolution, double seconds, double wall_seconds,
                      Costs *costs) {
    WispError ignored = {0};
    WispScene *scene = load_trial(job, resolution);
    WispSimulation *s = scene ? wisp_simulation_create(job->engine, scene, &ignored) : NULL;
    WispProgress before = {0}, after = {0};
    double quickest = (double)INFINITY;
    while (s && (after.frame < 3 || (after.time < seconds && after.seconds < wall_seconds)) &&
           wisp_simulation_advance(s, &ignored)) {
        after = wisp_simulation_progress(s);
        const double steps = (double)(after.steps - before.steps);
        const double moving =
            after.phase_seconds[WISP_PHASE_PARTICLES] - before.phase_seconds[WISP_PHASE_PARTICLES];
        quickest = fmin(quickest, (after.seconds - before.seconds - moving) / steps);
        before = after;
    }
    if (after.frame > 0) {
        costs->cell_seconds = quickest / cells_of(wisp_scene_info(scene));
        costs->particle_seconds = /* with a margin, since only these few fit in the cache */
            1.5 * after.phase_seconds[WISP_PHASE_PARTICLES] / (double)after.steps / TRIAL_PARTICLES;
        costs->steps_per_cell = fmax(costs->steps_per_cell, after.steps_wanted / resolution);
        costs->least_steps = after.steps_wanted > 0 ? 1 : (double)after.steps / (double)after.frame;
    }
    wisp_simulation_destroy(s);
    wisp_scene_free(scene);
}

/* The steps per frame, with a margin: a finer grid resolves faster eddies, and a developed flow
 * costs more than its first frames. */
static double steps_at(const Costs *costs, int resolution) {
    return fmax(costs->least_steps, ceil(1.15 * costs->steps_per_cell * resolution));
}

static double particles_at(const Job *job, const Costs *costs, int resolution) {
    const double step = TARGET_LOAD / job->info->fps / steps_at(costs, resolution);
    return fmin((double)job->info->particles,
                ceil(PARTICLE_BUDGET * step / costs->particle_seconds));
}

static bool keeps_up(const Job *job, const Costs *costs, int resolution) {
    const WispGrid *grid = &job->info->grid;
    const double longest = (double)longest_cells(grid);
    const double cells = cells_of(job->info) * pow(resolution / longest, grid->dimensions);
    const double step = cells * costs->cell_seconds +
                        particles_at(job, costs, resolution) * costs->particle_seconds;
    return cells <= MAX_CELLS && step * steps_at(costs, resolution) <= TARGET_LOAD / job->info->fps;
}

/* The first resolution that the scene accepts, searching down from `index` and then up; or 0. */
static int nearest_valid_resolution(const Job *job, int index) {
    for (int n = 0; n < COUNT_OF(resolutions); n++) {
        const int resolution = resolutions[n <= index ? index - n : n];
        WispScene *scene = load_at(job, resolution, NULL, 0);
        const bool is_valid = scene;
        wisp_scene_free(scene);
        if (is_valid)
            return resolution;
    }
    return 0;
}

static int choose(const Job *job, const Costs *costs) {
    int index = 0;
    while (index + 1 < COUNT_OF(resolutions) && keeps_up(job, costs, resolutions[index + 1]))
        index++;
    return nearest_valid_resolution(job, index);
}

static RealtimeFit fit_of(const Job *job, const Costs *costs, int resolution) {
    const double count = particles_at(job, costs, resolution), all = (double)job->info->particles;
    const bool thins = count < all && !options_sets_key(job->options, "particles.count");
    return (RealtimeFit){!thins                            ? 1
                         : isnan(job->info->particle_rate) ? 2
                                                           : 3,
                         {text_of_number(resolution), text_of_number(count),
                          text_of_number(job->info->particle_rate * count / fmax(all, 1))}};
}

WispScene *realtime_load(const Job *job, const RealtimeFit *fit, WispError *error) {
    const WispSetting settings[] = {{"domain.resolution", fit->values[0].text, NULL},
                                    {"particles.count", fit->values[1].text, NULL},
                                    {"particles.rate", fit->values[2].text, NULL}};
    return job_load(job, settings, fit->count, error);
}

RealtimeFit realtime_fit(Job *job) {
    Costs costs = {.least_steps = 1};
    const int resolution = nearest_valid_resolution(job, job->info->grid.dimensions == 2 ? 10 : 3);
    if (resolution > 0) /* a coarse run finds how fast the flow gets */
        run_trial(job, resolution, 3, 0.4, &costs);
    for (int round = 0; round < 2 && costs.cell_seconds > 0; round++)
        run_trial(job, choose(job, &costs), 0, 0, &costs);
    const int chosen = costs.cell_seconds > 0 ? choose(job, &costs) : 0;
    const RealtimeFit fit = chosen ? fit_of(job, &costs, chosen) : (RealtimeFit){0};
    WispScene *scene = chosen ? realtime_load(job, &fit, &(WispError){0}) : NULL;
    if (!scene)
        return (RealtimeFit){0};
    job_set_scene(job, scene);
    ShortText particles = {""};
    if (job->info->particles > 0)
        text_format(particles.text, sizeof particles.text, " and %lld particles",
                    (long long)job->info->particles);
    console_note(job->options,
                 "%s cells%s run in real time here; --resolution asks for another grid",
                 text_of_grid(&job->info->grid).text, particles.text);
    return fit;
}
