/* Fans: emitters that hold a velocity.
 *
 * Setting the velocity before the projection is not enough: the pressure would undo most of it, and
 * more so in a longer step. So the faces in a fan have a low mobility m, and the pressure changes
 * them by only −m dt ∇p. A fan that is blocked then still leaves an equation that can be solved. */
#ifndef WISP_PHYSICS_SMOKE_FANS_H
#define WISP_PHYSICS_SMOKE_FANS_H

#include "physics/smoke/emitters.h"
#include "physics/smoke/pressure.h"

/* Whether a fan of the scene starts or stops at t. */
bool fans_switch_at(const Scene *scene, double t);

/* How long it is from t until the next one does, or `span` if that is less. */
double fans_next_switch(const Scene *scene, double t, double span);

/* Whether one that blows from t to t + dt moves, or is near the cells that obstacles have swept. */
bool fans_are_disturbed(const Domain *d, const Obstacles *o, const Emitters *all, double t,
                        double dt);

/* Sets the pressure's matrix from the obstacles, and from the fans of the step from t to t + dt. */
void fans_set_mobility(const Domain *d, const Obstacles *o, const Emitters *all, Pressure *pressure,
                       double t, double dt);

/* Gives u the velocity of each fan, and of the stir, at the end of that step. `speed` bounds u. If
 * u has felt a pressure in the step, `pressure` is that one, and else NULL. */
void fans_hold(const Domain *d, const Obstacles *o, const Emitters *all, const Pressure *pressure,
               VectorField *u, double speed, double t, double dt);

#endif
