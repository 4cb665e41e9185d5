/* A scene as plain data, in SI units with y up. io/scene_keys.c describes each member.
 * An optional number that was left out is NaN; an optional count or choice is SCENE_UNSET. */
#ifndef WISP_PHYSICS_SCENE_H
#define WISP_PHYSICS_SCENE_H

#include <math.h>

#include "base/types.h"
#include "physics/kinds.h"

enum { SCENE_UNSET = -1 };

/* The two scalars that the flow carries, in the order of WispField. */
enum { SCALAR_FIELDS = 2 };

typedef struct {
    int type; /* SideType */
} Side;

typedef struct {
    int kind; /* ShapeKind */
    double center[3], radius;
    double min[3], max[3];
    double from[3], to[3];
} Shape;

typedef struct {
    Shape shape;
    double scalar[SCALAR_FIELDS], velocity[3]; /* held inside the shape, where set */
    double rate;
    double start, stop;
} Emitter;

typedef struct {
    void *items;
    int count;
} SceneList;

typedef struct {
    int version;
    int model;
    struct {
        double size[3], origin[3];
        int resolution;
        Side all, sides[3][2]; /* by axis, lower then upper */
    } domain;
    struct {
        double fps;
        int frames;
        double cfl;
        int steps_per_frame;
    } time;
    struct {
        double buoyancy[SCALAR_FIELDS], decay[SCALAR_FIELDS];
        double vorticity;
        double force[3];
    } fluid;
    struct {
        int advection; /* Advection */
        double tolerance;
    } solver;
    struct {
        double velocity[3], scalar[SCALAR_FIELDS];
    } initial;
    SceneList emitters; /* of Emitter */
    struct {
        int fields; /* bit f is set for WispField f */
        int every;
    } output;
    WispGrid grid; /* follows from the domain */
} Scene;

static inline const Emitter *scene_emitter(const Scene *scene, int index) {
    return (const Emitter *)scene->emitters.items + index;
}

/* The scene's box with `resolution` cells along its longest side. The other counts round to the
 * nearest, so the size gives way and the origin stays. */
static inline WispGrid scene_grid(const Scene *scene, int resolution) {
    const double *size = scene->domain.size;
    const double longest = fmax(fmax(size[0], size[1]), size[2]);
    WispGrid grid = {.dimensions = scene->grid.dimensions, .spacing = longest / resolution};
    for (int axis = 0; axis < 3; axis++) {
        grid.cells[axis] = (int64_t)fmax(round(size[axis] / longest * resolution), 1);
        grid.origin[axis] = scene->domain.origin[axis];
    }
    return grid;
}

#endif
