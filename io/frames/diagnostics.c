#include "io/frames/diagnostics.h"

#include <stdio.h>
#include <string.h>

#include "io/frames/measure_names.h"

/* Up to 8,000 chunks, each block of HDF5's extensible array index fits in a page, and so changes
 * atomically. */
enum { MIN_CHUNK_ROWS = 32, USUAL_CHUNK_ROWS = 1024, MAX_CHUNKS = 4000 };

enum { SERIES_OVERHEAD_BYTES = 800 }; /* its header, its link and the start of its index */

typedef enum { FLATTEN, CREATE, WRITE, TRUNCATE } Task;

/* One pass over all the series, which are the columns of a row. */
typedef struct {
    Task task;
    H5File *file;
    const Scene *scene;
    double *row; /* NULL to only count the columns */
    Rows rows;
    int series;
    const double *measures; /* the rest of their row, or NULL */
} Pass;

/* Chooses a chunk length with which the planned run nearly fills its last chunk. */
static int64_t chunk_rows(int64_t planned) {
    const double chunks = fmin(ceil((double)planned / USUAL_CHUNK_ROWS), MAX_CHUNKS);
    return (int64_t)fmax(ceil((double)planned / fmax(chunks, 1)), MIN_CHUNK_ROWS);
}

static int64_t planned_rows(const Scene *scene) {
    return (int64_t)scene->time.frames + 1;
}

H5Series number_series(int components, int64_t planned) {
    return (H5Series){.rank = components == 1 ? 1 : 2,
                      .shape = {1, components},
                      .chunk = {chunk_rows(planned), components},
                      .type = H5T_NATIVE_DOUBLE};
}

static void visit_dataset(const Pass *pass, const char *path, H5Series series) {
    if (pass->task == CREATE)
        h5_create_series(pass->file, path, &series);
    else if (pass->task == WRITE)
        h5_write_rows(pass->file, path, &series, pass->rows);
    else
        h5_truncate_series(pass->file, path, &series, pass->rows.length);
}

static void visit(Pass *pass, const double *values, int components, const char *format, ...)
    PRINTF_LIKE(4, 5);
static void visit(Pass *pass, const double *values, int components, const char *format, ...) {
    if (pass->task != FLATTEN) {
        char path[SCENE_MAX_NAME + 64];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(path, sizeof path, format, arguments);
        va_end(arguments);
        visit_dataset(pass, path, number_series(components, planned_rows(pass->scene)));
    } else if (pass->row && values) {
        memcpy(pass->row + pass->rows.column, values, (size_t)components * sizeof *values);
    }
    pass->rows.column += components;
    pass->series++;
}

/* This series is optional in format 1, and is not added to a resumed file that lacks it. */
static void visit_divergence_rate(Pass *pass, const double *rate) {
    static const char path[] = "/diagnostics/divergence_rate";
    if (pass->task == FLATTEN || pass->task == CREATE || h5_exists(pass->file, path))
        visit(pass, rate, 1, path);
    else
        pass->rows.column++;
}

static void visit_point(Pass *pass, const char *name, const WispProbe *p) {
    const double *const values[] = {[WISP_DENSITY] = &p->density,
                                    [WISP_TEMPERATURE] = &p->temperature,
                                    [WISP_VELOCITY] = p->velocity,
                                    [WISP_PRESSURE] = &p->pressure,
                                    [WISP_VORTICITY] = p->vorticity};
    for (int field = 0; field < COUNT_OF(values); field++)
        visit(pass, values[field], field_components(field), "/diagnostics/probes/%s/%s", name,
              field_names[field]);
}

static H5Series series_of(const Scene *scene, const Measure *m) {
    H5Series series = number_series(m->components, planned_rows(scene));
    if (m->points > 0) {
        series.rank++;
        series.shape[1] = series.chunk[1] = (hsize_t)m->points;
        series.shape[2] = series.chunk[2] = (hsize_t)m->components;
        series.chunk[0] = (hsize_t)fmax(ceil((double)planned_rows(scene) / MAX_CHUNKS),
                                        ceil((double)series.chunk[0] / m->points));
    }
    return series;
}

static void describe_line(const Pass *pass, const Probe *line) {
    char path[SCENE_MAX_NAME + 64];
    text_format(path, sizeof path, "/diagnostics/probes/%s", line->name);
    h5_write_attribute(pass->file, path, "from", H5T_NATIVE_DOUBLE, 3, line->from);
    h5_write_attribute(pass->file, path, "to", H5T_NATIVE_DOUBLE, 3, line->to);
}

/* Like the divergence's rate, these are not added to a resumed file that lacks them. */
static void visit_measure(void *self, const Measure *m) {
    Pass *pass = self;
    const int width = measure_width(m);
    if (pass->task == FLATTEN) {
        for (int n = 0; pass->row && n < width; n++)
            pass->row[pass->rows.column + n] = pass->measures ? *pass->measures++ : (double)NAN;
    } else {
        const MeasureName name = measure_name(pass->scene, m);
        char path[sizeof name.path + 16];
        text_format(path, sizeof path, "/diagnostics/%s", name.path);
        if (pass->task == CREATE || h5_exists(pass->file, path))
            visit_dataset(pass, path, series_of(pass->scene, m));
        if (pass->task == CREATE)
            h5_write_text_attribute(pass->file, path, "units", name.unit);
        if (pass->task == CREATE && m->points > 0 && m->with == WISP_DENSITY)
            describe_line(pass, scene_probe(pass->scene, m->of));
    }
    pass->rows.column += width;
    pass->series++;
}

static void visit_all(Pass *pass, const WispDiagnostics *d, double divergence_rate) {
    const Scene *scene = pass->scene;
#define MEASURE(name) visit(pass, &d->name, 1, "/diagnostics/" #name)
    MEASURE(time);
    MEASURE(smoke);
    MEASURE(kinetic_energy);
    MEASURE(enstrophy);
    MEASURE(max_speed);
    MEASURE(steps);
    MEASURE(divergence);
    visit_divergence_rate(pass, &divergence_rate);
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
        if (scene_probe(scene, n)->count <= 0)
            visit_point(pass, scene_probe(scene, n)->name,
                        d->probes ? &d->probes[n] : &(WispProbe){0});
    scene_visit_measures(scene, visit_measure, pass);
}

/* Runs a pass that needs no diagnostic values. */
static Pass run(Pass pass) {
    const WispDiagnostics none = {.obstacle_count = pass.scene->obstacles.count,
                                  .probe_count = pass.scene->probes.count};
    visit_all(&pass, &none, 0);
    return pass;
}

int diagnostics_width(const Scene *scene) {
    return run((Pass){FLATTEN, .scene = scene}).rows.column;
}

void diagnostics_flatten(const Scene *scene, const WispDiagnostics *d, double divergence_rate,
                         const double *measures, double *row) {
    visit_all(&(Pass){FLATTEN, .scene = scene, .row = row, .measures = measures}, d,
              divergence_rate);
}

double diagnostics_bytes(const Scene *scene) {
    const Pass all = run((Pass){FLATTEN, .scene = scene});
    const double rows = fmax((double)planned_rows(scene), MIN_CHUNK_ROWS);
    return rows * all.rows.column * sizeof(double) + (double)all.series * SERIES_OVERHEAD_BYTES;
}

void diagnostics_create(H5File *f, const Scene *scene) {
    run((Pass){CREATE, f, .scene = scene});
}

void diagnostics_write(H5File *f, const Scene *scene, Rows rows) {
    run((Pass){WRITE, f, scene, .rows = rows});
}

void diagnostics_truncate(H5File *f, const Scene *scene, int64_t frames) {
    run((Pass){TRUNCATE, f, scene, .rows.length = frames});
}
