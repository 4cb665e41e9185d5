#include "io/scene/shape_keys.h"

static const char *const up_axes[] = {"y", "z", NULL};

#define POSITION(key, member, text) \
    KEY(key, KEY_VECTOR, Shape, member, .unit = "m", .required = true, .help = (text))
#define RADIUS                                                                                  \
    KEY("radius", KEY_NUMBER, Shape, radius, .unit = "m", .required = true, .range = &positive, \
        .help = "the radius")

const Key sphere_keys[] = {POSITION("center", center, "the sphere's centre"), RADIUS, {0}};
const Key box_keys[] = {
    POSITION("min", min, "the lowest corner"), POSITION("max", max, "the highest corner"), {0}};
const Key cylinder_keys[] = {POSITION("from", from, "the centre of one end"),
                             POSITION("to", to, "the centre of the other end"),
                             RADIUS,
                             {0}};

const Key mesh_keys[] = {KEY("file", KEY_TEXT, Shape, file, .required = true,
                             .help = "an OBJ, STL or PLY file, `builtin:NAME`, or a "
                                     "[series](#animation) such as `walk_%04d.obj`"),
                         KEY("center", KEY_VECTOR, Shape, center, .unit = "m",
                             .help = "where to put the centre of the mesh's bounding box"),
                         KEY("fit", KEY_NUMBER, Shape, fit, .unit = "m", .range = &positive,
                             .help = "scales the mesh so that its longest side is this long"),
                         KEY("up", KEY_CHOICE, Shape, up, .choices = up_axes,
                             .help = "the file's upward axis; y if left out"),
                         KEY("fps", KEY_NUMBER, Shape, fps, .unit = "1/s", .range = &positive,
                             .help = "of a series; time.fps if left out"),
                         KEY("loop", KEY_CHOICE, Shape, loops, .choices = truths,
                             .help = "whether a series starts again; if not, its last mesh stays"),
                         {0}};

const Key polygon_keys[] = {
    KEY("file", KEY_TEXT, Shape, file,
        .help = "a table of x and y, such as an airfoil in Selig's or Lednicer's format"),
    KEY("points", KEY_POINTS, Shape, points, .unit = "m",
        .help = "its corners, in place of a file"),
    KEY("chord", KEY_NUMBER, Shape, chord, .unit = "m", .range = &positive,
        .help = "scales it about its origin, so that it is this long in x"),
    KEY("at", KEY_VECTOR, Shape, at, .unit = "m",
        .help = "where to put its origin, which is an airfoil's leading edge; in 3D, at mid-depth"),
    KEY("depth", KEY_NUMBER, Shape, depth, .unit = "m", .range = &positive,
        .help = "its length along z in 3D; through the whole box if left out"),
    {0}};

const Key rotate_keys[] = {
    KEY("axis", KEY_VECTOR, Shape, rotate.axis, .always_3d = true,
        .help = "the axis of rotation, of any length; z if left out, and always z in 2D"),
    KEY("degrees", KEY_NUMBER, Shape, rotate.degrees, .variables = USES_TIME, .required = true,
        .help = "the angle, by the right-hand rule"),
    KEY("about", KEY_VECTOR, Shape, rotate.about, .unit = "m",
        .help = "the pivot; the shape's centre if left out"),
    {0}};
