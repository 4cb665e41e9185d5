/* A scene as plain data, in SI units with y up. io/scene/keys.c describes each member.
 * An optional number that was left out is NaN; an optional count or choice is SCENE_UNSET. */
#ifndef WISP_PHYSICS_SCENE_H
#define WISP_PHYSICS_SCENE_H

#include <math.h>

#include "base/formula.h"
#include "base/types.h"
#include "base/view.h"
#include "physics/mesh/series.h"
#include "physics/scene_enums.h"

enum { SCENE_UNSET = -1 };

#define NO_CHOICES UINT64_MAX /* a list of choices that was left out */

/* The most cells that a step may cross, if momentum is carried in flux form. */
#define CONSERVATIVE_CFL_LIMIT 1.0

typedef struct {
    void *items;
    int count;
} SceneList;

typedef struct {
    int type;                     /* SideType */
    VectorQuantity velocity;      /* of a wall, along itself, or of an inflow; unset is zero */
    Quantity scalar[MAX_SCALARS]; /* unset: insulated, or for an inflow ambient */
    Quantity heat_flux;
    double roughness;
    SceneList patches; /* of Patch */
} Side;

/* A rectangle of a side, with conditions of its own. */
typedef struct {
    Side side;
    const char *name;
    double min[3], max[3];
} Patch;

typedef struct {
    int kind; /* ShapeKind */
    double center[3], radius;
    double min[3], max[3];
    double from[3], to[3];
    Quantity sdf;
    const char *file;
    double fit;
    int up;    /* 1 if the file has z up */
    int loops; /* above 0 if a series starts again */
    double fps;
    const MeshSeries *series; /* if the mesh deforms; `mesh` is then its first */
    SceneList points;         /* of double[2] */
    double chord, at[3], depth;
    Mesh mesh;     /* of a mesh or a polygon, in its place; in 2D its middle has z = 0 */
    double hollow; /* the thickness of its shell, if set */
    VectorQuantity offset;
    struct {
        double axis[3]; /* of any length; in 2D, z */
        Quantity degrees;
        double about[3];
    } rotate;
    double soft, surface; /* of an emitter or a force, if above 0 */
    bool has_pivot;       /* whether rotate.about is given */
    bool is_free;         /* whether the flow moves it */
} Shape;

typedef struct {
    Quantity amount;
    double size, speed;
    int seed;
} NoisePattern;

typedef struct {
    Shape shape;
    Quantity scalar[MAX_SCALARS]; /* held inside the shape, where set */
    VectorQuantity velocity;      /* likewise */
    Quantity rate;
    double start, stop;
    Quantity release[MAX_SCALARS];
    VectorQuantity color;
    NoisePattern noise;
    Quantity normal_speed;
    double inherit;
} Emitter;

/* Each kind that is set acts. */
typedef struct {
    Shape shape; /* of no kind if it acts everywhere */
    double start, stop;
    NoisePattern turbulence;
    struct {
        VectorQuantity velocity;
        Quantity rate;
    } wind;
    struct {
        Quantity rate, quadratic;
    } drag;
    struct {
        VectorQuantity center;
        double axis[3];
        Quantity strength;
    } vortex;
    VectorQuantity acceleration;
} Force;

/* The rate is NaN if nothing burns. */
typedef struct {
    double ignition, rate, heat, smoke, expansion;
} Combustion;

typedef struct {
    double density;
    uint64_t axes; /* a bit for each */
    int spin;
    double stiffness, damping, spin_stiffness, spin_damping;
} FreeMotion;

typedef struct {
    Shape shape;
    const char *name;
    Quantity scalar[MAX_SCALARS];
    uint64_t fixes; /* a bit for each of those that is set */
    Quantity heat_flux;
    double roughness;
    FreeMotion free;
} Obstacle;

typedef struct {
    const char *name;
    double at[3];
    double from[3], to[3];
    int count; /* of a line's points; not above 0 for one point */
} Probe;

/* A vortex ring that travels along its normal, of any length above 0. In 2D, a vortex pair. */
typedef struct {
    double center[3], normal[3], radius;
} Ring;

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
        double end; /* becomes `frames` */
        double cfl;
        int steps_per_frame;
    } time;
    struct {
        double viscosity;
        double buoyancy[MAX_SCALARS], diffusivity[MAX_SCALARS], decay[MAX_SCALARS];
        double ambient[MAX_SCALARS];
        double gravity[3];
        int turbulence; /* Turbulence */
        double vorticity;
        VectorQuantity force;
        double hbar;
    } fluid;
    struct {
        int named; /* how many follow the built-in ones */
        int keyed; /* how many of those the scene's keys can set; the flame and the dyes follow */
        int fuel, flame, dyes; /* the indices of those, and of the first of three; or 0 */
        const char *names[MAX_SCALARS], *units[MAX_SCALARS];
    } scalars;
    struct {
        int advection; /* Advection */
        double tolerance;
    } solver;
    struct {
        VectorQuantity velocity;
        Quantity scalar[MAX_SCALARS];
        const char *file;
        int frame;
        /* The fields of that frame as formulas of x, which replace those above; NULL for any that
         * it lacks. The velocity above stays that of fluid that enters an open side. */
        const Formula *stored_velocity[3], *stored_scalar[MAX_SCALARS];
        SceneList rings; /* of Ring */
    } initial;
    Combustion combustion;
    SceneList forces;    /* of Force */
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
        uint64_t fields; /* a bit for each WispField, and bit WISP_FIELD_COUNT for the particles */
        int every;
        int budgets; /* above 0 if they are asked for */
        struct {
            uint64_t fields;
            double from;
        } statistics;
        struct {
            int factor;
            double strength;
        } detail;
    } output;
    WispView view; /* at t = 0 */
    struct {
        Quantity yaw, pitch, zoom, fov;
        VectorQuantity target;
    } camera;
    bool is_detail;         /* whether it is the copy of a scene on the grid of its detail */
    WispGrid grid;          /* follows from the domain */
    const struct Key *keys; /* with a key for each named scalar; see io/scene/scalars.h */
    struct Owned *owned;    /* all that the members point to; see io/scene/memory.h */
} Scene;

static inline const Emitter *scene_emitter(const Scene *scene, int index) {
    return (const Emitter *)scene->emitters.items + index;
}

static inline const Force *scene_force(const Scene *scene, int index) {
    return (const Force *)scene->forces.items + index;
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
    return quantity_is_set(quantity_along(&emitter->velocity, 0)) || fabs(emitter->inherit) > 0;
}

static inline bool scene_has_fans(const Scene *scene) {
    bool has_fans = false;
    for (int n = 0; n < scene->emitters.count; n++)
        has_fans |= emitter_is_fan(scene_emitter(scene, n));
    return has_fans;
}

static inline bool shape_has_mesh(const Shape *s) {
    return s->kind == SHAPE_MESH || s->kind == SHAPE_POLYGON;
}

static inline bool shape_deforms(const Shape *s) {
    return s->series || (s->kind == SHAPE_SDF && quantity_depends_on_time(s->sdf));
}

static inline bool shape_moves(const Shape *s) {
    bool moves = s->is_free || shape_deforms(s) || quantity_depends_on_time(s->rotate.degrees);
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

/* An optional number, or 0 if it was left out. */
static inline double or_zero(double number) {
    return isnan(number) ? 0 : number;
}

static inline bool scene_is_turbulent(const Scene *scene) {
    return scene->fluid.turbulence > TURBULENCE_NONE;
}

static inline bool scene_burns(const Scene *scene) {
    return scene->scalars.flame > 0;
}

/* Whether the fluid's volume grows anywhere. */
static inline bool scene_makes_volume(const Scene *scene) {
    bool makes = scene_burns(scene) && scene->combustion.expansion != 0;
    for (int n = 0; n < scene->emitters.count; n++)
        makes |= quantity_is_nonzero(scene_emitter(scene, n)->normal_speed);
    return makes;
}

/* The cells of the detail to one of the flow, along an axis; 1 if it has none. */
static inline int scene_detail(const Scene *scene) {
    return scene->output.detail.factor > 1 && !scene->is_detail ? scene->output.detail.factor : 1;
}

static inline WispGrid grid_refined(WispGrid grid, int factor) {
    grid.spacing /= factor;
    for (int axis = 0; axis < grid.dimensions; axis++)
        grid.cells[axis] *= factor;
    return grid;
}

/* That of its records and its pictures. */
static inline WispGrid scene_output_grid(const Scene *scene) {
    return grid_refined(scene->grid, scene_detail(scene));
}

/* The unit vector against gravity, or else y. */
static inline double scene_up(const Scene *scene, int axis) {
    const double *g = scene->fluid.gravity, length = hypot(hypot(g[0], g[1]), g[2]);
    return length > 0 ? -g[axis] / length : axis == 1;
}

#endif
