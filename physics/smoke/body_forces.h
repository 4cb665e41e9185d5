/* The forces on the fluid. */
#ifndef WISP_PHYSICS_SMOKE_BODY_FORCES_H
#define WISP_PHYSICS_SMOKE_BODY_FORCES_H

#include "physics/scalars.h"
#include "physics/smoke/pressure.h"

/* Buoyancy, a uniform force and the pressure's gradient. */
typedef struct {
    ScalarList *scalars;
    double uniform[3]; /* m/s² */
    const Pressure *pressure;
    bool has_pressure;           /* if not, its gradient is left out */
    const Velocity *at_faces[3]; /* more accelerations, or NULL */
} Forces;

/* With the mean of the scene's uniform force from t to t + dt. */
Forces forces_during(const Domain *d, ScalarList *scalars, const Pressure *pressure, double t,
                     double dt);

/* to = from + dt · force, on the faces across one axis. The two may be one field, and an empty
 * `from` is zero. */
void apply_forces(const Domain *d, const Forces *forces, int axis, View from, View to, double dt);

/* to += gain · source, where the source is averaged from the centres to the faces across an axis.
 */
void add_to_faces(const Domain *d, View to, int axis, Field *source, double gain);

/* u += dt ε h (N × ω), which restores eddies that advection has smoothed. */
void add_vorticity_confinement(const Domain *d, VectorField *u, double dt);

/* Whether the scene has buoyancy or a uniform force. */
bool scene_has_body_forces(const Scene *scene);

#endif
