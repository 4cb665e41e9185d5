#include "io/scene/view.h"

#include "base/view_names.h"

static const Range shade = {0, 1, false}, pitches = {-89, 89, false}, angles = {1, 120, false};
static const Range zooms = {0.01, 100, false}, gains = {0, 1e6, false};

#define NUMBER(key, member, ...) KEY(key, KEY_NUMBER, Scene, view.member, __VA_ARGS__)
#define COLOR(key, member, ...) \
    KEY(key, KEY_VECTOR, Scene, view.member, .always_3d = true, .range = &shade, __VA_ARGS__)

static const Key camera[] = {
    NUMBER(
        "yaw", camera.yaw, .unit = "°", .default_text = "auto",
        .help =
            "the angle about the y axis; at 0 the camera looks along −z; auto is 25, or 0 in 2D"),
    NUMBER("pitch", camera.pitch, .unit = "°", .default_text = "auto", .range = &pitches,
           .help = "the angle by which the camera looks down; auto is 14, or 0 in 2D"),
    NUMBER("zoom", camera.zoom, .default_text = "1", .range = &zooms,
           .help = "the magnification; at 1 the whole box is in the picture"),
    KEY("target", KEY_VECTOR, Scene, view.camera.target, .unit = "m",
        .help = "the point that the camera looks at; the middle of the box if left out"),
    NUMBER("fov", camera.fov, .unit = "°", .default_text = "30", .range = &angles,
           .help = "the field of view across the picture's shorter side"),
    NUMBER("spin", camera.spin, .unit = "°/s", .default_text = "0",
           .help = "the change in yaw per simulated second"),
    {0}};

static const Key light[] = {KEY("direction", KEY_VECTOR, Scene, view.light.direction,
                                .always_3d = true, .default_text = "[-0.8, 0.7, 0.15]",
                                .help = "the direction toward the key light; of any length"),
                            COLOR("color", light.color, .default_text = "[1, 0.93, 0.84]",
                                  .help = "the colour of the key light"),
                            NUMBER("strength", light.strength, .default_text = "1", .range = &gains,
                                   .help = "the strength of the key light"),
                            NUMBER("ambient", light.ambient, .default_text = "1", .range = &gains,
                                   .help = "the strength of the cool light from above"),
                            {0}};

static const Key smoke[] = {
    COLOR("color", smoke.color, .default_text = "[0.92, 0.92, 0.92]",
          .help = "the colour that smoke scatters"),
    NUMBER(
        "extinction", smoke.extinction, .unit = "1/m", .default_text = "auto",
        .range = &not_negative,
        .help =
            "the extinction coefficient at a density of 1; auto is 70 over the box's longest side"),
    NUMBER("fade", smoke.fade, .unit = "m", .default_text = "0", .range = &not_negative,
           .help = "smoke fades out within this distance of each side but the bottom"),
    COLOR("tint", smoke.tint, .help = "the colour of hot smoke"),
    NUMBER("glow", smoke.glow, .default_text = "0", .range = &gains,
           .help = "how brightly hot smoke glows"),
    NUMBER("hot", smoke.hot, .unit = "K", .default_text = "1", .range = &positive,
           .help = "the temperature at which the tint is full and the glow is yellow"),
    {0}};

static const Key flame[] = {
    NUMBER("brightness", flame.brightness, .range = &gains, .help = "of its light; 1 if left out"),
    NUMBER("fuel", flame.fuel, .range = &positive,
           .help = "at which it is yellow, on the way from red to white; 0.5 if left out"),
    {0}};

static const Key obstacles[] = {COLOR("color", obstacles.color, .default_text = "[0.72, 0.4, 0.26]",
                                      .help = "the colour of all obstacles"),
                                {0}};

static const Key particles[] = {
    COLOR("near", particles.near, .default_text = "[1, 0.76, 0.5]",
          .help = "the colour of particles in front of the camera's target"),
    COLOR("far", particles.far, .default_text = "[0.4, 0.66, 1]",
          .help = "the colour of particles behind the camera's target"),
    NUMBER("brightness", particles.brightness, .default_text = "1", .range = &gains,
           .help = "the total brightness of the particles, whatever their count"),
    {0}};

static const char *const only_density[] = {"density", NULL};

static const Key slice[] = {
    KEY("field", KEY_CHOICE, Scene, view.slice.field, .choices = slice_names, .takes_scalars = true,
        .help = "the field to show; density if left out"),
    KEY("axis", KEY_CHOICE, Scene, view.slice.axis, .choices = axis_names, .default_text = "z",
        .help = "the axis normal to the slice"),
    NUMBER("at", slice.at, .unit = "m", .default_text = "auto",
           .help = "the slice's position on that axis; auto is the middle"),
    NUMBER("low", slice.low, .default_text = "auto",
           .help = "the value at the colour bar's left end; auto follows the field"),
    NUMBER("high", slice.high, .default_text = "auto",
           .help = "the value at the colour bar's right end; auto follows the field"),
    KEY("colors", KEY_CHOICE, Scene, view.slice.colors, .choices = colors_names,
        .help = "the colour map; if left out, one that suits the field"),
    {0}};

static const char *const tones[] = {"film", "linear", NULL};

const Key view_keys[] = {
    KEY("layers", KEY_CHOICES, Scene, view.layers, .choices = layer_names,
        .help = "what is drawn; if left out, what the scene has"),
    SECTION("camera", camera, "a camera that orbits its target"),
    SECTION("light", light, "the lighting; colours are red, green and blue, in sRGB"),
    KEY("scalar", KEY_CHOICE, Scene, view.scalar, .choices = only_density, .takes_scalars = true,
        .help = "the scalar that is drawn as smoke, and takes the density's place in a slice"),
    SECTION("smoke", smoke, "how density and temperature look"),
    SECTION("flame", flame, "how burning fuel looks"),
    SECTION("obstacles", obstacles, "how obstacles look"),
    SECTION("particles", particles, "how particles look"),
    SECTION("slice", slice, "a plane that shows a field; in 2D, the whole box"),
    COLOR("background", background, .default_text = "[0.09, 0.105, 0.14]",
          .help = "the background colour"),
    NUMBER("exposure", exposure, .default_text = "1", .range = &gains,
           .help = "multiplies all light"),
    KEY("tone", KEY_CHOICE, Scene, view.tone, .choices = tones, .default_text = "film",
        .help = "the tone mapping: film rolls highlights off, and linear clips them"),
    {0}};

static bool check_slice_place(const Scene *scene, const Node *root, ErrorList *errors) {
    const WispView *v = &scene->view;
    const int axis = v->slice.axis;
    const double low = scene->grid.origin[axis], size = scene->domain.size[axis];
    if (scene->grid.dimensions == 2)
        return (axis == 2 && isnan(v->slice.at)) ||
               node_fail(node_nearest(root, axis == 2 ? "view.slice.at" : "view.slice.axis"),
                         errors, "a 2D scene is its own slice, so this cannot move it");
    return !(fabs(v->slice.at - low - size / 2) > size * (0.5 + 1e-9)) ||
           node_fail(node_nearest(root, "view.slice.at"), errors,
                     "this slice is outside the box, whose %c runs from %s to %s", 'x' + axis,
                     text_of_number(low).text, text_of_number(low + size).text);
}

/* A named scalar is drawn through the density's channel. A scene with no smoke shows its first. */
static void resolve_scalar(Scene *scene) {
    WispView *v = &scene->view;
    if (v->slice.field >= WISP_SHOW_PARTICLES) {
        v->scalar = 1 + v->slice.field - WISP_SHOW_PARTICLES;
        v->slice.field = WISP_SHOW_DENSITY;
    }
    if (v->scalar == SCENE_UNSET && scene->scalars.named > 0)
        v->scalar = !scene_sets_scalar(scene, WISP_DENSITY) && scene->scalars.keyed > 0;
    v->flame_channel = scene_burns(scene) ? (int)field_of_scalar(scene->scalars.flame) : 0;
    v->dye_channel =
        scene->scalars.dyes > 0 && v->scalar <= 0 ? (int)field_of_scalar(scene->scalars.dyes) : 0;
    v->burn_rate = scene->combustion.rate;
    const int index = v->scalar > 0 ? BUILT_IN_SCALARS + v->scalar - 1 : WISP_DENSITY;
    const char *unit = scene->scalars.units[index];
    text_format(v->scalar_name, sizeof v->scalar_name, "%s", scene_scalar_name(scene, index));
    text_format(v->scalar_unit, sizeof v->scalar_unit, "%s", unit ? unit : "");
    v->ambient[WISP_SHOW_DENSITY] = scene_ambient(scene, index);
    v->ambient[WISP_SHOW_TEMPERATURE] = scene_ambient(scene, WISP_TEMPERATURE);
}

void scene_resolve_view(Scene *scene, const Node *root, ErrorList *errors) {
    if (errors->count == 0)
        resolve_scalar(scene);
    const WispView *v = &scene->view;
    const double *light_at = v->light.direction;
    if (node_is_valid_at(root, "view.light.direction") && light_at[0] == 0 && light_at[1] == 0 &&
        light_at[2] == 0)
        node_fail(node_nearest(root, "view.light.direction"), errors, "'direction' cannot be zero");
    if (node_is_valid_at(root, "view.layers") && scene->grid.dimensions == 2 &&
        v->layers != SCENE_UNSET && v->layers & WISP_LAYER_FLOOR)
        node_fail(node_nearest(root, "view.layers"), errors, "a 2D scene has no floor");
    if (node_is_valid_at(root, "view.slice.low view.slice.high") && v->slice.low >= v->slice.high)
        node_fail(node_nearest(root, "view.slice.high"), errors, "'high' must be above 'low'");
    if (node_is_valid_at(root, "view.slice.axis view.slice.at " GRID_KEYS))
        check_slice_place(scene, root, errors);
}
