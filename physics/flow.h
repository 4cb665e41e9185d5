/* Flow: the state that every model has. Only the models and the simulation see the whole of it;
 * each operator is given the parts that it needs. */
#ifndef WISP_PHYSICS_FLOW_H
#define WISP_PHYSICS_FLOW_H

#include "engine/display_output.h"
#include "physics/diagnostics/budgets.h"
#include "physics/diagnostics/probes.h"
#include "physics/smoke/added_force.h"
#include "physics/smoke/emitters.h"
#include "physics/smoke/null_space.h"
#include "physics/smoke/volume_source.h"

/* Its parts point to one another, so it may not move. */
typedef struct {
    Domain domain;
    VectorField u; /* m/s */
    ScalarList scalars;
    View pressure;            /* the model's, per unit of fluid density, m²/s² */
    const Velocity *previous; /* at the start of the last step, if the model keeps that */
    Obstacles obstacles;
    Emitters emitters;
    AddedForce added_force;
    VolumeSource source;

    Boundary velocity_boundaries[3];
    double impulse[3];        /* ∫ force dt so far, m/s */
    int64_t viscosity_misses; /* the steps in which a viscous solve stopped short */

    Probes probes;
    double (*forces)[3]; /* on each obstacle, as last measured */
    double (*torques)[3];
    Budgets budgets;
    NullSpace *null_space;

    Scratch scratch;
    Array staging; /* fields pass through it to the host */
    WispError fault;
    Pool pool;
    Pool conditions; /* what follows from the scene's values, and is made anew if they change */
    Pool sources;    /* likewise, of the emitters */
} Flow;

/* `f` starts as zeros, and so do its fields. The scene must outlive it. Ranks split it as they
 * split the grid `like`, unless that is NULL. */
void flow_init(Flow *f, Engine *e, const Scene *scene, const Grid *like, int scratch_fields);
void flow_free(Flow *f);

/* Takes up a scene that differs only in what may change at time t, between two steps. The emitters
 * are made anew only if `has_new_emitters`. The scene before need not outlive this call. */
void flow_adopt_scene(Flow *f, const Scene *scene, bool has_new_emitters, double t);

/* The Reals that it takes on a grid. Each formula or mesh counts as filling that grid. */
double flow_storage(const Scene *scene, const WispGrid *grid, int scratch_fields);

/* Sets the boundary values to those of time t. The velocity's ghost cells keep the values that they
 * have until it next changes, since they belong to the velocity's own time. */
void flow_set_boundary_time(Flow *f, double t);

/* Saves or restores it between two steps. The boundary values and the obstacles' places follow from
 * t, the end of the last step. */
void flow_serialize(Flow *f, Serializer *s, double t);

/* Sets the diagnostics of the fields, the heat fluxes and the probes, and points to f->forces.
 * `pressure` comes from flow_output_pressure. */
void flow_diagnose(Flow *f, View pressure, WispDiagnostics *diagnostics);

/* The pressure with a mean of zero in each sealed region. It may be put into the field `scratch`.
 */
View flow_output_pressure(const Flow *f, View scratch);

/* Copies a field to the host, laid out as in a frame file. */
void flow_read(Flow *f, WispField field, Real *to);

/* The same into the engine's memory. */
void flow_pack(Flow *f, WispField field, View to);

/* As field_sample. */
void flow_sample(Flow *f, WispField field, View mean, View variance, double share);

/* Whether values in that layout differ from a scalar's. */
bool flow_scalar_differs(Flow *f, WispField field, View values);

/* Writes a field for display. `span` may be NULL. */
void flow_show(Flow *f, WispField field, const DisplayOutput *to, WispSpan *span);

#endif
