#include "io/scene/keys.h"

#include <float.h>
#include <string.h>

#include "base/view_names.h"
#include "io/scene/effect_keys.h"
#include "io/scene/shape_keys.h"
#include "io/scene/view.h"

const Range positive = {0, DBL_MAX, true}, not_negative = {0, DBL_MAX, false};
static const Range fraction = {0, 1, true}, shares = {0, 1, false}, only_one = {1, 1, false};
static const Range from_zero = {0, 1e9, false}, from_one = {1, 1e9, false};
static const Range line_points = {2, 1e4, false};
static const Range step_counts = {1, 1e6, false}, frame_numbers = {-1, 1e9, false};

ShortText range_text(const Range *r) {
    const ShortText low = text_of_number(r->low), high = text_of_number(r->high);
    ShortText phrase;
    if (r->low == r->high)
        return low;
    if (r->high > 1e300)
        text_format(phrase.text, sizeof phrase.text, r->open ? "above %s" : "%s or more", low.text);
    else
        text_format(phrase.text, sizeof phrase.text,
                    r->open ? "between %s and %s" : "from %s to %s", low.text, high.text);
    return phrase;
}

const Key *key_find(const Key *section, const char *name) {
    for (const Key *key = section->keys; key && key->name; key++)
        if (strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

int key_components(const Key *key, int dimensions) {
    return key->type != KEY_VECTOR ? 1 : key->always_3d ? 3 : dimensions;
}

const Formula **key_formulas(const Key *key, const void *value) {
    if (!key->variables)
        return NULL;
    return key->type == KEY_VECTOR ? ((VectorQuantity *)value)->formula
                                   : &((Quantity *)value)->formula;
}

double key_default(const Key *key, int component) {
    const char *text = key->default_text ? key->default_text : "auto";
    for (int n = text[0] == '[' ? component : -1; n >= 0; n--)
        text = strpbrk(text, "[ ") + 1;
    ShortText word;
    text_format(word.text, sizeof word.text, "%.*s", (int)strcspn(text, ",]"), text);
    double number;
    return text_to_number(word.text, &number) ? number : (double)NAN;
}

static const char *const outputs[] = {"density",   "temperature", "velocity",  "pressure",
                                      "vorticity", "solid",       "particles", NULL};
_Static_assert(COUNT_OF(outputs) == WISP_FIELD_COUNT + 2, "each WispField, then the particles");
static const char *const advections[] = {"auto", "maccormack", "semi-lagrangian", "conservative",
                                         NULL};

const char *const model_names[] = {"smoke", "schroedinger", NULL};
const char *const side_types[] = {"slip", "open", "wall", "periodic", "inflow", NULL};
const char *const side_names[3][2] = {{"left", "right"}, {"bottom", "top"}, {"back", "front"}};

static const char *const turbulences[] = {"none", "vreman", NULL};
const char *const truths[] = {"false", "true", NULL};

#define EACH_SCALAR(Record, member, ...)                                                  \
    KEY(ANY_SCALAR, KEY_NUMBER, Record, member, .stride = sizeof((Record *)0)->member[0], \
        __VA_ARGS__)
#define ALIAS(member, name) \
    EACH_SCALAR(Scene, member, .is_alias = true, .help = "the same as `scalars.SCALAR." name "`")
#define ROUGHNESS(Record)                                                                \
    KEY("roughness", KEY_NUMBER, Record, roughness, .unit = "m", .range = &not_negative, \
        .help = "the sand-grain height for the wall law; 0 if left out", .models = SMOKE_ONLY)

/* A patch begins with a Side, so the two share these keys. */
_Static_assert(offsetof(Patch, side) == 0, "side first");
#define SIDE_KEYS                                                                                  \
    KEY("velocity", KEY_VECTOR, Side, velocity, .unit = "m/s",                                     \
        .variables = USES_SPACE | USES_TIME,                                                       \
        .help = "the velocity of an inflow, or the tangential velocity of a wall"),                \
        KEY("density", KEY_NUMBER, Side, scalar[WISP_DENSITY],                                     \
            .variables = USES_SPACE | USES_TIME,                                                   \
            .help = "the side's fixed density; if left out, none crosses a wall and an inflow is " \
                    "ambient"),                                                                    \
        KEY("temperature", KEY_NUMBER, Side, scalar[WISP_TEMPERATURE], .unit = "K",                \
            .variables = USES_SPACE | USES_TIME,                                                   \
            .help = "the side's fixed temperature; if left out, a wall is insulated and an "       \
                    "inflow is ambient"),                                                          \
        EACH_SCALAR(Side, scalar, .variables = USES_SPACE | USES_TIME,                             \
                    .help = "the same for a named scalar"),                                        \
        KEY("heat_flux", KEY_NUMBER, Side, heat_flux, .unit = "K m/s",                             \
            .variables = USES_SPACE | USES_TIME,                                                   \
            .help = "the heat that a wall gives to the fluid, over the fluid's ρ c_p"),            \
        ROUGHNESS(Side)

static const Key patch[] = {
    KEY("name", KEY_TEXT, Patch, name, .help = "its name in the frame file; patchN if left out"),
    KEY("min", KEY_VECTOR, Patch, min, .unit = "m", .required = true, .help = "its lowest corner"),
    KEY("max", KEY_VECTOR, Patch, max, .unit = "m", .required = true, .help = "its highest corner"),
    KEY("type", KEY_CHOICE, Side, type, .choices = side_types,
        .help = "its boundary condition, which is not periodic; the side's own if left out"),
    SIDE_KEYS,
    {0}};

static const Key side[] = {
    KEY("type", KEY_CHOICE, Side, type, .choices = side_types, .required = true,
        .help = "the boundary condition; see [Sides](#sides)"),
    SIDE_KEYS,
    KEY("patches", KEY_LIST, Side, patches, .keys = patch, .title = "a patch",
        .item_bytes = sizeof(Patch), .models = SMOKE_ONLY,
        .help = "vents, doors and heaters: rectangles with the keys of a side; see "
                "[Patches](#patches)"),
    {0}};

#define SIDE(key, member, text)                                                  \
    KEY(key, KEY_SECTION, Scene, domain.member, .keys = side, .title = "a side", \
        .shorthand = true, .help = (text))

static const Key boundary[] = {
    SIDE("all", all,
         "every side that is not named; slip if left out, or for schroedinger periodic"),
    SIDE("left", sides[0][0], "the side at the lowest x"),
    SIDE("right", sides[0][1], "the side at the highest x"),
    SIDE("bottom", sides[1][0], "the side at the lowest y"),
    SIDE("top", sides[1][1], "the side at the highest y"),
    SIDE("back", sides[2][0], "the side at the lowest z"),
    SIDE("front", sides[2][1], "the side at the highest z"),
    {0}};

static const Key domain[] = {
    KEY("size", KEY_VECTOR, Scene, domain.size, .unit = "m", .default_text = "1",
        .range = &positive,
        .help = "the box's size; two numbers make a 2D scene, with 2-vectors throughout"),
    KEY("origin", KEY_VECTOR, Scene, domain.origin, .unit = "m", .default_text = "0",
        .help = "the box's lowest corner"),
    KEY("resolution", KEY_COUNT, Scene, domain.resolution, .default_text = "64", .range = &from_one,
        .help = "the number of cells along the box's longest side"),
    {.name = "boundary",
     .type = KEY_SECTION,
     .keys = boundary,
     .title = "boundary",
     .shorthand = true,
     .help = "the boundary conditions"},
    {0}};

static const Key timing[] = {
    KEY("fps", KEY_NUMBER, Scene, time.fps, .unit = "1/s", .default_text = "60", .range = &positive,
        .help = "frames per simulated second"),
    KEY("frames", KEY_COUNT, Scene, time.frames, .default_text = "120", .range = &from_zero,
        .help = "frames to simulate after frame 0"),
    KEY("end", KEY_NUMBER, Scene, time.end, .unit = "s", .range = &not_negative,
        .help = "in place of frames: the run ends with the first frame that reaches this time"),
    KEY("cfl", KEY_NUMBER, Scene, time.cfl, .default_text = "auto", .range = &positive,
        .help = "the CFL limit, in cells per step; auto is 3, or if conservative 1.6 summed over "
                "the axes, or for schroedinger one step a frame"),
    KEY("steps_per_frame", KEY_COUNT, Scene, time.steps_per_frame, .default_text = "auto",
        .range = &step_counts,
        .help = "the steps per frame, in place of cfl; fast walls, steep layers and sudden changes "
                "get more"),
    {0}};

static const Key buoyancy[] = {
    KEY("density", KEY_NUMBER, Scene, fluid.buoyancy[WISP_DENSITY], .unit = "m/s²",
        .default_text = "0", .help = "upward acceleration per unit of density"),
    KEY("temperature", KEY_NUMBER, Scene, fluid.buoyancy[WISP_TEMPERATURE], .unit = "m/s²/K",
        .default_text = "0", .help = "upward acceleration per unit of temperature"),
    ALIAS(fluid.buoyancy, "buoyancy"),
    {0}};

static const Key decay[] = {KEY("density", KEY_NUMBER, Scene, fluid.decay[WISP_DENSITY],
                                .unit = "1/s", .default_text = "0", .range = &not_negative,
                                .help = "the rate k, where density decays as exp(−k t)"),
                            KEY("temperature", KEY_NUMBER, Scene, fluid.decay[WISP_TEMPERATURE],
                                .unit = "1/s", .default_text = "0", .range = &not_negative,
                                .help = "the rate k, where temperature decays as exp(−k t)"),
                            ALIAS(fluid.decay, "decay"),
                            {0}};

static const Key diffusivity[] = {
    KEY("density", KEY_NUMBER, Scene, fluid.diffusivity[WISP_DENSITY], .unit = "m²/s",
        .default_text = "0", .range = &not_negative, .help = "the diffusivity of smoke"),
    KEY("temperature", KEY_NUMBER, Scene, fluid.diffusivity[WISP_TEMPERATURE], .unit = "m²/s",
        .default_text = "0", .range = &not_negative, .help = "the thermal diffusivity"),
    ALIAS(fluid.diffusivity, "diffusivity"),
    {0}};

static const Key ambient[] = {
    KEY("density", KEY_NUMBER, Scene, fluid.ambient[WISP_DENSITY], .help = "0 if left out"),
    KEY("temperature", KEY_NUMBER, Scene, fluid.ambient[WISP_TEMPERATURE], .unit = "K",
        .help = "0 if left out"),
    ALIAS(fluid.ambient, "ambient"),
    {0}};

#define OF_SCALAR(key, kind, member, ...) \
    KEY(key, kind, Scene, member, .stride = sizeof((Scene *)0)->member[0], __VA_ARGS__)

static const Key scalar[] = {
    OF_SCALAR("diffusivity", KEY_NUMBER, fluid.diffusivity, .unit = "m²/s", .default_text = "0",
              .range = &not_negative, .help = "its molecular diffusivity"),
    OF_SCALAR("decay", KEY_NUMBER, fluid.decay, .unit = "1/s", .default_text = "0",
              .range = &not_negative, .help = "the rate at which it returns to its ambient value"),
    OF_SCALAR("buoyancy", KEY_NUMBER, fluid.buoyancy, .unit = "m/s²", .default_text = "0",
              .help = "upward acceleration per unit above its ambient value"),
    OF_SCALAR("ambient", KEY_NUMBER, fluid.ambient, .default_text = "0",
              .help = "its value in the fluid outside"),
    OF_SCALAR("initial", KEY_NUMBER, initial.scalar, .variables = USES_SPACE,
              .help = "its value at t = 0; ambient if left out"),
    OF_SCALAR("unit", KEY_TEXT, scalars.units, .help = "for files and pictures"),
    {0}};

static const Key scalars[] = {
    {.name = ANY_SCALAR,
     .type = KEY_SECTION,
     .keys = scalar,
     .title = "a scalar",
     .help = "its name: up to 32 letters, digits and underscores, which is stored in lower case"},
    {0}};

static const Key fluid[] = {
    KEY("viscosity", KEY_NUMBER, Scene, fluid.viscosity, .unit = "m²/s", .default_text = "0",
        .range = &not_negative, .help = "the kinematic viscosity", .models = SMOKE_ONLY),
    SECTION("buoyancy", buoyancy, "what makes the fluid rise", .models = SMOKE_ONLY),
    SECTION("diffusivity", diffusivity, "how fast smoke and heat spread", .models = SMOKE_ONLY),
    SECTION("decay", decay, "how fast smoke and heat fade", .models = SMOKE_ONLY),
    SECTION("ambient", ambient,
            "the fluid outside, which open sides let in; buoyancy and decay act on the difference",
            .models = SMOKE_ONLY),
    KEY("gravity", KEY_VECTOR, Scene, fluid.gravity, .unit = "m/s²", .models = SMOKE_ONLY,
        .help =
            "moves free obstacles, and turns buoyancy from y to its opposite; it drives no flow"),
    KEY("turbulence", KEY_CHOICE, Scene, fluid.turbulence, .choices = turbulences,
        .models = SMOKE_ONLY, .help = "the subgrid model, with a wall law; none if left out"),
    KEY("vorticity", KEY_NUMBER, Scene, fluid.vorticity, .unit = "1/s", .default_text = "0",
        .range = &not_negative,
        .help = "the strength ε of vorticity confinement, which adds ε h (N × ω)",
        .models = SMOKE_ONLY),
    KEY("force", KEY_VECTOR, Scene, fluid.force, .unit = "m/s²", .default_text = "0",
        .variables = USES_TIME, .help = "a uniform acceleration", .models = SMOKE_ONLY),
    KEY("hbar", KEY_NUMBER, Scene, fluid.hbar, .unit = "m²/s", .default_text = "0.1",
        .range = &positive, .help = "ħ: a vortex has a circulation of 2πħ",
        .models = SCHROEDINGER_ONLY),
    {0}};

static const Key solver[] = {
    KEY("advection", KEY_CHOICE, Scene, solver.advection, .choices = advections,
        .default_text = "auto", .first_default = "maccormack",
        .help = "how momentum is carried; auto is conservative if there is viscosity, no "
                "steps_per_frame "
                "and no cfl above 1, and else maccormack"),
    KEY("tolerance", KEY_NUMBER, Scene, solver.tolerance, .default_text = "1e-3",
        .range = &fraction,
        .help = "the target ratio of ‖div u‖₂ after the projection to ‖div u‖₂ before it"),
    {0}};

static const Key ring[] = {KEY("center", KEY_VECTOR, Ring, center, .unit = "m", .required = true,
                               .help = "the ring's centre"),
                           KEY("normal", KEY_VECTOR, Ring, normal, .required = true,
                               .help = "the direction in which the ring travels; of any length"),
                           KEY("radius", KEY_NUMBER, Ring, radius, .unit = "m", .required = true,
                               .range = &positive,
                               .help = "the distance from the ring's centre to its core"),
                           {0}};

static const Key initial[] = {
    KEY("velocity", KEY_VECTOR, Scene, initial.velocity, .unit = "m/s", .default_text = "0",
        .variables = USES_SPACE,
        .help = "the velocity before the first projection, and of fluid entering an open side"),
    KEY("density", KEY_NUMBER, Scene, initial.scalar[WISP_DENSITY], .default_text = "0",
        .variables = USES_SPACE, .help = "smoke per volume; ambient if left out",
        .models = SMOKE_ONLY),
    KEY("temperature", KEY_NUMBER, Scene, initial.scalar[WISP_TEMPERATURE], .unit = "K",
        .default_text = "0", .variables = USES_SPACE,
        .help = "the temperature; ambient if left out", .models = SMOKE_ONLY),
    ALIAS(initial.scalar, "initial"),
    KEY("file", KEY_TEXT, Scene, initial.file,
        .help = "a frame file, whose fields replace the initial velocity and scalars",
        .models = SMOKE_ONLY),
    KEY("frame", KEY_COUNT, Scene, initial.frame, .default_text = "-1", .range = &frame_numbers,
        .help = "the frame of that file to start from; −1 is the last", .models = SMOKE_ONLY),
    KEY("rings", KEY_LIST, Scene, initial.rings, .keys = ring, .title = "a ring",
        .item_bytes = sizeof(Ring), .help = "vortex rings; in 2D, vortex pairs",
        .models = SCHROEDINGER_ONLY),
    {0}};

static const Key release[] = {
    KEY("density", KEY_NUMBER, Emitter, release[WISP_DENSITY], .unit = "m³/s",
        .variables = USES_TIME, .help = "of smoke"),
    KEY("temperature", KEY_NUMBER, Emitter, release[WISP_TEMPERATURE], .unit = "K m³/s",
        .variables = USES_TIME, .help = "of heat: the power over the fluid's ρ c_p"),
    EACH_SCALAR(Emitter, release, .variables = USES_TIME, .help = "of a named scalar"),
    {0}};

static const Key emitter[] = {
    SHAPE_KEYS,
    KEY("density", KEY_NUMBER, Emitter, scalar[WISP_DENSITY], .variables = USES_TIME,
        .help = "the density imposed inside the shape", .models = SMOKE_ONLY),
    KEY("temperature", KEY_NUMBER, Emitter, scalar[WISP_TEMPERATURE], .unit = "K",
        .variables = USES_TIME, .help = "the temperature imposed inside the shape",
        .models = SMOKE_ONLY),
    EACH_SCALAR(Emitter, scalar, .variables = USES_TIME, .help = "the same for a named scalar",
                .models = SMOKE_ONLY),
    SECTION("release", release,
            "the total value × volume that is added in a second, on any grid; in 2D, per metre of "
            "depth",
            .models = SMOKE_ONLY),
    KEY("velocity", KEY_VECTOR, Emitter, velocity, .unit = "m/s", .variables = USES_TIME,
        .help = "the velocity imposed inside the shape"),
    KEY("rate", KEY_NUMBER, Emitter, rate, .unit = "1/s", .default_text = "0",
        .variables = USES_TIME,
        .help = "the density added per second to each cell inside the shape", .models = SMOKE_ONLY),
    KEY("color", KEY_VECTOR, Emitter, color, .always_3d = true, .variables = USES_TIME,
        .range = &shares, .models = SMOKE_ONLY,
        .help = "of its smoke, as red, green and blue; see [Colour](effects.md#colour)"),
    SECTION("noise", emitter_noise_keys, "varies what it gives from place to place",
            .models = SMOKE_ONLY),
    KEY("normal_speed", KEY_NUMBER, Emitter, normal_speed, .unit = "m/s", .variables = USES_TIME,
        .models = SMOKE_ONLY, .help = "at which its surface blows fluid out"),
    KEY("inherit", KEY_NUMBER, Emitter, inherit, .models = SMOKE_ONLY,
        .help = "the share of its own motion that is added to `velocity`"),
    SOURCE_KEYS(Emitter),
    {0}};

#define FREE(key, kind, member, ...) KEY(key, kind, Obstacle, free.member, __VA_ARGS__)
#define SPRING(member, units, text)                                         \
    FREE(#member, KEY_NUMBER, member, .unit = (units), .default_text = "0", \
         .range = &not_negative, .help = (text))

static const Key free_motion[] = {
    FREE("density", KEY_NUMBER, density, .required = true, .range = &positive,
         .help = "its density over the fluid's"),
    FREE("axes", KEY_CHOICES, axes, .choices = axis_names,
         .help = "along which it moves; all if left out, or with rotate.about none"),
    FREE("spin", KEY_CHOICE, spin, .choices = truths, .default_text = "true",
         .help = "whether it turns; with rotate.about, only about that hinge"),
    SPRING(stiffness, "m³/s²", "of a spring to its starting place, over the fluid's density"),
    SPRING(damping, "m³/s", "of a damper on its velocity, over the fluid's density"),
    SPRING(spin_stiffness, "m⁵/s²", "the same for its angle, in radians"),
    SPRING(spin_damping, "m⁵/s", "the same for its angular velocity"),
    {0}};

static const Key obstacle[] = {
    KEY("name", KEY_TEXT, Obstacle, name,
        .help = "its name in the frame file; obstacleN if left out"),
    SHAPE_KEYS,
    KEY("density", KEY_NUMBER, Obstacle, scalar[WISP_DENSITY], .variables = USES_TIME,
        .help = "the density of smoke at its surface", .models = SMOKE_ONLY),
    KEY("temperature", KEY_NUMBER, Obstacle, scalar[WISP_TEMPERATURE], .unit = "K",
        .variables = USES_TIME, .help = "that of its surface; insulated if left out",
        .models = SMOKE_ONLY),
    EACH_SCALAR(Obstacle, scalar, .variables = USES_TIME, .help = "the same for a named scalar",
                .models = SMOKE_ONLY),
    KEY("heat_flux", KEY_NUMBER, Obstacle, heat_flux, .unit = "K m/s", .variables = USES_TIME,
        .help = "in place of a temperature: the heat that it gives, over the fluid's ρ c_p",
        .models = SMOKE_ONLY),
    ROUGHNESS(Obstacle),
    SECTION("free", free_motion, "lets the flow move it; see [Free bodies](#free-bodies)",
            .models = SMOKE_ONLY),
    {0}};

static const Key probe[] = {
    KEY("name", KEY_TEXT, Probe, name, .help = "its name in the frame file; probeN if left out"),
    KEY("at", KEY_VECTOR, Probe, at, .unit = "m", .help = "the probe's position, inside the box"),
    KEY("from", KEY_VECTOR, Probe, from, .unit = "m",
        .help = "in place of that, a line's first point"),
    KEY("to", KEY_VECTOR, Probe, to, .unit = "m", .help = "its last point"),
    KEY("count", KEY_COUNT, Probe, count, .range = &line_points,
        .help = "its number of points; about one for each cell if left out"),
    {0}};

static const Key region[] = {SHAPE_KEYS, {0}};

static const Key particles[] = {
    KEY("count", KEY_COUNT, Scene, particles.count, .default_text = "0", .range = &from_zero,
        .help = "the maximum number of particles"),
    KEY("rate", KEY_NUMBER, Scene, particles.rate, .unit = "1/s", .range = &positive,
        .help = "the number of particles released per second"),
    KEY("lifetime", KEY_NUMBER, Scene, particles.lifetime, .unit = "s", .range = &positive,
        .help = "the age at which a particle expires; never if left out"),
    KEY("seed", KEY_COUNT, Scene, particles.seed, .range = &from_zero,
        .help = "the seed of their random positions; 0 if left out"),
    KEY("region", KEY_SECTION, Scene, particles.region, .keys = region, .title = "a region",
        .help = "where particles start: one shape, with the keys of an emitter's shape"),
    {0}};

static const Key statistics[] = {
    KEY("fields", KEY_CHOICES, Scene, output.statistics.fields, .choices = outputs,
        .takes_scalars = true, .help = "any but the particles; those of output.fields if left out"),
    KEY("from", KEY_NUMBER, Scene, output.statistics.from, .unit = "s", .range = &not_negative,
        .help = "the time from which they count; 0 if left out"),
    {0}};

static const Key output[] = {
    KEY("fields", KEY_CHOICES, Scene, output.fields, .choices = outputs, .default_text = "density",
        .takes_scalars = true,
        .help = "what each record holds; if left out, the named scalars too"),
    KEY("every", KEY_COUNT, Scene, output.every, .default_text = "1", .range = &from_one,
        .help = "frames from one record to the next; the last frame is always kept"),
    SECTION("detail", detail_keys,
            "finer smoke and flame than the flow's grid; see [Detail](effects.md#detail)",
            .models = SMOKE_ONLY, .shorthand = true),
    SECTION("statistics", statistics, "the mean of fields over time, and the rms about that mean"),
    KEY("budgets", KEY_CHOICE, Scene, output.budgets, .choices = truths, .models = SMOKE_ONLY,
        .help = "whether it keeps [budgets](frames.md#budgets); if left out, only where they are "
                "likely to be wanted"),
    {0}};

static const Key scene[] = {
    KEY("version", KEY_COUNT, Scene, version, .default_text = "1", .range = &only_one,
        .help = "the version of the scene format"),
    KEY("model", KEY_CHOICE, Scene, model, .choices = model_names, .default_text = "smoke",
        .help = "the equations to solve"),
    {.name = "domain",
     .type = KEY_SECTION,
     .keys = domain,
     .title = "domain",
     .required = true,
     .help = "the box and its cells"},
    SECTION("time", timing, "frames and steps"),
    SECTION("fluid", fluid, "the fluid's properties, and the forces on it"),
    SECTION("scalars", scalars, "up to 50 more carried fields; see [Scalars](#scalars)",
            .models = SMOKE_ONLY),
    SECTION("solver", solver, "the numerical method", .models = SMOKE_ONLY),
    SECTION("initial", initial, "the state at t = 0"),
    SECTION("combustion", combustion_keys, "burns the scalar `fuel`; see [Fire](effects.md#fire)",
            .models = SMOKE_ONLY),
    KEY("forces", KEY_LIST, Scene, forces, .keys = force_keys, .title = "a force",
        .item_bytes = sizeof(Force), .models = SMOKE_ONLY,
        .help = "[forces](effects.md#forces) on the fluid; each may have a shape that bounds it, "
                "with the keys of an emitter's, and its `soft`, `surface`, `start` and `stop`"),
    KEY("emitters", KEY_LIST, Scene, emitters, .keys = emitter, .title = "an emitter",
        .item_bytes = sizeof(Emitter),
        .help = "sources; each is one shape, and acts on a cell by the share that it covers"),
    KEY("obstacles", KEY_LIST, Scene, obstacles, .keys = obstacle, .title = "an obstacle",
        .item_bytes = sizeof(Obstacle),
        .help = "solid bodies; each is one shape, with the keys of an emitter's shape"),
    KEY("probes", KEY_LIST, Scene, probes, .keys = probe, .title = "a probe",
        .item_bytes = sizeof(Probe),
        .help = "points and lines at which the fields are recorded in every frame"),
    SECTION("particles", particles, "tracers that the flow carries; see [Particles](#particles)"),
    SECTION("output", output, "what a frame file holds"),
    SECTION("view", view_keys, "how the scene is rendered; see [Pictures](pictures.md)"),
    {0}};

const Key scene_root = {.name = "scene", .type = KEY_SECTION, .keys = scene, .title = "the scene"};
