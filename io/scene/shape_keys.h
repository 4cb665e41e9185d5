/* The keys of a shape. Emitters, forces and obstacles begin with their Shape, so they share them.
 */
#ifndef WISP_IO_SCENE_SHAPE_KEYS_H
#define WISP_IO_SCENE_SHAPE_KEYS_H

#include "io/scene/keys.h"

_Static_assert(offsetof(Emitter, shape) == 0 && offsetof(Obstacle, shape) == 0 &&
                   offsetof(Force, shape) == 0,
               "shape first");

extern const Key sphere_keys[], box_keys[], cylinder_keys[], mesh_keys[], polygon_keys[],
    rotate_keys[];

#define SHAPE(word, kind, ...)                                                  \
    {                                                                           \
        .name = #word, .type = KEY_SHAPE, .shape = (kind), .keys = word##_keys, \
        .title = "a " #word, __VA_ARGS__                                        \
    }

#define SHAPE_KEYS                                                                               \
    SHAPE(sphere, SHAPE_SPHERE, .help = "a sphere; in 2D, a disc"),                              \
        SHAPE(box, SHAPE_BOX, .help = "an axis-aligned box"),                                    \
        SHAPE(cylinder, SHAPE_CYLINDER, .help = "a cylinder; in 2D, a tilted rectangle"),        \
        SHAPE(mesh, SHAPE_MESH, .shorthand = true,                                               \
              .help = "a triangle mesh; in 2D, the slice through its middle"),                   \
        SHAPE(polygon, SHAPE_POLYGON, .shorthand = true, .help = "a polygon; in 3D, its prism"), \
        KEY("sdf", KEY_NUMBER, Shape, sdf, .unit = "m", .variables = USES_SPACE | USES_TIME,     \
            .help = "a shape given by its signed distance, negative inside"),                    \
        KEY("hollow", KEY_NUMBER, Shape, hollow, .unit = "m", .range = &positive,                \
            .help = "leaves only a shell this thick, inward of the surface"),                    \
        SECTION("rotate", rotate_keys, "rotates the shape"),                                     \
        KEY("offset", KEY_VECTOR, Shape, offset, .unit = "m", .variables = USES_TIME,            \
            .help = "moves the shape, after rotating it")

/* For what acts on a cell by the share that it covers, and for a time. */
#define SOURCE_KEYS(Record)                                                                       \
    KEY("soft", KEY_NUMBER, Shape, soft, .unit = "m", .range = &not_negative,                     \
        .models = SMOKE_ONLY, .help = "the width over which its edge fades, half of it outside"), \
        KEY("surface", KEY_NUMBER, Shape, surface, .unit = "m", .range = &positive,               \
            .models = SMOKE_ONLY,                                                                 \
            .help = "acts only in a layer this thick around the surface, which may be open"),     \
        KEY("start", KEY_NUMBER, Record, start, .unit = "s", .default_text = "0",                 \
            .help = "the time at which it turns on"),                                             \
        KEY("stop", KEY_NUMBER, Record, stop, .unit = "s",                                        \
            .help = "the time at which it turns off; never if left out")

#endif
