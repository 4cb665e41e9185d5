/* Flow: the state of the fluid, which each phase of a step works on. */
#ifndef WISP_PHYSICS_FLOW_H
#define WISP_PHYSICS_FLOW_H

#include "engine/field.h"
#include "physics/obstacles/cut_cells.h"
#include "physics/scene.h"

enum { FLOW_SPARES = 4 };

/* Beyond any use, and with a square that a float holds. */
#define HUGE_NUMBER 1e18

/* What a field holds: the velocity along axis 0, 1 or 2, or one of these. */
enum {
    HOLDS_SCALAR = AT_CENTERS,                   /* plus its WispField */
    HOLDS_DERIVED = HOLDS_SCALAR + SCALAR_FIELDS /* anything else at the centres */
};

/* A field's value on one side: a constant, or if there are any, one for each of grid_lines. */
typedef struct {
    Real constant;
    Array values;
    double greatest; /* in magnitude */
} SideValues;

/* Between steps, the ghost cells of the velocity and the scalars are up to date. */
typedef struct {
    Engine *e;
    const Scene *scene;
    WispError *fault; /* of the scene, and not of the engine: such as a formula that gives NaN */
    Grid grid;
    double h;                    /* the side of a cell, m */
    Velocity u;                  /* m/s */
    View scalar[SCALAR_FIELDS];  /* density and temperature */
    bool carries[SCALAR_FIELDS]; /* false for one that nothing has set, and so is skipped */
    View spare[FLOW_SPARES];     /* scratch of any phase, and the next values of advected fields */
    Scalar result;               /* of a reduction that the host reads at once */

    SideValues sides[3][2][HOLDS_DERIVED];
    SideValues drifts[3][2][HOLDS_DERIVED]; /* their changes over a conservative step */
    bool drifts_in[HOLDS_DERIVED];
    Real *side_staging;  /* on the host */
    double impulse[3];   /* ∫ force dt so far, m/s */
    const Emitter *stir; /* one more than the scene has, or NULL */

    Solids solids;
    Box near_solids;            /* all that is within SOLIDS_FAR of one, the last faces too */
    Contact contact[LOCATIONS]; /* where a field diffuses among obstacles */
    bool solids_are_soft;       /* whether the flow goes on inside them, only slowed */
    View origin;                /* if any obstacle moves */
} Flow;

static inline int location_of(int holds) {
    return holds < AT_CENTERS ? holds : AT_CENTERS;
}

static inline int flow_side(const Flow *f, int axis, int end) {
    return f->scene->domain.sides[axis][end].type;
}

static inline bool flow_has_side(const Flow *f, int type) {
    FOR_AXES (axis, &f->grid)
        if (flow_side(f, axis, 0) == type || flow_side(f, axis, 1) == type)
            return true;
    return false;
}

static inline bool flow_is_periodic(const Flow *f, int axis) {
    return axis < grid_dimensions(&f->grid) && flow_side(f, axis, 0) == SIDE_PERIODIC;
}

/* In cells, or 0 on an axis that is not periodic. */
static inline Real flow_period(const Flow *f, int axis) {
    return flow_is_periodic(f, axis) ? (Real)f->grid.n[axis] : 0;
}

static inline bool flow_walls_move(const Flow *f) {
    return f->origin.address != 0;
}

static inline int flow_periodic_bits(const Flow *f) {
    return flow_is_periodic(f, 0) | flow_is_periodic(f, 1) << 1 | flow_is_periodic(f, 2) << 2;
}

/* The points that a field at this location is solved for: its cells, and the last face if that
 * side is open. The first face is always among them, which keeps rows whole. */
static inline Box flow_points(const Flow *f, int location) {
    Box box = grid_cells(&f->grid);
    if (location != AT_CENTERS && flow_side(f, location, 1) == SIDE_OPEN)
        box.high[location]++;
    return box;
}

/* The indices that any cell or face has. */
static inline Box flow_lattice(const Flow *f) {
    return box_of(f->grid.n[0] + 1, f->grid.n[1] + 1, f->grid.flat ? 1 : f->grid.n[2] + 1);
}

/* Viscosity, or a scalar's diffusivity, m²/s. */
static inline double flow_diffusivity(const Flow *f, int holds) {
    return holds < AT_CENTERS ? f->scene->fluid.viscosity
                              : f->scene->fluid.diffusivity[holds - HOLDS_SCALAR];
}

/* The error that flushing denormals may leave in a field, in the 2-norm. */
static inline double flow_underflow_level(const Flow *f) {
    return (double)REAL_MIN * sqrt((double)box_points(grid_cells(&f->grid)));
}

static inline bool flow_is_sound(const Flow *f) {
    return engine_ok(f->e) && f->fault->status == WISP_OK;
}

/* By so many cells along each of the grid's axes, unless it is empty. */
static inline Box flow_box_grown(const Flow *f, Box box, int cells) {
    const bool is_empty = box_points(box) == 0;
    FOR_AXES (axis, &f->grid) {
        box.low[axis] -= is_empty ? 0 : cells;
        box.high[axis] += is_empty ? 0 : cells;
    }
    return box;
}

static inline void view_swap(View *a, View *b) {
    const View kept = *a;
    *a = *b;
    *b = kept;
}

/* Its fields hold zero. The scene and the fault must outlive it. */
Flow flow_create(Engine *e, Pool *pool, const Scene *scene, WispError *fault);
Velocity flow_new_velocity(const Flow *f, Pool *pool);

/* 0 for a quantity that is not set, and for one that is not finite, which is a fault. */
double flow_value(const Flow *f, Quantity q, const double x[3], double t);

/* The same for one that depends on t alone. */
double flow_value_at(const Flow *f, Quantity q, double t);
Vec3 flow_vector_at(const Flow *f, const VectorQuantity *v, double t);
double flow_length_at(const Flow *f, const VectorQuantity *v, double t);

/* Of a point of a field, in metres, and held within the box. */
void flow_position(const Flow *f, int location, Point at, double x[3]);

/* Fills a field's ghosts on the periodic axes. */
void flow_wrap(const Flow *f, View field);

#endif
