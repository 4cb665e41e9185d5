/* Momentum in flux form: finite volumes, of second order in space and time. */
#ifndef WISP_PHYSICS_ADVECTION_FINITE_VOLUME_H
#define WISP_PHYSICS_ADVECTION_FINITE_VOLUME_H

#include "physics/advection/momentum.h"

/* The cells that a step crosses by default, summed over the axes. It is stable up to √3. */
#define FINITE_VOLUME_CFL 1.6

/* Returns one component after the step, in a scratch field. */
View finite_volume_step(const MomentumStep *step, Field *u);

/* In cells crossed in a step, summed over the axes. */
#define PREDICTOR_CORRECTOR_CFL_LIMIT 0.8

/* Replaces `field` by u plus the change that advection makes to that field, and returns it. It
 * takes two stages, and damps as upwind differences of third order do. It ignores obstacles. */
View finite_volume_predict_and_correct(const MomentumStep *step, const Field *u, Field *field);

#endif
