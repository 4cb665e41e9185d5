/* A scene as plain data, in SI units with y up. io/scene/keys.c describes each member.
 * An optional number that was left out is NaN; an optional count or choice is SCENE_UNSET. */
#ifndef WISP_PHYSICS_SCENE_H
#define WISP_PHYSICS_SCENE_H

#include <math.h>

#include "base/formula.h"
#include "base/types.h"
#include "base/view.h"
#include "physics/mesh/mesh.h"
#include "physics/scene_enums.h"

enum { SCENE_UNSET = -1 };

/* The most cells that a step may cross, if momentum is carried in flux form. */
#define CONSERVATIVE_CFL_LIMIT 1.0

typedef struct {
    int type;                       /* SideType */
    VectorQuantity velocity;        /* of a wall, along itself, or of an inflow; unset is zero */
    Quantity scalar[SCALAR_FIELDS]; /* unset: insulated, or for an inflow zero */
} Side;

typedef struct {
    int kind; /* ShapeKind */
    double center[3], radius;
    double min[3], max[3];
    double from[3], to[3];
    Quantity sdf;
    const char *file;
    double fit;
    Mesh mesh;     /* from that file, with `center` and `fit` applied; in 2D its middle has z = 0 */
    double hollow; /* the thickness of its shell, if set */
    VectorQuantity offset;
    struct {
        double axis[3]; /* of any length; in 2D, z */
        Quantity degrees;
    } rotate;
} Shape;

typedef struct {
    Shape shape;
    Quantity scalar[SCALAR_FIELDS]; /* held inside the shape, where set */
    VectorQuantity velocity;        /* likewise */
    Quantity rate;
    double start, stop;
} Emitter;

typedef struct {
    Shape shape;
    const char *name;
} Obstacle;

typedef struct {
    const char *name;
    double at[3];
} Probe;

/* A vortex ring that travels along its normal, of any length above 0. In 2D, a vortex pair. */
typedef struct {
    double center[3], normal[3], radius;
} Ring;

typedef struct {
    void *items;
    int count;
} SceneList;

typedef struct {
    int version;
    int model; /* ModelKind */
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
        double viscosity;
        double buoyancy[SCALAR_FIELDS], diffusivity[SCALAR_FIELDS], decay[SCALAR_FIELDS];
        double vorticity;
        VectorQuantity force;
        double hbar;
    } fluid;
    struct {
        int advection; /* Advection */
        double tolerance;
    } solver;
    struct {
        VectorQuantity velocity;
        Quantity scalar[SCALAR_FIELDS];
        const char *file;
        int frame;
        /* The fields of that frame as formulas of x, which replace those above; NULL for any that
         * it lacks. The velocity above stays that of fluid that enters an open side. */
        const Formula *stored_velocity[3], *stored_scalar[SCALAR_FIELDS];
        SceneList rings; /* of Ring */
    } initial;
    SceneList emitters;  /* of Emitter */
    SceneList obstacles; /* of Obstacle */
    SceneList probes;    /* of Probe */
    struct {
        int count;
        double rate, lifetime; /* with no rate, all start in the region at t = 0 */
        int seed;
        Shape region; /* if its kind is unset, they come from the emitters, and there is a rate */
        const char *source_location; /* "plume.yaml:12:5", of the region, for messages */
    } particles;
    struct {
        int fields; /* bit f is set for WispField f, and bit WISP_FIELD_COUNT for the particles */
        int every;
    } output;
    WispView view;
    WispGrid grid;       /* follows from the domain */
    struct Owned *owned; /* all that the members point to; see io/scene/memory.h */
} Scene;

static inline const Emitter *scene_emitter(const Scene *scene, int index) {
    return (const Emitter *)scene->emitters.items + index;
}

static inline const Obstacle *scene_obstacle(const Scene *scene, int index) {
    return (const Obstacle *)scene->obstacles.items + index;
}

static inline const Probe *scene_probe(const Scene *scene, int index) {
    return (const Probe *)scene->probes.items + index;
}

static inline const Ring *scene_ring(const Scene *scene, int index) {
    return (const Ring *)scene->initial.rings.items + index;
}

static inline double scene_frame_time(const Scene *scene, int64_t frame) {
    return (double)frame / scene->time.fps;
}

/* Whether a run has taken some of the steps toward its next frame. */
static inline bool scene_is_mid_frame(const Scene *scene, const WispProgress *progress) {
    return progress->time != scene_frame_time(scene, progress->frame);
}

/* The operator that carries momentum, with `auto` resolved. */
static inline Advection scene_advection(const Scene *scene) {
    if (scene->solver.advection != ADVECTION_AUTO)
        return (Advection)scene->solver.advection;
    const bool takes_long_steps =
        scene->time.steps_per_frame != SCENE_UNSET || scene->time.cfl > CONSERVATIVE_CFL_LIMIT;
    return scene->fluid.viscosity > 0 && !takes_long_steps ? ADVECTION_CONSERVATIVE
                                                           : ADVECTION_MACCORMACK;
}

static inline bool scene_has_flux_form(const Scene *scene) {
    return scene_advection(scene) == ADVECTION_CONSERVATIVE;
}

/* A fan is an emitter that holds a velocity. */
static inline bool emitter_is_fan(const Emitter *emitter) {
    return quantity_is_set(quantity_along(&emitter->velocity, 0));
}

static inline bool scene_has_fans(const Scene *scene) {
    bool has_fans = false;
    for (int n = 0; n < scene->emitters.count; n++)
        has_fans |= emitter_is_fan(scene_emitter(scene, n));
    return has_fans;
}

static inline bool shape_moves(const Shape *s) {
    bool moves = quantity_depends_on_time(s->rotate.degrees);
    for (int axis = 0; axis < 3; axis++)
        moves |= quantity_depends_on_time(quantity_along(&s->offset, axis));
    return moves;
}

static inline bool scene_obstacles_move(const Scene *scene) {
    bool moves = false;
    for (int n = 0; n < scene->obstacles.count; n++)
        moves |= shape_moves(&scene_obstacle(scene, n)->shape);
    return moves;
}

/* Whether its temperature is fixed, so that it has a heat flux to report. */
static inline bool side_is_heated(const Side *side) {
    return quantity_is_set(side->scalar[WISP_TEMPERATURE]);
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

static inline bool scene_diffuses_scalars(const Scene *scene) {
    return scene->fluid.diffusivity[WISP_DENSITY] > 0 ||
           scene->fluid.diffusivity[WISP_TEMPERATURE] > 0;
}

#endif
