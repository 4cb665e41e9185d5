/* The keys of fire, forces, noise and detail. */
#ifndef WISP_IO_SCENE_EFFECT_KEYS_H
#define WISP_IO_SCENE_EFFECT_KEYS_H

#include "io/scene/keys.h"

extern const Key combustion_keys[], force_keys[], emitter_noise_keys[], detail_keys[];

#endif
