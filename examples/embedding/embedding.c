/* Embeds wisp in a program through wisp.h: a scene, its fields, a frame file and a linear solve. */
#include <stdio.h>
#include <string.h>

#include <wisp.h>

enum { N = 32 };

static const char SCENE[] = "domain: {size: [1, 1], resolution: 32, boundary: {all: periodic}}\n"
                            "time: {fps: 32, frames: 8}\n"
                            "initial: {velocity: [1, 0]}\n";

/* A uniform flow of one cell per frame carries a spot of smoke. */
static void drift(WispSimulation *simulation, const char *path, WispError *error) {
    double density[N][N] = {{0}};
    density[16][4] = 1;
    if (!wisp_field_write(simulation, WISP_DENSITY, density, sizeof density, error))
        return;
    const WispExportOptions options = {.overwrite = true, .compression = WISP_USUAL_COMPRESSION};
    WispExport *file = wisp_export_open(simulation, path, &options, error);
    bool ok = file != NULL;
    for (int frame = 1; ok && frame <= 8; frame++)
        ok = wisp_simulation_advance(simulation, error) && wisp_export_frame(file, error);
    if (ok && wisp_field_read(simulation, WISP_DENSITY, density, sizeof density, error))
        printf("8 cells on, the density is %g\n", density[16][12]);
    wisp_export_close(file, error);
}

static void simulate(WispEngine *engine, WispError *error) {
    WispScene *scene = wisp_scene_parse(SCENE, strlen(SCENE), "drift", NULL, 0, error);
    WispSimulation *simulation = scene ? wisp_simulation_create(engine, scene, error) : NULL;
    if (simulation)
        drift(simulation, "drift.h5", error);
    wisp_simulation_destroy(simulation);
    wisp_scene_free(scene);
}

static void solve(WispEngine *engine, WispError *error) {
    double a[] = {4, 2, 1, 3}, b[] = {6, 8}; /* by columns */
    const WispMatrix A = {.rows = 2, .cols = 2, .values = a};
    const WispMatrix B = {.rows = 2, .cols = 1, .values = b};
    const WispSolveOptions options = wisp_solve_defaults(engine);
    WispSolveResult result;
    if (wisp_solve(engine, &A, &B, &options, &result, error) && result.verdict == WISP_SOLVED)
        printf("x = %g, %g\n", result.x.values[0], result.x.values[1]);
    wisp_matrix_free(&result.x);
}

int main(void) {
    WispError error = {0};
    WispEngine *engine = wisp_engine_open(&(WispEngineOptions){.precision = WISP_F64}, &error);
    if (engine)
        simulate(engine, &error);
    if (error.status == WISP_OK)
        solve(engine, &error);
    wisp_engine_close(engine);
    if (error.status != WISP_OK)
        fprintf(stderr, "%s\n", error.message);
    return (int)error.status;
}
