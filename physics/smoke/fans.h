/* Fans: emitters that hold a velocity.
 *
 * Setting the velocity before the projection is not enough: the pressure would undo most of it, and
 * more so in a longer step. So the faces in a fan have a low mobility m, and the pressure changes
 * them by only −m dt ∇p.
 *
 * A fan that stands on a wall, or blows at one, cannot move all its air as one block. There only
 * the half that is away from the wall has the low mobility, so it keeps its speed there and
 * breathes through its flanks. If even those are shut, the equation can still be solved. */
#ifndef WISP_PHYSICS_SMOKE_FANS_H
#define WISP_PHYSICS_SMOKE_FANS_H

#include "physics/smoke/emitters.h"
#include "physics/smoke/pressure.h"

/* Whether a fan of the scene starts or stops at t. */
bool fans_switch_at(const Scene *scene, double t);

/* How long it is from t until the next one does, or `span` if that is less. */
double fans_next_switch(const Scene *scene, double t, double span);

/* Whether one that blows from t to t + dt moves, is near the cells that obstacles have swept, or
 * has turned toward a wall or away from one. */
bool fans_are_disturbed(const Domain *d, const Obstacles *o, const Emitters *all, double t,
                        double dt);

/* Sets the weights of the pressure's matrix from its apertures, and from the fans of the step from
 * t to t + dt. Returns the cells that the fans affect. Only for a scene with fans. */
Box fans_set_mobility(const Domain *d, const Emitters *all, const Pressure *pressure, double t,
                      double dt);

/* Gives u the velocity of each fan, and of the stir, at the end of that step. `speed` bounds u. If
 * u has felt a pressure in the step, `pressure` is that one, and else NULL. */
void fans_hold(const Domain *d, const Obstacles *o, const Emitters *all, const Pressure *pressure,
               VectorField *u, double speed, double t, double dt);

#endif
