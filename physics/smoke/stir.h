/* A stir from outside, as one more emitter. */
#ifndef WISP_PHYSICS_SMOKE_STIR_H
#define WISP_PHYSICS_SMOKE_STIR_H

#include "base/view.h"
#include "physics/world.h"

bool stir_check(const WispStir *stir, WispError *error);

/* It acts in every step until it is ended or replaced, at no more than `fastest` m/s. */
void stir_begin(World *w, const WispStir *stir, double fastest);
void stir_end(World *w);

#endif
