#include "render/volume/view_settings.h"

#include <math.h>
#include <string.h>

#include "base/black_body.h"
#include "base/text.h"
#include "base/view_names.h"
#include "render/volume/camera.h"

/* The default optical depth of the longest side, at density 1. */
static const double EXTINCTION = 70;

static void default_if_nan(double *value, double otherwise) {
    *value = isnan(*value) ? otherwise : *value;
}

static int first_field(int parts) {
    int field = 0;
    while (field < WISP_SHOW_PARTICLES && !has_part(parts, field))
        field++;
    return field < WISP_SHOW_PARTICLES ? field : WISP_SHOW_DENSITY;
}

static int default_layers(const SceneContents *contents) {
    const bool is_2d = contents->grid.dimensions == 2;
    const int props = WISP_LAYER_OBSTACLES | WISP_LAYER_PARTICLES | (is_2d ? 0 : WISP_LAYER_FLOOR);
    if (contents->smoke_is_particles && has_part(contents->parts, WISP_SHOW_PARTICLES))
        return props;
    const bool has_effects = contents->parts >> SNAPSHOT_FLAME != 0;
    const bool is_volume = (!is_2d || has_effects) && has_part(contents->parts, WISP_SHOW_DENSITY);
    return props | (is_volume ? WISP_LAYER_SMOKE : WISP_LAYER_SLICE);
}

static void note_missing_field(WispNotes *notes, const char *field, const char *consequence) {
    text_append(notes->text, sizeof notes->text, "the frames hold no %s, so %s\n", field,
                consequence);
}

/* Where the smoke is made of particles, its density stands in for them. */
static void fall_back_without_particles(WispView *view, const SceneContents *contents,
                                        WispNotes *notes) {
    const int substitutes = WISP_LAYER_SMOKE | WISP_LAYER_SLICE;
    if (!contents->lacks_particles || !(view->layers & WISP_LAYER_PARTICLES))
        return;
    note_missing_field(notes, "particles", "none are drawn; --fields particles exports them");
    if (contents->smoke_is_particles && !(view->layers & substitutes))
        view->layers |= default_layers(contents) & substitutes;
}

static void fall_back_on_available_fields(WispView *view, const SceneContents *contents,
                                          WispNotes *notes) {
    fall_back_without_particles(view, contents, notes);
    if (view->layers & WISP_LAYER_SMOKE && !has_part(contents->parts, WISP_SHOW_DENSITY))
        note_missing_field(notes, "density", "there is no smoke");
    else if (view->layers & WISP_LAYER_SMOKE && view_settings_show_heat(view) &&
             !has_part(contents->parts, WISP_SHOW_TEMPERATURE))
        note_missing_field(notes, "temperature",
                           view->flame_channel ? "all flame has one colour"
                                               : "the smoke has no tint and no glow");
    if (view->layers & WISP_LAYER_SMOKE && view->shutter > 0 &&
        !has_part(contents->parts, SNAPSHOT_VELOCITY))
        note_missing_field(notes, "velocity", "only the camera's motion is blurred");
    if (view->layers & WISP_LAYER_SMOKE && view->flame_channel &&
        !has_part(contents->parts, SNAPSHOT_FLAME))
        note_missing_field(notes, "flame", "none is drawn");
    if (view->layers & WISP_LAYER_SMOKE && view->dye_channel &&
        !has_part(contents->parts, SNAPSHOT_DYES))
        note_missing_field(notes, "cyan, magenta and yellow", "the smoke has one colour");
    if (view->slice.field < 0)
        view->slice.field = first_field(contents->parts);
    if (has_part(contents->parts, view->slice.field))
        return;
    if (view->layers & WISP_LAYER_SLICE)
        note_missing_field(notes, slice_name(view),
                           has_part(contents->parts, first_field(contents->parts))
                               ? "the slice shows what they do hold"
                               : "there is no slice");
    view->slice.field = first_field(contents->parts);
    view->slice.low = view->slice.high = (double)NAN;
    view->slice.colors = -1;
}

WispView view_settings_resolve(const WispView *scene_view, const SceneContents *contents,
                               WispNotes *notes) {
    const WispGrid *grid = &contents->grid;
    const bool is_2d = grid->dimensions == 2;
    WispView view = *scene_view;
    double middle[3];
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = grid->origin[axis] + (double)grid->cells[axis] * grid->spacing / 2;
        default_if_nan(&view.camera.target[axis], middle[axis]);
    }
    if (is_2d)
        view.camera.target[2] = middle[2];
    default_if_nan(&view.camera.yaw, is_2d ? 0 : CAMERA_YAW);
    default_if_nan(&view.camera.pitch, is_2d ? 0 : CAMERA_PITCH);
    default_if_nan(&view.smoke.extinction, EXTINCTION / longest_side(grid));
    default_if_nan(&view.flame.brightness, 1);
    default_if_nan(&view.flame.exponent, 4);
    default_if_nan(&view.flame.light, 1);
    default_if_nan(&view.slice.at, middle[view.slice.axis]);
    if (view.layers < 0)
        view.layers = default_layers(contents);
    fall_back_on_available_fields(&view, contents, notes);
    return view;
}

bool view_settings_show_heat(const WispView *view) {
    return view->flame_channel || view->smoke.glow > 0 || !isnan(view->smoke.tint[0]);
}

int view_settings_layers(const WispView *view, int parts) {
    return view->layers & ~((has_part(parts, WISP_SHOW_DENSITY) ? 0 : WISP_LAYER_SMOKE) |
                            (has_part(parts, SNAPSHOT_SDF) ? 0 : WISP_LAYER_OBSTACLES) |
                            (has_part(parts, WISP_SHOW_PARTICLES) ? 0 : WISP_LAYER_PARTICLES) |
                            (has_part(parts, view->slice.field) ? 0 : WISP_LAYER_SLICE));
}

int view_settings_parts(const WispView *view, const SceneContents *contents) {
    const int layers = view_settings_layers(view, contents->parts);
    int parts = 0;
    if (layers & WISP_LAYER_SMOKE)
        parts |= 1 << WISP_SHOW_DENSITY | view_settings_show_heat(view) << WISP_SHOW_TEMPERATURE |
                 (view->shutter > 0) << SNAPSHOT_VELOCITY | 1 << SNAPSHOT_FLAME |
                 SNAPSHOT_DYE_PARTS;
    if (layers & WISP_LAYER_OBSTACLES)
        parts |= 1 << SNAPSHOT_SDF;
    if (layers & WISP_LAYER_PARTICLES)
        parts |= 1 << WISP_SHOW_PARTICLES;
    if (layers & WISP_LAYER_SLICE)
        parts |= 1 << view->slice.field;
    return parts & contents->parts;
}

double view_settings_chosen(const WispView *view, const char *key) {
    return strcmp(key, "view.smoke.extinction") == 0   ? view->smoke.extinction
           : strcmp(key, "view.flame.kelvin") == 0     ? view_kelvin_per_unit(view)
           : strcmp(key, "view.flame.brightness") == 0 ? view->flame.brightness
           : strcmp(key, "view.flame.exponent") == 0   ? view->flame.exponent
           : strcmp(key, "view.flame.light") == 0      ? view->flame.light
                                                       : (double)NAN;
}

/* Rounds a coordinate to about a ten-thousandth of the box's size. */
static ShortText text_of_place(double x, const WispGrid *grid) {
    const double digits = pow(10, 4 - floor(log10(longest_side(grid))));
    return text_of_number(round(x * digits) / digits + 0.0);
}

static void write_slice(const WispView *view, const WispGrid *grid, char *text, size_t size) {
    text_format(text, size, "{field: %s", slice_name(view));
    if (grid->dimensions == 3)
        text_append(text, size, ", axis: %s, at: %s", axis_names[view->slice.axis],
                    text_of_place(view->slice.at, grid).text);
    if (!isnan(view->slice.low))
        text_append(text, size, ", low: %s", text_of_number(view->slice.low).text);
    if (!isnan(view->slice.high))
        text_append(text, size, ", high: %s", text_of_number(view->slice.high).text);
    if (view->slice.colors >= 0)
        text_append(text, size, ", colors: %s", colors_names[view->slice.colors]);
    text_append(text, size, "}");
}

static void write_camera(const WispCamera *camera, const WispGrid *grid, char *text, size_t size) {
    text_format(text, size, "{yaw: %.5g, pitch: %.4g, zoom: %.4g, fov: %g, ",
                remainder(camera->yaw, 360), camera->pitch, camera->zoom, camera->fov);
    if (camera->spin != 0)
        text_append(text, size, "spin: %g, ", camera->spin);
    for (int axis = 0; axis < grid->dimensions; axis++)
        text_append(text, size, "%s%s", axis ? ", " : "target: [",
                    text_of_place(camera->target[axis], grid).text);
    text_append(text, size, "]}");
}

static void write_layers(int layers, char *text, size_t size) {
    text_format(text, size, "[");
    for (int n = 0; layer_names[n]; n++)
        if (layers >> n & 1)
            text_append(text, size, "%s%s", layer_names[n], layers >> (n + 1) ? ", " : "");
    text_append(text, size, "]");
}

static ViewChanges describe(const WispView *view, const WispGrid *grid) {
    ViewChanges all = {"", "", ""};
    write_camera(&view->camera, grid, all.camera, sizeof all.camera);
    write_layers(view->layers, all.layers, sizeof all.layers);
    if (view->layers & WISP_LAYER_SLICE)
        write_slice(view, grid, all.slice, sizeof all.slice);
    return all;
}

static void clear_if_same(char *text, const char *before) {
    if (strcmp(text, before) == 0)
        *text = '\0';
}

ViewChanges view_settings_changes(const WispView *view, const WispView *before,
                                  const WispGrid *grid) {
    ViewChanges now = describe(view, grid);
    const ViewChanges was = describe(before, grid);
    clear_if_same(now.camera, was.camera);
    clear_if_same(now.layers, was.layers);
    clear_if_same(now.slice, was.slice);
    return now;
}

void view_settings_print(const WispView *view, const WispGrid *grid, FILE *out) {
    const ViewChanges all = describe(view, grid);
    fprintf(out, "view:\n  camera: %s\n  layers: %s\n", all.camera, all.layers);
    if (*all.slice)
        fprintf(out, "  slice: %s\n", all.slice);
    fflush(out);
}
