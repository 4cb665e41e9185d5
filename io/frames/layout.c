#include "io/frames/layout.h"

#include "base/fields.h"
#include "io/frames/diagnostics.h"
#include "io/frames/statistics.h"
#include "io/hdf5/chunks.h"

bool frames_has_extension(const char *path) {
    return text_ends_with(path, ".h5") || text_ends_with(path, ".hdf5") ||
           text_ends_with(path, ".vtkhdf");
}

ShortText frames_field_path(const char *name) {
    ShortText path;
    text_format(path.text, sizeof path.text, "/VTKHDF/CellData/%s", name);
    return path;
}

ShortText layout_path(const FramesHeader *header, int part) {
    return part != PARTICLES_PART ? frames_field_path(scene_field_name(header->scene, part))
                                  : (ShortText){FRAMES_POSITIONS};
}

H5Series layout_field_shape(const WispGrid *grid, WispField field) {
    const int64_t *n = grid->cells;
    H5Series s = {field_components(field) == 1 ? 4 : 5, .shape = {1, n[2], n[1], n[0], 3}};
    h5_choose_chunks(&s);
    return s;
}

static H5Series particles_shape(int64_t count) {
    H5Series s = {3, .shape = {1, count, 3}};
    h5_choose_chunks(&s);
    return s;
}

H5Series layout_series(const FramesHeader *header, int part) {
    const WispGrid grid = scene_output_grid(header->scene);
    H5Series s = part != PARTICLES_PART ? layout_field_shape(&grid, part)
                                        : particles_shape(header->scene->particles.count);
    s.type = header->precision == WISP_F64 ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT;
    s.level = header->level;
    return s;
}

Block layout_chunk_box(const H5Series *series, int part, int64_t number) {
    const H5Chunk chunk = h5_chunk(series, number);
    const int axes = part != PARTICLES_PART ? 3 : 1;
    Block box = {.count = {1, 1, 1}};
    for (int axis = 0; axis < axes; axis++) {
        box.first[axis] = (int64_t)chunk.at[axes - axis];
        box.count[axis] = (int64_t)chunk.extent[axes - axis];
    }
    return box;
}

int64_t layout_bytes(const FramesHeader *header, int part) {
    const Scene *scene = header->scene;
    const WispGrid grid = scene_output_grid(scene);
    return precision_bytes(header->precision) * (part != PARTICLES_PART
                                                     ? field_count(&grid, part)
                                                     : 3 * (int64_t)scene->particles.count);
}

/* Splitting a B-tree node is safe against a kill, but hides one chunk from a reader that opened the
 * file earlier. So a node holds twice the planned run, up to a size that is still cheap to
 * rewrite. */
int layout_node_entries(const FramesHeader *header) {
    double most = 1;
    FOR_PARTS (part, header->scene) {
        const H5Series s = layout_series(header, part);
        most = fmax(most, (double)h5_chunk_count(&s));
    }
    return header->node_entries ? header->node_entries
                                : (int)fmin(fmax(2 * most * (double)header->records, 128), 8192);
}

void layout_set_record_count(H5File *f, int64_t records) {
    h5_write_attribute(f, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, 0, &records);
}

static void write_provenance(H5File *f, const FramesHeader *header) {
    h5_write_attribute(f, "/", "wisp_format", H5T_NATIVE_INT, 0, &(int){FRAMES_FORMAT});
    h5_write_text_attribute(f, "/", "wisp_version", header->version);
    h5_write_text_attribute(f, "/", "engine", header->engine);
    h5_write_text_attribute(f, "/", "precision", precision_name(header->precision));
    h5_write_text(f, "/scene", header->yaml);
    h5_write_attribute(f, "/scene", "dimensions", H5T_NATIVE_INT, 0,
                       &header->scene->grid.dimensions);
}

static void write_image(H5File *f, const WispGrid *grid) {
    const int64_t version[] = {2, 0}, *n = grid->cells, extent[] = {0, n[0], 0, n[1], 0, n[2]};
    const double h = grid->spacing, spacing[] = {h, h, h}, identity[] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    h5_create_group(f, "/VTKHDF");
    h5_write_attribute(f, "/VTKHDF", "Version", H5T_NATIVE_INT64, 2, version);
    h5_write_ascii_attribute(f, "/VTKHDF", "Type", "ImageData");
    h5_write_attribute(f, "/VTKHDF", "WholeExtent", H5T_NATIVE_INT64, 6, extent);
    h5_write_attribute(f, "/VTKHDF", "Origin", H5T_NATIVE_DOUBLE, 3, grid->origin);
    h5_write_attribute(f, "/VTKHDF", "Spacing", H5T_NATIVE_DOUBLE, 3, spacing);
    h5_write_attribute(f, "/VTKHDF", "Direction", H5T_NATIVE_DOUBLE, 9, identity);
}

H5Series layout_times(const FramesHeader *header) {
    return number_series(1, header->records);
}

static void describe_scalar(H5File *f, const FramesHeader *header, int part) {
    const ShortText path = layout_path(header, part);
    const double ambient = scene_field_ambient(header->scene, part);
    if (ambient != 0)
        h5_write_attribute(f, path.text, "ambient", H5T_NATIVE_DOUBLE, 0, &ambient);
    if (part >= WISP_NAMED_SCALAR)
        h5_write_attribute(f, path.text, "scalar", H5T_NATIVE_INT, 0,
                           &(int){part - WISP_NAMED_SCALAR});
}

void layout_create_parts(H5File *f, const FramesHeader *header) {
    FOR_PARTS (part, header->scene) {
        const H5Series series = layout_series(header, part);
        h5_create_series(f, layout_path(header, part).text, &series);
        h5_write_text_attribute(f, layout_path(header, part).text, "units",
                                part != PARTICLES_PART ? scene_field_unit(header->scene, part)
                                                       : "m");
        if (part != PARTICLES_PART)
            describe_scalar(f, header, part);
    }
}

void layout_create(H5File *f, const FramesHeader *header) {
    const H5Series times = layout_times(header);
    write_provenance(f, header);
    const WispGrid grid = scene_output_grid(header->scene);
    write_image(f, &grid);
    h5_start_page(f);
    h5_create_series(f, FRAMES_TIMES, &times);
    layout_set_record_count(f, 0);
    h5_create_group(f, "/VTKHDF/CellData");
    layout_create_parts(f, header);
    h5_use_extensible_arrays(f);
    diagnostics_create(f, header->scene);
    statistics_create(f, header);
}
