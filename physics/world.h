/* What every model has, and how a simulation drives a model. */
#ifndef WISP_PHYSICS_WORLD_H
#define WISP_PHYSICS_WORLD_H

#include "engine/display_output.h"
#include "physics/diagnostics/surface_forces.h"
#include "physics/serialize.h"
#include "physics/smoke/compatibility.h"
#include "physics/smoke/null_space.h"

/* The first member of a model's state. It may not move. */
typedef struct {
    Flow flow;
    Body *emitters; /* the scene's, and then the stir's */
    Emitter stir;
    Obstacles obstacles;
    Gauges gauges;
    View pressure; /* the model's, per unit of fluid density, m²/s² */
    NullSpace *null_space;
    Array staging;
    WispError fault;
    Pool pool;
} World;

typedef struct {
    int iterations;
    double before;  /* ‖h div u‖₂ before it, m/s; NaN after a blow-up */
    bool converged; /* but for any imbalance */
    Imbalance imbalance;
    int missed_diffusion; /* in the same step, as in Diffusion */
} Projection;

typedef struct {
    int64_t size;              /* of its state, which starts as zeros */
    bool is_made_of_particles; /* whether its density is theirs */

    /* The Reals that it takes on a grid, beside the world's. */
    double (*storage)(const Scene *scene, const WispGrid *grid);

    /* The most cells that a step may cross, if the scene leaves that to the model. */
    double (*usual_cfl)(const Scene *scene);

    /* The most speed that it takes from a stir, m/s. */
    double (*fastest_stir)(const Scene *scene);

    /* From a new world to the state at t = 0, and from t on by dt seconds. */
    Projection (*start)(World *w);
    Projection (*step)(World *w, double t, double dt);

    /* Replaces a field at time t, with values that have passed intake_check. May be NULL. */
    Projection (*write)(World *w, WispField field, const Real *values, double t);

    /* Sets w->gauges.forces, given world_pressure. */
    void (*weigh)(const World *w, View pressure, double t);

    /* Its state between two frames, after the world's. */
    void (*visit)(World *w, Visit *v);
} Model;

/* The scene must outlive it. */
void world_init(World *w, Engine *e, const Scene *scene);
void world_free(World *w);

/* The Reals that it takes on a grid. Each formula or mesh counts as filling that. */
double world_storage(const Scene *scene, const WispGrid *grid);

/* Its state between two frames. The sides and the obstacles follow from t, the end of the last
 * step. */
void world_visit(World *w, Visit *v, double t);

/* The pressure with a mean of zero in each sealed region. It may lie in a scratch field. */
View world_pressure(const World *w);

void world_read(const World *w, WispField field, Real *to);

/* Any channel but the particles. `span` may be NULL. */
void world_show(const World *w, WispChannel channel, const Outlet *to, WispSpan *span);

#endif
