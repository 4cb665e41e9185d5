/* A user's program: each half of the world runs its own scene through wisp.h, and saves each rank's
 * block. It also prints what every rank hears when only one makes a mistake. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <wisp.h>

static FILE *log_file;

static void report(const char *what, bool ok, WispError *error) {
    fprintf(log_file, "%s: %d %d %s\n", what, ok, error->status, error->message);
    *error = (WispError){0};
}

static void make_mistakes(WispEngine *engine, WispSimulation *s, double *density, bool errs) {
    WispError error = {0};
    const size_t bytes = wisp_field_bytes(s, WISP_DENSITY);
    report("size", wisp_field_read(s, WISP_DENSITY, density, bytes - errs, &error), &error);
    report("field", wisp_field_read(s, errs ? WISP_PRESSURE : WISP_DENSITY, density, bytes, &error),
           &error);
    report("buffer", wisp_field_write(s, WISP_DENSITY, errs ? NULL : density, bytes, &error),
           &error);
    report("seconds", wisp_simulation_advance_for(s, errs ? -1 : 1, &error), &error);
    report("diagnostics", wisp_simulation_diagnose(s, errs ? NULL : &(WispDiagnostics){0}, &error),
           &error);
    report("path", wisp_checkpoint_write(s, errs ? NULL : "never.h5", &error), &error);
    report("folder", wisp_checkpoint_write(s, "missing/never.h5", &error), &error);
    const WispExportOptions options = {.compression = errs ? 10 : 1};
    report("level", wisp_export_open(s, "never.h5", &options, &error), &error);
    report("channel", wisp_channel_read(s, WISP_SHOW_DENSITY, (WispTarget){0}, NULL, &error),
           &error);
    WispScene *other = wisp_scene_load(errs ? "plume" : "plume2d", NULL, 0, &error);
    report("scene", wisp_simulation_create(engine, other, &error), &error);
    wisp_scene_free(other);
}

static bool run(WispEngine *engine, WispSimulation *s, bool errs, WispError *error) {
    const size_t bytes = wisp_field_bytes(s, WISP_DENSITY);
    double *density = calloc(bytes + 1, 1);
    make_mistakes(engine, s, density, errs);
    bool ok = true;
    for (int frame = 0; ok && frame < 3; frame++)
        ok = wisp_simulation_advance(s, error);
    ok = ok && wisp_field_read(s, WISP_DENSITY, density, bytes, error);
    const WispBlock b = wisp_simulation_block(s);
    fputs("block:", log_file);
    for (int axis = 2; axis >= 0; axis--)
        fprintf(log_file, " %lld %lld", (long long)b.first[axis], (long long)b.count[axis]);
    fputs("\ndensity:", log_file);
    for (size_t n = 0; ok && n < bytes / sizeof *density; n++)
        fprintf(log_file, " %.17g", density[n]);
    free(density);
    return ok;
}

static bool simulate(MPI_Comm half, const char *name, WispError *error) {
    WispCommunicator *ranks = wisp_communicator_from_mpi(MPI_Comm_c2f(half), error);
    WispScene *scene = wisp_scene_load(name, NULL, 0, error);
    const WispEngineOptions options = {.name = "cpu", .precision = WISP_F64};
    WispEngine *engine = wisp_communicator_agree(ranks, error)
                             ? wisp_engine_open_on(ranks, &options, WISP_DEVICE_BY_RANK, error)
                             : NULL;
    WispSimulation *s = engine ? wisp_simulation_create(engine, scene, error) : NULL;
    const bool ok = s && run(engine, s, wisp_communicator_rank(ranks) == 1, error);
    wisp_simulation_destroy(s);
    wisp_engine_close(engine);
    wisp_scene_free(scene);
    wisp_communicator_close(ranks);
    return ok;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm half;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    char name[32];
    snprintf(name, sizeof name, "rank%d.txt", rank);
    WispError error = {0};
    const bool ok =
        argc == 3 && (log_file = fopen(name, "w")) && simulate(half, argv[1 + rank % 2], &error);
    fputs(error.message, stderr);
    if (log_file)
        fclose(log_file);
    MPI_Comm_free(&half);
    MPI_Finalize();
    return !ok;
}
