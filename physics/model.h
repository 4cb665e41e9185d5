/* Model: the functions through which a simulation drives one set of equations. */
#ifndef WISP_PHYSICS_MODEL_H
#define WISP_PHYSICS_MODEL_H

#include "physics/diagnostics/diagnostics.h"
#include "physics/field_import.h"
#include "physics/flow.h"
#include "physics/smoke/pressure.h"

typedef struct {
    int64_t size;              /* of its state, which starts as zeros and begins with a Flow */
    bool is_made_of_particles; /* whether its density is deposited from the particles */

    const char *whole_grid_need; /* what keeps it on one rank, or NULL */

    /* How many scratch fields its step needs. Reading a flow takes four. */
    int (*scratch_fields)(const Scene *scene);

    /* The Reals that it takes on a grid, beside the flow's. */
    double (*storage)(const Scene *scene, const WispGrid *grid);

    /* The longest step in the `span` seconds from t, if the scene sets neither cfl nor
     * steps_per_frame. NULL for a whole frame. */
    double (*default_step)(Flow *f, SpeedBounds speeds, double t, double span);

    /* Further limits on a step from t, whatever the scene's cfl or steps_per_frame. The first is
     * for stability during the next `span` seconds. The second is the part of that span after which
     * something in the scene changes course. Both may be NULL. */
    double (*stable_step)(Flow *f, double t, double span);
    double (*resolved_step)(Flow *f, double t, double span);

    /* A stir's speed is limited to this, m/s. */
    double (*max_stir_speed)(const Scene *scene);

    /* Takes a new flow to its state at t = 0. */
    Projection (*start)(Flow *f);

    /* Advances it from t by dt seconds. `speeds` are those of t. */
    Projection (*step)(Flow *f, double t, double dt, SpeedBounds speeds);

    /* Replaces a field at time t by values that have been checked. A velocity is on the host. May
     * be NULL. */
    Projection (*write)(Flow *f, WispField field, FieldValues values, double t);

    /* Takes up the flow's new scene at time t, after flow_adopt_scene. NULL if it cannot. */
    void (*adopt_scene)(Flow *f, double t);

    /* Sets f->forces, and any torques. The pressure comes from flow_output_pressure. */
    void (*measure_forces)(Flow *f, View pressure, double t);

    /* Saves or restores its state at the time t between two steps, after the flow's. */
    void (*serialize)(Flow *f, Serializer *s, double t);
} Model;

#endif
