#include "io/frame_diagnostics.h"

#include <stdio.h>

#include "base/fields.h"
#include "io/scene_keys.h"

enum { CREATING = -1 };

/* One pass over all the series, which either creates them or adds a frame to each. */
typedef struct {
    H5File *file;
    int64_t frame;
} Pass;

H5Series number_series(int components) {
    return (H5Series){.rank = components == 1 ? 1 : 2,
                      .shape = {1, components},
                      .chunk = {1024, components},
                      .type = H5T_NATIVE_DOUBLE};
}

static void visit(const Pass *pass, const double *values, int components, const char *format, ...)
    PRINTF_LIKE(4, 5);
static void visit(const Pass *pass, const double *values, int components, const char *format, ...) {
    char path[SCENE_MAX_NAME + 64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    const H5Series series = number_series(components);
    if (pass->frame == CREATING)
        h5_series(pass->file, path, &series);
    else
        h5_put_record(pass->file, path, &series, pass->frame, values);
}

static void visit_probe(const Pass *pass, const char *name, const WispProbe *p) {
    const double *const values[] = {[WISP_DENSITY] = &p->density,
                                    [WISP_TEMPERATURE] = &p->temperature,
                                    [WISP_VELOCITY] = p->velocity,
                                    [WISP_PRESSURE] = &p->pressure,
                                    [WISP_VORTICITY] = p->vorticity};
    for (int field = 0; field < COUNT_OF(values); field++)
        visit(pass, values[field], field_components(field), "/diagnostics/probes/%s/%s", name,
              field_names[field]);
}

static void visit_all(const Pass *pass, const Scene *scene, const WispDiagnostics *d) {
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

void diagnostics_create(H5File *f, const Scene *scene) {
    visit_all(&(Pass){f, CREATING}, scene,
              &(WispDiagnostics){.obstacle_count = scene->obstacles.count,
                                 .probe_count = scene->probes.count});
}

void diagnostics_put(H5File *f, const Scene *scene, int64_t frame, const WispDiagnostics *d) {
    visit_all(&(Pass){f, frame}, scene, d);
}
