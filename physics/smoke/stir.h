/* A stir, such as the mouse makes: one more emitter, which comes from outside the scene. */
#ifndef WISP_PHYSICS_SMOKE_STIR_H
#define WISP_PHYSICS_SMOKE_STIR_H

#include "base/view.h"
#include "physics/smoke/emitters.h"

bool stir_check(const WispStir *stir, WispError *error);

/* It acts in every step until it is ended or replaced. Its speed is limited to `fastest` m/s. */
void stir_begin(const Domain *d, Emitters *emitters, const WispStir *stir, double fastest);
void stir_end(Emitters *emitters);

#endif
