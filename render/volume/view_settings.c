#include "render/volume/view_settings.h"

#include <math.h>

#include "base/text.h"
#include "base/view_names.h"
#include "render/volume/camera.h"

static const double EXTINCTION = 70; /* over the longest side */

static void fill(double *value, double otherwise) {
    *value = isnan(*value) ? otherwise : *value;
}

static int first_field(int parts) {
    int field = 0;
    while (field < WISP_SHOW_PARTICLES && !has_part(parts, field))
        field++;
    return field < WISP_SHOW_PARTICLES ? field : WISP_SHOW_DENSITY;
}

static int usual_layers(const Offer *offer) {
    const bool flat = offer->grid.dimensions == 2;
    const int props = WISP_LAYER_OBSTACLES | WISP_LAYER_PARTICLES | (flat ? 0 : WISP_LAYER_FLOOR);
    if (offer->smoke_is_particles && has_part(offer->parts, WISP_SHOW_PARTICLES))
        return props;
    const bool is_volume = !flat && has_part(offer->parts, WISP_SHOW_DENSITY);
    return props | (is_volume ? WISP_LAYER_SMOKE : WISP_LAYER_SLICE);
}

static void note_lack(WispNotes *notes, const char *field, const char *so) {
    text_append(notes->text, sizeof notes->text, "the frames hold no %s, so %s\n", field, so);
}

/* Where the smoke is made of particles, its density stands in for them. */
static void make_do_without_particles(WispView *look, const Offer *offer, WispNotes *notes) {
    const int stand_ins = WISP_LAYER_SMOKE | WISP_LAYER_SLICE;
    if (!offer->lacks_particles || !(look->layers & WISP_LAYER_PARTICLES))
        return;
    note_lack(notes, "particles", "none are drawn; --fields particles exports them");
    if (offer->smoke_is_particles && !(look->layers & stand_ins))
        look->layers |= usual_layers(offer) & stand_ins;
}

static void make_do(WispView *look, const Offer *offer, WispNotes *notes) {
    make_do_without_particles(look, offer, notes);
    if (look->layers & WISP_LAYER_SMOKE && !has_part(offer->parts, WISP_SHOW_DENSITY))
        note_lack(notes, "density", "there is no smoke");
    else if (look->layers & WISP_LAYER_SMOKE && look_shows_heat(look) &&
             !has_part(offer->parts, WISP_SHOW_TEMPERATURE))
        note_lack(notes, "temperature", "the smoke has no tint and no glow");
    if (look->slice.field < 0)
        look->slice.field = first_field(offer->parts);
    if (has_part(offer->parts, look->slice.field))
        return;
    if (look->layers & WISP_LAYER_SLICE)
        note_lack(notes, slice_names[look->slice.field],
                  has_part(offer->parts, first_field(offer->parts))
                      ? "the slice shows what they do hold"
                      : "there is no slice");
    look->slice.field = first_field(offer->parts);
    look->slice.low = look->slice.high = (double)NAN;
    look->slice.colors = -1;
}

WispView look_resolve(const WispView *view, const Offer *offer, WispNotes *notes) {
    const WispGrid *grid = &offer->grid;
    const bool flat = grid->dimensions == 2;
    WispView look = *view;
    double middle[3];
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = grid->origin[axis] + (double)grid->cells[axis] * grid->spacing / 2;
        fill(&look.camera.target[axis], middle[axis]);
    }
    if (flat)
        look.camera.target[2] = middle[2];
    fill(&look.camera.yaw, flat ? 0 : CAMERA_YAW);
    fill(&look.camera.pitch, flat ? 0 : CAMERA_PITCH);
    fill(&look.smoke.extinction, EXTINCTION / longest_side(grid));
    fill(&look.slice.at, middle[look.slice.axis]);
    if (look.layers < 0)
        look.layers = usual_layers(offer);
    make_do(&look, offer, notes);
    return look;
}

bool look_shows_heat(const WispView *look) {
    return look->smoke.glow > 0 || !isnan(look->smoke.tint[0]);
}

int look_layers(const WispView *look, int parts) {
    return look->layers & ~((has_part(parts, WISP_SHOW_DENSITY) ? 0 : WISP_LAYER_SMOKE) |
                            (has_part(parts, SHOT_DISTANCE) ? 0 : WISP_LAYER_OBSTACLES) |
                            (has_part(parts, WISP_SHOW_PARTICLES) ? 0 : WISP_LAYER_PARTICLES) |
                            (has_part(parts, look->slice.field) ? 0 : WISP_LAYER_SLICE));
}

int look_parts(const WispView *look, const Offer *offer) {
    const int layers = look_layers(look, offer->parts);
    int parts = 0;
    if (layers & WISP_LAYER_SMOKE)
        parts |= 1 << WISP_SHOW_DENSITY | look_shows_heat(look) << WISP_SHOW_TEMPERATURE;
    if (layers & WISP_LAYER_OBSTACLES)
        parts |= 1 << SHOT_DISTANCE;
    if (layers & WISP_LAYER_PARTICLES)
        parts |= 1 << WISP_SHOW_PARTICLES;
    if (layers & WISP_LAYER_SLICE)
        parts |= 1 << look->slice.field;
    return parts & offer->parts;
}

/* To a ten-thousandth of the box, wherever that is. */
static Phrase text_of_place(double x, const WispGrid *grid) {
    const double digits = pow(10, 4 - floor(log10(longest_side(grid))));
    return text_of_number(round(x * digits) / digits + 0.0);
}

static void print_slice(const WispView *look, const WispGrid *grid, FILE *out) {
    fprintf(out, "  slice: {field: %s", slice_names[look->slice.field]);
    if (grid->dimensions == 3)
        fprintf(out, ", axis: %s, at: %s", axis_names[look->slice.axis],
                text_of_place(look->slice.at, grid).text);
    if (!isnan(look->slice.low))
        fprintf(out, ", low: %s", text_of_number(look->slice.low).text);
    if (!isnan(look->slice.high))
        fprintf(out, ", high: %s", text_of_number(look->slice.high).text);
    if (look->slice.colors >= 0)
        fprintf(out, ", colors: %s", colors_names[look->slice.colors]);
    fputs("}\n", out);
}

void look_print(const WispView *look, const WispGrid *grid, FILE *out) {
    fprintf(out, "view:\n  camera: {yaw: %.5g, pitch: %.4g, zoom: %.4g, fov: %g, ",
            remainder(look->camera.yaw, 360), look->camera.pitch, look->camera.zoom,
            look->camera.fov);
    if (look->camera.spin != 0)
        fprintf(out, "spin: %g, ", look->camera.spin);
    for (int axis = 0; axis < grid->dimensions; axis++)
        fprintf(out, "%s%s", axis ? ", " : "target: [",
                text_of_place(look->camera.target[axis], grid).text);
    fputs("]}\n  layers: [", out);
    for (int n = 0; layer_names[n]; n++)
        if (look->layers >> n & 1)
            fprintf(out, "%s%s", layer_names[n], look->layers >> (n + 1) ? ", " : "");
    fputs("]\n", out);
    if (look->layers & WISP_LAYER_SLICE)
        print_slice(look, grid, out);
    fflush(out);
}
