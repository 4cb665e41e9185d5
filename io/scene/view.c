#include "io/scene/view.h"

#include "base/view_names.h"

static const Range shade = {0, 1, false}, pitches = {-89, 89, false}, angles = {1, 120, false};
static const Range zooms = {0.01, 100, false}, gains = {0, 1e6, false}, lobes = {0, 0.9, false},
                   exponents = {0, 12, false};

#define NUMBER(key, member, ...) KEY(key, KEY_NUMBER, Scene, view.member, __VA_ARGS__)
#define MOVING(key, type, member, ...) \
    KEY(key, type, Scene, camera.member, .variables = USES_TIME, __VA_ARGS__)
#define COLOR(key, member, ...) \
    KEY(key, KEY_VECTOR, Scene, view.member, .always_3d = true, .range = &shade, __VA_ARGS__)

static const Key camera[] = {
    MOVING(
        "yaw", KEY_NUMBER, yaw, .unit = "°", .default_text = "auto",
        .help =
            "the angle about the y axis; at 0 the camera looks along −z; auto is 25, or 0 in 2D"),
    MOVING("pitch", KEY_NUMBER, pitch, .unit = "°", .default_text = "auto", .range = &pitches,
           .help = "the angle by which the camera looks down; auto is 14, or 0 in 2D"),
    MOVING("zoom", KEY_NUMBER, zoom, .default_text = "1", .range = &zooms,
           .help = "the magnification; at 1 the whole box is in the picture"),
    MOVING("target", KEY_VECTOR, target, .unit = "m",
           .help = "the point that the camera looks at; the middle of the box if left out"),
    MOVING("fov", KEY_NUMBER, fov, .unit = "°", .default_text = "30", .range = &angles,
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
    NUMBER("fade", smoke.fade, .unit = "m", .default_text = "auto", .range = &not_negative,
           .help = "smoke fades out within this distance of each side but the bottom; auto fades "
                   "it toward the open sides"),
    NUMBER("anisotropy", smoke.anisotropy, .default_text = "0.6", .range = &lobes,
           .help = "how much it scatters forward, which gives a bright rim against the light"),
    COLOR("tint", smoke.tint, .help = "the colour of hot smoke"),
    NUMBER("glow", smoke.glow, .default_text = "0", .range = &gains,
           .help = "how brightly hot smoke glows"),
    NUMBER("hot", smoke.hot, .unit = "K", .default_text = "1", .range = &positive,
           .help = "the temperature at which the tint is full and, with no fire, the glow is that "
                   "of 2,700 K"),
    {0}};

static const Key flame[] = {
    NUMBER("brightness", flame.brightness, .range = &gains, .help = "of its light; 1 if left out"),
    NUMBER("kelvin", flame.kelvin, .range = &positive,
           .help = "kelvin per unit of temperature; if left out, 1 with an ambient of 100 or more, "
                   "and else 2,600 (1 + expansion) / heat"),
    NUMBER("exponent", flame.exponent, .range = &exponents,
           .help = "of the kelvin, in its brightness; more gives more contrast; 4 if left out"),
    NUMBER("light", flame.light, .range = &gains,
           .help = "how strongly it lights the smoke, the obstacles and the floor; 1 if left out"),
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
static const char *const qualities[] = {"draft", "normal", "best", NULL};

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
    NUMBER("bloom", bloom, .default_text = "0.15", .range = &shade,
           .help = "the share of the light of flames, glow and particles that spreads into a halo"),
    NUMBER("shutter", shutter, .default_text = "0", .range = &shade,
           .help = "for motion blur in files, the share of a frame's time that a picture takes in"),
    KEY("quality", KEY_CHOICE, Scene, view.quality, .choices = qualities, .default_text = "normal",
        .help = "of files: 1, 4 or 16 rays a pixel, and finer shadows with each"),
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
    v->burn_heat = scene->combustion.heat / (1 + scene->combustion.expansion);
    const int index = v->scalar > 0 ? BUILT_IN_SCALARS + v->scalar - 1 : WISP_DENSITY;
    const char *unit = scene->scalars.units[index];
    text_format(v->scalar_name, sizeof v->scalar_name, "%s", scene_scalar_name(scene, index));
    text_format(v->scalar_unit, sizeof v->scalar_unit, "%s", unit ? unit : "");
    v->ambient[WISP_SHOW_DENSITY] = scene_ambient(scene, index);
    v->ambient[WISP_SHOW_TEMPERATURE] = scene_ambient(scene, WISP_TEMPERATURE);
}

/* Each of the camera's values that may move. */
typedef struct {
    const char *key;
    Quantity curve;
    size_t offset; /* in a WispCamera */
    const Range *range;
} Track;

enum { TRACKS = 7 };

static Track track_of(const Scene *scene, int n) {
#define TRACK(member, range) \
    { "view.camera." #member, scene->camera.member, offsetof(WispCamera, member), range }
    const Track angular[] = {TRACK(yaw, NULL), TRACK(pitch, &pitches), TRACK(zoom, &zooms),
                             TRACK(fov, &angles)};
    const int axis = n - COUNT_OF(angular);
    return axis < 0 ? angular[n]
                    : (Track){"view.camera.target", quantity_along(&scene->camera.target, axis),
                              offsetof(WispCamera, target) + (size_t)axis * sizeof(double), NULL};
}

/* A demo runs past its last frame, where a formula may leave its range. */
static double track_at(const Track *track, double t) {
    const double value =
        track->curve.formula ? quantity_of_time(track->curve, t) : track->curve.value;
    return track->range && track->curve.formula
               ? fmin(fmax(value, track->range->low), track->range->high)
               : value;
}

/* The smaller of the two one-sided slopes, so that a cut is not blurred. */
static double track_rate(const Track *track, double t, double dt) {
    const double now = track_at(track, t), before = now - track_at(track, t - dt),
                 after = track_at(track, t + dt) - now;
    return before * after > 0 ? (fabs(before) < fabs(after) ? before : after) / dt : 0;
}

WispView scene_view_at(const Scene *scene, double t) {
    WispView view = scene->view;
    for (int n = 0; n < TRACKS; n++) {
        const Track track = track_of(scene, n);
        *(double *)((char *)&view.camera + track.offset) = track_at(&track, t);
        *(double *)((char *)&view.camera_rate + track.offset) =
            track_rate(&track, t, 0.5 / view.fps);
        view.camera_moves |= track.curve.formula != NULL;
    }
    return view;
}

static void check_track(const Scene *scene, const Track *track, const Node *root,
                        ErrorList *errors) {
    enum { MOST_CHECKS = 10000 };
    const int64_t frames = scene->time.frames;
    for (int64_t frame = 0; track->curve.formula && frame <= frames;
         frame += 1 + frames / MOST_CHECKS) {
        const double t = scene_frame_time(scene, frame), value = quantity_of_time(track->curve, t);
        if (!isfinite(value) || value != track_at(track, t)) {
            node_fail(node_nearest(root, track->key), errors,
                      "this must be %s, and is %g at t = %g",
                      track->range ? range_text(track->range).text : "finite", value, t);
            return;
        }
    }
}

static void resolve_camera_and_sides(Scene *scene, const Node *root, ErrorList *errors) {
    FOR_SCENE_SIDES (side, scene)
        scene->view.open_sides |= (scene_side(scene, side)->type == SIDE_OPEN) << side;
    scene->view.fps = scene->time.fps;
    scene->view = scene_view_at(scene, 0);
    for (int n = 0; n < TRACKS; n++) {
        const Track track = track_of(scene, n);
        check_track(scene, &track, root, errors);
    }
}

void scene_resolve_view(Scene *scene, const Node *root, ErrorList *errors) {
    if (errors->count == 0) {
        resolve_scalar(scene);
        resolve_camera_and_sides(scene, root, errors);
    }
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
