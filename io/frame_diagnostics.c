#include "io/frame_diagnostics.h"

#include <stdio.h>
#include <string.h>

#include "base/fields.h"
#include "io/scene_keys.h"

typedef enum { COUNT, FLATTEN, CREATE, PUT, CUT } Task;

/* One pass over all the series, which are the columns of a row. */
typedef struct {
    Task task;
    H5File *file;
    int64_t frame;
    double *row;
    Rows rows;
} Pass;

H5Series number_series(int components) {
    return (H5Series){.rank = components == 1 ? 1 : 2,
                      .shape = {1, components},
                      .chunk = {1024, components},
                      .type = H5T_NATIVE_DOUBLE};
}

static void visit(Pass *pass, const double *values, int components, const char *format, ...)
    PRINTF_LIKE(4, 5);
static void visit(Pass *pass, const double *values, int components, const char *format, ...) {
    char path[SCENE_MAX_NAME + 64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    const H5Series series = pass->file ? number_series(components) : (H5Series){0};
    if (pass->task == FLATTEN && values)
        memcpy(pass->row + pass->rows.column, values, (size_t)components * sizeof *values);
    else if (pass->task == CREATE)
        h5_series(pass->file, path, &series);
    else if (pass->task == PUT)
        h5_put_rows(pass->file, path, &series, pass->frame, pass->rows);
    else if (pass->task == CUT)
        h5_cut_series(pass->file, path, &series, pass->frame);
    pass->rows.column += components;
}

static void visit_probe(Pass *pass, const char *name, const WispProbe *p) {
    const double *const values[] = {[WISP_DENSITY] = &p->density,
                                    [WISP_TEMPERATURE] = &p->temperature,
                                    [WISP_VELOCITY] = p->velocity,
                                    [WISP_PRESSURE] = &p->pressure,
                                    [WISP_VORTICITY] = p->vorticity};
    for (int field = 0; field < COUNT_OF(values); field++)
        visit(pass, values[field], field_components(field), "/diagnostics/probes/%s/%s", name,
              field_names[field]);
}

static void visit_all(Pass *pass, const Scene *scene, const WispDiagnostics *d) {
#define MEASURE(name) visit(pass, &d->name, 1, "/diagnostics/" #name)
    MEASURE(time);
    MEASURE(smoke);
    MEASURE(kinetic_energy);
    MEASURE(enstrophy);
    MEASURE(max_speed);
    MEASURE(steps);
    MEASURE(divergence);
    MEASURE(pressure_iterations);
    for (int axis = 0; axis < scene->grid.dimensions; axis++)
        for (int end = 0; end < 2; end++)
            if (side_is_heated(&scene->domain.sides[axis][end]))
                visit(pass, &d->heat_flux[axis][end], 1, "/diagnostics/heat_flux/%s",
                      side_names[axis][end]);
    for (int n = 0; n < d->obstacle_count; n++)
        visit(pass, d->forces ? d->forces[n] : NULL, 3, "/diagnostics/forces/%s",
              scene_obstacle(scene, n)->name);
    for (int n = 0; n < d->probe_count; n++)
        visit_probe(pass, scene_probe(scene, n)->name, d->probes ? &d->probes[n] : &(WispProbe){0});
}

static int run(Pass pass, const Scene *scene, const WispDiagnostics *d) {
    const WispDiagnostics none = {.obstacle_count = scene->obstacles.count,
                                  .probe_count = scene->probes.count};
    visit_all(&pass, scene, d ? d : &none);
    return pass.rows.column;
}

int diagnostics_width(const Scene *scene) {
    return run((Pass){.task = COUNT}, scene, NULL);
}

void diagnostics_flatten(const Scene *scene, const WispDiagnostics *d, double *row) {
    run((Pass){FLATTEN, .row = row}, scene, d);
}

void diagnostics_create(H5File *f, const Scene *scene) {
    run((Pass){CREATE, .file = f}, scene, NULL);
}

void diagnostics_put(H5File *f, const Scene *scene, int64_t first, Rows rows) {
    run((Pass){PUT, f, first, .rows = rows}, scene, NULL);
}

void diagnostics_cut(H5File *f, const Scene *scene, int64_t frames) {
    run((Pass){CUT, f, .frame = frames}, scene, NULL);
}
