#include "io/frames.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fields.h"
#include "base/output.h"
#include "io/frame_diagnostics.h"
#include "io/scene_keys.h"

enum { CHUNK_POINTS = 1 << 24 };

struct FrameWriter {
    H5File file;
    int claim;
    const Scene *scene;
    WispPrecision precision;
    int64_t frames, records;
    char path[];
};

static hid_t real_type(const FrameWriter *w) {
    return w->precision == WISP_F64 ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT;
}

/* A chunk is one record, halved along its slowest axes until it has at most CHUNK_POINTS cells. */
static H5Series field_series(const FrameWriter *w, WispField field) {
    const int64_t *n = w->scene->grid.cells;
    H5Series s = {.rank = field_components(field) == 1 ? 4 : 5,
                  .shape = {1, n[2], n[1], n[0], 3},
                  .type = real_type(w),
                  .compressed = true};
    memcpy(s.chunk, s.shape, sizeof s.chunk);
    for (int axis = 1; axis <= 3; axis++)
        while (s.chunk[axis] > 1 && s.chunk[1] * s.chunk[2] * s.chunk[3] > CHUNK_POINTS)
            s.chunk[axis] = (s.chunk[axis] + 1) / 2;
    return s;
}

static H5Series particle_series(const FrameWriter *w) {
    const hsize_t count = (hsize_t)w->scene->particles.count;
    return (H5Series){.rank = 3,
                      .shape = {1, count, 3},
                      .chunk = {1, count < CHUNK_POINTS ? count : CHUNK_POINTS, 3},
                      .type = real_type(w),
                      .compressed = true};
}

/* The most of any one dataset. */
static int64_t chunks_in_record(const FrameWriter *w) {
    const H5Series s = field_series(w, WISP_DENSITY);
    hsize_t chunks = 1;
    for (int axis = 1; axis <= 3; axis++)
        chunks *= (s.shape[axis] + s.chunk[axis] - 1) / s.chunk[axis];
    const hsize_t of_particles =
        ((hsize_t)w->scene->particles.count + CHUNK_POINTS - 1) / CHUNK_POINTS;
    return (int64_t)(chunks > of_particles ? chunks : of_particles);
}

Phrase frames_field_path(WispField field) {
    Phrase path;
    text_format(path.text, sizeof path.text, "/VTKHDF/CellData/%s", field_names[field]);
    return path;
}

static void count_records(FrameWriter *w) {
    h5_attribute(&w->file, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, 0, &w->records);
    h5_flush(&w->file);
}

static void write_provenance(H5File *f, const FramesHeader *header) {
    h5_attribute(f, "/", "wisp_format", H5T_NATIVE_INT, 0, &(int){FRAMES_FORMAT});
    h5_text_attribute(f, "/", "wisp_version", header->version);
    h5_text_attribute(f, "/", "engine", header->engine);
    h5_text_attribute(f, "/", "precision", precision_name(header->precision));
    h5_text(f, "/scene", header->yaml);
    h5_attribute(f, "/scene", "dimensions", H5T_NATIVE_INT, 0, &header->scene->grid.dimensions);
}

static void write_image(H5File *f, const WispGrid *grid) {
    const int64_t version[] = {2, 0}, *n = grid->cells, extent[] = {0, n[0], 0, n[1], 0, n[2]};
    const double h = grid->spacing, spacing[] = {h, h, h}, identity[] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    h5_group(f, "/VTKHDF");
    h5_attribute(f, "/VTKHDF", "Version", H5T_NATIVE_INT64, 2, version);
    h5_ascii_attribute(f, "/VTKHDF", "Type", "ImageData");
    h5_attribute(f, "/VTKHDF", "WholeExtent", H5T_NATIVE_INT64, 6, extent);
    h5_attribute(f, "/VTKHDF", "Origin", H5T_NATIVE_DOUBLE, 3, grid->origin);
    h5_attribute(f, "/VTKHDF", "Spacing", H5T_NATIVE_DOUBLE, 3, spacing);
    h5_attribute(f, "/VTKHDF", "Direction", H5T_NATIVE_DOUBLE, 9, identity);
}

static void create_series(FrameWriter *w) {
    H5File *f = &w->file;
    const H5Series numbers = number_series(1);
    h5_group(f, "/VTKHDF/Steps");
    h5_series(f, "/VTKHDF/Steps/Values", &numbers);
    h5_group(f, "/VTKHDF/CellData");
    for (WispField field = 0; field < WISP_FIELD_COUNT; field++)
        if (w->scene->output.fields >> field & 1) {
            const H5Series series = field_series(w, field);
            h5_series(f, frames_field_path(field).text, &series);
            h5_text_attribute(f, frames_field_path(field).text, "units", field_units[field]);
        }
    if (output_has_particles(w->scene)) {
        const H5Series series = particle_series(w);
        h5_series(f, FRAMES_POSITIONS, &series);
        h5_text_attribute(f, FRAMES_POSITIONS, "units", "m");
    }
    diagnostics_create(f, w->scene);
}

FrameWriter *frames_create(const char *path, bool overwrite, const FramesHeader *header,
                           WispError *error) {
    const size_t path_bytes = strlen(path) + 1;
    FrameWriter *w = error_calloc(error, 1, (int64_t)(sizeof *w + path_bytes));
    if (!w || (w->claim = output_claim(path, overwrite, error)) < 0) {
        free(w);
        return NULL;
    }
    memcpy(w->path, path, path_bytes);
    w->scene = header->scene;
    w->precision = header->precision;
    h5_prepare();
    h5_create(&w->file, w->path, header->records * chunks_in_record(w));
    write_provenance(&w->file, header);
    write_image(&w->file, &w->scene->grid);
    create_series(w);
    count_records(w);
    if (error_pass(error, &w->file.error))
        return w;
    unlink(path); /* it holds nothing */
    frames_close(w, error);
    return NULL;
}

bool frames_put_diagnostics(FrameWriter *w, const WispDiagnostics *diagnostics, WispError *error) {
    diagnostics_put(&w->file, w->scene, w->frames++, diagnostics);
    return error_pass(error, &w->file.error);
}

bool frames_put_field(FrameWriter *w, WispField field, const void *values, WispError *error) {
    const H5Series series = field_series(w, field);
    h5_put_record(&w->file, frames_field_path(field).text, &series, w->records, values);
    return error_pass(error, &w->file.error);
}

bool frames_put_particles(FrameWriter *w, const void *positions, WispError *error) {
    const H5Series series = particle_series(w);
    h5_put_record(&w->file, FRAMES_POSITIONS, &series, w->records, positions);
    return error_pass(error, &w->file.error);
}

/* The data reaches the file before the count does. */
bool frames_commit(FrameWriter *w, double time, WispError *error) {
    const H5Series numbers = number_series(1);
    h5_put_record(&w->file, "/VTKHDF/Steps/Values", &numbers, w->records++, &time);
    h5_flush(&w->file);
    count_records(w);
    return error_pass(error, &w->file.error);
}

bool frames_close(FrameWriter *w, WispError *error) {
    h5_close(&w->file);
    close(w->claim);
    const bool whole = error_pass(error, &w->file.error);
    free(w);
    return whole;
}
