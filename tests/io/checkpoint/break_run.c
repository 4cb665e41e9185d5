/* break_run ENGINE PRECISION SCENE STEP...: takes a simulation through the steps, by libwisp.
 *   start, read FILE   a new simulation, from frame 0 or from a checkpoint
 *   advance, write FILE
 *   step               a single step toward the next frame
 *   stir               asks for a stir, whose place depends on the frame
 *   dump FILE          all that can be asked of the simulation, as doubles
 * A failure is a line on standard error, and the next step is still taken. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/api/wisp.h"
#include "tests/io/report.h"

typedef struct {
    WispEngine *engine;
    WispScene *scene;
    WispSimulation *simulation;
    WispError error;
} Run;

static void put(FILE *out, const double *values, size_t bytes) {
    if (bytes > 0)
        fwrite(values, 1, bytes, out);
}

static void put_reals(const Run *r, FILE *out, const void *reals, size_t bytes) {
    if (wisp_engine_info(r->engine)->precision == WISP_F64)
        put(out, reals, bytes);
    else
        for (size_t n = 0; n < bytes / sizeof(float); n++)
            put(out, &(double){(double)((const float *)reals)[n]}, sizeof(double));
}

/* The fields, the particles and the named scalars. */
static void dump_arrays(Run *r, FILE *out) {
    for (WispField field = 0; (int)field < WISP_NAMED_SCALAR + wisp_scene_info(r->scene)->scalars;
         field++) {
        const bool is_field = field != WISP_FIELD_COUNT;
        const size_t bytes = is_field ? wisp_output_bytes(r->simulation, field)
                                      : wisp_particles_bytes(r->simulation);
        void *reals = malloc(bytes + 1);
        if (is_field ? wisp_output_read(r->simulation, field, reals, bytes, &r->error)
                     : wisp_particles_read(r->simulation, reals, bytes, &r->error))
            put_reals(r, out, reals, bytes);
        free(reals);
    }
}

static void dump_measures(Run *r, FILE *out) {
    WispDiagnostics d;
    if (!wisp_simulation_diagnose(r->simulation, &d, &r->error))
        return;
    put(out, &d.time, offsetof(WispDiagnostics, forces));
    put(out, (const double *)d.forces, (size_t)d.obstacle_count * sizeof *d.forces);
    put(out, (const double *)d.probes, (size_t)d.probe_count * sizeof *d.probes);
    int count;
    for (const WispMeasure *m = wisp_simulation_measures(r->simulation, &count); count--; m++)
        put(out, m->values, (size_t)(m->components * (m->points ? m->points : 1)) * sizeof(double));
    const WispProgress p = wisp_simulation_progress(r->simulation);
    const double totals[] = {(double)p.steps,
                             (double)p.pressure_iterations,
                             (double)p.missed_projections,
                             (double)p.unbalanced_projections,
                             p.imbalance,
                             p.steps_wanted,
                             (double)p.frame};
    put(out, p.imbalance_at, sizeof p.imbalance_at);
    put(out, totals, sizeof totals);
}

static void dump(Run *r, const char *path) {
    FILE *out = fopen(path, "wb");
    if (!out)
        exit(WISP_FAILED);
    dump_arrays(r, out);
    dump_measures(r, out);
    fclose(out);
}

static void stir(Run *r) {
    const double x = 0.3 + 0.05 * (double)wisp_simulation_progress(r->simulation).frame;
    const WispStir rod = {.from = {x, 0.3, 0.1},
                          .to = {x, 0.5, 0.4},
                          .radius = 0.15,
                          .velocity = {1.5, 0.5, 0},
                          .density = 2};
    wisp_simulation_stir(r->simulation, &rod, &r->error);
}

/* Returns the next step. */
static char **take(Run *r, char **words) {
    const bool starts = strcmp(*words, "start") == 0;
    if (starts || strcmp(*words, "read") == 0) {
        wisp_simulation_destroy(r->simulation);
        r->simulation = starts ? wisp_simulation_create(r->engine, r->scene, &r->error)
                               : wisp_checkpoint_read(r->engine, r->scene, words[1], &r->error);
        return words + (starts ? 1 : 2);
    }
    if (!r->simulation)
        exit(WISP_BAD_INPUT);
    if (strcmp(*words, "advance") == 0) {
        wisp_simulation_advance(r->simulation, &r->error);
        return words + 1;
    }
    if (strcmp(*words, "step") == 0) {
        wisp_simulation_advance_for(r->simulation, 0, &r->error);
        return words + 1;
    }
    if (strcmp(*words, "stir") == 0) {
        stir(r);
        return words + 1;
    }
    if (strcmp(*words, "write") == 0)
        wisp_checkpoint_write(r->simulation, words[1], &r->error);
    else
        dump(r, words[1]);
    return words + 2;
}

int main(int count, char **words) {
    if (count < 4)
        return WISP_BAD_INPUT;
    const WispEngineOptions options = {
        .name = words[1], .precision = strcmp(words[2], "f64") == 0 ? WISP_F64 : WISP_F32};
    Run r = {0};
    r.engine = wisp_engine_open(&options, &r.error);
    r.scene = r.engine ? wisp_scene_load(words[3], NULL, 0, &r.error) : NULL;
    int status = report(&r.error, 0);
    for (char **step = words + 4; r.scene && *step;) {
        step = take(&r, step);
        status = report(&r.error, status);
    }
    wisp_simulation_destroy(r.simulation);
    wisp_scene_free(r.scene);
    wisp_engine_close(r.engine);
    return status;
}
