#include "io/scene_keys.h"

#include <float.h>

#include "base/fields.h"

static const Range positive = {0, DBL_MAX, true}, not_negative = {0, DBL_MAX, false};
static const Range fraction = {0, 1, true}, only_one = {1, 1, false};
static const Range from_zero = {0, 1e9, false}, from_one = {1, 1e9, false};
static const Range step_counts = {1, 1e6, false};

Phrase range_text(const Range *r) {
    const Phrase low = text_of_number(r->low), high = text_of_number(r->high);
    Phrase phrase;
    if (r->low == r->high)
        return low;
    if (r->high > 1e300)
        text_format(phrase.text, sizeof phrase.text, r->open ? "above %s" : "%s or more", low.text);
    else
        text_format(phrase.text, sizeof phrase.text,
                    r->open ? "between %s and %s" : "from %s to %s", low.text, high.text);
    return phrase;
}

static const char *const models[] = {"smoke", NULL};
static const char *const side_types[] = {"slip", "open", NULL};
static const char *const advections[] = {"maccormack", "semi-lagrangian", NULL};

const char *const side_names[3][2] = {{"left", "right"}, {"bottom", "top"}, {"back", "front"}};

#define KEY(key, kind, Record, member, ...) \
    { .name = (key), .type = (kind), .offset = offsetof(Record, member), __VA_ARGS__ }
#define SECTION(key, table, text) \
    { .name = (key), .type = KEY_SECTION, .keys = (table), .title = (key), .help = (text) }

static const Key side[] = {
    KEY("type", KEY_CHOICE, Side, type, .choices = side_types, .required = true,
        .help = "slip: a wall with no friction; open: p = 0, and clean fluid may enter"),
    {0}};

#define SIDE(key, member, text)                                                  \
    KEY(key, KEY_SECTION, Scene, domain.member, .keys = side, .title = "a side", \
        .shorthand = true, .help = (text))

static const Key boundary[] = {SIDE("all", all, "every side that is not named; slip if left out"),
                               SIDE("left", sides[0][0], "the side at the lowest x"),
                               SIDE("right", sides[0][1], "the side at the highest x"),
                               SIDE("bottom", sides[1][0], "the side at the lowest y"),
                               SIDE("top", sides[1][1], "the side at the highest y"),
                               SIDE("back", sides[2][0], "the side at the lowest z"),
                               SIDE("front", sides[2][1], "the side at the highest z"),
                               {0}};

static const Key domain[] = {
    KEY("size", KEY_VECTOR, Scene, domain.size, .unit = "m", .fallback = "1", .range = &positive,
        .help = "the box; two numbers make a 2D scene, with 2-vectors throughout"),
    KEY("origin", KEY_VECTOR, Scene, domain.origin, .unit = "m", .fallback = "0",
        .help = "its lowest corner"),
    KEY("resolution", KEY_COUNT, Scene, domain.resolution, .fallback = "64", .range = &from_one,
        .help = "cells along its longest side"),
    {.name = "boundary",
     .type = KEY_SECTION,
     .keys = boundary,
     .title = "boundary",
     .shorthand = true,
     .help = "what happens at its sides"},
    {0}};

static const Key timing[] = {
    KEY("fps", KEY_NUMBER, Scene, time.fps, .unit = "1/s", .fallback = "60", .range = &positive,
        .help = "frames in a simulated second"),
    KEY("frames", KEY_COUNT, Scene, time.frames, .fallback = "120", .range = &from_zero,
        .help = "frames to simulate after frame 0"),
    KEY("cfl", KEY_NUMBER, Scene, time.cfl, .fallback = "auto", .range = &positive,
        .help = "the most cells that a step may cross; auto is 3"),
    KEY("steps_per_frame", KEY_COUNT, Scene, time.steps_per_frame, .fallback = "auto",
        .range = &step_counts, .help = "a fixed number of steps, in place of cfl"),
    {0}};

static const Key buoyancy[] = {
    KEY("density", KEY_NUMBER, Scene, fluid.buoyancy[WISP_DENSITY], .unit = "m/s²", .fallback = "0",
        .help = "upward acceleration per unit of density"),
    KEY("temperature", KEY_NUMBER, Scene, fluid.buoyancy[WISP_TEMPERATURE], .unit = "m/s²/K",
        .fallback = "0", .help = "upward acceleration per unit of temperature"),
    {0}};

static const Key decay[] = {
    KEY("density", KEY_NUMBER, Scene, fluid.decay[WISP_DENSITY], .unit = "1/s", .fallback = "0",
        .range = &not_negative, .help = "k, where density fades as exp(−k t)"),
    KEY("temperature", KEY_NUMBER, Scene, fluid.decay[WISP_TEMPERATURE], .unit = "1/s",
        .fallback = "0", .range = &not_negative, .help = "the same for temperature"),
    {0}};

static const Key fluid[] = {SECTION("buoyancy", buoyancy, "what makes the fluid rise"),
                            SECTION("decay", decay, "how fast smoke and heat fade"),
                            KEY("vorticity", KEY_NUMBER, Scene, fluid.vorticity, .unit = "1/s",
                                .fallback = "0", .range = &not_negative,
                                .help = "confinement: adds this times h (N × ω)"),
                            KEY("force", KEY_VECTOR, Scene, fluid.force, .unit = "m/s²",
                                .fallback = "0", .help = "a uniform acceleration"),
                            {0}};

static const Key solver[] = {
    KEY("advection", KEY_CHOICE, Scene, solver.advection, .choices = advections,
        .fallback = "maccormack", .help = "maccormack is sharper; semi-lagrangian is faster"),
    KEY("tolerance", KEY_NUMBER, Scene, solver.tolerance, .fallback = "1e-3", .range = &fraction,
        .help = "‖div u‖₂ after the projection over ‖div u‖₂ before it"),
    {0}};

static const Key initial[] = {
    KEY("velocity", KEY_VECTOR, Scene, initial.velocity, .unit = "m/s", .fallback = "0",
        .help = "everywhere, before a first projection; also of fluid that enters an open side"),
    KEY("density", KEY_NUMBER, Scene, initial.scalar[WISP_DENSITY], .fallback = "0",
        .help = "everywhere"),
    KEY("temperature", KEY_NUMBER, Scene, initial.scalar[WISP_TEMPERATURE], .unit = "K",
        .fallback = "0", .help = "everywhere, above that of the fluid outside"),
    {0}};

#define POSITION(key, member, text) \
    KEY(key, KEY_VECTOR, Shape, member, .unit = "m", .required = true, .help = (text))
#define RADIUS                                                                                  \
    KEY("radius", KEY_NUMBER, Shape, radius, .unit = "m", .required = true, .range = &positive, \
        .help = "its radius")

static const Key sphere[] = {POSITION("center", center, "its centre"), RADIUS, {0}};
static const Key box[] = {
    POSITION("min", min, "its lowest corner"), POSITION("max", max, "its highest corner"), {0}};
static const Key cylinder[] = {POSITION("from", from, "the centre of one end"),
                               POSITION("to", to, "the centre of the other"),
                               RADIUS,
                               {0}};

#define SHAPE(table, kind, text)                                                                   \
    KEY(#table, KEY_SHAPE, Emitter, shape, .shape = (kind), .keys = (table), .title = "a " #table, \
        .help = (text))

static const Key emitter[] = {
    SHAPE(sphere, SHAPE_SPHERE, "a disc in 2D"),
    SHAPE(box, SHAPE_BOX, "along the axes"),
    SHAPE(cylinder, SHAPE_CYLINDER, "a tilted rectangle in 2D"),
    KEY("density", KEY_NUMBER, Emitter, scalar[WISP_DENSITY], .help = "held inside the shape"),
    KEY("temperature", KEY_NUMBER, Emitter, scalar[WISP_TEMPERATURE], .unit = "K",
        .help = "held inside the shape"),
    KEY("velocity", KEY_VECTOR, Emitter, velocity, .unit = "m/s", .help = "held inside the shape"),
    KEY("rate", KEY_NUMBER, Emitter, rate, .unit = "1/s", .fallback = "0",
        .help = "density added to each of its cells in a second"),
    KEY("start", KEY_NUMBER, Emitter, start, .unit = "s", .fallback = "0",
        .help = "when it comes on"),
    KEY("stop", KEY_NUMBER, Emitter, stop, .unit = "s", .help = "when it goes off, if ever"),
    {0}};

static const Key output[] = {
    KEY("fields", KEY_CHOICES, Scene, output.fields, .choices = field_names, .fallback = "density",
        .help = "what each record holds"),
    KEY("every", KEY_COUNT, Scene, output.every, .fallback = "1", .range = &from_one,
        .help = "frames from one record to the next; the last frame is always kept"),
    {0}};

static const Key view[] = {{0}};

static const Key scene[] = {
    KEY("version", KEY_COUNT, Scene, version, .fallback = "1", .range = &only_one,
        .help = "of the scene format"),
    KEY("model", KEY_CHOICE, Scene, model, .choices = models, .fallback = "smoke",
        .help = "the equations"),
    {.name = "domain",
     .type = KEY_SECTION,
     .keys = domain,
     .title = "domain",
     .required = true,
     .help = "the box and its cells"},
    SECTION("time", timing, "frames and steps"),
    SECTION("fluid", fluid, "forces and fading"),
    SECTION("solver", solver, "the numerical method"),
    SECTION("initial", initial, "the state at t = 0"),
    KEY("emitters", KEY_LIST, Scene, emitters, .keys = emitter, .title = "an emitter",
        .item_bytes = sizeof(Emitter),
        .help = "each is one shape, and acts on the cells whose centres it holds"),
    SECTION("output", output, "what a frame file holds"),
    SECTION("view", view, "takes no keys"),
    {0}};

const Key scene_root = {.name = "scene", .type = KEY_SECTION, .keys = scene, .title = "the scene"};
