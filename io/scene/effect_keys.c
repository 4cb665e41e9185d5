#include "io/scene/effect_keys.h"

#include "io/scene/shape_keys.h"

static const Range seeds = {0, 1e9, false}, factors = {1, 4, false};

#define BURN(member, ...) KEY(#member, KEY_NUMBER, Scene, combustion.member, __VA_ARGS__)

const Key combustion_keys[] = {
    BURN(ignition, .unit = "K",
         .help = "the temperature from which fuel burns; 0.1 above ambient if left out"),
    BURN(rate, .unit = "1/s", .range = &not_negative,
         .help = "k, where burning fuel falls as exp(−k t); 4 if left out"),
    BURN(heat, .unit = "K", .help = "what each unit burnt adds to the temperature; 5 if left out"),
    BURN(smoke, .range = &not_negative, .help = "and to the density; 1 if left out"),
    BURN(expansion, .range = &not_negative, .help = "the volume that it makes; 0 if left out"),
    {0}};

#define PATTERN_KEYS(Record, pattern)                                                       \
    KEY("size", KEY_NUMBER, Record, pattern.size, .unit = "m", .default_text = "0.1",       \
        .range = &positive, .help = "of its features"),                                     \
        KEY("speed", KEY_NUMBER, Record, pattern.speed, .unit = "1/s", .default_text = "1", \
            .range = &not_negative, .help = "how often its pattern is renewed"),            \
        KEY("seed", KEY_COUNT, Record, pattern.seed, .default_text = "0", .range = &seeds,  \
            .help = "picks the pattern")

const Key emitter_noise_keys[] = {
    KEY("amount", KEY_NUMBER, Emitter, noise.amount, .variables = USES_TIME, .required = true,
        .help = "its scalars vary by up to this share either way, though not past 0"),
    PATTERN_KEYS(Emitter, noise),
    {0}};

#define OF_TIME(key, kind, member, units, ...) \
    KEY(key, kind, Force, member, .unit = (units), .variables = USES_TIME, __VA_ARGS__)

static const Key turbulence[] = {
    OF_TIME("strength", KEY_NUMBER, turbulence.amount, "m/s²", .required = true, .help = "its rms"),
    PATTERN_KEYS(Force, turbulence),
    {0}};

static const Key wind[] = {
    OF_TIME("velocity", KEY_VECTOR, wind.velocity, "m/s", .required = true, .help = "the wind's"),
    OF_TIME("rate", KEY_NUMBER, wind.rate, "1/s", .default_text = "1", .range = &not_negative,
            .help = "at which the fluid takes it up"),
    {0}};

static const Key drag[] = {
    OF_TIME("rate", KEY_NUMBER, drag.rate, "1/s", .range = &not_negative,
            .help = "k in −(k + c ‖u‖) u"),
    OF_TIME("quadratic", KEY_NUMBER, drag.quadratic, "1/m", .range = &not_negative, .help = "c"),
    {0}};

static const Key vortex[] = {
    OF_TIME("center", KEY_VECTOR, vortex.center, "m", .required = true,
            .help = "a point on its axis"),
    KEY("axis", KEY_VECTOR, Force, vortex.axis, .always_3d = true,
        .help = "of any length; y if left out, and always z in 2D"),
    OF_TIME("strength", KEY_NUMBER, vortex.strength, "m/s²", .required = true,
            .help = "the acceleration round the axis, by the right-hand rule"),
    {0}};

const Key force_keys[] = {SECTION("turbulence", turbulence, "noise that is free of divergence"),
                          SECTION("wind", wind, "pulls the fluid toward a velocity"),
                          SECTION("drag", drag, "slows the fluid", .shorthand = true),
                          SECTION("vortex", vortex, "turns the fluid"),
                          KEY("acceleration", KEY_VECTOR, Force, acceleration, .unit = "m/s²",
                              .variables = USES_SPACE | USES_TIME, .runs_on_engine = true,
                              .help = "any other force"),
                          SHAPE_KEYS,
                          SOURCE_KEYS(Force),
                          {0}};

const Key detail_keys[] = {
    KEY("factor", KEY_COUNT, Scene, output.detail.factor, .range = &factors, .required = true,
        .help = "2 or 4 cells to one of the flow, along each axis; 1 turns it off"),
    KEY("strength", KEY_NUMBER, Scene, output.detail.strength, .default_text = "1",
        .range = &not_negative, .help = "of the small eddies that are added"),
    {0}};
